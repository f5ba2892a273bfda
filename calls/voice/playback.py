"""Plays what the agent says, sentence by sentence, and knows how much of it the caller has heard."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from calls.live.background import wait_up_to
from calls.voice.recording import Recording
from flows.spec.text import Piece
from integrations.speech.audio import silence
from integrations.speech.base import Urgency
from integrations.speech.saying import Sentence, Splitter
from integrations.speech.transport import Transport

FRAME = 0.02
CHUNK = 0.2
AHEAD = 1.5  # enough to ride out a stall, and far under any carrier's buffer
BREATH = 0.25  # between two sentences
MARK_GRACE = 2.0
LAST_SECOND = 1.0
LETTERS_A_SECOND = 15  # to guess the length of a sentence that isn't all made

Synthesise = Callable[[str, Urgency, bool], AsyncIterator[np.ndarray]]  # given whether it is private


@dataclass
class Take:
    """A sentence's sound, which may still be coming while the start of it plays."""

    sentence: Sentence
    chunks: asyncio.Queue[np.ndarray | None] = field(default_factory=asyncio.Queue)
    seconds: float = 0  # made so far
    is_whole: bool = False
    begins: float = math.inf

    def heard_by(self, now: float) -> str:
        played = min(now - self.begins, self.seconds)
        length = max(self.seconds, 0 if self.is_whole else len(self.sentence.said) / LETTERS_A_SECOND)
        return self.sentence.written if played >= length else self.sentence.up_to(played / length)


@dataclass
class OutgoingSpeech:
    """One line or reply. Its sentences may still be coming while the first ones play."""

    id: int
    splitter: Splitter
    synthesise: Synthesise
    sentences: asyncio.Queue[Sentence | None] = field(default_factory=asyncio.Queue)
    sent: list[Take] = field(default_factory=list)
    written: float = math.inf  # when its first sentence was whole
    begins: float = math.inf
    ends: float = math.inf
    cut: bool = False
    is_private: bool = False  # it is neither cached nor recorded
    marked: asyncio.Event = field(default_factory=asyncio.Event)

    def add(self, piece: Piece | None) -> None:
        """None is the end."""
        self.is_private |= bool(piece and piece.private)
        for sentence in self.splitter.feed(piece) if piece else (*self.splitter.finish(), None):
            self.written = min(self.written, time.monotonic())
            self.sentences.put_nowait(sentence)

    def heard_by(self, now: float) -> str:
        return "".join(take.heard_by(now) for take in self.sent if now >= take.begins).strip()

    def timing_of(self, began: float, ended: float) -> Literal["before", "during", "end"]:
        """When the caller's words came, against this speech."""
        if began < self.begins and ended < self.ends:
            return "before"
        return "end" if ended >= self.ends - LAST_SECOND else "during"


class Playback:
    """The far end plays in real time, so a clock says where it has got to, and a mark confirms the end."""

    def __init__(self, transport: Transport, recording: Recording | None) -> None:
        self._transport = transport
        self.copies = [recording] if recording else []  # and one for staff, while they listen in
        self._until = -math.inf  # when all that was sent will have played

    async def play(self, speech: OutgoingSpeech, on_first_sound: Callable[[], None]) -> None:
        """Returns when the caller has heard it all. Raises SpeechFailed, once what came before has played."""
        takes: asyncio.Queue[Take | None] = asyncio.Queue()
        making = asyncio.create_task(self._make(speech, takes))
        try:
            while take := await takes.get():
                takes.task_done()
                await self._send(speech, take, on_first_sound)
            if making.exception():
                await asyncio.sleep(max(0, self._until - time.monotonic()))
                await making
        finally:
            making.cancel()
        speech.ends = max(self._until, time.monotonic())
        await self._transport.mark(str(speech.id))
        length = max(0, speech.ends - speech.begins)
        # If the mark is lost, the sound is long over by then.
        if await wait_up_to(speech.ends - time.monotonic() + MARK_GRACE + length / 10, speech.marked):
            speech.ends = self._until = time.monotonic()

    async def clear(self) -> None:
        now = time.monotonic()
        for copy in self.copies:
            copy.agent_stops(now)
        self._until = min(self._until, now)
        await self._transport.clear()

    async def _make(self, speech: OutgoingSpeech, takes: asyncio.Queue[Take | None]) -> None:
        """It keeps one sentence ahead of the one that is being sent."""
        try:
            urgency = Urgency.NOW
            while sentence := await speech.sentences.get():
                takes.put_nowait(take := Take(sentence))
                try:
                    if not sentence.said:
                        take.chunks.put_nowait(silence(0, 1))
                    else:
                        async for samples in speech.synthesise(sentence.said, urgency, speech.is_private):
                            take.seconds += len(samples) / self._transport.rate
                            take.chunks.put_nowait(samples)
                    take.is_whole, urgency = True, Urgency.SOON
                finally:
                    take.chunks.put_nowait(None)
                await takes.join()
        finally:
            takes.put_nowait(None)

    async def _send(self, speech: OutgoingSpeech, take: Take, on_first_sound: Callable[[], None]) -> None:
        if (samples := await take.chunks.get()) is None:
            return
        rate, at = self._transport.rate, max(self._until, time.monotonic())
        breath = max(0, self._until + BREATH - at)
        take.begins = at + breath
        speech.sent.append(take)
        if speech.begins == math.inf:
            speech.begins = take.begins
            on_first_sound()
        rest = await self._send_frames(speech, np.concatenate([silence(breath, rate), samples]))
        while (samples := await take.chunks.get()) is not None:
            take.begins += max(0, time.monotonic() - max(self._until, at))  # A late chunk leaves a gap.
            rest = await self._send_frames(speech, np.concatenate([rest, samples]))
        await self._send_frames(speech, np.pad(rest, (0, -len(rest) % round(FRAME * rate))))

    async def _send_frames(self, speech: OutgoingSpeech, samples: np.ndarray) -> np.ndarray:
        """Gives back the end, which is less than a frame."""
        rate = self._transport.rate
        size, whole = round(CHUNK * rate), len(samples) - len(samples) % round(FRAME * rate)
        for start in range(0, whole, size):
            await asyncio.sleep(max(0, self._until - AHEAD - time.monotonic()))
            chunk, at = samples[start : min(start + size, whole)], max(self._until, time.monotonic())
            for copy in () if speech.is_private else self.copies:
                copy.agent(chunk, at)
            self._until = at + len(chunk) / rate
            await self._transport.send(chunk)
        return samples[whole:]
