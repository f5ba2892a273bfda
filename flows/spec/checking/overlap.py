"""Whether one rule path holds whenever another does. It answers yes only when it is sure."""

from typing import Any

from flows.spec.flow import Flow
from flows.spec.paths import Rule, RulePath
from flows.spec.rules import judge
from flows.spec.text import names_in
from flows.spec.values import Scope

UPWARDS, DOWNWARDS = ("gt", "gte"), ("lt", "lte")
MOST_PAIRS = 100


def hides(flow: Flow, earlier: RulePath, later: RulePath) -> bool:
    if len(earlier.rules) * len(later.rules) > MOST_PAIRS:
        return earlier.match == later.match and earlier.rules == later.rules
    ways = [(rule,) for rule in later.rules] if later.match == "any" else [later.rules]
    enough = any if earlier.match == "any" else all
    return all(
        enough(any(_implies(flow, known, wanted) for known in way) for wanted in earlier.rules)
        for way in ways
    )


def _implies(flow: Flow, known: Rule, wanted: Rule) -> bool:
    if known.field != wanted.field:
        return False
    if known == wanted or (wanted.op == "exists" and known.op != "not_exists"):
        return True
    if any(names_in([known.value, wanted.value])):
        return False

    def holds(value: Any, op: Any = wanted.op) -> bool:
        return judge(wanted.model_copy(update={"op": op}), Scope(flow, {known.field: value})).holds

    if known.op == "eq":
        return holds(known.value)
    if known.op == "in" and isinstance(known.value, list):
        return all(holds(item) for item in known.value[:MOST_PAIRS]) and len(known.value) <= MOST_PAIRS
    if known.op == wanted.op == "contains":
        return holds(known.value)
    for strict, loose in (UPWARDS, DOWNWARDS):
        if known.op in (strict, loose) and wanted.op in (strict, loose):
            return holds(known.value, loose if known.op == strict else wanted.op)
    return False
