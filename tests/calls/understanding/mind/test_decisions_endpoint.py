from dataclasses import replace

from flows.engine.effects import Message
from flows.spec.base import Model
from flows.spec.fields import Field
from tests.support.effects import BOOK, BYE, decide, read
from tests.support.llm_server import Answer

MODEL = Model(provider="openai_decisions")
REFUSAL = {"type": "refusal", "name": "path"}


def picks(**chances):
    probabilities = [{"value": value, "probability": chance} for value, chance in chances.items()]
    return {
        "type": "choice",
        "choice": next(iter(chances)),
        "confidence": 0.1,
        "probabilities": probabilities,
    }


def answers(*each):
    return Answer(body={"answers": each, "usage": {"input_tokens": 90, "output_tokens": 2}})


async def test_the_pick_is_measured_and_its_fields_are_read_locally(llm, mind):
    llm.fills(answers(picks(go_to_book=0.8, go_to_bye=0.05, none=0.15), picks(none=1)))
    offers = (replace(BOOK, collect=(Field(name="seats", type="number"),)), BYE)
    got = await mind.understand(decide("Yes, for three seats.", offers=offers, model=MODEL))
    assert (got.choice.path, got.choice.fields, got.choice.measured) == ("p_book", {"seats": 3}, True)
    assert got.choice.chances == {"p_book": 0.8, "p_bye": 0.05, "": 0.15}
    assert "“The caller wants a demo.” a chance of 80%" in got.choice.reason
    assert ([path for path, _, _ in llm.received], got.input_tokens) == (["/v1/decisions"], 90)
    assert [question["name"] for question in llm.requests[0]["questions"]] == ["path", "request"]


async def test_tool_calls_are_sent_in_the_endpoints_own_shape(llm, mind):
    tool = Message(speaker="tool", tool="lookup", text="{}")
    await mind.understand(decide(model=MODEL, conversation=(tool,)))
    call, output = (item for item in llm.requests[0]["input"] if "type" in item)
    assert (call["type"], call["name"], output["type"]) == ("function_call", "lookup", "function_call_output")
    assert call["call_id"] == output["call_id"]


async def test_a_refusal_fails_safe_and_the_request_still_counts(llm, mind):
    llm.fills(answers(REFUSAL, picks(**{"language:hi": 0.9})))
    effect = decide(model=MODEL, requests=("opt_out", "language"), languages=("en", "hi"))
    got = await mind.alone().understand(effect)
    assert ("refused" in got.failure, got.choice) == (True, None)
    assert (got.asked.request, got.language) == ("language", "hi")


async def test_a_callback_time_comes_from_the_built_in_reader(llm, mind):
    llm.fills(answers(picks(not_now=0.9)))
    got = await mind.understand(read("Call me back tomorrow at 5 pm.", model=MODEL, requests=("not_now",)))
    assert (got.asked.confidence, got.asked.callback_at) == (0.9, "2026-03-07T17:00:00+05:30")


async def test_typed_answers_need_no_request(llm, mind):
    got = await mind.understand(read("Yes.", model=MODEL, answer=Field(name="wants", type="yes_no")))
    assert (got.answer.value, got.model, llm.requests) == (True, "builtin", [])
