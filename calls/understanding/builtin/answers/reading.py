"""Read plain replies."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime

from .types import Reading, Value, Wanted


def read_answer(wanted: Wanted, reply: str, *, language: str, now: datetime) -> Reading:
    text = reply.casefold()
    found: list[Value] = []
    if re.search(r"don.?t know|rather not say", text):
        return Reading(None, 0.9, "The caller doesn't know or won't say.", declined=True)
    if wanted.choices:
        found = [choice for choice in wanted.choices if choice.casefold() in text]
    elif wanted.type == "yes_no":
        words = {True: r"\b(yes|yeah|sure|haan|sí)\b", False: r"\b(no|nope|nahi)\b"}
        found = [value for value, pattern in words.items() if re.search(pattern, text)]
    elif wanted.type == "number":
        found = [int(digits) for digits in re.findall(r"\d{1,15}", text)]
    elif wanted.type in ("date", "time"):
        found = list(re.findall(r"\d{4}-\d\d-\d\d" if wanted.type == "date" else r"\d\d:\d\d", text))
    elif reply.strip():
        found = [reply.strip()]
    if len(found) == 1:
        return Reading(found[0], 0.9, "The caller said it outright.")
    return Reading(None, 0.5, "No single answer was heard.")


def find_fields(
    wanted: Sequence[Wanted],
    replies: Sequence[str],
    *,
    question: str,
    language: str,
    now: datetime,
    required: bool,
) -> dict[str, Reading]:
    return {
        field.name: read_answer(
            field,
            replies[-1] if replies and (required or field.type != "text") else "",
            language=language,
            now=now,
        )
        for field in wanted
    }


def read_confirmation(
    reads: Mapping[str, Wanted], read_back: str, reply: str, *, language: str, now: datetime
) -> Reading:
    return read_answer(Wanted("confirmed", "yes_no", question=read_back), reply, language=language, now=now)
