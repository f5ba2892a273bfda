"""Running the built-in models off the event loop, and never waiting for them without end."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from calls.understanding.builtin import deciding
from integrations.llm import ModelFailed

T = TypeVar("T")

# Longer than an LLM is given: on a busy machine a late decision is better than none.
SECONDS = 15
# The first use may have to download the model.
FIRST_SECONDS = 600

_loaded = threading.Event()
models = ThreadPoolExecutor(8, "models")
# Apart, so that an opt-out never queues behind other calls' decisions.
spotting = ThreadPoolExecutor(4, "spotting")


def load() -> None:
    if not _loaded.is_set():
        deciding.load()
        _loaded.set()


async def run(work: Callable[[], T], pool: ThreadPoolExecutor = models, seconds: float | None = None) -> T:
    seconds = seconds or (SECONDS if _loaded.is_set() else FIRST_SECONDS)
    try:
        async with asyncio.timeout(seconds):
            return await asyncio.wrap_future(pool.submit(work))
    except TimeoutError:
        raise ModelFailed(f"The built-in model didn't answer within {seconds} s.") from None
