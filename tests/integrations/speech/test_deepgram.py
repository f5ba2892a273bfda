import asyncio
import math
from contextlib import asynccontextmanager

import numpy as np
import pytest

from flows.spec.base import Model
from integrations.speech.accounts import Accounts
from integrations.speech.base import Account, Hint, SpeechFailed, TurnEnd
from integrations.speech.deepgram import stream
from integrations.speech.providers import listener_for
from tests.support.speech_servers import KEY, TONE
from tests.support.voice_caller import until

BOTH = pytest.mark.parametrize("model", ["flux-general-en", "nova-3"])


@asynccontextmanager
async def listening(model=None, languages=("en",), **more):
    listener = listener_for(Model(provider="deepgram", model=model), languages, **more)
    try:
        yield listener
    finally:
        await listener.close()


def speak(session, quiet=1):
    for _ in range(12):
        session.add(TONE[:512], is_speech=True)
    for _ in range(quiet):
        session.add(np.zeros(512, np.float32), is_speech=False)
    return session


def turn(listener, hint=None):
    return speak(listener.listen(hint or Hint(), lambda: math.inf))


@BOTH
@pytest.mark.parametrize("ends_turns", [True, False])
async def test_each_turn_has_all_its_own_words_on_one_socket(deepgram, model, ends_turns):
    deepgram.sayings, deepgram.ends_turns = ["Two oh two,", "five five five.", "Ye\0s."], ends_turns
    async with listening(model) as listener:
        first = turn(listener)
        assert (await first.final(Hint())).text == "Two oh two,"
        assert (await speak(first).final(Hint())).text == "Two oh two, five five five."
        assert (await turn(listener).final(Hint())).text == "Yes."
        assert (await turn(listener).final(Hint())).text == ""  # a noise
    (query,) = deepgram.queries
    assert (query["mip_opt_out"], query["sample_rate"]) == (["true"], ["16000"])
    await until(lambda: deepgram.commands[-1:] == [{"type": "CloseStream"}])
    assert listener.used == pytest.approx(len(deepgram.sound) / 32_000)


async def test_flux_tells_when_a_turn_is_likely_over_has_resumed_and_is_over(deepgram):
    deepgram.sayings, seen = ["I want a refund."], []
    async with listening() as listener:
        session = turn(listener)
        async for words in session.partials():
            seen.append(words.ending)
            if seen.count(TurnEnd.LIKELY) == 1 and words.ending:
                speak(session)
            if words.ending == TurnEnd.SURE:
                break
        assert (await session.final(Hint())).text == words.text == "I want a refund."
        assert not deepgram.commands
    assert seen[seen.index(TurnEnd.LIKELY) :][:2] == [TurnEnd.LIKELY, TurnEnd.NO]
    assert seen[-2:] == [TurnEnd.LIKELY, TurnEnd.SURE]


async def test_a_slow_flux_is_not_cut_off_before_its_last_word(deepgram):
    deepgram.sayings, deepgram.ends_turns, deepgram.lag = ["No."], False, 0.4
    async with listening() as listener:
        assert (await turn(listener).final(Hint())).text == "No."


async def test_novas_other_guesses_are_of_the_whole_turn(deepgram):
    deepgram.sayings = ["It is", "Ann Reid."]
    async with listening("nova-3") as listener:
        await (session := turn(listener)).final(Hint())
        words = await speak(session).final(Hint())
    assert (words.text, words.alternatives) == ("It is Ann Reid.", ("It is Ann Reed.",))


@BOTH
async def test_a_dropped_turns_words_never_reach_the_next(deepgram, model):
    deepgram.sayings = ["My PIN is", "Hello there."]
    async with listening(model) as listener:
        speak(listener.listen(Hint(), lambda: math.inf), quiet=0)
        await until(lambda: len(deepgram.sayings) == 1)
        assert (await turn(listener).final(Hint())).text == "Hello there."


@BOTH
async def test_an_idle_socket_is_kept_and_a_lost_one_is_opened_again(deepgram, monkeypatch, model):
    monkeypatch.setattr(stream, "IDLE_SECONDS", 0.05)
    deepgram.sayings, deepgram.idle_seconds = ["Yes."], 1
    async with listening(model) as listener:
        await listener.load()
        await asyncio.sleep(1.2)
        await listener.load()
        assert len(deepgram.sockets) == 1
        await deepgram.sockets[0].close(1011, "NET-0001")
        await asyncio.sleep(0.1)
        assert (await turn(listener).final(Hint())).text == "Yes."


@BOTH
async def test_terms_keep_within_the_limit_and_a_steps_own_choices_come_first(deepgram, model):
    deepgram.sayings = ["Yes.", "Chai."]
    async with listening(model) as listener:
        listener.key_terms = ("R&D café", *(f"Pharmaceutical number {n}" for n in range(100)))
        listener.all_choices = ("latte",)
        await turn(listener).final(Hint())
        assert (await turn(listener, Hint(choices=("masala chai",))).final(Hint())).text == "Chai."
    later = [each["keyterms"] for each in deepgram.commands if "keyterms" in each]
    first, second = [query["keyterm"] for query in deepgram.queries] + later
    assert (first[0], second[:2]) == ("R&D café", ["masala chai", "R&D café"])


@pytest.mark.parametrize(
    ("model", "languages", "wanted"),
    [
        (None, ("en-GB",), {"model": ["flux-general-en"]}),
        (None, ("hi", "en-IN"), {"model": ["flux-general-multi"], "language_hint": ["hi", "en"]}),
        (None, ("ta-IN",), {"model": ["nova-3"], "language": ["ta"]}),
        ("nova-3", ("es", "en"), {"language": ["multi"]}),
    ],
)
async def test_the_model_follows_the_flows_languages(deepgram, model, languages, wanted):
    async with listening(model, languages) as listener:
        await listener.load()
    assert wanted.items() <= deepgram.queries[0].items()


@BOTH
@pytest.mark.parametrize(
    ("trouble", "cause"),
    [("key", "401. Check the key"), ("busy", "429. Too many"), ("hung", "within 1 s"), ("error", "failed: ")],
)
async def test_a_failure_names_its_cause_and_no_key(deepgram, settings, model, trouble, cause):
    settings.CALLPATH_SPEECH_TIMEOUT = 1 if trouble == "hung" else 8
    settings.DEEPGRAM_API_KEY = "wrong-key" if trouble == "key" else KEY
    deepgram.refuses, deepgram.hangs = 429 * (trouble == "busy") or None, trouble == "hung"
    async with listening(model) as listener:
        if trouble == "error":
            await listener.load()
            await deepgram.sockets[0].send('{"type": "Error", "code": "INTERNAL_SERVER_ERROR"}')
        with pytest.raises(SpeechFailed, match=cause) as failure:
            await turn(listener).final(Hint())
    assert failure.value.is_outage and settings.DEEPGRAM_API_KEY not in str(failure.value)


async def test_an_address_from_the_admin_passes_the_guard(deepgram, settings):
    accounts = Accounts(by_name={"deepgram": Account("deepgram", deepgram.url, KEY, name="deepgram")})
    async with listening(accounts=accounts) as listener:
        with pytest.raises(SpeechFailed, match="isn't a public address"):
            await listener.load()
        assert not deepgram.queries
        settings.CALLPATH_ALLOWED_NETWORKS = ["127.0.0.0/8"]
        await listener.load()
    assert len(deepgram.queries) == 1
