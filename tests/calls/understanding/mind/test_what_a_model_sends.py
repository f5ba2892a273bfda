"""Habits of real models and their servers, none of which a caller may hear."""

import json
from dataclasses import replace

import pytest

from calls.understanding.llm.spoken_part import SpokenPart
from calls.understanding.llm.written_calls import read_call
from flows.engine.effects import Message, ToolOffer
from flows.engine.inputs import ToolWanted
from flows.spec.base import Model
from flows.spec.fields import Field
from flows.spec.text import Piece
from tests.support.effects import decide, read, reply, spoken
from tests.support.llm_server import Answer, error, schema_in

SKU = {"type": "object", "properties": {"sku": {"type": "string"}}}
STOCK = ToolOffer(name="stock", description="How many there are.", parameters=SKU)
A1 = ToolWanted(name="stock", arguments={"sku": "A1"})
CALL = '{"name": "stock", "arguments": {"sku": "A1"}}'
NEEDS_NONE = "Function tools with reasoning_effort are not supported. Set reasoning_effort to 'none'."


def heard_of(text, **options):
    """However the text is cut into stretches."""
    results = set()
    for size in (1, 2, 3, 7, len(text)):
        heard = []
        words = SpokenPart(heard.append, ["stock"], **options)
        for at in range(0, len(text), size):
            words.add(text[at : at + size])
        words.finish()
        results.add(("".join(piece.text for piece in heard).strip(), tuple(words.calls)))
    assert len(results) == 1, results
    return results.pop()


@pytest.mark.parametrize(
    "text",
    [
        "<thinking>They are in arrears.</thinking>We open at nine.",
        "<THINK>\nHide <b>it</b>.\n</think>\n\nWe open at nine.",
        "We open <reasoning>Hide the offer.</reasoning> at nine.",
        'We open<private_notes kind="x">Hide it.</private_notes>at nine.',
        "We open at nine. <scratchpad>Now hide",
        "thought\nWe open at nine.",
        "[THINK]Hide it.[/THINK]We open at nine.",
        "<seed:think>Hide it.</seed:think><answer>We open at nine.</answer>",
        "<|channel>thought\nHide it.<channel|>We open at nine.<|im_end|>",
        "<|channel|>analysis<|message|>Hide.<|end|><|start|>assistant<|channel|>final<|message|>"
        "We open at nine.",
        f"<think>I could send <tool_call>{CALL}</tool_call></think>We open at nine.",
    ],
)
def test_reasoning_is_never_said(text):
    assert heard_of(text) == ("We open at nine.", ())


@pytest.mark.parametrize(
    "text",
    [
        "It is in stock (three left), and the stockist has more.",
        "Under 5 is < 6, and 9 > 8.",
        "Write to <help@shop.example>, or type <yes> here.",
        "Thought so! Thinking\nit over is fine [really] {honest}.",
        "हाँ, स्टॉक में है। ¿Sí? NO",
    ],
)
def test_plain_words_are_left_as_they_are(text):
    assert heard_of(text) == (text, ())


def test_a_reply_is_held_until_a_closing_tag_only_if_one_comes():
    assert heard_of("They owe us.</think>\nHello.", starts_thinking=True)[0] == "Hello."
    assert heard_of("Hello.", starts_thinking=True)[0] == "Hello."


@pytest.mark.parametrize(
    "written",
    [
        f"<tool_call>{CALL}</tool_call>",
        f"<tool_call>\n{CALL}",
        f"[TOOL_CALLS][{CALL}]",
        '[TOOL_CALLS]stock[ARGS]{"sku": "A1"}',
        '<|python_tag|>{"type": "function", "name": "stock", "parameters": {"sku": "A1"}}',
        '<function=stock>{"sku": "A1"}</function>',
        "<tool_call><function=stock><parameter=sku>\nA1\n</parameter></function></tool_call>",
        '<function_calls><invoke name="stock"><parameter name="sku">A1</parameter></invoke></function_calls>',
        '<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>stock<｜tool▁sep｜>{"sku": "A1"}<｜tool▁call▁end｜>',
        '<|channel|>commentary to=functions.stock <|constrain|>json<|message|>{"sku": "A1"}<|call|>',
        f"```json\n{CALL}\n```",
        '```tool_code\nprint(default_api.stock(sku="A1"))\n```',
        CALL,
        'stock({"sku": "A1"})',
        'functions.stock({"sku": "A1"})',
        "[stock(sku='A1')]",
    ],
)
def test_a_call_written_as_text_is_read_and_never_said(written):
    said, [text] = heard_of(f"One moment. {written}")
    call = read_call(text, [STOCK])
    assert (said, call.name, json.loads(call.arguments)) == ("One moment.", "stock", {"sku": "A1"})


def part(index=0, name=None, arguments="", **more):
    return {"tool_calls": [{"index": index, "function": {"name": name, "arguments": arguments}, **more}]}


@pytest.mark.parametrize(
    "answer",
    [
        Answer(text=f"<tool_call>{CALL}</tool_call>"),
        Answer(text='stock({"sku": "A1"})', tools=[("stock", {"sku": "A1"})]),
        Answer(deltas=[part(1, "stock"), part(1, arguments='{"sku": "A1"}')]),
        Answer(deltas=[part(0, "stock", '{"sku": "A1"}', id="a"), part(0, "stock", '{"sku": "B"}', id="b")]),
        Answer(deltas=[part(0, "stock", {"sku": "A1"})]),
    ],
)
async def test_the_call_runs_and_nothing_is_said(llm, mind, answer):
    llm.says(answer)
    got, heard = await spoken(mind, reply(tools=(STOCK,)))
    assert (got.tool, heard, got.failure) == (A1, [], "")


