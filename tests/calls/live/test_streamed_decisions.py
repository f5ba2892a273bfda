"""A call goes on from the start of a decision, and is heard and stored as if it had waited for the end."""

import asyncio
import json
import random
import re
import zlib
from collections import Counter
from dataclasses import replace

import pytest

from calls.live.head_starts import HeadStarts
from calls.live.line import ChatLine
from calls.live.loop import CallLoop
from calls.models import Call
from calls.review.models import Review
from calls.understanding.llm.early_reading import EarlyReading
from calls.understanding.llm.form_start import keys_in
from calls.understanding.mind import Mind
from flows import engine
from flows.engine import effects, inputs
from flows.spec import load
from tests.flows.engine.random_calls import WORDS, random_flow
from tests.support.llm_server import USAGE, Answer, error, llm, schema_in  # noqa: F401
from tests.support.stepped_call import ai, flow_of, line

# ruff: noqa: F811

RED = '{"path": "go_to_red", "request": null'
WHY = ', "caveat": null, "reasoning": "They said red."}'


def menu(red=None, **path):
    return flow_of(line("menu", "Which?", ai("red") | path), red or line("red", "Red it is."))


class Talk(ChatLine):
    """A running call. It is its own line and store."""

    def __init__(self, flow, *, streams=True, drafts=0, channel="chat"):
        super().__init__(lambda speech, text: self.shown.append(text))
        self.shown = []
        self.heard, self.stored, self.hits, self.early = [], [], 0, 0
        self.mind = replace(Mind.standalone(), streams=streams)
        self.providers, self.reply = self.mind.providers, self.mind.reply
        self.loop = CallLoop(
            flow,
            engine.begin(flow, channel=channel),
            mind=self,
            line=self,
            store=self,
            call_tool=self.call_tool,
            head_starts=HeadStarts(flow, self, drafts, Counter()),
        )

    async def __aenter__(self):
        self.running = asyncio.create_task(self.loop.run())
        await self.does(inputs.Connected())
        return self

    async def __aexit__(self, *error):
        self.loop.post(inputs.HungUp())
        await asyncio.wait_for(self.running, 20)

    async def does(self, happened):
        self.loop.post(happened)
        async with asyncio.timeout(20):
            while not self.running.done() and (not self.loop._queue.empty() or self.is_busy):  # noqa: ASYNC110
                await asyncio.sleep(0.001)

    @property
    def is_busy(self):
        state = self.loop.state
        return state.speech or state.screens or (state.wait and state.wait.until is None)

    async def understand(self, effect):
        reading = await self.mind.understand(effect)
        self.early += isinstance(reading, EarlyReading)
        return reading

    async def call_tool(self, effect):
        self.heard.append(f"[{effect.name}]")
        return inputs.ToolAnswered(id=effect.id, answer={})

    def transfer(self, transfer):
        self.loop.post(inputs.TransferEnded())

    def say(self, speech, piece):
        self.heard.append(piece.text)

    async def save(self, state, entries):
        self.stored += entries
        self.hits += sum(entry.head_starts.hits for entry in entries)

    @property
    def decisions(self):
        found = (e for entry in self.stored for e in entry.effects if isinstance(e, effects.Decided))
        return [replace(made, at=0, ms=0) for made in found]

    @property
    def readings(self):
        found = (entry.happened for entry in self.stored if isinstance(entry.happened, inputs.Reading))
        return [inputs.to_json(replace(reading, at=0, ms=0)) for reading in found]


async def test_the_agent_speaks_before_the_reason_comes_and_a_hang_up_loses_none_of_it(llm):
    llm.fills(Answer(text=[RED + ",", ' "confidence": 0.7' + WHY], pause=0.5))
    async with Talk(load(menu())) as talk:
        await talk.does(inputs.Heard(text="Red"))
        assert (talk.heard[-1], talk.shown, talk.decisions) == ("Red it is.", ["Red it is."], [])
    [made], [reading] = talk.decisions, talk.readings
    assert (made.to, made.reason, made.confidence) == ("red", "They said red.", 0.7)
    assert (reading["input_tokens"], reading["choice"]["confidence"]) == (USAGE["prompt_tokens"], 0.7)


@pytest.mark.parametrize("then", ["die", "close", "stall"])
async def test_a_stream_that_breaks_after_the_path_still_moves_the_call(llm, settings, then):
    settings.CALLPATH_DECISION_SECONDS = 2
    llm.fills(Answer(text=[RED, ', "confidence": 0.8, "reas'], then=then))
    async with Talk(load(menu())) as talk:
        await talk.does(inputs.Heard(text="Red"))
    [made] = talk.decisions
    assert (made.to, made.reason, made.confidence) == ("red", "The model gave no reason.", 0.8)
    assert talk.readings[0]["input_tokens"] > 0


@pytest.mark.parametrize(
    "flow",
    [
        menu(min_confidence=0.6),
        menu({"id": "red", "kind": "end", "line": "Red it is."}),
    ],
    ids=["a floor", "a final move"],
)
async def test_a_confidence_that_counts_is_waited_for(llm, flow):
    llm.fills(Answer(text=[RED, ', "confidence": 0.', "5", WHY], pause=0.05))
    async with Talk(load(flow)) as talk:
        await talk.does(inputs.Heard(text="Red"))
    assert "Red it is." not in talk.heard and talk.decisions[0].confidence == 0.5


async def test_an_opt_out_that_is_written_last_is_not_talked_past(llm):
    start = '{"reasoning": "Red.", "path": "go_to_red", "confidence": 0.9,'
    llm.fills(Answer(text=[start, ' "request": "opt_out"}'], pause=0.1))
    async with Talk(load(menu())) as talk:
        await talk.does(inputs.Heard(text="Red, and that had better be the last of you"))
    assert "Red it is." not in talk.heard and talk.loop.state.opted_out


