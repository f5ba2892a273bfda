"""Whether one rule path holds whenever another does. It answers yes only when it is sure."""

from typing import Any

from flows.spec.flow import Flow
from flows.spec.names import names_in
from flows.spec.paths import Rule, RulePath
from flows.spec.rules import judge
from flows.spec.values import Scope

UPWARDS, DOWNWARDS = ("gt", "gte"), ("lt", "lte")
MOST_COMPARISONS = 30_000


class Overlaps:
    """Comparing every pair of rules in a 2 MB flow would take minutes, so the search has a budget."""

    def __init__(self, flow: Flow) -> None:
        self.flow, self.left = flow, MOST_COMPARISONS
        self._known: dict[tuple[Any, ...], bool] = {}

    def hiding(self, path: RulePath, earlier: list[RulePath]) -> RulePath | None:
        fields = {rule.field for rule in path.rules}
        cost = sum(len(r.value) if isinstance(r.value, list) else 1 for r in path.rules)
        for other in earlier if self.left > 0 else ():
            related = not fields.isdisjoint(rule.field for rule in other.rules)
            self.left -= cost * len(other.rules) if related else 1
            if related and self.left > 0 and self._hides(other, path):
                return other
        return None

    def _hides(self, earlier: RulePath, later: RulePath) -> bool:
        """Large flows repeat the same rules on many values."""
        rules = (*earlier.rules, *later.rules)
        names = [rule.field for rule in rules]
        key: tuple[Any, ...] = earlier.match, later.match, len(earlier.rules)
        key += tuple((names.index(r.field), self.flow.type_of(r.field), r.op, repr(r.value)) for r in rules)
        if key not in self._known:
            self._known[key] = hides(self.flow, earlier, later)
        return self._known[key]


def hides(flow: Flow, earlier: RulePath, later: RulePath) -> bool:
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
        rule = wanted if op == wanted.op else wanted.model_copy(update={"op": op})
        return judge(rule, Scope(flow, {known.field: value})).holds

    if known.op == "eq":
        return holds(known.value)
    if known.op == "in" and isinstance(known.value, list):
        return all(holds(item) for item in known.value)
    if known.op == wanted.op == "contains":
        return holds(known.value)
    for strict, loose in (UPWARDS, DOWNWARDS):
        if known.op in (strict, loose) and wanted.op in (strict, loose):
            return holds(known.value, loose if known.op == strict else wanted.op)
    return False
