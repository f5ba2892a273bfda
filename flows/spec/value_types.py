"""The types of value: how each is accepted from a caller, read from data, compared and asked for."""

import json
import math
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import GetPydanticSchema
from pydantic_core.core_schema import literal_schema

from flows.spec import identifiers, written
from flows.spec.amounts import Unclear
from flows.spec.letters import comparable
from flows.spec.phrases import built_in

Value = str | int | float | bool
# A value and the flow's language give what rules compare, or None for a value that isn't of the type.
Compare = Callable[[Any, str], Any]


@dataclass(frozen=True, kw_only=True)
class ValueType:
    label: str  # on the canvas
    json: Literal["string", "number", "boolean"]  # its type in a JSON Schema
    described: str  # to a model
    heard_as: str  # to a listener. Empty when any words may do
    # A reader's answer as it is stored, or None if it doesn't count. Without it, no field has the type.
    accept: Callable[[Any], Value | None] | None
    # A value from a file, a tool or an event, with the language and whether days come first, as it is stored.
    # Else it raises `Unclear`. Without it, no variable has the type.
    read: Callable[[Any, str, bool | None], Any] | None
    compare: Compare | None
    examples: tuple[Value, Value]  # as they are stored, for Check's routes and made-up callers
    ordered: bool = False


def read_as(kind: str | None, value: Any, language: str = "en", day_first: bool | None = None) -> Any:
    read = VALUE_TYPES[kind].read if kind else None
    return read(value, language, day_first) if read else value


def read_or_none(kind: str | None, value: Any, language: str) -> Any:
    with suppress(Unclear):
        return read_as(kind, value, language)
    return None


def as_text(value: Any, language: str = "en") -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return built_in("yes" if value else "no", language)
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else format(Decimal(repr(value)), "f")
    if isinstance(value, list):
        *most, last = [text for item in value if (text := as_text(item, language))] or [""]
        return f"{', '.join(most)} {built_in('and', language)} {last}" if most else last
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict) else str(value)


def read_date(text: str) -> date | None:
    try:
        return date.fromisoformat(text) if re.fullmatch(r"\d{4}-\d\d-\d\d", text) else None
    except ValueError:
        return None


def read_time(text: str) -> str | None:
    found = re.fullmatch(r"([01]?[0-9]|2[0-3]):([0-5][0-9])(:[0-5][0-9])?", text)
    return f"{int(found[1]):02}:{found[2]}" if found else None


def plain_number(value: Any, language: str) -> Decimal | None:
    text = "" if isinstance(value, bool | list) else as_text(value).strip()
    return Decimal(text) if re.fullmatch(r"[+-]?(\d+(\.\d*)?|\.\d+)", text) else None


def plain_time(value: Any, language: str = "") -> str | None:
    return read_time(value.strip()) if isinstance(value, str) else None


def as_number(value: Any, language: str) -> Decimal | None:
    if (plain := plain_number(value, language)) is not None:
        return plain
    for money in (False, True):
        with suppress(Unclear):
            return written.amount_of(value, language, money=money)
    return None


def as_time(value: Any, language: str) -> Any:
    return plain_time(value) or (read_or_none("time", value, language) if isinstance(value, str) else None)


def as_moment(value: Any, language: str) -> float | None:
    text = as_text(value).strip()
    try:
        moment = datetime.fromisoformat(text if re.match(r"\d{4}-\d\d-\d\d", text) else "")
    except ValueError:
        if not (day := read_or_none("date", text, language)):
            return None
        moment = datetime.fromisoformat(f"{day}T{read_or_none('time', text, language) or '00:00'}")
    offset = moment.utcoffset()
    return (moment.replace(tzinfo=None) - datetime.min).total_seconds() - (
        offset.total_seconds() if offset else 0
    )


def _text(value: Any) -> str | None:
    return value.strip() or None if isinstance(value, str) else None


def _number(value: Any) -> int | float | None:
    if isinstance(value, float):
        return None if not math.isfinite(value) else int(value) if value.is_integer() else value
    return value if type(value) is int else None


VALUE_TYPES: dict[str, ValueType] = {
    "text": ValueType(
        label="Text", json="string", described="text", heard_as="",
        accept=_text, read=lambda value, *_: value, compare=None, examples=("example", "another"),
    ),
    "number": ValueType(
        label="Number", json="number", described="a number", heard_as="a number",
        accept=_number, read=written.number, compare=as_number, ordered=True, examples=(2, 500),
    ),
    "yes_no": ValueType(
        label="Yes or no", json="boolean", described="true for yes, false for no", heard_as="a yes or a no",
        accept=lambda value: value if isinstance(value, bool) else None,
        read=written.truth, compare=lambda value, language: read_or_none("yes_no", value, language),
        examples=(True, False),
    ),
    "date": ValueType(
        label="Date", json="string", described="a date as YYYY-MM-DD", heard_as="a date",
        accept=lambda value: _text(value) if read_date(_text(value) or "") else None,
        read=written.day, compare=as_moment, ordered=True, examples=("2040-03-05", "1990-03-05"),
    ),
    "time": ValueType(
        label="Time", json="string", described="a time as HH:MM, on the 24-hour clock",
        heard_as="a time of day", accept=plain_time, read=written.clock, compare=as_time, ordered=True,
        examples=("15:00", "19:00"),
    ),
    "money": ValueType(
        label="Money", json="number", described="an amount of money, as a number: 75 cents is 0.75",
        heard_as="an amount of money", accept=_number, read=written.money, compare=as_number, ordered=True,
        examples=(100, 500),
    ),
    "name": ValueType(
        label="Name", json="string", heard_as="a name, which may be spelled out",
        described="a person's name alone, with no title, and written as they spell it if they do",
        accept=identifiers.name, read=None, compare=identifiers.compared_name,
        examples=("Maya Ortiz", "Sam Lee"),
    ),
    "email": ValueType(
        label="E-mail address", json="string", described="a whole e-mail address, as it is written",
        heard_as="an e-mail address", accept=identifiers.email, read=None, compare=None,
        examples=("maya@example.com", "sam@example.com"),
    ),
    "phone": ValueType(
        label="Phone number", json="string", heard_as="a phone number",
        described="a phone number in digits, with + and a country code only if they gave one",
        accept=identifiers.phone, read=None, compare=identifiers.compared_phone,
        examples=("+12025550142", "+12025550188"),
    ),
    "code": ValueType(
        label="Code", json="string", described="a code of letters and digits, as it is written",
        heard_as="a code of letters and digits, spelled out",
        accept=identifiers.code, read=None, compare=identifiers.compared_code, examples=("AB1234", "ZX9876"),
    ),
    # A code, so 0042 isn't 42, however its digits are grouped.
    "digits": ValueType(
        label="Digits, one by one", json="string", described="digits", heard_as="a series of digits",
        accept=None, read=written.code,
        compare=lambda value, _: re.sub(r"[ ()-]", "", comparable(as_text(value))), examples=("1234", "9876"),
    ),
    "choice": ValueType(
        label="One of a list", json="string", described="one of", heard_as="",
        accept=_text, read=None, compare=None, examples=("example", "another"),
    ),
}  # fmt: skip

FIELD_TYPES = [name for name, each in VALUE_TYPES.items() if each.accept]
VARIABLE_TYPES = [name for name, each in VALUE_TYPES.items() if each.read]
FieldType = Annotated[str, GetPydanticSchema(lambda *_: literal_schema(FIELD_TYPES))]
VariableType = Annotated[str, GetPydanticSchema(lambda *_: literal_schema(VARIABLE_TYPES))]
