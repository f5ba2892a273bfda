"""Each edit changes what it says it does, and nothing else. In Chromium."""

import itertools
import json

import pytest
from django.template.loader import render_to_string
from playwright.sync_api import expect

from flows import setup
from flows.convert import convert
from flows.spec import check
from tests.flows.canvas.builder import step_of, unplaced
from tests.flows.models.everything import EVERYTHING


@pytest.fixture
def agent(make_agent, builder):
    agent = make_agent(EVERYTHING)
    builder.open(agent)
    return agent


def test_opening_and_saving_changes_only_positions(builder, make_agent, shared):
    scenarios = [json.loads(path.read_bytes()) for path in sorted(shared.glob("scenarios/*.json"))]
    exports = [json.loads(path.read_bytes()) for path in sorted(shared.glob("data/flows/*.json"))]
    flows = [*setup.examples().values(), *(s["flow"] for s in scenarios), *(convert(e).flow for e in exports)]
    assert len(flows) >= 20
    for flow in flows:
        agent = make_agent(flow, publish=False)
        builder.open(agent).save()
        saved = agent.document()
        assert json.dumps(unplaced(saved)) == json.dumps(unplaced(check(flow).document)), flow["name"]
        for before, after in zip(flow["steps"], saved["steps"], strict=True):
            assert after["position"] == before.get("position", after["position"])
        made = [
            after["position"]
            for was, after in zip(flow["steps"], saved["steps"], strict=True)
            if "position" not in was
        ]
        for one, other in itertools.product(made, (step["position"] for step in saved["steps"])):
            assert one is other or abs(one["x"] - other["x"]) >= 208 or abs(one["y"] - other["y"]) >= 80


def test_looking_at_every_panel_changes_nothing(builder, page, make_agent):
    account = {"recipient_data.account": {"default": 12345678901234567891}}
    agent = make_agent(EVERYTHING | {"variables": account})
    before = agent.document()
    builder.open(agent)
    for step in before["steps"]:
        builder.step(step["id"]).dispatch_event("click")
        expect(builder.box("Step ID")).to_have_value(step["id"])
    for label in page.locator(".cv-label:not(.when-next) button, .cv-entry button").all():
        label.dispatch_event("click")
        builder.shows(builder.panel, "When to take it")
    builder.press("Settings")
    for section in builder.panel.locator("nav button").all():
        section.click()
    assert (agent.document(), agent.revision) == (before, 1)
    builder.save()
    assert unplaced(agent.document()) == unplaced(before)


def test_a_new_id_is_used_everywhere_and_a_taken_one_gets_a_number(builder, agent):
    for old, new in [("intro", "first words"), ("colour", "shade"), ("send", "post"), ("human", "desk")]:
        builder.step(old).dispatch_event("click")
        builder.fill({"Step ID": new})
    builder.step("bye").dispatch_event("click")
    builder.box("Step ID").fill("desk")
    builder.shows(builder.panel, "this will be desk_2")
    builder.box("Step ID").press("Enter")
    builder.settings("Tools")
    builder.fill({"Tool name": "buy"})
    builder.wait_until()
    flow = agent.document()
    assert (flow["start"], flow["on_request"], flow["tools"][0]["steps"]) == (
        "first_words",
        {"person": "desk"},
        ["post"],
    )
    assert (flow["global_paths"][0]["to"], step_of(agent, "sort")["paths"][1]["to"]) == ("desk_2", "shade")
    assert (step_of(agent, "sure")["reads"], step_of(agent, "post")["tool"]) == (["shade"], "buy")


def test_changing_kind_keeps_what_it_can_and_undo_brings_back_the_rest(builder, page, agent):
    builder.save()
    before = agent.document()
    builder.step("talk").dispatch_event("click")
    builder.shows(builder.panel.locator("summary").last, "Replies with small")
    builder.select("Kind", "Fixed line")
    builder.shows(builder.panel.locator("summary"), "Same as the agent")
    builder.panel.get_by_role("tab", name="Hindi (missing)").click()
    builder.fill({"What it says": "हाँ?"})
    builder.wait_until()
    line = step_of(agent, "talk")
    assert (line["line"], line["paths"]) == ({"en": "Yes?", "hi": "हाँ?"}, before["steps"][1]["paths"])
    assert not {"instructions", "samples", "model"} & line.keys()
    for keys in ("Control+z", "Control+z", "Control+z", "Control+Shift+z", "Control+z"):
        page.keyboard.press(keys)
    builder.wait_until()
    assert agent.document() == before


def test_steps_are_duplicated_made_first_and_put_into_a_path(builder, agent):
    builder.step("colour").dispatch_event("click")
    builder.menu("Step menu", "Duplicate")
    builder.menu("Step menu", "Make first step")
    builder.arrow("sort", "wait").locator("button").dispatch_event("click")
    builder.shows(builder.panel.locator("h2"), "Rule · checked first")
    builder.menu("Insert step", "Say")
    builder.wait_until()
    copy = step_of(agent, "colour_copy")
    assert (agent.document()["start"], copy["title"], copy["line"]) == (
        "colour_copy",
        "colour (copy)",
        "Which?",
    )
    assert [(path["when"], path["to"]) for path in copy["paths"]] == [("always", "sure")]
    assert [step_of(agent, name)["paths"][0]["to"] for name in ("sort", "say")] == ["say", "wait"]


