"""Whole calls through a provider that streams both ways, of which the pipeline knows nothing."""

import asyncio

import numpy as np
import pytest

from integrations.speech.audio import Sound
from integrations.speech.base import Words
from tests.calls.voice.streaming_provider import CHUNK, SENTENCE, Turn
from tests.support.voice_caller import BYE, LISTEN, until

pytestmark = pytest.mark.django_db(transaction=True)

# Its length is no whole number of frames, and its rate isn't the call's.
ALONE = {"en": {"fallback": []}}


def sentence_after_a_key(step=LISTEN):
    """The line has a value that comes with the key, so it can't be made ahead."""
    key = {"id": "key", "kind": "keypad", "line": "Press.", "save_as": "key", "max_digits": 1}
    return key, step | {"line": SENTENCE + " {key}"}, BYE


async def hear_the_first_chunk(caller):
    await caller.hears(1)
    caller.received.clear()
    caller.press("1")
    await until(lambda: caller.received and np.concatenate(caller.received).any())


async def test_the_first_chunk_plays_before_the_last_is_made_and_the_answer_is_heard(ring, stream):
    ask = {"id": "ready", "kind": "ask", "answer": {"name": "ready", "type": "yes_no"}}
    async with ring(*sentence_after_a_key(ask)) as caller:
        await hear_the_first_chunk(caller)
        assert (stream.begun, stream.ended) == (1, 0)
        stream.go_on.set()
        await caller.hears(2)
        played = np.trim_zeros(np.concatenate(caller.received))
        await caller.say(0.2, "Good morning.")

    # The two chunks join with no click or gap, and nothing of them is lost.
    whole = Sound(np.tile(CHUNK.samples, 2), CHUNK.rate).at(caller.rate).samples
    assert played[: len(whole)] == pytest.approx(whole, abs=1e-3)
    assert caller.agent_said[1].text == f"{SENTENCE} 1"
    assert caller.call.collected_fields == {"key": "1", "ready": True}
    assert [turn.hint.expects for turn in stream.turns] == ["yes_no"]


async def test_the_listeners_other_guess_settles_an_answer(ring, stream, monkeypatch):
    async def final(self, hint):
        return Words("Heaven.", self.frames * 0.032, alternatives=("Seven.",))

    monkeypatch.setattr(Turn, "final", final)
    ask = {"id": "count", "kind": "ask", "line": "How many?", "answer": {"name": "count", "type": "number"}}
    async with ring(ask, LISTEN, BYE) as caller:
        await caller.hears(1)
        await caller.say(0.2, "Good morning.")
        await caller.hears(2)
    assert caller.call.collected_fields == {"count": 7}


async def test_partial_words_stop_a_sentence_that_is_still_being_made(ring, stream):
    stream.words = "I would like something else"
    async with ring(*sentence_after_a_key()) as caller:
        await hear_the_first_chunk(caller)
        cleared = caller.cleared
        talking = asyncio.create_task(caller.say(*["I would like to talk about something else"] * 12))
        await until(lambda: caller.cleared > cleared and stream.ended)
        assert not talking.done()
        talking.cancel()

    cut = caller.agent_said[1]
    assert cut.cut and SENTENCE.startswith(cut.text) and len(cut.text) < len(SENTENCE) / 2


async def test_a_sentence_that_breaks_off_is_a_fault_and_is_not_cached(ring, stream):
    stream.breaks = True
    stream.go_on.set()
    for _ in range(2):  # From the cache, the second call would have no fault.
        async with ring(
            *sentence_after_a_key(), phrases={"trouble": "Sorry."}, models={"voices": ALONE}
        ) as caller:
            await hear_the_first_chunk(caller)
            await caller.hears(2)
            caller.leave()
        assert "Speaking failed: The stream broke." in caller.faults[0]


async def test_a_turn_that_runs_into_a_secret_step_is_streamed_no_further(ring, stream):
    key = {"id": "key", "kind": "keypad", "line": "Press.", "save_as": "key", "max_digits": 1}
    pin = {"id": "pin", "kind": "keypad", "line": "PIN?", "save_as": "pin", "secret": True}
    stream.words = ""
    async with ring(key, pin, BYE) as caller:
        await caller.hears(1)
        talking = asyncio.create_task(caller.say(*["seven, three, nine"] * 12))
        await until(lambda: stream.turns)
        caller.received.clear()
        caller.press("1")
        await until(lambda: caller.received)
        streamed = [turn.frames for turn in stream.turns]
        await asyncio.sleep(1)
        talking.cancel()
        caller.leave()

    assert [turn.frames for turn in stream.turns] == streamed
    assert caller.said and not any(set("739") & set(text) or "seven" in text.lower() for text in caller.said)
