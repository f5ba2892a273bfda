"""Uvicorn's WebSockets, with a shortcut for sound.

By ASGI each frame goes through a queue and wakes a task, which costs more than all that we do with it.
Under another server there is no shortcut, and the same frames come the usual way.
"""

from collections.abc import Callable
from typing import Any

from uvicorn._types import ASGIReceiveEvent
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import apply_mask
from websockets.http11 import Request
from websockets.protocol import OPEN

EXTENSION = "callpath.shortcut"
# The first byte of a whole message, and the second of a masked one whose length is in the next two.
TEXT, BINARY, MIDDLING = 0x81, 0x82, 0xFE
Take = Callable[[str | bytes], bool]


def take_frames_early(scope: dict[str, Any], take: Take) -> None:
    """`take` is offered each frame as it is read, in order. One that it declines comes as usual."""
    (scope.get("extensions") or {}).get(EXTENSION, {})["take"] = take


class SocketProtocol(WebSocketsSansIOProtocol):
    _is_awaited = False  # The consumer has dealt with all that it was given.

    _is_between_frames = False

    def data_received(self, data: bytes) -> None:
        """The library's parser takes longer over a frame of sound than we do, so it gets only the others."""
        at, size = 0, len(data)
        if self._is_between_frames and self.conn.state is OPEN:
            while at + 8 <= size and data[at + 1] == MIDDLING and (kind := data[at]) in (TEXT, BINARY):
                end = at + 8 + (data[at + 2] << 8 | data[at + 3])
                if end > size or not self._take(
                    apply_mask(data[at + 8 : end], data[at + 4 : at + 8]), kind == TEXT
                ):
                    break
                at = end
        if at < size:
            super().data_received(data[at:])
            parser: Any = self.conn.parser
            while inner := parser.gi_yieldfrom:
                parser = inner
            self._is_between_frames = parser.__name__ == "at_eof" and self.conn.current_size is None

    async def receive(self) -> ASGIReceiveEvent:
        self._is_awaited = True
        try:
            return await super().receive()
        finally:
            self._is_awaited = False

    def handle_connect(self, event: Request) -> None:
        self._shortcut: dict[str, Any] = {}
        super().handle_connect(event)
        if self.response.status_code == 101:
            self.scope["extensions"][EXTENSION] = self._shortcut  # type: ignore[assignment]

    def send_receive_event_to_app(self) -> None:
        if len(self.frames) == 1 and self._take(self.frames[0], self.curr_msg_data_type == "text"):
            self.frames = []
        else:
            super().send_receive_event_to_app()

    def _take(self, frame: bytes, is_text: bool) -> bool:
        is_next = self._is_awaited and self.queue.empty() and not self.close_sent
        if not (is_next and (take := self._shortcut.get("take"))):
            return False
        return frame.isascii() and take(frame.decode()) if is_text else take(bytes(frame))

    def connection_lost(self, exc: Exception | None) -> None:
        # Or the call and its socket would hold each other until the next search for garbage.
        getattr(self, "_shortcut", {}).clear()
        super().connection_lost(exc)
