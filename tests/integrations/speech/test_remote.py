import base64
import json

import numpy as np
import pytest
from websockets.asyncio.server import serve

from flows.spec.base import Model
from integrations.speech import Hint, SpeechFailed, publish_warnings
from integrations.speech.audio import Sound, to_pcm, to_wav
from integrations.speech.openai.same_words import same_words
from integrations.speech.providers import listener_for, voice_for
from integrations.speech.voices import Cache, Voices
from tests.integrations.speech.spoken import flow
from tests.support.http_server import Server

SOUND = Sound(np.full(2400, 0.25, np.float32), 24000)
ALONE = {"en": {"fallback": []}}
JSON = {"Content-Type": "application/json"}


@pytest.fixture
def remote(settings):
    def answer(request):
        if request.path.endswith("/speech"):
            request.reply(200, to_pcm(SOUND.samples), {"Content-Type": "audio/pcm"})
        else:
            request.reply(200, b'{"text": " A latte. "}', JSON)

    with Server(answer) as server:
        settings.CALLPATH_SPEECH_BASE_URL, settings.CALLPATH_SPEECH_API_KEY = f"{server.url}/v1", "sk-secret"
        settings.CALLPATH_SPEAK_PROVIDER = settings.CALLPATH_LISTEN_PROVIDER = "openai"
        yield server


async def hear(model=None):
    listener = listener_for(Model(model=model), ("en-US",))
    try:
        return await listener.hear(SOUND, Hint("en-US", "choice", ("latte", "mocha"), "Which drink?"))
    finally:
        await listener.close()


async def say(flow, text, language="en", keep=True):
    voices = Voices(flow, 8000)
    try:
        return np.concatenate([chunk async for chunk in voices.say(text, language, keep=keep)])
    finally:
        await voices.close()


async def test_each_kind_of_listener_is_told_what_to_expect_in_its_own_fields(remote):
    assert await hear("gpt-transcribe") == await hear() == "A latte."
    newer, older = (request.body for request in remote.received)
    assert b'name="languages[]"\r\n\r\nen\r\n' in newer and b'name="keywords[]"\r\n\r\nmocha' in newer
    assert b"Which drink?" in newer and b'name="language"' not in newer
    assert b'name="language"\r\n\r\nen\r\n' in older and b"latte, mocha" in older and b"RIFF" in older


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (
            lambda request: request.reply(401, b'{"error": {"message": "Bad key sk-secret"}}', JSON),
            "Check the key",
        ),
        (lambda request: request.reply(503), "answered 503"),
        (lambda request: request.reply(200, b"<html>", {"Content-Type": "text/html"}), "answered with no"),
        (lambda request: request.server.closing.wait(), "didn't answer within 0.5 s"),
    ],
)
async def test_a_failure_names_its_cause_and_is_not_retried(remote, settings, answer, cause):
    remote.answer = answer
    settings.CALLPATH_SPEECH_TIMEOUT = 0.5 if "within" in cause else 8
    for attempt in hear, lambda: say(flow(voices=ALONE), "This fails."):
        with pytest.raises(SpeechFailed, match=cause) as failure:
            await attempt()
        assert "sk-secret" not in str(failure.value)
    assert (
        sum(b"OK." not in request.body for request in remote.received) <= 2
    )  # The rest look for its return.


async def test_a_cached_line_never_plays_in_another_voice_or_language(remote):
    for voice, language in ("ash", "en"), ("ash", "en"), ("sage", "en"), ("ash", "es"), ("sage", "en"):
        samples = await say(flow(["en", "es"], voices={language: voice}), "No.", language)
        assert len(samples) == 800
    assert [json.loads(request.body)["voice"] for request in remote.received] == ["ash", "sage", "ash"]


async def test_a_reply_is_not_cached(remote):
    for _ in range(2):
        await say(flow(), "Only once.", keep=False)
    assert len(remote.received) == 2


def test_a_full_cache_drops_the_line_that_has_gone_unused_longest():
    cache = Cache(limit=2 * SOUND.samples.nbytes)
    for text in "abc":
        cache.get("a")
        cache.put(text, SOUND.samples)
    assert [cache.get(text) is not None for text in "abc"] == [True, False, True]


