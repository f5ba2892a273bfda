"""Keeping a JSON schema within what OpenAI's strict mode takes."""

import re
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

MOST_VALUES = 1000  # of all its enums
MOST_CHARACTERS = 100_000  # of their values, which leaves room for the names of properties
LONG_ENUM, LONG_ENUM_CHARACTERS = 250, 15_000
NOT_IN_A_LITERAL = re.compile(r'["\\\x00-\x1f]')


def within_limits(schema: dict[str, Any]) -> dict[str, Any]:
    """An enum that doesn't fit becomes plain text. The prompt lists its values, and the answer is checked."""
    if all(_fitting(list(_enums(schema)))):
        return schema
    schema = deepcopy(schema)
    parts = sorted(_enums(schema), key=lambda part: len(part["enum"]))
    for part, fits in zip(parts, list(_fitting(parts)), strict=True):
        if not fits:
            values = part.pop("enum")
            part.setdefault("type", ["string", "null"] if None in values else "string")
    return schema


def _fitting(parts: list[dict[str, Any]]) -> Iterator[bool]:
    values = characters = 0
    for enum in (part["enum"] for part in parts):
        text = "".join(value for value in enum if isinstance(value, str))
        fits = (
            values + len(enum) <= MOST_VALUES
            and characters + len(text) <= MOST_CHARACTERS
            and (len(enum) <= LONG_ENUM or len(text) <= LONG_ENUM_CHARACTERS)
            and not NOT_IN_A_LITERAL.search(text)
        )
        values, characters = values + len(enum) * fits, characters + len(text) * fits
        yield fits


def _enums(part: Any) -> Iterator[dict[str, Any]]:
    if isinstance(part, dict) and isinstance(part.get("enum"), list):
        yield part
    elif isinstance(part, dict | list):
        for each in part.values() if isinstance(part, dict) else part:
            yield from _enums(each)
