"""A phone call's sound. It outlives its socket, which a transfer or a bad network ends and brings back."""

import asyncio
import json
import logging
import re
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from uuid import UUID

import numpy as np

from calls.lifecycle.transitions import CallRefused
from calls.live.database import AWAY, Threads, query
from calls.phone import brief, carrier_status, gate
from calls.phone.caller_id import written_in_full
from calls.phone.models import Leg
from calls.phone.switchboard import CarrierSwitchboard
from flows.base.phones import e164
from flows.base.together import Together
from flows.engine.effects import Transfer
from flows.spec.check.numbers import keys_of
from integrations.speech.audio import PHONE_RATE
from integrations.speech.transport import Arrivals, Closed, Incoming, TransferFailed
from integrations.telephony.base import NOT_TAKEN, CarrierError, Handover, PhoneCall
from integrations.telephony.streams import Frame, Stream

logger = logging.getLogger(__name__)

LOOKS_EVERY = 1.0
FOLLOWS_TRANSFER_EVERY = 0.25
RECONNECT_SECONDS = 7  # long enough for a carrier's first two tries
QUIET_SECONDS = 3  # a socket that has sent nothing for this long may be dead
LATE_WORD_SECONDS = 2
MOST_WAITING = 10_000

# Not the database's few threads, which a slow carrier would keep from every other call.
ask_carrier = Threads(32, "carrier")


async def _find_legs(call_ids: list[UUID]) -> list[Leg | None]:
    found = await query(Leg.objects.only("streams", "holds_line").in_bulk, call_ids)
    return [found.get(call_id) for call_id in call_ids]


_legs = Together(_find_legs, 0.02)


def _to_dial(number: str, ours: str) -> str:
    """A whole number or an extension. Networks ignore a spare digit, which would hide a premium-rate one."""
    dialled = re.sub(r"[ ().-]", "", written_in_full(number, beside=ours))
    with suppress(ValueError):
        if re.fullmatch(r"[0-9]{2,9}", dialled) or e164(dialled) == dialled:
            return dialled
    raise TransferFailed(f"“{number[:40]}” isn't a phone number.")


def _to_key(extension: str) -> str:
    if (keys := keys_of(extension)) is None:
        raise TransferFailed(f"“{extension[:40]}” isn't an extension.")
    return keys and f"ww{keys}"  # A switchboard needs a moment before it listens.


@dataclass
class Connection:
    stream: Stream
    send: Callable[[Frame], Awaitable[None]]
    close: Callable[[], Awaitable[None]]
    heard_at: float = field(default_factory=time.monotonic)


class MovedOn(Exception):
    """The call's stream has come back to another process."""


