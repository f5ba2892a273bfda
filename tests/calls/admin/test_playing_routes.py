import json
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from calls.models import Call
from tests.calls.admin.playground_page import home
from tests.calls.admin.reading import having, texts
from tests.flows.spec.build import flow, rule, step
from tests.flows.spec.party import party, say

pytestmark = pytest.mark.django_db(transaction=True)


def last_route(api, agent):
    return json.dumps(api.get(f"/api/v1/agents/{agent.pk}/").json()["warnings"][-1]["route"])


def test_a_route_from_the_api_plays_until_it_is_mended(staff, api, make_agent):
    agent = make_agent(party(), publish=False)
    given = {"route": last_route(api, agent)}

    state = staff.post(home(agent) + "calls/", given).json()

    assert texts(state["html"], having("said-text"))[-3:] == [
        "We have a table for .",
        "Okay.",
        "Booked for .",
    ]
    assert [each["to"] for each in state["decisions"] if each["to"]] == ["sort", "offer", "yes"]
    assert (state["status"], Call.objects.get().purpose) == ("ended", "playground")

    agent.save_flow(party(required=True))
    for sent in (given, {"route": "[{"}, {"route": ""}):
        assert "finds nothing on that route" in staff.post(home(agent) + "calls/", sent).json()["error"]


def test_a_misspelt_name_stays_a_gap(staff, api, make_agent):
    document = party("For {party_size} on {dya} at {recipient_data.plaec}, {title}.")
    agent = make_agent(document | {"variables": {"day": {}, "place": {}}}, publish=False)

    state = staff.post(home(agent) + "calls/", {"route": last_route(api, agent)}).json()

    assert "For on at , example." in texts(state["html"], having("said-text"))


def test_a_transfer_that_fails_is_played_as_a_voice_call(staff, api, make_agent):
    transfer = step("transfer", rule("_result", "eq", "error", to="tell"), number="+12025550123")
    document = flow(transfer, say("Sorry, {pin}."), step("keypad", id="b", save_as="pin"), opening="speak")
    agent = make_agent(document | {"variables": {"recipient_data.plan": {"required": True}}}, publish=False)

    state = staff.post(home(agent) + "calls/", {"route": last_route(api, agent)}).json()

    assert "Sorry, ." in texts(state["html"], having("said-text"))


def test_the_page_plays_the_route_in_its_address(page, api, make_agent):
    agent = make_agent(party(), publish=False)
    page.login()
    page.goto(f"{home(agent)}?embed=1&route={quote(last_route(api, agent))}")

    expect(page.locator(".said-text").last).to_have_text("Booked for .")
    expect(page.locator("#trial-notice")).to_contain_text("No tool was called")
    page.reload()
    expect(page.locator(".said-text").last).to_have_text("Booked for .")
    assert Call.objects.count() == 1
