"""A call's sound for staff who listen in. It exists only while somebody keeps asking for it."""

import asyncio
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from calls.lifecycle import watchers
from calls.voice.recording import JITTER, SECRET_TAIL, Recording

ASK_EVERY = 2
LASTS = 3 * ASK_EVERY
SEND_EVERY = 0.25
# Sound waits this long, so that what turns out to be secret is erased from it as from a recording.
BEHIND = 1.5


def group(call_id: Any) -> str:
    return f"listeners.{call_id}"


class Earpiece(Recording):
    def __init__(self, rate: int) -> None:
        super().__init__(rate)
        self.begin(0)
        self.asked_at = time.monotonic()
        self._secret_until = self.asked_at + SECRET_TAIL  # A secret step may only just have ended.
        self._sent = 0

    def take(self, until: float) -> bytes:
        """Both sides as one, from where the last stretch ended."""
        start, self._sent = self._sent, max(self._sent, self._place(until))
        sides = (
            side[start : self._sent].ljust(self._sent - start, b"\0") for side in (self._caller, self._agent)
        )
        mixed = np.sum([np.frombuffer(side, "<i2") for side in sides], axis=0, dtype=np.int32)
        return bytes(mixed.clip(-32768, 32767).astype("<i2").tobytes())

    async def send(self, call_id: Any, unscreened_since: Callable[[], float]) -> None:
        """Returns when nobody has asked for a while. A caller's words wait until they have been screened."""
        while (now := time.monotonic()) < self.asked_at + LASTS:
            if sound := self.take(min(now - BEHIND, unscreened_since() - JITTER)):
                await watchers.send(group(call_id), {"type": "call.sound", "rate": self._rate, "pcm": sound})
            await asyncio.sleep(SEND_EVERY)
