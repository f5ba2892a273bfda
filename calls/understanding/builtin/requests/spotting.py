"""The verdict on a reply: which request it makes, if any."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime

from .languages import asked_language, english_name, names_a_language
from .matching import hints_at, sayings, says_alone, shows
from .rules import Turn, is_an_answer, is_worded
from .text import plain

BY_WORDING = 0.95
KINDS = ("opt_out", "person", "wrong_number", "not_now", "language", "repeat", "wait", "question")
ASKED = {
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
    confidence: float
    reason: str
    language: str | None = None
    wrong_number: bool = False
    callback_at: str | None = None


def _request(kind: str) -> str:
    return "not_now" if kind == "wrong_number" else kind


def might_be_request(reply: str, allowed: Collection[str]) -> bool:
    """A cheap screen that lets through nearly every request, and few plain answers."""
    text = plain(reply)
    if "question" in allowed and "?" in reply or "language" in allowed and names_a_language(text):
        return True
    return any(
        hints_at(kind, text) or says_alone(kind, text) or sayings(kind, text)
        for kind in KINDS
        if _request(kind) in allowed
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
    """The allowed request that `reply` makes, after the agent said `question`."""
    turn = Turn.of(reply, question)
    for kind in KINDS:
        if _request(kind) not in allowed:
            continue
        if kind == "language":
            asked = None if shows("asks_language", turn.line) else asked_language(reply, language, languages)
            if asked and asked != language and asked in languages:
                return Spotted(kind, BY_WORDING, f"The caller asked for {english_name(asked)}.", asked)
            if asked:
                return Spotted(None, BY_WORDING, f"The call can't switch to {english_name(asked)}.")
        elif is_worded(kind, turn) and not is_an_answer(kind, turn):
            reason = f"The caller used a known way of {ASKED[kind]}."
            return Spotted(_request(kind), BY_WORDING, reason, wrong_number=kind == "wrong_number")
    return Spotted(None, BY_WORDING, "Nothing in the reply matched a request.")
