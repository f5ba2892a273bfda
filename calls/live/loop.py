"""One call's loop. It takes one input at a time, and owns every task that the call starts."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Protocol, cast

from calls.live.head_starts import HeadStart, HeadStarts, HitCount
from calls.live.late_reasons import LateReasons, for_the_engine
from calls.live.line import Line
from calls.understanding.mind import Mind
from flows import engine
from flows.engine import State, effects, inputs, private
from flows.engine.effects import Decided, Unsay
from flows.engine.secrets import scrub
from flows.spec import Flow

logger = logging.getLogger(__name__)

REQUESTS_FIRST = 0.02  # seconds in which a turn's model requests leave, before its write takes the processor
SAID_WITHIN = 10  # seconds before the engine had them, in which a few digits were spoken


@dataclass(frozen=True)
class TakenInput:
    """An input as it may be stored, and what came of it."""

    happened: inputs.Input
    effects: list[effects.Effect]
    timings: dict[int, dict[str, int]] = field(default_factory=dict)
    too_late: bool = False
    head_starts: HitCount = field(default_factory=HitCount)
    silences: Sequence[tuple[float, float]] = ()

    def without(self, unsay: Unsay) -> "TakenInput":
        happened, *wanted = (private.unsaid(each, unsay) for each in (self.happened, *self.effects))
        return replace(self, happened=happened, effects=wanted)

    def mended(self, happened: inputs.Input | None, decisions: dict[int, Decided]) -> "TakenInput":
        wanted = [decisions[e.id] if isinstance(e, effects.Decided) else e for e in self.effects]
        return replace(self, happened=happened or self.happened, effects=wanted)


class Store(Protocol):
    async def save(self, state: State, entries: list[TakenInput]) -> None:
        """Keep these together or not at all. An error ends the loop."""


ToolRunner = Callable[[effects.CallTool], Awaitable[inputs.ToolAnswered]]


class CallLoop:
    def __init__(
        self,
        flow: Flow,
        state: State,
        *,
        mind: Mind,
        line: Line,
        store: Store,
        call_tool: ToolRunner,
        head_starts: HeadStarts | None = None,
    ) -> None:
        self.flow = flow
        self.state = state
        self._mind = mind
        self._line = line
        self._store = store
        self._call_tool = call_tool
        self._head_starts = head_starts or HeadStarts(flow, mind, 0, Counter())
        self._queue: asyncio.Queue[inputs.Input] = asyncio.Queue()
        self._models: dict[int, asyncio.Task[None]] = {}
        self._tools: dict[int, effects.CallTool] = {}
        self._timer: asyncio.TimerHandle | None = None
        self._unsaved: list[TakenInput] = []
        self._saving = asyncio.Lock()
        self._reasons = LateReasons(flow)
        self._may_be_private = False  # The latest words can't be written until they have been read.

    def post(self, happened: inputs.Input) -> None:
        self._queue.put_nowait(happened)

    async def run(self, *, until_idle: bool = False) -> None:
        """Returns with everything stored, once the call has ended or, if asked, waits for the caller."""
        self._line.open(self.post)
        self._set_timer(self.state.wake_at)
        try:
            async with asyncio.TaskGroup() as self._tasks:
                self._head_starts.open(self._line, self._tasks)
                while not self._is_done(until_idle):
                    await self._take(await self._queue.get())
                    if self._is_done(until_idle):
                        await self._reasons.wait()  # Meanwhile, more may come.
                for task in self._models.values():
                    task.cancel()
                self._head_starts.cancel()
            await self._save()
        except ExceptionGroup as group:
            raise group.exceptions[0] from None
        finally:
            self._set_timer(None)

    def _is_done(self, until_idle: bool) -> bool:
        # A tool that the call no longer waits for is still heard out, so that its log is true.
        if self._tools or not self._queue.empty():
            return False
        return bool(self.state.outcome) or (until_idle and not self.state.is_busy)

    async def _take(self, happened: inputs.Input) -> None:
        before = self.state
        happened = replace(happened, at=time.time(), played=self._line.played() if before.speech else "")
        try:
            self.state, wanted = engine.advance(self.flow, before, for_the_engine(happened))
        except Exception:
            logger.exception("The engine failed on call %s.", before.call.get("id"))
            if isinstance(happened, inputs.ToolAnswered):
                self._tools.pop(happened.id, None)  # Or the loop would wait for it for ever.
            happened = inputs.Faulted(
                at=happened.at, ref=happened.ref, message="An internal error.", fatal=True
            )
            self.state, wanted = engine.advance(self.flow, before, happened)

        self._reasons.note(before, happened, wanted)
        happened = for_the_engine(happened)
        stored = engine.redact(self.flow, before, happened)
        if isinstance(stored, inputs.ToolAnswered) and (tool := self._tools.pop(stored.id, None)):
            # By the tool's own secrets, since the call's are wiped if it has ended meanwhile.
            answer, failure = scrub([stored.answer, stored.failure], tool.secrets)
            stored = replace(stored, answer=answer, failure=failure)
        is_cut_off = (
            isinstance(stored, inputs.HungUp) and before.talking is not None and self.flow.has_private
        )
        if is_cut_off or (isinstance(stored, inputs.Heard) and stored != happened):
            self._line.erase_sound(0)
        spoken = [e.id for e in wanted if isinstance(e, effects.Said) and e.speaker == "agent"]
        timings = {speech: self._line.timings(speech) for speech in spoken}
        is_over = bool(before.end.line_closed or before.outcome)
        too_late = is_over and not isinstance(happened, inputs.HungUp)
        for unsay in (effect for effect in wanted if isinstance(effect, effects.Unsay) and not effect.digits):
            self._unsaved = [entry.without(unsay) for entry in self._unsaved]
        self._unsaved.append(TakenInput(stored, wanted, timings, too_late, self._head_starts.tally()))

        for effect in wanted:
            await self._carry_out(effect)
        self._head_starts.follow(happened, self.state, wanted)
        has_begun = before.started_at is None
        if (has_begun or self.state.step != before.step) and not self.state.outcome:
            self._line.look_ahead(self.state)
        shows = has_begun or any(isinstance(effect, effects.Note) for effect in wanted)
        if self.flow.has_private and any(
            isinstance(effect, effects.Understand) and private.may_reveal(self.flow, effect)
            for effect in wanted
        ):
            self._may_be_private = True
            return  # The words are written once it is known how much of them may be.
        # A wait for a person to come to the phone is as long as one for an answer.
        holds = self.state.wait and self.state.wait.on == "hold" and self.state.wait != before.wait
        if shows or holds or happened.ref is not None or (before.is_busy and not self.state.is_busy):
            # Written behind: the caller doesn't wait for the database.
            self._may_be_private = False
            self._tasks.create_task(self._save_behind(REQUESTS_FIRST if self._models else 0))

    async def _carry_out(self, effect: effects.Effect) -> None:
        line = self._line
        match effect:
            case effects.Speak():
                line.begin(effect.id, effect.language, fixed=True)
                for piece in effect.pieces:
                    line.say(effect.id, piece)
                if self._reasons.are_awaited and not any(piece.private for piece in effect.pieces):
                    line.show_unstored(effect.id, effect.text)
                line.finish(effect.id)
            case effects.Reply():
                line.begin(effect.id, effect.language, fixed=False)
                self._ask(effect.id, self._reply(effect, self._head_starts.take(effect)))
            case effects.Understand():
                self._ask(effect.id, self._understand(effect, self._head_starts.take(effect)))
            case effects.CallTool():
                self._tools[effect.id] = effect
                self._tasks.create_task(self._run_tool(effect))
            case effects.Drop():
                line.drop(effect.id)
                if task := self._models.pop(effect.id, None):
                    task.cancel()
            case effects.Expect():
                line.expect(effect)
            case effects.SetTimer():
                self._set_timer(effect.at)
            case effects.Transfer():
                line.transfer(effect)
            case effects.Unsay() if effect.since:
                self._line.erase_sound(time.time() - effect.since + SAID_WITHIN)
            case effects.Unsay() if not effect.digits:
                self._line.erase_sound(0)
            case effects.OptOut():
                await self._save()
            case effects.Ended():
                await self._save()
                await line.hang_up(effect)

    def _ask(self, effect_id: int, asking: Coroutine[Any, Any, None]) -> None:
        task = self._models[effect_id] = self._tasks.create_task(asking)
        task.add_done_callback(lambda _: self._models.pop(effect_id, None))

    async def _understand(self, effect: effects.Understand, early: HeadStart | None) -> None:
        self.post(replace(await (early.task if early else self._mind.understand(effect)), id=effect.id))

    async def _reply(self, effect: effects.Reply, early: HeadStart | None) -> None:
        say = partial(self._line.say, effect.id)
        if early:
            early.speak_through(say)
        replied = cast(inputs.Replied, await (early.task if early else self._mind.reply(effect, say)))
        self.post(replace(replied, id=effect.id))
        if not replied.text.strip():
            self._line.drop(effect.id)
        elif not replied.failure:
            self._line.finish(effect.id)

    async def _run_tool(self, effect: effects.CallTool) -> None:
        await self._save()
        self.post(await self._call_tool(effect))

    def _set_timer(self, at: float | None) -> None:
        if self._timer:
            self._timer.cancel()
        if at is not None:
            later = asyncio.get_running_loop().call_later
            self._timer = later(max(0, at - time.time()), self.post, inputs.TimePassed())

    async def _save_behind(self, after: float) -> None:
        if after:
            await asyncio.sleep(after)
        await self._reasons.wait()
        if not self._may_be_private:
            await self._save()

    async def _save(self) -> None:
        async with self._saving:
            if self._reasons.are_awaited:
                await self._reasons.wait()
                self.state, mended = self._reasons.mend(self.state)
                for place, changes in enumerate(mended, len(self._unsaved) - len(mended)):
                    self._unsaved[place] = self._unsaved[place].mended(*changes)
            entries, self._unsaved = self._unsaved, []
            if entries:
                is_all_read = self._queue.empty() and not self._may_be_private
                if silences := self._line.settle_sound(is_all_read=is_all_read):
                    entries[-1] = replace(entries[-1], silences=silences)
                await self._store.save(self.state, entries)
