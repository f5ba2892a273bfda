"""Where a call can go from a step."""

from collections.abc import Iterable, Iterator

from flows.spec.flow import Flow, in_order
from flows.spec.names import names_in
from flows.spec.parts import holder
from flows.spec.paths import AlwaysPath
from flows.spec.steps import ActionStep, SendStep, Step


def exits(flow: Flow, step: Step) -> list[str]:
    """A part leads to its first step, and its closing steps lead where its own paths do."""
    if step.id in flow.flows:
        return [flow.flows[step.id].first]
    return _own_exits(flow, flow.by_id[holder(step.id)] if step.returns else step)


def _own_exits(flow: Flow, step: Step) -> list[str]:
    targets = [path.to for path in step.paths]
    if step.falls_through and step.id in flow.following:
        targets.append(flow.following[step.id])
    return targets


def otherwise(flow: Flow, step: Step) -> str | None:
    """Where the step leads when none of its rules and conditions holds."""
    return next((path.to for path in in_order(step.paths, AlwaysPath)), flow.following.get(step.id))


def reachable(flow: Flow, starts: Iterable[str], *, corrections: bool = False) -> set[str]:
    """These steps and all beyond them. Global paths and requests can be taken from anywhere."""
    waiting = [*starts, *(path.to for path in flow.global_paths), *flow.on_request.values()]
    seen: set[str] = set()
    while waiting:
        step = flow.by_id.get(waiting.pop())
        if step and step.id not in seen:
            seen.add(step.id)
            waiting += exits(flow, step)
            if inner := flow.flows.get(step.id):
                # A part can return from any step, as unclear.
                waiting += [*_own_exits(flow, step), *(path.to for path in inner.global_paths)]
            if corrections:
                waiting += step.reads_back
    return seen


def beyond(flow: Flow, start: str | None) -> Iterator[Step]:
    """This step, and those that the call can go on to before it next listens, with the ones that do."""
    waiting, seen = [start or ""], set()
    while waiting:
        step = flow.by_id.get(waiting.pop(0))
        if step and step.id not in seen:
            seen.add(step.id)
            yield step
            waiting += () if step.listens else exits(flow, step)


def action_needing(flow: Flow, step: Step, name: str | None) -> ActionStep | SendStep | None:
    """An action beyond this step that sends the named value; with no name, any action."""
    actions = (s for s in flow.steps if isinstance(s, ActionStep | SendStep))
    senders = [action for action in actions if name is None or _sends(flow, action, name)]
    ahead = reachable(flow, exits(flow, step)) if senders else set()
    return next((action for action in senders if action.id in ahead), None)


def names_sent(flow: Flow, action: ActionStep | SendStep) -> Iterator[str]:
    """The values that it can't do without."""
    tool = flow.tools_by_name.get(action.tool_name or "")
    own = action.message if isinstance(action, SendStep) else action.needed
    return names_in([own, *((tool.fixed, tool.url, tool.headers) if tool else ())])


def _sends(flow: Flow, action: ActionStep | SendStep, name: str) -> bool:
    return any(used == name or used.startswith(f"{name}.") for used in names_sent(flow, action))


def is_irreversible(flow: Flow, step: Step) -> bool:
    tool = flow.at(step.id).tools_by_name.get(step.tool_name or "") if step.calls_tool else None
    return step.irreversible or bool(tool and not tool.read_only)
