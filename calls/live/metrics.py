"""What this process has done since it started, for Prometheus. docs/operating.md lists it."""

import asyncio
from collections.abc import Iterable

from prometheus_client import Counter, Gauge, Histogram

from flows.engine import effects, inputs

WAITS = (0.05, 0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 5, 10)
DELAYS = (0.005, 0.01, 0.02, 0.04, 0.1, 0.25, 1, 5)
TICK = 0.1

voice_calls = Gauge("callpath_voice_calls", "Voice calls on this server")
refused = Counter("callpath_calls_refused", "Calls turned away", ["reason"])
resumed = Counter("callpath_calls_resumed", "Calls carried on after their server stopped")
faults = Counter("callpath_faults", "Faults put on a call's timeline")
decisions = Counter("callpath_decisions", "Decisions, by what made them", ["by"])
tools = Counter("callpath_tool_calls", "Tools that answered or failed", ["status"])
tokens = Counter("callpath_model_tokens", "Tokens of the answers that calls used", ["direction"])
waits = Histogram("callpath_reply_seconds", "A caller's wait for a spoken reply", ["part"], buckets=WAITS)
delay = Histogram("callpath_loop_delay_seconds", "How late the server's event loop runs", buckets=DELAYS)


def count(
    happened: inputs.Input, wanted: Iterable[effects.Effect], timings: Iterable[dict[str, int]]
) -> None:
    if isinstance(happened, inputs.Resumed):
        resumed.inc()
    elif isinstance(happened, inputs.ToolAnswered):
        tools.labels("error" if happened.failure else "ok").inc()
    elif isinstance(happened, inputs.ModelAnswer):
        tokens.labels("input").inc(happened.input_tokens)
        tokens.labels("output").inc(happened.output_tokens)
    for effect in wanted:
        if isinstance(effect, effects.Decided):
            decisions.labels(effect.by).inc()
        elif isinstance(effect, effects.Noted) and effect.kind == "fault":
            faults.inc()
    for parts in timings:
        if "end_of_turn" in parts:  # Otherwise the line answers no turn, and nobody was waiting for it.
            for part, ms in parts.items():
                waits.labels(part).observe(ms / 1000)


async def watch_the_loop() -> None:
    """Every call's sound passes through the loop, so its delay is the first sign of too many."""
    loop = asyncio.get_running_loop()
    while True:
        due = loop.time() + TICK
        await asyncio.sleep(TICK)
        delay.observe(max(0, loop.time() - due))
