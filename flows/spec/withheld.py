"""The values that no model is shown until they have been said."""

from collections.abc import Iterator

from flows.spec.flow import Flow
from flows.spec.paths import Rule
from flows.spec.text import names_in
from flows.spec.values import CLOCK_NAMES


def checks_of(flow: Flow) -> Iterator[tuple[str, Rule]]:
    """Each value that an answer is held against, with the rule that holds when they match."""
    for rule in flow.equalities:
        if isinstance(rule.value, str) and "{" in rule.value:
            names = {rule.field, *names_in(rule.value)}
            for name in sorted(names - flow.given_names) if names & flow.given_names else ():
                if not name.startswith("_") and name.rpartition(".")[2] not in CLOCK_NAMES:
                    yield name, rule.model_copy(update={"op": "eq"}) if rule.op == "neq" else rule


def is_proof(flow: Flow, name: str) -> bool:
    """Whether a rule holds this answer against the call's data, so that each new value would be a guess."""
    return any(name in (rule.field, *names_in(rule.value)) for _, rule in checks_of(flow))