@pytest.fixture
async def realtime(settings):
    """A Realtime server that says each of `transcripts` in turn."""

    async def session(socket):
        server.sessions += 1
        async for message in socket:
            server.received.append(event := json.loads(message))
            if event["type"] == "response.create":
                for answer in (
                    {
                        "type": "response.output_audio.delta",
                        "delta": base64.b64encode(to_pcm(SOUND.samples)).decode(),
                    },
                    {
                        "type": "response.output_audio_transcript.done",
                        "transcript": server.transcripts.pop(0),
                    },
                    {"type": "response.done", "response": server.results.pop(0) if server.results else {}},
                ):
                    await socket.send(json.dumps(answer))

    async with serve(session, "127.0.0.1", 0) as server:
        server.sessions, server.received, server.results = 0, [], []
        settings.CALLPATH_SPEECH_BASE_URL = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1"
        settings.CALLPATH_SPEAK_PROVIDER, settings.CALLPATH_SPEAK_MODEL = "openai", "gpt-realtime-2.1-mini"
        yield server


async def test_a_reworded_sentence_is_made_again_on_the_same_connection(realtime):
    realtime.transcripts = ["Sure! You have 2 days.", "You have two days"]
    assert len(await say(flow(voices={"en": "cedar"}), "You have 2 days.", keep=False)) == 800
    update, request, _ = realtime.received
    assert update["session"]["audio"]["output"]["voice"] == "cedar"
    assert request["response"]["conversation"] == "none"
    assert realtime.sessions == 1


async def test_a_sentence_that_is_reworded_twice_never_plays(realtime):
    realtime.transcripts = ["You have 3 days.", "You have days."]
    with pytest.raises(SpeechFailed, match="something other"):
        await say(flow(voices=ALONE), "You have 2 days.")


def failed(kind):
    return {
        "status": "failed",
        "status_details": {"type": "failed", "error": {"type": kind, "message": "Oh."}},
    }


async def test_a_failed_response_is_tried_again_only_if_its_cause_passes(realtime):
    realtime.transcripts = ["", "Hello.", ""]
    realtime.results = [failed("server_error"), {"status": "completed"}, failed("invalid_request_error")]
    assert len(await say(flow(voices=ALONE), "Hello.", keep=False)) == 800
    with pytest.raises(SpeechFailed, match="invalid_request_error: Oh"):
        await say(flow(voices=ALONE), "Hello.", keep=False)


@pytest.mark.parametrize(
    ("language", "line", "transcript", "is_same"),
    [
        ("en", "See Dr. Rao.", "See Doctor Rao", True),
        ("en", "five hundred", "900", False),
        ("en", "five hundred", "500", True),
        ("en", "fifteen", "50", False),
        ("en", "5.3", "fifty-three", False),
        ("en", "minus five", "5", False),
        ("en", "twelve dollars and fifty cents", "$12.50", True),
        ("en", "twelve dollars and fifty cents", "$12.15", False),
        ("en", "January third, nineteen eighty-four, at nine A M", "January 3rd, 1984, at 9:00 AM", True),
        ("en", "two zero two, five five five", "202-555", True),
        ("en", "20% off", "twenty percent off", True),
        ("es", "Sra. Ruiz, treinta y cinco", "Señora Ruiz, 35", True),
        ("hi", "पाँच सौ", "500", True),
        ("hi", "पाँच सौ", "900", False),
    ],
)
def test_a_transcript_may_respell_a_line_but_not_change_it(language, line, transcript, is_same):
    assert same_words(line, transcript, language) == is_same


async def test_a_server_with_no_pcm_is_asked_for_wav_from_then_on(remote):
    wav = bytearray(to_wav(to_pcm(np.full(9600, 0.25)), 48_000, channels=2))
    wav[4:8] = wav[40:44] = b"\xff" * 4  # A stream's header has no length.

    def answer(request):
        if b'"wav"' in remote.received[-1].body:
            return request.reply(200, bytes(wav), {"Content-Type": "audio/wav"})
        request.reply(400, b'{"error": {"message": "response_format must be one of [wav]"}}', JSON)

    remote.answer = answer
    for _ in range(2):
        assert len(await say(flow(voices=ALONE), "Hello.", keep=False)) == 800
    assert [json.loads(sent.body)["response_format"] for sent in remote.received] == ["pcm", "wav", "wav"]


