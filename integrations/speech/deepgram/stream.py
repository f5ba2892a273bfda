"""One socket to Deepgram. Sound and commands are queued at once, and leave in order once it is open."""

import asyncio
import json
import ssl
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any
from urllib.parse import urlsplit

import httpcore2
import httpx2
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from integrations.http import guard
from integrations.speech import hosted
from integrations.speech.audio import LISTENING_RATE
from integrations.speech.base import Account, SpeechFailed

BYTES_A_SECOND = 2 * LISTENING_RATE
CHUNK_SECONDS = 0.08  # as Flux wants its sound
CHUNK = round(CHUNK_SECONDS * BYTES_A_SECOND)
IDLE_SECONDS = 4.0  # Nova hangs up after ten.

Message = dict[str, Any]


@cache
def _trusted() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


class DeepgramStream:
    def __init__(self, account: Account, path: str, keep_alive: str) -> None:
        self.seconds = 0.0  # of sound so far, which is the clock of Deepgram's answers
        self.billed = 0.0
        self.failure: SpeechFailed | None = None
        self.settled = asyncio.Event()  # It is open, or has failed.
        self.on_news: Callable[[Message], None] = lambda message: None  # An empty one tells of a failure.
        self._account, self._path, self._keep_alive = account, path, keep_alive
        self._rest = b""
        self._outgoing: asyncio.Queue[bytes | str] = asyncio.Queue()
        self.task = asyncio.create_task(self._run())

    def add(self, pcm: bytes) -> None:
        self.seconds += len(pcm) / BYTES_A_SECOND
        self._rest += pcm
        while len(self._rest) >= CHUNK and not self.failure:
            self._outgoing.put_nowait(self._rest[:CHUNK])
            self._rest = self._rest[CHUNK:]

    def command(self, kind: str, **more: Any) -> None:
        """It follows all the sound so far."""
        self.add(bytes(-len(self._rest) % CHUNK))
        self._outgoing.put_nowait(json.dumps({"type": kind, **more}))

    async def _run(self) -> None:
        try:
            socket = await self._open()
            self.settled.set()
            sending = asyncio.create_task(self._send(socket))
            try:
                await self._receive(socket)
            finally:
                sending.cancel()
                await self._hang_up(socket)
        except SpeechFailed as failure:
            self._fail(failure)

    def _fail(self, failure: SpeechFailed) -> None:
        self.failure = self.failure or failure
        self.settled.set()
        self.on_news({})

    async def _open(self) -> ClientConnection:
        account, trusted = self._account, await asyncio.to_thread(_trusted)
        try:
            async with asyncio.timeout(hosted.deadline()):
                url = urlsplit(account.url)
                is_secure, host = url.scheme == "https", url.hostname or ""
                port = url.port or (443 if is_secure else 80)
                *others, last = await guard.reachable_addresses(host, port) if account.name else [host]
                # Given a host and a port, it follows no redirect to another, which would get the key.
                options: dict[str, Any] = {
                    "uri": f"ws{account.url.removeprefix('http')}{self._path}",
                    "additional_headers": {"Authorization": f"Token {account.key}"},
                    "port": port,
                    "proxy": None,
                    "compression": None,
                    "ping_interval": IDLE_SECONDS,
                    "close_timeout": 0.5,
                    **({"ssl": trusted, "server_hostname": host} if is_secure else {}),
                }
                for address in others:
                    with suppress(OSError):
                        return await connect(host=address, open_timeout=guard.FALLBACK_SECONDS, **options)
                return await connect(host=last, **options)
        except TimeoutError:
            raise SpeechFailed.late("Deepgram", hosted.deadline()) from None
        except InvalidStatus as error:
            answer = error.response
            raise hosted.refusal("Deepgram", account, answer.status_code, bytes(answer.body or b"")) from None
        except guard.AddressRefused as error:
            raise SpeechFailed(str(error), is_outage=True) from None
        except (OSError, WebSocketException, ValueError, httpcore2.ConnectError):
            raise SpeechFailed("Deepgram couldn't be reached. Check its address.", is_outage=True) from None

    async def _send(self, socket: ClientConnection) -> None:
        with suppress(ConnectionClosed):  # `_receive` says so.
            while True:
                try:
                    async with asyncio.timeout(IDLE_SECONDS if self._keep_alive else None):
                        data = await self._outgoing.get()
                except TimeoutError:
                    data = json.dumps({"type": self._keep_alive})
                await socket.send(data)
                self.billed += CHUNK_SECONDS * isinstance(data, bytes)

    async def _receive(self, socket: ClientConnection) -> None:
        try:
            while (message := json.loads(await socket.recv())).get("type") != "Error":
                self.on_news(message)
            why = f"failed: {message.get('code', '')} {message.get('description', '')}"
        except ConnectionClosed as closed:
            why = f"closed the stream. {closed.rcvd.reason if closed.rcvd else ''}"
        except (ValueError, AttributeError, TypeError, LookupError):
            why = "sent something that can't be read."
        said = why.replace(self._account.key, "****")[:200].strip()
        self._fail(SpeechFailed(f"Deepgram {said}", is_outage=True))

    async def _hang_up(self, socket: ClientConnection) -> None:
        try:
            with suppress(ConnectionClosed, TimeoutError):
                async with asyncio.timeout(1):
                    await socket.send(json.dumps({"type": "CloseStream"}))
                    await socket.close()
        finally:
            socket.transport.abort()
