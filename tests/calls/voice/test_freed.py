"""A search for garbage stops every call's sound, so an ended call must be freed without one."""

import gc
import json
import time

import pytest
from websockets.sync.client import connect

from calls.live.head_starts import HeadStart
from calls.live.loop import CallLoop
from calls.phone.consumers import PhoneConsumer
from calls.phone.transport import PhoneTransport
from calls.understanding.failover import Failover
from calls.voice.browser import BrowserConsumer
from calls.voice.detector import Detector
from calls.voice.line import VoiceLine
from calls.voice.playback import OutgoingSpeech
from integrations.speech.listeners import ChainSession
from integrations.telephony.models import Number
from tests.calls.phone.helpers import ended, flow, voice
from tests.support.install import answer_as_models, frames_of_a_quiet_room, frames_of_yes
from tests.support.llm_server import Answer, llm  # noqa: F401
from tests.support.stepped_call import reply
from tests.support.twilio_server import twilio, wait_for  # noqa: F401

PARTS = (
    PhoneConsumer, PhoneTransport, BrowserConsumer, VoiceLine, Detector, ChainSession, OutgoingSpeech,
    CallLoop, HeadStart, Failover,
)  # fmt: skip


@pytest.fixture
def agent(make_agent, llm, provider, settings, tmp_path):  # noqa: F811
    """Its replies are drafted, and one draft is cancelled while it is being written."""
    settings.MEDIA_ROOT, provider.answer = tmp_path, answer_as_models
    settings.CALLPATH_LISTEN_PROVIDER = settings.CALLPATH_SPEAK_PROVIDER = "openai"
    llm.reply = lambda body: Answer("Okay.", delay=30 * ("refunds" in json.dumps(body)))
    to_refunds = {"to": "refunds", "when": "ai", "condition": "They want their money."}
    steps = reply("desk", to_refunds), reply("refunds", instructions="Explain refunds.")
    return make_agent(flow(*steps, settings={"record": True}))


@pytest.fixture
def held():
    """Gives the kinds of a call's parts that have been made since, and are still there."""
    gc.collect()
    gc.freeze()
    gc.disable()
    yield lambda: {type(each).__name__ for each in gc.get_objects() if type(each) in PARTS}
    gc.unfreeze()
    gc.enable()


def is_freed(held):
    try:
        return wait_for(lambda: not held(), 15)
    except AssertionError:
        pytest.fail(f"Still held: {held()}")


def test_a_phone_call_is_freed_when_it_ends(twilio, agent, held):  # noqa: F811
    Number.objects.update(agent=agent)
    call = twilio.ring_in(twilio.number.inbound_url)
    call.hears(1)
    call.say(voice("Yes."))
    call.hears(2)
    assert {"VoiceLine", "PhoneConsumer"} <= held()
    call.hang_up()
    assert ended().draft_hits and is_freed(held)


def test_a_browser_call_is_freed_when_it_ends_as_the_agent_speaks(server, api, agent, held):
    body = {"agent": str(agent.pk), "channel": "web"}
    call = api.post("/api/v1/calls/", body, HTTP_HOST=f"127.0.0.1:{server.port}").json()
    with connect(call["socket_url"], max_queue=None) as line:
        line.send(next(frame for frame in line if isinstance(frame, str) and '"mark"' in frame))
        for frame in frames_of_a_quiet_room() + frames_of_yes() + frames_of_a_quiet_room():
            line.send(frame)
            time.sleep(0.02)  # All at once, the yes would seem to date from before the question.
        next(frame for frame in line if isinstance(frame, bytes))
        assert {"VoiceLine", "BrowserConsumer"} <= held()
        line.send('{"type": "end"}')
        list(line)
    assert ended().draft_hits and is_freed(held)
