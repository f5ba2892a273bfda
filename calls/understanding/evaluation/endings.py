"""A decision, played as a flow whose paths all end the call, by a caller who answers a check truthfully."""

from dataclasses import dataclass, replace

from calls.understanding.evaluation.items import Item
from flows import engine
from flows.engine import State, inputs
from flows.spec import Flow


@dataclass(frozen=True)
class Ending:
    path: str | None  # None when the call stayed
    checked: bool


def play(item: Item, reply: str, reading: inputs.Reading) -> Ending:
    """The engine is given the reading that was scored, so its own policy decides and no model runs twice."""
    names = list(item.paths or {})
    flow = _flow(item)
    state = _give(flow, engine.begin(flow, channel="chat"), inputs.Connected())
    state = _give(flow, state, inputs.Heard(text=reply))
    if state.wait:
        state = _give(flow, state, replace(reading, id=state.wait.id))
    if check := state.check:
        is_meant = check.move.path == item.expect
        state = _give(flow, state, inputs.Heard(text="Yes" if is_meant else "No"))
        assert state.wait
        state = _give(flow, state, inputs.Reading(id=state.wait.id, answer=inputs.Answer(value=is_meant)))
    ends = [step.id for step in flow.steps[1:]]
    return Ending(names[ends.index(state.step)] if state.outcome else None, checked=bool(check))


def _flow(item: Item) -> Flow:
    """Not through Check, since an item's paths may have any names."""
    paths = [
        {"when": "ai", "id": name, "to": f"end_{number}", "condition": path.condition}
        for number, (name, path) in enumerate((item.paths or {}).items())
    ]
    steps = [
        {"id": "question", "kind": "line", "paths": paths},
        *({"id": p["to"], "kind": "end"} for p in paths),
    ]
    return Flow.model_validate({"format": 1, "name": "Decision", "opening": "speak", "steps": steps})


def _give(flow: Flow, state: State, happened: inputs.Input) -> State:
    state = engine.advance(flow, state, happened)[0]
    while state.speech:
        state = engine.advance(flow, state, inputs.Played(id=state.speech.id))[0]
    return state
