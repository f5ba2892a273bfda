"""A call from a web page. docs/voice.md has its frames."""

import asyncio
import json
import logging
import weakref
from contextlib import suppress
from typing import Any

import numpy as np

from calls.lifecycle import transitions, watchers
from calls.live import capacity
from calls.live.background import wait_up_to
from calls.live.consumers import CallWatcher
from calls.live.database import AWAY, query
from calls.live.sockets import take_frames_early
from calls.models import Call
from calls.voice import dropped, pipeline
from calls.voice.line import KEYS
from flows.engine.effects import Transfer
from integrations.speech.audio import from_pcm, to_pcm
from integrations.speech.base import NOT_INSTALLED, is_installed
from integrations.speech.transport import (
    Arrivals,
    Audio,
    Closed,
    Dropped,
    Incoming,
    Key,
    Marked,
    TransferFailed,
)

logger = logging.getLogger(__name__)

RATE = 16_000
LARGEST_FRAME = 2 * 30 * RATE
MOST_BAD_FRAMES = 20
MOST_WAITING = 10_000
# The longest that a call runs on after a drop, to act on what was said just before, such as an opt-out.
# The page's next socket waits a lease's length for it, so this is shorter than that.
LAST_WORDS_SECONDS = 7
# Close codes. After either of the first two, the page connects again.
SERVER_FAULT, SERVER_STOPPING, OPEN_ELSEWHERE = 1011, 1012, 4409
NO_CODE, BROKEN = 1005, 1006
FRAMES = (
    'Send 16-bit mono PCM at 16 kHz, {"type": "key", "key": "1"}, {"type": "mark", "name": "…"} '
    'or {"type": "end"}.'
)


class BrowserTransport:
    rate = RATE

    def __init__(self, socket: CallWatcher) -> None:
        self.incoming = Arrivals()
        self.is_open = True
        self.hung_up = False
        self._socket = weakref.proxy(socket)  # It holds this in turn.

    async def receive(self) -> Incoming:
        return await self.incoming.get()

    async def send(self, samples: np.ndarray) -> None:
        await self._send(bytes_data=to_pcm(samples))

    async def mark(self, name: str) -> None:
        await self._send(text_data=json.dumps({"type": "mark", "name": name}))

    async def clear(self) -> None:
        await self._send(text_data=json.dumps({"type": "clear"}))

    async def transfer(self, transfer: Transfer) -> None:
        raise TransferFailed("A call from a browser can't be put through to a phone.")

    async def hang_up(self) -> None:
        """The socket closes once it has been told the outcome."""
        self.hung_up = True

    def close(self, fault: str = "") -> None:
        if self.is_open:
            self.is_open = False
            self.incoming.put_nowait(Closed(fault))

    async def hear_out(self) -> None:
        self.incoming.put_nowait(dropped := Dropped(asyncio.Event()))
        await wait_up_to(LAST_WORDS_SECONDS, dropped.heard_out)

    async def _send(self, **frame: Any) -> None:
        if self.is_open:
            with suppress(ReferenceError):  # The socket has gone.
                await self._socket.send(**frame)


class BrowserConsumer(CallWatcher):
    channels = (Call.Channel.WEB,)
    _running: asyncio.Task[None] | None = None

    async def admitted(self) -> None:
        self._transport, self._bad_frames = BrowserTransport(self), 0
        take_frames_early(self.scope, self._take_sound)
        if not is_installed():
            await self.tell("error", message=NOT_INSTALLED)
            self._transport.close(NOT_INSTALLED)
        self._running = asyncio.create_task(self._run())
        given, sockets = self.given("attempt"), f"voice.{self.call.pk}"
        # How many sockets the page has given up on.
        self._attempt = int(given) if given.isdecimal() and len(given) < 10 else 0
        await self.listen_to([*self.groups, sockets])
        if self._attempt:
            await watchers.send(sockets, {"type": "page.returned", "attempt": self._attempt})

    async def page_returned(self, message: dict[str, Any]) -> None:
        """A page that changes network knows that its socket is dead long before we could."""
        if message["attempt"] > self._attempt and self._running and self._is_in_call:
            await self._transport.hear_out()
            self._running.cancel()
            await self._leave(OPEN_ELSEWHERE)

    def _take_sound(self, frame: str | bytes) -> bool:
        transport = self._transport
        if isinstance(frame, str) or not (sound := _read_sound(frame)):
            return False
        if transport.is_open and transport.incoming.qsize() < MOST_WAITING:
            transport.incoming.put_nowait(sound)
        return True

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        transport = self._transport
        if not transport.is_open:
            return
        incoming = _read_sound(bytes_data) if text_data is None else _read_text(text_data)
        if isinstance(incoming, Closed):
            transport.close()
        elif incoming and transport.incoming.qsize() < MOST_WAITING:
            transport.incoming.put_nowait(incoming)
        elif not incoming:
            self._bad_frames += 1
            await self.tell("error", message=FRAMES)
            if self._bad_frames >= MOST_BAD_FRAMES:
                transport.close("The page kept sending frames that couldn't be read.")

    async def call_over(self) -> None:
        if self._running:  # So that a page which then asks for the recording finds it.
            await asyncio.wait([self._running], timeout=2)
        await super().call_over()

    async def websocket_disconnect(self, message: Any) -> None:
        # Uvicorn gives 1005 to a lost connection and to a plain `close()`. Only the second has a reason.
        is_lost = message["code"] == NO_CODE and "reason" not in message
        await super().websocket_disconnect({**message, "code": BROKEN} if is_lost else message)

    async def disconnect(self, code: int) -> None:
        await super().disconnect(code)
        if not self._running:
            return
        if code not in (SERVER_STOPPING, BROKEN) or not self._is_in_call:
            self._transport.close()
            await asyncio.wait([self._running])
            return
        self._transport.is_open = False
        if code == BROKEN:
            await self._transport.hear_out()
        self._running.cancel()  # Whichever server the page reaches next carries the call on.
        await asyncio.wait([self._running])
        if code == BROKEN:
            with suppress(*AWAY):
                await query(dropped.mark, self.call.pk)

    @property
    def _is_in_call(self) -> bool:
        return self._transport.is_open and not self._transport.hung_up

    async def _run(self) -> None:
        if capacity.stopping:
            return await self._leave(SERVER_STOPPING)
        code = OPEN_ELSEWHERE
        try:
            if self.call.status == Call.Status.QUEUED and (why := capacity.refusal()):
                return await self._turn_away(why)
            await pipeline.run(self.call.pk, self._transport)
        except Exception:
            logger.exception("Call %s failed.", self.call.pk)
            code = SERVER_FAULT
        await self._leave(code)

    async def _turn_away(self, why: str) -> None:
        self._transport.is_open = False
        await self.tell("error", message=why)
        await query(
            transitions.end_unconnected, self.call.pk, "busy", "The server had all the calls it takes."
        )

    async def _leave(self, code: int) -> None:
        if self._is_in_call:
            self._transport.is_open = False
            self.stop()
            await self.close(code)


def _read_sound(data: bytes | None) -> Audio | None:
    whole = data is not None and len(data) % 2 == 0 and len(data) <= LARGEST_FRAME
    return Audio(from_pcm(data or b"")) if whole else None


def _read_text(text: str) -> Incoming | None:
    with suppress(ValueError):
        match json.loads(text) if len(text) < 500 else None:
            case {"type": "key", "key": str(key)} if key in KEYS:
                return Key(key)
            case {"type": "mark", "name": str(name)}:
                return Marked(name)
            case {"type": "end"}:
                return Closed()
    return None
