import asyncio

import numpy as np
import pytest

from calls.voice.line import VoiceLine
from flows import engine
from flows.engine import inputs
from flows.engine.effects import Expect
from flows.spec import Flow
from flows.spec.text import Piece
from integrations.speech.audio import to_pcm
from integrations.speech.transport import Marked
from tests.support.http_server import Server
from tests.support.voice_caller import Caller, until

MODELS = {
    "voices": {"en": {"provider": "openai", "voice": "line", "fallback": []}},
    "listen": {"provider": "openai"},
}
FLOW = Flow.model_validate(
    {"format": 1, "name": "A", "models": MODELS, "steps": [{"id": "a", "kind": "line"}]}
)


@pytest.fixture
async def line(settings):
    """Its voice takes half a second over each sentence, and fails on one about a storm."""

    def answer(request):
        body = [sent.body for sent in request.server.received if sent.port == request.client_address[1]][-1]
        if request.path.endswith("transcriptions"):
            request.reply(200, b'{"text": "Yes."}', {"Content-Type": "application/json"})
        else:
            request.reply(503 if b"storm" in body else 200, to_pcm(np.full(12_000, 0.2)))

    with Server(answer) as server:
        settings.CALLPATH_SPEECH_BASE_URL = server.url
        line = VoiceLine(FLOW, engine.begin(FLOW, channel="voice"), caller := Caller(), may_be_mailbox=False)
        line.caller, line.posted, line.server = caller, [], server
        await line.prepare()
        line.open(line.posted.append)
        yield line
        await line.close()


async def test_a_reply_plays_while_it_is_still_being_written(line):
    line.begin(1, "en", fixed=False)
    line.say(1, Piece("It is sunny. And"))
    await until(lambda: line.played() == "It is sunny.")
    assert line.posted == []

    line.say(1, Piece(" warm."))
    line.finish(1)
    await until(lambda: line.posted)
    assert (line.posted, line.played()) == ([inputs.Played(id=1)], "It is sunny. And warm.")


async def test_a_failure_midway_comes_after_the_sentences_before_it(line):
    line.begin(1, "en", fixed=False)
    line.say(1, Piece("It is sunny. A storm is coming."))
    line.finish(1)
    await until(lambda: line.posted)
    assert ([happened.kind for happened in line.posted], line.played()) == (["faulted"], "It is sunny.")


async def test_the_mark_of_a_dropped_line_does_not_end_the_next(line):
    line.begin(1, "en", fixed=True)
    line.say(1, Piece("One. Two."))
    line.finish(1)
    await until(lambda: line.caller.received)
    line.drop(1)
    line.begin(2, "en", fixed=True)
    line.caller.incoming.put_nowait(Marked("1"))  # Twilio returns the marks that it clears.
    line.say(2, Piece("Three."))
    line.finish(2)
    await until(lambda: line.posted)
    assert (line.posted, line.caller.cleared, line.caller.lines) == ([inputs.Played(id=2)], 1, 1)


async def test_words_that_began_before_a_question_are_no_answer_to_it(line):
    talking = asyncio.create_task(line.caller.say("Yes, that is right."))
    await until(lambda: line.posted)
    line.begin(1, "en", fixed=False)
    await talking
    await until(lambda: line.posted[-1].kind == "heard")
    assert line.posted[-1] == inputs.Heard(text="Yes.", timing="before")


async def test_the_listener_is_told_the_choices(line):
    line.expect(Expect("choice", ("latte", "mocha"), "en", secret=False))
    await line.caller.say("A latte.")
    await until(lambda: line.posted and line.posted[-1].kind == "heard")
    assert any(b"latte, mocha" in sent.body for sent in line.server.received)
