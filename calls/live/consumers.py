"""What every socket of a call does: admit its token, and follow the call. docs/chat.md has the frames."""

import asyncio
import contextlib
import json
import time
from collections import Counter
from collections.abc import Iterator
from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer
from django.db import InterfaceError, OperationalError

from calls.lifecycle import watchers
from calls.live import private_lines, takeovers, tokens
from calls.live.database import query
from calls.models import Call, Utterance

CATCH_UP_EVERY = 5
MOST_SOCKETS = 4  # to one call on one server, for each key or user: a visitor can't keep staff out
REFUSED = 4403
SOCKET_CLOSED = (OSError, RuntimeError)  # Word of that is on its way, as `disconnect`.

_open: Counter[tuple[str, str]] = Counter()


@contextlib.contextmanager
def _counted(place: tuple[str, str]) -> Iterator[int]:
    _open[place] += 1
    try:
        yield _open[place]
    finally:
        _open[place] -= 1
        if not _open[place]:
            del _open[place]


class CallWatcher(AsyncWebsocketConsumer):
    """Sends the transcript so far, then each new line and the call's status, until the call ends."""

    channels: tuple[str, ...] = tuple(Call.Channel.values)
    is_the_callers = False  # then it reads a private value that a line says
    call: Call
    ticket: tokens.Ticket

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        self.tasks: set[asyncio.Task[Any]] = set()
        with contextlib.ExitStack() as self._on_close:
            await super().__call__(scope, receive, send)

    async def connect(self) -> None:
        call_id, scope = self.scope["url_route"]["kwargs"]["call_id"], dict(self.scope)
        ticket = tokens.read(scope, call_id, watch_only=False)
        # Every subclass lets its client act on the call, which a watcher's token mustn't.
        if not ticket and type(self) is CallWatcher:
            ticket = tokens.read(scope, call_id, watch_only=True)
        if not (ticket and self._takes_a_place(ticket) and (call := await query(self._find, ticket))):
            return await self.close(REFUSED)
        self.call, self.ticket, self._changed = call, ticket, asyncio.Event()
        self.groups = [watchers.watchers(call_id)]
        await self.channel_layer.group_add(self.groups[0], self.channel_name)
        await self.accept()
        self.start(self._follow())
        await self.admitted()

    def _takes_a_place(self, ticket: tokens.Ticket) -> bool:
        return self._on_close.enter_context(_counted((ticket.call_id, ticket.holder))) <= MOST_SOCKETS

    def _find(self, ticket: tokens.Ticket) -> Call | None:
        found = Call.objects.filter(pk=ticket.call_id, channel__in=self.channels).select_related("version")
        return call if (call := found.first()) and ticket.holds_for(call) else None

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

    async def shut_out(self) -> None:
        await self.tell("error", message="This link has been revoked.")
        with contextlib.suppress(*SOCKET_CLOSED):
            await self.close(REFUSED)

    async def _follow(self) -> None:
        last, checked = 0, time.monotonic()
        while True:
            self._changed.clear()
            try:
                if time.monotonic() - checked >= CATCH_UP_EVERY - 1:
                    if not await query(self.ticket.holds_for, self.call):
                        return await self.shut_out()
                    checked = time.monotonic()
                status, lines = await query(self._news, last)
            except (OperationalError, InterfaceError):
                await asyncio.sleep(1)  # The database is restarting.
                continue
            for line in lines:
                last = max(last, line.pk)
                at = line.at.isoformat()
                named = {"name": line.name} if line.name else {}
                await self.tell(
                    "said",
                    id=line.number,
                    speaker=line.speaker,
                    text=line.text,
                    step=line.step,
                    at=at,
                    **named,
                )
            # A fresh token each time, so that a long chat can reconnect.
            is_over = status["status"] == Call.Status.ENDED
            status |= {
                "outcome": status["outcome"] or None,
                "token": None if is_over else self.ticket.renewed(),
            }
            await self.tell("status", **status)
            if is_over:
                return await self.call_over()
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(CATCH_UP_EVERY):
                    await self._changed.wait()

    def _news(self, after: int) -> tuple[dict[str, Any], list[Utterance]]:
        # The status first: once it reads as ended, the lines that follow are all there are.
        status = dict(Call.objects.values("status", "step", "outcome").get(pk=self.call.pk))
        if self.call.channel == Call.Channel.CHAT:
            status |= takeovers.for_the_customer(self.call.pk)
        lines = list(Utterance.objects.filter(call=self.call, pk__gt=after))
        for line in lines if self.is_the_callers else ():
            line.text = private_lines.for_the_caller(line)
        return status, lines
