"""Components, text messages, warm transfers, analysis, field types and keywords."""

import pytest

from flows.convert import convert
from tests.flows.convert.chat import Chat, noted, steps_of
from tests.flows.convert.sources import (
    bolna_agent,
    edge,
    ending,
    fixed,
    retell,
    retell_llm,
    retell_transfer,
    says,
    schema,
    talk,
    vapi_transfer,
    vapi_with,
    vapi_workflow,
    with_component,
)

PERSON = {"direction": "inbound", "from": "+12025550142"}


@pytest.mark.parametrize(
    ("keys", "kind"), [({}, "part"), ({"variables": [{"name": "means"}]}, "branch")], ids=["alone", "sharing"]
)
def test_a_component_reads_the_flows_values_and_gives_back_its_own(keys, kind):
    source = with_component(**keys)
    assert steps_of(convert(source))["pay"]["kind"] == kind
    chat = Chat(source, who="Ida")
    assert chat.opening == ["Card or cash, Ida?"]
    assert chat.say("Cash", takes=["Chose"], fields={"means": "cash"}) == ["Pay cash at the till."]
    chat = Chat(source)
    assert (chat.say("Forget it", takes=["Gives up"]), chat.state.outcome) == (["Another time."], "completed")


@pytest.mark.parametrize(
    ("instruction", "tool", "sent", "said"),
    [
        (says("Hi {{who}}, it's ready.", "static_text"), {}, ["Hi Ida, it's ready."], "Sent."),
        (says("Hi {{who}}, it's ready.", "static_text"), None, ["Hi Ida, it's ready."], "Not sent."),
        (says('Text them "It is ready."'), {}, ["It is ready."], "Sent."),
        (says("Tell them about the order"), {}, [], "Not sent."),
    ],
)
def test_an_sms_node_texts_the_caller_but_never_a_prompt(instruction, tool, sent, said):
    ways = {"success_edge": edge("yes", "Sent successfully"), "failed_edge": edge("no", "Failed to send")}
    text = {"id": "text", "type": "sms", "instruction": instruction, **ways}
    ask = fixed("ask", "A text?", always_edge=edge("text", "Always"))
    chat = Chat(retell(ask, text, ending("yes", "Sent."), ending("no", "Not sent.")), call=PERSON, who="Ida")
    assert chat.say("Yes", tool=tool) == [said]
    assert [sms for _, sms in chat.requests] == [{"by": "sms", "to": "+12025550142", "text": t} for t in sent]


def test_a_models_sms_tool_sends_and_comes_back():
    content = {"type": "predefined", "content": "Our map"}
    tool = {"type": "send_sms", "name": "map", "description": "Wants the map", "sms_content": content}
    chat = Chat(retell_llm() | {"general_tools": [tool]}, call=PERSON)
    chat.say("Text me the way", takes=["Wants the map"], tool={})
    assert (chat.state.step, chat.requests[0][1]["text"]) == ("ask", "Our map")


def test_vapis_sms_comes_from_its_number():
    function = {"parameters": schema([], body={"type": "string", "default": "See you."})}
    chat = Chat(
        vapi_with({"type": "sms", "metadata": {"from": "+12025550100"}, "function": function}), call=PERSON
    )
    chat.say("Yes", tool={})
    assert chat.requests[0][1] == {
        "by": "sms",
        "to": "+12025550142",
        "from": "+12025550100",
        "text": "See you.",
    }
    assert chat.state.outcome == "completed"


@pytest.mark.parametrize(
    ("source", "brief"),
    [
        (retell_transfer({"type": "static_message", "message": "It's {{who}}."}), "It's Ida."),
        (retell_transfer({"type": "prompt", "prompt": "Sum it up"}), "The caller last said: My bill"),
        (vapi_transfer(mode="warm-transfer-say-message", message="It's {{who}}."), "It's Ida."),
        (vapi_transfer(mode="warm-transfer-twiml", twiml="<Say>Q &amp; A.</Say>"), "Q & A."),
        (vapi_transfer(mode="warm-transfer-say-summary"), "The caller last said: My bill"),
    ],
)
def test_a_warm_transfer_briefs_whoever_picks_up(source, brief):
    chat = Chat(source, channel="voice", who="Ida")
    chat.say("My bill")
    [(extension, heard)] = chat.briefs
    assert (chat.transfers, extension, heard.endswith(brief)) == (["+12025550100"], ",,204#", True)
    assert noted(convert(source), "press 1")


