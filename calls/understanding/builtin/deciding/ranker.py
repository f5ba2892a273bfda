"""Weighs the evidence into chances, and picks."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from flows.engine.effects import Offer
from flows.engine.inputs import Choice
from flows.languages.en import ENGLISH

from ..clauses import clauses, joined
from ..cues import DECIDING, has_cue
from . import examples, reasons, remembered
from .denial import FOLLOWS
from .evidence import FEATURES, Evidence, gather
from .reply import tidy
from .reply_kinds import YES
from .shortlist import condition_of, topics

MODEL = "builtin"
WEIGHTS_FILE = Path(__file__).with_name("weights.json")

# A wrong move costs more than asking again, so a path must be this many times as likely as no path.
CAUTION = 1.25
# A path fits when, as the only path, it would have this chance, and its condition follows.
FITS = 0.9
# A path rests on the reply's yes or no when its `same_side` is above this.
SIDES = 0.1
# The least chance of a path that has the reply as an example, word for word or in other words.
EXACT_EXAMPLE = 0.99
NEAR_EXAMPLE = 0.95
# A known urgent matter's log-odds are the sayings', this share of the weights', and a lean towards the path.
BY_WEIGHTS, LEAN = 0.3, 0.8

Weights = Mapping[str, Mapping[str, float]]


def load() -> None:
    """Fetches and loads the models, so that no caller waits for that. Raises ModelUnavailable."""
    for reply in (YES, *(words.warm_up for words in DECIDING)):
        rank("", reply, [Offer(id="yes", to="", name="", condition="The caller agrees.")])


def rank(
    question: str,
    reply: str,
    offers: Sequence[Offer],
    language: str = ENGLISH.code,
    *,
    wants_answer: bool = False,
) -> Choice:
    """The path that `reply` takes, after the agent said `question`. It blocks, and any thread may call it.

    `wants_answer` says that the step reads a typed answer from the same words.
    """
    if not offers or not tidy(reply).strip(" .,-"):
        reason = "The caller said nothing." if offers else "There was no path to choose."
        return Choice(reason=reason, chances={**{each.id: 0.0 for each in offers}, "": 1.0})
    evidence = gather(question, reply, offers, language, wants_answer)
    choice = weigh(evidence, offers, _fitted())
    # "I don't need a lawyer" sounds like a dispute. No check comes before an urgent path, so one that
    # doesn't follow from the words must fit without what the caller waives or denies.
    is_picked = np.array([path.urgent and path.id == choice.path for path in evidence.paths])
    is_doubted = (evidence.column("follows") < FOLLOWS) & ~_alarming(evidence)
    if not (evidence.reply.is_english and is_doubted[:-1][is_picked].any()):
        return choice
    said, denials = clauses(evidence.reply.text), _denials(evidence)
    rest = [each for each in said if not has_cue("waiver", each) and joined([each]) not in denials]
    if rest == said:
        return choice
    again = rank(question, joined(rest), offers, wants_answer=wants_answer)
    reason = "What the caller denied or can do without was set aside."
    return replace(again, reason=f"{reason} {again.reason}" if rest else reason)


def _alarming(evidence: Evidence) -> np.ndarray:
    """For each row, whether the reply is more like the sayings of its urgent matter than not."""
    rows = [row for row, alarm in evidence.raised.items() if alarm.log_odds > 0]
    return np.isin(np.arange(len(evidence.rows)), rows)


def _denials(evidence: Evidence) -> set[str]:
    """The clause that is nearest to each denied condition."""
    denied = [condition_of(evidence.paths[at]) for at in np.flatnonzero(evidence.column("denied"))]
    nearness = (evidence.reply.clause_vectors @ vector for vector in remembered.vectors(topics(denied)))
    return {evidence.reply.clauses[each.argmax()] for each in nearness}


def weigh(evidence: Evidence, offers: Sequence[Offer], weights: Weights) -> Choice:
    fitted = weights["english" if evidence.reply.is_english else "other"]
    scores = evidence.rows @ [fitted[name] for name in FEATURES]
    for row, alarm in evidence.raised.items():
        both = scores[-1] + BY_WEIGHTS * (scores[row] - scores[-1]) + alarm.log_odds + LEAN
        scores[row] = max(both, scores[row]) if alarm.only_lifts else both

    if (quoted := _quoted(evidence)) is not None:
        least = EXACT_EXAMPLE if evidence.matches[quoted].is_exact else NEAR_EXAMPLE
        rest = np.logaddexp.reduce(np.delete(scores, quoted))
        scores[quoted] = max(scores[quoted], rest + _log_odds(least))

    # An example in the same words is the flow's own ruling, whatever they seem to deny.
    is_taught = np.array([*(match.is_exact for match in evidence.matches), True])
    scores[(evidence.column("denied") > 0) & ~is_taught] = -np.inf

    outranked, yields = None, _yielding(evidence, scores, quoted)
    if yields.any() and scores[rival := int(np.where(yields, scores, -np.inf).argmax())] > scores[-1]:
        outranked = evidence.paths[rival]
    scores[yields] = -np.inf

    odds = np.exp(scores - scores.max())
    odds /= odds.sum()
    best = int(odds[:-1].argmax())
    picked = best if odds[best] >= CAUTION * odds[-1] else None

    chances = {each.id: 0.0 for each in offers}
    chances.update(zip([*(path.id for path in evidence.paths), ""], odds.tolist(), strict=True))
    path = None if picked is None else evidence.paths[picked].id
    reason = reasons.explain(evidence, odds, picked, outranked)
    return Choice(path=path, confidence=chances[path or ""], reason=reason, chances=chances)


def _yielding(evidence: Evidence, scores: np.ndarray, quoted: int | None) -> np.ndarray:
    """The paths that give way to one that fits: all to an urgent one, and a mere no to what follows it."""
    follows = np.minimum(evidence.column("follows"), evidence.column("follows_question"))
    fits = (scores - scores[-1] >= _log_odds(FITS)) & ((follows > 0) | _alarming(evidence))
    if quoted is not None:
        fits[quoted] = True
    can_wait = np.array([*(not path.urgent for path in evidence.paths), False])
    if (fits & ~can_wait).any():
        return can_wait
    only_sides = can_wait & (evidence.column("same_side") > SIDES)
    says_more = quoted is None and evidence.reply.clauses != [evidence.reply.text]
    # In other languages, that a condition follows is too rough a guide to overrule anything.
    return only_sides & (says_more and evidence.reply.is_english and (fits & ~only_sides).any())


def _quoted(evidence: Evidence) -> int | None:
    """The path that has the reply as an example. Of two that have it, a global one."""
    near = [
        (match.is_exact, path.is_global, match.nearness, index)
        for index, (path, match) in enumerate(zip(evidence.paths, evidence.matches, strict=True))
        if match.nearness >= examples.SAME_MEANING
    ]
    if not near:
        return None
    is_exact, is_global, _, index = max(near)
    rivals = [each for each in near if each[:2] == (is_exact, is_global)]
    # Between two paths with such examples, the conditions decide.
    return index if len(rivals) == 1 else None


def _log_odds(chance: float) -> float:
    return float(np.log(chance / (1 - chance)))


@cache
def _fitted() -> Weights:
    weights: Weights = json.loads(WEIGHTS_FILE.read_bytes())
    return weights
