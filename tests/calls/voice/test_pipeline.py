"""Whole calls, with real sound through the built-in models."""

import asyncio
import json
import wave

import numpy as np
import pytest

from calls.lifecycle.transitions import create_call
from calls.live.database import query
from calls.models import DoNotCall
from calls.voice import pipeline
from calls.voice.timings import PARTS
from integrations.speech.audio import from_pcm, over_the_phone, to_pcm
from integrations.speech.builtin import piper
from tests.support.http_server import Server
from tests.support.voice_caller import BYE, LISTEN, Caller, spoken, until

pytestmark = pytest.mark.django_db(transaction=True)

LONG = "We open at nine on weekdays. " + "There is free parking behind the building, next to the bakery. " * 6
BEEP = 0.3 * np.sin(2 * np.pi * 1000 * np.arange(3200) / 8000)


def holds(samples, sound):
    """Whether this very sound is in them. A transcript would differ from one processor to another."""
    wanted = np.trim_zeros(np.where(np.abs(sound.samples) > 0.02, sound.samples, 0))
    samples = np.pad(samples, len(wanted))
    start = np.argmax(np.correlate(samples, wanted))
    return np.corrcoef(samples[start : start + len(wanted)], wanted)[0, 1] > 0.95


def agents(words):
    return spoken(words, piper.VOICES["en"]).at(8000)


def ask(name, kind, line):
    return {"id": name, "kind": "ask", "line": line, "answer": {"name": name, "type": kind}}


async def test_answers_are_heard_and_a_pause_inside_a_number_does_not_end_the_turn(ring):
    code = {"id": "code", "kind": "keypad", "line": "Your code?", "save_as": "code"}
    async with ring(ask("ready", "yes_no", "Ready?"), code, BYE | {"line": "That was {code}."}) as caller:
        await caller.hears(1)
        await caller.say(0.2, "Yes.", 0.5)
        await caller.hears(2)
        caller.received.clear()
        await caller.say(0.2, "four, one, five,", 1.2, "nine, seven.")

    assert caller.call.collected_fields == {"ready": True, "code": "41597"}
    assert len(caller.said) == 2
    heard = np.concatenate(caller.received)
    assert holds(heard, agents("That was four one five, nine seven."))
    assert not holds(heard, agents("That was four one five, seven."))
    *parts, total = (caller.agent_said[1].timings[name] for name in (*PARTS, "total"))
    assert sum(parts) == total and min(parts) >= 0
    assert caller.agent_said[0].timings.keys() == {"speaking", "total"}


async def test_an_interrupted_line_is_kept_only_as_far_as_it_was_played(ring):
    async with ring(LISTEN | {"line": LONG}, BYE) as caller:
        await until(lambda: caller.received)
        await caller.say(0.5, "Okay.", 1.5)
        assert not caller.cleared
        await caller.say("Wait.")
        await until(lambda: caller.cleared)

    cut = caller.agent_said[0]
    assert cut.cut and cut.text.startswith("We open at nine") and LONG.startswith(cut.text)
    assert len(cut.text) < len(LONG) / 2
    assert caller.call.outcome == "completed"


async def test_the_agent_falls_silent_while_the_caller_is_still_talking(ring):
    async with ring(LISTEN | {"line": LONG}, BYE) as caller:
        await until(lambda: caller.received)
        talking = asyncio.create_task(caller.say(*["I would like to talk about something else"] * 12))
        await until(lambda: caller.cleared)
        assert not talking.done()
        talking.cancel()
        caller.leave()


async def test_noise_does_not_hold_off_the_silence_timer(ring, provider):
    # Sound that passes for a voice, in which the listener finds no words.
    provider.answer = lambda request: request.reply(
        200, b'{"text": ""}', {"Content-Type": "application/json"}
    )
    flow = {"models": {"listen": {"provider": "openai"}}, "settings": {"hang_up_after_silence": 2}}
    async with ring(LISTEN, BYE, **flow) as caller:
        noise = asyncio.create_task(caller.say(*["Mmm hmm.", 0.8] * 30))
        await until(lambda: caller.hung_up_at)
        assert provider.received and not noise.done()
        noise.cancel()

    assert (caller.call.outcome, caller.said) == ("no_response", [])


