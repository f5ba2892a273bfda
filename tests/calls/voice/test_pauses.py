"""What is done in a caller's pause, and when a pause ends their turn."""

import asyncio

import pytest

from calls.understanding import local
from calls.voice import patience as pauses
from calls.voice.whole_answers import is_whole
from flows.spec.text import Piece
from integrations.speech import Hint
from integrations.speech.audio import silence
from integrations.speech.base import TurnEnd, Words
from integrations.speech.saying import Splitter
from integrations.speech.transport import Audio
from tests.calls.voice.streaming_provider import Stream, Turn
from tests.support.llm_server import llm, schema_in  # noqa: F401
from tests.support.stepped_call import ai, line, reply
from tests.support.voice_caller import BYE, LISTEN, until

# ruff: noqa: F811

SIX = "[0-9]{6}"


@pytest.mark.parametrize(
    ("words", "kind", "detail", "pause"),
    [
        ("It's 415 555 0123.", "phone", "US", 1),
        ("four one five five five five oh one two three", "phone", "US", 1),
        ("415 555 012", "phone", "US", pauses.MID_DIGITS),
        ("1 415 555 012", "phone", "US", pauses.MID_DIGITS),
        ("415 555 0123, no, 415", "phone", "US", pauses.MID_DIGITS),
        ("415 555 0123", "phone", "", pauses.MID_DIGITS),
        ("98765 43211", "phone", "IN", 1),
        ("9198765 432", "phone", "IN", pauses.MID_DIGITS),
        ("030 234567", "phone", "DE", pauses.MID_DIGITS),
        ("A B 1 2 3 4", "code", "[A-Z]{2}-[0-9]{4}", 1),
        ("123 456.", "code", SIX, 1),
        ("123 456...", "code", SIX, pauses.MID_DIGITS),
        ("twelve thirty-four fifty", "code", SIX, pauses.MID_NUMBER),
        ("1234", "code", "[0-9]{4,6}", pauses.MID_DIGITS),
        ("1234", "code", "[0-9]{4}(-[0-9]{3})?", pauses.MID_DIGITS),
        ("1234", "code", "", pauses.MID_DIGITS),
    ],
)
def test_only_an_answer_that_cannot_go_on_ends_a_turn_sooner(words, kind, detail, pause):
    whole = is_whole(words, "en", kind, *((detail, "") if kind == "code" else ("", detail)))
    assert pauses.patience(words, Hint(expects=kind), is_whole=whole) == pause


def test_a_replys_first_clause_is_spoken_before_its_sentence_is_written():
    splitter, words = Splitter("en", is_streamed=True), "Yes, of course, we open at nine, on most days. Bye"
    found = [[each.said for each in splitter.feed(Piece(f" {word}"))] for word in words.split()]
    assert (found[3], found[-1]) == (["Yes, of course,"], ["we open at nine, on most days."])


@pytest.fixture
def asked_to_say(monkeypatch):
    texts, say = [], Stream.say
    monkeypatch.setattr(Stream, "say", lambda self, text, urgency=None: texts.append(text) or say(self, text))
    return texts


@pytest.mark.django_db(transaction=True)
async def test_a_reply_is_made_in_the_pause_and_not_heard_until_the_turn_ends(
    ring,
    stream,
    llm,
    settings,
    asked_to_say,
):
    settings.CALLPATH_END_OF_TURN = settings.CALLPATH_DECISION_SECONDS = 4
    stream.words, llm.form = "Green please", {"path": "go_to_green"}
    llm.reply = lambda body: "Green it is." if "Handle green." in str(body) else "Not this one."
    async with ring(line("menu", "Which?", ai("red"), ai("green")), reply("red"), reply("green")) as caller:
        await caller.hears(1)
        caller.received.clear()
        talking = asyncio.create_task(caller.say(0.2, "Good morning.", 5))
        await until(lambda: "Green it is." in asked_to_say)
        assert not caller.received
        await caller.hears(2)
        talking.cancel()
        caller.leave()
    assert [said.text for said in caller.agent_said] == ["Which?", "Green it is."]
    assert asked_to_say.count("Green it is.") == 1
    assert len([body for body in llm.requests if schema_in(body) and "Green please" in str(body)]) == 1


@pytest.mark.django_db(transaction=True)
async def test_a_listener_that_is_sure_ends_the_turn(ring, stream, settings, monkeypatch):
    async def partials(self):
        while True:
            await asyncio.sleep(0.1)
            yield Words("Yes.", 1, ending=TurnEnd.SURE)

    monkeypatch.setattr(Turn, "partials", partials)
    settings.CALLPATH_END_OF_TURN = 100
    async with ring(LISTEN | {"line": "Well?"}, BYE) as caller:
        await caller.hears(1)
        await caller.say(0.2, "Yes.", 1)
    assert caller.said == ["Yes."]


@pytest.mark.django_db(transaction=True)
async def test_the_built_in_model_decides_once_and_in_the_pause(ring, settings, monkeypatch):
    decided, decide = [], local.decide
    monkeypatch.setattr(local, "decide", lambda effect: decided.append(effect.text) or decide(effect))
    settings.CALLPATH_END_OF_TURN = 20
    refund = {"to": "done", "when": "ai", "condition": "The caller wants a refund."}
    async with ring(line("menu", "Yes?", refund), line("done", "Done.")) as caller:
        await caller.hears(1)
        await caller.say(0.2, "I want my money back.", 0.5)
        await until(lambda: decided)
        assert caller.lines == 1
        caller.incoming.put_nowait(Audio(silence(21, caller.rate)))
        await caller.hears(2)
        caller.leave()
    assert decided == caller.said and len(decided) == 1
