"""Replies that need the built-in models. Every case here was written and labelled by a model."""

from datetime import UTC, datetime

import pytest

from calls.understanding.builtin.answers import Wanted, read_answer, read_confirmation
from integrations.local import encoder

NOW = datetime(2025, 6, 11, 10, 0, tzinfo=UTC)


def read(wanted, reply, language="en"):
    return read_answer(wanted, reply, language=language, now=NOW)


@pytest.mark.parametrize(
    ("question", "reply", "expected"),
    [
        ("Do you have a car?", "I drive a Toyota.", True),
        ("Did you enjoy your stay?", "We had a wonderful time.", True),
        ("Did you enjoy your stay?", "The room was filthy.", False),
        ("Do you live alone?", "I share with two friends.", False),
        ("Did you enjoy your stay?", "My phone is nearly flat.", None),
    ],
)
def test_an_implied_yes_or_no(question, reply, expected):
    assert read(Wanted("answer", "yes_no", question=question), reply).value is expected


@pytest.mark.parametrize(
    ("language", "reply", "expected"),
    [
        ("en", "I'll use my Visa", "card"),
        ("es", "en efectivo", "cash"),
        ("hi", "नकद दूंगा", "cash"),
        ("en", "a cheque", None),
        ("en", "not my Visa", None),
        ("es", "tengo un perro", None),
    ],
)
def test_a_choice_in_other_words(language, reply, expected):
    assert read(Wanted("payment", "choice", choices=("cash", "card")), reply, language).value == expected


def test_without_the_models_an_implied_answer_is_unclear_and_says_why(no_models):
    reading = read(Wanted("answer", "yes_no", question="Do you have a car?"), "I drive a Toyota.")
    assert reading.value is None
    assert "model for indirect answers is missing" in reading.reason


def test_plain_answers_and_read_backs_run_no_model(monkeypatch):
    monkeypatch.setattr(encoder.Encoder, "run", lambda *args: pytest.fail("A model ran."))
    assert read(Wanted("answer", "yes_no", question="Do you have a car?"), "go on then").value is True
    assert read(Wanted("payment", "choice", choices=("cash", "card")), "by card").value == "card"
    reads = {"ask": Wanted("city", "text")}
    assert read_confirmation(reads, "Leeds, right?", "I love it there", language="en", now=NOW).value is None
