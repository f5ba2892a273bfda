"""How long a caller waits for the agent to speak, and for it to fall silent.

    python -m benchmarks.voice

Starts `callpath serve` with no key, and calls it over the browser's socket with a synthetic voice at phone
quality, in real time. Each wait is timed at the caller's end, from the last sample of their speech.
"""

import asyncio
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx2
import numpy as np
from websockets.asyncio.client import ClientConnection, connect

from integrations.speech.audio import over_the_phone, to_pcm
from tests.support.install import REPO, free_port
from tests.support.voice_caller import spoken

RATE, FRAME = 16_000, 320
AGAIN = [{"to": "main", "when": "always"}]
DESKS = [
    "The caller wants a refund.",
    "The caller wants to book an appointment.",
    "The caller asks about a delivery.",
]
LONG = "We are open from nine until five on weekdays, and there is free parking behind the building. " * 3
MORE = "about the letter that you sent me last week"


def ask(kind: str, line: str) -> dict[str, Any]:
    return {"kind": "ask", "line": line, "answer": {"name": "value", "type": kind}, "paths": AGAIN}


# Each is one step that leads back to itself, and what the caller says to it.
TURNS: dict[str, tuple[dict[str, Any], list[str]]] = {
    "rule": (
        {
            "kind": "line",
            "line": "Which desk?",
            "paths": [{"to": "main", "when": "rule", "rules": [{"field": "_message", "op": "not_empty"}]}],
        },
        ["Billing, please.", "I would like the sales desk.", "Technical support.", "The one for returns."],
    ),
    "yes or no": (ask("yes_no", "Is that right?"), ["Yes.", "No.", "Yes, that's right.", "No, thank you."]),
    # Its line holds the answer, so it can't come from the cache.
    "one digit": (ask("number", "Got {value}, next?"), ["Seven.", "Five.", "Nine.", "Three."]),
    "built-in model": (
        {
            "kind": "line",
            "line": "How can I help?",
            "paths": [{"to": "main", "when": "ai", "condition": c} for c in DESKS],
        },
        [
            "I want my money back.",
            "Can I come in on Monday?",
            "Where is my parcel?",
            "I need an appointment.",
        ],
    ),
}
# The words that interrupt, and what the caller goes on to say.
INTERRUPTIONS = [("Wait.", ""), ("Hold on.", ""), ("I am calling", MORE), ("Tell me more", MORE)]


def sound(text: str) -> np.ndarray:
    return over_the_phone(spoken(text)).at(RATE).samples if text else np.zeros(0, np.float32)


class Caller:
    def __init__(self, line: ClientConnection) -> None:
        self.line = line
        self.frames: deque[np.ndarray] = deque()
        self.events: asyncio.Queue[tuple[str, float]] = asyncio.Queue()
        self.next_frame_at = time.monotonic()

    async def microphone(self) -> None:
        while True:
            frame = self.frames.popleft() if self.frames else np.zeros(FRAME, np.float32)
            self.next_frame_at += FRAME / RATE
            await asyncio.sleep(self.next_frame_at - time.monotonic())
            await self.line.send(to_pcm(np.pad(frame, (0, FRAME - len(frame)))))

    async def loudspeaker(self) -> None:
        until = 0.0
        async for message in self.line:
            now = time.monotonic()
            if isinstance(message, bytes):
                until = max(until, now) + len(message) / 2 / RATE
                self.events.put_nowait(("sound", now))
            elif (kind := json.loads(message)["type"]) == "mark":
                await asyncio.sleep(until - now)
                await self.line.send(message)
                self.events.put_nowait((kind, now))
            elif kind == "clear":
                until = 0
                self.events.put_nowait((kind, now))

    def say(self, words: str, then: str = "") -> float:
        """Returns when `words` will have been said."""
        first = sound(words)
        ends = self.next_frame_at + len(first) / RATE
        whole = np.concatenate([first, sound(then)])
        self.frames += np.split(whole, range(FRAME, len(whole), FRAME))
        return ends

    async def next(self, wanted: str) -> float:
        async with asyncio.timeout(120):
            while (event := await self.events.get())[0] != wanted:
                pass
        return event[1]


