"""What must be in sight, and readable, on a laptop's screen. In Chromium."""

import itertools

import pytest
from django.template.loader import render_to_string
from playwright.sync_api import expect

from flows import setup
from flows.spec import check
from tests.flows.canvas.party import PARTY


@pytest.fixture(autouse=True)
def laptop(page):
    page.set_viewport_size({"width": 1280, "height": 800})


def overlap(one, other):
    sides = (("x", "width"), ("y", "height"))
    return all(one[a] < other[a] + other[n] - 1 and other[a] < one[a] + one[n] - 1 for a, n in sides)


def test_settings_leave_a_blank_agents_step_in_sight(builder, make_agent):
    builder.open(make_agent({"format": 1, "name": "Blank", "steps": [{"id": "greet", "kind": "reply"}]}))
    builder.press("Settings")
    expect(builder.step("greet")).to_be_in_viewport(ratio=1)


def test_a_decision_reads_as_in_the_playground_and_covers_no_step(builder, page, make_agent):
    builder.open(make_agent(PARTY), "#playground")
    page.frame_locator("iframe").get_by_role("button", name="Start chat").wait_for()
    decision = {"from": "offer", "to": "booked", "path": "offer_to_booked", "reason": "", "confidence": 0.998}
    told = {"type": "callpath.playground", "step": "booked", "decision": decision}
    page.frames[1].evaluate("told => parent.postMessage(told, location.origin)", told)
    builder.shows(builder.arrow("offer", "booked"), "99%")
    builder.shows(page.locator(".cv-decision"), "99% sure")
    step, card = builder.step("booked").bounding_box(), page.locator(".cv-decision").bounding_box()
    assert step["y"] + step["height"] <= card["y"]


def test_a_traffic_map_opens_readable_with_its_labels_apart(builder, page):
    head = page.locator("link, style").evaluate_all("all => all.map(each => each.outerHTML).join('')")
    for example in setup.examples().values():
        flow = check(example).document or example
        paths = [
            {"from": step["id"], "path": path.get("id"), "badge": "1,204 · 93%"}
            for step in flow["steps"]
            for path in [*step.get("paths", []), {}]
        ]
        page.goto("/admin/")
        html = render_to_string("canvas/map.html", {"map": {"flow": flow, "paths": paths}, "height": "610px"})
        page.set_content(f'<!doctype html>{head}<div style="width: 940px">{html}</div>')
        page.wait_for_function(
            "document.querySelector('.react-flow__viewport')?.style.transform.match(/[1-9].*scale/)"
        )
        assert page.locator(".react-flow__node").first.bounding_box()["width"] >= 208 * 0.7
        boxes = page.locator(".cv-label, .react-flow__node").evaluate_all(
            "all => all.map(each => ({...each.getBoundingClientRect().toJSON(), text: each.textContent}))"
        )
        covered = [(a["text"], b["text"]) for a, b in itertools.combinations(boxes, 2) if overlap(a, b)]
        assert covered == [], flow["name"]
