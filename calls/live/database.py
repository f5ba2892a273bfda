"""Queries from the event loop, on threads of their own, so that one slow query stalls no other call."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from channels.db import database_sync_to_async

P = ParamSpec("P")
T = TypeVar("T")

_threads = ThreadPoolExecutor(8, thread_name_prefix="call-database")


async def query(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    return await database_sync_to_async(work, thread_sensitive=False, executor=_threads)(*args, **kwargs)
