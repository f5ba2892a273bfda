"""Whether an answer is within its field's `min` and `max`."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any, Literal, NamedTuple

from flows.spec.expressions import TODAY
from flows.spec.fields import Field
from flows.spec.names import VARIABLE
from flows.spec.value_types import as_number, read_or_none
from flows.spec.values import Scope


class Limit(NamedTuple):
    key: Literal["min", "max"]
    name: str  # of its variable, if it has one
    value: Any  # as it is said
    compared: Decimal | str | None  # None when it is missing, or isn't of the field's type


def limits_of(field: Field, scope: Scope) -> Iterator[Limit]:
    keys: tuple[Literal["min", "max"], ...] = ("min", "max")
    for key in keys:
        if (written := getattr(field, key)) is not None:
            named = VARIABLE.fullmatch(written.strip()) if isinstance(written, str) else None
            name = named[1] if named else ""
            if name == TODAY and scope.resolve(name)[0] is None:
                name = "recipient_data.current_date"
            value = scope.resolve(name)[0] if name else written
            compared = comparable_limit(field, value, scope.flow.languages[0])
            yield Limit(key, name, compared if isinstance(compared, str) else value, compared)


def broken(field: Field, value: Any, scope: Scope) -> Limit | None:
    """The limit that refuses this value. One that can't be read refuses every value."""
    limits = list(limits_of(field, scope))
    if not limits:
        return None
    if unread := next((limit for limit in limits if limit.compared is None), None):
        return unread
    given: Any = comparable_limit(field, value, "en")
    for limit in limits:
        if given is None or (given < limit.compared if limit.key == "min" else given > limit.compared):
            return limit
    return None


def comparable_limit(field: Field, value: Any, language: str) -> Any:
    """Dates and times are in order as they are stored."""
    if value is None or isinstance(value, bool | list | dict):
        return None
    if field.type in ("date", "time"):
        return read_or_none(field.type, value, language) if isinstance(value, str) else None
    return as_number(value, language)