async def test_a_prompt_is_in_the_calls_language_and_has_the_key_terms(remote):
    for model in "gpt-transcribe", "whisper-1":
        hint = Hint("es", "number", (), "¿Cuántos?", terms=("Ozempic",))
        await listener_for(Model(model=model), ("es",)).hear(SOUND, hint)
    newer, older = (request.body.decode(errors="replace") for request in remote.received)
    assert 'name="prompt"\r\n\r\n¿Cuántos?\r\n' in newer and 'name="keywords[]"\r\n\r\nOzempic' in newer
    assert 'name="prompt"\r\n\r\nOzempic. ¿Cuántos?\r\n' in older


async def test_a_transcript_is_cleaned_of_what_a_database_refuses(remote):
    remote.answer = lambda request: request.reply(200, rb'{"text": "Ye\u0000s\ud800."}', JSON)
    assert await hear() == "Yes."


def test_the_defaults_at_openai_outlive_the_shutdowns(settings):
    settings.CALLPATH_SPEECH_BASE_URL, settings.CALLPATH_SPEECH_API_KEY = "", "sk-secret"
    chosen = flow(listen={"provider": "openai"}, voices={"en": {"provider": "openai"}})
    assert voice_for(chosen, "en").model == "gpt-realtime-2.1-mini"
    assert listener_for(chosen.models.listen, ("en",)).model == "gpt-transcribe"
    assert publish_warnings(chosen) == []


@pytest.mark.parametrize(
    ("given", "warning"),
    [
        (flow(["en", "ta"]), 'no voice for the language "ta"'),
        (flow(voices={"en": "../../x"}), "isn't the name of a Piper voice"),
        (flow(voices={"en": {"pitch": 2}}), 'unknown key "pitch"'),
        (flow(voices={"en": {"speed": "fast"}}), "from 0.5 to 1.5"),
        (flow(voices={"en": {"provider": "acme"}}), "isn't a provider"),
        (flow(voices={"en": {"provider": "openai", "model": "tts-1-hd"}}), "2027-01-06"),
        (flow(listen={"provider": "openai", "model": "whisper-1"}), "2027-02-26"),
        (flow(listen={"provider": "openai"}), "needs OPENAI_API_KEY"),
        (flow(voices={"en": {"provider": "openai", "voice": "onyx"}}), 'has no voice "onyx"'),
        (flow(voices={"en": {"provider": "elevenlabs"}}), "needs the ID of a voice"),
        (flow(voices={"en": {"provider": "elevenlabs", "voice": "a1", "speed": 1.4}}), "0.7 to 1.2"),
        (
            flow(voices={"en": {"fallback": [{"provider": "elevenlabs", "voice": "a1"}]}}),
            "ELEVENLABS_API_KEY",
        ),
        (flow(["ta"], voices={"ta": {"provider": "openai"}}), 'No built-in voice can stand in for "ta"'),
        (flow(listen={"fallback": ["deepgram"]}), "needs DEEPGRAM_API_KEY"),
        (flow(["en", "hi"], listen={"provider": "deepgram", "model": "flux-general-en"}), "only English"),
        (flow(["en", "ta"], listen={"provider": "deepgram"}), 'follow "ta"'),
        (flow(listen="huge"), "isn't a Whisper model"),
        (flow(["en", "es"], listen="base.en"), "hears only English"),
    ],
)
def test_publish_warns_of_what_the_install_lacks(settings, given, warning):
    settings.CALLPATH_SPEECH_BASE_URL = settings.CALLPATH_SPEECH_API_KEY = ""
    assert warning in " ".join(publish_warnings(given))


def test_publish_warns_of_a_provider_that_lacks_the_part(settings):
    settings.CALLPATH_SPEECH_PROVIDERS = {"bare": "integrations.speech.base.SpeechProvider"}
    bare = {"provider": "bare", "fallback": []}
    listening, speaking = publish_warnings(flow(listen=bare, voices={"en": bare}))
    assert "can't listen" in listening and "can't speak" in speaking


def test_a_region_takes_the_voice_of_its_language(settings):
    settings.CALLPATH_VOICES = {"ta": "ta_IN-google-medium"}
    assert publish_warnings(flow(["en-GB", "es-MX", "hi", "ta-IN"])) == []
