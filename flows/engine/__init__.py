"""A call as a pure function: `advance(flow, state, input)` gives the next state and the effects.

No Django, no I/O and no clock. Phone calls, chats, scenarios and replay all drive this one engine.
"""

from flows.engine.events import NO_ROOM, refusal
from flows.engine.machine import advance, begin
from flows.engine.private import redact
from flows.engine.state import State

__all__ = ["NO_ROOM", "State", "advance", "begin", "redact", "refusal"]
