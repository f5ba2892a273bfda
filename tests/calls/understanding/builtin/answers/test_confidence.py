"""An answer's chance of being right, and what a listener's other guesses do to it."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from calls.understanding.builtin.answers import Wanted, read_answer

NOW = datetime(2026, 6, 11, 10, tzinfo=UTC)
ORDER = Wanted("order", "code", pattern=r"[A-Z]{2}-\d{4}")
# A plain answer, another way to write it, and a mishearing of it.
PLAIN = [
    (Wanted("a", "yes_no", question="Shall I book it?"), "yes", "yeah", "no"),
    (Wanted("a", "number"), "fifteen", "15", "fifty"),
    (Wanted("a", "money"), "fifteen dollars", "$15", "fifty dollars"),
    (Wanted("a", "date"), "June 13th", "June 13", "June 30th"),
    (Wanted("a", "time"), "3:15 pm", "three fifteen pm", "3:50 pm"),
    (Wanted("a", "choice", choices=("Tea", "Coffee")), "tea", "a tea", "coffee"),
    (Wanted("a", "text", question="Which road?"), "Park Road", "park road", "Bark Road"),
    (Wanted("a", "name"), "Maya Ortiz", "maya ortiz", "Mia Ortiz"),
    (Wanted("a", "email"), "jo at example dot com", "jo@example.com", "joe at example dot com"),
    (Wanted("a", "phone", region="US"), "202 555 0142", "(202) 555-0142", "202 555 0143"),
    (ORDER, "bravo delta 1 2 3 4", "BD1234", "bravo delta 1 2 3 5"),
]


def read(wanted, reply, *alternatives):
    return read_answer(wanted, reply, language="en", now=NOW, alternatives=alternatives)


@pytest.mark.parametrize(("wanted", "reply", "same", "other"), PLAIN)
def test_a_plain_answer_needs_no_check_unless_the_listener_is_torn(no_models, wanted, reply, same, other):
    typed, heard = read(replace(wanted, typed=True), reply), read(wanted, reply)
    agreed, torn = read(wanted, reply, same), read(wanted, reply, other)
    assert typed.value == heard.value == agreed.value == torn.value is not None
    assert typed.confidence > heard.confidence == agreed.confidence > 0.85
    assert torn.confidence < 0.8
    assert "guesses disagree" in torn.reason


@pytest.mark.parametrize(
    ("wanted", "guesses", "value"),
    [
        (ORDER, ["baby 1 2 3", "B D 1 2 3 4"], "BD-1234"),
        (Wanted("a", "number"), ["heaven", "seven"], 7),
        (Wanted("a", "yes_no"), ["jest", "yes"], True),
        (Wanted("born", "date"), ["4th March 2080", "4th March 1980"], "1980-03-04"),
    ],
)
def test_another_guess_settles_what_the_best_leaves_open(no_models, wanted, guesses, value):
    reading = read(wanted, *guesses)
    assert reading.value == value
    assert reading.confidence < read(wanted, guesses[-1]).confidence
    assert "another of the listener's guesses" in reading.reason


@pytest.mark.parametrize("guesses", [["I don't know", "I do now, 4"], ["not 4", "now 4"], ["4 or 5", "45"]])
def test_no_guess_overrules_a_refusal_or_a_doubt(guesses):
    assert read(Wanted("a", "number"), *guesses).value is None


def test_a_code_that_every_guess_has_otherwise_is_asked_for_again():
    assert read(ORDER, "B D 1 2 3 4", "P D 1 2 3 4", "B T 1 2 3 4", "V D 1 2 3 4").value is None


def test_letters_are_surer_with_their_words():
    alone, explained = read(ORDER, "S F 1 2 3 4"), read(ORDER, "S as in sugar, F as in fox, 1 2 3 4")
    assert alone.value == explained.value == "SF-1234"
    assert alone.confidence < 0.8 < explained.confidence


def test_a_long_code_said_cleanly_is_read_back_and_not_refused():
    reading = read(Wanted("a", "code"), "A S C O I K 4")
    assert reading.value == "ASCOIK4"
    assert 0.4 < reading.confidence < 0.7
