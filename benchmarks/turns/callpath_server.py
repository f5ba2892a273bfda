"""`callpath` itself, with the streaming speech stand-ins as a provider."""

import asyncio
import os
import random
from collections.abc import AsyncGenerator, AsyncIterator, Callable

import numpy as np

from benchmarks.turns import speech_pace
from integrations.speech.audio import LISTENING_RATE, Sound
from integrations.speech.base import Hint, Listener, Session, Speaker, SpeechProvider, Urgency, Voice, Words


class Turn:
    """An update lacks the last word while it is being said."""

    def __init__(self) -> None:
        self._seconds, self._due = 0.0, random.uniform(0, speech_pace.UPDATES_EVERY)
        self._has_spoken = False
        self._updates: asyncio.Queue[tuple[float, bool]] = asyncio.Queue()

    def add(self, frame: np.ndarray, *, is_speech: bool) -> None:
        self._seconds += len(frame) / LISTENING_RATE
        self._has_spoken = self._has_spoken or is_speech
        if self._seconds >= self._due:
            self._due += speech_pace.UPDATES_EVERY
            if self._has_spoken:
                self._updates.put_nowait((self._seconds, is_speech))

    async def partials(self) -> AsyncIterator[Words]:
        while True:
            seconds, is_speech = await self._updates.get()
            text = await speech_pace.last_words()
            yield Words(text.rpartition(" ")[0] if is_speech else text, seconds)

    async def final(self, hint: Hint) -> Words:
        return Words(await speech_pace.last_words(), self._seconds)


class StandIn(SpeechProvider, Listener, Speaker):
    def listener(self, model: str, languages: tuple[str, ...]) -> Listener:
        return self

    def voice(self, wanted: Voice) -> Voice:
        return wanted

    def speaker(self, voice: Voice) -> Speaker:
        return self

    def listen(self, hint: Hint, pace: Callable[[], float]) -> Session:
        return Turn()

    async def say(self, text: str, urgency: Urgency = Urgency.NOW) -> AsyncGenerator[Sound, None]:
        async for samples in speech_pace.sound_of(text):
            yield Sound(samples, speech_pace.RATE)


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    from django.conf import settings

    from config.cli import main

    settings.CALLPATH_SPEECH_PROVIDERS["stand_in"] = "benchmarks.turns.callpath_server.StandIn"
    main()
