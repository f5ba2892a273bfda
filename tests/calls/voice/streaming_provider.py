"""A speech provider that streams both ways."""

import asyncio
from uuid import uuid4

import numpy as np
import pytest

from integrations.speech.audio import Sound
from integrations.speech.base import Listener, Speaker, SpeechFailed, SpeechProvider, Words

SENTENCE = "We open at nine on every day of the week."
CHUNK = Sound((0.3 * np.cos(2 * np.pi * 500 * np.arange(8_032) / 16_000)).astype(np.float32), 16_000)


class Turn:
    """It knows one more word for each five frames of speech."""

    def __init__(self, words):
        self.words, self.frames, self.voiced, self.updates = words.split(), 0, 0, asyncio.Queue()

    def add(self, frame, *, is_speech):
        self.frames += 1
        self.voiced += is_speech
        if is_speech and self.voiced % 5 == 0:
            self.updates.put_nowait(Words(" ".join(self.words[: self.voiced // 5]), self.frames * 0.032))

    async def partials(self):
        while True:
            yield await self.updates.get()

    async def final(self, hint):
        self.hint = hint
        return Words(" ".join(self.words), self.frames * 0.032, alternatives=("Yet.",))


class Stream(Listener, Speaker):
    """The second and last chunk of SENTENCE waits for `go_on`."""

    def __init__(self):
        self.words, self.turns, self.go_on = "Yes.", [], asyncio.Event()
        self.begun = self.ended = 0
        self.breaks = False

    def listen(self, hint, pace):
        self.turns.append(Turn(self.words))
        return self.turns[-1]

    async def say(self, text, urgency=None):
        if text != SENTENCE:
            yield CHUNK
            return
        self.begun += 1
        try:
            yield CHUNK
            await self.go_on.wait()
            if self.breaks:
                raise SpeechFailed("The stream broke.")
            yield CHUNK
        finally:
            self.ended += 1


class Streaming(SpeechProvider):
    stream = None

    def listener(self, model, languages):
        return self.stream

    def voice(self, wanted):
        return wanted

    def speaker(self, voice):
        return self.stream


@pytest.fixture
def stream(settings, monkeypatch, _models_loaded_and_steady):
    monkeypatch.setitem(settings.CALLPATH_SPEECH_PROVIDERS, "streaming", f"{__name__}.Streaming")
    monkeypatch.setattr(Streaming, "stream", Stream())
    settings.CALLPATH_LISTEN_PROVIDER = settings.CALLPATH_SPEAK_PROVIDER = "streaming"
    settings.CALLPATH_VOICES = {"en": uuid4().hex}  # So that nothing is cached yet.
    return Streaming.stream
