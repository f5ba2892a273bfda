"""What an expression's signs and functions do. Numbers are decimals, so money is exact.

A call's data often comes from a spreadsheet, so a text counts as the number, date or time that it spells.
No fault shows a value, since it may be a secret.
"""

import ast
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal, DecimalException
from functools import partial
from typing import Any

from flows.spec.text import as_truth
from flows.spec.value_types import as_number, as_time, read_date, read_or_none
from flows.spec.written import LONGEST

TEXT_CHARACTERS = 10_000
DIGITS = 18  # of a result, before the point
WORK = 5_000  # what one step may spend: a unit for each part of an expression, and each item of a list
_EXACT = Context(prec=40, rounding=ROUND_HALF_UP, Emax=DIGITS - 1, Emin=-DIGITS)


class ExpressionFault(ValueError):
    """Why an expression can't be read or worked out, to follow "it"."""


class Text(str):
    """Quoted, or typed as text, so that `+` joins it even if it is all digits."""


@dataclass(frozen=True, eq=False)
class Whole:
    """A list or an object, kept shut: simpleeval would walk through all of it at each use."""

    items: list[Any] | dict[str, Any]

    def __bool__(self) -> bool:
        return bool(self.items)


def from_json(value: Any) -> Any:
    if isinstance(value, list | dict):
        return Whole(value)
    if isinstance(value, int | float) and not isinstance(value, bool):
        return Decimal(value if isinstance(value, int) else repr(value))
    return value


def to_json(value: Any) -> Any:
    match value:
        case Whole():
            return value.items
        case Decimal():
            return int(value) if value == value.to_integral_value() else float(value)
        case date() | str():
            return str(value)
    return value


def is_true(value: Any) -> bool:
    """A spreadsheet's "no" is false, as it is to a rule."""
    if type(value) is str and (truth := read_or_none("yes_no", value, "en")) is not None:
        return bool(truth)
    return bool(value)


