"""A chat's messages outlast a database that is away, and its token doesn't outlast its key."""

import json
import time
from contextlib import ExitStack, contextmanager

import pytest
from django.db import OperationalError
from django.db.backends.utils import CursorWrapper
from django.utils import timezone
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from calls.live import consumers, tokens
from calls.models import Call, DoNotCall
from calls.sign_in.middleware import SEEN_AT
from flows.models import ApiKey
from tests.support.browser import open_panel
from tests.support.stepped_call import flow_of, line
from tests.support.twilio_server import wait_for

HERS = "+12025550142"


@pytest.fixture
def call(server, api, make_agent, monkeypatch):
    monkeypatch.setattr(consumers, "CATCH_UP_EVERY", 0.2)
    body = {"agent": str(make_agent(flow_of(line("offer", "Which plan?"))).pk), "channel": "chat", "to": HERS}
    return api.post("/api/v1/calls/", body, HTTP_HOST=f"127.0.0.1:{server.port}").json()


@pytest.fixture
def outage(monkeypatch):
    def refuse(*query):
        raise OperationalError("connection refused")

    @contextmanager
    def outage():
        with monkeypatch.context() as patch:
            patch.setattr(CursorWrapper, "execute", refuse)
            yield

    return outage


def opened(url):
    return connect(url, proxy=None, max_queue=None)


def first(socket, **wanted):
    give_up = time.monotonic() + 30
    while not wanted.items() <= (frame := json.loads(socket.recv(give_up - time.monotonic()))).items():
        pass
    return frame


def she_said(call):
    said = Call.objects.get(pk=call["id"]).transcript.filter(speaker="caller")
    return list(said.values_list("text", flat=True))


def test_a_message_sent_again_is_acknowledged_again_and_taken_once(call):
    for _ in range(2):
        with opened(call["socket_url"]) as socket:
            socket.send(json.dumps({"type": "message", "text": "Gold", "id": "a1"}))
            assert first(socket, type="ack")["id"] == "a1"
            wait_for(lambda: she_said(call))
    assert she_said(call) == ["Gold"]


def test_a_refusal_names_its_message(call):
    with opened(call["socket_url"]) as socket:
        socket.send(json.dumps({"text": "x" * 10_001, "id": 7}))
        assert "10,000 characters" in first(socket, type="error", id=7)["message"]
        socket.send(json.dumps({"text": "Gold", "id": ["a"]}))
        assert "id is a number" in first(socket, type="error")["message"]


def test_an_opt_out_sent_during_an_outage_counts_though_she_has_left(call, outage):
    with opened(call["socket_url"]) as socket:
        first(socket, type="status")
        with outage():
            socket.send(json.dumps({"text": "Stop calling me", "id": "a1"}))
            time.sleep(1.5)
            socket.close()
            assert "ack" not in [json.loads(frame)["type"] for frame in socket]
    wait_for(DoNotCall.objects.filter(phone=HERS).exists)


def test_the_widget_sends_a_message_until_it_is_stored(browser, server, call, outage):
    page = browser.new_page()
    lost = []

    def losing_the_first(route):
        server_side = route.connect_to_server()
        route.on_message(lambda frame: server_side.send(frame) if lost else lost.append(frame))

    page.route_web_socket("**/chat/*", losing_the_first)
    open_panel(page, server, call)
    page.get_by_text("Which plan?").wait_for()
    with outage():
        page.get_by_label("Message").fill("Stop calling me")
        page.keyboard.press("Enter")
        page.get_by_text("Sending…").wait_for()
    page.get_by_text("Ended.", exact=True).wait_for()
    page.close()
    assert lost and she_said(call) == ["Stop calling me"]
    assert DoNotCall.objects.filter(phone=HERS).exists()


@pytest.mark.parametrize("change", [{"revoked_at": timezone.now()}, {"scopes": {"calls": "read"}}, None])
def test_a_token_stops_with_its_key(call, change):
    with opened(call["socket_url"]) as socket:
        renewed = f"{call['socket_url'].partition('?')[0]}?token={first(socket, type='status')['token']}"
        with opened(renewed) as second:
            first(second, type="status")
        ApiKey.objects.update(**change) if change else ApiKey.objects.all().delete()
        with pytest.raises(ConnectionClosed, match="4403"):
            socket.send(json.dumps({"text": "Gold"}))
            first(socket, type="ack")
    for url in call["socket_url"], renewed:
        with pytest.raises(InvalidStatus):
            opened(url)
    assert she_said(call) == []


def leaves_the_workspace(staff):
    type(staff.user).objects.update(is_superuser=False)


def logs_out(staff):
    staff.post("/admin/logout/")


def has_the_password_reset(staff):
    staff.user.set_password("another one altogether")
    staff.user.save()


def is_idle_for_a_day(staff):
    session = staff.session
    session[SEEN_AT] = time.time() - 24 * 60 * 60
    session.save()


@pytest.mark.parametrize("goes", [leaves_the_workspace, logs_out, has_the_password_reset, is_idle_for_a_day])
def test_a_silent_socket_is_closed_when_its_user_goes(call, server, staff, goes):
    path = staff.get(f"/admin/calls/call/{call['id']}/change/").context["watch"]
    with opened(server.ws_url + path) as socket:
        token = first(socket, type="status")["token"]
        assert staff.session.session_key not in tokens.read(token, call["id"], or_to_watch=True).holder
        goes(staff)
        with pytest.raises(ConnectionClosed, match="4403"):
            first(socket, type="ack")
    with pytest.raises(InvalidStatus):
        opened(server.ws_url + path)


def test_an_ended_call_gives_its_outcome_and_no_new_token(call, api):
    api.post(f"/api/v1/calls/{call['id']}/end/")
    with opened(call["socket_url"]) as socket:
        status = first(socket, type="status")
    assert (status["outcome"], status["token"]) == ("hung_up", None)


def test_a_call_has_a_few_sockets_and_staff_can_still_watch(call, server, staff):
    def opens():
        try:
            return sockets.enter_context(opened(call["socket_url"]))
        except InvalidStatus:
            return None

    with ExitStack() as sockets:
        hers = [opens() for _ in range(8)]
        assert [bool(socket) for socket in hers] == [True] * 4 + [False] * 4
        path = staff.get(f"/admin/calls/call/{call['id']}/change/").context["watch"]
        assert first(sockets.enter_context(opened(server.ws_url + path)), type="said")
        hers[0].close()
        wait_for(opens)
