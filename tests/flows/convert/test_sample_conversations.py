"""A whole conversation through each sample export, on the built-in models, with only its tools assumed."""

import json

import pytest

from calls.scenarios import play, read_scenario
from calls.understanding.mind import Mind
from flows.convert import convert
from flows.spec import load
from tests.flows.convert.chat import noted

MORNING, NIGHT = "2026-03-02T10:00:00Z", "2026-03-02T22:00:00Z"


def turn(words, step=None, *, tools=(), picks=None, **expect):
    """`picks` stands in for an LLM, where a condition is about the agent's own work."""
    assume = {"tools": list(tools)} | ({"choices": [{"to": picks}]} if picks else {})
    return {"say": words, "assume": assume, "expect": expect | ({"step": step} if step else {})}


def called(name, **arguments):
    return [{"name": name, "arguments": arguments}]


def slot(answer, step):
    asked = turn("Next Tuesday at 3 pm", step, tools=[answer])
    asked["expect"]["tools"] = called("find_slot", date="2026-03-10", time="15:00")
    return "faults/files/retell-slot.export", [asked], {"now": "2026-03-05T10:00:00Z"}


CONVERSATIONS = [
    ("data/flows/bolna-dental-booking", [
        turn("I'd like to book a new appointment", "collect_slot"),
        turn("Friday at 3 pm", "confirm"),
        turn("Yes, that's right", "booked"),
        turn("Thanks", "goodbye", outcome="completed"),
    ], {}),
    ("data/flows/bolna-order-support", [
        {"event": "payment_completed", "expect": {"step": "payment_confirmed"}},
        turn("Thanks", "closing", outcome="completed"),
    ], {"now": NIGHT}),
    ("data/flows/bolna-payment-events", [
        turn("I'm paying now", "awaiting_payment"),
        {"event": "payment_completed", "expect": {"step": "confirmation", "outcome": "completed"}},
    ], {}),
    ("data/flows/retell-clinic", [
        turn("I have a question about my bill", "billing_inquiry"),
        turn("That answers it, thanks", "closing", picks="closing"),
        turn("No, that's all, goodbye", outcome="completed"),
    ], {}),
    ("data/flows/retell-function-node", [
        turn("A large pepperoni pizza", "confirm_order", tools=[{}], outcome="completed"),
    ], {}),
    ("data/flows/retell-global-nodes", [
        turn("I'd like a large pepperoni pizza", "customize_order"),
        turn("Do you have any specials?", "ask_about_specials"),
        turn("No, I'm not interested in the specials", "customize_order"),
        turn("Thin crust, to 12 Park Road", "confirm_order", picks="confirm_order"),
        turn("Yes, I confirm the order", outcome="completed"),
    ], {}),
    ("data/flows/retell-logic-split", [
        turn("My account number is 48213", "premium_support"),
        turn("That fixed it, the issue is resolved", outcome="completed"),
    ], {"data": {"account_type": "premium"}}),
    ("data/flows/retell-extract-variables", [
        turn("January 15 1990", "dob_retry"),
        {"say": "January 15 1990", "assume": {"extract": {"dob_month": 1, "dob_day": 15, "dob_year": 1990}},
         "expect": {"step": "dob_match"}},
    ], {"data": {"expected_month": "1", "expected_day": "15", "expected_year": "1990"}}),
    ("data/flows/vapi-errand-assistant", [
        turn("Yes", "conversation_1751297180399", tools=[{}]),
        turn("I need to talk to a human", outcome="transferred"),
    ], {}),
    ("data/flows/vapi-multilingual-support", [
        turn("English please", "english_support"),
        turn("My order is late", "english_support"),
        {"hang_up": True, "expect": {"outcome": "hung_up"}},
    ], {}),
    ("data/flows/vapi-property-management", [
        turn("It's an emergency, there's a gas leak", "Emergency_Handling"),
        turn("It's in the kitchen of flat 4", picks="Transfer_to_General_Office", outcome="transferred"),
    ], {}),
    ("faults/files/retell-optional-shared.export", [
        turn("I'm in Denver", "offer", tools=[{}]) | {"expect": {"tools": called("look", city="Denver")}},
        turn("Yes please", "ask_service"),
        turn("The service is a haircut", tools=[{}], outcome="completed"),
    ], {}),
    slot({"result": "free"}, "free"),
    slot({"available": False}, "taken"),
    slot("failure", "broken"),
]  # fmt: skip


def converted(shared, name):
    return convert(json.loads((shared / f"{name}.json").read_bytes()))


@pytest.mark.parametrize(
    ("name", "turns", "keys"), CONVERSATIONS, ids=[c[0].split("/")[-1] for c in CONVERSATIONS]
)
async def test_a_whole_conversation(shared, name, turns, keys):
    scenario = {"name": name, "now": MORNING, "channel": "chat", **keys, "turns": [{"connect": True}, *turns]}
    played = await play(load(converted(shared, name).flow), read_scenario(scenario), Mind.standalone())
    assert not played.failures, "\n".join(played.failures)


def test_every_sample_has_one(shared):
    samples = {f"data/flows/{file.stem}" for file in (shared / "data" / "flows").glob("*.json")}
    assert samples <= {name for name, _, _ in CONVERSATIONS}


def test_the_parts_of_a_date_are_said_to_need_an_llm(shared):
    assert noted(converted(shared, "data/flows/retell-extract-variables"), "dob_day", "needs an LLM")
