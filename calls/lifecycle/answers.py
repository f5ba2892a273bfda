"""A call's answers: its values, less those that tools and events stored."""

from typing import Any

from calls.models import Call, Note


def answers_of(call: Call) -> dict[str, Any]:
    """It reads the call's decisions and notes, so prefetch them for many calls."""
    flow = call.version.flow
    heard = {name: made.number for made in call.decisions.all() for name in made.collected}
    events = (note for note in call.notes.all() if note.kind == Note.Kind.EVENT)
    sent = {name for note in events for name in note.data if note.number > heard.get(name, -1)}
    fetched = {*flow.tools_by_name, *(name for step in flow.steps if step.calls_tool for name in step.stores)}
    left_out = sent | (fetched - flow.given_names)
    return {name: value for name, value in call.collected_fields.items() if name not in left_out}
