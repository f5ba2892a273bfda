"""A cancelled task keeps its traceback until someone asks, and so every object that its frames held.

One of those usually holds the task, and then only a search for garbage frees them.
"""

import asyncio
from contextlib import suppress
from typing import Any


def free_on(loop: asyncio.AbstractEventLoop) -> None:
    loop.set_task_factory(_task)


def _task(loop: asyncio.AbstractEventLoop, work: Any, **options: Any) -> asyncio.Task[Any]:
    task = asyncio.Task(work, loop=loop, **options)
    task.add_done_callback(_drop_traceback)
    return task


def _drop_traceback(task: asyncio.Task[Any]) -> None:
    if task.cancelled():
        with suppress(asyncio.CancelledError):
            task.result()
