"""The built-in decision model: which path, if any, a caller's reply takes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from integrations.local import embedding, entailment

MODEL = "builtin"


@dataclass(frozen=True)
class Candidate:
    id: str
    condition: str
    examples: tuple[str, ...] = ()
    is_global: bool = False


@dataclass(frozen=True)
class Ranking:
    choice: str | None
    confidence: float
    chances: dict[str | None, float]
    reason: str
    model: str


def load() -> None:
    rank("", "Yes.", [Candidate("yes", "The caller agrees.")])


def rank(question: str, reply: str, candidates: Sequence[Candidate], language: str = "en") -> Ranking:
    vectors = embedding.embed([reply, *(each.condition for each in candidates)])
    nearness = vectors[1:] @ vectors[0]
    shortlist = np.argsort(-nearness)[:4]
    premise = f'The agent said: "{question[-200:]}" The caller replied: "{reply}"'
    follows = entailment.entail([(premise, candidates[index].condition) for index in shortlist])
    odds = np.exp(0.5 * np.append(follows + 15 * nearness[shortlist], 2.0))
    keys = [*(candidates[index].id for index in shortlist), None]
    chances: dict[str | None, float] = {each.id: 0.0 for each in candidates}
    chances.update(zip(keys, (odds / odds.sum()).tolist(), strict=True))
    choice = keys[int(odds.argmax())]
    reason = "The reply fitted no condition." if choice is None else "The reply fitted this condition best."
    return Ranking(choice, chances[choice], chances, reason, MODEL)
