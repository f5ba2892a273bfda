"""Turns that hold a request or a question beside an answer or a path, by the built-in models."""

from dataclasses import replace

import pytest

from flows.engine.effects import Offer
from flows.spec.fields import Field
from tests.support.effects import decide, read

REQUESTS = ("opt_out", "person", "not_now", "question", "repeat", "wait")
HOME = "Will you be home for the engineer on Friday?"
MESSAGE = "What message would you like to leave?"
ORDER = Offer(id="order", to="order", name="order", condition="The caller asks where their order is.")
VISIT = Offer(id="visit", to="visit", name="visit", condition="The caller wants an appointment.")
PAID = Offer(id="paid", to="paid", name="paid", condition="The caller has already paid.", is_global=True)


def asked(text, question, kind="yes_no", name="answer", **changes):
    return read(text, question, answer=Field(name=name, type=kind), requests=REQUESTS, **changes)


def helped(text):
    return decide(text, "How can I help?", offers=(ORDER, VISIT), requests=REQUESTS)


@pytest.mark.parametrize(
    ("text", "value", "question"),
    [
        ("Yes. Do I need to move the car?", True, "Do I need to move the car?"),
        ("yes is there a charge for that", True, "is there a charge for that"),
        ("No. What does it cost?", False, "What does it cost?"),
        ("Sí. ¿Hay que pagar algo?", True, "¿Hay que pagar algo?"),
        ("हाँ, कितना खर्चा होगा?", True, "कितना खर्चा होगा?"),
    ],
)
async def test_a_question_beside_an_answer_loses_neither(mind, text, value, question):
    got = await mind.understand(asked(text, HOME))
    assert (got.asked, got.answer.value, got.question) == (None, value, question)


async def test_a_day_in_the_question_is_not_the_answer(mind):
    got = await mind.understand(asked("Monday. Are you open on Sunday?", "Which day suits you?", "date"))
    assert (got.answer.value, got.question) == ("2026-03-09", "Are you open on Sunday?")


async def test_an_okay_before_a_question_accepts_nothing(mind):
    got = await mind.understand(asked("Okay, how long does it take?", HOME))
    assert (got.asked.request, got.question) == ("question", "")


@pytest.mark.parametrize(
    ("text", "path", "question"),
    [
        ("I need an appointment. Is there parking?", "visit", "Is there parking?"),
        ("Hello. Where is my order?", "order", ""),
    ],
)
async def test_a_question_stands_beside_a_path_unless_it_takes_it(mind, text, path, question):
    got = await mind.understand(helped(text))
    assert (got.asked, got.choice.path, got.question) == (None, path, question)


@pytest.mark.parametrize("text", ["What time do you close?", "I forgot my password."])
async def test_what_no_path_covers_is_answered(mind, text):
    assert (await mind.understand(helped(text))).asked.request == "question"


async def test_a_time_to_call_back_and_an_answer_are_kept_apart(mind):
    effect = asked("I'm driving, call me tomorrow at five.", "Which day suits you?", "date")
    got = await mind.understand(effect)
    assert (got.asked.request, got.answer.value) == ("not_now", None)
    got = await mind.understand(asked("8pm, but I can't talk now, call me tomorrow", "What time?", "time"))
    assert (got.answer.value, got.asked.callback_at[:16]) == ("20:00", "2026-03-07T10:00")


@pytest.mark.parametrize(("text", "goes_on"), [("I'm driving. Yes.", True), ("Yes, but I'm driving.", False)])
async def test_an_excuse_gives_way_to_what_follows_it(mind, text, goes_on):
    got = await mind.understand(asked(text, HOME))
    assert (got.asked.request, got.asked.goes_on) == ("not_now", goes_on)


async def test_a_driver_who_asks_for_their_order_is_helped(mind):
    got = await mind.understand(helped("I'm driving so it's loud, where's my order?"))
    assert (got.asked, got.choice.path) == (None, "order")


@pytest.mark.parametrize(
    ("text", "goes_on"),
    [
        ("Stop the reminder calls. Also, I need an appointment.", True),
        ("I'm sick of this, stop calling me.", False),
        ("Stop calling me, is that clear?", False),
    ],
)
async def test_an_opt_out_goes_on_only_beside_other_business(mind, text, goes_on):
    got = await mind.understand(helped(text))
    assert (got.asked.request, got.asked.doubtful, got.asked.goes_on) == ("opt_out", False, goes_on)


@pytest.mark.parametrize(
    "text",
    [
        "Ask the doctor to call me back tomorrow",
        "My prescription ran out, please call me back today",
        "I can't hear anything in my left ear",
        "I asked to speak to a manager last week and nobody rang",
        "Is my prescription ready?",
        "Dígale al doctor que me llame mañana",
    ],
)
async def test_a_message_is_the_answer_first(mind, text):
    got = await mind.understand(asked(text, MESSAGE, "text", "message"))
    assert (got.asked, got.answer.value) == (None, text.rstrip("?"))


@pytest.mark.parametrize(
    ("text", "request_made"),
    [
        ("Get me a human", "person"),
        ("I'm driving, call me later", "not_now"),
        ("Hold on, let me find the letter from the hospital", "wait"),
        ("Stop calling me", "opt_out"),
    ],
)
async def test_words_that_are_only_a_request_are_no_message(mind, text, request_made):
    got = await mind.understand(asked(text, MESSAGE, "text", "message"))
    assert (got.asked.request, got.asked.doubtful, got.answer.value) == (request_made, False, None)


async def test_an_opt_out_within_a_message_is_doubtful(mind):
    got = await mind.understand(asked("Tell the nurse to stop calling me", MESSAGE, "text", "message"))
    assert (got.asked.request, got.asked.doubtful) == ("opt_out", True)


@pytest.mark.parametrize(
    ("text", "path"),
    [("No.", None), ("No, I can't pay this month.", None), ("No, I paid that off in November.", "paid")],
)
async def test_a_global_path_comes_with_the_answer_and_steals_no_plain_one(mind, text, path):
    effect = replace(asked(text, "Can you make a payment?"), offers=(PAID,), path_can_wait=True)
    got = await mind.understand(effect)
    assert (got.answer.value, got.choice.path) == (False, path)
