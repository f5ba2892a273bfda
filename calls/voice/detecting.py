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
from integrations.speech.silero import FRAME, FRAME_SECONDS, Silero

BEAT = 0.008
FRAMES_A_BEAT = 4  # of one call, so that its backlog doesn't hold up the others
QUIET_FRAMES = 8  # that may wait to be read, while nobody is speaking
NO_FRAMES = 0.25  # Some carriers send nothing while the caller is quiet.
BACKLOG_SECONDS = 120


class Frame(NamedTuple):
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
        self._came = time.monotonic()
        self._frames: deque[Frame] = deque()
        self._reader: asyncio.Future[None] | None = None
        self._is_urgent = self._finished = False
        self._gap: asyncio.TimerHandle | None = None
        self._fault: Exception | None = None

    def feed(self, samples: np.ndarray) -> None:
        self._came = time.monotonic()
        backlog = self._waiting / self._rate + len(self._frames) * FRAME_SECONDS
        if backlog < BACKLOG_SECONDS and len(samples) and not self._finished:
            self._sound.append(samples)
            self._waiting += len(samples)
            if self._has_a_frame:
                _join_the_next_beat(self)

    def finish(self) -> None:
        """No more sound will come."""
        self._finished = True
        if self._gap:
            self._gap.cancel()
        self._wake()

    async def read(self, *, urgent: bool) -> Frame | None:
        """The next frame, or None after the last. Unless it is `urgent`, a quiet one may come late."""
        if self._gap is None:
            self._fill_a_gap()
        while not (self._frames or self._fault or (self._finished and not self._has_a_frame)):
            self._is_urgent, self._reader = urgent, asyncio.get_running_loop().create_future()
            await self._reader
        if self._fault:
            raise self._fault
        return self._frames.popleft() if self._frames else None

    @property
    def _has_a_frame(self) -> bool:
        return self._waiting * LISTENING_RATE >= self._silero.lacks * self._rate

    def _load_a_frame(self) -> bool:
        """A resampler holds a little back, so there may be none after all."""
        while self._silero.lacks > 0 and self._sound:
            samples = self._sound.popleft()
            if len(samples) > self._rate:
                self._sound.appendleft(samples[self._rate :])
                samples = samples[: self._rate]
            self._waiting -= len(samples)
            self._silero.add(self._resampler.feed(samples))
        return self._silero.lacks <= 0

    def _examined(self, samples: np.ndarray, chance: float) -> None:
        behind = self._waiting / self._rate + (FRAME - self._silero.lacks) / LISTENING_RATE
        self._frames.append(Frame(samples, chance, self._came - behind))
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


_due: WeakKeyDictionary[asyncio.AbstractEventLoop, set[Detector]] = WeakKeyDictionary()


def _join_the_next_beat(detector: Detector) -> None:
    loop = asyncio.get_running_loop()
    if (due := _due.get(loop)) is None:
        due = _due[loop] = set()
        loop.call_later(BEAT, _beat, loop, context=contextvars.Context())
    due.add(detector)


def _beat(loop: asyncio.AbstractEventLoop) -> None:
    due = ready = list(_due.pop(loop))
    try:
        for _ in range(FRAMES_A_BEAT):
            if not (ready := [each for each in ready if each._has_a_frame and each._load_a_frame()]):
                break
            for detector, frame in zip(ready, silero.examine([each._silero for each in ready]), strict=True):
                detector._examined(*frame)
    except Exception as error:  # It is raised again in whoever reads.
        for detector in due:
            detector._fault = error
    for detector in due:
        if detector._fault or detector._finished:
            detector._wake()
        if detector._has_a_frame and not detector._fault:
            _join_the_next_beat(detector)
