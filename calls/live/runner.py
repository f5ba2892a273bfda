"""Running a stored call under its lease: a voice call to its end, a chat for as long as it has work."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from channels.layers import get_channel_layer
from django.conf import settings

from calls.lifecycle import watchers
from calls.live import logs, path_counts, takeovers
from calls.live.background import beside, wait_up_to
from calls.live.database import AWAY, query
from calls.live.head_starts import HeadStarts
from calls.live.lease import LEASE, HeldCall, LeaseLost, renew_all
from calls.live.line import ChatLine, Line
from calls.live.loop import CallLoop
from calls.live.store import DatabaseStore
from calls.models import Call
from calls.understanding.mind import Mind
from flows.base.together import Together
from flows.base.wiring import wired
from flows.engine import effects, inputs
from integrations.tools.request import call_tool

logger = logging.getLogger(__name__)

# A chat is only ever run while it is busy, so it can afford to look often.
CHAT_LOOKS_EVERY = 0.05
VOICE_LOOKS_EVERY = 2.0

_renewals: Together[HeldCall, bool] = Together(lambda calls: query(renew_all, calls), 0.02)


async def run_voice(call_id: Any, line: Line) -> bool:
    """Connect the call to this line, or carry it on from where its last process stopped.

    Returns when the call is over and stored; False at once when it has ended, or another process has it.
    Cancelled, it leaves the call for another process to take.
    """
    loop = asyncio.get_running_loop()
    give_up = loop.time() + LEASE.total_seconds() + 1
    while not (held := await query(HeldCall.claim, call_id)):
        if loop.time() > give_up or await query(_has_ended, call_id):
            return False
        await asyncio.sleep(0.2)
    nudged = asyncio.Event()
    async with beside(_hear_nudges(call_id, nudged, line)):
        return await _run(held, line, nudged)


async def run_chat(held: HeldCall) -> None:
    stretches: asyncio.Queue[tuple[int, str]] = asyncio.Queue()
    line = ChatLine(lambda speech, text: stretches.put_nowait((speech, text)))
    async with beside(_show_writing(held.call.pk, stretches)), beside(_look_for_staff(held.call, line)):
        await _run(held, line, asyncio.Event(), is_chat=True)


async def end_without_line(held: HeldCall, ending: inputs.HungUp | inputs.Faulted) -> None:
    """End a voice call that no process is running."""
    await _run(held, ChatLine(), asyncio.Event(), first=ending)


async def _run(
    held: HeldCall,
    line: Line,
    nudged: asyncio.Event,
    *,
    is_chat: bool = False,
    first: inputs.Input | None = None,
) -> bool:
    call, is_new = held.call, held.state.started_at is None
    let_go: Callable[[], object] = held.abandon
    try:
        loop, waiting, connected = await query(
            lambda: (_make_loop(held, line), held.fetch(), _connected(call) if is_new else None)
        )
        if first:
            loop.post(first)
        if connected:
            loop.post(connected)
        elif held.was_interrupted:
            loop.post(inputs.Resumed())
        elif call.wake_at and call.wake_at < held.until - LEASE:
            loop.post(inputs.TimePassed())
        for happened in waiting:
            loop.post(happened)
        with logs.about(call.pk):
            async with beside(_keep(held, loop, nudged, CHAT_LOOKS_EVERY if is_chat else VOICE_LOOKS_EVERY)):
                await loop.run(until_idle=is_chat)
        let_go = held.lease.release
    except LeaseLost:
        logger.warning("Call %s has passed to another process.", call.pk)
    finally:
        with contextlib.suppress(*AWAY):  # The lease runs out by itself.
            await asyncio.shield(query(let_go))
    return let_go == held.lease.release


def _connected(call: Call) -> inputs.Connected:
    return inputs.Connected(
        callbacks=wired("callback_terms")(call),
        earlier=wired("earlier_answers")(call),
        inbox_seconds=takeovers.seconds_to_wait(call),
    )


def _make_loop(held: HeldCall, line: Line) -> CallLoop:
    call, flow = held.call, held.call.version.flow
    mind = replace(Mind.for_workspace(call.workspace), streams=settings.CALLPATH_STREAM_DECISIONS)

    async def run_tool(effect: effects.CallTool) -> inputs.ToolAnswered:
        if effect.is_message:
            return await wired("send_message")(call, effect)
        tool = flow.at(effect.step).tools_by_name[effect.name]
        if call.purpose == Call.Purpose.REHEARSAL and not tool.read_only:
            # A scripted "yes, cancel it" mustn't cancel a real contact's order.
            return inputs.ToolAnswered(id=effect.id, answer={"result": "ok", "rehearsal": "Not sent."})
        key = f"{call.pk}-{effect.id}"
        return await call_tool(effect, workspace_id=call.workspace_id, idempotency_key=key)

    head_starts = HeadStarts(flow, mind, settings.CALLPATH_DRAFTS, path_counts.of_agent(call.agent_id))
    store = DatabaseStore(held)
    return CallLoop(
        flow, held.state, mind=mind, line=line, store=store, call_tool=run_tool, head_starts=head_starts
    )


async def _keep(held: HeldCall, loop: CallLoop, nudged: asyncio.Event, look_every: float) -> None:
    """Renew the lease, and pass on what comes into the inbox."""

    def look() -> list[inputs.Input]:
        held.renew()
        return held.fetch()

    while True:
        # On the clock's beat, so that a server's voice calls all look at the same moment.
        await wait_up_to(look_every - time.monotonic() % look_every, nudged)
        is_routine = look_every == VOICE_LOOKS_EVERY and not nudged.is_set()
        nudged.clear()
        # While the database is away, nobody else can take the lease either.
        with contextlib.suppress(*AWAY):
            if not (is_routine and await _renewals.ask(held)):
                for happened in await query(look):
                    loop.post(happened)


async def _hear_nudges(call_id: Any, nudged: asyncio.Event, line: Line) -> None:
    layer, group = get_channel_layer(), watchers.owner(call_id)
    # Without Redis the call goes on, and finds its inbox at the next look.
    with contextlib.suppress(Exception):
        name = await layer.new_channel()
        await layer.group_add(group, name)
        try:
            while message := await layer.receive(name):
                line.listen_in() if message["type"] == "listen.in" else nudged.set()
        finally:
            await layer.group_discard(group, name)


async def _look_for_staff(call: Call, line: ChatLine) -> None:
    while await line.wants_a_person.wait():
        line.answer_transfer(await query(takeovers.somebody_may_come, call.workspace_id))


async def _show_writing(call_id: Any, stretches: asyncio.Queue[tuple[int, str]]) -> None:
    while True:
        speech, text = await stretches.get()
        await watchers.send(watchers.watchers(call_id), {"type": "call.writing", "id": speech, "text": text})


def _has_ended(call_id: Any) -> bool:
    return not Call.objects.filter(pk=call_id).exclude(status=Call.Status.ENDED).exists()
