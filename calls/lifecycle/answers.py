"""A call's answers: its values, less those that tools and events stored."""

from typing import Any

from calls.models import Call, Note
from flows.spec import Flow
from flows.spec.base import worked_out_once
from flows.spec.steps import PartStep


def answers_of(call: Call) -> dict[str, Any]:
    """It reads the call's decisions and notes, so prefetch them for many calls."""
    heard = {name: made.number for made in call.decisions.all() for name in made.collected}
    events = (note for note in call.notes.all() if note.kind == Note.Kind.EVENT)
    sent = {name for note in events for name in note.data if note.number > heard.get(name, -1)}
    kept = {name: value for name, value in call.collected_fields.items() if name not in sent}
    return _without_fetched(call.version.flow, kept, "")


def _without_fetched(flow: Flow, values: dict[str, Any], part: str) -> dict[str, Any]:
    """`part` is the step whose own values these are, or empty for the call's."""
    fetched, parts = _fetched_and_parts(flow, part)
    return {
        name: _without_fetched(flow, value, parts[name])
        if name in parts and isinstance(value, dict)
        else value
        for name, value in values.items()
        if name not in fetched
    }


@worked_out_once
def _fetched_and_parts(flow: Flow, part: str) -> tuple[set[str], dict[str | None, str]]:
    steps = [step for step in flow.by_id.values() if step.id.rpartition(".")[0] == part]
    fetched = set(flow.flows.get(part, flow).tools_by_name)
    fetched |= {name for step in steps if step.calls_tool for name in step.stores}
    fetched -= {name for step in steps if not step.calls_tool for name in step.stores}
    return fetched, {step.save_as: step.id for step in steps if isinstance(step, PartStep)}
