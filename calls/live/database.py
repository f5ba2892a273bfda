"""Queries from the event loop, on threads of their own, so that one slow query stalls no other call."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from channels.db import database_sync_to_async
from django.db import InterfaceError, OperationalError

P = ParamSpec("P")
T = TypeVar("T")

AWAY = (OperationalError, InterfaceError)  # It is restarting, or can't be reached.


class Threads:
    """Awaiting a call of this runs work that may query the database."""

    def __init__(self, count: int, name: str) -> None:
        self._pool = ThreadPoolExecutor(count, thread_name_prefix=name)

    async def __call__(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await database_sync_to_async(work, thread_sensitive=False, executor=self._pool)(
            *args, **kwargs
        )


query = Threads(8, "call-database")
