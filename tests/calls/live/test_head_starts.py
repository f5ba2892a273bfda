import asyncio
import random
import threading
import zlib
from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

from calls.live.head_starts import HeadStarts
from calls.live.line import ChatLine
from calls.live.loop import CallLoop
from calls.models import Call
from flows import engine
from flows.engine import effects, inputs
from flows.spec import load
from flows.spec.text import Piece
from tests.flows.engine.random_calls import WORDS, random_flow, random_understanding
from tests.support.llm_server import llm  # noqa: F401
from tests.support.stepped_call import ai, flow_of, line, reply

# ruff: noqa: F811

MENU = flow_of(
    line("menu", "Which?", ai("red"), ai("green"), ai("blue")), *map(reply, ["red", "green", "blue"])
)


class Oracle:
    """A model whose answer depends on its request alone, and whose pace on chance."""

    providers = SimpleNamespace(llm_for=lambda model, job: True)

    def __init__(self, seed):
        self.pace, self.asked = random.Random(seed), []

    async def think(self, effect):
        self.asked.append(effect)
        for _ in range(self.pace.randrange(6)):
            await asyncio.sleep(0)
        timeless = replace(effect, id=0, **({"now": None} if hasattr(effect, "now") else {}))
        return random.Random(zlib.crc32(repr(timeless).encode()))

    async def understand(self, effect):
        return random_understanding(await self.think(effect), effect.id, effect)

    async def reply(self, effect, say):
        rng = await self.think(effect)
        words = [f"{effect.step} ", f"{rng.random():.6f}"]
        for word in words:
            say(Piece(word))
            await asyncio.sleep(0)
        tool = inputs.ToolWanted(name="save") if rng.random() < 0.2 else None
        return inputs.Replied(id=effect.id, text="".join(words), tool=tool)


class Caller:
    def __init__(self, flow, mind, most, traffic=(), channel="chat"):
        self.record, self.streamed, self.hits = [], [], 0
        self.loop = CallLoop(
            flow,
            engine.begin(flow, channel=channel),
            mind=mind,
            line=ChatLine(lambda speech, text: self.streamed.append(text)),
            store=self,
            call_tool=self.call_tool,
            head_starts=HeadStarts(flow, mind, most, Counter(traffic)),
        )

    async def call_tool(self, effect):
        self.record.append(("tool", effect.name))
        return inputs.ToolAnswered(id=effect.id, answer={})

    async def save(self, state, entries):
        self.hits += sum(entry.head_starts.hits for entry in entries)
        self.record += [
            (e.speaker, e.text) for entry in entries for e in entry.effects if type(e) is effects.Said
        ]

    async def does(self, *happenings):
        for happened in happenings:
            self.loop.post(happened)
        await self.loop.run(until_idle=True)


def flow_with_a_reply(rng):
    flow = random_flow(rng)
    return flow if any(step.by_model for step in flow.steps) else flow_with_a_reply(rng)


async def test_callers_hear_the_same_with_head_starts_on_and_off(monkeypatch):
    monkeypatch.setattr("calls.live.loop.REQUESTS_FIRST", 0.001)  # Each of the turns waits for its write.
    hits = 0
    for seed in range(200):
        rng = random.Random(seed)
        flow, words = flow_with_a_reply(rng), rng.choices(WORDS, k=8)
        on, off = Caller(flow, Oracle(seed), 4), Caller(flow, Oracle(seed + 1), 0)
        for caller in (on, off):
            for happened in (inputs.Connected(), *(inputs.Heard(text=text) for text in words)):
                await caller.does(happened)
        assert sorted(on.record) == sorted(off.record), seed
        assert (on.streamed, on.loop.state.history) == (off.streamed, off.loop.state.history), seed
        assert off.hits == 0
        hits += on.hits
    assert hits > 30


async def test_the_cap_keeps_the_busiest_paths():
    mind = Oracle(0)
    caller = Caller(load(MENU), mind, 2, traffic={("menu", "ai_blue"): 9, ("menu", "ai_green"): 3})
    await caller.does(inputs.Connected())
    await caller.does(inputs.Heard(text="hm"))
    assert [effect.step for effect in mind.asked[:3]] == ["menu", "blue", "green"]


async def test_by_voice_the_decision_starts_on_the_words_so_far():
    mind = Oracle(0)
    caller = Caller(load(MENU), mind, 4, channel="voice")
    await caller.does(inputs.Connected())
    await caller.does(inputs.Talking(text="the red one"), inputs.Heard(text="the red one"))
    assert [effect.text for effect in mind.asked if getattr(effect, "offers", ())] == ["the red one"]
    assert caller.hits >= 1


def test_replies_are_written_while_the_decision_is_under_way(transactional_db, api, make_agent, llm):
    begun = threading.Semaphore(0)

    def write(body):
        begun.release()
        return "Green it is." if "Handle green." in str(body) else "A reply that nobody should hear."

    # The decision comes only once all three replies have been asked for.
    llm.fills(lambda body: all(begun.acquire(timeout=15) for _ in range(3)) and {"path": "go_to_green"})
    llm.reply = write
    call = api.post("/api/v1/calls/", {"agent": make_agent(MENU).pk, "channel": "chat"}).json()
    assert api.post(f"/api/v1/calls/{call['id']}/messages/", {"text": "Green"}).json()["said"] == [
        "Green it is."
    ]
    stored = Call.objects.get()
    assert (len(llm.requests), stored.draft_hits, stored.draft_misses) == (4, 1, 0)
    assert stored.draft_tokens > 0
    assert [said.text for said in stored.transcript.all()] == ["Which?", "Green", "Green it is."]
