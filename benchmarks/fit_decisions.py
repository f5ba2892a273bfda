"""Fits the built-in decision model's weights, and measures it on topics that the fit didn't see.

python -m benchmarks.fit_decisions [--misses]
python -m benchmarks.fit_decisions --every 7   # a quick look at the shipped weights, and at speed
python -m benchmarks.fit_decisions --write     # replaces the shipped weights
"""

import argparse
import json
import os
import random
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import django
import numpy as np
from tqdm import tqdm

from calls.understanding.builtin.deciding import ranker
from calls.understanding.builtin.deciding.evidence import FEATURES, Evidence, gather
from flows.engine.effects import Offer
from flows.engine.inputs import Choice, Reading
from tests.calls.understanding.builtin.deciding.offers import offer

HERE = Path(__file__).resolve().parent
PUBLIC = HERE.parent.parent / "shared" / "data" / "decisions.jsonl"
WRITTEN = HERE / "data" / "decisions.txt"
LANGUAGES = {"en": "English", "es": "Spanish", "hi": "Hindi", "hl": "Hindi in Latin letters"}
RIDGE = 1.5


@dataclass(frozen=True)
class Turn:
    group: str
    question: str
    reply: str
    paths: tuple[Offer, ...]
    expect: str | None
    language: str = "en"
    wants_answer: bool = False


def public_turns() -> Iterator[Turn]:
    for line in PUBLIC.read_text(encoding="utf-8").splitlines():
        item = json.loads(line)
        paths = tuple(offer(*path) for path in item["paths"].items())
        yield Turn("Public", item["question"], item["reply"], paths, item["expect"])


def written_turns(file: Path = WRITTEN) -> Iterator[Turn]:
    question, paths, asks = "", [], False
    for line in file.read_text(encoding="utf-8").splitlines():
        mark, _, rest = line.partition(" ")
        name, _, text = rest.partition(" ")
        if mark in ("?", "!"):
            question, paths, asks = rest, [], mark == "!"
        elif mark in ("=", "*", "^"):
            condition, *examples = text.split(" | ")
            paths.append(offer(name, condition, tuple(examples), is_global=mark != "=", urgent=mark == "^"))
        elif mark in LANGUAGES:
            expect, language = None if name == "-" else name, mark.replace("hl", "hi")
            for reply in text.split(" | "):
                group = "Written, beside an answer" if asks else f"Written, {LANGUAGES[mark]}"
                yield Turn(group, question, reply, tuple(paths), expect, language, asks)


def with_examples(turns: Sequence[Turn], chosen: Sequence[Turn]) -> Iterator[Turn]:
    """The chosen turns again, with up to three other callers' replies as each path's examples."""
    shuffler, replies = random.Random(0), defaultdict(set)
    for turn in turns:
        for path in turn.paths:
            if path.id == turn.expect:
                replies[path].add(turn.reply)
    for turn in chosen:
        paths = []
        for path in turn.paths:
            others = sorted(reply for reply in replies[path] if reply.lower() != turn.reply.lower())
            paths.append(replace(path, examples=tuple(shuffler.sample(others, min(3, len(others))))))
        yield replace(turn, group="A third of all these, with examples", paths=tuple(paths))


def topics(turns: Sequence[Turn]) -> list[str]:
    """Conditions that are ever offered together are one topic, but for the person, offered everywhere."""
    offers = [{path.condition for path in turn.paths if path.id != "person"} for turn in turns]
    joined: dict[str, set[str]] = {}
    for offered in offers:
        topic = offered.union(*(joined.get(condition, ()) for condition in offered))
        joined.update(dict.fromkeys(topic, topic))
    return [min(joined[min(offered)]) for offered in offers]


def fit(seen: Sequence[tuple[Turn, Evidence]]) -> ranker.Weights:
    english = _softmax_regression(
        [each for each in seen if each[1].reply.is_english], np.zeros(len(FEATURES))
    )
    # There are few turns in other languages, so their weights start from the English ones.
    other = _softmax_regression([each for each in seen if not each[1].reply.is_english], english)
    return {
        name: dict(zip(FEATURES, weights.round(3).tolist(), strict=True))
        for name, weights in [("english", english), ("other", other)]
    }


def _softmax_regression(seen: Sequence[tuple[Turn, Evidence]], prior: np.ndarray) -> np.ndarray:
    """Newton's method. A turn whose right path missed the shortlist has nothing to teach."""
    cases = [
        (evidence.rows, ids.index(turn.expect))
        for turn, evidence in seen
        if turn.expect in (ids := [*(path.id for path in evidence.paths), None])
    ]
    ridge = RIDGE * np.diag(np.square(np.concatenate([rows for rows, _ in cases])).mean(axis=0) + 0.01)
    weights = np.zeros(len(prior))
    for _ in range(10):
        slope, curve = ridge @ (weights - prior), ridge.copy()
        for rows, right in cases:
            scores = rows @ weights
            chances = np.exp(scores - np.logaddexp.reduce(scores))
            centred = rows - chances @ rows
            slope -= centred[right]
            curve += centred.T * chances @ centred
        weights -= np.linalg.solve(curve, slope)
    return weights


