"""One call's voices, over a cache of fixed lines that every call shares."""

import asyncio
import threading
from collections import OrderedDict
from contextlib import suppress

import numpy as np

from flows.spec.base import base_language
from flows.spec.flow import Flow
from integrations.speech import piper
from integrations.speech.audio import Sound
from integrations.speech.base import Speaker, SpeechFailed
from integrations.speech.providers import Voice, voice_for
from integrations.speech.workers import Urgency

CACHE_BYTES = 128_000_000  # over an hour of phone sound

Key = tuple[str, Voice, int]


class Cache:
    """In memory only, since a line can hold a caller's name. The least recently used goes first."""

    def __init__(self, limit: int = CACHE_BYTES) -> None:
        self._sounds: OrderedDict[Key, np.ndarray] = OrderedDict()
        self._room = limit
        self._lock = threading.Lock()

    def get(self, key: Key) -> np.ndarray | None:
        with self._lock:
            if key in self._sounds:
                self._sounds.move_to_end(key)
            return self._sounds.get(key)

    def put(self, key: Key, samples: np.ndarray) -> None:
        with self._lock:
            if key not in self._sounds:
                self._sounds[key] = samples
                self._room -= samples.nbytes
            while self._room < 0:
                self._room += self._sounds.popitem(last=False)[1].nbytes


cache = Cache()


class Voices:
    def __init__(self, flow: Flow, rate: int) -> None:
        self._flow = flow
        self._rate = rate
        self._speakers: dict[Voice, Speaker] = {}

    async def load(self, language: str) -> None:
        await self._speaker(voice_for(self._flow, language)).load()

    async def say(
        self, text: str, language: str, *, keep: bool, urgency: Urgency = Urgency.NOW
    ) -> np.ndarray:
        """The sentence at this call's rate. Raises SpeechFailed."""
        voice = voice_for(self._flow, language)
        key = (text, voice, self._rate)
        if (samples := cache.get(key)) is None:
            sound = await self._speaker(voice).say(text, urgency)
            samples = await asyncio.to_thread(self._finish, sound)
            if keep:
                cache.put(key, samples)
        return samples

    async def say_without_provider(self, text: str, language: str) -> np.ndarray:
        """For the line after a failure: as it was cached, or else in the built-in voice."""
        with suppress(SpeechFailed):
            if (samples := cache.get((text, voice_for(self._flow, language), self._rate))) is not None:
                return samples
        if not (name := piper.VOICES.get(base_language(language))):
            return await self.say(text, language, keep=False)
        return await asyncio.to_thread(self._finish, await piper.PiperSpeaker(name).say(text))

    async def close(self) -> None:
        for speaker in self._speakers.values():
            await speaker.close()

    def _speaker(self, voice: Voice) -> Speaker:
        if voice not in self._speakers:
            self._speakers[voice] = voice.speaker()
        return self._speakers[voice]

    def _finish(self, sound: Sound) -> np.ndarray:
        """Without the silence at its ends, which would delay the first word and hide when the last ends."""
        samples = sound.at(self._rate).samples
        loud = np.flatnonzero(np.abs(samples) > 0.005)
        margin = self._rate // 50
        return samples[max(0, loud[0] - margin) : loud[-1] + 2 * margin].copy() if loud.size else samples
