"""Read the reply to one question as the type of answer that it wants."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial

from .births import find_births, is_birth, is_part_of_a_birth
from .choices import read_choice
from .confidence import fitted
from .identifiers import read_identifier
from .lexicon import ASIDES, DATE, pattern
from .mentions import GUESSED, NOTHING, Mention, settle
from .money import find_money
from .non_answers import declined, no_answer
from .speech import Speech, quoted
from .types import Evidence, Parsed, Wanted
from .values import find_values
from .yes_no import read_outright, read_yes_no

MOST_GUESSES = 4
_BARE_DAY = pattern(rf"(?:(?:{DATE.around_day}|,) )*([0-3]?\d)(?: (?:{DATE.around_day}|,))*")
# "Why do you need it by Friday?" names a day without offering it; "Can you do Friday?" offers it.
_ONLY_ASKING = re.compile(rf"(?:(?:{ASIDES.before_question}|,) )*{ASIDES.only_asking}\b[^,?]*\??")


def read_answer(
    wanted: Wanted, reply: str, *, language: str, now: datetime, alternatives: Sequence[str] = ()
) -> Parsed:
    """`alternatives` are the listener's other guesses. A value's confidence is the fitted chance."""
    first = read_words(wanted, reply, language=language, now=now)
    others = (_read_guess(wanted, words, language, now) for words in alternatives[:MOST_GUESSES])
    return fitted([first, *filter(None, others)], typed=wanted.typed)


def _read_guess(wanted: Wanted, words: str, language: str, now: datetime) -> Parsed | None:
    """Asking a model about each guess would be dead air, so one that needs a model has no say."""
    said, asked = Speech(words, language), Speech(wanted.question, language)
    if wanted.choices:
        reading = read_choice(wanted.choices, said, asked, now, guess=False, offered=wanted.offered)
        return reading if reading.value is not None else None
    if wanted.type == "yes_no":
        return read_outright(said, asked)
    return read_words(wanted, words, language=language, now=now)


def read_words(wanted: Wanted, reply: str, *, language: str, now: datetime) -> Parsed:
    """Its confidence says only which way the words were read."""
    said = Speech(reply, language)
    if not said.plain and not (wanted.choices and reply.strip()):
        return Parsed(None, 0.99, "The caller said nothing.")
    return READERS["choice" if wanted.type == "text" and wanted.choices else wanted.type](wanted, said, now)


def _read_yes_no(wanted: Wanted, said: Speech, now: datetime) -> Parsed:
    return read_yes_no(said, Speech(wanted.question or wanted.meaning, said.language), now)


def _read_choice(wanted: Wanted, said: Speech, now: datetime) -> Parsed:
    return read_choice(
        wanted.choices, said, Speech(wanted.question, said.language), now, offered=wanted.offered
    )


def _read_mentioned(wanted: Wanted, said: Speech, now: datetime) -> Parsed:
    asked = Speech(f"{wanted.question} . {wanted.meaning} . {wanted.name}", said.language)
    born = wanted.type == "date" and is_birth(asked)
    find = (
        find_births if born else find_money if wanted.type == "money" else partial(find_values, wanted.type)
    )
    mentions = find(said, asked, now)
    if born and not any(m.value for m in mentions) and is_part_of_a_birth(said) and not no_answer(said):
        return Parsed(None, NOTHING, f"The caller said {quoted(said.raw)}, part of the date.", partial=True)
    if not mentions and wanted.type == "date":
        mentions = _bare_day(said, asked, now)
    if ASIDES.wont_say.search(said.words) or _ONLY_ASKING.fullmatch(said.words):
        mentions = [mention for mention in mentions if mention.rank > 1]
    reading = settle(mentions, said, asked, "amount" if wanted.type == "money" else wanted.type)
    if reading.value is None:
        if born:  # A day that can't be has been misheard, so another guess may have it.
            reading = replace(reading, confidence=NOTHING)
        return (declined(said) if mentions else no_answer(said)) or reading
    heard = next((said.text[m.start : m.end] for m in reversed(mentions) if m.value == reading.value), "")
    reading = replace(reading, evidence=Evidence(digits=sum(map(str.isdecimal, heard))))
    if ASIDES.unsure.search(said.words):
        return replace(reading, confidence=min(reading.confidence, GUESSED))
    return reading


def _bare_day(said: Speech, asked: Speech, now: datetime) -> list[Mention]:
    """ "Twelve", to "Which date?", is the 12th."""
    if not (bare := _BARE_DAY.fullmatch(said.text)):
        return []
    days = find_values("date", Speech(f"{bare[1]}th"), asked, now)
    return [Mention(day.value, *bare.span(1), GUESSED, note=day.note) for day in days]


# One for each type that a field may have.
READERS: dict[str, Callable[[Wanted, Speech, datetime], Parsed]] = {
    "text": read_identifier,
    "number": _read_mentioned,
    "yes_no": _read_yes_no,
    "date": _read_mentioned,
    "time": _read_mentioned,
    "choice": _read_choice,
    "money": _read_mentioned,
    "name": read_identifier,
    "email": read_identifier,
    "phone": read_identifier,
    "code": read_identifier,
}
