"""A decision in words, for the call page. Every figure is one that the decision used."""

import numpy as np

from flows.engine.effects import Offer

from . import examples, reply_kinds
from .evidence import Evidence

QUOTED = 120
CLEARLY = 0.6


def explain(evidence: Evidence, chances: np.ndarray, picked: int | None, outranked: Offer | None) -> str:
    order = [int(index) for index in np.argsort(-chances[:-1], kind="stable")]
    if picked is None:
        reason = _stayed(evidence, chances, order[0])
    else:
        reason = _moved(evidence, chances, order, outranked)
    for index in np.flatnonzero((evidence.column("denied") > 0) & (chances == 0))[:1]:
        reason += f" The reply denied {_quote(evidence.paths[index].condition)}."
    if evidence.gave_in:
        reason += f" The caller objected and then agreed, which was read as {_quote(evidence.reply.text)}."
    if evidence.reply.is_excerpt:
        reason += f" Of the long reply, only this was read closely: {_quote(evidence.reply.text)}."
    return reason


def _stayed(evidence: Evidence, chances: np.ndarray, nearest: int) -> str:
    named = _named(evidence, chances, nearest)
    if chances[nearest] > chances[-1]:
        return f"It was too close to call between {named} and no path ({_percent(chances[-1])})."
    kind = reply_kinds.describe(evidence.reply.vector)
    if evidence.column("asks_not_answers")[nearest] or evidence.column("asks_about_offer")[nearest]:
        kind = kind or reply_kinds.DESCRIPTIONS["question"]
    reply = f"the reply, which read as {kind}" if kind else "the reply"
    return f"No condition fitted {reply}. The nearest was {named}."


def _moved(evidence: Evidence, chances: np.ndarray, order: list[int], outranked: Offer | None) -> str:
    picked, match = order[0], evidence.matches[order[0]]
    verb = "fitted" if chances[picked] >= CLEARLY else "loosely fitted"
    reason = f"The reply {verb} {_named(evidence, chances, picked)}"
    if match.nearness > examples.RELATED:
        reason += f", and {'is' if match.is_exact else 'is like'} its example {_quote(match.example)}"
    if outranked:
        why = "an urgent path comes first" if evidence.paths[picked].urgent else "the reply said more"
        return f"{reason}. {_quote(outranked.condition)} fitted too, but {why}."
    if len(order) > 1 and chances[order[1]]:
        return f"{reason}. The next path was {_named(evidence, chances, order[1])}."
    return f"{reason}."


def _named(evidence: Evidence, chances: np.ndarray, index: int) -> str:
    path = evidence.paths[index]
    return f"{_quote(path.condition.strip() or path.id)} ({_percent(chances[index])})"


def _quote(text: str) -> str:
    text = " ".join(text.split()).rstrip(".")
    return f"“{text}”" if len(text) <= QUOTED else f"“{text[:QUOTED].rstrip()}…”"


def _percent(chance: float) -> str:
    return "under 1%" if chance < 0.005 else "over 99%" if chance >= 0.995 else f"{chance:.0%}"
