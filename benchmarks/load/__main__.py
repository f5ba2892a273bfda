"""How many phone calls one core holds, beside Pipecat, and the memory that they take.

    python -m benchmarks.load [--callpath 50 100] [--pipecat 10 20] [--built-in 6 12] [--finished 10000]

docs/measurements.md has the method. It needs Linux, and two cores with nothing else to do.
"""

import argparse
import asyncio
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import uvloop
from websockets.asyncio.client import connect

from benchmarks.load import callers, contenders
from benchmarks.load.contenders import Contender
from tests.support.install import new_call

BAR_MS = 40
SETTLE_SECONDS = 4
LONGEST_WAIT = 10  # seconds, after which a caller counts as having got no reply


def usage(pid: int) -> tuple[float, float]:
    """A process's seconds of CPU, and its resident megabytes."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    ticks, pages = int(fields[11]) + int(fields[12]), int(fields[21])
    return ticks / os.sysconf("SC_CLK_TCK"), pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def stolen() -> float:
    """Seconds for which a virtual machine's host has kept its cores from it."""
    return int(Path("/proc/stat").read_text().split()[8]) / os.sysconf("SC_CLK_TCK")


class Crowd:
    """Callers who each hang up in time, and are followed by a new one."""

    def __init__(self, contender: Contender, length: float) -> None:
        self._contender, self._length, self._chance = contender, length, random.Random(0)
        self._lines: list[asyncio.Task[None]] = []
        self._live: set[callers.Caller] = set()
        self.start_counting()

    def start_counting(self) -> None:
        self.ended, self._failed, self._waits = 0, False, list[float]()
        for caller in self._live:
            caller.waits.clear()

    @property
    def waits(self) -> list[float]:
        return self._waits + [wait for caller in self._live for wait in caller.waits]

    @property
    def is_served(self) -> bool:
        waits = self.waits + [caller.has_waited for caller in self._live]
        is_whole = not (self._failed or any(line.done() for line in self._lines))
        return is_whole and max(waits, default=0) < LONGEST_WAIT

    async def grow_to(self, count: int) -> None:
        while len(self._lines) < count:
            self._lines.append(asyncio.create_task(self._one_after_another()))
            await asyncio.sleep(0.1)

    async def leave(self) -> None:
        for line in self._lines:
            line.cancel()
        await asyncio.gather(*self._lines, return_exceptions=True)

    async def _one_after_another(self) -> None:
        # The first is as if partly over, so that calls end at their steady rate from the start.
        seconds = self._length * self._chance.random()
        while True:
            self._live.add(caller := await asyncio.to_thread(self._contender.ring))
            self._failed = not await caller.run(seconds) or self._failed or caller.has_waited > LONGEST_WAIT
            self._live.remove(caller)
            self._waits += caller.waits
            self.ended += 1
            seconds = self._length * self._chance.uniform(0.5, 1.5)


async def hold(contender: Contender, levels: list[int], seconds: float, length: float, delays: Path) -> int:
    """The most calls that met the bar, of the levels before the first that missed it."""
    server, crowd, most = contender.process, Crowd(contender, length), 0
    first = asyncio.create_task((caller := await asyncio.to_thread(contender.ring)).run(120))
    while not (caller.waits or first.done()):  # noqa: ASYNC110  Until all that a turn needs has loaded.
        await asyncio.sleep(0.1)
    _, at_first = usage(server.pid)
    first.cancel()
    print(
        "  calls   frame delay: p50    p99 (ms)   core used   turns   reply after: p50    p90 (ms)"
        "   MB a call   ended   longest garbage pause (ms)",
        flush=True,
    )
    for count in levels:
        await crowd.grow_to(count)
        await asyncio.sleep(SETTLE_SECONDS)
        server.send_signal(signal.SIGUSR1)
        crowd.start_counting()
        (before, _), began, stolen_before = usage(server.pid), time.monotonic(), stolen()
        await asyncio.sleep(seconds)
        (after, megabytes), took = usage(server.pid), time.monotonic() - began
        lost = (stolen() - stolen_before) / took
        waits, is_served, ended = crowd.waits, crowd.is_served, crowd.ended
        server.send_signal(signal.SIGUSR2)
        while not delays.exists():  # noqa: ASYNC110, ASYNC240
            await asyncio.sleep(0.05)
        timed = json.loads(delays.read_text())  # noqa: ASYNC240
        p50, p99 = np.percentile(timed["frames"], [50, 99])
        usual, slow = np.percentile(waits or [np.nan], [50, 90]) * 1000
        delays.unlink()  # noqa: ASYNC240
        print(
            f"{count:7} {p50:18.0f} {p99:6.0f} {(after - before) / took:16.1%} {len(waits):7} "
            f"{usual:18.0f} {slow:6.0f} {(megabytes - at_first) / max(1, count - 1):16.2f}"
            f"{ended:8} {timed['pause']:28.0f}"
            + ("" if is_served else "   Some calls were cut off, or got no reply.")
            + (f"   The host took {lost:.0%} of a core." if lost > 0.01 else ""),
            flush=True,
        )
        if p99 >= BAR_MS or not is_served:
            break
        most = count
    await crowd.leave()
    return most


