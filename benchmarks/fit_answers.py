"""Fit the chance that an answer is right, and measure it on callers and replies that the fit never saw.

python -m benchmarks.fit_answers [--fit] [--part working|held-out] [--misses]

The first run hears the recorded clips with the built-in listener, which takes a few minutes.
"""

import argparse
import json
import os
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import numpy as np

from benchmarks.answers import DATA as TYPED
from benchmarks.answers import part_of
from calls.understanding.builtin.answers import Wanted, confidence, read_answer
from calls.understanding.builtin.answers.readers import read_words
from flows.spec.identifiers import compared_code
from flows.spec.sounds_like import sounds_like
from integrations.speech import Hint
from integrations.speech.sound_files import hear_file

DATA = TYPED.parent
CLIPS = Path(tempfile.gettempdir()) / "callpath-heard-clips.json"
ASKED = {
    "postcode": Wanted("postcode", "code", pattern="[A-Z]{1,2}[0-9][A-Z0-9]?[0-9][A-Z]{2}"),
    "born": Wanted("born", "date", question="What is your date of birth?"),
    "name": Wanted("name", "name", question="What is your full name?"),
}
# With little to go on, a way of reading is believed, and a word is heard right. Any other fact is a reason
# for doubt, so its weight is never above nought.
START = {"read": 0.0, "way of reading": 1.0, "heard": 4.0}
RIDGE = 0.7


class Case(NamedTuple):
    group: str
    held_out: bool
    wanted: Wanted
    attempts: list[list[str]]  # the listener's guesses at each
    expect: Any
    language: str
    now: datetime

    def holds(self, value: Any) -> bool:
        if isinstance(value, str) and self.wanted.type != "choice":
            return compared_code(value, "") == compared_code(self.expect, "")
        return bool(value == self.expect and isinstance(value, bool) == isinstance(self.expect, bool))


def lines(path: Path) -> list[Any]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def callers() -> Iterator[tuple[bool, Any]]:
    """Every third caller is held out."""
    return ((at % 3 == 2, caller) for at, caller in enumerate(lines(DATA / "identity/callers.jsonl")))


def cases() -> Iterator[Case]:
    now = datetime(2022, 1, 10, 12, tzinfo=ZoneInfo("Europe/London"))
    for held_out, caller in callers():
        for key, wanted in ASKED.items():
            # The third attempt at a name was spelled, and the recording often stops within it.
            attempts = caller["heard"][key][: 2 if key == "name" else 3]
            yield Case(key, held_out, wanted, attempts, caller[key], "en", now)
    for item in lines(TYPED):
        yield _case("typed", item, item["reply"])
    for item in lines(DATA.parent / "conversations/answers.jsonl"):
        if "type" in item:
            yield _case("typed", item, item["reply"])._replace(held_out=False)
    clips = [item for item in lines(DATA / "heard.jsonl") if "type" in item]
    for item, words in zip(clips, _heard(clips), strict=True):
        yield _case("clips", item, words)


def _case(group: str, item: Any, words: str) -> Case:
    wanted = Wanted("answer", item["type"], choices=tuple(item.get("choices", ())), question=item["question"])
    now = datetime.fromisoformat(item.get("today", "2019-03-01")).replace(hour=12, tzinfo=ZoneInfo("UTC"))
    held_out, language = part_of(item) == "held-out", item.get("language", "en")
    return Case(
        group, held_out, replace(wanted, typed=group == "typed"), [[words]], item["expect"], language, now
    )


def _heard(clips: list[Any]) -> list[str]:
    if not CLIPS.exists():
        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
        hints = (Hint("en", item["type"], tuple(item.get("choices", ())), item["question"]) for item in clips)
        heard = [hear_file(DATA / item["audio"], hint) for item, hint in zip(clips, hints, strict=True)]
        CLIPS.write_text(json.dumps(heard))
    return list(json.loads(CLIPS.read_text()))