def _wrong_paths_urgent(turn: Turn, evidence: Evidence) -> Evidence:
    """The worst case for the rule that an urgent path wins when both fit."""
    return replace(evidence, paths=[replace(p, urgent=p.id != turn.expect) for p in evidence.paths])


def report(name: str, results: Sequence[tuple[Turn, Choice]]) -> None:
    right = np.array([got.path == turn.expect for turn, got in results])
    moved = np.array([got.path is not None for _, got in results])
    sure = np.array([got.confidence for _, got in results])
    error = np.abs(np.bincount(np.minimum(sure * 10, 9).astype(int), sure - right)).sum() / len(results)
    print(f"{name:40}{len(results):6}{right.mean():8.1%}{(moved & ~right).mean():13.1%}{error:13.3f}")


def report_endings(results: Sequence[tuple[Turn, Choice]]) -> None:
    """The turns as flows whose paths all end the call, through the engine and its checks."""
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    django.setup()
    from calls.understanding.evaluation import endings, items

    ended = []
    for turn, got in results:
        paths = {path.id: path.condition for path in turn.paths}
        item = items.Item.model_validate(
            {"id": 0, "reply": turn.reply, "paths": paths, "expect": turn.expect}
        )
        ended.append((turn.expect, endings.play(item, turn.reply, Reading(id=0, choice=got))))
    wrong = statistics.mean(end.path not in (None, expect) for expect, end in ended)
    right = statistics.mean(end.path == expect for expect, end in ended)
    checked = statistics.mean(end.checked for _, end in ended)
    print(f"Public, with checks: {wrong:.1%} end wrongly, {right:.1%} are right, {checked:.1%} are checked")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="use only every Nth turn")
    parser.add_argument("--misses", action="store_true", help="print the turns that went wrong")
    parser.add_argument("--write", action="store_true", help="save the weights fitted on all turns")
    options = parser.parse_args()
    if options.every < 1 or (options.write and options.every > 1):
        parser.error("--every must be 1 or more, and --write needs every turn")
    if not PUBLIC.is_file():
        sys.exit(f"The public turns are absent: {PUBLIC}")

    everything = [*public_turns(), *written_turns()]
    plain = everything[:: options.every]
    turns = [*plain, *with_examples(everything, plain[::3])]
    seen, times = [], []
    for turn in tqdm(turns, unit="turn", disable=None):
        wall, processor = time.perf_counter(), time.process_time()
        seen.append((turn, gather(turn.question, turn.reply, turn.paths, turn.language, turn.wants_answer)))
        if turn.group == "Public":
            times.append((time.perf_counter() - wall, time.process_time() - processor))

    topic_of = topics(turns)
    if options.every > 1:
        print("By the shipped weights, which were fitted on these turns among others")
        weights = dict.fromkeys(topic_of, json.loads(ranker.WEIGHTS_FILE.read_bytes()))
    else:
        print(f"Each of {len(set(topic_of))} topics, by weights fitted on the others")
        weights = {
            topic: fit([each for each, other in zip(seen, topic_of, strict=True) if other != topic])
            for topic in set(topic_of)
        }
    results = [
        (turn, ranker.weigh(evidence, turn.paths, weights[topic]))
        for (turn, evidence), topic in zip(seen, topic_of, strict=True)
    ]
    print(f"{'':40}{'Turns':>6}{'Right':>8}{'Wrong moves':>13}{'Calibration':>13}")
    for group in dict.fromkeys(turn.group for turn in turns):
        report(group, [each for each in results if each[0].group == group])
    report("The same third, without", results[: len(plain) : 3])
    report(
        "Public, with every wrong path urgent",
        [
            (turn, ranker.weigh(_wrong_paths_urgent(turn, evidence), turn.paths, weights[topic]))
            for (turn, evidence), topic in zip(seen, topic_of, strict=True)
            if turn.group == "Public"
        ],
    )
    report_endings([each for each in results if each[0].group == "Public"])
    wall, processor = (1000 * statistics.median(column) for column in zip(*times, strict=True))
    print(f"Median for a public turn: {wall:.0f} ms, and {processor:.0f} ms of processor time")

    if options.misses:
        for turn, got in results[: len(plain)]:
            if got.path != turn.expect:
                print(f"{turn.reply!r} is {turn.expect}. {got.reason}")
    if options.write:
        ranker.WEIGHTS_FILE.write_text(json.dumps(fit(seen), indent=2) + "\n")


if __name__ == "__main__":
    main()
