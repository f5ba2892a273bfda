"""A caller with a real voice, on a phone line that is only a queue."""

import asyncio
import time
from functools import cache

import numpy as np

from integrations.speech.audio import PHONE_RATE, Sound, over_the_phone, silence
from integrations.speech.builtin import piper
from integrations.speech.transport import Audio, Closed, Key, Marked, TransferFailed

VOICE = "en_US-john-medium"
BYE = {"id": "bye", "kind": "end", "line": "Bye."}
LISTEN = {"id": "listen", "kind": "line", "paths": [{"to": "bye", "when": "always"}]}


@cache
def spoken(text, voice=VOICE):
    """The same sound on every run, ending with its last word."""
    from piper import SynthesisConfig

    steady = SynthesisConfig(noise_scale=0, noise_w_scale=0, volume=0.5)
    chunks = list(piper.load(voice).synthesize(text, steady))
    samples = np.concatenate([chunk.audio_float_array for chunk in chunks])
    loud = np.flatnonzero(np.abs(samples) > 0.02)
    return Sound(samples[: loud[-1]], chunks[0].sample_rate)


async def until(condition, seconds=60):
    async with asyncio.timeout(seconds):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)


class Caller:
    """A transport. It plays what it is sent in real time, and sends nothing while it is quiet."""

    rate = PHONE_RATE

    def __init__(self, *, returns_marks=True, person_answers=True):
        self.incoming = asyncio.Queue()
        self.received = []
        self.lines = 0  # heard to their end
        self.cleared = 0
        self.transfers = []
        self.hung_up_at = None
        self.playing_until = 0
        self._marks = []
        self._returns_marks = returns_marks
        self._person_answers = person_answers

    async def say(self, *parts):
        """Each part is words, a pause in seconds, or samples."""
        sounds = [await asyncio.to_thread(self._sound_of, part) for part in parts]
        samples, began = np.concatenate(sounds).astype(np.float32), time.monotonic()
        for start in range(0, len(samples), 160):
            await asyncio.sleep(began + start / self.rate - time.monotonic())
            self.incoming.put_nowait(Audio(samples[start : start + 160]))

    def press(self, keys):
        for key in keys:
            self.incoming.put_nowait(Key(key))

    def leave(self, fault=""):
        self.incoming.put_nowait(Closed(fault))

    async def hears(self, lines):
        await until(lambda: self.lines >= lines)

    def _sound_of(self, part):
        if isinstance(part, str):
            return over_the_phone(spoken(part)).samples
        return part if isinstance(part, np.ndarray) else silence(part, self.rate)

    async def receive(self):
        return await self.incoming.get()

    async def send(self, samples):
        assert len(samples) % 160 == 0 and self.playing_until < time.monotonic() + 2
        self.received.append(samples)
        self.playing_until = max(self.playing_until, time.monotonic()) + len(samples) / self.rate

    async def mark(self, name):
        def played():
            self.lines += 1
            if self._returns_marks:
                self.incoming.put_nowait(Marked(name))

        self._marks.append(
            asyncio.get_running_loop().call_later(self.playing_until - time.monotonic(), played)
        )

    async def clear(self):
        self.cleared += 1
        self.playing_until = 0
        for mark in self._marks:
            mark.cancel()

    async def transfer(self, transfer):
        self.transfers.append(transfer.number)
        if not self._person_answers:
            raise TransferFailed("The line was busy.")

    async def hang_up(self):
        assert self.hung_up_at is None
        self.hung_up_at = time.monotonic()