def fit(working: list[Case]) -> dict[str, float]:
    """The likeliest weights, by gradient descent, with a ridge that pulls them towards the start."""
    rows, truths = [], []
    for case in working:
        for guesses in case.attempts:
            readings = [
                read_words(case.wanted, words, language=case.language, now=case.now) for words in guesses
            ]
            reading, facts = confidence.weigh(readings, case.wanted.typed)
            if facts:
                rows.append(facts)
                truths.append(case.holds(reading.value))
    names = list(rows[0])
    table, truth = np.array([[row[name] for name in names] for row in rows]), np.array(truths)
    of_reading = np.array([name in confidence.READING for name in names])
    start = np.array([START.get(name, 0.0) for name in names])
    highest = np.array([np.inf if name in START or name.startswith("letter ") else 0 for name in names])
    ridge = np.array([RIDGE * (8 if name.startswith("letter ") else 1) for name in names])
    weights = start.copy()
    for _ in range(20_000):
        read, heard = (1 / (1 + np.exp(-table @ (weights * part))) for part in (of_reading, ~of_reading))
        heard = np.where(table[:, names.index("heard")], heard, 1)
        miss = (read * heard - truth) / (1 - read * heard + 1e-9)
        slope = np.where(of_reading, table.T @ (miss * (1 - read)), table.T @ (miss * (1 - heard)))
        weights = np.minimum(weights - (slope + ridge * (weights - start)) / len(rows), highest)
    return dict(zip(names, weights.round(2).tolist(), strict=True))


def measure(group: list[Case], misses: bool) -> str:
    """As on a call, the first attempt that gives a value counts."""
    right = wrong = 0
    gaps: dict[int, float] = defaultdict(float)
    for case in group:
        readings = (
            read_answer(case.wanted, best, language=case.language, now=case.now, alternatives=others)
            for best, *others in case.attempts
        )
        stored = next((reading for reading in readings if reading.value is not None), None)
        holds = case.holds(stored and stored.value)
        right, wrong = right + holds, wrong + bool(stored and not holds)
        if stored:
            gaps[min(9, int(stored.confidence * 10))] += holds - stored.confidence
        if misses and not holds:
            print(
                case.expect,
                stored and (stored.value, round(stored.confidence, 2)),
                [a[:2] for a in case.attempts],
            )
    stored_count = wrong + right - sum(case.expect is None for case in group)
    error = sum(map(abs, gaps.values())) / max(stored_count, 1)
    return f"{len(group):6}{right / len(group):8.1%}{wrong / len(group):8.1%}{error:13.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--fit", action="store_true", help="write the weights first")
    parser.add_argument("--part", choices=["working", "held-out"], default="held-out")
    parser.add_argument("--only", nargs="+", default=[*ASKED, "typed", "clips"], help="the groups to measure")
    parser.add_argument("--misses", action="store_true", help="print each case that was not right")
    options = parser.parse_args()
    if not (DATA / "identity").exists():
        sys.exit(f"The labelled callers are not at {DATA / 'identity'}.")
    every, held_out = list(cases()), options.part == "held-out"
    if options.fit:
        found = fit([case for case in every if not case.held_out])
        confidence.WEIGHTS.write_text(json.dumps(found, indent=1) + "\n")
        print(found)
    print(f"{'':10}{'cases':>6}{'right':>8}{'wrong':>8}{'calibration':>13}")
    for name in options.only:
        group = [case for case in every if case.group == name and case.held_out == held_out]
        print(f"{name:10}{measure(group, options.misses)}")
    named = [caller for is_held, caller in callers() if is_held == held_out and caller["heard"]["name"]]
    for key in ("name", "relative"):
        passes = fmean(sounds_like(caller["heard"]["name"][0][0], caller[key]) for caller in named)
        print(f"sounds_like the {key} on file: {passes:.1%} of {len(named)}")


if __name__ == "__main__":
    main()
