"""A few values that stand for all that a name may hold: those that its rules name, and their neighbours."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta
from itertools import pairwise
from typing import Any

from flows.spec.code_shape import CHARACTERS, LONGEST, shape_of
from flows.spec.fields import Field
from flows.spec.names import names_in
from flows.spec.paths import Rule
from flows.spec.rules import NEEDS_NO_VALUE, ORDERINGS
from flows.spec.text import as_truth
from flows.spec.value_types import VALUE_TYPES, as_number, as_text, read_or_none

ORDINARY: dict[str | None, tuple[Any, ...]] = {None: ("example", 2, 500)}
ORDINARY |= {name: each.examples for name, each in VALUE_TYPES.items()}


def for_field(field: Field) -> Iterator[Any]:
    if field.is_choice and field.options:
        yield from field.options
        return
    yield from _fitting(field.pattern) if field.pattern else ORDINARY[field.type_name]
    for limit in (field.min, field.max):
        if limit is not None and not any(names_in(limit)):
            yield as_kind(limit, field.type, "en")


def for_rules(rules: Iterable[Rule], kinds: Iterable[str | None], language: str) -> Iterator[Any]:
    edges: set[float] = set()
    for rule in rules:
        if rule.op == "not_empty":
            yield []
        for value in named_by(rule):
            for kind in kinds:
                yield (read := as_kind(value, kind, language))
                yield from _beside(read) if rule.op in ORDERINGS else ()
            if rule.op in ORDERINGS and (number := as_number(value, language)) is not None:
                edges.add(float(number))
    ranked = sorted(edges)
    between = ((low + high) / 2 for low, high in pairwise(ranked) if high - low <= 1)
    yield from (int(n) if n.is_integer() else n for e in ranked for n in (e, e + 1, e - 1))
    yield from between


def named_by(rule: Rule) -> list[Any]:
    if rule.op in NEEDS_NO_VALUE or any(names_in(rule.value)):
        return []
    if rule.op == "regex":
        return re.findall(r"\w[\w ']*", re.sub(r"\\.|\(\?\w+\)|\[.*?\]|\{.*?\}", "|", as_text(rule.value)))[
            :2
        ]
    if isinstance(rule.value, list):
        return rule.value
    if rule.op in ("in", "not_in") and isinstance(rule.value, str):
        return [item.strip() for item in rule.value.split(",")]
    return [rule.value]


def as_kind(value: Any, kind: str | None, language: str) -> Any:
    """As an answer of this type would be stored, if it can be one."""
    if kind in ("number", "money"):
        number = as_number(value, language)
        return value if number is None else int(number) if number == int(number) else float(number)
    if kind == "yes_no":
        return value if (truth := as_truth(value)) is None else truth
    if kind in ("date", "time"):
        return read_or_none(kind, value, language) or value
    return value if kind is None else as_text(value)


def _beside(value: Any) -> Iterator[str]:
    with suppress(ValueError, TypeError, OverflowError):
        yield from (str(date.fromisoformat(value) + timedelta(days)) for days in (1, -1))
    with suppress(ValueError, TypeError):
        yield from (f"{datetime.strptime(value, '%H:%M') + timedelta(minutes=n):%H:%M}" for n in (1, -1))


def _fitting(pattern: str) -> Iterator[str]:
    shape = shape_of(pattern)
    place, code = shape.start, ""
    while len(code) < LONGEST and not (code and shape.can_end(place)):
        if not (character := next((each for each in CHARACTERS if shape.after(place, each)), "")):
            break
        place, code = shape.after(place, character), code + character
    yield code
