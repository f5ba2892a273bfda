"""How the streaming speech stand-ins behave, for every contender. It runs in Pipecat's venv too."""

import asyncio
import os
from collections.abc import AsyncIterator
from pathlib import Path

import numpy as np

PAUSE = 0.55  # that ends a turn
ASKED_AFTER = 0.2  # seconds of quiet, when each contender asks its listener for the last words
UPDATES_EVERY = 0.25  # seconds of sound, when it gives the words so far unasked
LAST_WORDS = 0.1  # seconds that it takes to give either
FIRST_SOUND = 0.1
RATE = 16_000
CHUNK_SECONDS, CHARACTERS_A_CHUNK = 0.1, 8  # a quick talker, so that a run is short
TONE = (0.3 * np.cos(np.arange(round(RATE * CHUNK_SECONDS)) * np.pi / 16)).astype(np.float32)


async def last_words() -> str:
    """The caller leaves them in a file, so that no contender's listener is better than another's."""
    await asyncio.sleep(LAST_WORDS)
    return Path(os.environ["CALLERS_WORDS"]).read_text()  # noqa: ASYNC240


async def sound_of(text: str) -> AsyncIterator[np.ndarray]:
    await asyncio.sleep(FIRST_SOUND)
    for _ in range(0, len(text), CHARACTERS_A_CHUNK):
        yield TONE
        await asyncio.sleep(CHUNK_SECONDS / 5)
