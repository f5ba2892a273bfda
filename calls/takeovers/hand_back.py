"""A chat mustn't be handed back past a question whose answer the agent then says, or sends to a tool."""

from calls.models import Call
from flows.engine.takeovers import steps_to_go_back_to
from flows.spec import Flow
from flows.spec.base import worked_out_once
from flows.spec.check.routes.outcomes import spread_back
from flows.spec.check.routes.reads import reads
from flows.spec.check.routes.slots import Slots
from flows.spec.check.routes.walks import Flood


def lacks(call: Call) -> dict[str, str]:
    """For each step that the chat might go back to, the values that it would be without."""
    flow = call.version.flow
    has = {name for own in (call.collected_fields, call.data) for name in own if own[name] is not None}
    needs: dict[str, set[str]] = _needs(flow) | {call.step: set()}
    return {step: ", ".join(sorted(needs[step] - has)) for step in steps_to_go_back_to(flow, call.step)}


@worked_out_once
def _needs(flow: Flow) -> dict[str, set[str]]:
    """What each step uses, and what later ones use that every call has by then."""
    flood = Flood(slots := Slots(flow))
    uses = {
        step.id: {
            name
            for name, use in reads(flow, step)
            if use != "notes" and _root(name) in slots.setters[""].keys() - step.stores.keys()
            if not slots.has_stand_in("", name)
        }
        for step in flow.steps
    }
    bits = {name: 1 << at for at, name in enumerate(set().union(*uses.values()))}
    own = {step: sum(map(bits.__getitem__, names)) for step, names in uses.items()}
    ahead = spread_back(flood.ways.outcomes.leads, own)
    for step, names in uses.items():
        names |= {one for one in bits if ahead[step] & bits[one] and flood.certainty(step, one) == "surely"}
    return {step: set(map(_root, names)) for step, names in uses.items()}


def _root(name: str) -> str:
    return name.partition(".")[0]