def analysis_of(source):
    return {
        field["name"]: field.get("choices") or field["type"]
        for field in convert(source).flow["after_call"]["fields"]
    }


def test_retells_analysis_and_keywords():
    data = [
        {"type": "enum", "name": "plan tier", "choices": ["gold", "tin"], "required": True},
        {"type": "string", "name": "customer_email"},
        *({"type": "system-presets", "name": f"call_{name}"} for name in ("summary", "successful")),
    ]
    source = retell(talk("a"), post_call_analysis_data=data, boosted_keywords=["Bodø", "{{who}}"])
    assert analysis_of(source) == {
        "plan_tier": ["gold", "tin"],
        "customer_email": "email",
        "call_successful": "yes_no",
    }
    assert convert(source).flow["key_terms"] == ["Bodø"]
    assert not noted(convert(source), "Not carried over")


def test_vapis_analysis_and_keywords():
    plan = {
        "structuredDataPlan": {"enabled": True, "schema": schema([], rooms={"type": "integer"})},
        "successEvaluationPlan": {"rubric": "NumericScale"},
    }
    outputs = {"structuredOutputs": [{"name": "Wants boxes", "schema": {"type": "boolean"}}]}
    source = vapi_workflow() | {
        "analysisPlan": plan,
        "artifactPlan": outputs,
        "transcriber": {"keywords": ["Bodø:2"]},
    }
    assert analysis_of(source) == {"rooms": "number", "Wants_boxes": "yes_no", "success_evaluation": "number"}
    assert convert(source).flow["after_call"]["fields"][-1]["meaning"].endswith("From 1 to 10.")
    assert convert(source).flow["key_terms"] == ["Bodø"]


def test_bolnas_analysis_and_keywords():
    options = [{"value": "hot", "condition": "They booked."}, {"value": "cold"}]
    source = bolna_agent() | {
        "dispositions": [{"name": "Lead", "question": "How keen?", "objective_options": options}]
    }
    tasks = source["agent_config"]["tasks"]
    tasks[0]["tools_config"]["transcriber"] = {"keywords": "Bodø:100, Oslo"}
    details = "1. user_name : Yield their name.\n2. due: The day,\nas YYYY-MM-DD"
    tasks.append({"task_type": "extraction", "tools_config": {"llm_agent": {"extraction_details": details}}})
    assert analysis_of(source) == {"Lead": ["hot", "cold"], "user_name": "text", "due": "date"}
    assert convert(source).flow["key_terms"] == ["Bodø", "Oslo"]


@pytest.mark.parametrize(
    ("name", "description", "kind"),
    [
        ("callerPhone", "", "phone"),
        ("phone_number", "10 digits, with no country code", "text"),
        ("phone_model", "", "text"),
        ("e-mail address", "", "email"),
        ("email_subject", "", "text"),
        ("start", "24h HH:MM", "time"),
        ("start", "YYYY-MM-DDTHH:MM:SS", "text"),
        ("start", "HH:MM AM/PM", "text"),
    ],
)
def test_a_text_is_typed_by_its_name_or_the_form_that_it_must_have(name, description, kind):
    data = [{"type": "string", "name": name, "description": description}]
    assert list(analysis_of(retell(talk("a"), post_call_analysis_data=data)).values()) == [kind]


def test_the_playground_says_that_a_bare_prompt_needs_an_llm(staff, make_agent):
    def playground(prompt):
        agent = make_agent(convert(retell(talk("help", prompt))).flow)
        return staff.get(f"/admin/flows/agent/{agent.pk}/playground/").text

    assert "This step needs an LLM, and none is set up: help." in playground("Be helpful.")
    assert "needs an LLM" not in playground('Say "How can I help?"')
