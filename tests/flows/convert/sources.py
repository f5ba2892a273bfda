"""Small exports, written for these tests after each platform's schema."""

KEY = "q7Hx2LmP9vRt4ZbN"


def says(text, kind="prompt"):
    return {"type": kind, "text": text}


def edge(to, prompt):
    return {
        "id": "e",
        "destination_node_id": to,
        "transition_condition": {"type": "prompt", "prompt": prompt},
    }


def equation(to, *tests, operator="&&"):
    equations = [dict(zip(("left", "operator", "right"), test, strict=False)) for test in tests]
    condition = {"type": "equation", "operator": operator, "equations": equations}
    return {"id": "e", "destination_node_id": to, "transition_condition": condition}


def talk(name, text="Talk.", kind="prompt", /, **keys):
    return {"id": name, "type": "conversation", "instruction": says(text, kind), **keys}


def fixed(name, text, /, **keys):
    return talk(name, text, "static_text", **keys)


def ending(name, text):
    return {"id": name, "type": "end", "instruction": says(text, "static_text")}


def retell(*nodes, **keys):
    return {"start_node_id": nodes[0]["id"], "start_speaker": "agent", "nodes": list(nodes), **keys}


def schema(required, **properties):
    return {"type": "object", "required": required, "properties": properties}


def retell_agent():
    lookup = {
        "type": "custom",
        "tool_id": "t1",
        "name": "find_bike",
        "url": "https://bikes.example/find",
        "headers": {"Authorization": f"Bearer {KEY}", "Accept": "application/json"},
        "query_params": {"shop": "{{shop}}"},
        "parameters": schema(["ticket"], ticket={"type": "string", "description": "The repair ticket"}),
        "response_variables": {"state": "$.repairs[0].state"},
    }
    flow = retell(
        fixed(
            "node-1",
            "{{shop}} here. What's your ticket?",
            name="Hello",
            edges=[edge("look", "Gave a ticket")],
        ),
        {
            "id": "look",
            "type": "function",
            "tool_id": "t1",
            "wait_for_result": True,
            "speak_during_execution": True,
            "instruction": says("One moment.", "static_text"),
            "edges": [equation("ready", ("{{state}}", "==", "ready")), edge("desk", "The lookup failed")],
            "else_edge": edge("pay", "Else"),
        },
        fixed("ready", "It is {{state}}.", skip_response_edge=edge("text", "Skip response")),
        {
            "id": "text",
            "type": "sms",
            "instruction": says("Come and get it"),
            "success_edge": edge("sent", "Sent successfully"),
            "failed_edge": edge("bye", "Failed to send"),
        },
        {"id": "pay", "type": "component", "component_id": "Pay", "else_edge": edge("bye", "Else")},
        {
            "id": "desk",
            "type": "transfer_call",
            "transfer_destination": {"type": "predefined", "number": "+1 202 555 0100"},
            "transfer_option": {"type": "warm_transfer"},
            "edge": edge("bye", "Transfer failed"),
        },
        fixed(
            "hours",
            "We open at nine.",
            global_node_setting={
                "condition": "Asks about opening hours",
                "positive_finetune_examples": [
                    {"transcript": [{"role": "user", "content": "When are you open?"}]}
                ],
                "go_back_conditions": [edge(None, "Wants to carry on")],
            },
        ),
        ending("sent", "I've sent you a text."),
        ending("bye", "Goodbye."),
        tools=[lookup],
        default_dynamic_variables={"shop": "Spokes"},
        components=[
            {
                "name": "Pay",
                "start_node_id": "how",
                "nodes": [
                    fixed("how", "Card or cash?", always_edge=edge("keep", "Always")),
                    {
                        "id": "keep",
                        "type": "extract_dynamic_variables",
                        "variables": [{"name": "means", "type": "enum", "choices": ["card", "cash"]}],
                        "edges": [equation("how", ("{{means}}", "not_contains", "ca"))],
                        "else_edge": edge("out", "Else"),
                    },
                    {"id": "out", "type": "end", "name": "Exit Component"},
                ],
            }
        ],
    )
    return {
        "agent_name": "Bike repairs",
        "language": "es-419",
        "max_call_duration_ms": 300_000,
        "voicemail_option": {"action": {"type": "static_text", "text": "Call us back."}},
        "response_engine": {"type": "conversation-flow"},
        "conversationFlow": flow,
    }


