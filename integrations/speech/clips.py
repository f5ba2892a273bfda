"""Listening for a provider that takes only whole clips: the turn is transcribed again as it grows."""

import asyncio
from abc import abstractmethod
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from integrations.speech.audio import LISTENING_RATE, Sound
from integrations.speech.base import Hint, Listener, Session, SpeechFailed, Urgency, Words
from integrations.speech.silero import FRAME_SECONDS

GLANCE_FRAMES = round(6 / FRAME_SECONDS)  # A partial is of the turn's last seconds alone.


def recites(text: str, terms: tuple[str, ...]) -> bool:
    """Given a noise, a model that was prompted with a list may go on with the list."""
    return len(terms) > 1 and ", ".join(terms[:3]).casefold() in text.casefold()


class ClipListener(Listener):
    @abstractmethod
    async def hear(self, sound: Sound, hint: Hint, urgency: Urgency = Urgency.NOW) -> str:
        """The words in a clip, which are none for a noise."""

    def listen(self, hint: Hint, pace: Callable[[], float]) -> Session:
        return ClipSession(self, hint.language, pace)


class ClipSession:
    def __init__(self, listener: ClipListener, language: str, pace: Callable[[], float]) -> None:
        self._listener, self._language, self._pace = listener, language, pace
        self._frames: list[np.ndarray] = []
        self._unheard = 0.0  # the seconds of speech since the last glance
        self._due = asyncio.Event()

    def add(self, frame: np.ndarray, *, is_speech: bool) -> None:
        self._frames.append(frame)
        self._unheard += FRAME_SECONDS * is_speech
        if is_speech and self._unheard >= self._pace():
            self._due.set()

    async def partials(self) -> AsyncIterator[Words]:
        while await self._due.wait():
            self._unheard = 0
            with suppress(SpeechFailed):  # The next glance may work.
                # With no hint: half a word, led by a prompt, would come out as an answer.
                yield await self._words(self._frames[-GLANCE_FRAMES:], Hint(self._language), Urgency.SOON)
            self._due.clear()

    async def final(self, hint: Hint) -> Words:
        return await self._words(self._frames, replace(hint, terms=self._listener.key_terms), Urgency.NOW)

    async def _words(self, frames: list[np.ndarray], hint: Hint, urgency: Urgency) -> Words:
        sound = Sound(np.concatenate(frames), LISTENING_RATE)
        return Words(await self._listener.hear(sound, hint, urgency), sound.seconds)
