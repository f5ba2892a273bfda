"""A chat's socket, which takes messages. docs/chat.md has its frames."""

import asyncio
import contextlib
import json
import time
import uuid
from typing import Any

from calls.live import inbox, tokens
from calls.live.background import in_background
from calls.live.consumers import CallWatcher
from calls.live.database import AWAY, query
from calls.models import Call, InboxItem
from flows.engine.inputs import Heard, HungUp
from flows.spec.limits import TURN_CHARACTERS, UNSTORABLE

UNANSWERED = 20  # messages that one socket may have waiting
ID_CHARACTERS = 64


class ChatConsumer(CallWatcher):
    channels = (Call.Channel.CHAT,)
    is_the_callers = True

    async def admitted(self) -> None:
        self._unanswered: set[int] = set()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        frame = _parsed(text_data)
        named = {"id": frame["id"]} if _is_id(frame.get("id")) else {}
        try:
            happened = _read(frame)
            # Hanging up always works.
            if len(self._unanswered) >= UNANSWERED + isinstance(happened, HungUp):
                raise ValueError("Too many messages are waiting for an answer.")
            # Stored before the next frame is read, so that messages keep their order.
            item = await self._store(happened, str(named.get("id", uuid.uuid4())))
        except ValueError as error:
            return await self.tell("error", message=str(error), **named)
        if item is None:
            return await self.shut_out()
        if item.status == InboxItem.Status.TOO_LATE:
            if isinstance(happened, Heard):
                await self.tell("error", message="The chat had ended before that message came.", **named)
            return
        if named:
            await self.tell("ack", **named)
        if item.pk not in self._unanswered:
            self._unanswered.add(item.pk)
            # Not the socket's own task, which would stop with it.
            in_background(self._see_through(item))

    async def _store(self, happened: Heard | HungUp, message_id: str) -> InboxItem | None:
        """Waits out a database that is away, even if the client leaves: the message may be an opt-out."""

        def store() -> InboxItem | None:
            return inbox.put(self.call.pk, happened, message_id) if self.ticket.holds_for(self.call) else None

        give_up = time.monotonic() + tokens.SECONDS
        while time.monotonic() < give_up:
            with contextlib.suppress(*AWAY):
                return await query(store)
            await asyncio.sleep(1)
        raise ValueError("That message couldn't be stored. Send it again.")

    async def _see_through(self, item: InboxItem) -> None:
        try:
            with contextlib.suppress(*AWAY):  # The sweep finds it.
                await inbox.see_through(item)
        finally:
            self._unanswered.discard(item.pk)


def _parsed(text: str | None) -> dict[str, Any]:
    try:
        frame = json.loads(text or "")
    except (ValueError, RecursionError):
        return {}
    return frame if isinstance(frame, dict) else {}


def _is_id(given: Any) -> bool:
    return type(given) in (str, int) and 0 < len(str(given)) <= ID_CHARACTERS and str(given).isprintable()


def _read(frame: dict[str, Any]) -> Heard | HungUp:
    kind = frame.get("type", "message")
    if kind == "end":
        return HungUp()
    words = frame.get("text") if kind == "message" else None
    if not isinstance(words, str) or not words.strip() or UNSTORABLE.search(words):
        raise ValueError('Send {"type": "message", "text": "…"} or {"type": "end"}.')
    if len(words) > TURN_CHARACTERS:
        raise ValueError(f"A message can hold {TURN_CHARACTERS:,} characters.")
    if frame.get("id") is not None and not _is_id(frame["id"]):
        raise ValueError(f"A message's id is a number, or a text of up to {ID_CHARACTERS} characters.")
    return Heard(text=words)
