"""The table, worst first."""

import os
import statistics
from collections.abc import Iterator

from benchmarks.scaling.stopwatch import Timing

STEEP = 13  # Ten times the input may take ten times as long, and a little more by chance.


def lines(small: list[Timing], large: list[Timing]) -> Iterator[str]:
    """What grows faster than its input comes first, and then what is slowest on the large one."""
    pairs = list(zip(small, large, strict=True))
    timed = [(few, many) for few, many in pairs if not (few.fault or many.fault)]
    timed.sort(key=lambda pair: (pair[1].cpu > STEEP * pair[0].cpu, pair[1].cpu), reverse=True)
    yield f"{'Processor ms':>16}{'':7}{'Clock ms':>16}{'Queries':>14}"
    yield f"{'small':>8}{'large':>8}{'ratio':>7}{'small':>8}{'large':>8}{'small':>7}{'large':>7}"
    for few, many in timed:
        yield (
            f"{1000 * few.cpu:8.0f}{1000 * many.cpu:8.0f}{many.cpu / few.cpu:7.1f}"
            f"{1000 * few.wall:8.0f}{1000 * many.wall:8.0f}{few.queries or '':>7}{many.queries or '':>7}"
            f"  {many.name}"
        )
    if timed:
        steep = sum(many.cpu > STEEP * few.cpu for few, many in timed)
        median = 1000 * statistics.median(many.cpu for _, many in timed)
        yield f"{len(timed)} cases, at load {os.getloadavg()[0]:.1f}. The large median is {median:.0f} ms."
        yield f"{steep} took over {STEEP} times as long on ten times the input."
    for few, many in pairs:
        if fault := few.fault or many.fault:
            yield f"FAILED {many.name}: {fault}"
