"""The verdict on a reply: which request it makes, if any."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from flows.languages import base_language
from integrations.local.hub import ModelUnavailable

from ..answers.who_answered import is_someone_else
from . import second_look
from .callback import callback_time
from .caller_language import asked_language, english_name, language_of, names_a_language
from .doubts import doubt_about
from .fitted import confidence_group, confidences
from .parts import asks_for_more, divide, gives_way
from .plain_text import plain
from .rules import Exchange, is_an_answer, is_worded
from .signs import hints_at, is_only_interruption, sayings, says_alone, shows, without_look_alikes

logger = logging.getLogger(__name__)

#: When a reply makes several requests, the first of these wins.
KINDS = ("opt_out", "wrong_number", "language", "person", "not_now", "repeat", "wait", "question")
#: The chance at which the second look acts on each kind that it can find.
SURE_ENOUGH = {"opt_out": 0.5, "wrong_number": 0.7, "person": 0.7, "not_now": 0.7, "repeat": 0.7, "wait": 0.7}
#: An opt-out that the second look is less sure of than this is doubtful.
PLAINLY = 0.75
DOING = {
    "opt_out": "asking for no more calls",
    "person": "asking for a person",
    "wrong_number": "saying that this is a wrong number",
    "not_now": "saying that this is a bad time",
    "repeat": "asking to hear the line again",
    "wait": "asking the agent to wait",
    "question": "asking a question",
}


@dataclass(frozen=True)
class Spotted:
    request: str | None
    #: The chance that `request` is right, None included.
    confidence: float
    reason: str
    language: str | None = None
    wrong_number: bool = False
    callback_at: str | None = None
    doubtful: bool = False
    goes_on: bool = False


def might_be_request(reply: str, allowed: Collection[str]) -> bool:
    """A cheap screen that lets through nearly every request, and few plain answers."""
    text = plain(reply)
    if ("question" in allowed and "?" in reply) or ("language" in allowed and names_a_language(text)):
        return True
    return any(
        hints_at(kind, text) or says_alone(kind, text) or sayings(kind, text) for kind in _kinds(allowed)
    )


def spot(
    reply: str,
    *,
    question: str,
    allowed: Collection[str],
    language: str,
    languages: Sequence[str],
    now: datetime,
) -> Spotted:
    """The allowed request that `reply` makes, after the agent said `question`. It may run a model."""
    turn = Exchange.of(reply, question)
    spotted = by_wording(turn, allowed, language, languages)
    if doubts := in_doubt(turn, allowed, spotted):
        spotted = _by_meaning(turn, language_of(reply, language), doubts, spotted)
    if spotted.request == "not_now" and not spotted.wrong_number:
        return replace(spotted, callback_at=callback_time(reply, language_of(reply, language), now))
    return spotted


def by_wording(turn: Exchange, allowed: Collection[str], language: str, languages: Sequence[str]) -> Spotted:
    lacking = None
    for kind in _kinds(allowed):
        if kind == "language":
            asked = (
                None if shows("asks_language", turn.line) else asked_language(turn.reply, language, languages)
            )
            if asked and base_language(asked) != base_language(language):
                if asked in languages:
                    reason = f"The caller asked for {english_name(asked)}."
                    return Spotted(kind, _measured(kind), reason, language=asked)
                lacking = asked
        elif kind == "question" and lacking:
            break
        elif is_worded(kind, turn) and not _is_something_else(kind, turn):
            return _found(kind, turn, _measured(kind), f"The caller used a known way of {DOING[kind]}.")
    if lacking:
        return Spotted(None, _measured(None), f"The flow doesn't speak {english_name(lacking)}.")
    return Spotted(None, _measured(None), "Nothing in the reply matched a request.")


def in_doubt(turn: Exchange, allowed: Collection[str], worded: Spotted) -> list[str]:
    """The kinds that the reply hints at, and that would matter more than what its wording showed."""
    if worded.request == "opt_out" or is_only_interruption(turn.text):
        return []
    open_kinds = SURE_ENOUGH if worded.request in (None, "question") else ("opt_out",)
    return [
        kind
        for kind in _kinds(allowed)
        if kind in open_kinds
        and hints_at(kind, without_look_alikes(kind, turn.text))
        # Known wording that still wasn't taken was ruled out, as in "wait, no, three".
        and not sayings(kind, turn.text)
        and not _is_something_else(kind, turn)
        # "This is his wife" answers "Is this John?". Only known wording says that we rang the wrong number.
        and not (kind == "wrong_number" and is_someone_else(turn.question, turn.reply))
    ]


def _is_something_else(kind: str, turn: Exchange) -> bool:
    return is_an_answer(kind, turn) or (kind == "not_now" and gives_way(turn))


def _by_meaning(turn: Exchange, language: str, doubts: Sequence[str], worded: Spotted) -> Spotted:
    try:
        chances = second_look.chances(turn.reply, language, check_opt_out="opt_out" in doubts)
    except ModelUnavailable as error:
        logger.warning("Requests are being spotted by wording alone. %s", error)
        return replace(
            worded, reason=f"{worded.reason} The model that checks its meaning couldn't be loaded."
        )
    kind = max(doubts, key=chances.__getitem__)
    if chances[kind] >= SURE_ENOUGH[kind]:
        confidence = min(chances[kind], _measured(kind))
        return _found(kind, turn, confidence, f"The reply means the same as {DOING[kind]}.")
    return replace(worded, confidence=min(worded.confidence, 1 - chances[kind]))


def _request(kind: str) -> str:
    return "not_now" if kind == "wrong_number" else kind


def _kinds(allowed: Collection[str]) -> list[str]:
    return [kind for kind in KINDS if _request(kind) in allowed]


def _measured(kind: str | None) -> float:
    return confidences()[confidence_group(kind)]


def _found(kind: str, turn: Exchange, confidence: float, reason: str) -> Spotted:
    if kind != "opt_out":
        return Spotted(_request(kind), confidence, reason, wrong_number=kind == "wrong_number")
    doubt, parts = doubt_about(turn), divide(kind, turn)
    return Spotted(
        kind,
        confidence,
        f"{reason} {doubt}".strip(),
        doubtful=bool(doubt) or confidence < PLAINLY,
        goes_on=asks_for_more(parts.before + parts.after, kind),
    )
