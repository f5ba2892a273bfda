"""Read the reply to one question as the type of answer that it wants."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime

from .choices import read_choice
from .identifiers import read_identifier
from .lexicon import ASIDES, DATE, pattern
from .mentions import GUESSED, Mention, settle
from .non_answers import declined, no_answer
from .speech import Speech
from .text import read_text
from .types import Parsed, Wanted
from .values import find_values
from .yes_no import read_yes_no

_BARE_DAY = pattern(rf"(?:(?:{DATE.around_day}|,) )*([0-3]?\d)(?: (?:{DATE.around_day}|,))*")
# "Why do you need it by Friday?" names a day without offering it; "Can you do Friday?" offers it.
_ONLY_ASKING = re.compile(rf"(?:(?:{ASIDES.before_question}|,) )*{ASIDES.only_asking}\b[^,?]*\??")


def read_answer(
    wanted: Wanted, reply: str, *, language: str, now: datetime, alternatives: Sequence[str] = ()
) -> Parsed:
    said = Speech(reply, language)
    if not said.plain and not (wanted.choices and reply.strip()):
        return Parsed(None, 0.99, "The caller said nothing.")
    return READERS["choice" if wanted.type == "text" and wanted.choices else wanted.type](wanted, said, now)


def _read_yes_no(wanted: Wanted, said: Speech, now: datetime) -> Parsed:
    return read_yes_no(said, Speech(wanted.question or wanted.meaning, said.language), now)


def _read_choice(wanted: Wanted, said: Speech, now: datetime) -> Parsed:
    return read_choice(wanted.choices, said, Speech(wanted.question, said.language), now)


def _read_mentioned(wanted: Wanted, said: Speech, now: datetime) -> Parsed:
    asked = Speech(f"{wanted.question} . {wanted.meaning} . {wanted.name}", said.language)
    mentions = find_values(wanted.type, said, asked, now)
    if not mentions and wanted.type == "date":
        mentions = _bare_day(said, asked, now)
    if ASIDES.wont_say.search(said.words) or _ONLY_ASKING.fullmatch(said.words):
        mentions = [mention for mention in mentions if mention.rank > 1]
    reading = settle(mentions, said, asked, wanted.type)
    if reading.value is None:
        return (declined(said) if mentions else no_answer(said)) or reading
    if ASIDES.unsure.search(said.words):
        return Parsed(reading.value, min(reading.confidence, GUESSED), reading.reason)
    return reading


def _bare_day(said: Speech, asked: Speech, now: datetime) -> list[Mention]:
    """ "Twelve", to "Which date?", is the 12th."""
    if not (bare := _BARE_DAY.fullmatch(said.text)):
        return []
    days = find_values("date", Speech(f"{bare[1]}th"), asked, now)
    return [Mention(day.value, *bare.span(1), GUESSED, note=day.note) for day in days]


# One for each type that a field may have.
READERS: dict[str, Callable[[Wanted, Speech, datetime], Parsed]] = {
    "text": lambda wanted, said, now: read_text(wanted, said),
    "number": _read_mentioned,
    "yes_no": _read_yes_no,
    "date": _read_mentioned,
    "time": _read_mentioned,
    "choice": _read_choice,
    "money": lambda wanted, said, now: _read_mentioned(replace(wanted, type="number"), said, now),
    "name": read_identifier,
    "email": read_identifier,
    "phone": read_identifier,
    "code": read_identifier,
}
