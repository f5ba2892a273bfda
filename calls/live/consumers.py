"""A call's socket. docs/chat.md has its frames."""

import asyncio
import contextlib
import json
from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer
from django.db import InterfaceError, OperationalError

from calls.live import inbox, tokens, watching
from calls.live.database import query
from calls.models import Call, Utterance
from flows.engine.inputs import Heard, HungUp
from flows.spec.limits import TURN_CHARACTERS, UNSTORABLE

CATCH_UP_EVERY = 5
UNANSWERED = 20  # messages that one socket may have waiting
SOCKET_CLOSED = (OSError, RuntimeError)  # Word of that is on its way, as `disconnect`.


class CallWatcher(AsyncWebsocketConsumer):
    """Sends the transcript so far, then each new line and the call's status, until the call ends."""

    channels: tuple[str, ...] = tuple(Call.Channel.values)
    call: Call

    @property
    def watch_only(self) -> bool:
        """Every subclass lets its client act on the call, which a watcher's token mustn't."""
        return type(self) is CallWatcher

    async def connect(self) -> None:
        self.tasks: set[asyncio.Task[Any]] = set()
        call_id = self.scope["url_route"]["kwargs"]["call_id"]
        found = Call.objects.filter(pk=call_id, channel__in=self.channels).select_related("version")
        admitted = any(
            tokens.admits(dict(self.scope), call_id, watch_only=w) for w in {False, self.watch_only}
        )
        if not admitted or not (call := await query(found.first)):
            return await self.close(4403)
        self.call, self._changed = call, asyncio.Event()
        self.groups = [watching.watchers(call_id)]
        await self.channel_layer.group_add(self.groups[0], self.channel_name)
        await self.accept()
        self.start(self._follow())
        await self.admitted()

    async def admitted(self) -> None:
        """For a subclass: the socket is open, and `self.call` is set."""

    async def disconnect(self, code: int) -> None:
        for task in self.tasks:
            task.cancel()

    def start(self, work: Any) -> None:
        """Run this for as long as the socket is open."""
        task = asyncio.create_task(work)
        self.tasks.add(task)
        task.add_done_callback(self.tasks.discard)

    async def tell(self, kind: str, **fields: Any) -> None:
        with contextlib.suppress(*SOCKET_CLOSED):
            await self.send(json.dumps({"type": kind, **fields}, ensure_ascii=False))

    async def call_changed(self, message: dict[str, Any]) -> None:
        self._changed.set()

    async def call_writing(self, message: dict[str, Any]) -> None:
        await self.tell("writing", id=message["id"], text=message["text"])

    async def call_over(self) -> None:
        with contextlib.suppress(*SOCKET_CLOSED):
            await self.close(1000)

    async def _follow(self) -> None:
        last = 0
        while True:
            self._changed.clear()
            try:
                status, lines = await query(self._news, last)
            except (OperationalError, InterfaceError):
                await asyncio.sleep(1)  # The database is restarting.
                continue
            for line in lines:
                last = max(last, line.pk)
                at = line.at.isoformat()
                await self.tell(
                    "said", id=line.number, speaker=line.speaker, text=line.text, step=line.step, at=at
                )
            # A fresh token each time, so that a long chat can reconnect.
            token = tokens.issue(self.call.pk, watch_only=self.watch_only)
            status |= {"outcome": status["outcome"] or None, "token": token}
            await self.tell("status", **status)
            if status["status"] == Call.Status.ENDED:
                return await self.call_over()
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(CATCH_UP_EVERY):
                    await self._changed.wait()

    def _news(self, after: int) -> tuple[dict[str, Any], list[Utterance]]:
        # The status first: once it reads as ended, the lines that follow are all there are.
        status = dict(Call.objects.values("status", "step", "outcome").get(pk=self.call.pk))
        return status, list(Utterance.objects.filter(call=self.call, pk__gt=after))


class ChatConsumer(CallWatcher):
    channels = (Call.Channel.CHAT,)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        try:
            happened = _read_frame(text_data)
        except ValueError as error:
            return await self.tell("error", message=str(error))
        # One place is kept, so that hanging up always works.
        if len(self.tasks) > UNANSWERED + isinstance(happened, HungUp):
            return await self.tell("error", message="Too many messages are waiting for an answer.")
        # Stored before the next frame is read, so that messages keep their order.
        item = await query(inbox.put, self.call.pk, happened)
        self.start(inbox.see_through(item))


def _read_frame(text: str | None) -> Heard | HungUp:
    try:
        frame = json.loads(text or "")
    except (ValueError, RecursionError):
        frame = None
    kind = frame.get("type", "message") if isinstance(frame, dict) else None
    if kind == "end":
        return HungUp()
    words = frame.get("text") if kind == "message" else None
    if not isinstance(words, str) or not words.strip() or UNSTORABLE.search(words):
        raise ValueError('Send {"type": "message", "text": "…"} or {"type": "end"}.')
    if len(words) > TURN_CHARACTERS:
        raise ValueError(f"A message can hold {TURN_CHARACTERS:,} characters.")
    return Heard(text=words)
