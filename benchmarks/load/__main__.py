"""How many phone calls one core holds, beside Pipecat, and the memory that they take.

    python -m benchmarks.load [--callpath 50 100] [--pipecat 10 20] [--finished 10000]

docs/speed.md has the method. It needs Linux, and two cores with nothing else to do.
"""

import argparse
import asyncio
import json
import os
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


def usage(pid: int) -> tuple[float, float]:
    """A process's seconds of CPU, and its resident megabytes."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    ticks, pages = int(fields[11]) + int(fields[12]), int(fields[21])
    return ticks / os.sysconf("SC_CLK_TCK"), pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def stolen() -> float:
    """Seconds for which a virtual machine's host has kept its cores from it."""
    return int(Path("/proc/stat").read_text().split()[8]) / os.sysconf("SC_CLK_TCK")


async def hold(contender: Contender, levels: list[int], seconds: float, delays: Path) -> int:
    """The most calls that met the bar, of the levels before the first that missed it."""
    server, live, tasks, most = contender.process, list[callers.Caller](), [], 0

    async def grow_to(count: int) -> None:
        while len(live) < count:
            live.append(await asyncio.to_thread(contender.ring))
            tasks.append(asyncio.create_task(live[-1].run()))
            await asyncio.sleep(0.1)

    await grow_to(1)
    async with asyncio.timeout(120):
        while not live[0].waits:  # noqa: ASYNC110  Until all that a turn needs has loaded.
            await asyncio.sleep(0.1)
    _, first = usage(server.pid)
    print(
        "  calls   frame delay: p50    p99 (ms)   core used   turns   reply after (ms)   MB a call",
        flush=True,
    )
    for count in levels:
        await grow_to(count)
        await asyncio.sleep(SETTLE_SECONDS)
        server.send_signal(signal.SIGUSR1)
        for caller in live:
            caller.waits.clear()
        (before, _), began, stolen_before = usage(server.pid), time.monotonic(), stolen()
        await asyncio.sleep(seconds)
        (after, megabytes), took = usage(server.pid), time.monotonic() - began
        lost = (stolen() - stolen_before) / took
        waits = [wait for caller in live for wait in caller.waits]
        is_whole = all(caller.waits for caller in live) and not any(task.done() for task in tasks)
        server.send_signal(signal.SIGUSR2)
        while not delays.exists():  # noqa: ASYNC110, ASYNC240
            await asyncio.sleep(0.05)
        p50, p99 = np.percentile(json.loads(delays.read_text()), [50, 99])  # noqa: ASYNC240
        delays.unlink()  # noqa: ASYNC240
        print(
            f"{count:7} {p50:18.0f} {p99:6.0f} {(after - before) / took:16.0%} {len(waits):7} "
            f"{np.median(waits or [np.nan]) * 1000:18.0f} {(megabytes - first) / max(1, count - 1):11.2f}"
            + ("" if is_whole else "   Some calls ended, or got no reply.")
            + (f"   The host took {lost:.0%} of a core." if lost > 0.01 else ""),
            flush=True,
        )
        if p99 >= BAR_MS or not is_whole:
            break
        most = count
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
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
    parser.add_argument("--callpath", type=int, nargs="*", default=[60, 80, 90, 100, 110, 120, 140])
    parser.add_argument("--pipecat", type=int, nargs="*", default=[10, 14, 18, 22, 26, 30, 34])
    parser.add_argument("--drafts", type=int, default=4, help="CALLPATH_DRAFTS")
    parser.add_argument("--seconds", type=float, default=30, help="at each number of calls")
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
        stopwatch = {"CORE": str(theirs), "DELAYS": str(delays)}
        starts = {
            "callpath": partial(contenders.callpath, drafts=options.drafts),
            "pipecat": contenders.pipecat,
        }
        for name, start in starts.items():
            if levels := getattr(options, name):
                print(name)
                with start(url, stopwatch) as contender:
                    held[name] = uvloop.run(hold(contender, levels, options.seconds, delays))
        if held.get("pipecat") and "callpath" in held:
            print(f"Under {BAR_MS} ms at p99: {held}, a ratio of {held['callpath'] / held['pipecat']:.1f}")
        if options.finished:
            with contenders.callpath(url, stopwatch) as contender:
                uvloop.run(finish_many(contender, options.finished))


if __name__ == "__main__":
    main()
