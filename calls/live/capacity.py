"""Whether this server takes another voice call. Better one caller turned away than every call choppy."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings

from calls.live import metrics

STOPPING = "This server is stopping. Please try again."
FULL = "All our lines are busy. Please try again in a minute."

stopping = False
_lines: list[Any] = []  # A call is here twice while a second socket waits for it.


def live() -> int:
    return len(_lines)


def refusal() -> str:
    """Why a new call can't be taken, fit for the caller; empty if it can. A call under way is never asked."""
    if stopping:
        metrics.refused.labels("stopping").inc()
        return STOPPING
    if 0 < settings.CALLPATH_MAX_LIVE_CALLS <= live():
        metrics.refused.labels("full").inc()
        return FULL
    return ""


@contextmanager
def holding(call_id: Any) -> Iterator[None]:
    _lines.append(call_id)
    try:
        yield
    finally:
        _lines.remove(call_id)


metrics.voice_calls.set_function(live)
