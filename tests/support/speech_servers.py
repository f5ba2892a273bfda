"""Deepgram and ElevenLabs on loopback, with the habits that their docs describe."""

import asyncio
import json
import time
from contextlib import asynccontextmanager, suppress
from urllib.parse import parse_qs, urlsplit
from uuid import uuid4

import numpy as np
import pytest
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

from integrations.speech.audio import from_pcm, to_pcm
from tests.support.http_server import Server

KEY = "key-0123456789"
TONE = (0.3 * np.cos(2 * np.pi * 500 * np.arange(8_000) / 16_000)).astype(np.float32)


class Deepgram:
    """Each stretch of sound is the next of `sayings`, written `lag` seconds of sound after it is heard."""

    def __init__(self):
        self.sayings, self.queries, self.commands, self.sockets = [], [], [], []
        self.sound = b""
        self.refuses = self.hangs = None
        self.lag, self.idle_seconds = 0.16, 10
        self.ends_turns = True

    def kill(self):
        self.refuses = 503
        for socket in self.sockets:
            socket.transport.abort()

    def admit(self, socket, request):
        self.queries.append(query := parse_qs(urlsplit(request.path).query))
        if request.headers.get("Authorization") != f"Token {KEY}":
            return socket.respond(401, json.dumps({"err_msg": f"Bad {request.headers['Authorization']}"}))
        is_flux = query["model"][0].startswith("flux")
        if is_flux != request.path.startswith("/v2/listen") or len(" ".join(query.get("keyterm", []))) > 1500:
            return socket.respond(400, '{"err_code": "Bad Request", "err_msg": "Invalid query."}')
        return self.refuses and socket.respond(self.refuses, '{"err_msg": "Too many requests."}')

    async def stream(self, socket):
        self.sockets.append(socket)
        line = (Flux if socket.request.path.startswith("/v2") else Nova)(self, socket)
        with suppress(ConnectionClosed):
            await line.run()


class Line:
    def __init__(self, server, socket):
        self.server, self.socket = server, socket
        self.now = self.told_at = 0
        self.loud_at = self.words = None  # of the turn under way
        self.is_new = True

    @property
    def quiet(self):
        return self.now - self.loud_at

    @property
    def text(self):
        """The last word is the last to be written."""
        if self.words is None:
            return ""
        return " ".join(self.words if self.quiet >= self.server.lag else self.words[:-1])

    async def send(self, **message):
        if not self.server.hangs:
            await self.socket.send(json.dumps(message))

    async def run(self):
        while True:
            try:
                async with asyncio.timeout(self.server.idle_seconds if isinstance(self, Nova) else None):
                    data = await self.socket.recv()
            except TimeoutError:
                return await self.socket.close(1011, "NET-0001")
            if isinstance(data, str):
                self.server.commands.append(command := json.loads(data))
                if command["type"] == "CloseStream":
                    return
                await self.obey(command["type"])
                continue
            assert len(data) == 2560
            self.server.sound += data
            self.now += 0.08
            if np.abs(from_pcm(data)).max() > 0.02:
                self.loud_at = self.now
                if self.words is None and self.server.sayings:
                    self.words = self.server.sayings.pop(0).split()
            await self.hear()


