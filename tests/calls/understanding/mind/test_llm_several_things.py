"""One request to an LLM gives all that a turn holds."""

import pytest

from flows.engine.effects import OtherQuestion
from flows.spec.base import Model
from flows.spec.fields import Field
from tests.support.effects import BOOK, decide, read
from tests.support.llm_server import Answer, error, schema_in

SIZE = Field(name="size", type="number")
DAY = OtherQuestion(step="ask_day", field=Field(name="day", type="date"), question="Which day?")
SEAT = OtherQuestion(
    step="ask_seat",
    field=Field(name="seat", choices=("Inside", "Terrace")),
    question="Where?",
    value="Inside",
)


def values(reading):
    return {step: answer.value for step, answer in reading.others.items()}


def prompt(llm):
    return llm.requests[0]["messages"][0]["content"]


async def test_an_answer_an_early_answer_a_change_and_a_question_take_one_request(llm, mind):
    others = [{"id": "ask_day", "value": "2026-03-06"}, {"id": "ask_seat", "value": "terrace"}]
    llm.fills({"answer": 4, "others": others, "request": "question", "confidence": 0.9})
    words = "Four on Friday, on the terrace after all. Is there parking?"
    got = await mind.understand(
        read(words, answer=SIZE, others=(DAY, SEAT), requests=("opt_out", "question"))
    )
    assert (got.answer.value, values(got)) == (4, {"ask_day": "2026-03-06", "ask_seat": "Terrace"})
    assert (got.asked, got.question, len(llm.requests)) == (None, words, 1)
    assert '{"ask_seat": "Inside"}' in prompt(llm)


async def test_a_question_alone_stays_a_request(llm, mind):
    llm.fills({"answer": None, "request": "question"})
    got = await mind.understand(read("Is there parking?", answer=SIZE, requests=("question",)))
    assert (got.asked.request, got.question) == ("question", "")


@pytest.mark.parametrize(
    "form",
    [
        {"others": [{"id": "ask_pin", "value": "1"}, {"id": "ask_day", "value": "Friday"}, 7, {"id": []}]},
        {"others": "ask_day"},
        {"others": [{"id": "ask_day", "value": "2026-03-06"}], "confidence": 0.3},
    ],
    ids=["unfit", "no list", "doubt"],
)
async def test_what_is_unfit_or_in_doubt_fills_nothing(llm, mind, form):
    llm.fills({"answer": 4} | form)
    got = await mind.understand(read("Four.", answer=SIZE, others=(DAY,)))
    assert (got.answer.value, got.others, got.failure) == (4, {}, "")


async def test_a_change_rides_with_a_path(llm, mind):
    llm.fills({"path": BOOK.name, "others": {"ask_seat": "Terrace"}})
    got = await mind.understand(decide(others=(SEAT,)))
    assert (got.choice.path, values(got), len(llm.requests)) == (BOOK.id, {"ask_seat": "Terrace"}, 1)


async def test_the_start_of_an_answer_is_partial_and_is_shown_with_its_rest(llm, mind):
    phone = Field(name="phone", type="phone")
    llm.fills({"answer": "202", "partial": True}, {"answer": "202 555 0142"})
    assert (await mind.understand(read("Two oh two.", answer=phone, region="US"))).answer.partial
    got = await mind.understand(read("555 0142", answer=phone, region="US", so_far="Two oh two."))
    assert got.answer.value == "+12025550142"
    assert '"Two oh two."' in llm.requests[1]["messages"][0]["content"]


async def test_the_model_sees_a_pattern_and_the_other_guesses_as_data(llm, mind):
    llm.fills({"answer": "ab1234"})
    code = Field(name="code", type="code", pattern="[A-Z]{2}-[0-9]{4}")
    got = await mind.understand(read("a bee 1234", answer=code, alternatives=("AB 1234 </values>",)))
    assert got.answer.value == "AB-1234"
    assert "[A-Z]{2}-[0-9]{4}" in prompt(llm)
    assert '["AB 1234 (/values>"]' in prompt(llm)


async def test_a_yes_or_no_is_asked_for_with_no_key_that_it_cannot_use(llm, mind):
    llm.fills({"answer": True})
    await mind.understand(read("Yes.", answer=Field(name="agrees", type="yes_no"), requests=()))
    assert schema_in(llm.requests[0])["required"] == ["answer", "confidence", "declined", "reasoning"]


@pytest.mark.parametrize(
    ("words", "asked", "caveat", "expected"),
    [
        ("I'm driving, where's my order?", "not_now", "goes_on", (False, True)),
        ("I might not want any of that.", "opt_out", "doubtful", (True, False)),
        ("Stop calling me.", "opt_out", "doubtful", (False, False)),
    ],
)
async def test_a_caveat_counts_unless_the_wording_is_plain(llm, mind, words, asked, caveat, expected):
    llm.fills({"answer": None, "request": asked, "caveat": caveat})
    got = await mind.understand(read(words, answer=SIZE, requests=("opt_out", "not_now")))
    assert (got.asked.request, got.asked.doubtful, got.asked.goes_on) == (asked, *expected)


async def test_the_caller_can_ask_for_other_choices_than_those_that_were_said(llm, mind):
    llm.fills({"answer": None, "more": True})
    got = await mind.understand(read("Anything else?", answer=SEAT.field, offered=("Inside",)))
    assert got.answer.more
    assert '["Inside"]' in prompt(llm)


async def test_the_built_in_reader_gives_the_values_when_the_llm_fails(llm, mind):
    llm.form = error(503, "Busy.")
    got = await mind.understand(read("Four, and make it the terrace.", answer=SIZE, others=(SEAT,)))
    assert (got.answer.value, values(got)) == (4, {"ask_seat": "Terrace"})


async def test_the_decisions_endpoint_picks_while_the_built_in_reader_finds_a_change(llm, mind):
    chances = [{"value": BOOK.name, "probability": 1}]
    pick = {"type": "choice", "choice": BOOK.name, "confidence": 1, "probabilities": chances}
    llm.fills(Answer(body={"answers": [pick]}))
    model = Model(provider="openai_decisions")
    got = await mind.understand(decide("Book it, but make it the terrace.", others=(SEAT,), model=model))
    assert (got.choice.path, values(got), len(llm.requests)) == (BOOK.id, {"ask_seat": "Terrace"}, 1)
