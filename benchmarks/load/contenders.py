"""Each contender as a server process on one core, and how a call to it is begun."""

import socket
import subprocess
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any
from xml.etree import ElementTree

from twilio.request_validator import RequestValidator

from benchmarks import peers
from benchmarks.load.callers import Caller
from benchmarks.load.models import TOPICS
from benchmarks.turns.topics import flow
from tests.support import twilio_server as twilio
from tests.support.install import Install, free_port, publish


@dataclass
class Contender:
    process: Any
    ring: Callable[[], Caller]
    agent: str = ""


@contextmanager
def callpath(
    models: str, stopwatch: dict[str, str], drafts: int = 4, *, built_in: bool = False
) -> Iterator[Contender]:
    port = free_port()
    settings = {
        "CALLPATH_MAX_LIVE_CALLS": "0",
        "CALLPATH_DRAFTS": str(drafts),
        "CALLPATH_PRELOAD": "1",
        "CALLPATH_PUBLIC_URL": f"http://127.0.0.1:{port}",
        "CALLPATH_SPEECH_BASE_URL": models,
        "OPENAI_BASE_URL": models,
    }
    if built_in:
        settings |= dict.fromkeys(["CALLPATH_LISTEN_PROVIDER", "CALLPATH_SPEAK_PROVIDER"], "builtin")
    with Install(**settings, **stopwatch) as install:
        server = install.wait_for(install.serve(port, program=("-m", "benchmarks.load.with_callpath")))
        account = {"account_sid": twilio.ACCOUNT, "auth_token": twilio.TOKEN, "base_url": models}
        body = {"name": "Loopback", "kind": "twilio", "max_concurrent": 1000, **account}
        carrier = server.api.post("carriers/", json=body).raise_for_status().json()["id"]
        agent = publish(server, flow(TOPICS))
        number = {"number": twilio.OURS, "carrier": carrier, "agent": agent}
        server.api.post("numbers/", json=number).raise_for_status()

        def ring() -> Caller:
            sid = f"CA{uuid.uuid4().hex}"
            fields = {"CallSid": sid, "From": "+12025550123", "To": twilio.OURS}
            _, twiml = twilio.post(f"http://127.0.0.1:{port}/phone/{carrier}/inbound/", fields)
            stream = next(ElementTree.fromstring(twiml).iter("Stream"))
            signature = RequestValidator(twilio.TOKEN).compute_signature(url := stream.attrib["url"], {})
            return Caller(sid, url, {"X-Twilio-Signature": signature}, {"token": stream[0].attrib["value"]})

        yield Contender(server, ring, agent)
        print(install.log.read_text()[-2000:], end="")


@contextmanager
def pipecat(models: str, stopwatch: dict[str, str]) -> Iterator[Contender]:
    port = free_port()
    command = [
        peers.python_of("pipecat"),
        "-W",
        "ignore",
        "-m",
        "benchmarks.load.with_pipecat",
        str(port),
        str(TOPICS),
    ]
    with subprocess.Popen(command, env=peers.environment(models) | stopwatch) as server:
        try:
            while server.poll() is None and not _answers(port):
                time.sleep(0.2)
            yield Contender(server, lambda: Caller(uuid.uuid4().hex, f"ws://127.0.0.1:{port}/", {}, {}))
        finally:
            server.kill()


def _answers(port: int) -> bool:
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False
