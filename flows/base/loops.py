"""Event loops on threads of their own, so that all of a process's threads can share connections."""

import asyncio
import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from flows.base import cancelled_tasks

Loop = asyncio.AbstractEventLoop

_starting = threading.Lock()


def own_loop(name: str, make: Callable[[], Loop] = asyncio.new_event_loop) -> Loop:
    with _starting:
        return _started(name, make, os.getpid())  # A forked worker doesn't inherit the thread.


@cache
def _started(name: str, make: Callable[[], Loop], pid: int) -> Loop:
    cancelled_tasks.free_on(loop := make())
    loop.set_default_executor(ThreadPoolExecutor(64, name))  # Looking up a slow name holds a thread.
    threading.Thread(target=loop.run_forever, name=name, daemon=True).start()
    return loop
