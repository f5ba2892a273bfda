"""The same voice call with Callpath and Pipecat, timed at the caller's end."""

import asyncio
import json
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from websockets.asyncio.client import connect

from benchmarks import peers
from benchmarks.turns import speech_pace
from benchmarks.turns.plan import TOPICS, Turn, Waits, make_turns, medians
from benchmarks.turns.topics import flow
from benchmarks.voice import Caller, sound
from tests.support.install import Install, free_port, new_call, publish

# The stand-in listener doesn't go by the sound, so one with no pause in it serves for every turn.
SAID = "Tell me more"
REPLY_SECONDS = 2.3
# A call's address, and how to get the first sentence of each reply afterwards.
Contender = tuple[str, Callable[[], list[str]]]


def measure(url: str, turns: list[Turn], folder: Path) -> dict[str, Waits]:
    """All mostly wait, so they run at once."""
    sound(SAID)
    words = {name: folder / f"{name}.txt" for name in ("pipecat", "pipecat, eager", "callpath")}
    with ExitStack() as stack:
        contenders = {
            "pipecat": _pipecat(stack, url, words["pipecat"], "plain"),
            "pipecat, eager": _pipecat(stack, url, words["pipecat, eager"], "eager"),
            "callpath": _callpath(stack, url, words["callpath"]),
        }

        async def call_all() -> list[list[float]]:
            return await asyncio.gather(*(_call(contenders[name][0], turns, words[name]) for name in words))

        waits = dict(zip(words, asyncio.run(call_all()), strict=True))
        return {name: medians(turns, waits[name], said()[1:]) for name, (_, said) in contenders.items()}


async def _call(url: str, turns: list[Turn], words: Path) -> list[float]:
    waits = []
    async with connect(url, compression=None, open_timeout=60) as line:
        caller = Caller(line)
        tasks = [asyncio.create_task(part) for part in (caller.microphone(), caller.loudspeaker())]
        await caller.next("sound")
        for turn in turns:
            await asyncio.sleep(REPLY_SECONDS)
            with suppress(TimeoutError):
                while await asyncio.wait_for(caller.events.get(), 0.3):
                    pass
            words.write_text(turn["say"])  # noqa: ASYNC240
            ended = caller.say(SAID)
            waits.append((await caller.next("sound") - ended) * 1000)
        await asyncio.sleep(REPLY_SECONDS)
        for task in tasks:
            task.cancel()
    return waits


def _callpath(stack: ExitStack, url: str, words: Path) -> Contender:
    install = stack.enter_context(
        Install(
            OPENAI_BASE_URL=url,
            CALLERS_WORDS=str(words),
            CALLPATH_PRELOAD="1",
            CALLPATH_END_OF_TURN=str(speech_pace.PAUSE),
            CALLPATH_LISTEN_PROVIDER="stand_in",
            CALLPATH_SPEAK_PROVIDER="stand_in",
        )
    )
    server = install.wait_for(install.serve(program=("-m", "benchmarks.turns.callpath_server")))
    agent = publish(server, flow(TOPICS))

    past = json.dumps(make_turns(300, seed=2))
    subprocess.run(
        [sys.executable, "-m", "benchmarks.turns.past"], input=past, text=True, env=install.env, check=True
    )
    call = new_call(server, agent)

    def said() -> list[str]:
        lines = server.api.get(f"calls/{call['id']}/").json()["transcript"]
        return [line["text"] for line in lines if line["speaker"] == "agent"]

    return call["socket_url"], said


def _pipecat(stack: ExitStack, url: str, words: Path, how: str) -> Contender:
    port, env = free_port(), peers.environment(url) | {"CALLERS_WORDS": str(words)}
    command = [peers.python_of("pipecat"), "-W", "ignore", "-m", "benchmarks.turns.pipecat_server"]
    server = stack.enter_context(
        subprocess.Popen([*command, str(port), how], env=env, stdout=subprocess.PIPE)
    )
    stack.callback(server.kill)
    while server.poll() is None:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            break
        time.sleep(0.2)

    def said() -> list[str]:
        server.kill()
        return [line for line in server.communicate()[0].decode().splitlines() if "topic_" in line]

    return f"ws://127.0.0.1:{port}/", said
