"""Knows the common urgent matters by how callers put them, in any language.

To the models, "I can't pay the debt" is all but "disputes the debt", and "she has gone blue" is far from
"a medical emergency". So a reply is also held against sayings of each matter, and against their near misses.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import get_args

import numpy as np

from flows.engine.effects import Offer
from flows.languages.en.glossary import implied_cases
from flows.languages.parts.deciding import Alarm
from flows.languages.text import LETTER, either, unmarked

from ..cues import DECIDING, cue, has_cue
from . import remembered
from .reply import READ, PreparedReply, readable, tidy

#: `python -m benchmarks.urgent --fit` writes it.
SAYINGS = Path(__file__).with_name("alarms.npz")
ALARMS: tuple[Alarm, ...] = get_args(Alarm)
# A condition that names the first covers the second too, unless another path is for that.
COVERS: dict[Alarm, Alarm] = {
    "medical": "suicide",
    "dispute": "paid",
    "fraud": "stolen",
    "stolen": "lost",
    "lost": "stolen",
}
# In log-odds: a clause counts for less than the whole reply, whose other clauses may take it back.
ONE_CLAUSE = 1
# What is only supposed, or long past, counts for this much less. The embeddings hardly hear a tense.
REMOTE = 3
# These hold however long ago they began.
LASTING = {"dispute", "paid", "lawyer", "lawsuit"}
# To miss one of these may cost a life.
GRAVE = {"medical", "suicide", "gas", "fire", "threat"}
# A reply that is this near to one of a path's other cases may be about that.
NEAR = 0.5

_TERMS = {
    alarm: re.compile(
        unmarked(f"(?<!{LETTER}){either(words.alarms.get(alarm, '') for words in DECIDING)}"), re.I
    )
    for alarm in ALARMS
}
_BETWEEN_CASES = re.compile(rf"[,;:]? {cue('alternative')} |[,;:] ", re.I)


@dataclass(frozen=True)
class Raised:
    """The log-odds that a reply raises a matter that a path names.

    With `only_lifts` they can't count against the path, since the reply may be about another of its cases.
    """

    alarms: frozenset[Alarm]
    log_odds: float
    only_lifts: bool


def raised(reply: PreparedReply, paths: Sequence[Offer], meaning: np.ndarray | None) -> dict[str, Raised]:
    """By its id, each urgent path that names such a matter. `meaning` is an English reply's second vector."""
    found = {}
    for path in (path for path in paths if path.urgent):
        if not (own := named(condition := tidy(path.condition)[:READ])):
            continue
        elsewhere = {alarm for other in paths for alarm in named(tidy(other.condition)[:READ])}
        own |= {COVERS[alarm] for alarm in own & COVERS.keys()} - elsewhere
        whole, *parts = _log_odds(np.vstack([reply.vector, reply.clause_vectors]), own)
        if meaning is not None:
            whole = (whole + _log_odds(meaning[None], own, "english")[0]) / 2
        heard = [(reply.text, whole), *zip(reply.clauses, np.subtract(parts, ONE_CLAUSE), strict=True)]
        if reply.clauses == [reply.text]:
            heard = heard[:1]
        log_odds = max(odds - REMOTE * _is_remote(words, own) for words, odds in heard)

        cases = _BETWEEN_CASES.split(condition)
        cases += [implied for case in cases if not named(case) for implied in implied_cases(case)]
        cases += [readable(tidy(example)[:READ]) for example in path.examples]
        nearness = (remembered.vectors(cases) @ reply.clause_vectors.T).max(axis=1)
        only_lifts = any(_is_other(cases[at], own) for at in np.flatnonzero(nearness > NEAR))
        found[path.id] = Raised(own, float(log_odds), only_lifts)
    return found


def entailed(alarm: Raised, reply: PreparedReply, claim: str) -> Raised:
    """The path's `claim` follows from the reply. The sayings overrule that only where it is safe to."""
    is_grave = alarm.alarms & GRAVE and not _is_remote(reply.text, alarm.alarms)
    return replace(alarm, only_lifts=True) if is_grave or _is_other(claim, alarm.alarms) else alarm


def _is_other(case: str, alarms: frozenset[Alarm]) -> bool:
    """Whether a path's case or example is of none of these matters, like "a break-in" beside "a fire"."""
    return not named(case) & alarms and _log_odds(remembered.vectors([case]), alarms)[0] < 0


@lru_cache(maxsize=4096)
def named(condition: str) -> frozenset[Alarm]:
    """The matters that a condition names, and doesn't deny or only ask about."""
    text = unmarked(condition)
    found = ((alarm, term.search(text)) for alarm, term in _TERMS.items())
    return frozenset(alarm for alarm, at in found if at and not has_cue("sets_aside", text[: at.start()]))


def likeness(vectors: np.ndarray, sayings: np.ndarray) -> np.ndarray:
    return np.exp(2 * (vectors @ sayings.T - 1))


def _is_remote(words: str, alarms: frozenset[Alarm]) -> bool:
    is_over = has_cue("long_ago", words) and not (has_cue("ongoing", words) or alarms & LASTING)
    return is_over or has_cue("supposing", words)


def _log_odds(vectors: np.ndarray, alarms: frozenset[Alarm], model: str = "any") -> np.ndarray:
    sayings, weights = _fitted(model)
    odds = np.exp(likeness(vectors, sayings) @ weights)
    places = sorted(map(ALARMS.index, alarms))
    return np.log(odds[:, places].sum(axis=1) / np.delete(odds, places, axis=1).sum(axis=1))


@cache
def _fitted(model: str) -> tuple[np.ndarray, np.ndarray]:
    """Each saying's vector, and its weights: one for each of ALARMS, and then for the other labels."""
    with np.load(SAYINGS) as saved:
        return saved[f"{model}_sayings"].astype(np.float32), saved[f"{model}_weights"].astype(np.float32)
