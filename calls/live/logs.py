"""Which call a log line is about. Tasks and queries that a call starts inherit it."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

current_call: ContextVar[str] = ContextVar("current_call", default="")


@contextmanager
def about(call_id: Any) -> Iterator[None]:
    before = current_call.set(str(call_id))
    try:
        yield
    finally:
        current_call.reset(before)
