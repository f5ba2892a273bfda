"""How many voice calls one core holds, and the memory that they take.

    python -m benchmarks.load [--calls 25 50 100] [--finished 1000]

`callpath serve` is pinned to one core, with its speech models on loopback. Each caller sends 20 ms frames
over the browser's socket, of a quiet room or of a yes to each question. A frame carries the time when it was
sent, and its delay ends when the server has run voice detection on it. Linux only.
"""

import argparse
import asyncio
import os
import sys
import time
from typing import Any

import numpy as np
from prometheus_client import Histogram
from websockets.asyncio.client import connect

SECONDS = 8
DELAYS = [*range(1, 100), *range(100, 1000, 20), *range(1000, 30_000, 1000)]  # ms
# The time in tenths of a millisecond, as seven samples of 0 to 15, which are quieter than the room.
PLACES = 16 ** np.arange(7)
WRAP = 16**7
QUESTION = "Thank you. I have another item on your order here. Would you like to keep that one as well?"
STEP = {"id": "ask", "kind": "ask", "line": QUESTION, "answer": {"name": "keep", "type": "yes_no"}}
FLOW = {
    "format": 1,
    "name": "Load",
    "opening": "speak",
    "steps": [STEP | {"paths": [{"to": "ask", "when": "always"}]}],
}


def stamp(frame: bytes) -> bytes:
    return (int(time.monotonic() * 10_000) // PLACES % 16).astype("<i2").tobytes() + frame[14:]


def serve_and_time_frames() -> None:
    """The server's side: the real command, with a stopwatch after its voice detection."""
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    from config.cli import main
    from integrations.speech.silero import Silero

    delays, feed = Histogram("frame_delay", "ms", buckets=DELAYS), Silero.feed
    sampled = iter(range(sys.maxsize))

    def timed(self: Silero, samples: np.ndarray) -> Any:
        frames = feed(self, samples)
        # One frame in seven, so that the stopwatch costs little. The server's own filler has no time in it.
        if next(sampled) % 7 == 0 and len(samples) == 320:
            sent = int((samples[:7] * 32768).astype(int) @ PLACES)
            delays.observe((time.monotonic() * 10_000 - sent) % WRAP / 10)
        return frames

    Silero.feed = timed  # type: ignore[method-assign]
    main()


def percentile(share: float, before: dict[str, float], after: dict[str, float]) -> float:
    def under(ms: object) -> float:
        return after[f"frame_delay_bucket {ms}"] - before[f"frame_delay_bucket {ms}"]

    return next((ms for ms in DELAYS if under(float(ms)) >= share * under("+Inf")), float("inf"))


async def hold(server: Any, agent: str, levels: list[int]) -> None:
    from tests.calls.voice.caller import until
    from tests.support.install import YesCaller, new_call, scrape

    callers: list[YesCaller] = []
    tasks = []

    async def grow_to(count: int) -> None:
        while len(callers) < count:
            callers.append(YesCaller(await asyncio.to_thread(new_call, server, agent), stamp=stamp))
            tasks.append(asyncio.create_task(callers[-1].run()))
            await asyncio.sleep(0.1)

    await grow_to(1)
    await until(lambda: callers[0].lines >= 2)  # Everything that a turn needs has loaded.
    first = await asyncio.to_thread(scrape, server)
    print("live calls   frame delay: p50   p99 (ms)   core used   turns   MB a call")
    for count in levels:
        await grow_to(count)
        await asyncio.sleep(1)
        before, began = await asyncio.to_thread(scrape, server), time.monotonic()
        await asyncio.sleep(SECONDS)
        after = await asyncio.to_thread(scrape, server)
        used = (after["process_cpu_seconds_total"] - before["process_cpu_seconds_total"]) / (
            time.monotonic() - began
        )
        turns = after["callpath_decisions_total always"] - before["callpath_decisions_total always"]
        p50, p99 = (percentile(share, before, after) for share in (0.5, 0.99))
        each = (megabytes(after) - megabytes(first)) / max(1, count - 1)
        live = after["callpath_voice_calls"]
        print(f"{live:10.0f} {p50:18} {p99:5} {used:16.0%} {turns:7.0f} {each:11.2f}", flush=True)
        if p50 >= 1000:
            break  # The core is full.
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


async def finish_many(server: Any, agent: str, count: int) -> None:
    """Each call connects, hears the agent begin, and hangs up."""
    from tests.support.install import new_call, scrape

    async def one_after_another(times: int) -> None:
        for _ in range(times):
            call = await asyncio.to_thread(new_call, server, agent)
            async with connect(call["socket_url"], open_timeout=60) as line:
                while not isinstance(await line.recv(), bytes):
                    pass
                await line.send('{"type": "end"}')
                async for _ in line:
                    pass

    print("finished calls   MB in all")
    each = max(1, count // 20)
    for part in range(1, 6):
        await asyncio.gather(*(one_after_another(each) for _ in range(4)))
        print(f"{part * each * 4:14} {megabytes(scrape(server)):11.1f}", flush=True)


def megabytes(metrics: dict[str, float]) -> float:
    return metrics["process_resident_memory_bytes"] / 1e6


def main() -> None:
    from tests.support.install import Install, frames_of_yes, publish

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, nargs="*", default=[25, 50, 75, 100])
    parser.add_argument("--finished", type=int, default=500)
    options = parser.parse_args()
    with Install(CALLPATH_MAX_LIVE_CALLS="0") as install:
        server = install.serve(program=("-m", "benchmarks.load"))
        frames_of_yes()
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
        agent = publish(install.wait_for(server), FLOW)
        if options.calls:
            asyncio.run(hold(server, agent, options.calls))
        if options.finished:
            asyncio.run(finish_many(server, agent, options.finished))
        print(install.log.read_text()[-2000:], end="", file=sys.stderr)


if __name__ == "__main__":
    serve_and_time_frames() if sys.argv[1:2] == ["serve"] else main()