async def test_a_call_with_no_sound_and_no_marks_ends_after_its_goodbye_has_played(ring):
    deaf = Caller(returns_marks=False)
    async with ring(LISTEN, BYE, caller=deaf, settings={"hang_up_after_silence": 0.2}) as caller:
        pass
    assert caller.call.outcome == "no_response"
    assert caller.lines == 1 and caller.hung_up_at > caller.playing_until


async def test_a_closing_line_plays_to_its_end_and_an_opt_out_said_over_it_counts(ring):
    async with ring(BYE | {"line": "Thank you for your time. Have a very good day."}) as caller:
        await until(lambda: caller.received)
        await caller.say(1.5, "Please do not call me again.")

    assert not caller.agent_said[0].cut
    assert caller.call.opted_out, caller.said


async def test_an_opt_out_just_before_the_click_counts(ring):
    async with ring(LISTEN | {"line": "Hi."}, BYE) as caller:
        await caller.hears(1)
        await caller.say("Stop calling me.")
        caller.leave()
    assert await query(DoNotCall.objects.count) == 1


async def test_keys_are_text_and_a_spare_hash_goes_no_further(ring):
    code = {"id": "code", "kind": "keypad", "line": LONG, "save_as": "code", "max_digits": 4}
    async with ring(code, LISTEN | {"line": "Thanks."}, BYE) as caller:
        await until(lambda: caller.received)
        caller.press("00x42#")
        await caller.hears(1)
        caller.leave("The stream broke.")

    assert (caller.call.collected_fields, caller.call.step) == ({"code": "0042"}, "listen")
    assert (caller.call.outcome, caller.faults, caller.cleared > 0) == ("failed", ["The stream broke."], True)


@pytest.mark.parametrize(("answers", "outcome"), [(True, "transferred"), (False, "failed")])
async def test_a_transfer_follows_its_line_and_may_fail(ring, answers, outcome):
    step = {"id": "desk", "kind": "transfer", "line": "One moment.", "number": "+14155550199"}
    async with ring(step, caller=Caller(person_answers=answers)) as caller:
        await until(lambda: caller.transfers)
        assert caller.lines == 1
    assert (caller.transfers, caller.call.outcome) == (["+14155550199"], outcome)


async def test_a_greeting_under_a_protected_welcome_is_voicemail(ring):
    settings = {"voicemail": "hang_up", "ignore_caller_during_welcome": True}
    async with ring(LISTEN, BYE, welcome=LONG, settings=settings) as caller:
        await caller.say("Hi, this is Sam. Please leave a message after the tone.")
    assert caller.call.outcome == "voicemail", caller.said


async def test_a_message_is_left_after_the_beep(ring):
    settings = {"voicemail": {"line": "Call us back."}}
    async with ring(LISTEN, BYE, settings=settings) as caller:
        await caller.say("Sam is away. Please leave a message after the tone.", 1.0)
        assert not caller.received
        await caller.say(BEEP, 0.2)
    assert (caller.call.outcome, [line.text for line in caller.agent_said]) == (
        "voicemail",
        ["Call us back."],
    )


async def test_a_screener_is_answered_and_the_person_then_hears_the_question(ring):
    async with ring(ask("ready", "yes_no", "Ready?"), BYE, settings={"voicemail": "hang_up"}) as caller:
        await caller.hears(1)
        await caller.say(
            "If you record your name and reason for calling, I'll see if this person is available."
        )
        await caller.hears(2)
        await caller.say(0.5, "Hello?", 0.5)
        await caller.hears(3)
        await caller.say(0.2, "Yes.", 0.5)
    assert [line.text[:5] for line in caller.agent_said[:3]] == ["Ready", "Hello", "Ready"], caller.said
    assert (caller.call.outcome, caller.call.collected_fields) == ("completed", {"ready": True})


async def test_a_person_who_sounds_like_a_greeting_is_a_person(ring):
    async with ring(LISTEN | {"line": "Hi."}, BYE, settings={"voicemail": "hang_up"}) as caller:
        await caller.hears(1)
        await caller.say("She can't come to the phone, who's this?")
    assert caller.call.outcome == "completed"


