"""How often the built-in reader gets a typed answer right, and how long it takes.

python benchmarks/answers.py [--part working|held-out] [--misses]
python benchmarks/answers.py --fit     # prints the weights for indirect answers
"""

import argparse
import hashlib
import json
import statistics
import sys
import time
from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np

from calls.understanding.builtin.answers import Parsed, Wanted, indirect, read_answer

HERE = Path(__file__).resolve().parent
DATA = HERE.parent.parent / "shared" / "data" / "answers.jsonl"
Item = dict[str, Any]


def part_of(item: Item) -> str:
    """The grammar was written from the working half alone."""
    return "held-out" if hashlib.sha256(item["id"].encode()).digest()[0] % 2 else "working"


def read(item: Item) -> Parsed:
    wanted = Wanted(
        "answer", item["type"], choices=tuple(item.get("choices", ())), question=item["question"], typed=True
    )
    now = datetime.fromisoformat(item.get("today", "2019-03-01")).replace(hour=12, tzinfo=UTC)
    return read_answer(wanted, item["reply"], language=item["language"], now=now)


def is_right(item: Item, reading: Parsed) -> bool:
    return reading.value == item["expect"] and isinstance(reading.value, bool) == isinstance(
        item["expect"], bool
    )


def calibration_error(results: list[tuple[Item, Parsed, float]]) -> float:
    bins: dict[int, float] = defaultdict(float)
    for item, reading, _ in results:
        bins[min(9, int(reading.confidence * 10))] += reading.confidence - is_right(item, reading)
    return sum(map(abs, bins.values())) / len(results)


def measure(items: list[Item], show_misses: bool) -> None:
    groups = defaultdict(list)
    for item in items:
        started = time.perf_counter()
        reading = read(item)
        result = (item, reading, 1000 * (time.perf_counter() - started))
        direct = ["direct", f"direct, from {item['source']}", f"direct, {item['type']}"]
        for group in ["indirect (circa)"] if item["source"] == "circa" else direct:
            groups[group].append(result)
        if show_misses and not is_right(item, reading):
            print(f"{item['question']} | {item['reply']} | expected {item['expect']} | {reading}")

    print(f"{'':26}{'items':>6}{'right':>8}{'wrong':>8}{'calibration':>13}{'median ms':>11}")
    for group, results in sorted(groups.items(), key=lambda pair: pair[0].replace("from", "~")):
        right = statistics.mean(is_right(item, reading) for item, reading, _ in results)
        wrong = statistics.mean(r.value is not None and not is_right(item, r) for item, r, _ in results)
        median = statistics.median(ms for _, _, ms in results)
        print(
            f"{group:26}{len(results):6}{right:8.1%}{wrong:8.1%}{calibration_error(results):13.3f}{median:11.1f}"
        )


def fit() -> None:
    """Softmax regression with a little ridge, on model-labelled replies and no public data."""
    rows, labels, question = [], [], ""
    for line in (HERE / "indirect_answers.txt").read_text(encoding="utf-8").splitlines():
        if line[0] in "+-?":
            rows.append(indirect.evidence(question, line[2:]))
            labels.append("+-?".index(line[0]))
        elif line[0] != "#":
            question = line
    facts, truth = np.array(rows), np.eye(3)[labels]
    weights = np.zeros((facts.shape[1], 3))
    for _ in range(20_000):
        weights -= 0.2 * (facts.T @ (indirect.chances(facts, weights) - truth) + weights) / len(facts)
    print(weights.round(2).tolist())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--part", choices=["working", "held-out"], default="held-out")
    parser.add_argument("--misses", action="store_true", help="print each item that was not right")
    parser.add_argument("--fit", action="store_true")
    options = parser.parse_args()
    if options.fit:
        return fit()
    if not DATA.exists():
        sys.exit(f"The labelled answers are not at {DATA}.")
    items = [json.loads(line) for line in DATA.read_text(encoding="utf-8").splitlines()]
    measure([item for item in items if part_of(item) == options.part], options.misses)


if __name__ == "__main__":
    main()