async def call(url: str, script: list[Any]) -> list[float]:
    waits = []
    async with connect(url, compression=None) as line:
        caller = Caller(line)
        tasks = [asyncio.create_task(part) for part in (caller.microphone(), caller.loudspeaker())]
        for words in script:
            if isinstance(words, str):
                await caller.next("mark")
                ended = caller.say(words)
                waits.append(await caller.next("sound") - ended)
            else:
                await caller.next("sound")
                await asyncio.sleep(0.3)
                ended = caller.say(*words)
                waits.append(await caller.next("clear") - ended)
        for task in tasks:
            task.cancel()
    return waits


@contextmanager
def serving(repo: Path = REPO) -> Iterator[httpx2.Client]:
    port = free_port()
    manage = [sys.executable, str(repo / "manage.py")]
    with tempfile.TemporaryDirectory() as home:
        ours = ("OPENAI_", "CALLPATH_", "DATABASE_URL", "REDIS_URL")
        env = {k: v for k, v in os.environ.items() if not k.startswith(ours)}
        env |= {"CALLPATH_HOME": home, "PYTHONPATH": str(repo)}
        made = subprocess.run(
            [*manage, "createapikey", "voice"], env=env, cwd=repo, capture_output=True, check=True
        )
        headers = {"Authorization": f"Bearer {made.stdout.split()[-1].decode()}"}
        server = subprocess.Popen(
            [*manage, "serve", "--port", str(port)], env=env, cwd=repo, stdout=subprocess.DEVNULL
        )
        try:
            with httpx2.Client(base_url=f"http://127.0.0.1:{port}", headers=headers, timeout=60) as api:
                while server.poll() is None:
                    with suppress(httpx2.TransportError):
                        if api.get("/healthz").is_success:
                            break
                    time.sleep(0.2)
                yield api
        finally:
            server.terminate()
            server.wait()


def measure(api: httpx2.Client, step: dict[str, Any], script: list[Any]) -> tuple[list[float], Any]:
    flow = {"format": 1, "name": "Benchmark", "opening": "speak", "steps": [{"id": "main", **step}]}
    agent = api.post("/api/v1/agents/", json={"flow": flow}).raise_for_status().json()["id"]
    api.post(f"/api/v1/agents/{agent}/publish/", json={}).raise_for_status()
    made = api.post("/api/v1/calls/", json={"agent": agent, "channel": "web"}).raise_for_status().json()
    waits = asyncio.run(call(made["socket_url"], script))
    while (stored := api.get(f"/api/v1/calls/{made['id']}/").json())["status"] != "ended":
        time.sleep(0.1)
    return waits, stored


def main() -> None:
    for text in [*(t for _, texts in TURNS.values() for t in texts), *(w for w, _ in INTERRUPTIONS), MORE]:
        sound(text)
    with serving() as api:
        measure(api, TURNS["rule"][0], ["Billing, please."])  # The models load.
        print(f"{'ms':26} median  worst  moved   where the server's time went (medians)")
        for name, (step, script) in TURNS.items():
            waits, stored = measure(api, step, script)
            timings = [line["timings"] for line in stored["transcript"] if "thinking" in line["timings"]]
            parts = ", ".join(
                f"{part} {statistics.median(found[part] for found in timings):.0f}"
                for part in ("end_of_turn", "listening", "thinking", "speaking")
            )
            moved = sum(decision["to"] is not None for decision in stored["decisions"])
            report(f"reply: {name}", waits, f"{moved}/{len(script)}    {parts}")
        waits, _ = measure(api, {"kind": "line", "line": LONG}, INTERRUPTIONS)
        report("silence on interruption", waits, "")


def report(name: str, waits: list[float], more: str) -> None:
    print(f"{name:26} {statistics.median(waits) * 1000:6.0f} {max(waits) * 1000:6.0f}   {more}", flush=True)


if __name__ == "__main__":
    main()
