"""Read the reply to one question as the type of answer that it wants."""

import re
from datetime import datetime

from .choices import read_choice
from .mentions import GUESSED, Mention, settle
from .non_answers import WONT_SAY, declined, no_answer
from .speech import Speech
from .text import read_text
from .types import Reading, Wanted
from .values import find_values
from .words import pattern
from .yes_no import read_yes_no

_UNSURE = pattern(r"maybe|perhaps|probably|i guess|not sure|dont know|shayad|quizas?|tal vez")
_BARE_DAY = re.compile(r"(?:(?:um|oh|ok|yes|its|on|,) )*([0-3]?\d)(?: (?:ko|please|,))*")
# "Why do you need it by Friday?" names a day without offering it; "Can you do Friday?" offers it.
_ONLY_ASKING = re.compile(
    r"(?:(?:um|so|but|sorry|wait|,) )*(?:why(?! not)|who|did you say|por que|kyun)\b[^,?]*\??"
)


def context(wanted: Wanted, language: str) -> Speech:
    """All that is known of what was asked."""
    return Speech(f"{wanted.question} . {wanted.meaning} . {wanted.name}", language)


def read_answer(wanted: Wanted, reply: str, *, language: str, now: datetime) -> Reading:
    said = Speech(reply, language)
    if not said.plain and not (wanted.choices and reply.strip()):
        return Reading(None, 0.99, "The caller said nothing.")
    if wanted.type == "yes_no":
        return read_yes_no(said, Speech(wanted.question or wanted.meaning, language), now)
    if wanted.type == "choice" or (wanted.type == "text" and wanted.choices):
        return read_choice(wanted.choices, said, Speech(wanted.question, language), now)
    if wanted.type == "text":
        return read_text(wanted, said)

    asked = context(wanted, language)
    mentions = find_values(wanted.type, said, asked, now)
    if not mentions and wanted.type == "date":
        mentions = _bare_day(said, asked, now)
    if WONT_SAY.search(said.words) or _ONLY_ASKING.fullmatch(said.words):
        mentions = [mention for mention in mentions if mention.rank > 1]
    reading = settle(mentions, said, asked, wanted.type)
    if reading.value is None:
        return (declined(said) if mentions else no_answer(said)) or reading
    if _UNSURE.search(said.words):
        return Reading(reading.value, min(reading.confidence, GUESSED), reading.reason)
    return reading


def _bare_day(said: Speech, asked: Speech, now: datetime) -> list[Mention]:
    """ "Twelve", to "Which date?", is the 12th."""
    if not (bare := _BARE_DAY.fullmatch(said.text)):
        return []
    days = find_values("date", Speech(f"the {bare[1]}th", "en"), asked, now)
    return [Mention(day.value, *bare.span(1), GUESSED, note=day.note) for day in days]
