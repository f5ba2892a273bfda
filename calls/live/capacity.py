"""Whether this server takes another voice call. Better one caller turned away than every call choppy."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from django.conf import settings

from calls.live import metrics

STOPPING = "This server is stopping. Please try again."
FULL = "All our lines are busy. Please try again in a minute."
MOST_CALLS = 100  # on remote speech, with no limit set


@dataclass(eq=False)
class Seat:
    call_id: Any
    share: float = 0  # of this machine, that its speech takes


stopping = False
_last_share = 0.0  # The next call is taken to be like the last, until its flow is known.
_lines: list[Seat] = []  # A call is here twice while a second socket waits for it.


def live() -> int:
    return len(_lines)


def limit() -> int:
    """The most calls like those under way, or 0 for no limit."""
    if settings.CALLPATH_MAX_LIVE_CALLS is not None:
        return int(settings.CALLPATH_MAX_LIVE_CALLS)
    shares = [place.share for place in list(_lines)] or [_last_share]
    return max(1, round(len(shares) / sum(share + 1 / MOST_CALLS for share in shares)))


def refusal() -> str:
    """Why a new call can't be taken, fit for the caller; empty if it can. A call under way is never asked."""
    if stopping:
        metrics.refused.labels("stopping").inc()
        return STOPPING
    if 0 < limit() <= live():
        metrics.refused.labels("full").inc()
        return FULL
    return ""


@contextmanager
def holding(call_id: Any) -> Iterator[Seat]:
    global _last_share
    _lines.append(place := Seat(call_id, _lines[-1].share if _lines else _last_share))
    try:
        yield place
    finally:
        _lines.remove(place)
        _last_share = place.share


metrics.voice_calls.set_function(live)
