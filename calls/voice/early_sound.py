"""The sound of a speech's first sentence, made before it is known that the speech will be said."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from calls.live.line import Rehearsal
from flows.spec.text import Piece
from integrations.speech.base import SpeechFailed
from integrations.speech.saying import Splitter
from integrations.speech.voices import Voices

MOST = 8


@dataclass
class Made:
    task: asyncio.Task[None] = field(init=False)
    chunks: asyncio.Queue[np.ndarray | SpeechFailed | None] = field(default_factory=asyncio.Queue)

    async def play(self) -> AsyncIterator[np.ndarray]:
        try:
            while (chunk := await self.chunks.get()) is not None:
                if isinstance(chunk, SpeechFailed):
                    raise chunk
                yield chunk
        finally:
            self.task.cancel()


class EarlySound:
    """It is found again by its words alone, so a wrong guess can never be played."""

    def __init__(
        self, voices: Voices, start: Callable[[Coroutine[Any, Any, None]], asyncio.Task[None]]
    ) -> None:
        self._voices, self._start = voices, start
        self._made: dict[tuple[str, str], Made] = {}

    def rehearse(self, language: str, *, fixed: bool) -> Rehearsal:
        splitter, is_over = Splitter(language, is_streamed=not fixed), False

        def add(piece: Piece | None) -> None:
            nonlocal is_over
            # A voice gets a private value only once the caller has earned it.
            is_over = is_over or bool(piece and piece.private)
            if not is_over and (found := splitter.feed(piece) if piece else splitter.finish()):
                is_over = True
                self._make(found[0].said, language, keep=fixed)

        return add

    def take(self, text: str, language: str) -> AsyncIterator[np.ndarray] | None:
        """A speech has begun, so all the others are given up."""
        found = self._made.pop((text, language), None)
        while self._made:
            self._made.popitem()[1].task.cancel()
        return found.play() if found else None

    def _make(self, text: str, language: str, *, keep: bool) -> None:
        key, made = (text, language), Made()
        if not text or key in self._made:
            return

        async def run() -> None:
            try:
                async for chunk in self._voices.say(text, language, keep=keep):
                    made.chunks.put_nowait(chunk)
            except SpeechFailed as failure:
                made.chunks.put_nowait(failure)
                if self._made.get(key) is made:
                    del self._made[key]
            finally:
                made.chunks.put_nowait(None)

        if len(self._made) == MOST:
            self._made.pop(next(iter(self._made))).task.cancel()
        made.task, self._made[key] = self._start(run()), made
