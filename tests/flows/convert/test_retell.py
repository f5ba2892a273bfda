import pytest

from flows.convert import ConvertError, convert
from tests.flows.convert.chat import Chat, noted, steps_of
from tests.flows.convert.sources import (
    edge,
    ending,
    equation,
    fixed,
    retell,
    retell_agent,
    retell_llm,
    schema,
    talk,
)

TICKET = {"takes": ["Gave a ticket"], "fields": {"ticket": "A7"}}


def test_a_function_node_sends_what_the_caller_said_and_routes_on_its_answer():
    chat = Chat(retell_agent())
    assert chat.opening == ["Spokes here. What's your ticket?"]
    said = chat.say("A7", **TICKET, tool={"repairs": [{"state": "ready"}]})
    assert chat.requests == [("https://bikes.example/find?shop=Spokes", {"ticket": "A7"})]
    # Its text was only a prompt, so none was sent, and the caller isn't told that one was.
    assert said == ["One moment.", "It is ready.", "Goodbye."]


def test_a_failed_tool_takes_the_edge_worded_for_failure():
    chat = Chat(retell_agent())
    chat.say("A7", **TICKET)
    assert (chat.state.step, chat.state.outcome) == ("desk", "transferred")


def test_a_component_runs_and_returns():
    chat = Chat(retell_agent())
    assert chat.say("A7", **TICKET, tool={})[-1] == "Card or cash?"
    assert chat.say("Cash", takes=["The caller has given: means."], fields={"means": "cash"}) == ["Goodbye."]
    assert chat.state.values["means"] == "cash"


def test_a_global_node_goes_back_to_where_the_caller_was():
    chat = Chat(retell_agent())
    chat.say("A7", **TICKET, tool={})
    assert chat.say("When are you open?", takes=["Asks about opening hours"]) == ["We open at nine."]
    assert chat.say("Right", takes=["Wants to carry on"]) == ["Card or cash?"]


def test_the_agents_settings_carry_over():
    flow = convert(retell_agent()).flow
    assert (flow["name"], flow["languages"]) == ("Bike repairs", ["es"])
    assert flow["settings"] == {"max_seconds": 300, "voicemail": {"line": "Call us back."}}
    assert flow["global_paths"][0]["examples"] == ["When are you open?"]


@pytest.mark.parametrize(
    ("tests", "operator", "holds", "fails"),
    [
        ([("{{age}}", ">=", "18")], "&&", {"age": 18}, {"age": 9}),
        ([("18", "<", "{{age}}")], "&&", {"age": 19}, {"age": 18}),
        ([("age", "==", "18")], "&&", {"age": "18"}, {}),
        ([("{{a}}", "==", "{{b}}")], "&&", {"a": "x", "b": "x"}, {"a": "x", "b": "y"}),
        ([("Oslo, Bergen", "contains", "{{city}}")], "&&", {"city": "Bergen"}, {"city": "Rome"}),
        ([("Oslo, Bergen", "not_contains", "{{city}}")], "&&", {"city": "Rome"}, {"city": "Oslo"}),
        ([("{{plan}}", "not_contains", "pro")], "&&", {"plan": "basic"}, {"plan": "pro plus"}),
        ([("{{a}}", "not_contains", "x"), ("{{b}}", "exists")], "&&", {"a": "y", "b": 1}, {"a": "y"}),
        ([("{{a}}", "not_contains", "x"), ("{{b}}", "exists")], "||", {"a": "x", "b": 1}, {"a": "x"}),
        ([("{{a}}", "not_exist")], "&&", {}, {"a": 1}),
    ],
)
def test_equations_decide_as_they_did(tests, operator, holds, fails):
    split = {"id": "split", "type": "branch", "edges": [equation("yes", *tests, operator=operator)]}
    source = retell(split | {"else_edge": edge("no", "Else")}, ending("yes", "Yes."), ending("no", "No."))
    assert Chat(source, **holds).opening == ["Yes."]
    assert Chat(source, **fails).opening == ["No."]