class PhoneTransport:
    rate = PHONE_RATE

    def __init__(self, call_id: UUID, board: CarrierSwitchboard) -> None:
        self._call_id, self._board = call_id, board
        self.incoming = Arrivals()
        self._connection: Connection | None = None
        self._lost_at = time.monotonic()
        self._transferring = False
        self._closed = False

    # From its sockets.

    @property
    def is_in_use(self) -> bool:
        """Whether a second socket would be cutting in on a working one."""
        quiet = time.monotonic() - self._connection.heard_at if self._connection else QUIET_SECONDS
        return quiet < QUIET_SECONDS and not self._transferring

    async def attach(self, connection: Connection) -> None:
        old, self._connection = self._connection, connection
        if old:
            await old.close()
        await self._send(lambda stream: stream.answer())

    def take(self, connection: Connection, incoming: Incoming) -> None:
        if connection is not self._connection:
            return
        connection.heard_at = time.monotonic()
        if not isinstance(incoming, Closed):
            if self.incoming.qsize() < MOST_WAITING and not self._closed:
                self.incoming.put_nowait(incoming)
        elif self._transferring:
            self.lose(connection)
        else:
            self._close(incoming.fault)

    def lose(self, connection: Connection) -> None:
        if connection is self._connection:
            self._connection, self._lost_at = None, time.monotonic()

    async def let_go(self) -> None:
        if connection := self._connection:
            self.lose(connection)
            await connection.close()

    async def watch(self, streams: int) -> None:
        """Runs as long as the call does. Callbacks reach any process, so their news is in the database."""
        over = False
        while True:
            # On the clock's beat, so that one query serves all of a server's calls.
            await asyncio.sleep(LOOKS_EVERY - time.monotonic() % LOOKS_EVERY)
            with suppress(*AWAY):
                if not (leg := await _legs.ask(self._call_id)):
                    return self._close()
                if leg.streams > streams and not self.is_in_use:
                    raise MovedOn
                if over and not self._transferring:  # One look late, so that the last frames come first.
                    self._close()
                streams, over = leg.streams, not leg.holds_line
            if not (self._connection or self._transferring or over) and self._waited(RECONNECT_SECONDS):
                self._close("The carrier's stream dropped, and didn't come back.")

    # From the pipeline.

    async def receive(self) -> Incoming:
        return await self.incoming.get()

    async def send(self, samples: np.ndarray) -> None:
        await self._send(lambda stream: stream.sound(samples))

    async def mark(self, name: str) -> None:
        await self._send(lambda stream: stream.mark(name))

    async def clear(self) -> None:
        await self._send(lambda stream: stream.clear())

    async def transfer(self, transfer: Transfer) -> str:
        self._transferring, before = True, self._connection
        try:
            call, handover = await query(self._begin_transfer, transfer)
            await self._ask_for_transfer(call, handover, before)
            await self._send(lambda stream: stream.step_aside())
            if failure := await self._transfer_result(call, handover):
                await query(self._board.transfer_ended, call.id, failure)  # A late key press is too late.
                await self._wait_for_return(before)
                raise TransferFailed(failure)
            await query(self._board.transfer_ended, call.id)
        except TransferFailed:
            self._transferring, self._lost_at = False, time.monotonic()
            raise
        return handover.number

    async def hang_up(self) -> None:
        """At the carrier first, which would take a socket that just closes for one that broke."""
        try:
            await ask_carrier(carrier_status.hang_up, self._call_id)
        except CarrierError as error:
            logger.warning("Call %s will be hung up by the sweep: %s", self._call_id, error)
        await self.let_go()

    # The steps of a transfer.

    def _begin_transfer(self, transfer: Transfer) -> tuple[PhoneCall, Handover]:
        legs = Leg.objects.filter(pk=self._call_id)
        leg = legs.get()
        dialled = _to_dial(transfer.number, leg.for_carrier().our_number)
        try:
            gate.check_transfer(leg.call, dialled)
        except CallRefused as refusal:
            raise TransferFailed(str(refusal)) from None
        handover = Handover(dialled, _to_key(transfer.extension), brief.worded(transfer), transfer.language)
        legs.update(transfer_failure=None, handover=json.dumps(asdict(handover)) if handover.brief else "")
        return legs.get().for_carrier(), handover

    async def _ask_for_transfer(self, call: PhoneCall, handover: Handover, before: Connection | None) -> None:
        try:
            await ask_carrier(self._board.carrier.driver.transfer, call, handover)
        except CarrierError as error:
            if self._connection is before:  # Otherwise it was done, and only the answer was lost.
                raise TransferFailed(str(error)) from None

    async def _transfer_result(self, call: PhoneCall, handover: Handover) -> str:
        """A failure is reported in time. With no word of one, a person who needn't press 1 has the call."""
        give_up = time.monotonic() + handover.seconds + 15
        while time.monotonic() < give_up:
            await asyncio.sleep(FOLLOWS_TRANSFER_EVERY)
            with suppress(CarrierError):
                await ask_carrier(self._board.carrier.driver.follow_transfer, call, self._board)
            leg = await query(Leg.objects.get, pk=call.id)
            if leg.transfer_failure is not None:
                return leg.transfer_failure
            if not leg.holds_line:
                give_up = min(give_up, time.monotonic() + LATE_WORD_SECONDS)
        if handover.brief:
            return NOT_TAKEN
        return "The carrier didn't put the call through." if self._connection and leg.holds_line else ""

    async def _wait_for_return(self, before: Connection | None) -> None:
        self._lost_at = time.monotonic()
        while self._connection in (None, before) and not self._waited(RECONNECT_SECONDS):
            if not await query(Leg.objects.filter(pk=self._call_id, holds_line=True).exists):
                self._close()
                await asyncio.Event().wait()  # The caller has gone, and the call ends as hung up.
            await asyncio.sleep(0.05)

    def _waited(self, seconds: float) -> bool:
        return time.monotonic() - self._lost_at > seconds

    async def _send(self, write: Callable[[Stream], Frame | None]) -> None:
        if (connection := self._connection) and not self._closed and (frame := write(connection.stream)):
            await connection.send(frame)

    def _close(self, fault: str = "") -> None:
        if not self._closed:
            self._closed = True
            self.incoming.put_nowait(Closed(fault))
