"""The chance that an answer's value is right, mishearing included.

It is the chance that the words were read right, times the chance that they were heard right. Each is a
logistic function: of how they were read; and of what a listener had to get right, and its other guesses.
`benchmarks/fit_answers.py` fits it.
"""

import json
import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple

from .mentions import NOTHING
from .types import Parsed

WEIGHTS = Path(__file__).with_name("confidence.json")
READING = frozenset(
    {"read", "way of reading", "strain", "bent", "rivalry"}
)  # The other facts are of hearing.
FADING = 0.6  # each of a listener's guesses counts for this much of the one before
# A value that is likelier wrong than right isn't kept, unless saying it again could go no better.
LEAST = 0.5
TROUBLES = ("strain", "bent", "rivalry", "other values", "no value")


class Weighed(NamedTuple):
    reading: Parsed
    facts: dict[str, float]


@cache
def weights() -> dict[str, float]:
    return dict(json.loads(WEIGHTS.read_text()))


def chance(facts: dict[str, float]) -> float:
    def part(names: Iterable[str]) -> float:
        return 1 / (1 + math.exp(-max(-20, sum(weights()[name] * facts[name] for name in names))))

    read_right = part(READING)
    return min(0.995, read_right * part(facts.keys() - READING) if facts["heard"] else read_right)


def facts_of(reading: Parsed, typed: bool) -> dict[str, float]:
    seen, level = reading.evidence, min(max(reading.confidence, 0.05), 0.99)
    return {
        "read": 1,
        "way of reading": math.log(level / (1 - level)),
        "strain": min(seen.strain, 8),
        "bent": math.log1p(seen.bent),
        "rivalry": seen.rivalry,
        "heard": float(not typed),
        "letters": math.log1p(len(seen.letters)),
        "digits": math.log1p(seen.digits),
        "slack": float(seen.slack),
        "names": math.log1p(seen.names),
    } | {
        # Down a line, some letters are far more often another: an S is an F.
        f"letter {letter}": (letter in seen.letters) / max(1, len(seen.letters) / 4)
        for letter in ascii_uppercase
    }


def weigh(readings: Sequence[Parsed], typed: bool) -> Weighed:
    """`readings` are of the listener's guesses, best first. Each votes by its place and its ease."""
    first = readings[0]
    # Only where nothing was found: a refusal or a doubt in the best guess stands.
    if first.value is None and (first.declined or first.confidence != NOTHING):
        return Weighed(first, {})
    shares = [FADING**place for place in range(len(readings))]
    votes: dict[object, float] = {}
    best: dict[object, tuple[float, int]] = {}
    for place, reading in enumerate(readings):
        if reading.value is not None:
            key, own = _key(reading), shares[place] * _ease(reading)
            # The same mistake comes back in many guesses, so only the best counts in full.
            votes[key] = votes[key] + own / 4 if key in votes else own
            best[key] = max(best.get(key, (0, 0)), (own, -place))
    if not votes:
        return Weighed(first, {})
    chosen = max(votes, key=votes.__getitem__)
    reading = readings[-best[chosen][1]]
    others = [(share, each) for share, each in zip(shares, readings, strict=True) if each is not reading]
    against = sum(vote for key, vote in votes.items() if key != chosen)
    facts = facts_of(reading, typed) | {
        "other values": against / (against + votes[chosen]),
        "no value": sum(share for share, each in others if each.value is None) / sum(shares),
        "not the best guess": float(first.value is None or _key(first) != chosen),
    }
    return Weighed(reading, facts)


def _key(reading: Parsed) -> object:
    return reading.value.casefold() if isinstance(reading.value, str) else reading.value


def _ease(reading: Parsed) -> float:
    return reading.confidence**2 * math.exp(-reading.evidence.strain - reading.evidence.bent / 2)


def fitted(readings: Sequence[Parsed], *, typed: bool) -> Parsed:
    """Of the readings of a listener's guesses, the one that they bear out best, with its chance."""
    reading, facts = weigh(readings, typed and len(readings) == 1)
    if not facts:
        return reading
    reason = reading.reason
    if facts["not the best guess"]:
        reason += " That was another of the listener's guesses."
    elif facts["other values"]:
        reason += " The listener's other guesses disagree."
    confidence, at_best = chance(facts), chance(facts | dict.fromkeys(TROUBLES, 0.0))
    if confidence < min(LEAST, 0.9 * at_best):
        return Parsed(
            None, 1 - confidence, f"{reason} That is too unsure to keep.", partial=readings[0].partial
        )
    if reading.evidence.measured:
        return replace(reading, confidence=min(confidence, reading.confidence), reason=reason)
    # The fit saw no long runs of letters. Said cleanly, one must be sure enough to be read back.
    return replace(reading, confidence=confidence * max(1, LEAST / at_best), reason=reason)
