"""The names that a step reads, and those that a flow sets."""

import ast
from collections.abc import Iterator
from typing import Literal, NamedTuple

from flows.spec.expressions import TODAY, Expression
from flows.spec.flow import Flow
from flows.spec.names import SENT, names_in
from flows.spec.steps import ActionStep, PartStep, ReplyStep, SendStep, Step

WISHES = ("not_now_reason", "callback_at")
# `notes` are for a model or a colleague, who can do with a blank. So can a choice among several.
Use = Literal["words", "tool", "message", "number", "sum", "limit", "input", "notes"]


class Read(NamedTuple):
    name: str
    use: Use


def reads(flow: Flow, step: Step) -> Iterator[Read]:
    """All but what its paths read."""
    texts: list[tuple[Use, object]] = []
    if isinstance(step, ActionStep):
        tool = flow.tools_by_name[step.tool]
        texts += [
            ("tool", [step.needed, tool.fixed]),
            ("notes", [step.arguments.get(k) for k in step.optional]),
        ]
        given = step.arguments.keys() | tool.fixed.keys()
        yield from (Read(name, "tool") for name in names_in([tool.url, tool.headers]) if name not in given)
    elif isinstance(step, SendStep):
        texts.append(("message", step.message))
    elif isinstance(step, ReplyStep):
        texts.append(("notes", [step.instructions, step.samples]))
    elif isinstance(step, PartStep) and (part := flow.flows.get(step.id)):
        texts += [("input" if _needs(part, key) else "notes", value) for key, value in step.inputs.items()]
    texts += [("words", [step.own_words, getattr(step, "retry_line", ""), getattr(step, "invalid_line", "")])]
    if step.hands_over:
        texts += [("number", getattr(step, "number", "")), ("notes", getattr(step, "brief", ""))]
    if field := step.question:
        texts += [("limit", [field.min, field.max]), ("notes", [field.choices, f"{{{field.source}}}"])]
    for use, text in texts:
        yield from (Read(name, use) for name in names_in(text) if (name, use) != (TODAY, "limit"))
    earlier: set[str] = set()
    for name, expression in step.expressions.items():
        always = _always_read(expression, expression.tree)
        yield from (Read(each, "sum") for each in always if each.partition(".")[0] not in earlier)
        earlier.add(name)


def _needs(part: Flow, name: str) -> bool:
    """Whether a part has made no room for doing without this input."""
    declared = [part.variables[each] for each in (name, SENT + name) if each in part.variables]
    if any(variable.required for variable in declared):
        return True
    if any(v.default is not None for v in declared) or any(r.field == SENT + name for r in part.rules()):
        return False
    hard = (read.name for step in part.steps for read in reads(part, step) if read.use != "notes")
    return name not in names_set(part) and any(each.removeprefix(SENT) == name for each in hard)


def _always_read(expression: Expression, node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Name(id=key) if expression.names.get(key, TODAY) != TODAY:
            yield expression.names[key]
        case ast.Call(func=ast.Name(id="exists")):
            return
        case ast.IfExp(test=first) | ast.BoolOp(values=[first, *_]):
            yield from _always_read(expression, first)
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _always_read(expression, child)


def names_set(flow: Flow) -> set[str]:
    names = {field.name for _, field in flow.fields()}
    names |= {name for step in flow.steps for name in step.stores}
    return names | set(WISHES) | set(fetched_names(flow))


def fetched_names(flow: Flow) -> Iterator[str]:
    """A tool that a model calls has its answer stored under the tool's name."""
    if any(step.by_model for step in flow.steps):
        yield from (name for name in flow.tools_by_name if name not in flow.answer_names)
