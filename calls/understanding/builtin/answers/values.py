"""Every date, time and number in one thing said, each digit counted once."""

import re
from datetime import datetime

from .dates import find_dates
from .lexicon import NUMBER, TEXT, WORDS
from .mentions import Mention, is_refused
from .numbers import find_numbers
from .speech import Speech
from .times import find_times

# The types whose values can be picked out of a longer reply.
MENTIONED = ("date", "time", "number")
_THE = re.compile(f"^{WORDS.the} ")


def find_values(
    kind: str, said: Speech, asked: Speech, now: datetime, *, expected: bool = True
) -> list[Mention]:
    """`expected` says that this kind was asked for, so that a bare "five" can be a day or a time."""
    if not said.text:
        return []
    dates = find_dates(said, asked, now)
    if kind == "date":
        return [
            day for day in dates if not TEXT.small_talk.opens(said.before(day.start))
        ]  # "How are you today?"
    if kind == "time":
        return find_times(said, asked, now, dates, expected=expected)
    # "Around five" and "the 5" are numbers before they are a time or a day.
    times = find_times(said, asked, now, dates, expected=False)
    others = [m for m in (*dates, *times) if not _is_bare(m, said, expected)]
    return find_numbers(said, asked, others)


def _is_bare(mention: Mention, said: Speech, expected: bool) -> bool:
    words = _THE.sub("", said.text[mention.start : mention.end])
    if not words.replace(".", "").rstrip("¼½¾").isdecimal():
        return False
    return (expected and not NUMBER.hour_before.closes(said.before(mention.start))) or not words.isdecimal()


def new_values(kind: str, said: Speech, asked: Speech, now: datetime) -> list[Mention]:
    """What the caller put in place of a value in the question: the 8th, when it said the 9th."""
    nothing = Speech("", said.language)
    known = {mention.value for mention in find_values(kind, asked, nothing, now, expected=False)}
    if not known:
        return []
    heard = find_values(kind, said, asked if kind == "time" else nothing, now, expected=False)
    return [m for m in heard if m.rank >= 0 and (m.value in known) == is_refused(m, said)]
