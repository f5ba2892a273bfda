import html
import json
import re

import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from calls.models import Call
from calls.records.models import AuditEntry

MARKUP = "<img src=x onerror=alert(1)>"


def test_staff_follow_calls_and_step_in(page, chat, api):
    page.on("dialog", lambda dialog: dialog.accept())
    page.login()
    page.goto("/admin/live/")
    expect(page.get_by_text("No calls are under way")).to_be_visible()
    paid, handed, ended = calls = [chat(), chat(), chat()]
    card = {pk: page.locator(f'[data-call="{pk}"]') for pk in calls}

    card[paid].get_by_text("Send an event").click()
    card[paid].get_by_label("Event", exact=True).fill("paid")
    api.post(f"/api/v1/calls/{paid}/events/", {"event": "other"})
    api.post(f"/api/v1/calls/{handed}/messages/", {"text": f"Can you repeat that? {MARKUP}"})
    expect(card[handed].locator("li.caller")).to_contain_text(MARKUP)
    card[paid].get_by_role("button", name="Send").click()
    card[ended].get_by_role("button", name="End").click()
    api.post(f"/api/v1/calls/{handed}/messages/", {"text": "No."})
    expect(page.get_by_text("No calls are under way")).to_be_visible()
    expect(page.locator("output:not(:empty)")).to_have_count(2)
    assert [Call.objects.get(pk=pk).outcome for pk in calls] == ["kept", "dropped", "hung_up"]
    assert AuditEntry.objects.filter(actor="alice", kind="call").count() == 2


def test_the_board_shows_ones_own_calls_and_stops_with_the_role(server, chat, member, outsider):
    def board_of(client):
        path = html.unescape(re.search(r'data-socket="(.*?)"', client.get("/admin/live/").text)[1])
        cookie = f"callpath_session={client.session.session_key}"
        return connect(server.ws_url + path, additional_headers={"Cookie": cookie}, proxy=None)

    call, viewer = chat(), member("viewer")
    with board_of(outsider.staff) as theirs, board_of(viewer) as ours:
        assert json.loads(theirs.recv(10)) == {"count": 0, "calls": []}
        assert [card["id"] for card in json.loads(ours.recv(10))["calls"]] == [call]
        viewer.user.memberships.all().delete()
        with pytest.raises(ConnectionClosed, match="4403"):
            ours.recv(10)
