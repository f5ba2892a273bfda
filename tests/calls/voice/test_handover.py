"""A browser call whose server is full, stops or dies."""

import io
import json
import wave

import numpy as np
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from calls.live import capacity
from calls.models import Call
from calls.phone.switchboard import CarrierSwitchboard
from integrations.telephony.models import Carrier, Number
from tests.calls.voice.web_call import ended, keypad
from tests.support.browser import with_a_microphone
from tests.support.install import Install, new_call, publish
from tests.support.stepped_call import end, flow_of


def test_a_page_carries_on_through_a_stop_and_a_kill(browser):
    steps = keypad("room"), keypad("floor"), keypad("door"), end(outcome="found")
    flow = flow_of(*steps, settings={"record": True})
    with Install(CALLPATH_DRAIN_SECONDS="0.2") as install:
        server = install.wait_for(install.serve())
        call, url = new_call(server, publish(server, flow)), f"http://127.0.0.1:{server.port}"
        talking = with_a_microphone(browser)
        install.callback(talking.close)
        page = talking.new_page()
        page.set_default_timeout(60_000)
        page.goto(f"{url}/healthz")
        page.set_content(f'<div id="agent"></div><script src="{url}/static/callpath/callpath.js"></script>')
        page.evaluate("url => Callpath.mount(agent, {socketUrl: async () => url})", call["socket_url"])
        page.get_by_role("button", name="Start").click()

        page.get_by_text("The room?").wait_for()
        for key, question, stop, code in ("1", "The floor?", "terminate", 0), ("2", "The door?", "kill", -9):
            page.get_by_role("button", name=key).click()
            page.get_by_text(question).wait_for()
            getattr(server, stop)()
            page.get_by_text("Reconnecting…").wait_for()
            assert server.wait(30) == code
            server = install.serve(server.port)
            page.get_by_text(question).nth(1).wait_for()
        page.get_by_role("button", name="3").click()
        page.get_by_text("Ended.").wait_for()

        stored = server.api.get(f"calls/{call['id']}/").json()
        with wave.open(io.BytesIO(server.api.get(stored["recording_url"]).content)) as recording:
            agents_first_seconds = np.frombuffer(recording.readframes(32_000), "<i2")[1::2]
        assert "ERROR" not in install.log.read_text()
    assert (stored["outcome"], stored["collected_fields"]) == (
        "found",
        {"room": "1", "floor": "2", "door": "3"},
    )
    assert agents_first_seconds.any()


def test_a_full_server_turns_a_new_call_away_and_keeps_its_own(api, start, settings):
    settings.CALLPATH_MAX_LIVE_CALLS = 1
    first, second, third = start(), start(), start()
    with connect(first["socket_url"], max_queue=None) as line:
        next(frame for frame in line if isinstance(frame, bytes))
        with connect(second["socket_url"]) as refused:
            told = [json.loads(frame) for frame in refused]
        assert {"type": "error", "message": capacity.FULL} in told and told[-1]["outcome"] == "busy"
        line.send('{"type": "end"}')
        list(line)
    assert ended(api, first)["outcome"] == "hung_up"
    with connect(third["socket_url"]) as line:
        assert any(isinstance(frame, bytes) for frame in line)


def test_a_stopping_server_leaves_a_new_call_for_another(api, start, monkeypatch):
    call = start()
    monkeypatch.setattr(capacity, "stopping", True)
    with connect(call["socket_url"]) as line, pytest.raises(ConnectionClosed, match="1012"):
        while True:
            assert isinstance(line.recv(30), str)
    assert api.get(f"/api/v1/calls/{call['id']}/").json()["status"] == "queued"


def test_a_full_server_rejects_an_inbound_phone_call(workspace, make_agent, settings):
    settings.CALLPATH_MAX_LIVE_CALLS = 1
    carrier = Carrier.objects.create(workspace=workspace, name="Trunk", kind="rehearsal")
    agent = make_agent(flow_of(keypad("room"), end()))
    Number.objects.create(workspace=workspace, carrier=carrier, number="+12025550100", agent=agent)
    ring = ("first", "+12025550111", "+12025550100")
    with capacity.holding("another call"):
        assert CarrierSwitchboard(carrier).incoming(*ring) is None
    assert not Call.objects.exists()
    assert CarrierSwitchboard(carrier).incoming(*ring)