async def finish_many(contender: Contender, count: int) -> None:
    """Each call connects from a browser, hears the agent's first words, and hangs up."""
    at_once, parts = 20, 5
    each = max(1, count // at_once // parts)

    async def one_after_another() -> None:
        for _ in range(each):
            call = await asyncio.to_thread(new_call, contender.process, contender.agent)
            async with connect(call["socket_url"], open_timeout=60) as line:
                while not isinstance(await line.recv(), bytes):
                    pass
                await line.send('{"type": "end"}')
                async for _ in line:
                    pass

    print("  finished calls   MB in all")
    for part in range(1, parts + 1):
        await asyncio.gather(*(one_after_another() for _ in range(at_once)))
        print(f"{part * each * at_once:16} {usage(contender.process.pid)[1]:11.1f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--callpath", type=int, nargs="*", default=[60, 80, 100, 110, 120, 130, 140, 150])
    parser.add_argument("--pipecat", type=int, nargs="*", default=[8, 10, 12, 14, 16, 18, 20, 22, 26])
    parser.add_argument("--built-in", type=int, nargs="*", default=[], help="calls on Whisper and Piper")
    parser.add_argument("--drafts", type=int, default=4, help="CALLPATH_DRAFTS")
    parser.add_argument("--seconds", type=float, default=30, help="at each number of calls")
    parser.add_argument("--length", type=float, default=60, help="the seconds of an average call")
    parser.add_argument("--finished", type=int, default=0, help="short calls, to see that memory stays flat")
    options = parser.parse_args()
    ours, *_, theirs = sorted(os.sched_getaffinity(0))
    callers.sounds()
    os.sched_setaffinity(0, {ours})
    command, pipe = [sys.executable, "-m", "benchmarks.load.models"], subprocess.PIPE
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, stdin=pipe, stdout=pipe) as models,
    ):
        url, delays, held = models.stdout.readline().decode().strip(), Path(folder, "delays"), {}
        stopwatch = {"CORES": str(theirs), "DELAYS": str(delays)}
        starts = {
            "callpath": partial(contenders.callpath, drafts=options.drafts),
            "pipecat": contenders.pipecat,
        }
        for name, start in starts.items():
            if levels := getattr(options, name):
                print(name)
                with start(url, stopwatch) as contender:
                    held[name] = uvloop.run(hold(contender, levels, options.seconds, options.length, delays))
        if held.get("pipecat") and "callpath" in held:
            print(f"Under {BAR_MS} ms at p99: {held}, a ratio of {held['callpath'] / held['pipecat']:.1f}")
        if options.built_in:
            print("callpath with the built-in speech, on both cores")
            with contenders.callpath(
                url, stopwatch | {"CORES": f"{ours} {theirs}"}, built_in=True
            ) as contender:
                uvloop.run(hold(contender, options.built_in, options.seconds, options.length, delays))
        if options.finished:
            with contenders.callpath(url, stopwatch) as contender:
                uvloop.run(finish_many(contender, options.finished))


if __name__ == "__main__":
    main()
