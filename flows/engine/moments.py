"""A moment to come, said as a day and a time."""

import re
from datetime import date, datetime

from flows.languages import by_language
from flows.spec.text import Piece

WORDS = by_language(lambda language: language.callbacks)


def day_and_time(at: datetime, today: date, language: str) -> list[Piece]:
    """`language` has no region."""
    words, days = WORDS.get(language), (at.date() - today).days
    template = {0: words.today, 1: words.tomorrow}.get(days, words.on) if words else "{day}, {time}"
    if words and at.hour == 1:
        template = template.replace(*words.at_one)
    values = {"{day}": Piece(_with_weekday(at, language), "date"), "{time}": Piece(f"{at:%H:%M}", "time")}
    return [values.get(part, Piece(part)) for part in re.split(r"(\{\w+\})", template) if part]


def _with_weekday(at: datetime, language: str) -> str:
    """In full, since a chat shows it as it is written."""
    from babel import UnknownLocaleError, dates  # Only a flow that says a moment pays for it.

    try:
        return dates.format_date(at, "full", language)
    except UnknownLocaleError:
        return f"{at:%Y-%m-%d}"