def retell_llm():
    transfer = {
        "type": "transfer_call",
        "name": "desk",
        "description": "Wants the desk",
        "number": "+12025550100",
    }
    move = {
        "destination_state_name": "book",
        "description": "Has a day",
        "parameters": schema([], day={"type": "string"}),
    }
    book = {"type": "book_appointment_cal", "name": "book", "cal_api_key": KEY, "event_type_id": 7}
    return {
        "general_prompt": "You book fittings.",
        "begin_message": "Hello {{first name}}.",
        "general_tools": [{"type": "end_call", "name": "end_call"}, transfer],
        "starting_state": "ask",
        "states": [
            {"name": "book", "state_prompt": "Book it.", "tools": [book]},
            {"name": "ask", "state_prompt": "Ask for a day.", "edges": [move]},
        ],
    }


def bolna_agent():
    big = {"logic": "or", "conditions": [{"variable": "_node_turns", "operator": "gte", "value": 3}]}
    nodes = [
        {
            "id": "ask",
            "prompt": "Ask {name} for the parcel.",
            "examples": {"en": "Which parcel?", "hi": "कौन सा पार्सल?"},
            "edges": [
                {"to_node_id": "route", "condition": "Gave a number", "parameters": {"parcel": "string"}},
                {
                    "to_node_id": "bye",
                    "condition_type": "expression",
                    "expression": big,
                    "condition": "Stuck",
                },
                {"to_node_id": "bye", "condition_type": "event", "event_name": "delivered"},
            ],
        },
        {
            "id": "route",
            "node_type": "router",
            "edges": [{"to_node_id": "tell", "condition_type": "unconditional"}],
        },
        {"id": "tell", "prompt": "Say where it is.", "function_call": "track"},
        {"id": "bye", "node_type": "static", "static_message": {"en": "Bye.", "hi": "नमस्ते।"}},
    ]
    tools = {
        "tools": [
            {
                "name": "track",
                "description": "Find a parcel",
                "parameters": schema(["n"], n={"type": "string"}),
            },
            {"name": "transfer_call_desk", "key": "transfer_call", "description": "Wants a person"},
        ],
        "tools_params": {
            "track": {
                "url": "https://post.example/track",
                "api_token": f"Bearer {KEY}",
                "param": f'{{"number": %(n)s, "call": "%(call_sid)s", "depot": "north", "key": "{KEY}"}}',
                "scope": "node",
                "nodes": ["tell"],
            },
            "transfer_call_desk": {"param": {"call_transfer_number": "+12025550100"}},
        },
    }
    graph = {"current_node_id": "ask", "nodes": nodes, "variable_types": {"recipient_data.age": "number"}}
    task = {
        "task_type": "conversation",
        "task_config": {"call_terminate": 120, "voicemail": True},
        "tools_config": {"api_tools": tools, "llm_agent": {"agent_type": "graph_agent", "llm_config": graph}},
    }
    return {"agent_config": {"agent_name": "Parcels", "agent_welcome_message": "Hi {name}.", "tasks": [task]}}


def bolna_prompt():
    tasks = [
        {"task_type": "conversation", "tools_config": {"llm_agent": {"llm_config": {"temperature": 0.4}}}},
        {"task_type": "summarization", "tools_config": {}},
    ]
    return {
        "agent_config": {"tasks": tasks},
        "agent_prompts": {"task_1": {"system_prompt": "Help {{name}}."}},
    }


def link(start, to, **condition):
    return {"from": start, "to": to, "condition": condition}


def vapi_workflow():
    request = {
        "type": "apiRequest",
        "name": "quote",
        "method": "POST",
        "url": f"https://movers.example/quote?format=json&sig={KEY}",
        "headers": schema([], **{"X-Team": {"type": "string", "value": KEY}}),
        "body": schema([], rooms={"type": "number", "value": "{{rooms}}"}),
        "messages": [{"type": "request-start", "content": "Checking."}],
        "variableExtractionPlan": {"aliases": [{"key": "price", "value": "{{ quote.total }}"}]},
    }
    places = [
        {"type": "number", "number": "+12025550100", "description": "Home moves"},
        {"type": "number", "number": "+12025550101", "description": "Office moves"},
    ]
    goodbye = {"type": "endCall", "messages": [{"type": "request-start", "content": "It costs {{price}}."}]}
    return {
        "name": "Movers",
        "nodes": [
            {
                "name": "How big",
                "type": "conversation",
                "isStart": True,
                "prompt": "Ask how many rooms.",
                "messagePlan": {"firstMessage": "How many rooms?"},
                "variableExtractionPlan": {"schema": schema([], rooms={"type": "integer"})},
            },
            {"name": "quote", "type": "tool", "tool": request},
            {"name": "people", "type": "tool", "tool": {"type": "transferCall", "destinations": places}},
            {"name": "bye", "type": "tool", "tool": goodbye},
            {
                "name": "help",
                "type": "conversation",
                "prompt": "Explain.",
                "globalNodePlan": {"enabled": True, "enterCondition": "Is confused"},
            },
        ],
        "edges": [
            link("How big", "people", type="logic", liquid='{{ rooms > 9 or tier == "gold" }}'),
            link("How big", "quote", type="ai", prompt="Said how many"),
            link("quote", "bye", type="ai", prompt="if the user said yes"),
            link("quote", "people", type="failed"),
        ],
    }


