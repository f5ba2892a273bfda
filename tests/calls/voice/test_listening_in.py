import asyncio
import json

import numpy as np
import pytest
from channels.layers import get_channel_layer

from calls.lifecycle import watchers
from calls.voice import listening_in
from integrations.speech.audio import from_pcm
from tests.support.voice_caller import BYE, LISTEN

pytestmark = pytest.mark.django_db(transaction=True)
PIN = {"id": "pin", "kind": "keypad", "line": "PIN?", "save_as": "pin", "secret": True}


@pytest.mark.parametrize(
    ("step", "words", "sounds"),
    [(LISTEN, "It is 4242.", True), (LISTEN, "It is 4242 4242 4242 4242.", False), (PIN, "", False)],
)
async def test_staff_hear_the_caller_but_no_secret(ring, provider, step, words, sounds):
    def answer(request):  # The agent's voice is silence, so any sound is the caller's.
        is_heard = request.path.endswith("/transcriptions")
        request.reply(200, json.dumps({"text": words}).encode() if is_heard else bytes(9600))

    async def listen():
        while True:
            heard.append(from_pcm((await layer.receive(name))["pcm"]))

    async def keep_asking():
        while True:
            await watchers.send(watchers.owner(caller.call.pk), {"type": "listen.in"})
            await asyncio.sleep(1)

    provider.answer, layer, heard = answer, get_channel_layer(), []
    models = {"listen": {"provider": "openai"}, "voices": {"en": {"provider": "openai"}}}
    stays = step | {"line": "Yes?"} | ({"paths": []} if step is LISTEN else {})
    async with ring(stays, BYE, models=models) as caller:
        await layer.group_add(listening_in.group(caller.call.pk), name := await layer.new_channel())
        listening = asyncio.create_task(listen())
        await caller.hears(1)
        await caller.say(0.5)
        assert not heard
        asking = asyncio.create_task(keep_asking())
        await caller.say(2.5, "Here is the number.", 4.5)
        caller.leave()
    listening.cancel(), asking.cancel()
    sound = np.concatenate(heard)
    assert (len(sound) > 3 * 8000, abs(sound).max() > 0.01) == (True, sounds)
