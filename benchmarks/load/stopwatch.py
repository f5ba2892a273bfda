"""A frame carries the time when it was sent, and a server notes its delay once it has examined it.

Both contenders' servers import this, so it needs nothing but numpy.
"""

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
_seen = 0


def stamp() -> bytes:
    now = int(time.monotonic() * 10_000)
    return bytes(255 - (now >> shift & 15) for shift in range(0, 28, 4))


def note(samples: np.ndarray, scale: float) -> None:
    """`samples` times `scale` are a frame's 16-bit values."""
    global _seen
    if (_seen := _seen + 1) % SAMPLED == 0:
        _notes.append((samples[:7].copy(), scale, time.monotonic()))


def start() -> None:
    """Keeps to one core. SIGUSR1 starts a stretch, and SIGUSR2 writes its delays to $DELAYS, in ms."""
    os.sched_setaffinity(0, {int(os.environ["CORE"])})
    signal.signal(signal.SIGUSR1, lambda *_: _notes.clear())
    signal.signal(signal.SIGUSR2, lambda *_: _write(Path(os.environ["DELAYS"])))


def _write(path: Path) -> None:
    times = [(int(first.astype(float) * scale / STEP @ PLACES), at) for first, scale, at in list(_notes)]
    # Silence that a server makes up has no time in it.
    path.with_suffix(".part").write_text(json.dumps([(at * 1e4 - t) % WRAP / 10 for t, at in times if t]))
    path.with_suffix(".part").rename(path)
