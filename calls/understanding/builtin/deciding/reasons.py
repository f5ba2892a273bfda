"""A decision in words, for the call page. Every figure is one that the decision used."""

import numpy as np

from . import examples, kinds
from .evidence import Evidence
from .types import Candidate

QUOTED = 120
CLEARLY = 0.6


def explain(
    evidence: Evidence, chances: np.ndarray, picked: int | None, outranked: Candidate | None, offered: int
) -> str:
    order = [int(index) for index in np.argsort(-chances[:-1], kind="stable")]
    if picked is None:
        parts = _stayed(evidence, chances, order[0])
    else:
        parts = _moved(evidence, chances, order, outranked)
    if evidence.reply.is_excerpt:
        parts.append(f"The reply was long, so only this was read: {_quote(evidence.reply.text, 400)}.")
    if offered > len(evidence.paths):
        parts.append(f"Of {offered} paths, the {len(evidence.paths)} nearest in meaning were read closely.")
    return " ".join(parts)


def _stayed(evidence: Evidence, chances: np.ndarray, nearest: int) -> list[str]:
    if chances[nearest] > chances[-1]:
        parts = [f"It was too close to call, so no path was taken ({_percent(chances[-1])} that none fits)."]
    else:
        parts = [f"No condition fitted the reply ({_percent(chances[-1])} sure)."]
    if kind := kinds.describe(evidence.reply.vector):
        parts.append(f"It read as {kind}.")
    return [*parts, f"The nearest was {_named(evidence, chances, nearest)}."]


def _moved(
    evidence: Evidence, chances: np.ndarray, order: list[int], outranked: Candidate | None
) -> list[str]:
    picked = order[0]
    verb = "fitted" if chances[picked] >= CLEARLY else "loosely fitted"
    parts = [f"The reply {verb} {_named(evidence, chances, picked)}."]
    match = evidence.matches[picked]
    if match.nearness > examples.RELATED:
        likeness = "is" if match.is_exact else "is like"
        parts.append(f"It {likeness} the path's example {_quote(match.example)}.")
    if outranked:
        return [*parts, f"{_quote(outranked.condition)} fitted too, but a global path comes first."]
    if len(order) > 1 and chances[order[1]]:
        parts.append(f"The runner-up was {_named(evidence, chances, order[1])}.")
    return [*parts, f"The chance that no path fits was {_percent(chances[-1])}."]


def _named(evidence: Evidence, chances: np.ndarray, index: int) -> str:
    path = evidence.paths[index]
    return f"{_quote(path.condition.strip() or path.id)} ({_percent(chances[index])})"


def _quote(text: str, limit: int = QUOTED) -> str:
    text = " ".join(text.split()).rstrip(".")
    return f"“{text}”" if len(text) <= limit else f"“{text[:limit].rstrip()}…”"


def _percent(chance: float) -> str:
    return "under 1%" if chance < 0.005 else "over 99%" if chance >= 0.995 else f"{chance:.0%}"
