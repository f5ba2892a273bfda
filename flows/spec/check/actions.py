"""An action that sends the wrong things, runs at the wrong moment, or throws its answer away."""

from collections.abc import Iterator
from itertools import takewhile

from flows.spec.check.finding import Finding
from flows.spec.check.routes.reads import names_set, reads
from flows.spec.flow import Flow
from flows.spec.graph import beyond, exits, is_irreversible, names_sent
from flows.spec.steps import ActionStep, Step
from flows.spec.text import names_in
from flows.spec.values import KEPT_NAMES, SENT

MOST_ACTIONS = 100  # that are looked into


def action_warnings(flow: Flow) -> Iterator[Finding]:
    actions = [step for step in flow.steps if isinstance(step, ActionStep)]
    for step in actions[:MOST_ACTIONS]:
        yield from (Finding(step.id, told) for told in _argument_warnings(flow, step))
        after = {later.id: later for to in exits(flow, step) for later in beyond(flow, to)}
        if is_irreversible(flow, step):
            yield from (Finding(step.id, told) for told in _order_warnings(flow, step, after))
        if not step.save_as and (name := _unsaved(flow, step)):
            told = f"The next step says {{{name}}}, but this tool's answer isn't kept."
            yield Finding(step.id, f"{told} Save it as {_root(name)}.")


def _argument_warnings(flow: Flow, step: ActionStep) -> Iterator[str]:
    tool = flow.tools_by_name[step.tool]
    given = {*step.arguments, *tool.fixed, *names_in([tool.url, tool.headers])}
    required, declared = (_listed(tool.parameters.get(key)) for key in ("required", "properties"))
    for name in (name for name in dict.fromkeys((*required, *declared)) if name not in given):
        if name in required:
            yield f'Its tool {tool.name} requires "{name}". Add that to its arguments.'
        elif name in flow.answer_names and not _is_ever_sent(flow, name):
            yield f"The caller is asked for {name}, but {tool.name} is never sent it. Add that argument."
    for name, value in step.arguments.items():
        own = {_root(each) for each in names_in(value)}
        if not isinstance(value, str) or name in own:
            continue
        if name not in flow.answer_names:
            if answer := _answer_like(flow, value):
                yield f"Its argument {name} is always “{value}”, whatever is said. Write {{{answer}}}."
            continue
        # Call data, a worked-out value or another answer of its type may rightly stand in for an answer.
        other = value.strip("{ }")
        if (
            own
            and other in flow.answer_names
            and (other in given or flow.type_of(other) != flow.type_of(name))
        ):
            yield f"Its argument {name} is given {value}, which is another answer. Write {{{name}}}."
        elif not own and not _is_ever_sent(flow, name):
            yield f"Its argument {name} is always “{value[:60]}”, whatever the caller says. Write {{{name}}}."


def _answer_like(flow: Flow, value: str) -> str | None:
    """An answer that is never sent, if this is its name or a date or a time that stands in for it."""
    fields = (step.question for step in flow.steps if step.question)
    alike = (f.name for f in fields if value == f.name or (f.type in ("date", "time") and f.accept(value)))
    return next((name for name in alike if not _is_ever_sent(flow, name)), None)


def _listed(names: object) -> list[str]:
    return list(names) if isinstance(names, list | dict) else []


def _is_ever_sent(flow: Flow, name: str) -> bool:
    """As it is, or by way of a sum."""
    uses = (read for step in flow.steps for read in reads(flow, step) if step.calls_tool or read.use == "sum")
    return any(_root(read.name) == name and read.use != "words" for read in uses)


def _order_warnings(flow: Flow, step: ActionStep, after: dict[str, Step]) -> Iterator[str]:
    # A `set` step may be counting the tries.
    if step.id in after and not any(each.expressions for each in after.values()):
        yield (
            f"A path leads back to it with no word from the caller, so {step.tool} could write again and "
            "again. Lead that path elsewhere, or ask the caller first."
        )
    sent = set(names_sent(flow, step))
    for confirm in (each for each in after.values() if each.reads_back):
        is_sent = any(sent.intersection(flow.by_id[read].stores) for read in confirm.reads_back)
        onward = (later for to in exits(flow, confirm) for later in beyond(flow, to))
        if is_sent and not any(later.calls_tool or later.listens for later in onward):
            yield (
                f"{step.tool} writes before the caller has agreed to the read-back, and is never told of "
                f"a correction. Put it after {confirm.id}."
            )


def _unsaved(flow: Flow, step: ActionStep) -> str | None:
    """A key of something that nothing sets, which is said for the first time straight after it."""
    following = flow.by_id.get(flow.following.get(step.id, "")) if step.falls_through else None
    said = [name for name in names_in(following.own_words) if "." in name] if following else []
    if not said or flow.events:
        return None
    known = {*KEPT_NAMES, "recipient_data", "call", "workspace", "item"}
    known |= {_root(name) for name in (*names_set(flow), *flow.variables, *names_in(flow.welcome))}
    before = takewhile(lambda each: each is not following, flow.steps)
    earlier = (_root(name) for each in before for name, _ in reads(flow, each))
    name = next((name for name in said if name.partition(".")[0] not in known), None)
    return name if name and _root(name) not in earlier else None


def _root(name: str) -> str:
    return name.removeprefix(SENT).partition(".")[0]
