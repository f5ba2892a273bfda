"""Choices named by what sets them apart. Every case here was written and labelled by a model."""

from datetime import UTC, datetime

import pytest

from calls.understanding.builtin.answers import Wanted, read_answer

NOW = datetime(2027, 1, 5, 15, tzinfo=UTC)  # A Tuesday.
LISTS = {
    "words": ("Monday January 11 at 9 AM", "Tuesday January 12 at 2:30 PM", "Thursday January 14 at 4 PM"),
    "day first": (
        "Monday 11 January at 9 am",
        "Tuesday 12 January at 2:30 pm",
        "Thursday 14 January at 4 pm",
    ),
    "digits": ("2027-01-11 at 09:00", "2027-01-12 at 14:30", "2027-01-14 at 16:00"),
    "spanish": (
        "lunes 11 de enero a las 9 de la mañana",
        "martes 12 de enero a las 2:30 de la tarde",
        "jueves 14 de enero a las 4 de la tarde",
    ),
    "hindi": ("सोमवार 11 जनवरी सुबह 9 बजे", "मंगलवार 12 जनवरी दोपहर 2:30 बजे", "गुरुवार 14 जनवरी शाम 4 बजे"),
}

pytestmark = pytest.mark.usefixtures("no_models")


def picked(choices, reply, language="en", **more):
    wanted = Wanted("slot", "choice", choices=tuple(choices), question="Which suits you?", **more)
    return read_answer(wanted, reply, language=language, now=NOW).value


def each(*groups):
    return [(place, reply.strip()) for place, replies in groups for reply in replies.split("|")]


@pytest.mark.parametrize("choices", LISTS.values(), ids=LISTS)
def test_a_slot_is_picked_by_any_trait_that_only_it_has(choices):
    cases = each(
        (0, """Monday | the morning one | the earliest | nine | the first one | as soon as possible
            | 9 am works | la más temprana | el de la mañana | subah wala | सबसे पहले वाला"""),
        (1, """Tuesday please | two thirty works | January 12th | Not Monday, Tuesday is good | the second one
            | Tuesday at 2:30 | half past two | a week from today | el martes | Tuesday afternoon
            | the earliest in the afternoon | Monday, no, Tuesday | the first one in the afternoon"""),
        (2, """the 14th | Thursday at four | the last one | the latest | the four o'clock one
            | Thursday the 14th | el jueves a las cuatro | गुरुवार चार बजे | I can't do Monday, so Thursday"""),
        (None, """Monday at 4 PM | Tuesday January 19 at 2:30 PM | Thursday at 9 am | Friday | tomorrow
            | the afternoon | Monday or Tuesday | not Monday | anything later? | good morning
            | after Tuesday | none of those | February 11th | at five"""),
    )  # fmt: skip
    got = {reply: picked(choices, reply) for _, reply in cases}
    assert got == {reply: None if place is None else choices[place] for place, reply in cases}


def test_a_day_is_held_against_the_choices_and_not_against_today():
    far = ["Thursday 11 March at 4 pm", "Thursday 18 March at 10 am", "Friday 19 March at 4 pm"]
    assert picked(far, "Thursday at four") == far[0]
    assert picked(far, "Thursday the 18th") == far[1]
    assert picked(far, "the 19th") == far[2]
    assert picked(far, "Thursday") is None
    assert picked(far, "Thursday at four, no, at ten") == far[1]


def test_the_earliest_is_by_the_clock_and_not_by_the_list():
    assert picked(["4 pm", "9:30 am", "1 pm"], "the earliest") == "9:30 am"
    assert picked(["Friday at 9 am", "Wednesday at 4 pm"], "the soonest") == "Wednesday at 4 pm"


@pytest.mark.parametrize(
    ("choices", "reply", "place"),
    [
        (["Basic, $10", "Plus, $25", "Family, $40"], "the cheapest", 0),
        (["Basic, $10", "Plus, $25", "Family, $40"], "the most expensive one", 2),
        (["Monday with Dr. Lee", "Monday with Dr. Shah", "Friday with Dr. Lee"], "Monday, with Lee", 0),
        (["large cheese", "small ham", "large ham"], "ham, a large one", 2),
        (["Monday morning", "Monday afternoon", "Friday morning"], "Monday at 3", 1),
        (["San Diego", "New York", "Dallas"], "San Antonio", None),
        (["San Diego", "New York", "Dallas"], "new orleans", None),
        (["San Diego", "New York", "Dallas"], "York", 1),
        (["Pinecrest Inn", "Marlowe Hotel"], "Pinecrest tonight", 0),
        (["Canoas", "Canela", "Esteio"], "Camela", 1),
    ],
)
def test_other_traits_and_near_misses(choices, reply, place):
    assert picked(choices, reply) == (None if place is None else choices[place])


def test_the_choices_said_last_are_tried_first():
    slots = ("Tuesday 9:30 am", "Wednesday 2 pm", "Thursday 4 pm", "Thursday 10 am", "Friday 3 pm")
    heard = {"the morning one": 3, "the first one": 3, "Thursday": 3, "Thursday at four": 2, "Wednesday": 1}
    for reply, place in heard.items():
        assert picked(slots, reply, offered=slots[3:]) == slots[place], reply
