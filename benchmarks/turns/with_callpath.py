"""The same conversation as a live call, stored in SQLite as it goes, on a line that carries text."""

import asyncio
import json
import sys
from typing import Any

from benchmarks.turns import past  # It sets Django up.
from benchmarks.turns.reply_clock import ReplyClock
from benchmarks.turns.topics import flow

# isort: split
from django.conf import settings

from calls.lifecycle.transitions import create_call
from calls.live.line import ChatLine
from calls.live.runner import run_voice
from calls.models import Call
from flows import setup
from flows.engine.inputs import Heard, HungUp
from flows.models import Agent, Version, Workspace
from flows.spec.text import Piece


class Ear(ChatLine):
    def __init__(self) -> None:
        super().__init__()
        self.clock, self.replied = ReplyClock(), asyncio.Event()

    def say(self, speech: int, piece: Piece) -> None:
        self.clock.add(piece.text)

    def finish(self, speech: int) -> None:
        super().finish(speech)
        self.replied.set()


def published(document: dict[str, Any]) -> Version:
    settings.CALLPATH_HOME.mkdir(exist_ok=True)
    setup.migrate()
    agent = Agent(workspace=Workspace.default())
    agent.save_flow(document)
    return agent.publish()


async def talk(call: Call, said: list[str], pause: float) -> list[tuple[float, float, str]]:
    ear, timed = Ear(), []
    running = asyncio.create_task(run_voice(call.pk, ear))
    await ear.replied.wait()
    for words in said:
        await asyncio.sleep(pause)
        ear.replied.clear()
        ear.clock = ReplyClock()
        ear._post(Heard(text=words))
        await asyncio.wait_for(ear.replied.wait(), 60)
        timed.append(ear.clock.result())
    ear._post(HungUp())
    await running
    return timed


if __name__ == "__main__":
    plan = json.load(sys.stdin)
    version = published(flow(plan["topics"]))
    past.add(version, plan["past"])
    said = [turn["say"] for turn in plan["turns"]]
    print(json.dumps({"turns": asyncio.run(talk(create_call(version, "web"), said, 0.3))}))
