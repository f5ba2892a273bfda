import asyncio
from contextlib import asynccontextmanager

import pytest

from calls.lifecycle.transitions import create_call
from calls.live.database import query
from calls.models import Call
from calls.voice import pipeline
from integrations.speech.builtin import piper
from integrations.speech.providers import fetch_models
from tests.calls.voice.streaming_provider import stream  # noqa: F401
from tests.calls.voice.web_call import FLOW
from tests.support.http_server import Server
from tests.support.voice_caller import Caller, spoken


@pytest.fixture
def _models_loaded_and_steady(monkeypatch):
    fetch_models()
    spoken("Yes.")
    for noise in "noise_scale", "noise_w_scale":
        monkeypatch.setattr(piper.load(piper.VOICES["en"]).config, noise, 0)


@pytest.fixture
def ring(make_agent, _models_loaded_and_steady):
    """Runs a call beside the block, which gets the caller. Afterwards `caller.call` is what was stored."""

    @asynccontextmanager
    async def ring(*steps, caller=None, **flow):
        def create():
            agent = make_agent({"format": 1, "name": "A", "opening": "speak", "steps": list(steps), **flow})
            return create_call(agent.published, "phone", to_number="+14155550123")

        caller = caller or Caller()
        caller.call = await query(create)
        running = asyncio.create_task(pipeline.run(caller.call.pk, caller))
        try:
            yield caller
            await asyncio.wait_for(running, 90)
        finally:
            running.cancel()
        stored = Call.objects.prefetch_related("transcript", "notes")
        caller.call = call = await query(stored.get, pk=caller.call.pk)
        caller.agent_said = [line for line in call.transcript.all() if line.speaker == "agent"]
        caller.said = [line.text for line in call.transcript.all() if line.speaker == "caller"]
        caller.faults = [note.text for note in call.notes.all()]
        assert caller.hung_up_at

    return ring


@pytest.fixture
def provider(settings):
    """A speech server that is down, unless a test gives it another answer."""
    with Server(lambda request: request.reply(503)) as server:
        settings.CALLPATH_SPEECH_BASE_URL = server.url
        yield server


@pytest.fixture
def start(server, api, make_agent):
    agent = make_agent(FLOW)

    def start(channel="web"):
        body = {"agent": str(agent.pk), "channel": channel}
        return api.post("/api/v1/calls/", body, HTTP_HOST=f"127.0.0.1:{server.port}").json()

    return start
