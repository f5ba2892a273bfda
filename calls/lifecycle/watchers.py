"""Nudges over the channel layer. One may be lost, so whoever listens also looks at the database."""

import asyncio
import logging
from typing import Any

from channels.layers import get_channel_layer

from flows.base.loops import own_loop

logger = logging.getLogger(__name__)


def watchers(call_id: Any) -> str:
    """The group that gets `call.changed` after each commit, and `call.writing` as a chat's reply streams."""
    return f"call.{call_id}"


def owner(call_id: Any) -> str:
    """The group that is told when the call's inbox has something new."""
    return f"inbox.{call_id}"


async def send(group: str, message: dict[str, Any]) -> None:
    try:
        async with asyncio.timeout(1):
            await get_channel_layer().group_send(group, message)
    except Exception as error:  # No fault of Redis may end a call.
        logger.warning("A nudge to %s was lost: %r", group, error)


async def tell(call_id: Any) -> None:
    await send(watchers(call_id), {"type": "call.changed"})


def tell_now(call_id: Any) -> None:
    """With a new loop for each nudge, a worker would also connect to Redis for each."""
    asyncio.run_coroutine_threadsafe(tell(call_id), own_loop("nudges")).result()
