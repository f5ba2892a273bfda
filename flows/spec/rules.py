"""Whether a rule holds, and how to say why."""

import json
import operator
import re
from collections.abc import Collection
from datetime import datetime
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

import re2

from flows.spec.fields import read_time
from flows.spec.paths import Rule, RulePath
from flows.spec.text import as_text, as_truth, fill, fill_value, missing_in, names_in
from flows.spec.values import Scope

MASK = "****"
NEEDS_NO_VALUE = ("exists", "not_exists", "not_empty")
ORDERINGS = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}
WORDING = {
    "eq": "to be",
    "neq": "not to be",
    "gt": "to be more than",
    "gte": "to be at least",
    "lt": "to be less than",
    "lte": "to be at most",
    "in": "to be one of",
    "not_in": "to be none of",
    "contains": "to contain",
    "regex": "to match",
    "exists": "to have a value",
    "not_exists": "to be missing",
    "not_empty": "not to be empty",
}


class Verdict(NamedTuple):
    holds: bool
    reason: str


def judge_path(path: RulePath, scope: Scope, secret: Collection[str] = ()) -> Verdict:
    """The reason names only the rules that settled it."""
    verdicts = [judge(rule, scope, secret) for rule in path.rules]
    holds = (any if path.match == "any" else all)(verdict.holds for verdict in verdicts)
    return Verdict(holds, " ".join(verdict.reason for verdict in verdicts if verdict.holds == holds))


def judge(rule: Rule, scope: Scope, secret: Collection[str] = ()) -> Verdict:
    """`secret` names the values that a reason must not show."""
    actual = scope.exact(rule.field)
    if rule.op in NEEDS_NO_VALUE:
        expected, lacking = None, []
    else:
        lacking = missing_in(rule.value, scope)
        expected = _expected(rule, scope)
    holds = not lacking and _holds(rule.op, actual, expected, scope.flow.types.get(rule.field))

    # Either side of a comparison with a secret would give the secret away.
    hidden = any(name in secret for name in (rule.field, *names_in(rule.value)))
    wanted = WORDING[rule.op]
    if lacking:
        wanted += f" {{{lacking[0]}}}, which has no value"
    elif rule.op not in NEEDS_NO_VALUE:
        shown = _shown(expected, hidden)
        # A pattern is shown as it was written, without JSON's doubled backslashes.
        wanted += " " + (shown.replace("\\\\", "\\") if rule.op == "regex" else shown)
    return Verdict(holds, f"{rule.field} is {_shown(actual, hidden)}; the rule wants it {wanted}.")


def _expected(rule: Rule, scope: Scope) -> Any:
    if rule.op == "regex":
        return fill(as_text(rule.value), scope, escape=re2.escape)
    if rule.op in ("in", "not_in") and isinstance(rule.value, str) and "," in rule.value:
        return fill_value([item.strip() for item in rule.value.split(",")], scope)
    return fill_value(rule.value, scope)


def _shown(value: Any, hidden: bool) -> str:
    if value is None:
        return "missing"
    text = MASK if hidden else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 200 else f"{text[:200]}…"


def _holds(op: str, actual: Any, expected: Any, kind: str | None) -> bool:
    if actual is None:
        return op == "not_exists"
    match op:
        case "exists" | "not_exists":
            return op == "exists"
        case "not_empty":
            return bool(as_text(actual).strip()) and actual != {}
        case "eq" | "neq":
            return _equal(actual, expected, kind) == (op == "eq")
        case "in" | "not_in":
            return any(_equal(actual, item, kind) for item in _items(expected)) == (op == "in")
        case "contains" if isinstance(actual, list):
            return any(_equal(item, expected, kind) for item in actual)
        case "contains":
            return _plain(expected) in _plain(actual)
        case "regex":
            pattern = compile_pattern(expected)
            return not isinstance(pattern, str) and bool(pattern.search(as_text(actual).strip()))
    for read in (_moment, _time) if kind == "text" else (_number, _moment, _time):
        left, right = read(actual), read(expected)
        if left is not None and right is not None:
            return bool(ORDERINGS[op](left, right))
    return False


def _items(expected: Any) -> list[Any]:
    if isinstance(expected, list):
        return [item for part in expected for item in (part if isinstance(part, list) else [part])]
    return [expected, *expected.split(",")] if isinstance(expected, str) else [expected]


def _equal(actual: Any, expected: Any, kind: str | None) -> bool:
    if isinstance(actual, bool) or isinstance(expected, bool):
        return as_truth(actual) == as_truth(expected)
    # Digits are a code, so 0042 isn't 42.
    for read in () if kind in ("text", "digits") else (_number, _time, as_truth):
        left, right = read(actual), read(expected)
        if left is not None and right is not None:
            return bool(left == right)
    return _plain(actual) == _plain(expected)


def _plain(value: Any) -> str:
    return as_text(value).strip().casefold()


def _number(value: Any) -> Decimal | None:
    text = "" if isinstance(value, bool | list) else as_text(value).strip()
    return Decimal(text) if re.fullmatch(r"[+-]?(\d+(\.\d*)?|\.\d+)", text) else None


def _time(value: Any) -> str | None:
    return read_time(value.strip()) if isinstance(value, str) else None


def _moment(value: Any) -> float | None:
    if not isinstance(value, str) or not re.match(r"\s*\d{4}-\d\d-\d\d", value):
        return None
    try:
        moment = datetime.fromisoformat(value.strip())
    except ValueError:
        return None
    offset = moment.utcoffset()
    return (moment.replace(tzinfo=None) - datetime.min).total_seconds() - (
        offset.total_seconds() if offset else 0
    )


@lru_cache(maxsize=512)
def compile_pattern(pattern: str) -> Any:
    """A linear-time pattern that ignores case, or a text that says what is wrong with it."""
    options = re2.Options()
    options.case_sensitive = False
    options.log_errors = False
    try:
        return re2.compile(pattern, options)
    except re2.error as error:
        cause = error.args[0]
        return cause.decode(errors="replace") if isinstance(cause, bytes) else str(cause)
