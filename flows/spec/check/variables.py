"""Defaults and rules' values that can't be read as the type that they need to be."""

import re
from collections.abc import Iterator

from flows.spec.amounts import Unclear
from flows.spec.compared import ORDERING_OPS
from flows.spec.flow import Flow
from flows.spec.names import VARIABLE, names_in
from flows.spec.paths import RulePath
from flows.spec.rules import can_be_ordered
from flows.spec.value_types import read_as
from flows.spec.values import UnreadableValue

SUM = re.compile(r"[*+×%]|\s[-/x]\s")


def default_faults(flow: Flow, *, ordered: bool) -> Iterator[str]:
    """One that a rule puts in order would take a wrong path. Any other may be meant, as "soon" is."""
    in_rules = {rule.field for rule in flow.rules() if rule.op in ORDERING_OPS}
    for name, variable in flow.variables.items():
        if variable.default in (None, "") or (name in in_rules and bool(variable.type)) != ordered:
            continue
        try:
            read_as(variable.type, variable.default, flow.languages[0])
            if name in flow.compared:
                flow.compared[name].read(variable.default, flow.languages[0], None)
        except Unclear as why:
            yield f"The default of {UnreadableValue(name, variable.default, str(why))}"


def rule_value_warnings(flow: Flow, path: RulePath) -> Iterator[str]:
    for rule in path.rules:
        fixed = VARIABLE.sub("", rule.value) if isinstance(rule.value, str) else ""
        if rule.op in ORDERING_OPS and any(names_in(rule.value)) and SUM.search(fixed):
            yield (
                f'compares {rule.field} with "{str(rule.value)[:40]}", but a rule does no sums, so it never '
                "holds. Work the value out in a set step, and compare with its {name}."
            )
        is_fixed = rule.op in ORDERING_OPS and not any(names_in(rule.value))
        if is_fixed and not can_be_ordered(rule.value, flow.type_of(rule.field), flow.languages[0]):
            yield (
                f"compares {rule.field} with a value that isn't plainly a number, a date or a time of its "
                "type, so that rule never holds. Write one such as 1000, 2027-03-09 or 14:30."
            )
