"""Whole chats while their providers are killed, hung or rate-limited."""

import asyncio
from contextlib import ExitStack
from dataclasses import replace

import pytest

from calls.live.line import ChatLine
from calls.live.loop import CallLoop
from calls.understanding.mind import Mind
from calls.understanding.providers import Providers
from flows import engine
from flows.engine import effects, inputs
from flows.spec import load
from flows.spec.base import Model
from flows.spec.check import check
from integrations import outages
from integrations.llm import Llm, Server
from tests.support import effects as plain
from tests.support.llm_server import Answer, LlmServer, error
from tests.support.stepped_call import ai, flow_of, reply

SAMPLE, EMERGENCY = "How can I help?", "Please hang up and ring an ambulance."
CHEST_PAIN = "I have chest pain and I can't breathe"
HUNG = Answer(delay=600)
TROUBLES = {
    "killed": Answer(then="drop"),
    "hung": HUNG,
    "unavailable": error(503, "Busy."),
    "rate-limited": replace(error(429, "Slow down."), headers={"Retry-After": "30"}),
}


def clinic(**models):
    urgent = ai("emergency", "The caller describes a medical emergency.") | {"urgent": True}
    last = {"id": "emergency", "kind": "end", "line": EMERGENCY}
    return flow_of(reply("help", samples=SAMPLE), last, global_paths=[urgent], models=models)


class Chat:
    def __init__(self, providers, flow=None, call_tool=None, **models):
        flow, self.effects = flow or load(clinic(**models)), []
        mind, state = Mind(providers, streams=True), engine.begin(flow, channel="chat")
        self.loop = CallLoop(flow, state, mind=mind, line=ChatLine(), store=self, call_tool=call_tool)
        self.loop.post(inputs.Connected())

    async def save(self, state, entries):
        self.effects += [effect for entry in entries for effect in entry.effects]

    async def says(self, text):
        await self.loop.run(until_idle=True)
        self.loop.post(inputs.Heard(text=text))
        async with asyncio.timeout(60):
            await self.loop.run(until_idle=True)
        return [e.text for e in self.effects if isinstance(e, effects.Said) and e.speaker == "agent"][-1]

    @property
    def faults(self):
        return [e.text for e in self.effects if isinstance(e, effects.Noted) and e.kind == "fault"]


@pytest.fixture
def servers(mind):
    with ExitStack() as stack:
        yield [stack.enter_context(LlmServer()) for _ in range(2)]


@pytest.fixture
def providers(servers):
    added = {
        n: Llm(Server(s.url, guarded=False), "m") for n, s in zip(("main", "spare"), servers, strict=True)
    }
    return Providers(added, "main")


def breaks(server, trouble):
    server.form = server.reply = trouble


@pytest.mark.parametrize("trouble", TROUBLES)
async def test_the_built_in_model_and_the_sample_stand_in(servers, providers, settings, trouble):
    chat, (main, _) = Chat(providers), servers
    assert await chat.says("Hello there.") == "Okay."
    breaks(main, TROUBLES[trouble])
    # The reply's deadline is left long, so a turn that waited for that too would never end in time.
    settings.CALLPATH_DECISION_SECONDS, settings.CALLPATH_FIRST_TOKEN_SECONDS = 0.5, 600
    assert await chat.says("I would like to know more.") == SAMPLE
    assert [fault.partition(" stood in for main (m). ")[0] for fault in chat.faults] == [
        "The built-in model",
        "The step's sample",
    ]

    asked, later = len(main.requests), Chat(providers)
    assert [await later.says("Hello."), await later.says(CHEST_PAIN)] == [SAMPLE, EMERGENCY]
    assert len(main.requests) == asked


@pytest.mark.parametrize("trouble", TROUBLES)
async def test_the_next_provider_stands_in_and_its_tokens_are_its_own(servers, providers, settings, trouble):
    breaks(servers[0], TROUBLES[trouble])
    settings.CALLPATH_DECISION_SECONDS, servers[1].form = 3, {"path": "go_to_bye"}
    mind, model = Mind(providers), Model(fallback=["spare"])
    got = await mind.understand(plain.decide(model=model))
    assert (got.choice.path, got.provider, got.input_tokens) == ("p_bye", "spare", 120)
    assert got.stood_in.startswith("spare (m) stood in for main (m). The model")
    replied, heard = await plain.spoken(mind, plain.reply(model=model))
    assert (heard, replied.provider, replied.stood_in[:9]) == (["Okay."], "spare", "spare (m)")


async def test_two_hung_providers_share_one_deadline(servers, providers, settings):
    settings.CALLPATH_DECISION_SECONDS, overlapped = 2, []
    servers[0].form = HUNG
    servers[1].form = lambda body: overlapped.append(not servers[0].hung_up.is_set()) or HUNG
    for _ in range(2):
        got = await Mind(providers).understand(plain.decide(model=Model(fallback=["spare"])))
        assert (got.choice.path, got.model, got.provider) == ("p_book", "builtin", "")
    assert (overlapped, len(servers[0].requests)) == ([True], 1)


