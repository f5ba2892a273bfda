"""No edit changes a route in silence. In Chromium."""

import copy

import pytest
from playwright.sync_api import expect

from flows.spec import load
from tests.flows.canvas.builder import step_of
from tests.flows.canvas.party import PARTY, TOO_MANY, routes


@pytest.fixture
def agent(make_agent, builder):
    agent = make_agent(PARTY)
    builder.open(agent)
    return agent


def insert(builder, source, target, title):
    builder.arrow(source, target).locator("button").dispatch_event("click")
    builder.menu("Insert step", "Say")
    builder.fill({"Title": title, "What it says": f"{title}."})


def test_deleting_a_step_with_one_way_out_joins_its_neighbours(builder, agent):
    insert(builder, "sort", "refused", "Too many")
    insert(builder, "offer", "booked", "Great")
    insert(builder, "too_many", "refused", "Sorry")
    builder.delete("sorry")
    builder.wait_until()
    assert routes(agent.document())["too_many"] == [("always", "refused")]
    builder.delete("too_many")
    builder.wait_until()
    path = step_of(agent, "sort")["paths"][0]
    assert (path["to"], path["rules"]) == ("refused", [TOO_MANY])


def test_deleting_a_step_with_two_ways_out_leaves_an_error_until_it_is_mended(builder, page, agent):
    builder.delete("sort")
    builder.wait_until("Not saved yet")
    builder.shows(builder.step("size"), "1 error")
    expect(builder.arrow("size", "offer")).to_have_count(0)
    builder.show("size")
    builder.shows(builder.panel, "This is a loose end")
    builder.select("Then go to", "offer")
    builder.wait_until()
    assert routes(agent.document())["size"] == [("always", "offer")]


def test_a_step_that_loses_its_always_path_does_not_fall_to_the_next_in_the_list(builder, agent):
    insert(builder, "sort", "refused", "Too many")
    insert(builder, "offer", "booked", "Great")
    builder.show("too_many")
    builder.press("Delete the path to refused")
    builder.wait_until("Not saved yet")
    assert routes(builder.flow())["too_many"] == [("always", "?")]


def test_the_flow_keeps_its_requests_without_its_only_ask(builder, agent):
    builder.show("size")
    builder.select("Kind", "Keypad")
    builder.wait_until()
    assert step_of(agent, "size")["kind"] == "keypad"
    assert load(agent.document()).allowed_requests == load(PARTY).allowed_requests


def test_renaming_an_answer_renames_its_uses(builder, make_agent):
    flow = copy.deepcopy(PARTY)
    flow["steps"].insert(1, {"id": "sum", "kind": "set", "values": {"deposit": "party_size * 10"}})
    agent = make_agent(flow)
    builder.open(agent, "#step=size").fill({"Save the answer as": "how many"})
    builder.shows(builder.notice, "party_size is renamed to how_many in 3 other places")
    builder.wait_until()
    assert step_of(agent, "sum")["values"] == {"deposit": "how_many * 10"}
    assert step_of(agent, "sort")["paths"][0]["rules"][0]["field"] == "how_many"
    assert step_of(agent, "offer")["line"] == "We have a table for {how_many}."


def test_renaming_a_step_follows_into_a_rule_on_where_the_call_came_from(builder, make_agent):
    flow = copy.deepcopy(PARTY)
    flow["steps"][1]["paths"][0]["rules"] = [{"field": "_global_from", "op": "eq", "value": "offer"}]
    agent = make_agent(flow)
    builder.open(agent, "#step=offer").fill({"Step ID": "table"})
    builder.wait_until()
    assert step_of(agent, "sort")["paths"][0]["rules"][0]["value"] == "table"


@pytest.mark.parametrize(
    ("kind", "lost"), [("End", "lost its 2 paths"), ("Fixed line", "lost its instructions.")]
)
def test_a_change_of_kind_tells_what_it_took_away_with_undo(builder, make_agent, kind, lost):
    flow = copy.deepcopy(PARTY)
    flow["steps"][2] |= {
        "kind": "reply",
        "instructions": "Offer it.",
        "samples": flow["steps"][2].pop("line"),
    }
    agent = make_agent(flow)
    builder.open(agent, "#step=offer").save()
    before = agent.document()
    builder.select("Kind", kind)
    builder.shows(builder.notice, lost)
    builder.wait_until()
    assert agent.document() != before
    builder.press("Undo this")
    builder.wait_until()
    assert agent.document() == before


def test_a_findings_route_is_drawn_and_played(builder, page, agent):
    page.get_by_role("button", name="Check: ").click()
    finding = builder.panel.locator(".cv-finding", has_text="party_size").first
    finding.get_by_role("button", name="Show the route").click()
    for place, name in enumerate(["size", "sort", "offer"], 1):
        expect(builder.step(name).locator(".cv-badge")).to_have_text(str(place))
    marked = page.locator(".cv-label.is-marked").evaluate_all("all => all.map(each => each.dataset.to)")
    assert marked == ["sort", "offer"]
    finding.get_by_role("button", name="Play this route").click()
    builder.shows(page.frame_locator("iframe").locator("#timeline"), "We have a table for")
    builder.shows(builder.step("offer"), "Call is here")


def test_check_reads_each_rule_between_the_words_before_and_after_it(builder, page, agent):
    page.get_by_role("button", name="Check").click()
    builder.shows(builder.panel, "Is this what you meant?")
    sort, offer = page.locator(".cv-fork").all()
    expect(sort.get_by_role("button")).to_have_text(
        ["party_size is more than 6 → refusedGoodbye.", "Otherwise → offerWe have a table for {party_size}."]
    )
    offer.get_by_role("button", name="They turn it down").click()
    expect(builder.panel.locator("textarea").first).to_have_value("They turn it down.")


def test_a_rule_on_a_steps_own_answer_is_read_without_its_name(builder, page, make_agent):
    flow = copy.deepcopy(PARTY)
    flow["steps"][0]["paths"] = [{"to": "refused", "when": "rule", "rules": [TOO_MANY]}]
    builder.open(make_agent(flow))
    page.get_by_role("button", name="Check").click()
    builder.shows(page.locator(".cv-fork").first, "Their answer is more than 6 → refused")