def test_a_split_with_no_else_never_guesses():
    split = {"id": "split", "type": "branch", "edges": [equation("in", ("{{pin}}", "==", "1"))]}
    chat = Chat(retell(split, ending("in", "Welcome.")), pin=2)
    assert "Welcome." not in chat.opening
    assert chat.state.outcome == "failed"


def test_extraction_happens_on_the_turn_before_its_node():
    keep = {
        "id": "keep",
        "type": "extract_dynamic_variables",
        "variables": [{"name": "party size", "type": "number"}],
        "edges": [equation("big", ("{{party size}}", ">", "6"))],
        "else_edge": edge("ask", "Else"),
    }
    chat = Chat(retell(talk("ask", edges=[edge("keep", "Said")]), keep, ending("big", "{{party size}}!")))
    assert chat.say("Eight", takes=["Said"], fields={"party_size": 8}) == ["8!"]


def test_a_circle_that_never_listens_is_broken():
    one = fixed("a", "One.", skip_response_edge=edge("b", "Skip response"))
    source = retell(one, fixed("b", "Two.", skip_response_edge=edge("a", "Skip response")))
    assert Chat(source).state.outcome is None
    assert noted(convert(source), "circle")


def test_a_retell_llms_states_become_steps():
    chat = Chat(retell_llm(), first_name="Ida")
    assert chat.opening == ["Hello Ida."]
    chat.say("Friday", takes=["Has a day"], fields={"day": "Friday"})
    assert (chat.state.step, chat.state.values) == ("book", {"day": "Friday"})
    chat.say("The desk, please", takes=["Wants the desk"])
    assert chat.state.outcome == "transferred"


@pytest.mark.parametrize("kind", ["code", "mcp", "press_digit", "agent_swap", "bridge_transfer", "hologram"])
def test_a_node_that_callpath_cannot_run_keeps_its_place(kind):
    converted = convert(
        retell({"id": "odd", "type": kind, "edges": [edge("bye", "Done")]}, ending("bye", "Bye."))
    )
    assert steps_of(converted)["odd"]["paths"][0]["condition"] == "Done"
    assert noted(converted, "can't", "odd")


def test_an_agent_without_its_flow_says_what_to_export():
    with pytest.raises(ConvertError, match="only points to a flow"):
        convert(
            {"agent_name": "A", "response_engine": {"type": "conversation-flow", "conversation_flow_id": "1"}}
        )


def test_arguments_come_from_earlier_steps_and_a_missing_one_is_asked_for():
    parameters = schema(["name", "town"], name={"type": "string"}, town={"type": "string"})
    source = retell(
        talk("who", edges=[edge("where", "Named")]),
        talk("where", edges=[edge("save", "Placed")]),
        {"id": "save", "type": "function", "tool_id": "t", "else_edge": edge("bye", "Else")},
        ending("bye", "Saved."),
        tools=[{"tool_id": "t", "name": "save", "url": "https://a.example/", "parameters": parameters}],
    )
    chat = Chat(source)
    chat.say("I'm Ida", takes=["Named"], fields={"name": "Ida"})
    assert chat.say("Up north", takes=["Placed"]) == ["Please tell me the town."]
    assert chat.say("Bodø", takes=["The caller has given the town."], fields={"town": "Bodø"}, tool={}) == [
        "Saved."
    ]
    assert chat.requests == [("https://a.example/", {"name": "Ida", "town": "Bodø"})]


@pytest.mark.parametrize(
    ("direction", "theirs", "ours"), [("inbound", "from", "to"), ("outbound", "to", "from")]
)
def test_the_users_number_is_theirs_whichever_way_the_call_goes(direction, theirs, ours):
    call = {"direction": direction, theirs: "+12025550142", ours: "+12025550100"}
    chat = Chat(retell(fixed("a", "{{user_number}}, ring {{agent_number}}?")), call=call)
    assert chat.opening == ["+12025550142, ring +12025550100?"]
