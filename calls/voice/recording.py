"""A call's recording: the caller on the left and the agent on the right, on the call's own clock."""

import math
import time
import wave
from typing import IO

import numpy as np

from integrations.speech.audio import to_pcm, to_wav

LONGEST_SECONDS = 2 * 60 * 60
JITTER = 0.25
MOST_AHEAD = 30
# A key's tone outlasts the key, and a caller may press one too many.
SECRET_TAIL = 2


class Recording:
    """Its times are those of the monotonic clock."""

    def __init__(self, rate: int) -> None:
        self._rate = rate
        self._began = math.inf
        self._caller = bytearray()
        self._agent = bytearray()
        self._gap = range(0)
        self._taken_over = 0
        self._secret_until = -math.inf

    @property
    def has_begun(self) -> bool:
        return self._began < math.inf

    def begin(self, seconds_ago: float) -> None:
        """A call that another process began has silence in place of that part."""
        self._began = time.monotonic() - seconds_ago
        self._taken_over = self._place(time.monotonic())

    def begin_with(self, earlier: IO[bytes]) -> None:
        """Puts that process's own recording in the silence."""
        with wave.open(earlier, "rb") as reader:
            sides = np.frombuffer(reader.readframes(reader.getnframes()), "<i2").reshape(-1, 2).T
        for side, samples in zip((self._caller, self._agent), sides, strict=True):
            sound = samples.tobytes()[: self._taken_over]
            side[: len(sound)] = sound

    def caller(self, samples: np.ndarray, now: float, *, secret: bool) -> None:
        """Frames follow each other, unless the line has sent nothing for a while."""
        if secret:
            self._secret_until = now + SECRET_TAIL
        if not self.has_begun or len(self._caller) > self._place(now + MOST_AHEAD):
            return
        due = self._place(now - len(samples) / self._rate)
        behind = due - len(self._caller)
        if behind > 2 * JITTER * self._rate:
            self._gap = range(len(self._caller), due)
        elif behind < 0 and self._gap:
            # The frames were only held up, so they take back the gap that was left for them.
            taken = self._gap[behind:]
            del self._caller[taken.start : taken.stop]
            self._gap = self._gap[:behind]
        data = bytes(2 * len(samples)) if now <= self._secret_until else to_pcm(samples)
        self._write(self._caller, max(len(self._caller), self._gap.stop), data)

    def erase_caller(self, since: float) -> None:
        if not self.has_begun:
            return
        start = min(self._place(since - JITTER), len(self._caller))
        self._caller[start:] = bytes(len(self._caller) - start)

    def agent(self, samples: np.ndarray, plays_at: float) -> None:
        self._write(self._agent, self._place(plays_at), to_pcm(samples))

    def agent_stops(self, now: float) -> None:
        del self._agent[self._place(now) :]

    def wav(self) -> bytes:
        length = max(len(self._caller), len(self._agent))
        sides = [np.frombuffer(side.ljust(length, b"\0"), "<i2") for side in (self._caller, self._agent)]
        return to_wav(np.stack(sides, axis=1).tobytes(), self._rate, channels=2)

    def forget(self) -> None:
        """Frees its megabytes now, since the call's objects may wait long to be collected."""
        self._caller, self._agent, self._began = bytearray(), bytearray(), math.inf

    def _place(self, moment: float) -> int:
        return 2 * max(0, round((moment - self._began) * self._rate))

    def _write(self, side: bytearray, place: int, data: bytes) -> None:
        if place < 2 * LONGEST_SECONDS * self._rate:
            side += bytes(max(0, place - len(side)))
            side[place:] = data
