"""Events that a client's server sends into a call."""

from typing import Any

from flows.engine import endings, routing
from flows.engine.effects import Receipt
from flows.engine.inputs import Event
from flows.engine.run import Run
from flows.engine.speech import is_disclosure
from flows.spec.fields import is_reserved
from flows.spec.flow import Flow, in_order
from flows.spec.limits import data_fault
from flows.spec.paths import EventPath
from flows.spec.values import without_blanks


def refusal(flow: Flow, data: dict[str, Any]) -> str | None:
    """Why an event with this data is refused, if it is."""
    if fault := data_fault(data):
        return f"The event's data {fault}."
    for name in data:
        if is_reserved(name):
            return f"The event's data can't set {name}: that name is reserved."
        if name in flow.answer_names or name.partition(".")[0] in flow.answer_names:
            return f"The event's data can't set {name}: only the caller gives that answer."
    return None


def arrived(run: Run, event: Event) -> None:
    state = run.state
    if reason := refusal(run.flow, event.data):
        return run.emit(Receipt(event.ref, "refused", reason))
    run.note("event", event.name, event.data)
    acting = run.waits_on("tool") or state.then == "finish_action"
    if state.started_at is None or acting or (is_disclosure(run) and state.entered and state.speech):
        state.held_events += (event,)
        return run.emit(Receipt(event.ref, "pending"))
    run.emit(Receipt(event.ref, "moved" if _apply(run, event) else "stored"))


def take_held(run: Run, *, last_chance: bool, may_move: bool = True) -> bool:
    """Apply the events that waited, until one moves the call.

    One with no path here is kept for the step where the call next listens, which is its last chance.
    """
    state = run.state
    for event in state.held_events:
        moved = _apply(run, event, may_move=may_move)
        if moved or last_chance:
            state.held_events = tuple(held for held in state.held_events if held is not event)
        if moved:
            return True
    return False


def _apply(run: Run, event: Event, *, may_move: bool = True) -> bool:
    state = run.state
    for name, value in without_blanks(event.data).items():
        run.store(name, value)
    state.last_event = event.name
    paths = in_order(run.step.paths, EventPath) + in_order(run.flow.global_paths, EventPath)
    path = next((path for path in paths if path.event == event.name), None)
    leaving = state.ending or run.waits_on("transfer") or state.transferring == "request"
    if not path or leaving or not may_move:
        return False
    endings.stop(run)
    state.cause, state.quiet, state.asked_still_there, state.moves = event.ref, 0, False, 0
    routing.move(run, path.to, "event", f"The event {event.name} arrived.", path=path.id)
    return True