def test_mouse_and_keyboard_move_join_and_delete(builder, page, make_agent):
    steps = [{"id": name, "kind": "line", "position": {"x": x, "y": 0}} for name, x in [("a", 0), ("b", 400)]]
    agent = make_agent({"format": 1, "name": "Two", "steps": steps})
    builder.open(agent)
    box = builder.step("b").bounding_box()
    builder.drag(builder.step("b"), box["x"] + 104, box["y"] + 240)
    builder.drag(builder.step("a").locator(".source"), box["x"] + 60, box["y"] + 220)
    page.keyboard.type("They agree.")
    builder.wait_until()
    dropped = step_of(agent, "b")["position"]
    assert dropped["y"] > 100 and step_of(agent, "a")["paths"][0]["condition"] == "They agree."

    page.keyboard.press("Escape")
    for key in ("Tab", "Space", "ArrowRight"):
        page.keyboard.press(key)
    builder.wait_until()
    assert step_of(agent, "b")["position"] == {"x": dropped["x"] + 5, "y": dropped["y"]}
    for key in ("Delete", "Enter"):
        page.keyboard.press(key)
    builder.show("a")
    builder.press("Delete the path to Nowhere yet")
    builder.wait_until()
    assert agent.document()["steps"] == steps[:1]


def test_settings_write_only_what_was_changed(builder, agent):
    before = unplaced(agent.document())
    builder.settings("On the call")
    builder.fill({"Longest call": "90", "Words to interrupt": ""})
    builder.select("When voicemail answers", "Hang up")
    builder.settings("Models")
    builder.panel.get_by_label("Effort").first.fill("low")
    builder.settings("SOP")
    builder.fill({"Facts": ""})
    builder.settings("Requests")
    builder.panel.get_by_text("Ask for a moment").click()
    builder.settings("General")
    builder.fill({"Another language": "Spanish"})
    builder.press("Add language")
    builder.wait_until()
    del before["sop"]
    assert unplaced(agent.document()) == before | {
        "settings": {"voicemail": "hang_up", "record": False, "max_seconds": 90},
        "models": before["models"] | {"decision": {"model": "builtin", "effort": "low"}},
        "requests": ["person", "repeat", "wait"],
        "languages": ["en", "hi", "es"],
    }

    builder.settings("Raw flow")
    builder.fill({"Raw flow": '{"format": 1,}'})
    builder.press("Apply")
    builder.shows(builder.panel, "remove the comma")
    builder.fill(
        {"Raw flow": '{"format": 1, "name": "Raw", "steps": [{"id": "constructor", "kind": "end"}]}'}
    )
    builder.press("Apply")
    builder.step("constructor").wait_for()
    builder.wait_until()
    assert agent.document()["name"] == "Raw"


def test_any_page_can_show_a_flow_with_badges(builder, page, server):
    flow = check(EVERYTHING).document
    paths = [
        {"from": "talk", "path": "talk_to_sort", "badge": "40 calls", "weight": 40, "link": "/admin/?q=1"},
        {"from": "intro", "path": None, "badge": "10 calls", "weight": 10, "link": "javascript:void(0)"},
        {"from": "pin", "path": "global_to_bye", "badge": "1 call"},
    ]
    html = render_to_string(
        "canvas/map.html", {"map": {"flow": flow, "steps": {"talk": {"badge": "<b>7"}}, "paths": paths}}
    )
    page.set_content(html)
    builder.shows(builder.step("talk"), "<b>7")
    builder.shows(builder.step("bye"), "1 call")
    builder.shows(builder.arrow("intro", "talk"), "10 calls")
    assert [link.get_attribute("href") for link in page.locator("a.cv-badge").all()] == ["/admin/?q=1"]
    widths = page.locator(".is-marked .cv-arrow-line").evaluate_all(
        "all => all.map(e => getComputedStyle(e).strokeWidth)"
    )
    assert widths == ["2.75px", "6.5px"]


def test_a_phrase_is_missing_only_where_no_built_in_words_will_be_said(builder, make_agent):
    steps = [{"id": "hello", "kind": "line", "line": "Hello."}]
    builder.open(make_agent({"format": 1, "name": "Three", "languages": ["en", "hi", "fr"], "steps": steps}))
    builder.settings("Phrases")
    tabs = builder.panel.get_by_role("tablist").first
    expect(tabs.get_by_role("tab", name="(missing)")).to_have_text(["French"])
    builder.fill({"When the caller has gone quiet": "Hello?"})
    expect(tabs.get_by_role("tab", name="(missing)")).to_have_text(["Hindi", "French"])
