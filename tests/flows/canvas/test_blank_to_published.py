"""From nothing to a published agent, in Chromium."""

import re

from playwright.sync_api import expect

from flows.models import Agent
from tests.flows.canvas.builder import PATIENCE
from tests.support.llm_server import llm  # noqa: F401


def test_demo_booking_is_built_from_blank_tried_and_published(builder, page, llm, settings):  # noqa: F811
    settings.CALLPATH_DRAFTS = 0
    page.get_by_text("New agent").click()
    page.get_by_label("Name").fill("Demo booking")
    builder.press("Create")
    agent = Agent.objects.get()

    builder.step("greet").click()
    builder.fill({"Instructions": "Offer a short demo."})
    builder.drag(builder.step("greet").locator(".source"), 640, 640)
    builder.choose("Branch")
    page.keyboard.type("Who runs it?")
    builder.add("AI reply", "Find a time", {"Instructions": "Agree a day."})
    builder.add("End", "Booked", {"What it says before hanging up": "See you on {day}.", "Outcome": "booked"})
    builder.add("End", "Over to sales", {"What it says before hanging up": "Sales will call you."})

    builder.settings("General")
    builder.fill({"Welcome": "Hi {first_name}, do you have a minute?"})
    builder.settings("Variables")
    builder.press("first_name")
    builder.fill({"Default": "there"})

    builder.join("Who runs it", "Over to sales")
    builder.press("Rule")
    builder.fill({"Field": "recipient_data.team_size", "Value": "50"})
    builder.select("Comparison", "is at least")
    builder.find("Who runs it")
    builder.select("Otherwise go to", "Find a time")
    builder.join("Find a time", "Booked")
    page.keyboard.type("The caller has agreed a day.")
    builder.panel.get_by_text("Collecting and naming").click()
    builder.press("Add field")
    builder.fill({"Name": "day"})

    # The first path was never given a condition. Check says so on its arrow, and nothing is saved.
    builder.wait_until("Not saved yet")
    builder.press("Tidy up")
    expect(builder.arrow("greet", "who_runs_it")).to_have_class(re.compile("tone-is-bad"))
    assert len(agent.document()["steps"]) == 1
    builder.press("Publish")
    builder.panel.get_by_text("This path has no condition").click()
    builder.fill({"Condition": "The caller wants a demo."})
    builder.wait_until()

    whole = agent.document()
    builder.find("Booked")
    builder.menu("Step menu", "Delete step")
    builder.shows(page.get_by_role("dialog"), "leaves 1 loose end")
    builder.press("Delete")
    builder.wait_until("Not saved yet")
    builder.shows(builder.step("find_a_time"), "1 error")
    builder.press("Undo")
    builder.wait_until()
    assert agent.document() == whole

    page.keyboard.press("Escape")
    builder.press("Playground")
    playground = page.frame_locator("iframe")
    llm.fills({"path": "go_to_who_runs_it", "confidence": 0.9, "reasoning": "They said yes."})
    llm.says("Which day suits you?")
    playground.get_by_role("button", name="Start chat").click()
    builder.shows(playground.locator("#timeline"), "Hi there, do you have a minute?")
    builder.shows(builder.step("greet"), "Call is here")
    playground.get_by_label("Message").fill("Yes, I'd like a demo.")
    playground.get_by_role("button", name="Send", exact=True).click()
    builder.shows(builder.step("find_a_time"), "Call is here")
    builder.shows(builder.arrow("greet", "who_runs_it"), "90%")
    expect(builder.arrow("greet", "who_runs_it").locator(".cv-badge")).to_have_attribute(
        "title", "They said yes."
    )
    expect(builder.arrow("who_runs_it", "find_a_time")).to_have_class(re.compile("tone-is-live"))
    builder.shows(page.locator(".cv-decision"), "Who runs it? → Find a time")

    builder.press("Publish")
    page.get_by_label("Note").fill("First try")
    builder.press("Publish")
    page.get_by_text("Calls use version 1").wait_for(timeout=PATIENCE)
    version = Agent.objects.get().published
    assert (version.note, version.document) == ("First try", whole)
    assert version.document["steps"][1]["paths"][0]["rules"] == [
        {"op": "gte", "field": "recipient_data.team_size", "value": 50}
    ]


def test_a_guided_call_is_built_from_the_other_kinds(builder, page, make_agent, settings):
    settings.CALLPATH_ALLOWED_NETWORKS = []
    agent = make_agent(
        {"format": 1, "name": "Orders", "steps": [{"id": "hello", "kind": "line", "line": "Hi."}]}
    )
    builder.open(agent).step("hello").click()
    builder.select("Kind", "Say")
    builder.add(
        "Ask",
        "Colour",
        {"The question": "Which?", "Save the answer as": "colour", "Allowed answers": "red, blue"},
    )
    builder.add("Confirm", "Sure")
    builder.add("Keypad", "Pin", {"Save the digits as": "pin", "Most digits": "4"})
    builder.panel.get_by_text("The digits are secret").click()
    builder.add("Action", "Book")
    builder.press("Set up a tool")
    builder.press("Add tool")
    builder.fill({"Tool name": "book", "Web address": "https://shop.demo.invalid/demos"})
    for name in ("name", "day", "time"):
        builder.press("Add parameter")
        builder.fill({"Name": name})
    builder.fill({"name": "Asha", "day": "2030-01-05", "time": "10:00"})
    builder.press("Test")
    builder.shows(builder.panel.locator(".cv-test"), '"result": "closed"')

    builder.find("Book")
    builder.select("Tool", "book")
    builder.press("Send name, day, time")
    builder.box("Value").fill("At {col")
    page.get_by_role("listbox").get_by_text("colour").click()
    builder.add("End", "Bye")
    builder.add("Transfer", "Person", {"Number to transfer to": "+15550100"})
    builder.join("Book", "Person")
    builder.press("Rule")
    builder.wait_until()

    steps = {step.pop("id"): step for step in agent.document()["steps"]}
    assert [step["kind"] for step in steps.values()] == [
        "say",
        "ask",
        "confirm",
        "keypad",
        "action",
        "end",
        "transfer",
    ]
    assert steps["hello"]["line"] == "Hi."
    assert steps["colour"]["answer"] == {"name": "colour", "choices": ["red", "blue"]}
    assert steps["sure"]["reads"] == ["colour"]
    assert [steps["pin"][key] for key in ("save_as", "max_digits", "secret")] == ["pin", 4, True]
    assert steps["book"]["arguments"] == {"name": "{name}", "day": "{day}", "time": "At {colour}"}
    assert steps["book"]["paths"][0]["rules"] == [{"field": "_result", "op": "eq", "value": "error"}]
    assert steps["person"]["number"] == "+15550100"
    builder.shows(builder.arrow("book", "bye"), "Otherwise")


def test_an_export_from_another_platform_is_imported_with_its_notes(builder, page, shared):
    page.goto("/admin/flows/agent/add/")
    page.get_by_text("A file", exact=True).click()
    page.set_input_files("[name=file]", shared / "data/flows/retell-clinic.json")
    builder.press("Create")
    builder.shows(page.locator(".cv-notice"), "Imported from Retell")
    notes = builder.panel.locator(".cv-notes li").all_inner_texts()
    assert notes and page.locator(".cv-step").count() == Agent.objects.get().steps.count()
    page.reload()
    builder.shows(builder.panel, notes[0])
