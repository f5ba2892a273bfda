"""Whole calls through Deepgram and ElevenLabs, also while they fail."""

import asyncio
from decimal import Decimal

import numpy as np
import pytest

from calls.analysis.cost import cost_of
from calls.live.database import query
from calls.understanding.providers import Providers
from tests.support.speech_servers import KEY, TONE, deepgram, elevenlabs  # noqa: F401
from tests.support.voice_caller import BYE, until

pytestmark = pytest.mark.django_db(transaction=True)

ASK = {"id": "ready", "kind": "ask", "line": "Ready?", "answer": {"name": "ready", "type": "yes_no"}}
EARS = {"listen": {"provider": "deepgram"}}
MOUTH = {"voices": {"en": {"provider": "elevenlabs"}}}


async def answer(ring, *steps, words="Yes, please.", meanwhile=None, **flow):
    async with ring(*(steps or (ASK, BYE)), **flow) as caller:
        await caller.hears(1)
        talking = asyncio.create_task(caller.say(0.2, words))
        if meanwhile:
            await meanwhile()
        await talking
    return caller


async def test_the_workspaces_defaults_hold_a_call_and_join_its_cost(
    ring, workspace, settings, deepgram, elevenlabs  # noqa: F811
):  # fmt: skip
    settings.CALLPATH_ALLOWED_NETWORKS = ["127.0.0.0/8"]
    for kind, server in ("deepgram", deepgram), ("elevenlabs", elevenlabs):
        row = {"name": f"our-{kind}", "kind": kind, "base_url": server.url, "api_key": KEY, "voice": "v1"}
        prices = {"minute_price": 60_000, "character_price": 1}
        await query(workspace.providers.create, **row, **prices, is_default=True)
    deepgram.sayings = ["A mocha."]
    drink = ASK | {"answer": {"name": "drink", "type": "choice", "choices": ["latte", "mocha"]}}
    caller = await answer(ring, drink, BYE, key_terms=["Acme"])

    assert (caller.call.collected_fields, caller.faults) == ({"drink": "mocha"}, [])
    assert deepgram.queries[0]["keyterm"] == ["Acme", "latte", "mocha"]
    seconds, thousands = divmod(await query(cost_of, caller.call, Providers(), []), 1000)
    assert seconds == pytest.approx(Decimal(len(deepgram.sound)) / 32_000, abs=1) and seconds
    assert thousands * 1000 == sum(map(len, elevenlabs.texts))


@pytest.mark.parametrize("trouble", ["killed", "hung", "rate-limited"])
async def test_when_the_listener_fails_the_turn_is_still_heard_and_later_calls_skip_it(
    ring, deepgram, settings, trouble  # noqa: F811
):  # fmt: skip
    settings.CALLPATH_SPEECH_TIMEOUT = 1

    async def fail():
        await until(lambda: deepgram.sockets if trouble == "rate-limited" else deepgram.sound)
        deepgram.hangs = trouble == "hung"
        if not deepgram.hangs:
            deepgram.kill()
        deepgram.refuses = 429 if trouble == "rate-limited" else deepgram.refuses

    again = ASK | {"id": "again", "answer": {"name": "again", "type": "yes_no"}}
    async with ring(ASK, again, BYE, models=EARS) as first:
        await first.hears(1)
        await asyncio.gather(first.say(0.2, "Yes, please."), fail())
        await first.hears(2)
        asked = len(deepgram.queries), len(deepgram.sound)
        await first.say(0.2, "No, thanks.")
    later = await answer(ring, models=EARS)

    assert first.call.collected_fields == {"ready": True, "again": False}
    assert later.call.collected_fields == {"ready": True}
    assert (len(deepgram.queries), len(deepgram.sound)) == asked
    (fault,), (skipped,) = first.faults, later.faults
    assert fault.startswith("For listening, builtin stood in for deepgram.") and "skipped" in skipped


@pytest.mark.parametrize("trouble", ["killed", "hung", (429, "system_busy")])
async def test_when_the_voice_fails_the_line_is_still_said_and_later_calls_skip_it(
    ring, elevenlabs, settings, trouble  # noqa: F811
):  # fmt: skip
    settings.CALLPATH_SPEECH_TIMEOUT = 1
    key = {"id": "key", "kind": "keypad", "line": "Press.", "save_as": "key", "max_digits": 1}
    callers = []
    for _ in range(2):
        async with ring(
            key, BYE | {"line": "You pressed {key}. That was {key}. Thanks."}, models=MOUTH
        ) as caller:
            await caller.hears(1)
            await until(
                lambda: any("Goodbye" in text for text in elevenlabs.texts)
            )  # The fixed lines are made.
            elevenlabs.always, asked = trouble, len(elevenlabs.received)
            caller.received.clear()
            caller.press("1")
        callers.append((caller, set(elevenlabs.texts[asked:])))

    for caller, _ in callers:
        assert caller.agent_said[-1].text == "You pressed 1. That was 1. Thanks."
        assert len(np.concatenate(caller.received)) > 2 * len(TONE)
        (fault,) = caller.faults
        assert fault.startswith("For speaking, builtin stood in for elevenlabs.")
    assert [texts for _, texts in callers] == [{"You pressed one."}, set()]


async def test_a_listed_fallback_comes_before_the_built_in_listener(ring, deepgram, provider):  # noqa: F811
    deepgram.sayings = ["No way."]
    caller = await answer(ring, models={"listen": {"provider": "openai", "fallback": ["deepgram"]}})
    assert caller.said == ["No way."] and "deepgram stood in for openai" in caller.faults[0]


@pytest.mark.parametrize("fallback", [None, []])
async def test_a_private_answer_is_heard_on_this_machine(ring, deepgram, fallback):  # noqa: F811
    secret = {"name": "illness", "type": "choice", "choices": ["asthma", "diabetes"], "private": True}
    listen = {"provider": "deepgram", "fallback": fallback}
    caller = await answer(
        ring, ASK | {"answer": secret}, BYE, words="I have asthma.", models={"listen": listen}
    )
    assert (caller.said, caller.faults, len(caller.agent_said)) == (["****"], [], 2)
    assert not deepgram.sound and "asthma" not in str(deepgram.queries)