async def test_a_written_call_that_cant_be_run_is_a_fault_and_the_sample_is_said(llm, mind):
    llm.says('<tool_call>{"name": "refund", "arguments": {}}</tool_call>')
    got, heard = await spoken(mind, reply(tools=(STOCK,), sample=(Piece("How can I help?"),)))
    assert (got.tool, heard, "tool call as text" in got.stood_in) == (None, ["How can I help?"], True)
    assert (got.provider, got.input_tokens) == ("openai", 120)


async def test_reasoning_with_no_opening_tag_is_expected_of_the_models_known_for_it(llm, mind):
    llm.reply = "They owe us money. </think> Hello."
    assert (await spoken(mind, reply(model=Model(model="DeepSeek-R1-Distill-Qwen-7B"))))[0].text == "Hello."
    await spoken(mind, reply())
    assert (await spoken(mind, reply()))[0].text == "Hello."


@pytest.mark.parametrize(
    "thought", ["<thinking>IDEA</thinking>", "Perhaps IDEA. No.</think>", "[THINK]IDEA[/THINK]"]
)
async def test_a_decision_is_read_from_after_the_reasoning(llm, mind, thought):
    llm.fills(thought.replace("IDEA", '{"path": "go_to_book"}') + '{"path": "go_to_bye"}')
    assert (await mind.understand(decide())).choice.path == "p_bye"


async def test_content_may_be_a_list_of_parts(llm, mind):
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "Hours."}]}
    deltas = [{"content": [thinking]}, {"content": [{"type": "text", "text": "We open"}]}]
    llm.says(Answer(deltas=deltas, text=" at nine."))
    assert (await spoken(mind, reply()))[0].text == "We open at nine."


def after_the_tool():
    answered = Message(speaker="tool", tool="stock", arguments={"sku": "A1"}, text="{}")
    return reply(tools=(STOCK,), conversation=(*reply().conversation, answered))


async def test_a_calls_signature_goes_back_with_it(llm, mind):
    signed = {"google": {"thought_signature": "c2ln"}}
    llm.says(Answer(deltas=[part(0, "stock", '{"sku": "A1"}', extra_content=signed)]))
    await spoken(mind, reply(tools=(STOCK,)))
    await spoken(mind, after_the_tool())
    assert llm.requests[1]["messages"][-2]["tool_calls"][0]["extra_content"] == signed


async def test_a_call_that_the_model_never_signed_is_marked_so(llm, mind):
    unsigned = error(400, "Function call is missing a thought_signature.")
    llm.reply = lambda body: "Checked." if "extra_content" in json.dumps(body) else unsigned
    assert (await spoken(mind, after_the_tool()))[0].text == "Checked."


async def test_a_deployment_that_takes_tools_only_without_reasoning_gets_that(llm, mind):
    def answer(body):
        return error(400, NEEDS_NONE) if "tools" in body and body.get("reasoning_effort") != "none" else "Hi."

    llm.reply, model = answer, Model(model="our-deployment", effort="low")
    for tools in [(STOCK,), (STOCK,), ()]:
        assert (await spoken(mind, reply(model=model, tools=tools)))[0].text == "Hi."
    assert [body["reasoning_effort"] for body in llm.requests] == ["low", "none", "none", "low"]


async def test_a_model_that_cant_stop_reasoning_says_why_it_takes_no_tools(llm, mind):
    llm.says(error(400, NEEDS_NONE), error(400, "'reasoning_effort' does not support 'none'."))
    got, _ = await spoken(mind, reply(model=Model(model="gpt-6-astra"), tools=(STOCK,)))
    assert "takes tools only when it doesn't reason" in got.failure


@pytest.mark.parametrize("choices", [('55" TV', "Radio"), tuple(f"Town {n}" for n in range(1200))])
async def test_choices_that_a_strict_schema_cant_hold_are_left_to_the_prompt(llm, mind, choices):
    llm.fills({"answer": choices[0]})
    field = Field(name="item").model_copy(update={"choices": choices, "type": "choice"})
    assert (await mind.understand(read("The first.", answer=field))).answer.value == choices[0]
    keys = schema_in(llm.requests[0])["properties"]
    assert ("enum" in keys["answer"], "enum" in keys["request"]) == (False, True)


async def test_one_refused_schema_is_that_requests_fault_alone(llm, mind):
    llm.form = {"path": "go_to_book"}
    llm.fills(error(400, "Invalid schema for response_format 'decision': in 'temperature', too deep."))
    first, second = [await mind.understand(decide()) for _ in range(2)]
    assert (first.choice.path, "too deep" in first.remark, second.remark) == ("p_book", True, "")
    assert (bool(schema_in(llm.requests[2])), llm.requests[2]["temperature"]) == (True, 0)


async def test_logprobs_are_given_up_only_after_several_unexplained_refusals(llm, mind):
    llm.fills(error(400, "Bad request."))
    await mind.understand(decide())
    await mind.understand(decide())
    assert ["logprobs" in body for body in llm.requests] == [True, False, True]
    llm.form = lambda body: error(400, "Bad request.") if "logprobs" in body else {}
    for _ in range(4):
        await mind.understand(decide())
    assert ["logprobs" in body for body in llm.requests[3:]] == [True, False] * 3 + [False]


@pytest.mark.parametrize(
    "busy", [error(503, "Busy."), replace(error(429, "Slow down."), headers={"retry-after-ms": "50"})]
)
async def test_a_busy_server_is_asked_again(llm, mind, busy):
    llm.fills(busy, {"path": "go_to_bye"})
    got = await mind.understand(decide())
    assert (got.choice.path, got.stood_in) == ("p_bye", "")
