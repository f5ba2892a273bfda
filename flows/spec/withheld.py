"""The values that no model is shown until they have been said."""

from flows.spec.base import worked_out_once
from flows.spec.flow import Flow
from flows.spec.names import names_in
from flows.spec.paths import Rule
from flows.spec.values import CLOCK_NAMES


@worked_out_once
def checks_of(flow: Flow) -> list[tuple[str, Rule]]:
    """Each value that an answer is held against, with the rule that holds when they match."""
    found = []
    for rule in flow.equalities:
        if isinstance(rule.value, str) and "{" in rule.value:
            names = {rule.field, *names_in(rule.value)}
            for name in sorted(names - flow.given_names) if names & flow.given_names else ():
                if _is_data(name):
                    found.append((name, rule.model_copy(update={"op": "eq"}) if rule.op == "neq" else rule))
    return found


@worked_out_once
def is_proof(flow: Flow, name: str) -> bool:
    """Whether a rule holds this answer against the call's data, so that each new value would be a guess."""
    own = _with_what_follows(flow, name)
    compared = ({rule.field, *names_in(rule.value)} for rule in flow.equalities)
    return any(names & own and any(map(_is_data, names - own - flow.given_names)) for names in compared)


def _with_what_follows(flow: Flow, name: str) -> set[str]:
    """The name, and those of the values that `set` steps work out from it."""
    sums = [pair for step in flow.steps for pair in step.expressions.items()]
    found, waiting = {name}, [name]
    while waiting:
        source = waiting.pop()
        for each, expression in sums:
            if each not in found and any(read.partition(".")[0] == source for read in expression.reads):
                found.add(each)
                waiting.append(each)
    return found


def _is_data(name: str) -> bool:
    return not name.startswith("_") and name.rpartition(".")[2] not in CLOCK_NAMES
