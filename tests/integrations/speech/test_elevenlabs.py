import json

import numpy as np
import pytest

from integrations.speech.accounts import Accounts
from integrations.speech.base import Account, SpeechFailed, Voice
from integrations.speech.providers import provider
from tests.support.speech_servers import KEY, TONE


async def say(text="Hola.", accounts=None, **voice):
    by = provider("elevenlabs", accounts or Accounts())
    speaker = by.speaker(by.voice(Voice("es-MX", "elevenlabs", "v1", **voice)))
    return np.concatenate([sound.samples async for sound in speaker.say(text)]), speaker.used


async def test_chunks_that_end_in_mid_sample_join_up(elevenlabs):
    samples, characters = await say(speed=1.1)
    assert samples == pytest.approx(TONE, abs=1e-4) and characters == 5
    (request,) = elevenlabs.received
    assert request.path == "/v1/text-to-speech/v1/stream?output_format=pcm_16000"
    settings = {"model_id": "eleven_flash_v2_5", "language_code": "es", "voice_settings": {"speed": 1.1}}
    assert json.loads(request.body) == settings | {"text": "Hola."}


async def test_a_dialogue_model_has_its_own_address_and_a_value_is_no_tag(elevenlabs):
    await say("[laughs]", model="eleven_v4")
    (request,) = elevenlabs.received
    assert request.path.startswith("/v1/text-to-dialogue/stream?")
    assert json.loads(request.body) == {
        "model_id": "eleven_v4",
        "inputs": [{"text": " laughs ", "voice_id": "v1"}],
    }


@pytest.mark.parametrize("trouble", ["stale", (429, "too_many_concurrent_requests"), (429, "system_busy")])
async def test_a_passing_trouble_is_tried_again_and_paid_for_once(elevenlabs, trouble):
    elevenlabs.troubles = [trouble]
    samples, characters = await say()
    assert (len(samples), characters) == (len(TONE), 5)


@pytest.mark.parametrize(
    ("trouble", "cause", "is_outage"),
    [
        ((401, "invalid_api_key"), "Check the key", True),
        ((401, "quota_exceeded"), "quota_exceeded", True),
        ((404, "voice_not_found"), "404. voice_not_found", False),
        ((429, "system_busy"), "system_busy", True),
        ("killed", "broke off", True),
        ("hung", "within 0.5 s", True),
    ],
)
async def test_a_failure_names_its_cause_and_no_key(elevenlabs, settings, trouble, cause, is_outage):
    elevenlabs.always, settings.CALLPATH_SPEECH_TIMEOUT = trouble, 0.5 if trouble == "hung" else 8
    with pytest.raises(SpeechFailed, match=cause) as failure:
        await say()
    assert (failure.value.is_outage, KEY in str(failure.value)) == (is_outage, False)


async def test_an_address_from_the_admin_passes_the_guard(elevenlabs):
    accounts = Accounts(by_name={"elevenlabs": Account("elevenlabs", elevenlabs.url, KEY, name="elevenlabs")})
    with pytest.raises(SpeechFailed, match="isn't a public address"):
        await say(accounts=accounts)
    assert not elevenlabs.received