class Arithmetic:
    """For one visit to a step, whose work it counts."""

    def __init__(self, language: str) -> None:
        self.language = language
        self._left = WORK
        self.operators: dict[type[ast.AST], Callable[..., Any]] = {
            ast.Add: self._add,
            ast.Sub: self._subtract,
            ast.Mult: lambda one, other: _exactly(_EXACT.multiply, *self._numbers("*", one, other)),
            ast.Div: self._divide,
            ast.USub: lambda one: _exactly(_EXACT.minus, *self._numbers("-", one)),
            ast.UAdd: lambda one: self._numbers("+", one)[0],
            ast.Not: lambda one: not is_true(one),
            ast.Eq: self._equal,
            ast.NotEq: lambda one, other: not self._equal(one, other),
            ast.Lt: partial(self._compare, operator.lt),
            ast.LtE: partial(self._compare, operator.le),
            ast.Gt: partial(self._compare, operator.gt),
            ast.GtE: partial(self._compare, operator.ge),
            ast.In: self._is_in,
            ast.NotIn: lambda one, other: not self._is_in(one, other),
        }
        self.functions: dict[str, Callable[..., Any]] = {
            "days": lambda count: Decimal(self._whole("days", count)),
            "round": self._round,
            "abs": lambda one: self._numbers("abs", one)[0].copy_abs(),
            "min": partial(self._extreme, min),
            "max": partial(self._extreme, max),
            "len": self._length,
            "lower": lambda one: _text(_words("lower", one).lower()),
            "upper": lambda one: _text(_words("upper", one).upper()),
        }

    def spend(self, units: int) -> None:
        self._left -= units
        if self._left < 0:
            raise ExpressionFault("takes more work than one step may do")

    def _add(self, one: Any, other: Any) -> Any:
        are_texts = isinstance(one, str) and isinstance(other, str)
        if not (are_texts and (_is_a_code(one) or _is_a_code(other))):
            if numbers := _all(self._number, (one, other)):
                return _exactly(_EXACT.add, *numbers)
            for start, count in ((one, other), (other, one)):
                if self._number(count) is not None and (day := self._date(start)):
                    return _later(day, self._whole("a date", count))
        if isinstance(one, str | date) and isinstance(other, str | date) and str in map(_base, (one, other)):
            return _text(f"{one}{other}")
        raise ExpressionFault(f"can't add {_kind(other)} to {_kind(one)}")

    def _subtract(self, one: Any, other: Any) -> Any:
        if numbers := _all(self._number, (one, other)):
            return _exactly(_EXACT.subtract, *numbers)
        if day := self._date(one):
            if self._number(other) is not None:
                return _later(day, -self._whole("a date", other))
            if earlier := self._date(other):
                return Decimal((day - earlier).days)
        raise ExpressionFault(f"can't take {_kind(other)} from {_kind(one)}")

    def _divide(self, one: Any, other: Any) -> Decimal:
        one, other = self._numbers("/", one, other)
        if not other:
            raise ExpressionFault("divides by zero")
        return _exactly(_EXACT.divide, one, other)

    def _round(self, one: Any, places: Any = Decimal(0)) -> Decimal:
        count = self._whole("round", places)
        if abs(count) >= DIGITS:
            raise ExpressionFault(f"can't round to {DIGITS} places or more")
        return _exactly(_EXACT.quantize, *self._numbers("round", one), Decimal(f"1e{-count}"))

    def _equal(self, one: Any, other: Any) -> bool:
        pair = (one, other)
        if any(isinstance(each, Whole) for each in pair):
            raise ExpressionFault("can't compare a whole list or object")
        if any(isinstance(each, bool) for each in pair):
            truths = [as_truth(each) for each in pair]
            return truths[0] == truths[1]
        if isinstance(one, str) and isinstance(other, str) and (_is_a_code(one) or _is_a_code(other)):
            # Quoted digits are a code, though a quoted date or time is still that.
            found = _all(self._date, pair) or _all(self._time, pair)
        else:
            found = self._alike(pair)
        one, other = found or pair
        return bool(one == other)

    def _compare(self, holds: Callable[[Any, Any], bool], one: Any, other: Any) -> bool:
        return holds(*self._in_order((one, other)))

    def _is_in(self, one: Any, other: Any) -> bool:
        if not isinstance(other, Whole):
            return _words("in", one) in _words("in", other)
        self.spend(len(other.items))
        return any(self._equal(one, from_json(item)) for item in other.items)

    def _extreme(self, pick: Callable[..., Any], *given: Any) -> Any:
        if len(given) == 1:
            if not (isinstance(given[0], Whole) and isinstance(given[0].items, list) and given[0]):
                raise ExpressionFault(f"needs several values for {pick.__name__}, or a list that isn't empty")
            self.spend(len(given[0].items))
            given = tuple(map(from_json, given[0].items))
        return pick(self._in_order(given))

    def _length(self, one: Any) -> Decimal:
        if not isinstance(one, Whole | str):
            raise ExpressionFault(f"needs a text or a list for len, and has {_kind(one)}")
        return Decimal(len(one.items if isinstance(one, Whole) else one))

    def _in_order(self, given: Sequence[Any]) -> Sequence[Any]:
        if found := self._alike(given):
            return found
        # "soon" mustn't pass for more than "500" by its first letter.
        if all(isinstance(each, str) and not self._alike([each]) for each in given):
            return given
        raise ExpressionFault(f"can't put {' and '.join(dict.fromkeys(map(_kind, given)))} in order")

    def _alike(self, given: Sequence[Any]) -> list[Any]:
        number = partial(self._number, quoted=True)
        return _all(number, given) or _all(self._date, given) or _all(self._time, given)

    def _numbers(self, sign: str, *given: Any) -> list[Decimal]:
        if found := _all(partial(self._number, quoted=True), given):
            return found
        wrong = next(each for each in given if self._number(each, quoted=True) is None)
        raise ExpressionFault(f"needs a number for {sign}, and has {_kind(wrong)}")

    def _whole(self, what: str, one: Any) -> int:
        [number] = self._numbers(what, one)
        if number.adjusted() >= DIGITS or number != number.to_integral_value():
            raise ExpressionFault(f"needs a whole number for {what}")
        return int(number)

    def _number(self, one: Any, *, quoted: bool = False) -> Decimal | None:
        if _is_short(one) and (quoted or not isinstance(one, Text)):
            return as_number(one, self.language)
        return one if isinstance(one, Decimal) else None

    def _date(self, one: Any) -> date | None:
        if _is_short(one):
            return read_date(one) or read_date(read_or_none("date", one, self.language) or "")
        return one if isinstance(one, date) else None

    def _time(self, one: Any) -> Any:
        return as_time(one, self.language) if _is_short(one) else None


def _all(read: Callable[[Any], Any], given: Sequence[Any]) -> list[Any]:
    """Each as it reads, or nothing if one doesn't."""
    found = []
    for each in given:
        if (value := read(each)) is None:
            return []
        found.append(value)
    return found


def _is_short(one: Any) -> bool:
    return isinstance(one, str) and len(one) <= LONGEST and any(map(str.isdecimal, one))


def _is_a_code(one: str) -> bool:
    return isinstance(one, Text) or (one.startswith("0") and len(one) > 1 and one.isdecimal())


def _exactly(work: Callable[..., Decimal], *numbers: Decimal) -> Decimal:
    try:
        return work(*numbers)
    except DecimalException:
        raise ExpressionFault(f"comes to a number of more than {DIGITS} digits") from None


def _later(day: date, days: int) -> date:
    try:
        return day + timedelta(days)
    except OverflowError:
        raise ExpressionFault("comes to a date outside the years 1 to 9999") from None


def _words(what: str, one: Any) -> str:
    if not isinstance(one, str):
        raise ExpressionFault(f"needs a text for {what}, and has {_kind(one)}")
    return _text(one)


def _text(words: str) -> Text:
    if len(words) > TEXT_CHARACTERS:
        raise ExpressionFault(f"works on a text of more than {TEXT_CHARACTERS:,} characters")
    return Text(words)


def _base(one: Any) -> type:
    return str if isinstance(one, str) else type(one)


def _kind(one: Any) -> str:
    if isinstance(one, Whole):
        return "a list" if isinstance(one.items, list) else "an object"
    return {bool: "a yes or no", Decimal: "a number", date: "a date", str: "a text"}.get(
        _base(one), "nothing"
    )
