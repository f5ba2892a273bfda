"""A frame carries the time when it was sent, and a server notes its delay once it has examined it.

Both contenders' servers import this, so it needs nothing but numpy.
"""

import gc
import json
import os
import signal
import time
from pathlib import Path

import numpy as np

# Tenths of a millisecond, as seven samples of 0 to 15 of μ-law's smallest steps, which a room drowns.
PLACES, STEP = 16 ** np.arange(7), 8
WRAP = 16**7
SAMPLED = 5  # one in five, so that the stopwatch costs little

_notes: list[tuple[np.ndarray, float, float]] = []
_seen, _search_began = 0, 0.0
_pauses: list[float] = []  # in processor time, which other work on the machine disturbs little


def stamp() -> bytes:
    now = int(time.monotonic() * 10_000)
    return bytes(255 - (now >> shift & 15) for shift in range(0, 28, 4))


def note(samples: np.ndarray, scale: float) -> None:
    """`samples` times `scale` are a frame's 16-bit values."""
    global _seen
    if (_seen := _seen + 1) % SAMPLED == 0:
        _notes.append((samples[:7].copy(), scale, time.monotonic()))


def _time_a_search(phase: str, _: object) -> None:
    global _search_began
    if phase == "start":
        _search_began = time.thread_time()
    else:
        _pauses.append(time.thread_time() - _search_began)


def start() -> None:
    """Keeps to $CORES. SIGUSR1 starts a stretch, and SIGUSR2 writes its delays to $DELAYS, in ms."""
    os.sched_setaffinity(0, map(int, os.environ["CORES"].split()))
    gc.callbacks.append(_time_a_search)
    signal.signal(signal.SIGUSR1, lambda *_: (_notes.clear(), _pauses.clear()))
    signal.signal(signal.SIGUSR2, lambda *_: _write(Path(os.environ["DELAYS"])))


def _write(path: Path) -> None:
    pause = max(_pauses, default=0) * 1000
    times = [(int(first.astype(float) * scale / STEP @ PLACES), at) for first, scale, at in list(_notes)]
    # Silence that a server makes up has no time in it.
    delays = [(at * 1e4 - t) % WRAP / 10 for t, at in times if t]
    path.with_suffix(".part").write_text(json.dumps({"frames": delays, "pause": pause}))
    path.with_suffix(".part").rename(path)
