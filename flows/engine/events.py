"""Events that a client's server sends into a call."""

from dataclasses import replace
from typing import Any

from flows.engine import endings, path_choice
from flows.engine.effects import Receipt
from flows.engine.inputs import Event
from flows.engine.run import Run
from flows.engine.secrets import scrub
from flows.engine.speech import is_disclosure
from flows.spec import limits
from flows.spec.fields import is_reserved
from flows.spec.flow import Flow, in_order
from flows.spec.parts import depth
from flows.spec.paths import EventPath
from flows.spec.values import UnreadableValue, read_values, without_blanks
from flows.spec.workspace_values import WORKSPACE, is_shadowed

NO_ROOM = (
    f"The call has no room for the event: its values may come to {limits.size(limits.VALUES_BYTES)}, "
    f"and {limits.WAITING_EVENTS} events may wait."
)


def refusal(flow: Flow, data: dict[str, Any], values: dict[str, Any] | None = None) -> str | None:
    """Why an event with this data is refused by a call that holds these values, if it is."""
    if fault := limits.data_fault(data):
        return f"The event's data {fault}."
    for name in data:
        if is_reserved(name) and not (name == WORKSPACE and is_shadowed(flow)):
            return f"The event's data can't set {name}: that name is reserved."
        if name in flow.answer_names or name.partition(".")[0] in flow.answer_names:
            return f"The event's data can't set {name}: only the caller gives that answer."
    if not limits.has_room(values or {}, data):
        return f"The event's data would take the call's values past {limits.size(limits.VALUES_BYTES)}."
    try:
        read_values(flow, data)
    except UnreadableValue as error:
        return f"The event's data can't be read: {error}"
    return None


def arrived(run: Run, event: Event) -> None:
    state = run.state
    if reason := refusal(run.root, event.data) or (
        _is_the_parts(run, event) and refusal(run.flow, event.data)
    ):
        return _refuse(run, event, reason)
    event = replace(event, data=read_values(run.root, event.data))
    # Each waiting event is kept whole, even one that the next will overwrite.
    waiting = {f"_{index}": held.data for index, held in enumerate(state.held_events)}
    more = {"_new": event.data} if waiting else event.data
    if len(waiting) >= limits.WAITING_EVENTS or not limits.has_room(state.values | waiting, more):
        return _refuse(run, event, NO_ROOM)
    run.note("event", event.name, scrub(event.data, state.secrets))
    acting = run.waits_on("tool") or state.then == "finish_action" or state.hold or state.doubt
    if state.started_at is None or acting or (is_disclosure(run) and state.visit.entered and state.speech):
        state.held_events += (event,)
        return run.emit(Receipt(event.ref, "pending"))
    _store(run, event)
    run.emit(Receipt(event.ref, "moved" if _follow(run, event) else "stored"))


def take_held(run: Run, *, may_move: bool = True) -> bool:
    """Store the events that waited, in order, until one moves the call."""
    state = run.state
    while state.held_events:
        event, state.held_events = state.held_events[0], state.held_events[1:]
        _store(run, event)
        if may_move and _follow(run, event):
            return True
        state.unmatched_events = (*state.unmatched_events, replace(event, data={}))[-limits.WAITING_EVENTS :]
    return False


def take_unmatched(run: Run) -> bool:
    """An event that had to wait was most likely meant for the step where the call next listens."""
    state = run.state
    while state.unmatched_events:
        event, state.unmatched_events = state.unmatched_events[0], state.unmatched_events[1:]
        if _follow(run, event):
            return True
    return False


def _refuse(run: Run, event: Event, reason: str) -> None:
    run.note("fault", scrub(f"The event {event.name} was refused. {reason}", run.state.secrets))
    run.emit(Receipt(event.ref, "refused", reason))


def _store(run: Run, event: Event) -> None:
    for name, value in without_blanks(event.data).items():
        [(name, masked)] = scrub({name: value}, run.state.secrets).items()
        run.store_toward("", name, value, masked=masked)
        if _is_the_parts(run, event):
            run.store(name, value, masked=masked)
    run.state.last_event = event.name


def _is_the_parts(run: Run, event: Event) -> bool:
    """An event's data is the call's. A part has it too if it has a path of its own for that event."""
    level = len(run.state.frames)
    own = (path for _, path in run.flow.all_paths() if depth(path.to) == level) if level else ()
    return any(isinstance(path, EventPath) and path.event == event.name for path in own)


def _follow(run: Run, event: Event) -> bool:
    state = run.state
    paths = in_order(run.step.paths, EventPath) + in_order(run.flow.global_paths, EventPath)
    path = next((path for path in paths if path.event == event.name), None)
    leaving = state.end.planned or run.waits_on("transfer") or state.end.transferring == "request"
    if not path or leaving:
        return False
    endings.stop(run)
    state.cause, state.quiet, state.asked_still_there, state.moves = event.ref, 0, False, 0
    path_choice.move(run, path.to, "event", f"The event {event.name} arrived.", path=path.id)
    return True
