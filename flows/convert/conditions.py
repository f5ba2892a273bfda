"""Rule paths, from comparisons between texts with variables."""

import re
from typing import Any

from flows.convert.draft import Draft, Json, tidy
from flows.convert.source import Source
from flows.spec.names import VARIABLE
from flows.spec.rules import NEEDS_NO_VALUE

# The format has no such op. `repairs` rewrites a path that uses it as a branch.
NOT_CONTAINS = "not_contains"

OPS = {
    "==": "eq", "=": "eq", "!=": "neq", "<>": "neq", ">": "gt", ">=": "gte", "<": "lt", "<=": "lte",
    "contains": "contains", "not_contains": NOT_CONTAINS, "not contains": NOT_CONTAINS,
    "exists": "exists", "not_exist": "not_exists", "not_exists": "not_exists",
}  # fmt: skip
MIRRORED = {"gt": "lt", "gte": "lte", "lt": "gt", "lte": "gte", "contains": "in", NOT_CONTAINS: "not_in"}

LIQUID_CHARACTERS = 1_000
_TERM = r"\"[^\"]*\"|'[^']*'|-?\d+(?:\.\d+)?|[A-Za-z_][\w.\[\]]*"
CLAUSE = re.compile(
    rf"\s*({_TERM})(?:\s*(==|!=|<>|>=|<=|>|<|=|contains\b)\s*({_TERM}))?\s*(?:(and\b|or\b|&&|\|\|)|$)"
)


def comparison(left: str, operator: str, right: Any) -> Json | None:
    """A rule from two sides in our spelling; None when neither side is one variable."""
    op = OPS.get(operator.lower())
    if op and (field := VARIABLE.fullmatch(left)):
        return {"field": field[1], "op": op} | ({} if op in NEEDS_NO_VALUE else {"value": right})
    if op and op not in NEEDS_NO_VALUE and isinstance(right, str) and (field := VARIABLE.fullmatch(right)):
        return {"field": field[1], "op": MIRRORED.get(op, op), "value": left}
    return None


def rule_path(rules: list[Json], *, any_of: bool) -> Json:
    return tidy(when="rule", match="any" if any_of and len(rules) > 1 else "", rules=rules)


def judged_by_model(source: Source, words: str) -> Json:
    source.note(f'No rule can say "{words}", so a model now judges it. Check that this is safe.')
    return {"when": "ai", "condition": words}


def liquid_paths(draft: Draft, source: Source, expression: str) -> list[Json]:
    """Rule paths for a Liquid test such as {{ tier == "gold" and total > 50 }}."""
    if len(expression) > LIQUID_CHARACTERS:
        return [judged_by_model(source, expression)]
    wrapped = re.fullmatch(
        r"\{%-?\s*if\s(.*?)-?%\}\s*true\s*(?:\{%\s*else\s*%\}\s*false\s*)?\{%\s*endif\s*%\}", expression, re.S
    )
    test = re.sub(r"\{\{|\}\}", " ", wrapped[1] if wrapped else expression).strip()
    rules, joins, at = [], [], 0
    while found := CLAUSE.match(test, at):
        rules.append(_clause(draft, source, *found.groups()[:3]))
        joins.append(found[4] in ("or", "||"))
        at = found.end()
        if not found[4]:
            break
    if not found or None in rules:
        return [judged_by_model(source, expression)]
    # Liquid groups from the right: a and b or c is a and (b or c).
    groups: list[list[Any]] = [[rules[-1]]]
    for rule, either in zip(rules[-2::-1], joins[-2::-1], strict=True):
        groups = [[rule], *groups] if either else [[rule, *group] for group in groups]
    label = {"label": test}
    if all(len(group) == 1 for group in groups):
        return [rule_path([group[0] for group in groups], any_of=True) | label]
    return [rule_path([dict(rule) for rule in group], any_of=False) | label for group in groups]


def _clause(draft: Draft, source: Source, left: str, operator: str | None, right: str | None) -> Json | None:
    if left in ("true", "false"):
        return None
    subject = str(_term(draft, source, left))
    if operator is None or right is None:
        return comparison(subject, "!=", False)
    if right in ("nil", "null", "blank", "empty"):
        return comparison(subject, {"==": "not_exists", "!=": "exists"}.get(operator, ""), None)
    return comparison(subject, operator, _term(draft, source, right))


def _term(draft: Draft, source: Source, term: str) -> Any:
    if term[0] in "\"'":
        return term[1:-1]
    if term in ("true", "false"):
        return term == "true"
    return term if term[0] in "-0123456789" else draft.dialect.variable(term, source)
