"""The sockets that keep staff told of the inbox, and that let them listen to a call."""

import asyncio
import contextlib
import json
import uuid
from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer

from calls.lifecycle import watchers
from calls.live import takeovers
from calls.live.consumers import REFUSED, SOCKET_CLOSED
from calls.live.database import query
from calls.models import Call
from calls.records.models import AuditEntry
from calls.takeovers import sessions
from calls.takeovers.snapshot import snapshot
from calls.voice import listening_in
from flows.models import Workspace

LOOK_EVERY, REST = 5, 0.2  # seconds; a change nudges sooner


class StaffSocket(AsyncWebsocketConsumer):
    following: asyncio.Task[None] | None = None

    async def begin(self, groups: list[str]) -> None:
        self.groups = groups
        for group in groups:
            await self.channel_layer.group_add(group, self.channel_name)
        await self.accept()
        self.following = asyncio.create_task(self._follow_and_close())

    async def follow(self) -> int:
        """Gives the code to close with."""
        raise NotImplementedError

    async def _follow_and_close(self) -> None:
        try:
            await self.close(await self.follow())
        except Exception:  # The page reconnects; left open, it would pass for live.
            with contextlib.suppress(*SOCKET_CLOSED):
                await self.close(4500)
            raise

    async def disconnect(self, code: int) -> None:
        if self.following:
            self.following.cancel()


class InboxConsumer(StaffSocket):
    """While it is open, its user is present."""

    async def connect(self) -> None:
        chat = None
        with contextlib.suppress(ValueError):
            chat = uuid.UUID(sessions.given(self.scope, "chat"))
        self.view, self.changed = (self.scope["session"].session_key, chat), asyncio.Event()
        if not sessions.has_token(self.scope) or (inbox := await query(snapshot, *self.view)) is None:
            return await self.close(REFUSED)
        own = [takeovers.group(pk) for pk in inbox["workspaces"]]
        await self.begin([*own, *([watchers.watchers(chat)] if inbox["chat"] else [])])

    async def call_changed(self, message: dict[str, Any]) -> None:
        self.changed.set()

    async def call_writing(self, message: dict[str, Any]) -> None:
        """The inbox shows whole lines."""

    async def follow(self) -> int:
        sent = None
        while (inbox := await query(snapshot, *self.view)) is not None:
            if inbox != sent:
                await self.send(json.dumps(sent := inbox))
            await asyncio.sleep(REST)
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(LOOK_EVERY):
                    await self.changed.wait()
            self.changed.clear()
        return REFUSED


class ListenerConsumer(StaffSocket):
    """Sends `{"rate": …}`, and then 16-bit sound. The call's server sends it only while this keeps asking."""

    rate = 0

    async def connect(self) -> None:
        self.call_id = self.scope["url_route"]["kwargs"]["call_id"]
        if not (sessions.has_token(self.scope) and await query(self._may_listen, audit=True)):
            return await self.close(REFUSED)
        await self.begin([listening_in.group(self.call_id)])

    def _may_listen(self, *, audit: bool = False) -> bool:
        if not (user := sessions.user_of(self.scope["session"].session_key or "", "calls.change_call")):
            return False
        going = Call.objects.filter(pk=self.call_id, workspace__in=Workspace.for_user(user))
        call = going.exclude(channel=Call.Channel.CHAT).exclude(status=Call.Status.ENDED).first()
        if call and audit:
            AuditEntry.objects.create(
                workspace_id=call.workspace_id,
                actor=user.get_username(),
                address=(self.scope.get("client") or [""])[0],
                action=AuditEntry.Action.LISTENED,
                kind="call",
                subject=str(call),
                subject_id=str(call.pk),
                detail="Listened in while the call was under way.",
            )
        return call is not None

    async def follow(self) -> int:
        while await query(self._may_listen):
            await watchers.send(watchers.owner(self.call_id), {"type": "listen.in"})
            await asyncio.sleep(listening_in.ASK_EVERY)
        return 1000

    async def call_sound(self, message: dict[str, Any]) -> None:
        with contextlib.suppress(*SOCKET_CLOSED):
            if message["rate"] != self.rate:
                self.rate = message["rate"]
                await self.send(json.dumps({"rate": self.rate}))
            await self.send(bytes_data=message["pcm"])
