"""Queries from the event loop, on threads of their own, so that one slow query stalls no other call."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from channels.db import database_sync_to_async
from django.db import connection

P = ParamSpec("P")
T = TypeVar("T")

_threads = ThreadPoolExecutor(8, thread_name_prefix="call-database")


async def query(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    def run() -> T:
        try:
            return work(*args, **kwargs)
        finally:
            # SQLite has no pool, and opening its file again costs more than most queries.
            if connection.vendor == "sqlite":
                connection.close_at = None

    return await database_sync_to_async(run, thread_sensitive=False, executor=_threads)()
