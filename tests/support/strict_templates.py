"""Django prints nothing for a variable that doesn't exist. In the tests, one in our templates is an error."""

from collections.abc import Mapping
from pathlib import Path

from django.template.base import Variable, VariableDoesNotExist, VariableNode

OURS = str(Path(__file__).resolve().parents[2] / "templates")
_render = VariableNode.render


class MissingVariable(AssertionError):
    pass


def render(node, context):
    text, expression = _render(node, context), node.filter_expression
    has_default = any(apply.__name__.startswith("default") for apply, _ in expression.filters)
    if (
        not text
        and not has_default
        and node.origin.name.startswith(OURS)
        and _is_missing(expression.var, context)
    ):
        raise MissingVariable(f"{node.origin.template_name} names {expression.var}, which doesn't exist.")
    return text


def _is_missing(variable, context):
    """A key that a mapping lacks, or a part of nothing, is an empty value and no mistake."""
    owner, names = context, variable.lookups if isinstance(variable, Variable) else None
    for depth in range(len(names or ())):
        try:
            owner = Variable(".".join(names[: depth + 1])).resolve(context)
        except VariableDoesNotExist:
            return not (depth and (owner in (None, "") or isinstance(owner, Mapping)))
    return False
