"""The few paths that are near enough to a reply to be worth the entailment model's time."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from flows.engine.effects import Offer
from flows.languages.en.conditions import cases
from flows.languages.en.glossary import implied_cases
from integrations.local import english

from ..cues import DECIDING, cue, has_cue
from . import alarms, examples, remembered
from .reply import READ, PreparedReply, said, tidy
from .reply_kinds import SLIGHT

# Each model is slower than the one before, and is given fewer paths.
COMPARED = 12
SHORTLIST = 4
FINALISTS = 2
# A path that is this far behind the best one isn't given to the next model.
NEARNESS_LEAD = 0.6

_SUBJECT = re.compile(f"^{cue('subject')} ", re.IGNORECASE)


@dataclass
class Near:
    """A path, and how near the reply is to it. `claim` is its condition, or the nearest case in that."""

    path: Offer
    condition: str
    claim: str
    vector: np.ndarray
    match: examples.Match
    nearness: float
    clause_nearness: float
    alarm: alarms.Raised | None
    english_nearness: float = 0
    is_implied: bool = False  # The claim comes from the glossary.

    @property
    def example(self) -> float:
        return max(self.match.nearness - examples.RELATED, 0)

    @property
    def is_alarming(self) -> bool:
        return self.alarm is not None and self.alarm.log_odds > 0

    @property
    def promise(self) -> float:
        """A rough score, in about the fitted proportions, that only chooses what the next model reads."""
        return self.nearness + self.clause_nearness + 2 * self.english_nearness + 4 * self.example


def condition_of(path: Offer) -> str:
    """The entailment model is told what "the caller" says, and doubts that this is "the tenant"."""
    return _SUBJECT.sub("The caller ", tidy(path.condition)[:READ])


def topics(conditions: Sequence[str]) -> list[str]:
    """Every condition has much the same subject, which would make them all alike."""
    return [_SUBJECT.sub("", condition) for condition in conditions]


def shortlist(reply: PreparedReply, paths: Sequence[Offer], vectors: np.ndarray) -> list[Near]:
    """`vectors` are those of the paths' topics."""
    meaning = english.embed([reply.text])[0] if reply.is_english else None
    compared, raised = [], alarms.raised(reply, paths, meaning)
    for path, vector in zip(paths, vectors, strict=True):
        condition, nearness = condition_of(path), float(vector @ reply.vector)
        by_clause = max(float((reply.clause_vectors @ vector).max()) - nearness, 0)
        match, alarm = examples.nearest(reply, path.examples), raised.get(path.id)
        compared.append(Near(path, condition, condition, vector, match, nearness, by_clause, alarm))
    kept = _likeliest(compared, COMPARED)

    in_english = _english_nearness([near.condition for near in kept], meaning)
    for near, nearness in zip(kept, in_english, strict=True):
        near.english_nearness = float(nearness)
        _narrow(near, reply, meaning)

    # Nearness says little of an answer such as "sure", and the nearest path may be one that is denied.
    is_of_a_kind = max(*reply.kinds.values(), *reply.opening_kinds.values()) >= 2 * SLIGHT
    if not (is_of_a_kind or has_cue("negation", reply.text)):
        promises = sorted(near.promise for near in kept)
        least = min(promises[-1] - NEARNESS_LEAD, *promises[-FINALISTS:])
        kept = [near for near in kept if near.path.urgent or near.promise >= least]
    return _likeliest(kept, SHORTLIST)


def _narrow(near: Near, reply: PreparedReply, meaning: np.ndarray | None) -> None:
    """The models read "A, B or C" badly, so they are given the one case that the reply is nearest to."""
    own, implied = cases(near.condition), _implied(near.condition)
    if not (own or implied):
        return
    listed = [*(own or [near.condition]), *implied]
    vectors, in_english = remembered.vectors(topics(listed)), _english_nearness(listed, meaning)
    nearness = (vectors @ np.vstack([reply.vector, reply.clause_vectors]).T).max(axis=1)
    order = np.argsort(-(nearness + 2 * in_english), kind="stable").tolist()
    best = order[0]
    if implied and reply.is_english and listed[order[1]] in implied:
        # The glossary's cases are much alike to an embedding, so the second may be the one that follows.
        first, second = remembered.entailments([(said(reply.text), listed[at]) for at in order[:2]])
        best = order[1] if second > max(first, 0) else best
    near.claim, near.vector = listed[best], vectors[best]
    near.is_implied = near.claim in implied
    near.nearness = max(near.nearness, float(near.vector @ reply.vector))
    near.english_nearness = max(near.english_nearness, float(in_english[best]))


def _implied(condition: str) -> list[str]:
    """The glossary is English, but an embedding reads its cases against a reply in any language."""
    for term, wording in (each for words in DECIDING for each in words.terms.items()):
        found = re.search(term, condition, re.I)
        if found and not has_cue("negation", condition[: found.start()] + condition[found.end() :]):
            return implied_cases(wording)
    return implied_cases(condition)


def _english_nearness(conditions: Sequence[str], meaning: np.ndarray | None) -> np.ndarray:
    if meaning is None:
        return np.zeros(len(conditions))
    return remembered.english_vectors(topics(conditions)) @ meaning


def _likeliest(among: list[Near], count: int) -> list[Near]:
    """However many other paths are nearer, the likeliest urgent ones get their hearing."""
    order = sorted(among, key=lambda near: (not near.is_alarming, -near.promise))
    urgent = [place for place, near in enumerate(order) if near.path.urgent][: count // 2]
    return [near for place, near in enumerate(order) if place < count or place in urgent]
