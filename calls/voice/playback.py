"""Plays what the agent says, sentence by sentence, and knows how much of it the caller has heard."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from calls.voice.recording import Recording
from flows.spec.text import Piece
from integrations.speech.audio import silence
from integrations.speech.saying import Sentence, Splitter
from integrations.speech.transport import Transport
from integrations.speech.workers import Urgency

FRAME = 0.02
CHUNK = 0.2
AHEAD = 1.5  # enough to ride out a stall, and far under any carrier's buffer
BREATH = 0.25  # between two sentences
MARK_GRACE = 2.0
LAST_SECOND = 1.0

Synthesise = Callable[[str, Urgency], Awaitable[np.ndarray]]


@dataclass
class Speech:
    """One line or reply. Its sentences may still be coming while the first ones play."""

    id: int
    splitter: Splitter
    synthesise: Synthesise
    sentences: asyncio.Queue[Sentence | None] = field(default_factory=asyncio.Queue)
    sent: list[tuple[Sentence, float, float]] = field(default_factory=list)  # with when each starts and ends
    written: float = math.inf  # when its first sentence was whole
    begins: float = math.inf
    ends: float = math.inf
    cut: bool = False
    marked: asyncio.Event = field(default_factory=asyncio.Event)

    def add(self, piece: Piece | None) -> None:
        """None is the end."""
        for sentence in self.splitter.feed(piece) if piece else (*self.splitter.finish(), None):
            self.written = min(self.written, time.monotonic())
            self.sentences.put_nowait(sentence)

    def heard_by(self, now: float) -> str:
        return "".join(
            sentence.written if now >= end else sentence.up_to((now - start) / (end - start))
            for sentence, start, end in self.sent
            if now >= start
        ).strip()

    def timing_of(self, began: float, ended: float) -> Literal["before", "during", "end"]:
        """When the caller's words came, against this speech."""
        if began < self.begins and ended < self.ends:
            return "before"
        return "end" if ended >= self.ends - LAST_SECOND else "during"


class Playback:
    """The far end plays in real time, so a clock says where it has got to, and a mark confirms the end."""

    def __init__(self, transport: Transport, recording: Recording | None) -> None:
        self._transport = transport
        self._recording = recording
        self._until = -math.inf  # when all that was sent will have played

    async def play(self, speech: Speech, on_first_sound: Callable[[], None]) -> None:
        """Returns when the caller has heard it all. Raises SpeechFailed, once what came before has played."""
        coming = asyncio.create_task(self._make(speech, Urgency.NOW))
        try:
            while made := await self._when_made(coming):
                coming = asyncio.create_task(self._make(speech, Urgency.SOON))
                await self._send(speech, *made, on_first_sound)
        finally:
            coming.cancel()
        speech.ends = max(self._until, time.monotonic())
        await self._transport.mark(str(speech.id))
        length = max(0, speech.ends - speech.begins)
        try:
            async with asyncio.timeout(speech.ends - time.monotonic() + MARK_GRACE + length / 10):
                await speech.marked.wait()
        except TimeoutError:
            return  # The mark was lost, and the sound is long over.
        speech.ends = self._until = time.monotonic()

    async def clear(self) -> None:
        now = time.monotonic()
        if self._recording:
            self._recording.agent_stops(now)
        self._until = min(self._until, now)
        await self._transport.clear()

    async def _make(self, speech: Speech, urgency: Urgency) -> tuple[Sentence, np.ndarray] | None:
        if (sentence := await speech.sentences.get()) is None:
            return None
        return sentence, await speech.synthesise(sentence.said, urgency) if sentence.said else silence(0, 1)

    async def _when_made(
        self, coming: asyncio.Task[tuple[Sentence, np.ndarray] | None]
    ) -> tuple[Sentence, np.ndarray] | None:
        await asyncio.wait([coming])
        if coming.exception():
            await asyncio.sleep(max(0, self._until - time.monotonic()))
        return coming.result()

    async def _send(
        self, speech: Speech, sentence: Sentence, samples: np.ndarray, on_first_sound: Callable[[], None]
    ) -> None:
        rate, now = self._transport.rate, time.monotonic()
        at = max(self._until, now)
        breath = max(0, self._until + BREATH - at)
        speech.sent.append((sentence, at + breath, at + breath + len(samples) / rate))
        if speech.begins == math.inf:
            speech.begins = at + breath
            on_first_sound()
        samples = np.concatenate([silence(breath, rate), samples])
        samples = np.pad(samples, (0, -len(samples) % round(FRAME * rate)))
        size = round(CHUNK * rate)
        for start in range(0, len(samples), size):
            await asyncio.sleep(max(0, at - AHEAD - time.monotonic()))
            chunk, at = samples[start : start + size], max(at, time.monotonic())
            if self._recording:
                self._recording.agent(chunk, at)
            at = self._until = at + len(chunk) / rate
            await self._transport.send(chunk)