class Flux(Line):
    is_eager = False

    async def tell(self, event, **more):
        self.told_at = self.now
        await self.send(type="TurnInfo", event=event, transcript=self.text, audio_window_end=self.now, **more)
        if event == "EndOfTurn":
            self.words, self.is_new, self.is_eager = None, True, False

    async def hear(self):
        ends = self.words and self.server.ends_turns
        if self.text and self.is_new:
            self.is_new = False
            await self.tell("StartOfTurn")
        elif self.is_eager and not self.quiet:
            self.is_eager = False
            await self.tell("TurnResumed")
        elif ends and self.quiet > 0.2 and not self.is_eager:
            self.is_eager = True
            await self.tell("EagerEndOfTurn")
        elif ends and self.quiet > 0.45:
            await self.tell("EndOfTurn", trigger="a_future_value")
        elif self.now - self.told_at > 0.23:
            await self.tell("Update")

    async def obey(self, kind):
        if kind == "Configure":
            await self.send(type="ConfigureSuccess")
        elif kind != "ForceEndTurn":
            await self.send(type="Error", code="UNPARSABLE_CLIENT_MESSAGE", description=kind)
        elif self.is_new:
            await self.send(type="Warning", code="FORCE_END_TURN_NO_ACTIVE_TURN", description="No turn.")
        else:
            await self.tell("EndOfTurn", trigger="manual")


class Nova(Line):
    final_until = 0

    async def tell(self, text, **flags):
        guesses = [{"transcript": text}, *([{"transcript": text.replace("Reid", "Reed")}] if text else [])]
        window = {"start": self.final_until, "duration": self.now - self.final_until}
        await self.send(type="Results", channel={"alternatives": guesses}, **window, **flags)
        self.told_at = self.now
        if flags["is_final"]:
            self.words, self.final_until = None, self.now

    async def hear(self):
        if self.words and self.quiet > 0.3 and self.server.ends_turns:
            await self.tell(self.text, is_final=True, speech_final=True)
            await self.send(type="UtteranceEnd", channel=[0, 1], last_word_end=self.loud_at)
        elif self.now - self.told_at > 0.3:
            await self.tell(self.text, is_final=not self.words)

    async def obey(self, kind):
        if kind == "Finalize" and self.words:  # With nothing to flush, there is no answer.
            await self.tell(" ".join(self.words), is_final=True, from_finalize=True)
        elif kind not in ("Finalize", "KeepAlive"):
            await self.send(type="Error", description=kind)


@asynccontextmanager
async def deepgram_server():
    server = Deepgram()
    async with serve(server.stream, "127.0.0.1", 0, process_request=server.admit) as listening:
        server.url = f"http://127.0.0.1:{listening.sockets[0].getsockname()[1]}"
        yield server


class ElevenLabs(Server):
    """It says TONE, in chunks that end in mid-sample. `troubles` are met first, one a request."""

    def __init__(self):
        super().__init__(self._speak)
        self.troubles, self.always = [], None

    @property
    def texts(self):
        return [json.loads(request.body).get("text") for request in self.received]

    def _speak(self, request):
        def refuse(status, name):
            body = json.dumps(
                {"detail": {"status": name, "message": f"For {request.headers['xi-api-key']}."}}
            )
            request.reply(status, body.encode(), {"Content-Type": "application/json"})

        trouble = self.troubles.pop(0) if self.troubles else self.always
        if request.headers["xi-api-key"] != KEY:
            return refuse(401, "invalid_api_key")
        if isinstance(trouble, tuple):
            return refuse(*trouble)
        if trouble == "hung":
            return self.closing.wait()
        request.close_connection = bool(trouble)
        if trouble == "stale":
            return None
        data = to_pcm(TONE)
        request.reply(200, b"", {"Content-Length": len(data), "Content-Type": "audio/pcm"})
        for start in range(0, len(data) // 2 if trouble == "killed" else len(data), 3_001):
            request.wfile.write(data[start : start + 3_001])
            time.sleep(0.002)
        return None


@pytest.fixture
async def deepgram(settings):
    async with deepgram_server() as server:
        settings.DEEPGRAM_BASE_URL, settings.DEEPGRAM_API_KEY = server.url, KEY
        yield server


@pytest.fixture
def elevenlabs(settings):
    with ElevenLabs() as server:
        settings.ELEVENLABS_BASE_URL, settings.ELEVENLABS_API_KEY = server.url, KEY
        settings.ELEVENLABS_VOICE_ID = uuid4().hex  # So that nothing is cached yet.
        yield server
