"""A card number by voice."""

import json
import wave

import numpy as np
import pytest

from integrations.speech import voices
from integrations.speech.audio import from_pcm
from tests.support.voice_caller import BYE, LISTEN

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.mark.parametrize(
    ("words", "kept", "sounds"),
    [("It is 4242 4242 4242 4242.", "It is ****4242.", False), ("It is 4242.", "It is 4242.", True)],
)
async def test_a_recording_is_silent_where_a_card_was_said(
    ring, provider, settings, tmp_path, words, kept, sounds
):
    settings.MEDIA_ROOT = tmp_path
    provider.answer = lambda request: request.reply(200, json.dumps({"text": words}).encode())
    flow = {"settings": {"record": True}, "models": {"listen": {"provider": "openai"}}}
    async with ring(LISTEN | {"line": "Yes?"}, BYE, **flow) as caller:
        await caller.hears(1)
        await caller.say(0.3, "Here is the number.", 0.5)

    with wave.open(caller.call.recording.path) as file:
        theirs, ours = from_pcm(file.readframes(file.getnframes())).reshape(-1, 2).T
    assert (caller.said, abs(theirs).max() > 0.01, ours.any()) == ([kept], sounds, True)


async def test_a_private_value_is_heard_but_neither_recorded_nor_cached(ring, provider, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    age = {
        "id": "age",
        "kind": "ask",
        "line": "Age?",
        "answer": {"name": "age", "type": "number", "private": True},
    }
    flow = {"settings": {"record": True}, "models": {"listen": {"provider": "openai"}}}
    async with ring(age, BYE | {"line": "You are {age} years old."}, **flow) as caller:
        await caller.hears(1)
        await caller.say(0.3, "Forty two.", 0.5)
        await caller.hears(2)

    with wave.open(caller.call.recording.path) as file:
        theirs, ours = from_pcm(file.readframes(file.getnframes())).reshape(-1, 2).T
        speaks_for = np.ptp(np.flatnonzero(ours)) / file.getframerate()
    assert (caller.said, abs(theirs).max() > 0.01, speaks_for < 1.5) == (["****"], False, True)
    assert not [key for key in voices.cache._sounds if "years old" in key[0]]
