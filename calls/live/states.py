"""The engine's state of a stored call."""

import json

from calls.models import Call
from flows import engine
from flows.engine import State
from flows.models import WorkspaceValue
from flows.models.sealed import unseal
from flows.spec import Flow


def state_of(call: Call) -> State:
    return State.from_json(json.loads(call.state)) if call.state else first_state(call)


def first_state(call: Call, flow: Flow | None = None) -> State:
    """The call before its first input; with `flow`, as it would have been on that one."""
    flow = flow or call.version.flow
    return engine.begin(
        flow,
        channel="chat" if call.channel == Call.Channel.CHAT else "voice",
        data=unseal(call.data),
        call={
            "id": str(call.pk),
            "from": call.from_number,
            "to": call.to_number,
            "direction": call.direction,
            "attempt": call.attempt,
        },
        workspace=WorkspaceValue.for_flow(call.workspace_id, flow),
        zone=call.workspace.zone,
        reaches_phones=call.channel != Call.Channel.WEB,
        rang_us=call.channel == Call.Channel.PHONE and call.direction == Call.Direction.INBOUND,
    )
