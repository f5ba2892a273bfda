"""The table, worst first."""

import os
import statistics
from collections.abc import Iterator
from itertools import zip_longest

from benchmarks.scaling.stopwatch import Timing

STEEP = 13  # Ten times the input may take ten times as long, and a little more by chance.


def lines(small: list[Timing], large: list[Timing]) -> Iterator[str]:
    """What grows faster than its input comes first, and then what is slowest on the large one."""
    pairs = list(zip_longest(small, large, fillvalue=Timing("")))
    timed = [(few, many) for few, many in pairs if not (few.fault or many.fault)]
    timed.sort(key=lambda pair: (_ratio(*pair) > STEEP, pair[1].cpu), reverse=True)
    yield f"{'Processor ms':>16}{'':8}{'Clock ms':>16}{'Queries':>16}"
    yield "".join(f"{word:>8}" for word in ("small", "large", "ratio", *("small", "large") * 2))
    for few, many in timed:
        cpu, wall = (1000 * few.cpu, 1000 * many.cpu), (1000 * few.wall, 1000 * many.wall)
        rest = _cells(*wall, few.queries, many.queries)
        yield f"{_cells(*cpu)}{_cells(_ratio(few, many), decimals=1)}{rest}  {many.name}"
    if timed:
        steep = sum(_ratio(*pair) > STEEP for pair in timed)
        median = 1000 * statistics.median(many.cpu for _, many in timed)
        yield f"{len(timed)} cases, at load {os.getloadavg()[0]:.1f}. The large median is {median:.0f} ms."
        yield f"{steep} took over {STEEP} times as long on ten times the input."
    for few, many in pairs:
        if fault := few.fault or many.fault:
            yield f"FAILED {many.name}: {fault}"


def _ratio(few: Timing, many: Timing) -> float:
    return few.cpu and many.cpu / few.cpu


def _cells(*figures: float, decimals: int = 0) -> str:
    return "".join(f"{figure:8.{decimals}f}" if figure else " " * 8 for figure in figures)
