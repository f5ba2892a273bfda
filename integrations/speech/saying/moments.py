"""Finds dates, times and ranges of weekdays."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from functools import cache

from flows.languages.parts.pronunciation import Pronunciation
from flows.spec.value_types import read_date, read_or_none
from integrations.speech.saying.spans import DASH, Span

_CLOCK = r"(?P<hour>[01]?[0-9]|2[0-3]):(?P<minute>[0-5][0-9])(?P<seconds>:[0-5][0-9](?:\.\d+)?)?"
MOMENT = re.compile(
    rf"(?<![\w-])(?P<day>\d{{4}}-\d\d-\d\d)(?:[T ]{_CLOCK}(?P<zone>Z|[+-]\d\d:?\d\d(?<!-1[3-9]:\d\d))?)?"
    r"(?![\w-]|:\d| ?[ap]\.?m\b)",
    re.IGNORECASE,
)
SLASHED = re.compile(r"(?<![\w/.])\d\d?/\d\d?/\d{4}(?![\w/])")
TIME = re.compile(rf"(?<![\w:]){_CLOCK}(?!\w|:\d| ?[ap]\.? ?m\b)", re.IGNORECASE)
_TWELVE = r"(?:1[0-2]|0?[1-9])"
# The last dot of "a.m." stays when it may also end the sentence.
HALF_DAY = re.compile(
    rf"(?<![\w:.,$])(?:(?P<first>{_TWELVE}){DASH})?(?P<hour>{_TWELVE})(?:[:.](?P<minute>[0-5][0-9])(?::00)?)?"
    r" ?(?P<half>[aApP])(?:\. ?)?[mM]\b(?:(?<=[. ].)\.(?=[-\u2013,;?!]| [-\u2013a-z]))?"
)
TWO_WORDS = re.compile(
    rf"(?<!\w)(?=((?P<first>[^\s\d(*.,-]{{3,12}})\.?{DASH}(?P<last>[^\s\d)*.,:;?!।-]{{3,12}})))"
)
MONDAY = date(2024, 1, 1)


def typed_moment(kind: str, value: str, words: Pronunciation, today: date) -> str | None:
    """A time is said on the clock that it is written in."""
    found = MOMENT.fullmatch(value) or TIME.fullmatch(value)
    if kind == "date":
        day = read_date(found["day"]) if found and found.re is MOMENT else _day_of(value, words)
        return _day(day, words, today) if day else None
    if found and found["hour"]:
        return words.time(int(found["hour"]), int(found["minute"])) + _zone(found)
    return None


def moments_in(text: str, words: Pronunciation, today: date) -> Iterator[Span]:
    for found in MOMENT.finditer(text):
        if day := read_date(found["day"]):
            said = _day(day, words, today)
            if found["hour"]:
                said = words.moment(said, words.time(int(found["hour"]), int(found["minute"]))) + _zone(found)
            yield Span(*found.span(), said, "date")
    for found in SLASHED.finditer(text):
        if day := _day_of(found[0], words):
            yield Span(*found.span(), _day(day, words, today), "date")
    if words.to:  # In another language, "am" may be a word.
        yield from _half_days(text, words)
        yield from _weekdays(text, words)
    for found in TIME.finditer(text):
        hour, minute = int(found["hour"]), int(found["minute"])
        leads = bool(re.match(rf"{DASH}\d", text[found.end() :]))
        if found["hour"].startswith("0") or hour > 12:
            yield Span(*found.span(), words.time(hour, minute), "time")
        elif words.to:
            # It may be either half of the day. A voice reads 3:30 well by itself, and not 3:00 or 3:05.
            is_plain = minute >= 10 and not found["seconds"]
            alone = not leads and not re.match(r" o.clock", text[found.end() :])
            yield Span(
                *found.span(), found[0] if is_plain else words.clock(hour, minute, alone=alone), "time"
            )


def _half_days(text: str, words: Pronunciation) -> Iterator[Span]:
    for found in HALF_DAY.finditer(text):
        hour = int(found["hour"]) % 12 + 12 * (found["half"] in "pP")
        said = words.half_day(hour, int(found["minute"] or 0))
        if found["first"]:
            said = f"{words.clock(int(found['first']), 0, alone=False)} {words.to} {said}"
        yield Span(*found.span(), said, "time")


def _weekdays(text: str, words: Pronunciation) -> Iterator[Span]:
    for found in TWO_WORDS.finditer(text):
        names = _weekday_names(words.base)
        first, last = (
            next((name for name in names if name.casefold().startswith(found[end].casefold())), None)
            for end in ("first", "last")
        )
        if first and last:
            yield Span(*found.span(1), f"{first} {words.to} {last}")


@cache
def _weekday_names(base: str) -> list[str]:
    return [Pronunciation(base, base).named(MONDAY + timedelta(days), "EEEE") for days in range(7)]


def _day_of(text: str, words: Pronunciation) -> date | None:
    """None for 01/02/2027, which may be either month."""
    return read_date(str(read_or_none("date", text, words.code) or ""))


def _day(day: date, words: Pronunciation, today: date) -> str:
    """A date that is near gets its weekday, and one that is far its year."""
    return words.day(day, with_year=abs((day - today).days) > 180)


def _zone(found: re.Match[str]) -> str:
    """An offset is taken for the place's own, but UTC is seldom anyone's."""
    return " UTC" if (found.groupdict().get("zone") or "").upper() == "Z" else ""
