"""What starts and stops with the server."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any

from channels.layers import get_channel_layer
from django.conf import settings

from calls.live import metrics
from calls.phone.rehearsal.stage import use_this_loop
from config import health
from config.runtime.embedded import EmbeddedCelery
from flows.base import cancelled_tasks

logger = logging.getLogger(__name__)


@asynccontextmanager
async def running() -> AsyncIterator[None]:
    async with AsyncExitStack() as stack:
        # Its backend is slow to import, and the first call would wait for that.
        get_channel_layer()
        cancelled_tasks.free_on(asyncio.get_running_loop())
        health.preload()
        stack.callback(asyncio.create_task(metrics.watch_the_loop()).cancel)
        await use_this_loop()
        if settings.CALLPATH_EMBEDDED_WORKER:
            celery = EmbeddedCelery()
            await asyncio.to_thread(celery.start)
            stack.push_async_callback(asyncio.to_thread, celery.stop)
        yield


async def lifespan(
    scope: dict[str, Any], receive: Callable[[], Awaitable[Any]], send: Callable[[Any], Awaitable[None]]
) -> None:
    phase = "startup"
    await receive()
    try:
        async with running():
            await send({"type": "lifespan.startup.complete"})
            await receive()
            phase = "shutdown"
    except Exception as error:  # The server must be told, or it would carry on half started.
        logger.exception("The server's %s failed.", phase)
        await send({"type": f"lifespan.{phase}.failed", "message": str(error)})
    else:
        await send({"type": "lifespan.shutdown.complete"})
