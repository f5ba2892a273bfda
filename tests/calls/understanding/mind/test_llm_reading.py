import pytest

from flows.spec.fields import Field
from tests.support.effects import read
from tests.support.llm_server import Answer, error

WANTS = Field(name="wants", type="yes_no")
READS = {
    "ask_day": (Field(name="day", type="date"), "Which day?"),
    "ask_count": (Field(name="count", type="number"), "How many?"),
}


@pytest.mark.parametrize(
    ("field", "given", "value"),
    [
        (WANTS, False, False),
        (WANTS, "yes", True),
        (WANTS, 1, None),
        (Field(name="n", type="number"), 2.0, 2),
        (Field(name="n", type="number"), float("inf"), None),
        (Field(name="n", type="number"), 10**400, None),
        (Field(name="d", type="date"), "2026-02-30", None),
        (Field(name="t", type="time"), "9:05", "09:05"),
        (Field(name="c", choices=("Red", "Blue")), "blue", "Blue"),
        (Field(name="c", choices=("Red", "Blue")), "Green", None),
        (Field(name="x"), "null", None),
    ],
    ids=lambda value: str(value)[:20],
)
async def test_an_answer_must_be_of_its_type(llm, mind, field, given, value):
    llm.fills({"answer": given})
    got = await mind.understand(read("Hmm.", answer=field))
    assert (got.failure, repr(got.answer.value)) == ("", repr(value))


async def test_an_answer_and_a_request_take_one_request(llm, mind):
    llm.fills({"answer": None, "declined": True, "request": "person"})
    got = await mind.understand(read("No idea, get your boss.", answer=WANTS, requests=("opt_out", "person")))
    assert (got.answer.declined, got.asked.request, len(llm.requests)) == (True, "person", 1)


async def test_an_answers_confidence_is_measured_from_logprobs(llm, mind):
    llm.fills(
        Answer(tokens=[{'{"answer":': 1}, {" true": 0.6, " false": 0.1, " null": 0.1, " x": 0.2}, {"}": 1}])
    )
    answer = (await mind.understand(read("Go on then.", answer=WANTS))).answer
    assert (answer.value, answer.measured, answer.confidence) == (True, True, pytest.approx(0.75))


@pytest.mark.parametrize(("about", "kept"), [("ask_count", "ask_count"), ("ask_card", None)])
async def test_a_correction_names_one_of_the_steps_read_back(llm, mind, about, kept):
    llm.fills({"answer": False, "about": about})
    answer = (await mind.understand(read("No, three.", reads=READS))).answer
    assert (answer.value, answer.about) == (False, kept)
    assert "How many?" in llm.requests[0]["messages"][0]["content"]


async def test_extract_keeps_what_was_given(llm, mind):
    llm.fills({"fields": {"city": "Pune", "seats": None}})
    got = await mind.understand(read("I'm in Pune.", extract=(Field(name="city"), Field(name="seats"))))
    assert (got.extracted, got.answer) == ({"city": "Pune"}, None)


@pytest.mark.parametrize("answer", [error(503, "Busy."), "{}"])
async def test_the_built_in_reader_stands_in_for_a_failed_llm(llm, mind, answer):
    llm.form = answer
    got = await mind.understand(read("Yes.", answer=WANTS))
    assert (bool(got.failure), got.answer.value, got.model) == (True, True, "builtin")


async def test_plain_words_with_only_requests_to_spot_cost_no_request(llm, mind):
    got = await mind.understand(read("Tuesday at three."))
    assert (got.asked, got.failure, llm.requests) == (None, "", [])


async def test_a_hit_on_the_screen_is_put_to_the_llm(llm, mind):
    llm.fills({"request": "not_now", "wrong_number": True})
    got = await mind.understand(read("You have the wrong number.", requests=("opt_out", "not_now")))
    assert (got.asked.request, got.asked.wrong_number, got.model) == ("not_now", True, "gpt-6-luna")