async def test_a_recording_has_both_sides_and_nothing_from_a_secret_step(ring, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    pin = {"id": "pin", "kind": "keypad", "line": "PIN?", "save_as": "pin", "secret": True}
    async with ring(ask("ready", "yes_no", "Are you ready?"), pin, BYE, settings={"record": True}) as caller:
        await caller.hears(1)
        await caller.say(0.2, "Yes.", 0.5)
        await caller.hears(2)
        await caller.say("seven, three, nine", BEEP)
        caller.press("739#")
        await caller.say(BEEP)

    with wave.open(caller.call.recording.path) as file:
        theirs, ours = from_pcm(file.readframes(file.getnframes())).reshape(-1, 2).T
    asked = (caller.agent_said[1].at - caller.call.started_at).total_seconds()
    assert holds(theirs, over_the_phone(spoken("Yes."))) and holds(ours, agents("Are you ready?"))
    assert not theirs[round(8000 * (asked + 0.5)) :].any()
    assert not any(set("739") & set(text) or "seven" in text.lower() for text in caller.said)


async def test_when_a_voice_with_no_fallback_fails_the_built_in_one_says_trouble(ring, provider):
    flow = {
        "models": {"voices": {"en": {"provider": "openai", "fallback": []}}},
        "phrases": {"trouble": "We have a problem."},
    }
    async with ring(LISTEN | {"line": "Never heard."}, BYE, **flow) as caller:
        await caller.hears(1)
        first = np.concatenate(caller.received)

    assert holds(first, agents("We have a problem."))
    assert caller.call.outcome == "failed" and "answered 503" in caller.faults[0]
    assert {line.text for line in caller.agent_said} == {"We have a problem."}


@pytest.mark.parametrize("drafts", [4, 0])
async def test_a_line_with_a_known_value_is_made_before_the_caller_answers(ring, settings, drafts):
    tone, settings.CALLPATH_DRAFTS = to_pcm(BEEP), drafts
    code = {"id": "code", "kind": "keypad", "line": "Your code?", "save_as": "code", "max_digits": 1}
    ready = code | {"id": "ready", "line": "Press a key.", "save_as": "key"}
    with Server(lambda request: request.reply(200, tone, {"Content-Type": "audio/pcm"})) as voice:
        settings.CALLPATH_SPEECH_BASE_URL = voice.url

        def made():
            return [json.loads(request.body)["input"] for request in voice.received]

        models = {"voices": {"en": {"provider": "openai", "voice": f"voice-{drafts}"}}}
        async with ring(code, ready, BYE | {"line": "That was {code}."}, models=models) as caller:
            await caller.hears(1)
            caller.press("7")
            await caller.hears(2)
            await asyncio.sleep(1.5)
            early = [line for line in made() if line.startswith("That was")]
            caller.press("1")

    assert caller.agent_said[-1].text == "That was 7."
    assert len(early) == (1 if drafts else 0)
    assert sum(line.startswith("That was") for line in made()) == 1


async def test_when_a_listener_with_no_fallback_fails_the_agent_says_trouble(ring, provider):
    flow = {"models": {"listen": {"provider": "openai", "fallback": []}}, "phrases": {"trouble": "Sorry."}}
    async with ring(LISTEN, BYE, **flow) as caller:
        await caller.say("Good morning.")
        await caller.hears(1)
        caller.leave()
    assert caller.agent_said[0].text == "Sorry." and caller.faults[0].startswith("Listening failed")


async def test_sound_on_a_secret_step_reaches_no_provider(ring, provider):
    pin = {"id": "pin", "kind": "keypad", "line": "PIN?", "save_as": "pin", "secret": True}
    async with ring(pin, BYE, models={"listen": {"provider": "openai"}}) as caller:
        await caller.hears(1)
        await caller.say("seven, three, nine")
        caller.leave()
    assert caller.said and not provider.received


async def test_the_welcome_is_made_while_the_phone_rings(make_agent, provider):
    provider.answer = lambda request: request.reply(200, to_pcm(BEEP))
    flow = {"format": 1, "name": "A", "welcome": "Hi {name}.", "steps": [LISTEN, BYE]}
    agent = await query(make_agent, flow | {"models": {"voices": {"en": {"provider": "openai"}}}})
    call = await query(create_call, agent.published, "phone", data={"name": "Asha"})
    await pipeline.prepare(call.pk)

    provider.answer = lambda request: request.reply(503)
    caller = Caller()
    running = asyncio.create_task(pipeline.run(call.pk, caller))
    await caller.hears(1)
    caller.leave()
    await running
    assert await query(lambda: [line.text for line in call.transcript.all()]) == ["Hi Asha."]
