"""Flows that compute, share parts and send messages are built with forms alone. In Chromium."""

import json
import re
from datetime import date, timedelta

from playwright.sync_api import expect

from flows.models import WorkspaceValue
from tests.flows.canvas.builder import step_of, unplaced
from tests.support.http_server import Server

HELLO = {"id": "hello", "kind": "say", "line": "Hello."}
BYE = {"id": "bye", "kind": "end", "line": "Bye."}
VERIFY = {
    "format": 1,
    "name": "Verify identity",
    "steps": [
        {
            "id": "born",
            "kind": "ask",
            "line": "When were you born?",
            "answer": {"name": "born", "type": "date"},
            "paths": [
                {
                    "to": "yes",
                    "when": "rule",
                    "rules": [{"field": "born", "op": "eq", "value": "{recipient_data.dob}"}],
                }
            ],
        },
        {"id": "no", "kind": "end", "outcome": "refused"},
        {"id": "yes", "kind": "end", "outcome": "verified"},
    ],
}


def flow(*steps, **keys):
    return {"format": 1, "name": "Plan", "steps": list(steps), **keys}


def offered(page):
    return page.get_by_role("listbox").locator("strong")


def test_a_payment_plan_is_built_and_then_agreed_in_a_chat(builder, page, make_agent, settings):
    settings.CALLPATH_ALLOWED_NETWORKS = ["127.0.0.0/8"]
    agent = make_agent(flow({"id": "hello", "kind": "line"}), publish=False)
    with Server(lambda handler: handler.reply(body=b'{"reference": "P-77", "ssn": "123"}')) as ledger:
        WorkspaceValue.objects.create(workspace=agent.workspace, name="ledger", value=ledger.url)
        builder.open(agent).settings("Variables")
        for name, kind, default in [("dob", "Date", "1980-03-04"), ("balance", "Money", "1250.50")]:
            builder.press("Add variable")
            builder.fill({"Name": name})
            builder.select("Type", kind)
            builder.fill({"Default": default})
        builder.settings("General")
        builder.select("After the welcome", "Go straight into the first step")
        builder.settings("Tools")
        builder.press("Add tool")
        builder.fill({"Tool name": "save_plan", "Web address": "{workspace.ledger}/plans"})
        for name in ("amount", "day"):
            builder.press("Add parameter")
            builder.fill({"Name": name})
        expect(builder.panel.locator(".cv-test label")).to_have_text(["amount", "day"])

        builder.find("hello")
        builder.select("Kind", "Say")
        builder.fill({"What it says": "This is Northwind."})
        builder.add("Ask", "Birth", {"The question": "Your date of birth?", "Save the answer as": "born"})
        builder.select("Type", "Date")
        builder.tick("Private")
        builder.add("End", "Unverified", {"What it says before hanging up": "I can't go on."})
        builder.add("Set", "Terms", {"Name": "least", "Works out as": "round(recipient_data.balance * 20%"})
        builder.shows(builder.panel.locator(".cv-card"), "For 20%, multiply by 0.2")
        builder.box("Works out as").fill("round(bal")
        offered(page).get_by_text("recipient_data.balance").click()
        page.keyboard.type(" * 0.2, 2)")
        builder.press("Add value")
        builder.fill({"Name": "latest", "Works out as": "today + days(14)"})
        builder.add(
            "Ask", "Amount", {"The question": "How much, from ${least}?", "Save the answer as": "amount"}
        )
        builder.select("Type", "Money")
        builder.fill({"At least": "{least}", "At most": "{balance}"})
        builder.unfold("When the answer won't do")
        builder.fill({"Tries": "3", "After an answer outside the limits": "I need ${least} or more."})
        builder.add("Ask", "Pay day", {"The question": "On which day?", "Save the answer as": "day"})
        builder.select("Type", "Date")
        builder.fill({"Earliest": "{today}", "Latest": "{latest}"})
        builder.add("Confirm", "Read back")
        builder.tick("Birth")
        builder.add("Action", "Record it", {"Save its answer as": "plan"})
        builder.press("Send amount, day")
        builder.tick("day")
        builder.fill({"Keep only": "reference"})
        builder.add(
            "Send", "Receipt", {"To": "+12025550142", "The message": "Plan {plan.reference}: ${amount}"}
        )
        builder.add("End", "Agreed", {"What it says before hanging up": "All set.", "Outcome": "agreed"})
        builder.join("Birth", "Terms")
        builder.press("Rule")
        builder.fill({"Value": "{recipient_data.dob}"})
        builder.wait_until()

        page.keyboard.press("Escape")
        builder.press("Tidy up")
        builder.press("Playground")
        playground = page.frame_locator("iframe")
        playground.get_by_role("button", name="Start chat").click()
        for heard, said in [
            ("Your date of birth?", "March 4th 1980"),
            ("How much, from $250.10?", "100 dollars"),
            ("I need $250.10 or more.", "300 dollars"),
            ("On which day?", "in three days"),
            ("Is that right?", "yes"),
        ]:
            builder.shows(playground.locator("#timeline"), heard)
            playground.get_by_label("Message").fill(said)
            playground.get_by_role("button", name="Send", exact=True).click()
        builder.shows(playground.locator("#timeline"), "All set.")
        builder.shows(playground.locator("#timeline"), "Plan P-77: $300")
    [sent] = [json.loads(request.body) for request in ledger.received]
    assert (sent["amount"], step_of(agent, "record_it")["optional"]) == ("300", ["day"])
    assert abs(date.fromisoformat(sent["day"]) - date.today() - timedelta(3)) <= timedelta(1)
    assert step_of(agent, "amount")["skip_if_answered"] and step_of(agent, "birth")["answer"]["private"]


