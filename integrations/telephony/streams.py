"""A carrier's socket, as frames in and frames out. Nothing here touches the socket itself."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol
from uuid import UUID

import numpy as np
from pydantic_core import from_json

from integrations.speech.transport import Incoming
from integrations.telephony.base import PhoneCall

Frame = str | bytes
LARGEST_FRAME = 1_000_000


@dataclass(frozen=True)
class Upgrade:
    """The request that opens the socket."""

    call_id: UUID | None  # from its path
    headers: Mapping[str, str]  # names in lower case
    subprotocols: list[str]


class BadFrame(ValueError):
    """The frame isn't in the carrier's format."""


class NoCall(Exception):
    """The socket has no call to carry, and is to be closed."""


class NoRoom(NoCall):
    """There is no room for its call. `say_busy` is the request that has the carrier tell the caller so."""

    def __init__(self, say_busy: Callable[[], None]) -> None:
        super().__init__()
        self.say_busy = say_busy


class ForBrief(NoCall):
    """The socket leads to whoever picked up a transfer of this call. `accept` puts the caller through."""

    def __init__(self, call_id: UUID, accept: Callable[[], None]) -> None:
        super().__init__()
        self.call_id, self.accept = call_id, accept


class Stream(Protocol):
    subprotocol: str | None

    def admit(self, frame: Frame) -> PhoneCall | None:
        """Takes the first frames, off the event loop, until one names the call. Raises NoCall or BadFrame."""

    def read(self, frame: Frame) -> Incoming | None:
        """Any later frame; None for one that doesn't matter. Raises BadFrame."""

    def sound(self, samples: np.ndarray) -> Frame: ...

    def mark(self, name: str) -> Frame: ...

    def clear(self) -> Frame: ...

    def answer(self) -> Frame | None:
        """Sent once the call is admitted."""

    def step_aside(self) -> Frame | None:
        """Sent once the carrier has accepted a transfer."""


def json_object(frame: Frame) -> dict[str, Any]:
    try:
        message = from_json(frame) if len(frame) <= LARGEST_FRAME else None
    except (ValueError, TypeError):
        message = None
    if not isinstance(message, dict):
        raise BadFrame
    return message
