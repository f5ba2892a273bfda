"""The sockets that keep staff told of the inbox, and that let them listen to a call."""

import asyncio
import contextlib
import json
import uuid
from typing import Any

from django.utils.crypto import constant_time_compare

from calls.lifecycle import watchers
from calls.live import takeovers
from calls.live.background import wait_up_to
from calls.live.consumers import REFUSED, Socket
from calls.live.database import query
from calls.models import Call
from calls.records.models import AuditEntry
from calls.takeovers import sessions
from calls.takeovers.snapshot import snapshot
from calls.voice import listening_in
from flows.models import Workspace


class StaffSocket(Socket):
    """One that a page of the admin opens."""

    async def connect(self) -> None:
        self.session_key = self.scope["session"].session_key or ""
        has_token = constant_time_compare(self.given("token"), sessions.token(self.scope["session"]))
        if not (has_token and await self.admits()):
            return await self.close(REFUSED)
        await self.accept()
        self.start(self._follow_and_close())

    async def admits(self) -> bool:
        raise NotImplementedError

    async def follow(self) -> int:
        """Gives the code to close with."""
        raise NotImplementedError

    async def _follow_and_close(self) -> None:
        try:
            await self.close(await self.follow())
        except Exception:  # The page reconnects; left open, it would pass for live.
            await self.close(4500)
            raise


class SnapshotSocket(StaffSocket):
    """Sends all that its page shows, whenever that has changed."""

    look_every: float  # seconds; a change nudges sooner
    rest: float

    def snapshot(self) -> dict[str, Any] | None:
        """None unless this session may see it."""
        raise NotImplementedError

    def groups_of(self, shown: dict[str, Any]) -> list[str]:
        raise NotImplementedError

    async def admits(self) -> bool:
        return await self._look() is not None

    async def follow(self) -> int:
        sent = None
        while (shown := await self._look()) is not None:
            if shown != sent:
                await self.send(json.dumps(sent := shown))
            await asyncio.sleep(self.rest)
            await wait_up_to(self.look_every, self.changed)
            self.changed.clear()
        return REFUSED

    async def _look(self) -> dict[str, Any] | None:
        if shown := await query(self.snapshot):
            await self.listen_to(self.groups_of(shown))
        return shown

    async def call_writing(self, message: dict[str, Any]) -> None:
        """Staff are shown whole lines."""


class InboxConsumer(SnapshotSocket):
    """While it is open, its user is present."""

    look_every, rest = 5, 0.2
    chat = None

    def snapshot(self) -> dict[str, Any] | None:
        with contextlib.suppress(ValueError):
            self.chat = uuid.UUID(self.given("chat"))
        return snapshot(self.session_key, self.chat)

    def groups_of(self, shown: dict[str, Any]) -> list[str]:
        own = [takeovers.group(pk) for pk in shown["workspaces"]]
        return [*own, watchers.watchers(self.chat)] if shown["chat"] else own


class ListenerConsumer(StaffSocket):
    """Sends `{"rate": …}`, and then 16-bit sound. The call's server sends it only while this keeps asking."""

    rate = 0

    async def admits(self) -> bool:
        self.call_id = self.scope["url_route"]["kwargs"]["call_id"]
        return await query(self._may_listen, audit=True)

    def _may_listen(self, *, audit: bool = False) -> bool:
        if not (user := sessions.user_of(self.session_key, "calls.change_call")):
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
        await self.listen_to([listening_in.group(self.call_id)])
        while await query(self._may_listen):
            await watchers.send(watchers.owner(self.call_id), {"type": "listen.in"})
            await asyncio.sleep(listening_in.ASK_EVERY)
        return 1000

    async def call_sound(self, message: dict[str, Any]) -> None:
        if message["rate"] != self.rate:
            self.rate = message["rate"]
            await self.send(json.dumps({"rate": self.rate}))
        await self.send(bytes_data=message["pcm"])