def test_another_agent_is_chosen_as_a_part_and_the_call_is_shown_in_it(builder, page, make_agent):
    make_agent(VERIFY)
    variables = {"recipient_data.dob": {"type": "date", "default": "1980-03-04"}}
    agent = make_agent(flow(HELLO, BYE, opening="speak", variables=variables))
    builder.open(agent, "#step=hello").menu("Insert step", "Part")
    builder.select("Agent to run", "Verify identity")
    builder.press("Send dob")
    builder.fill({"Save its values as": "identity"})
    builder.menu("Add path", "bye")
    builder.press("Rule")
    builder.box("Value").click()
    expect(offered(page)).to_have_text(["refused", "verified", "unclear", "error"])
    offered(page).get_by_text("verified").click()
    builder.find("Bye.")
    builder.box("What it says before hanging up").fill("{identity.")
    offered(page).get_by_text("identity.born").click()
    builder.wait_until()
    assert agent.document()["parts"] == {"verify-identity": {"agent": "verify-identity"}}
    assert step_of(agent, "part")["inputs"] == {"dob": "{dob}"}
    assert step_of(agent, "part")["paths"][0]["rules"] == [
        {"field": "_result", "op": "eq", "value": "verified"}
    ]

    builder.press("Playground")
    page.frame_locator("iframe").get_by_role("button", name="Start chat").click()
    builder.shows(builder.step("part"), "Call is here")
    expect(builder.arrow("hello", "part")).to_have_class(re.compile("is-marked"))


def test_a_change_of_type_takes_away_what_the_new_type_cannot_have(builder, make_agent):
    agent = make_agent(flow(HELLO, BYE))
    builder.open(agent, "#step=hello").menu("Insert step", "Ask")
    builder.fill({"The question": "Which?"})
    for kind, boxes, keys in [
        ("Code", {"Pattern": "[A-Z]{2}"}, {"type": "code", "pattern": "[A-Z]{2}"}),
        ("Number", {"At least": "2", "At most": "9"}, {"type": "number", "min": 2, "max": 9}),
        (
            "One of a list",
            {"Choices from a list": "slots", "How each is said": "{item.day}"},
            {"type": "choice", "choices_from": "slots", "label": "{item.day}"},
        ),
        ("Yes or no", {}, {"type": "yes_no"}),
    ]:
        builder.select("Type", kind)
        builder.fill(boxes)
        builder.wait_until()
        step = step_of(agent, "ask")
        assert step["answer"] == {"name": "answer", **keys}
        assert step.get("skip_if_answered", False) == (kind != "Yes or no")
    expect(builder.panel.get_by_text("Skip it if")).to_have_count(0)


