"""Callers on Twilio's Media Streams: a quiet room, and a few words whenever the agent has finished."""

import asyncio
import json
import random
import time
from base64 import b64encode
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np
from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from benchmarks.load import stopwatch
from integrations.speech.audio import PHONE_RATE, to_mulaw
from tests.support.voice_caller import spoken

FRAME = 160
THINKS = 0.6  # seconds between the agent's last word and the caller's first


@cache
def sounds() -> tuple[list[bytes], list[bytes]]:
    words = spoken("Tell me more about that, please.").at(PHONE_RATE).samples
    speech = np.pad(words, (0, -len(words) % FRAME)).reshape(-1, FRAME)
    room = np.random.default_rng(0).normal(0, 0.002, (50, FRAME))
    return [to_mulaw(frame) for frame in room], [to_mulaw(frame) for frame in speech]


class Caller:
    def __init__(self, sid: str, url: str, headers: dict[str, str], parameters: dict[str, str]) -> None:
        self.waits: list[float] = []  # from its last word to the reply's first sound
        self._sid, self._url, self._headers, self._parameters = sid, url, headers, parameters
        self._playing_until, self._is_its_turn, self._spoke_until = 0.0, False, 0.0
        self._rang_at = time.monotonic()

    async def run(self, seconds: float) -> bool:
        """Hangs up after that long. False if the server did so first."""
        async with connect(
            self._url, additional_headers=self._headers, open_timeout=60, ping_interval=None, compression=None
        ) as line:
            start = {"callSid": self._sid, "streamSid": self._sid, "customParameters": self._parameters}
            await line.send('{"event": "connected"}')
            await line.send(json.dumps({"event": "start", "start": start}))
            both = [asyncio.create_task(work(line)) for work in (self._talk, self._listen)]
            try:
                over, _ = await asyncio.wait(both, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
            finally:
                for task in both:
                    task.cancel()
                await asyncio.gather(*both, return_exceptions=True)
                with suppress(WebSocketException):
                    await line.send(json.dumps({"event": "stop", "streamSid": self._sid}))
            return not over

    @property
    def has_waited(self) -> float:
        """Seconds so far, for the agent's first words or for a reply."""
        since = self._spoke_until if self._playing_until else self._rang_at
        return since and time.monotonic() - since

    async def _listen(self, line: Any) -> None:
        async for text in line:
            message, now = json.loads(text), time.monotonic()
            if message["event"] == "media":
                seconds = len(message["media"]["payload"]) * 3 / 4 / PHONE_RATE
                self._playing_until, self._is_its_turn = max(self._playing_until, now) + seconds, True
                self.waits += [now - self._spoke_until] if self._spoke_until else []
                self._spoke_until = 0
            elif message["event"] == "mark":
                await asyncio.sleep(self._playing_until - now)
                await line.send(text)

    async def _talk(self, line: Any) -> None:
        (room, speech), due, to_say = sounds(), time.monotonic(), list[bytes]()
        while True:
            due += FRAME / PHONE_RATE
            await asyncio.sleep(due - time.monotonic())
            if self._is_its_turn and not to_say and due > self._playing_until + THINKS:
                self._is_its_turn, to_say = False, speech[::-1]
            if len(to_say) == 1:
                self._spoke_until = due
            sound = stopwatch.stamp() + (to_say.pop() if to_say else random.choice(room))[7:]
            media = f'{{"track": "inbound", "payload": "{b64encode(sound).decode()}"}}'
            await line.send(f'{{"event": "media", "streamSid": "{self._sid}", "media": {media}}}')
