import pytest

from flows.convert import convert
from tests.flows.convert.chat import Chat, noted, steps_of
from tests.flows.convert.sources import link, schema, vapi_squad, vapi_workflow

ROOMS = {"takes": ["Said how many"], "fields": {"rooms": 3}}


def test_a_request_sends_extracted_values_and_its_answer_is_spoken():
    chat = Chat(vapi_workflow())
    assert chat.opening == ["How many rooms?"]
    assert chat.say("Three", **ROOMS, tool={"quote": {"total": 450}}) == ["Checking.", "It costs 450."]
    assert chat.requests == [("https://movers.example/quote?format=json", {"rooms": 3})]


def test_a_failed_edge_and_several_destinations():
    chat = Chat(vapi_workflow())
    chat.say("Three offices", takes=["Said how many", "Office moves"], fields={"rooms": 3})
    assert chat.flow.by_id[chat.state.step].number == "+12025550101"


def test_a_global_node_is_reached_from_anywhere():
    assert Chat(vapi_workflow()).say("What?", takes=["Is confused"]) == ["[help]"]


@pytest.mark.parametrize(
    ("liquid", "holds", "fails"),
    [
        ('{{ tier == "gold and up" }}', {"tier": "gold and up"}, {"tier": "gold"}),
        ("{{ n }} >= 2", {"n": 2}, {"n": 1}),
        ("{{ a == 1 and b == 1 or c == 1 }}", {"a": 1, "c": 1}, {"b": 1, "c": 1}),
        ("{{ vip }}", {"vip": True}, {"vip": False}),
        ("{{ name != blank }}", {"name": "Jo"}, {}),
        ("{% if note contains 'late' %}true{% endif %}", {"note": "too late"}, {"note": "early"}),
    ],
)
def test_liquid_conditions_become_rules(liquid, holds, fails):
    nodes = [{"name": "s", "type": "start"}, *({"name": n, "type": "say", "exact": n} for n in ("yes", "no"))]
    source = {"nodes": nodes, "edges": [link("s", "yes", type="logic", liquid=liquid), link("s", "no")]}
    assert Chat(source, **holds).opening == ["yes"]
    assert Chat(source, **fails).opening == ["no"]


def test_a_condition_that_no_rule_can_say_keeps_its_words():
    source = vapi_workflow()
    source["edges"][0]["condition"]["liquid"] = "{{ rooms | plus: 1 > 3 }}"
    converted = convert(source)
    assert steps_of(converted)["How_big"]["paths"][0]["condition"] == "{{ rooms | plus: 1 > 3 }}"
    assert noted(converted, "a model now judges it")


def test_the_earlier_node_types():
    nodes = [
        {"name": "hi", "type": "say", "exact": "Hello."},
        {"name": "get", "type": "gather", "output": schema([], city={"type": "string"})},
        {"name": "out", "type": "hangup"},
    ]
    chat = Chat({"nodes": nodes, "edges": [link("hi", "get"), link("get", "out")]})
    assert chat.opening[0] == "Hello."
    chat.say("Pune", fields={"city": "Pune"})
    assert (chat.state.values, chat.state.outcome) == ({"city": "Pune"}, "completed")


def test_a_squad_hands_the_caller_between_its_members():
    chat = Chat(vapi_squad())
    assert chat.opening == ["Front here."]
    assert chat.say("My bill", takes=["Has a bill"]) == ["One moment.", "Bills here."]
    assert chat.say("Thanks", takes=["Done"]) == ["[Front]"]
    assert noted(convert(vapi_squad()), "a-3", "doesn't hold it")


def test_an_assistant_alone():
    flow = convert(vapi_squad()["members"][1]["assistant"]).flow
    assert (flow["name"], flow["welcome"]) == ("Bills", "Bills here.")
    assert flow["steps"][0]["instructions"] == "You are Bills."
    assert [tool["name"] for tool in flow["tools"]] == ["bill"]