def vapi_squad():
    def assistant(name, *tools):
        model = {"provider": "openai", "messages": [{"role": "system", "content": f"You are {name}."}]}
        return {"name": name, "firstMessage": f"{name} here.", "model": model | {"tools": list(tools)}}

    back = {
        "type": "handoff",
        "destinations": [{"type": "assistant", "assistantName": "Front", "description": "Done"}],
    }
    lookup = {
        "type": "function",
        "function": {"name": "bill"},
        "server": {"url": "https://a.example", "secret": KEY},
    }
    onward = {
        "type": "assistant",
        "assistantName": "Bills",
        "description": "Has a bill",
        "message": "One moment.",
    }
    return {
        "name": "Desk",
        "members": [
            {"assistant": assistant("Front", {"type": "endCall"}), "assistantDestinations": [onward]},
            {"assistant": assistant("Bills", back, lookup)},
            {"assistantId": "a-3"},
        ],
    }


def with_component(**keys):
    keep = {
        "id": "keep",
        "type": "extract_dynamic_variables",
        "variables": [{"name": "means", "type": "enum", "choices": ["card", "cash"]}],
        "else_edge": edge("out", "Else"),
    }
    how = talk("how", 'Ask "Card or cash, {{who}}?"', edges=[edge("keep", "Chose"), edge("quit", "Gives up")])
    nodes = [how, keep, {"id": "out", "type": "end"}, ending("quit", "Another time.") | {"name": "End Call"}]
    pay = {"id": "pay", "type": "component", "component_id": "Pay", "else_edge": edge("bye", "Else")}
    return retell(
        pay | {"edges": [equation("till", ("{{means}}", "==", "cash"))]},
        ending("till", "Pay {{means}} at the till."),
        ending("bye", "Goodbye.") | keys,
        components=[{"name": "Pay", "start_node_id": "how", "nodes": nodes}],
    )


def vapi_with(tool):
    ask = {"name": "ask", "type": "conversation", "isStart": True, "messagePlan": {"firstMessage": "Ready?"}}
    bye = {"name": "bye", "type": "tool", "tool": {"type": "endCall"}}
    return {
        "nodes": [ask, {"name": "do", "type": "tool", "tool": tool}, bye],
        "edges": [link("ask", "do"), link("do", "bye")],
    }


def retell_transfer(told):
    node = {
        "id": "desk",
        "type": "transfer_call",
        "instruction": says("Say that you are putting them through"),
        "transfer_destination": {"type": "predefined", "number": "+12025550100", "extension": "ww204#"},
        "transfer_option": {"type": "warm_transfer", "private_handoff_option": told},
    }
    return retell(fixed("ask", "Ready?", always_edge=edge("desk", "Always")), node)


def vapi_transfer(**plan):
    place = {"type": "number", "number": "+12025550100", "extension": ",,204#", "transferPlan": plan}
    return vapi_with({"type": "transferCall", "destinations": [place]})


def retell_with_a_part():
    source = with_component()
    source["nodes"] += retell_transfer({"type": "prompt", "prompt": "Sum it up"})["nodes"]
    return source | {
        "post_call_analysis_data": [{"type": "enum", "name": "a", "choices": ["b"]}],
        "boosted_keywords": ["c"],
    }


def vapi_with_a_text():
    plan = {
        "structuredDataPlan": {"schema": schema([], a={"type": "string"})},
        "successEvaluationPlan": {"rubric": "PassFail"},
    }
    return vapi_with({"type": "sms", "metadata": {"from": "+12025550100"}}) | {"analysisPlan": plan}


EVERY = (
    retell_agent,
    retell_llm,
    bolna_agent,
    bolna_prompt,
    vapi_workflow,
    vapi_squad,
    retell_with_a_part,
    vapi_with_a_text,
)
