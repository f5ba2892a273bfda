"""Real servers and workers as processes, with loopback speech models, and callers who only ever say yes."""

import asyncio
import json
import os
import random
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import httpx2
import numpy as np
from prometheus_client.parser import text_string_to_metric_families
from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from integrations.speech.audio import to_pcm
from tests.support.http_server import Server
from tests.support.voice_caller import spoken

REPO = Path(__file__).resolve().parents[2]
RATE, FRAME = 16_000, 320
MANAGE = (str(REPO / "manage.py"),)
METRICS = {"Authorization": "Bearer for-the-scraper"}


def free_port():
    """A closed connection lingers on it, so for a minute it goes only to a server that asks for it."""
    with socket.create_server(("127.0.0.1", 0)) as free, socket.create_connection(free.getsockname()):
        free.accept()[0].close()
        return free.getsockname()[1]


def answer_as_models(handler):
    """Hears "Yes." in any sound, and says any sentence as a tone of about its length."""
    body = handler.server.received.pop().body
    time.sleep(0.1)
    if handler.path.endswith("/transcriptions"):
        return handler.reply(200, b'{"text": "Yes."}', {"Content-Type": "application/json"})
    samples = np.arange(len(json.loads(body)["input"]) * 1440)
    handler.reply(200, to_pcm(0.2 * np.sin(samples / 10)), {"Content-Type": "audio/pcm"})


class Install(ExitStack):
    """One home, and the database and Redis that `env` names, if any."""

    def __init__(self, **env):
        super().__init__()
        self.home = Path(self.enter_context(tempfile.TemporaryDirectory()))
        self.log = self.home / "log"
        ours = ("OPENAI_", "CALLPATH_", "DATABASE_URL", "REDIS_URL")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(ours)} | {
            "CALLPATH_HOME": str(self.home),
            "CALLPATH_PRELOAD": "0",
            "CALLPATH_ALLOWED_NETWORKS": "127.0.0.0/8",
            "CALLPATH_LISTEN_PROVIDER": "openai",
            "CALLPATH_SPEAK_PROVIDER": "openai",
            "CALLPATH_SPEECH_BASE_URL": self.enter_context(Server(answer_as_models)).url,
            "CALLPATH_SPEECH_TIMEOUT": "60",
            "CALLPATH_METRICS_TOKEN": METRICS["Authorization"].split()[1],
            **env,
        }
        made = subprocess.check_output(
            [sys.executable, *MANAGE, "createapikey", "Tests"], cwd=REPO, env=self.env
        )
        self._key = made.split()[-1].decode()

    def start(self, *arguments):
        with self.log.open("a") as log:
            command = [sys.executable, *arguments]
            process = subprocess.Popen(command, cwd=REPO, env=self.env, stdout=subprocess.DEVNULL, stderr=log)
        self.callback(process.wait)
        self.callback(process.kill)
        return process

    def start_workers(self):
        return [self.start("-m", "celery", "-A", "config", part) for part in ("worker", "beat")]

    def serve(self, port=None, program=MANAGE):
        """The process, with its `port` and a client, `api`. It may not be up yet: see `wait_for`."""
        port = port or free_port()
        server = self.start(*program, "serve", "--port", str(port))
        headers = {"Authorization": f"Bearer {self._key}"}
        client = httpx2.Client(base_url=f"http://127.0.0.1:{port}/api/v1/", headers=headers, timeout=60)
        server.port, server.api = port, self.enter_context(client)
        return server

    def wait_for(self, server, probe="healthz"):
        give_up = time.monotonic() + 120
        while server.poll() is None and time.monotonic() < give_up:
            with suppress(httpx2.TransportError):
                if server.api.get(f"http://127.0.0.1:{server.port}/{probe}").is_success:
                    return server
            time.sleep(0.2)
        raise AssertionError(f"/{probe} never passed.\n{self.log.read_text()}")


def publish(server, flow):
    agent = server.api.post("agents/", json={"flow": flow}).raise_for_status().json()["id"]
    server.api.post(f"agents/{agent}/publish/", json={}).raise_for_status()
    return agent


def new_call(server, agent):
    return server.api.post("calls/", json={"agent": agent, "channel": "web"}).raise_for_status().json()


def scrape(server):
    """Each sample by its name and its labels' values."""
    text = server.api.get(f"http://127.0.0.1:{server.port}/metrics", headers=METRICS).raise_for_status().text
    samples = (sample for family in text_string_to_metric_families(text) for sample in family.samples)
    return {" ".join([sample.name, *sample.labels.values()]): sample.value for sample in samples}


@cache
def frames_of_yes():
    samples = spoken("Yes.").at(RATE).samples
    return [to_pcm(frame) for frame in np.pad(samples, (0, -len(samples) % FRAME)).reshape(-1, FRAME)]


@cache
def frames_of_a_quiet_room():
    return [to_pcm(frame) for frame in np.random.default_rng(0).normal(0, 0.002, (50, FRAME))]


class YesCaller:
    """Behaves as callpath.js does. When its socket drops it tries `ports` in turn, as a proxy would."""

    def __init__(self, call, ports=(), stamp=lambda frame: frame):
        self.id, self.outcome = call["id"], None
        self.lines = 0  # heard to their end
        self.gaps = []  # the seconds from each drop to the next sound
        self._url, self._ports, self._stamp = urlsplit(call["socket_url"]), ports, stamp
        self._to_say, self._lost_at = [], None

    async def run(self):
        url, tries = self._url, 0
        while not self.outcome:
            with suppress(OSError, WebSocketException):
                async with connect(url.geturl(), open_timeout=60, ping_interval=None) as line:
                    await self._hold(line)
            if not self.outcome:
                self._lost_at = self._lost_at or time.monotonic()
                if not self._ports:
                    return
                await asyncio.sleep(random.uniform(0.75, 1.5))
                url = url._replace(netloc=f"127.0.0.1:{self._ports[tries % len(self._ports)]}")
                tries += 1

    async def _hold(self, line):
        microphone, until = asyncio.create_task(self._microphone(line)), 0
        try:
            async for message in line:
                now = time.monotonic()
                if isinstance(message, bytes):
                    until = max(until, now) + len(message) / 2 / RATE
                    self.gaps += [now - self._lost_at] if self._lost_at else []
                    self._lost_at = None
                elif (frame := json.loads(message))["type"] == "mark":
                    await asyncio.sleep(until - now)
                    await line.send(message)
                    self.lines += 1
                    self._to_say = frames_of_a_quiet_room()[:15] + frames_of_yes()
                elif frame["type"] == "status":
                    self.outcome = frame["outcome"]
        finally:
            microphone.cancel()

    async def _microphone(self, line):
        due, self._to_say = time.monotonic(), []
        with suppress(WebSocketException):
            while True:
                due += FRAME / RATE
                await asyncio.sleep(due - time.monotonic())
                frame = self._to_say.pop(0) if self._to_say else random.choice(frames_of_a_quiet_room())
                await line.send(self._stamp(frame))
