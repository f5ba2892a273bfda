"""A moment to come, said as a day and a time."""

import re
from datetime import date, datetime

from flows.languages.parts.phrases import CallbackPhrases
from flows.spec.text import Piece


def day_and_time(at: datetime, today: date, words: CallbackPhrases | None) -> list[Piece]:
    days = (at.date() - today).days
    template = {0: words.today, 1: words.tomorrow}.get(days, words.on) if words else "{day}, {time}"
    if words and at.hour == 1:
        template = template.replace(*words.at_one)
    values = {"{day}": Piece(f"{at:%Y-%m-%d}", "date"), "{time}": Piece(f"{at:%H:%M}", "time")}
    return [values.get(part, Piece(part)) for part in re.split(r"(\{\w+\})", template) if part]
