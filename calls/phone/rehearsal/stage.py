"""Plays a scripted caller to a real call, in text, so that it needs no voice and hundreds can run."""

import asyncio
import json
import logging
from collections.abc import Callable
from uuid import UUID

from calls.live.background import beside, in_background
from calls.live.database import query
from calls.live.line import ChatLine
from calls.live.runner import run_voice
from calls.live.states import state_of
from calls.models import Call
from calls.phone import destinations
from calls.phone.caller_id import written_in_full
from calls.phone.calling_rules import CallingRules
from calls.phone.carrier_status import take_report
from calls.phone.rehearsal import willing
from calls.phone.rehearsal.scripts import Act, ScriptedCaller
from flows.base.loops import own_loop
from flows.engine import State, inputs
from flows.engine.effects import Transfer
from integrations.telephony.base import Progress, Report

logger = logging.getLogger(__name__)

RING_SECONDS = 0.5
AGREED_TURNS = 20  # so that a flow which goes in circles is hung up on
NOT_PICKED_UP = {"busy": Progress.BUSY, "no answer": Progress.NO_ANSWER}

_server_loop: asyncio.AbstractEventLoop | None = None


async def use_this_loop() -> None:
    """In a server, calls share its loop, as the in-memory channel layer needs."""
    global _server_loop
    _server_loop = asyncio.get_running_loop()


def begin(call_id: UUID, caller: ScriptedCaller) -> None:
    loop = _server_loop if _server_loop and _server_loop.is_running() else own_loop("rehearsal")
    loop.call_soon_threadsafe(in_background, _play(call_id, caller))


class ScriptedLine(ChatLine):
    """Every line is heard at once, and every transfer that the calling rules allow is picked up."""

    def __init__(self, call_id: UUID, rules: CallingRules, our_number: str) -> None:
        super().__init__()
        self._call_id, self._rules, self._our_number = call_id, rules, our_number
        self._opened = asyncio.Event()
        self._pause = 0.0

    def open(self, post: Callable[[inputs.Input], None]) -> None:
        super().open(post)
        self._opened.set()

    def finish(self, speech: int) -> None:
        super().finish(speech)
        self._pause = 0.0

    def transfer(self, transfer: Transfer) -> None:
        dialled = written_in_full(transfer.number, beside=self._our_number)
        self._post(
            inputs.TransferEnded(failure=destinations.objection(self._rules, dialled), dialled=dialled)
        )

    async def act(self, turns: list[Act]) -> None:
        await self._opened.wait()
        if turns[0].kind == "mailbox":
            return self._post(inputs.MachineAnswered(ready=True))
        since = None
        played = [turn for turn in turns for _ in range(AGREED_TURNS if turn.kind == "agree" else 1)]
        for turn in [*played, Act("hang up")]:
            since = await self._next_cue(since)
            if turn.kind == "agree":
                turn = await query(_agreeing, self._call_id)
            if turn.kind == "hang up":
                return self._post(inputs.HungUp())
            if turn.kind == "say":
                self._post(inputs.Heard(text=turn.text))
            for key in turn.text if turn.kind == "keys" else "":
                self._post(inputs.Pressed(key=key))

    async def _next_cue(self, last: float | None) -> float:
        """Waits until the agent has begun to listen afresh, so that no line is spent on a holding phrase."""
        while True:
            self._pause = min(self._pause + 0.1, 1)
            await asyncio.sleep(self._pause)
            if (since := await query(_listening_since, self._call_id)) not in (None, last):
                return since or 0


def _listening_since(call_id: UUID) -> float | None:
    stored = Call.objects.filter(pk=call_id).values_list("state", flat=True).first()
    state = State.from_json(json.loads(stored)) if stored else None
    if state and state.wait and state.wait.on == "hold":  # After a screener's words, it listens for a person.
        return state.wait.until
    return state.listening_since if state and not state.is_busy else None


def _agreeing(call_id: UUID) -> Act:
    call = Call.objects.select_related("version").get(pk=call_id)
    if not call.state:
        return Act("hang up")
    flow, state = call.version.flow, state_of(call)
    words, step = willing.words_for(flow, state), flow.by_id[state.step]
    if counts := step.digit_counts:
        return Act("keys", words if len(words) >= counts[-1] else words + getattr(step, "finish_key", ""))
    return Act("say", words)


async def _play(call_id: UUID, caller: ScriptedCaller) -> None:
    async def report(progress: Progress) -> None:
        await query(take_report, call_id, Report(str(call_id), progress))

    try:
        await asyncio.sleep(RING_SECONDS)
        if progress := NOT_PICKED_UP.get(caller.turns[0].kind):
            return await report(progress)
        await report(Progress.ANSWERED)
        call = await query(Call.objects.only("workspace", "from_number").get, pk=call_id)
        line = ScriptedLine(call_id, await query(CallingRules.of, call.workspace_id), call.from_number)
        async with beside(line.act(caller.turns)):
            await run_voice(call_id, line)
        await report(Progress.COMPLETED)
    except Exception:  # The sweeps end the call.
        logger.exception("The rehearsal of call %s failed.", call_id)
