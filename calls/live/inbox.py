"""Sending an input to a call, whichever process has it, if any does."""

import asyncio
import json
import time
from collections.abc import Collection
from typing import Any

from asgiref.sync import async_to_sync
from django.db import transaction

from calls.lifecycle import transitions, watchers
from calls.live import runner
from calls.live.background import in_background
from calls.live.database import query
from calls.live.lease import HeldCall
from calls.models import Call, InboxItem
from flows.engine import inputs

Status = InboxItem.Status
PATIENCE = 150  # seconds: longer than the slowest tool may take
VOICE_PATIENCE = 5


def put(call_id: Any, happened: inputs.Input, message_id: str = "") -> InboxItem:
    """Store an input for the call's owner, once for each `message_id`, and don't wait."""
    item = _store(call_id, happened, message_id)
    transaction.on_commit(lambda: async_to_sync(_nudge)(call_id), robust=True)
    return item


async def deliver(call: Call, happened: inputs.Input, message_id: str = "") -> InboxItem:
    """Store an input, and wait until an event has been taken, or anything else has been answered.

    An idle chat has no owner, so the sender runs it. The item's status says how far it got.
    """
    item = await query(_store, call.pk, happened, message_id)
    is_event, is_chat = isinstance(happened, inputs.Event), call.channel == Call.Channel.CHAT
    enough = {Status.ANSWERED, Status.TOO_LATE, *([Status.TAKEN] if is_event else [])}
    if is_chat:
        return await _wait(item, enough, PATIENCE, runs_it=True)
    await _nudge(call.pk)
    return await _wait(item, enough, VOICE_PATIENCE if call.status == Call.Status.LIVE else 0, runs_it=False)


async def see_through(item: InboxItem) -> None:
    """Make sure that an item which was `put` into a chat gets answered."""
    await _wait(item, {Status.ANSWERED, Status.TOO_LATE}, PATIENCE, runs_it=True)


async def attend(call_id: Any) -> bool:
    """Connect a new chat, or do what an idle one has waiting. False when another process has it."""
    if held := await query(HeldCall.claim, call_id):
        await asyncio.shield(in_background(runner.run_chat(held)))
    return held is not None


async def end(call: Call, by: str = "") -> None:
    """Hang up on a call in any state. `by` is the member of staff who does."""
    if await query(transitions.end_unconnected, call.pk, "hung_up", by=by):
        return
    if call.channel != Call.Channel.CHAT and (held := await query(HeldCall.claim, call.pk)):
        return await asyncio.shield(in_background(runner.end_without_line(held, inputs.HungUp(by=by))))
    call.status = Call.Status.LIVE
    await deliver(call, inputs.HungUp(by=by))


async def _wait(item: InboxItem, enough: Collection[str], seconds: float, *, runs_it: bool) -> InboxItem:
    give_up = time.monotonic() + seconds
    while item.status not in enough and time.monotonic() < give_up:
        if not (runs_it and await attend(item.call_id)):
            await asyncio.sleep(0.03)
        await query(item.refresh_from_db, fields=["status", "receipt"])
    return item


async def _nudge(call_id: Any) -> None:
    await watchers.send(watchers.owner(call_id), {"type": "inbox.filled"})


@transaction.atomic
def _store(call_id: Any, happened: inputs.Input, message_id: str = "") -> InboxItem:
    # Under the call's lock, so that no item slips in after the last ones were turned away.
    status = Call.objects.select_for_update().values_list("status", flat=True).get(pk=call_id)
    if message_id and (stored := InboxItem.objects.filter(call=call_id, message_id=message_id).first()):
        return stored
    if status == Call.Status.ENDED:
        return InboxItem(call_id=call_id, status=Status.TOO_LATE)
    body = json.dumps(inputs.to_json(happened))
    return InboxItem.objects.create(call_id=call_id, body=body, message_id=message_id)
