"""What every socket shares, and the socket that follows one call. docs/chat.md has its frames."""

import asyncio
import contextlib
import json
import time
from collections import Counter
from collections.abc import Coroutine, Iterator
from typing import Any
from urllib.parse import parse_qs

from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer

from calls.lifecycle import watchers
from calls.live import private_lines, takeovers, tokens
from calls.live.background import wait_up_to
from calls.live.database import AWAY, query
from calls.models import Call, Utterance

CATCH_UP_EVERY = 5
MOST_SOCKETS = 4  # to one call on one server, for each key or user: a visitor can't keep staff out
REFUSED = 4403
SOCKET_CLOSED = (OSError, RuntimeError)  # Word of that is on its way, as `disconnect`.

_open: Counter[tuple[str, str]] = Counter()


class Socket(AsyncWebsocketConsumer):
    """Sending and closing do nothing once the other end has gone."""

    groups: list[str]

    def __init__(self) -> None:
        super().__init__()
        self.tasks: set[asyncio.Task[None]] = set()
        self.changed = asyncio.Event()

    async def dispatch(self, message: dict[str, Any]) -> None:
        """Channels' own visits the database's thread for each frame, so one slow query stalls every call."""
        await getattr(self, get_handler_name(message))(message)

    def given(self, name: str) -> str:
        """In the query of its address."""
        return str(parse_qs(self.scope["query_string"].decode("latin-1")).get(name, [""])[0])

    async def listen_to(self, groups: list[str]) -> None:
        before, self.groups = set(self.groups), groups
        for group in set(groups) - before:
            await self.channel_layer.group_add(group, self.channel_name)
        for group in before - set(groups):
            await self.channel_layer.group_discard(group, self.channel_name)

    async def call_changed(self, message: dict[str, Any]) -> None:
        self.changed.set()

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        """Run this for as long as the socket is open."""
        self.tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self.tasks.discard)

    def stop(self) -> None:
        for task in self.tasks:
            task.cancel()

    async def disconnect(self, code: int) -> None:
        self.stop()

    async def send(self, *frame: Any, **named: Any) -> None:
        with contextlib.suppress(*SOCKET_CLOSED):
            await super().send(*frame, **named)

    async def close(self, *code: Any, **named: Any) -> None:
        with contextlib.suppress(*SOCKET_CLOSED):
            await super().close(*code, **named)


@contextlib.contextmanager
def _counted(place: tuple[str, str]) -> Iterator[int]:
    _open[place] += 1
    try:
        yield _open[place]
    finally:
        _open[place] -= 1
        if not _open[place]:
            del _open[place]


class CallWatcher(Socket):
    """Sends the transcript so far, then each new line and the call's status, until the call ends."""

    channels: tuple[str, ...] = tuple(Call.Channel.values)
    is_the_callers = False  # then it reads a private value that a line says
    call: Call
    ticket: tokens.Ticket

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        with contextlib.ExitStack() as self._on_close:
            await super().__call__(scope, receive, send)

    async def connect(self) -> None:
        call_id = self.scope["url_route"]["kwargs"]["call_id"]
        # Every subclass lets its client act on the call, which a watcher's token mustn't.
        ticket = tokens.read(self.given("token"), call_id, or_to_watch=type(self) is CallWatcher)
        if not (ticket and self._takes_a_place(ticket) and (call := await query(self._find, ticket))):
            return await self.close(REFUSED)
        self.call, self.ticket = call, ticket
        await self.listen_to([watchers.watchers(call_id)])
        await self.accept()
        self.start(self._follow())
        await self.admitted()

    def _takes_a_place(self, ticket: tokens.Ticket) -> bool:
        return self._on_close.enter_context(_counted((ticket.call_id, ticket.whose))) <= MOST_SOCKETS

    def _find(self, ticket: tokens.Ticket) -> Call | None:
        found = Call.objects.filter(pk=ticket.call_id, channel__in=self.channels).select_related("version")
        return call if (call := found.first()) and ticket.holds_for(call) else None

    async def admitted(self) -> None:
        """For a subclass: the socket is open, and `self.call` is set."""

    async def tell(self, kind: str, **fields: Any) -> None:
        await self.send(json.dumps({"type": kind, **fields}, ensure_ascii=False))

    async def call_writing(self, message: dict[str, Any]) -> None:
        await self.tell("writing", id=message["id"], text=message["text"])

    async def call_over(self) -> None:
        await self.close(1000)

    async def shut_out(self) -> None:
        await self.tell("error", message="This link has been revoked.")
        await self.close(REFUSED)

    async def _follow(self) -> None:
        last, checked = 0, time.monotonic()
        while True:
            self.changed.clear()
            try:
                if time.monotonic() - checked >= CATCH_UP_EVERY - 1:
                    if not await query(self.ticket.holds_for, self.call):
                        return await self.shut_out()
                    checked = time.monotonic()
                status, lines = await query(self._news, last)
            except AWAY:
                await asyncio.sleep(1)  # The database is restarting.
                continue
            for line in lines:
                last = max(last, line.pk)
                said = {"id": line.number, "speaker": line.speaker, "text": line.text, "step": line.step}
                named = {"name": line.name} if line.name else {}
                await self.tell("said", **said, at=line.at.isoformat(), **named)
            # A fresh token each time, so that a long chat can reconnect.
            is_over = status["status"] == Call.Status.ENDED
            status |= {
                "outcome": status["outcome"] or None,
                "token": None if is_over else self.ticket.renewed(),
            }
            await self.tell("status", **status)
            if is_over:
                return await self.call_over()
            await wait_up_to(CATCH_UP_EVERY, self.changed)

    def _news(self, after: int) -> tuple[dict[str, Any], list[Utterance]]:
        # The status first: once it reads as ended, the lines that follow are all there are.
        status = dict(Call.objects.values("status", "step", "outcome").get(pk=self.call.pk))
        if self.call.channel == Call.Channel.CHAT:
            status |= takeovers.for_the_customer(self.call.pk)
        lines = list(Utterance.objects.filter(call=self.call, pk__gt=after))
        for line in lines if self.is_the_callers else ():
            line.text = private_lines.for_the_caller(line)
        return status, lines