def test_a_set_keeps_the_order_of_its_rows(builder, make_agent):
    agent = make_agent(flow({"id": "sums", "kind": "set", "values": {"a": "1", "b": 2, "c": "3"}}, BYE))
    builder.open(agent, "#step=sums").save()
    builder.press("Move c up")
    builder.wait_until()
    assert list(step_of(agent, "sums")["values"].items()) == [("a", "1"), ("c", "3"), ("b", 2)]


def test_hours_handing_over_and_what_follows_a_call_are_set_with_forms(builder, page, make_agent):
    desk = {"id": "desk", "kind": "transfer", "number": "+12025550100"}
    lawyer = {"to": "bye", "when": "ai", "condition": "They have a lawyer.", "id": "lawyer"}
    agent = make_agent(flow(HELLO, desk, BYE, global_paths=[lawyer]))
    builder.open(agent, "#path=lawyer").tick("Urgent")
    builder.unfold("Asking first")
    builder.fill({"Question to check with": "You have a lawyer?"})
    builder.find("desk")
    builder.fill({"Extension": "204", "Brief for whoever picks up": "A caller."})
    builder.find("Bye.")
    builder.tick("Never call this number again")

    builder.settings("Opening hours")
    builder.press("Add hours")
    builder.fill({"Tuesday": "", "Wednesday": "", "Thursday": "", "Friday": "9 to 5"})
    builder.shows(builder.panel.locator("footer"), 'The hours “office”, friday: "9 to 5" isn\'t a range')
    builder.fill({"Friday": "09:00-12:00, 13:00-17:00", "Closed on the holidays of": "US-CA"})
    builder.fill({"Also closed on": "2027-12-24"})
    builder.settings("Requests")
    builder.select("When people are there", "Only in the hours “office”")
    builder.select("After they ask not to be called", "Go to bye")
    builder.fill({"Brief for whoever picks up": "Someone wants you."})
    builder.settings("General")
    builder.fill({"Slug": "front-desk"})
    builder.box("Welcome").fill("We open {next_o")
    offered(page).get_by_text("_schedule.office.next_open").click()
    builder.settings("Opening hours")
    builder.fill({"Name": "desk"})
    builder.settings("Phrases")
    builder.fill({"When a call screener answers": "It's Northwind."})
    builder.settings("Models")
    builder.fill({"Ask first below": "0.9", "Words to listen for": "Northwind\nFernway"})
    decision, reply = (
        builder.panel.get_by_role("group", name=f"{job} model") for job in ("Decision", "Reply")
    )
    decision.get_by_role("button", name="Add stand-in").click()
    builder.select("Stand-in", "OpenAI or compatible")
    builder.fill({"Its model": "small"})
    reply.get_by_role("checkbox").uncheck()
    builder.settings("On the call")
    builder.select("Country of phone numbers", "United Kingdom")
    builder.settings("After the call")
    builder.press("Add field")
    builder.fill({"Name": "mood", "Allowed answers": "calm, upset"})
    builder.wait_until()

    hours = {"monday": ["09:00-17:00"], "friday": ["09:00-12:00", "13:00-17:00"]}
    assert unplaced(agent.document()) == flow(
        HELLO,
        desk | {"extension": "204", "brief": "A caller."},
        BYE | {"do_not_call": True},
        global_paths=[lawyer | {"tool_name": "go_to_bye", "urgent": True, "check": "You have a lawyer?"}],
        slug="front-desk",
        welcome="We open {_schedule.desk.next_open}",
        schedules={"desk": {"hours": hours, "holidays": "US-CA", "closed": ["2027-12-24"]}},
        on_request={"opt_out": "bye"},
        phrases={"screening": "It's Northwind."},
        models={
            "decision": {"fallback": [{"provider": "openai", "model": "small"}]},
            "reply": {"fallback": []},
        },
        key_terms=["Northwind", "Fernway"],
        after_call={"fields": [{"name": "mood", "choices": ["calm", "upset"]}]},
        settings={
            "handover_schedule": "desk",
            "handover_brief": "Someone wants you.",
            "check_below": 0.9,
            "region": "GB",
        },
    )
