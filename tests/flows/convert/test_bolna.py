from flows.convert import convert
from tests.flows.convert.chat import Chat, noted, steps_of
from tests.flows.convert.sources import bolna_agent, bolna_prompt


def graph(*edges):
    nodes = [{"id": "a", "prompt": "Talk.", "edges": list(edges)}, {"id": "b", "prompt": "More."}]
    return {"current_node_id": "a", "nodes": nodes}


def rule(variable, operator, value, **keys):
    expression = {"conditions": [{"variable": variable, "operator": operator, "value": value}]}
    return {"to_node_id": "b", "condition_type": "expression", "expression": expression, **keys}


def test_turn_counts_end_the_call_in_the_callers_language():
    chat = Chat(bolna_agent(), name="Asha", language="hi")
    assert chat.opening == ["Hi Asha."]
    assert [chat.say("हम्म") for _ in range(3)] == [["कौन सा पार्सल?"], ["कौन सा पार्सल?"], ["नमस्ते।"]]
    assert chat.state.outcome == "completed"


def test_a_router_passes_the_call_on_with_what_was_collected():
    chat = Chat(bolna_agent())
    assert chat.say("P1", takes=["Gave a number"], fields={"parcel": "P1"}) == ["[tell]"]
    assert chat.state.values == {"parcel": "P1"}


def test_a_body_template_renames_arguments_and_fixes_the_rest():
    converted = convert(bolna_agent())
    (tool,) = converted.flow["tools"]
    assert tool["parameters"]["required"] == list(tool["parameters"]["properties"]) == ["number"]
    assert tool["fixed"] == {"call": "{call.id}", "depot": "north"}
    assert (tool["steps"], steps_of(converted)["tell"]["uses"]) == (["tell"], "track")


def test_a_transfer_tool_is_open_on_every_step():
    chat = Chat(bolna_agent())
    chat.say("A person, please", takes=["Wants a person"])
    assert chat.state.outcome == "transferred"


def test_a_prompt_agent_is_one_reply_step():
    converted = convert(bolna_prompt())
    assert converted.flow["steps"] == [
        {"id": "conversation", "kind": "reply", "instructions": "Help {name}."}
    ]
    assert not noted(converted, "summarization")


def test_priority_orders_the_rules():
    source = graph(
        rule("recipient_data.n", "gt", 1, priority=5), rule("recipient_data.n", "gt", 9, priority=1)
    )
    paths = steps_of(convert(source))["a"]["paths"]
    assert [(path["rules"][0]["value"], path.get("order", 0)) for path in paths] == [(9, 0), (1, 1)]


def test_broken_edges_are_listed_with_their_words():
    long = "The caller has been quiet for so long that there is no sense in asking them once more"
    converted = convert(
        graph(
            {"to_node_id": "gone", "condition": "Wants a refund"},
            rule("x", "resembles", 1, condition="Sounds cross"),
            rule("_silence_repeats", "gte", 3, condition=long),
        )
    )
    assert noted(converted, "Wants a refund", "gone")
    assert noted(converted, "Sounds cross", "resembles")
    assert noted(converted, long)


def test_rules_that_cover_the_whole_day_are_pointed_out():
    hour, wish = "recipient_data.current_hour", {"to_node_id": "b", "condition": "Wants help"}
    assert noted(convert(graph(wish, rule(hour, "lt", 9), rule(hour, "gte", 9))), "every hour")
    assert not noted(convert(graph(wish, rule(hour, "lt", 9), rule(hour, "gt", 9))), "every hour")


def test_key_order_and_numbers_written_as_text_change_nothing():
    source = bolna_agent()
    task = source["agent_config"]["tasks"][0]
    task["task_config"]["call_terminate"] = "120"
    node = task["tools_config"]["llm_agent"]["llm_config"]["nodes"][0]
    node["examples"] = dict(reversed(node["examples"].items()))
    assert convert(source).flow == convert(bolna_agent()).flow
