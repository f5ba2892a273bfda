"""A browser call whose caller's network goes."""

import json
import socket
import threading
from contextlib import ExitStack, suppress
from datetime import timedelta

import pytest
from django.db.models import F
from websockets.sync.client import connect

from calls import tasks
from calls.models import Call
from calls.voice.dropped import DROPPED
from integrations.speech.audio import to_pcm
from integrations.webhooks.models import Event, Webhook
from tests.calls.voice.web_call import ended, keypad
from tests.support.browser import open_panel, with_a_microphone
from tests.support.stepped_call import end, flow_of
from tests.support.twilio_server import wait_for
from tests.support.voice_caller import spoken


class Network(ExitStack):
    """A relay to the server, whose connections can be lost."""

    def __init__(self, port):
        super().__init__()
        self._listener = self.enter_context(socket.create_server(("127.0.0.1", 0)))
        self.port, self._pages = self._listener.getsockname()[1], []
        self.callback(self._listener.shutdown, socket.SHUT_RDWR)
        threading.Thread(target=self._accept, args=(port,), daemon=True).start()

    def change(self):
        """As from Wi-Fi to mobile: the page sees its socket end, and the server hears nothing of that."""
        self._pages.pop().shutdown(socket.SHUT_RDWR)

    def _accept(self, port):
        with suppress(OSError):
            while page := self.enter_context(self._listener.accept()[0]):
                self._pages.append(page)
                server = self.enter_context(socket.create_connection(("127.0.0.1", port)))
                for ends in ((page, server), (server, page)):
                    threading.Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, source, target):
        with suppress(OSError):
            while data := source.recv(65_536):
                target.sendall(data)


@pytest.fixture
def call(server, api, make_agent, workspace):
    Webhook.objects.create(workspace=workspace, url="http://127.0.0.1:9/never-sent", events=["call.ended"])
    agent = make_agent(flow_of(keypad("room"), keypad("floor"), end(outcome="found")))
    body = {"agent": str(agent.pk), "channel": "web"}
    return api.post("/api/v1/calls/", body, HTTP_HOST=f"127.0.0.1:{server.port}").json()


def hear(line):
    """The agent's next line, to its end."""
    mark = next(frame for frame in line if isinstance(frame, str) and json.loads(frame)["type"] == "mark")
    line.send(mark)


def drop(line):
    line.socket.shutdown(socket.SHUT_RDWR)
    wait_for(Call.objects.filter(owner=DROPPED).exists)


def sweep_later(monkeypatch, seconds):
    monkeypatch.setattr(tasks, "nudge", lambda task, *arguments: task(*arguments))
    Call.objects.update(lease_until=F("lease_until") - timedelta(seconds=seconds))
    tasks.sweep_calls()


def test_a_caller_who_comes_back_is_asked_again_and_carries_on(api, call):
    with connect(call["socket_url"], max_queue=None) as line:
        hear(line)
        line.send('{"type": "key", "key": "1"}')
        hear(line)
        drop(line)
    with connect(call["socket_url"], max_queue=None) as line:
        hear(line)
        line.send('{"type": "key", "key": "2"}')
        hear(line)
        stored = ended(api, call)
    assert (stored["outcome"], stored["collected_fields"]) == ("found", {"room": "1", "floor": "2"})
    assert [said["text"] for said in stored["transcript"]].count("The floor?") == 2


@pytest.mark.parametrize("how", ["lost", "replaced"])
def test_an_opt_out_just_before_the_drop_counts(call, how):
    with connect(call["socket_url"], max_queue=None) as line:
        hear(line)
        line.send(to_pcm(spoken("Please do not call me again.").at(16_000).samples))
        line.ping().wait()
        if how == "lost":
            line.socket.shutdown(socket.SHUT_RDWR)
        with connect(f"{call['socket_url']}&attempt=1", max_queue=None):
            wait_for(Call.objects.filter(opted_out=True).exists)


def test_a_caller_who_never_comes_back_has_hung_up(api, call, monkeypatch):
    with connect(call["socket_url"], max_queue=None) as line:
        hear(line)
        drop(line)
    sweep_later(monkeypatch, 15)
    assert Call.objects.get().status == "live"
    for _ in range(2):
        sweep_later(monkeypatch, 20)

    stored = ended(api, call)
    assert (stored["outcome"], stored["notes"]) == ("hung_up", [])
    assert Event.objects.filter(type="call.ended").count() == 1


@pytest.mark.parametrize("code", [1000, 1001, None])
def test_a_socket_that_is_closed_hangs_up_at_once(api, call, code):
    with connect(call["socket_url"], max_queue=None) as line:
        hear(line)
        line.close(code)
    assert ended(api, call)["outcome"] == "hung_up"


def test_a_page_that_changes_network_carries_on_and_closing_its_tab_hangs_up(browser, server, api, call):
    with Network(server.port) as network:
        talking = with_a_microphone(browser)
        network.callback(talking.close)
        url = call["socket_url"].replace(f":{server.port}/", f":{network.port}/")
        page = open_panel(talking.new_page(), server, {"socket_url": url})
        page.get_by_text("The room?").wait_for()
        network.change()
        page.get_by_text("The room?").nth(1).wait_for()
        page.get_by_role("button", name="4").click()
        page.get_by_text("The floor?").wait_for()
        page.close()
        stored = ended(api, call)
    assert (stored["outcome"], stored["collected_fields"]) == ("hung_up", {"room": "4"})
