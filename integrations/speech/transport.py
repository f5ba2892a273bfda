"""What carries a call's sound: a browser's socket, or a carrier's.

A transport only translates its wire format. Turn-taking, timing and every time-out are the pipeline's.
"""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from flows.engine.effects import Transfer


@dataclass(frozen=True)
class Audio:
    """The caller's sound: any number of mono float32 samples, at the transport's rate."""

    samples: np.ndarray


@dataclass(frozen=True)
class Key:
    """One of 0 to 9, * and #."""

    key: str


@dataclass(frozen=True)
class Marked:
    """Everything sent before this mark has played. After a `clear`, older marks may come or not."""

    name: str


@dataclass(frozen=True)
class Closed:
    """The caller has gone. `fault` says why, when it wasn't a plain hang-up."""

    fault: str = ""


@dataclass(frozen=True)
class Dropped:
    """The caller is cut off, and may come back. `heard_out` is set once their last words are acted on."""

    heard_out: asyncio.Event


Incoming = Audio | Key | Marked | Closed | Dropped


class Arrivals(asyncio.Queue[Incoming]):
    """What has come from the far end. Sound goes straight to `on_sound`, unless something waits before it."""

    on_sound: Callable[[np.ndarray], None] | None = None

    def put_nowait(self, item: Incoming) -> None:
        if self.on_sound and type(item) is Audio and self.empty():
            self.on_sound(item.samples)
        else:
            super().put_nowait(item)


class TransferFailed(Exception):
    """Nobody took the call, and the caller is still on the line. The message is fit for staff."""


class Transport(Protocol):
    """Once the far end has gone, sending does nothing, and `receive` gives `Closed`.

    One that keeps what comes in `Arrivals`, as `incoming`, wakes no task for each frame of sound.
    """

    rate: int  # samples a second, both ways

    async def receive(self) -> Incoming:
        """The next thing from the far end."""

    async def send(self, samples: np.ndarray) -> None:
        """Queues sound: a whole number of 20 ms frames, at most 200 ms, never over 2 s ahead of the clock."""

    async def mark(self, name: str) -> None:
        """Asks for a `Marked` when all that was sent has played."""

    async def clear(self) -> None:
        """Drops whatever hasn't played yet."""

    async def transfer(self, transfer: Transfer) -> str | None:
        """Gives the number as it was dialled, once the person has the caller, or raises TransferFailed.

        A stream that ends meanwhile is no `Closed`, unless the caller hung up. After a failure,
        sound must flow again through this same object.
        """

    async def hang_up(self) -> None:
        """Called once, when the call has ended. After a transfer it must leave the two talking."""
