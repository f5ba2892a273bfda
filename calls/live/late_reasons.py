"""A call goes on from a streamed decision before its reason has come, and is stored as if it had waited.

Nothing is written meanwhile. Then the engine, which is pure, takes the same inputs again with the whole
reading, and its decisions and its state replace those that lacked the reason.
"""

import asyncio
import logging
from dataclasses import replace

from calls.understanding.llm.early_reading import EarlyReading
from calls.understanding.mind import storable
from flows import engine
from flows.engine import State, effects, inputs
from flows.spec import Flow

logger = logging.getLogger(__name__)

# An input as it may be stored, if that has changed, and its decisions by their ids.
Mended = tuple[inputs.Input | None, dict[int, effects.Decided]]


class LateReasons:
    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        self._before: State | None = None
        self._taken: list[tuple[inputs.Input, list[effects.Effect]]] = []

    @property
    def are_awaited(self) -> bool:
        return bool(self._taken)

    def note(self, before: State, happened: inputs.Input, wanted: list[effects.Effect]) -> None:
        if not self._taken:
            self._before = before
        if self._taken or isinstance(happened, EarlyReading):
            self._taken.append((happened, wanted))

    async def wait(self) -> None:
        while rests := [h.rest for h, _ in self._taken if isinstance(h, EarlyReading) and not h.rest.done()]:
            await asyncio.wait(map(asyncio.wrap_future, rests))

    def mend(self, state: State) -> tuple[State, list[Mended]]:
        """After `wait`: the call's state, and what to store for each input since the first early reading."""
        taken, self._taken = self._taken, []
        again, mended = self._before or state, list[Mended]()
        for happened, wanted in taken:
            stored = None
            if isinstance(happened, EarlyReading):
                happened = storable(happened.whole())
                stored = engine.redact(self._flow, again, happened)
            again, now_wanted = engine.advance(self._flow, again, happened)
            if _course(now_wanted) != _course(wanted):
                logger.error("The end of a streamed decision would have changed the call's course.")
                return state, []
            mended.append((stored, {e.id: e for e in now_wanted if isinstance(e, effects.Decided)}))
        return again if taken else state, mended


def for_the_engine(happened: inputs.Input) -> inputs.Input:
    return happened.so_far() if isinstance(happened, EarlyReading) else happened


def _course(wanted: list[effects.Effect]) -> list[effects.Effect]:
    return [
        replace(e, reason="", confidence=0, alternatives=(), answer=None)
        if isinstance(e, effects.Decided)
        else e
        for e in wanted
    ]
