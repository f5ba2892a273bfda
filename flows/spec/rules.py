"""Whether a rule holds, and how to say why."""

import json
import operator
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from flows.spec.choices import plain
from flows.spec.letters import comparable
from flows.spec.masks import MASK
from flows.spec.names import names_in
from flows.spec.paths import Op, Rule, RulePath
from flows.spec.patterns import escape, matches
from flows.spec.sounds_like import sounds_like
from flows.spec.text import as_truth, fill, fill_value, missing_in
from flows.spec.value_types import (
    VALUE_TYPES,
    Compare,
    as_moment,
    as_number,
    as_text,
    as_time,
    plain_number,
    plain_time,
)
from flows.spec.values import Scope

NEEDS_NO_VALUE = ("exists", "not_exists", "not_empty")
ORDERINGS = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}
GUESSES = (as_number, as_moment, as_time)  # at how to put two values in order
# Each op in a decision's reason, and on the canvas.
WORDING: dict[Op, tuple[str, str]] = {
    "eq": ("to be", "is"),
    "neq": ("not to be", "is not"),
    "gt": ("to be more than", "is more than"),
    "gte": ("to be at least", "is at least"),
    "lt": ("to be less than", "is less than"),
    "lte": ("to be at most", "is at most"),
    "in": ("to be one of", "is one of"),
    "not_in": ("to be none of", "is none of"),
    "contains": ("to contain", "contains"),
    "regex": ("to match", "matches the pattern"),
    "sounds_like": ("to sound like", "sounds like the name"),
    "exists": ("to have a value", "has a value"),
    "not_exists": ("to be missing", "is missing"),
    "not_empty": ("not to be empty", "is not empty"),
}


class Ruling(NamedTuple):
    holds: bool
    reason: str


def judge_path(path: RulePath, scope: Scope, secret: Collection[str] = ()) -> Ruling:
    """The reason names only the rules that settled it."""
    rulings = [judge(rule, scope, secret) for rule in path.rules]
    holds = (any if path.match == "any" else all)(ruling.holds for ruling in rulings)
    return Ruling(holds, " ".join(ruling.reason for ruling in rulings if ruling.holds == holds))


def judge(rule: Rule, scope: Scope, secret: Collection[str] = ()) -> Ruling:
    """`secret` names the values that a reason must not show."""
    actual = plain(rule.field, scope)
    if rule.op in NEEDS_NO_VALUE:
        expected, lacking = None, []
    else:
        lacking = missing_in(rule.value, scope)
        expected = _expected(rule, scope)
    kind, language = scope.flow.type_of(rule.field), scope.flow.languages[0]
    holds = not lacking and _holds(rule.op, actual, expected, kind, language)

    # Either side of a comparison with a secret would give the secret away.
    hidden = any(name in secret or scope.hides(name) for name in (rule.field, *names_in(rule.value)))
    wanted, _ = WORDING[rule.op]
    if lacking:
        wanted += f" {{{lacking[0]}}}, which has no value"
    elif rule.op not in NEEDS_NO_VALUE:
        shown = _shown(expected, hidden)
        # A pattern is shown as it was written, without JSON's doubled backslashes.
        wanted += " " + (shown.replace("\\\\", "\\") if rule.op == "regex" else shown)
        if rule.op in ORDERINGS and actual is not None and not holds:
            wanted += "" if _in_order(actual, expected, kind, language) else ", and the two can't be compared"
    if isinstance(actual, bool) and expected in ("yes", "no"):  # In the rule's own terms.
        actual = "yes" if actual else "no"
    return Ruling(holds, f"{rule.field} is {_shown(actual, hidden)}; the rule wants it {wanted}.")


def _expected(rule: Rule, scope: Scope) -> Any:
    if rule.op == "regex":
        return fill(as_text(rule.value), scope, escape=escape)
    if rule.op in ("in", "not_in") and isinstance(rule.value, str) and "," in rule.value:
        return fill_value([item.strip() for item in rule.value.split(",")], scope)
    if (
        isinstance(rule.value, str)
        and (name := rule.value[1:-1]) in scope.flow.listed
        and rule.value[0] == "{"
    ):
        return plain(name, scope)
    return fill_value(rule.value, scope)


def _shown(value: Any, hidden: bool) -> str:
    if value is None:
        return "missing"
    text = MASK if hidden else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 200 else f"{text[:200]}…"


def _holds(op: str, actual: Any, expected: Any, kind: str | None, language: str) -> bool:
    if actual is None:
        return op == "not_exists"
    match op:
        case "exists" | "not_exists":
            return op == "exists"
        case "not_empty":
            return bool(_plain(actual)) and actual != {}
        case "eq" | "neq":
            return _equal(actual, expected, kind, language) == (op == "eq")
        case "in" | "not_in":
            return any(_equal(actual, item, kind, language) for item in _items(expected)) == (op == "in")
        case "contains" if isinstance(actual, list):
            return any(_equal(item, expected, kind, language) for item in actual)
        case "contains":
            return _plain(expected) in _plain(actual)
        case "sounds_like":
            names = expected if isinstance(expected, list) else [expected]
            return any(sounds_like(as_text(actual), as_text(name), language) for name in names)
        case "regex":
            return matches(expected, as_text(actual))
    pair = _in_order(actual, expected, kind, language)
    return pair is not None and bool(ORDERINGS[op](*pair))


def can_be_ordered(value: Any, kind: str | None, language: str) -> bool:
    return _both(_own(kind, ordered=True) or GUESSES, value, value, language) is not None


def _in_order(actual: Any, expected: Any, kind: str | None, language: str) -> tuple[Any, Any] | None:
    guesses = (as_moment, as_time) if kind == "text" else GUESSES
    return _both((*_own(kind, ordered=True), *guesses), actual, expected, language)


def _own(kind: str | None, *, ordered: bool = False) -> tuple[Compare, ...]:
    own = VALUE_TYPES[kind] if kind else None
    return (own.compare,) if own and own.compare and (own.ordered or not ordered) else ()


def _both(readers: Iterable[Compare], actual: Any, expected: Any, language: str) -> tuple[Any, Any] | None:
    for read in readers:
        if (left := read(actual, language)) is not None and (right := read(expected, language)) is not None:
            return left, right
    return None


def _items(expected: Any) -> list[Any]:
    if isinstance(expected, list):
        return [item for part in expected for item in (part if isinstance(part, list) else [part])]
    return [expected, *expected.split(",")] if isinstance(expected, str) else [expected]


def _equal(actual: Any, expected: Any, kind: str | None, language: str) -> bool:
    if pair := _both(_own(kind), actual, expected, language):
        return bool(pair[0] == pair[1])
    if isinstance(actual, bool) or isinstance(expected, bool):
        return as_truth(actual) == as_truth(expected)
    # With no type, only a number on one side shows that "(1)" or "$1" on the other is one.
    counts = isinstance(actual, int | float) or isinstance(expected, int | float)
    readers = () if kind == "text" else (as_number if counts else plain_number, plain_time, _plain_truth)
    left, right = _both(readers, actual, expected, language) or (_plain(actual), _plain(expected))
    return bool(left == right)


def _plain(value: Any) -> str:
    return comparable(as_text(value))


def _plain_truth(value: Any, language: str) -> bool | None:
    return as_truth(value)
