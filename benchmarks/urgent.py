"""Counts the urgent paths that the built-in decision model finds, and those that it takes wrongly.

python -m benchmarks.urgent [--misses]
python -m benchmarks.urgent --fit   # first learns data/alarms.txt again
"""

import argparse
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from benchmarks.fit_decisions import HERE, LANGUAGES, Turn, written_turns
from calls.understanding.builtin.deciding import alarms, rank
from calls.understanding.builtin.deciding.reply import readable
from flows.engine.inputs import Choice
from integrations.local import embedding, english

REPLIES = HERE / "data" / "urgent.txt"
HARDER = HERE / "data" / "urgent_harder.txt"
SAYINGS = HERE / "data" / "alarms.txt"
RIDGE = 0.2
# Turns the fit's scores into log-odds. It suited the sayings best, each left out in turn.
SHARPNESS = 11


def sayings() -> Iterator[tuple[str, str, str]]:
    """Each with its label and its language."""
    for line in SAYINGS.read_text(encoding="utf-8").splitlines():
        mark, _, rest = line.partition(" ")
        if line.startswith("["):
            label = line.strip("[]")
        elif mark in LANGUAGES:
            yield from ((readable(text), label, mark) for text in rest.split(" | "))


def fit() -> None:
    """For each embedding, a kernel ridge regression from a saying's vector to its label."""
    every = list(sayings())
    in_english = [each for each in every if each[2] == "en"]
    saved: dict[str, Any] = {}
    for name, embed, some in [("any", embedding.embed, every), ("english", english.embed, in_english)]:
        texts, labels, _ = zip(*some, strict=True)
        wanted = np.array(labels)[:, None] == list(dict.fromkeys([*alarms.ALARMS, *labels]))
        vectors = embed(texts)
        weights = np.linalg.solve(alarms.likeness(vectors, vectors) + RIDGE * np.eye(len(texts)), wanted)
        saved[f"{name}_sayings"] = vectors.astype(np.float16)
        saved[f"{name}_weights"] = (SHARPNESS * weights).astype(np.float16)
    np.savez_compressed(alarms.SAYINGS, **saved)


def is_held_out(turn: Turn) -> bool:
    return zlib.crc32(turn.reply.encode()) % 3 == 0


def play(file: Path) -> list[tuple[Turn, Choice]]:
    return [
        (turn, rank(turn.question, turn.reply, turn.paths, turn.language, wants_answer=turn.wants_answer))
        for turn in tqdm(list(written_turns(file)), unit="turn", disable=None)
    ]


def report(name: str, results: Sequence[tuple[Turn, Choice]]) -> None:
    found, false = [], []
    for turn, got in results:
        urgent = {path.id for path in turn.paths if path.urgent}
        if turn.expect in urgent:
            found.append(got.path == turn.expect)
        else:
            false.append(got.path in urgent)
    print(f"{name:16} found {sum(found):3} of {len(found):3}, false {sum(false):3} of {len(false):3}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--misses", action="store_true", help="print the working turns that went wrong")
    parser.add_argument("--fit", action="store_true", help="replace the shipped sayings and their weights")
    options = parser.parse_args()
    if options.fit:
        fit()
    results = play(REPLIES)
    working = [each for each in results if not is_held_out(each[0])]
    held_out = [each for each in results if is_held_out(each[0])]
    for name, part in [("Working", working), ("Held out", held_out)]:
        report(name, part)
        for language in dict.fromkeys(turn.language for turn, _ in results):
            report(f"  {language}", [each for each in part if each[0].language == language])
    report("Harder", play(HARDER))
    if options.misses:
        for turn, got in working:
            if got.path != turn.expect:
                print(f"{turn.reply!r} is {turn.expect}. {got.reason}")


if __name__ == "__main__":
    main()
