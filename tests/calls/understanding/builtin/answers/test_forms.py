"""Turns that hold several values, on forms from several trades."""

import pytest

from calls.understanding import local_values
from flows.engine.effects import Understand
from flows.spec.fields import Field
from tests.calls.understanding.builtin.answers.forms import NOW, turns

TURNS = turns("forms.txt")


@pytest.mark.parametrize("form", dict.fromkeys(turn.form for turn in TURNS))
def test_each_value_goes_to_its_own_field_and_doubt_fills_nothing(form):
    own = [turn for turn in TURNS if turn.form == form and not turn.is_missed]
    assert [(turn.words, turn.read()) for turn in own] == [(turn.words, turn.expected) for turn in own]


@pytest.mark.usefixtures("no_models")
def test_a_booking_in_one_sentence_needs_no_model():
    for turn in TURNS:
        if turn.words.startswith(("Hi, I'm Ben, table", "Hola, soy Lucía", "मेरा नाम राहुल")):
            assert turn.read() == turn.expected


def test_a_correction_that_states_its_value_says_which_answer_it_is_about():
    turn = next(turn for turn in TURNS if turn.words == "no, the 20th")
    answer, others = local_values.read(turn.effect(), "en")
    assert (answer.value, answer.about, list(others)) == (False, "pay_date", ["pay_date"])


@pytest.mark.parametrize(
    ("question", "first", "second", "value"),
    [
        ("Which day suits you?", "in March", "the 4th", "2027-03-04"),
        ("Which day suits you?", "March", "no, make it Friday", "2027-01-08"),
        ("¿Qué día?", "en marzo", "el 4", "2027-03-04"),
        ("किस दिन?", "मार्च में", "4 तारीख", "2027-03-04"),
        ("What is your date of birth?", "March 4th", "1980", "1980-03-04"),
        ("What is your date of birth?", "1980", "the 4th of March", "1980-03-04"),
    ],
)
def test_part_of_a_date_is_joined_with_the_next_turn(question, first, second, value):
    def answer(words, so_far=""):
        asked = {"answer": Field(name="day", type="date"), "question": question, "now": NOW}
        effect = Understand(text=words, so_far=so_far, language="en", languages=("en",), **asked)
        return local_values.read(effect, "en")[0]

    start = answer(first)
    assert (start.value, start.partial) == (None, True)
    assert answer(second, so_far=first).value == value
