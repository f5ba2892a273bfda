"""Voice detection for live calls. All of a server's calls are examined together, on one beat.

Fifty frames a second from each call make this the busiest code, so no task wakes for a quiet frame.
"""

import asyncio
import contextvars
import time
from collections import deque
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from integrations.speech import silero
from integrations.speech.activity import STARTS_AT
from integrations.speech.audio import LISTENING_RATE, Resampler, silence
from integrations.speech.silero import FRAME_SECONDS, Silero

BEAT = 0.006
FRAMES_A_BEAT = 4  # of one call, so that its backlog doesn't hold up the others
QUIET_FRAMES = 8  # that may wait to be read, while nobody is speaking
NO_FRAMES = 0.25  # Some carriers send nothing while the caller is quiet.
BACKLOG_SECONDS = 120


class ExaminedFrame(NamedTuple):
    samples: np.ndarray
    chance: float  # of speech
    at: float


class Detector:
    """One call's sound in, and its frames out."""

    def __init__(self, rate: int) -> None:
        self._rate = rate
        self._resampler = Resampler(rate, LISTENING_RATE)
        self._silero = Silero()
        self._sound: deque[np.ndarray] = deque()
        self._waiting = 0  # the samples in that
        self._needed = self._lack()  # of them, for the next frame
        self._is_due = False
        self._came = time.monotonic()
        self._frames: deque[ExaminedFrame] = deque()
        self._reader: asyncio.Future[None] | None = None
        self._is_urgent = self._finished = False
        self._gap: asyncio.TimerHandle | None = None
        self._fault: Exception | None = None

    def feed(self, samples: np.ndarray) -> None:
        self._came, size, rate = time.monotonic(), len(samples), self._rate
        backlog = self._waiting / rate + len(self._frames) * FRAME_SECONDS
        if backlog >= BACKLOG_SECONDS or self._finished or not size:
            return
        if size <= rate:
            self._sound.append(samples)
        else:  # A second at a time, so that no beat is long.
            self._sound.extend(np.split(samples, range(rate, size, rate)))
        self._waiting += size
        if self._waiting >= self._needed and not self._is_due:
            _join_the_next_beat(self)

    def finish(self) -> None:
        """No more sound will come."""
        self._finished = True
        if self._gap:
            self._gap.cancel()
        self._wake()

    async def read(self, *, urgent: bool) -> ExaminedFrame | None:
        """The next frame, or None after the last. Unless it is `urgent`, a quiet one may come late."""
        if self._gap is None:
            self._fill_a_gap()
        while not (self._frames or self._fault or (self._finished and not self._is_due)):
            self._is_urgent, self._reader = urgent, asyncio.get_running_loop().create_future()
            await self._reader
        if self._fault:
            raise self._fault
        return self._frames.popleft() if self._frames else None

    def _lack(self) -> float:
        return self._silero.lacks * self._rate / LISTENING_RATE

    def _load_a_frame(self) -> bool:
        """A resampler holds a little back, so there may be none after all."""
        parts, size = [], 0
        while size < self._needed and self._sound:
            parts.append(self._sound.popleft())
            size += len(parts[-1])
        if parts:
            self._waiting -= size
            self._silero.add(self._resampler.feed(np.concatenate(parts) if parts[1:] else parts[0]))
            self._needed = self._lack()
        return self._needed <= 0

    def _examined(self, samples: np.ndarray, chance: float) -> None:
        self._needed = self._lack()
        behind = FRAME_SECONDS + (self._waiting - self._needed) / self._rate
        self._frames.append(ExaminedFrame(samples, chance, self._came - behind))
        if self._is_urgent or chance >= STARTS_AT or len(self._frames) >= QUIET_FRAMES:
            self._wake()

    def _wake(self) -> None:
        if self._reader and not self._reader.done():
            self._reader.set_result(None)

    def _fill_a_gap(self, suspected: float | None = None) -> None:
        """It looks twice, since after a stall of our own the frames that came are still on their way up."""
        if self._finished:
            return
        if suspected == self._came:
            self.feed(silence(NO_FRAMES + FRAME_SECONDS, self._rate))
        later, left = asyncio.get_running_loop().call_later, self._came + NO_FRAMES - time.monotonic()
        self._gap = (
            later(left, self._fill_a_gap) if left > 0 else later(FRAME_SECONDS, self._fill_a_gap, self._came)
        )


_due: WeakKeyDictionary[asyncio.AbstractEventLoop, list[Detector]] = WeakKeyDictionary()


def _join_the_next_beat(detector: Detector) -> None:
    loop = asyncio.get_running_loop()
    if (due := _due.get(loop)) is None:
        due = _due[loop] = []
        loop.call_later(BEAT, _beat, loop, context=contextvars.Context())
    due.append(detector)
    detector._is_due = True


def _beat(loop: asyncio.AbstractEventLoop) -> None:
    due = ready = _due.pop(loop)
    try:
        for _ in range(FRAMES_A_BEAT):
            if not (ready := [d for d in ready if d._waiting >= d._needed and d._load_a_frame()]):
                break
            for detector, frame in zip(ready, silero.examine([d._silero for d in ready]), strict=True):
                detector._examined(*frame)
    except Exception as error:  # It is raised again in whoever reads.
        for detector in due:
            detector._fault = error
    for detector in due:
        detector._is_due = False
        if detector._waiting >= detector._needed and not detector._fault:
            _join_the_next_beat(detector)
        elif detector._fault or detector._finished:
            detector._wake()