@pytest.mark.parametrize(
    "streamed",
    [error(400, "response_format is not supported with streaming."), error(422, "No."), "Red, I think.", ""],
)
async def test_a_server_that_cannot_stream_a_schema_is_asked_for_whole_forms(llm, streamed):
    llm.form = lambda body: streamed if body.get("stream") else {"path": "none", "reasoning": "Unclear."}
    async with Talk(load(menu())) as talk:
        await talk.does(inputs.Heard(text="Hm"))
        llm.requests.clear()
        await talk.does(inputs.Heard(text="Well"))
    assert [made.flag for made in talk.decisions] == [None, None]
    assert [(body["stream"], bool(schema_in(body)), body["logprobs"]) for body in llm.requests] == [
        (False, True, True)
    ]


async def test_a_server_may_answer_a_streamed_request_whole(llm):
    message = {"content": RED + ', "confidence": 0.9' + WHY}
    llm.fills(Answer(body={"choices": [{"message": message, "finish_reason": "stop"}]}))
    async with Talk(load(menu())) as talk:
        await talk.does(inputs.Heard(text="Red"))
    assert (talk.decisions[0].reason, len(llm.requests)) == ("They said red.", 1)


async def test_streamed_logprobs_measure_the_confidence(llm):
    tokens = [{'{"path": "': 1}, {"go_to_red": 0.7, "none": 0.3}, {'", "request": null': 1}, {WHY: 1}]
    llm.fills(Answer(tokens=tokens))
    async with Talk(load(menu(min_confidence=0.6))) as talk:
        await talk.does(inputs.Heard(text="Red"))
    [made] = talk.decisions
    assert (made.to, made.measured, made.confidence, talk.early) == ("red", True, pytest.approx(0.7), 1)


def test_a_late_doubt_is_counted_and_reviewed(transactional_db, api, make_agent, llm):
    llm.fills(Answer(text=[RED + ",", ' "confidence": 0.3' + WHY], pause=0.2))
    call = api.post("/api/v1/calls/", {"agent": make_agent(menu()).pk, "channel": "chat"}).json()
    assert api.post(f"/api/v1/calls/{call['id']}/messages/", {"text": "Red"}).json()["said"] == ["Red it is."]
    stored, review = Call.objects.get(), Review.objects.get()
    assert (stored.doubts, stored.lowest_confidence, stored.output_tokens) == (1, 0.3, 12)
    assert (review.why, review.confidence, review.decision.reason) == (
        "low_confidence",
        0.3,
        "They said red.",
    )


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ('{"path": "go_to', {}),
        ('```json\n{"a": "x\\", \\"b\\": 1", "c": nul', {"a": 'x", "b": 1'}),
        ('{"a": 1, "b": 0.', {"a": 1}),
        ('{"a": [{"b": 1}], "c": {"d": 2', {"a": [{"b": 1}]}),
        ('<think>{"a": 1}', {}),
        ('<think>{"a": 1}</think>{"a": 2}', {"a": 2}),
        ('Perhaps {"a": 1}', {}),
    ],
)
def test_only_whole_values_are_read_from_the_start_of_a_form(text, keys):
    assert keys_in(text) == keys


def any_value(schema, rng):
    kinds = schema["type"]
    if "null" in kinds and rng.random() < (0.85 if "opt_out" in schema.get("enum", ()) else 0.4):
        return None
    if "enum" in schema:
        return rng.choice(schema["enum"])
    if "object" in kinds:
        return {key: any_value(each, rng) for key, each in schema["properties"].items()}
    if "array" in kinds:
        return [any_value(schema["items"], rng)]
    if "boolean" in kinds:
        return rng.random() < 0.5
    return rng.choice([0.1, 0.5, 0.7, 1]) if "number" in kinds else rng.choice(["7", "Ben", "2031-03-04"])


def by_chance(body):
    """The answer depends on the request alone, but for the time that it is asked at."""
    rng = random.Random(zlib.crc32(re.sub(r"\d\d:\d\d", "", json.dumps(body["messages"])).encode()))
    if not (schema := schema_in(body)):
        return f"Reply number {rng.randrange(10**6)}."
    keys = list((any_value(schema, rng) | {"reasoning": f"Reason {rng.random()}."}).items())
    if rng.random() < 0.3:
        rng.shuffle(keys)
    return Answer(text=re.findall(".{1,9}", json.dumps(dict(keys))))


async def test_callers_hear_the_same_with_streaming_and_early_replies_on_and_off(llm):
    llm.form = llm.reply = by_chance
    early = hits = 0
    for seed in range(40):
        rng = random.Random(seed)
        flow, channel = random_flow(rng), rng.choice(["chat", "voice"])
        # Each turn's words, those of an earlier pause in it, and how long its last pause is.
        turns = [(rng.choice(WORDS), rng.choice(WORDS), rng.choice([0, 0.03])) for _ in range(5)]
        on, off = Talk(flow, drafts=3, channel=channel), Talk(flow, streams=False, channel=channel)
        for talk in (on, off):
            async with talk:
                for words, at_first, pause in turns:
                    for so_far in (at_first, words) if channel == "voice" else ():
                        await talk.does(inputs.Talking(text=so_far))
                        await asyncio.sleep(pause if talk is on else 0)
                    await talk.does(inputs.Heard(text=words))
        assert "".join(on.heard) == "".join(off.heard), seed
        assert (on.decisions, on.readings) == (off.decisions, off.readings), seed
        assert not (off.early or off.hits)
        early, hits = early + on.early, hits + on.hits
    assert early > 30 and hits > 15