async def test_a_hung_servers_other_model_isnt_waited_for_either(servers, providers, settings):
    chat = Chat(providers, reply={"model": "large"})
    await chat.says("Hello there.")
    breaks(servers[0], HUNG)
    settings.CALLPATH_DECISION_SECONDS, settings.CALLPATH_FIRST_TOKEN_SECONDS = 0.5, 600
    assert await chat.says("Tell me more.") == SAMPLE


async def test_a_chest_pain_takes_the_emergency_path_on_the_first_503(servers, providers):
    chat = Chat(providers)
    await chat.says("Hello there.")
    breaks(servers[0], error(503, "Busy."))
    assert await chat.says(CHEST_PAIN) == EMERGENCY
    assert "answered 503" in chat.faults[0]


async def test_an_empty_list_means_that_nothing_stands_in(servers, providers):
    breaks(servers[0], error(503, "Busy."))
    chat = Chat(providers, decision={"fallback": []}, reply={"fallback": []})
    assert await chat.says(CHEST_PAIN) not in (EMERGENCY, SAMPLE)
    assert not any("stood in" in fault for fault in chat.faults)


@pytest.mark.parametrize(("confidence", "path"), [(0.89, None), (0.9, "p_book")])
async def test_the_built_in_model_must_be_very_sure(servers, providers, monkeypatch, confidence, path):
    breaks(servers[0], error(503, "Busy."))
    pick = inputs.Choice(path="p_book", confidence=confidence)
    monkeypatch.setattr("calls.understanding.local.decide", lambda effect: pick)
    got = await Mind(providers).understand(plain.decide())
    assert (got.choice and got.choice.path, bool(got.failure)) == (path, not path)


async def test_a_reply_that_breaks_off_is_followed_by_the_sample(servers, providers):
    chat = Chat(providers, reply={"fallback": ["spare"]})
    await chat.says("Hello there.")
    servers[0].reply = Answer(text="Well, I", then="die")
    assert (await chat.says("Tell me more."), servers[1].requests) == (SAMPLE, [])


async def test_tokens_spent_on_a_bad_answer_stay_its_providers(servers, providers):
    servers[0].form = {"path": "made_up"}
    got = await Mind(providers).understand(plain.decide(model=Model(fallback=["spare"])))
    assert (got.provider, got.also_spent) == ("spare", (("main", 120, 12),))
    assert inputs.from_json(inputs.to_json(got)) == got
    assert not providers.candidates(Model(), "decision")[0].service.outage()


async def test_a_server_that_decides_but_hangs_on_replies_is_skipped_for_those(servers, providers, settings):
    servers[0].reply, settings.CALLPATH_FIRST_TOKEN_SECONDS = HUNG, 0.5
    mind = Mind(providers)
    await asyncio.gather(plain.spoken(mind, plain.reply()), mind.understand(plain.decide()))
    assert "skipped" in (await plain.spoken(mind, plain.reply()))[0].failure
    assert (await mind.understand(plain.decide())).provider == "main"


async def test_a_provider_comes_back_without_a_caller_trying_it(llm, mind, monkeypatch):
    monkeypatch.setattr(outages, "PAUSES", (0.02,))
    llm.form = error(401, "No.")
    assert (await mind.understand(plain.decide())).stood_in
    async with asyncio.timeout(30):
        while not outages.confirmed():  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        llm.form = {}
        while outages.confirmed():  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    assert not any("demo" in str(body) for body in llm.requests[1:])
    assert not (await mind.understand(plain.decide())).stood_in


@pytest.mark.parametrize("said", [{"message": "Z9 is now Z10."}, {"error": "Z9 is now Z10."}])
async def test_a_model_is_told_what_a_tool_said_of_its_refusal(servers, providers, said):
    async def refuses(effect):
        return inputs.ToolAnswered(id=effect.id, failure="The tool answered 400.", status=400, answer=said)

    flow = load(flow_of(reply("help"), tools=[{"name": "stock", "url": "https://shop.example/stock"}]))
    chat = Chat(providers, flow=flow, call_tool=refuses)
    servers[0].says(Answer(tools=[("stock", {})]))
    assert await chat.says("Any Z9 left?") == "Okay."
    [told] = [each["content"] for each in servers[0].requests[-1]["messages"] if each["role"] == "tool"]
    assert ("answered 400" in told, "Z10" in told) == (True, True)


def test_a_steps_list_replaces_the_flows_and_a_model_alone_keeps_the_provider():
    flows = Model(provider="main", model="big", fallback=["spare", {"model": "small"}])
    names = [(each.provider, each.model) for each in Model(temperature=1).over(flows).stand_ins]
    assert names == [("spare", None), ("main", "small"), ("builtin", None)]
    assert Model(fallback=[]).over(flows).stand_ins == ()


@pytest.mark.parametrize(
    ("models", "told"),
    [
        ({"reply": {"fallback": "spare"}}, '"models.reply.fallback" must be a list.'),
        ({"listen": {"fallback": [{"fallback": []}]}}, "models.listen.fallback[0].fallback"),
        ({"voices": {"en": {"fallback": [{"voice": "amy"}]}}}, '"models.voices.en.fallback" must be a list'),
        ({"decision": {"fallback": ["builtin", "spare"]}}, 'no fallback after "builtin" is ever used'),
    ],
)
def test_check_explains_a_wrong_list(models, told):
    report = check(clinic(**models))
    assert any(told in finding.message for finding in (*report.errors, *report.warnings))
