"""Tasks that run beside a call or a socket, and waits that may run out."""

import asyncio
import contextvars
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import Any

_under_way: set[asyncio.Task[None]] = set()


def in_background(work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
    """It outlives whoever starts it: a client that goes away mustn't cut a turn short."""
    task = asyncio.create_task(work, context=contextvars.Context())
    _under_way.add(task)
    task.add_done_callback(_under_way.discard)
    return task


@asynccontextmanager
async def beside(work: Coroutine[Any, Any, None]) -> AsyncIterator[None]:
    """Run this for as long as the block runs. If it fails, so does the block."""
    try:
        async with asyncio.TaskGroup() as group:
            task = group.create_task(work)
            yield
            task.cancel()
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None


async def wait_up_to(seconds: float, event: asyncio.Event) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            return await event.wait()
    return False
