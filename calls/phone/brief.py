"""A hand-over's brief: how it is worded for the phone, and said on a carrier's socket."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Any
from uuid import UUID

import numpy as np

from calls.live.database import query
from calls.phone.models import Leg
from flows.engine.effects import Transfer
from flows.spec import Flow
from flows.spec.text import Piece
from integrations.speech.accounts import Accounts
from integrations.speech.audio import PHONE_RATE
from integrations.speech.base import SpeechFailed
from integrations.speech.saying import sentences
from integrations.speech.transport import Incoming, Key
from integrations.speech.voices import Voices
from integrations.telephony.base import KEY_SECONDS, Handover
from integrations.telephony.streams import Frame, Stream

logger = logging.getLogger(__name__)

LONGEST = 1000  # characters
FRAME = PHONE_RATE // 50
AHEAD = 1.0  # seconds of sound that a carrier is given in advance


def worded(transfer: Transfer) -> str:
    """With its numbers, dates and amounts as they are said, since a carrier's own voice may read it."""

    def said(*pieces: Piece) -> str:
        return " ".join(sentence.said for sentence in sentences(pieces, transfer.language) if sentence.said)

    if not transfer.brief:
        return ""
    brief = said(*transfer.brief)
    brief = brief if len(brief) <= LONGEST else brief[:LONGEST].rsplit(" ", 1)[0]
    stop = "." if brief[-1:].isalnum() else ""
    return "".join(filter(str.isprintable, f"{brief}{stop} {said(Piece(transfer.prompt))}")).strip() or "."


class BriefLine:
    """The socket to whoever has picked up. Nothing that they say is listened to or kept."""

    def __init__(self, call_id: UUID, stream: Stream, send: Callable[[Frame], Awaitable[None]]) -> None:
        self._call_id, self._stream, self._send = call_id, stream, send
        self._key: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        self._ends = 0.0  # when all that was sent will have played

    def take(self, incoming: Incoming | None) -> None:
        if isinstance(incoming, Key) and not self._key.done():
            self._key.set_result(incoming.key)

    async def is_accepted(self) -> bool:
        flow, accounts, handover = await query(self._find)
        if not handover:
            return False
        if answer := self._stream.answer():
            await self._send(answer)
        tasks = [
            asyncio.create_task(work)
            for work in (self._say(flow, accounts, handover), self._until_called_off())
        ]
        try:
            awaited: list[asyncio.Future[Any]] = [self._key, *tasks]
            await asyncio.wait(awaited, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
        return self._key.done() and self._key.result() == "1"

    def _find(self) -> tuple[Flow, Accounts, Handover | None]:
        leg = Leg.objects.select_related("call__version").get(pk=self._call_id)
        return leg.call.version.flow, Accounts.of(leg.call.workspace_id), leg.for_carrier().handover

    async def _until_called_off(self) -> None:
        waiting = Leg.objects.filter(pk=self._call_id, transfer_failure=None, holds_line=True)
        while await query(waiting.exists):  # noqa: ASYNC110 (the news may reach any process)
            await asyncio.sleep(0.5)

    async def _say(self, flow: Flow, accounts: Accounts, handover: Handover) -> None:
        voices, language = Voices(flow, PHONE_RATE, accounts), handover.language
        sounds: list[np.ndarray] = []
        try:
            for sentence in sentences([Piece(handover.brief)], language):
                chunks = [chunk async for chunk in voices.say(sentence.said, language, keep=False)]
                sounds.append(np.concatenate([*chunks, np.zeros(10 * FRAME, np.float32)]))
                await self._play(sounds[-1])
            for _ in range(handover.times - 1):
                await asyncio.sleep(AHEAD + KEY_SECONDS)
                await self._play(np.concatenate(sounds))
            await asyncio.sleep(AHEAD + KEY_SECONDS)
        except SpeechFailed as error:
            logger.warning("The brief of call %s couldn't be said: %s", self._call_id, error)
        finally:
            await voices.close()

    async def _play(self, samples: np.ndarray) -> None:
        clock = asyncio.get_running_loop().time
        samples = np.pad(samples, (0, -len(samples) % FRAME))
        for start in range(0, len(samples), 10 * FRAME):
            await asyncio.sleep(self._ends - AHEAD - clock())
            await self._send(self._stream.sound(part := samples[start : start + 10 * FRAME]))
            self._ends = max(self._ends, clock()) + len(part) / PHONE_RATE
