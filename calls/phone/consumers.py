"""The socket that a carrier opens to carry a call's sound."""

import asyncio
import logging
from contextlib import suppress
from typing import Any
from uuid import UUID

from django.db import transaction

from calls.live import inbox
from calls.live.background import beside
from calls.live.consumers import REFUSED, Socket
from calls.live.database import query
from calls.live.sockets import take_frames_early
from calls.phone import welcome
from calls.phone.brief import BriefLine
from calls.phone.models import Leg
from calls.phone.switchboard import CarrierSwitchboard
from calls.phone.transport import Connection, MovedOn, PhoneTransport, ask_carrier
from calls.voice import pipeline
from flows.engine.inputs import TransferEnded
from integrations.speech.base import NOT_INSTALLED, is_installed
from integrations.speech.transport import Closed
from integrations.telephony.base import CarrierError
from integrations.telephony.models import Carrier
from integrations.telephony.streams import BadFrame, ForBrief, Frame, NoCall, NoRoom, Stream, Upgrade

logger = logging.getLogger(__name__)

START_SECONDS = 10
MOST_BAD_FRAMES = 50
UNREADABLE = "The carrier kept sending frames that couldn't be read."
HUNG_UP = (1000, 1001)
SERVER_STOPPING = 1012

# The calls that this process runs, for a stream that comes back to it.
_running: dict[UUID, tuple[PhoneTransport, asyncio.Task[None]]] = {}


class PhoneConsumer(Socket):
    channel_layer_alias = "none"  # Nothing is sent to a carrier's socket from elsewhere.
    _transport: PhoneTransport | None = None
    _brief: BriefLine | None = None
    _is_open = True

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            for name in ("_connection", "_brief"):  # Each holds this in turn.
                self.__dict__.pop(name, None)

    async def connect(self) -> None:
        if not (stream := await query(self._authenticate)):
            return await self.close(REFUSED)
        self._connection, self._bad_frames = Connection(stream, self._send, self._close), 0
        take_frames_early(self.scope, self._take)
        await self.accept(stream.subprotocol)
        self.start(self._close_unless_started())

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        frame = (bytes_data or b"") if text_data is None else text_data
        try:
            is_before_the_start = not self._take(frame) and self._is_open
            if is_before_the_start and (call := await query(self._connection.stream.admit, frame)):
                await self._join(call.id)
        except ForBrief as person:
            self._brief = BriefLine(person.call_id, self._connection.stream, self._send)
            self.stop()
            self.start(self._say_brief(self._brief, person))
        except NoRoom as refusal:
            with suppress(CarrierError):  # The caller is turned away all the same.
                await ask_carrier(refusal.say_busy)
            await self._close()
        except NoCall:
            welcome.prepare(self._board.ringing)
            await self._close()
        except BadFrame:
            self._bad_frames += 1

    def _take(self, frame: Frame) -> bool:
        """False until the stream has started."""
        if self._brief:
            with suppress(BadFrame):
                self._brief.take(self._connection.stream.read(frame))
            return True
        if not (transport := self._transport):
            return False
        try:
            incoming = self._connection.stream.read(frame)
        except BadFrame:
            self._bad_frames += 1
            incoming = Closed(UNREADABLE) if self._bad_frames >= MOST_BAD_FRAMES else None
        if incoming:
            transport.take(self._connection, incoming)
        return True

    async def disconnect(self, code: int) -> None:
        was_open, self._is_open = self._is_open, False
        self.stop()
        if not self._transport:
            return
        if was_open and code == SERVER_STOPPING:
            self._call.cancel()  # The carrier connects again, and whoever answers carries the call on.
        elif was_open and code in HUNG_UP:
            self._transport.take(self._connection, Closed())
        self._transport.lose(self._connection)
        await asyncio.wait([self._call])

    def _authenticate(self) -> Stream | None:
        path = self.scope["url_route"]["kwargs"]
        if not (carrier := Carrier.objects.filter(pk=path["carrier_id"]).first()):
            return None
        headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in self.scope["headers"]}
        self._board = CarrierSwitchboard(carrier)
        upgrade = Upgrade(path.get("call_id"), headers, list(self.scope.get("subprotocols", [])))
        return carrier.driver.stream(upgrade, self._board)

    async def _join(self, call_id: UUID) -> None:
        if call_id not in _running:
            transport = PhoneTransport(call_id, self._board)
            _running[call_id] = transport, asyncio.create_task(_run(call_id, transport))
        elif _running[call_id][0].is_in_use:
            raise NoCall
        self._transport, self._call = _running[call_id]
        await self._transport.attach(self._connection)
        if not is_installed():
            self._transport.take(self._connection, Closed(NOT_INSTALLED))

    async def _say_brief(self, line: BriefLine, person: ForBrief) -> None:
        try:
            if await line.is_accepted():
                await ask_carrier(person.accept)
                await query(self._board.transfer_ended, person.call_id)
        except CarrierError as error:
            logger.warning("Call %s couldn't be put through: %s", person.call_id, error)
        finally:
            await self._close()

    async def _close_unless_started(self) -> None:
        await asyncio.sleep(START_SECONDS)
        if not self._transport:
            await self._close()

    async def _send(self, frame: Frame) -> None:
        if self._is_open:
            await (self.send(frame) if isinstance(frame, str) else self.send(bytes_data=frame))

    async def _close(self) -> None:
        if self._is_open:
            self._is_open = False
            await self.close(1000)


async def _run(call_id: UUID, transport: PhoneTransport) -> None:
    try:
        async with beside(transport.watch(await query(_count_stream, call_id))):
            await pipeline.run(call_id, transport)
    except MovedOn:
        pass
    except Exception:
        logger.exception("Call %s failed.", call_id)
    finally:
        del _running[call_id]
        await transport.let_go()


@transaction.atomic
def _count_stream(call_id: UUID) -> int:
    leg = Leg.locked(call_id)
    leg.streams += 1
    leg.save(update_fields=["streams"])
    if leg.streams > 1:  # If the call is waiting on a transfer, the caller's return says how that went.
        inbox.put(call_id, TransferEnded(failure=leg.transfer_failure or "The call wasn't put through."))
    return leg.streams
