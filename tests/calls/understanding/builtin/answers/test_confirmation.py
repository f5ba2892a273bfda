"""Replies to a read-back. Every case here was written and labelled by a model."""

from datetime import UTC, datetime

import pytest

from calls.understanding.builtin.answers import Wanted, read_confirmation

NOW = datetime(2025, 6, 11, 10, 0, tzinfo=UTC)
READS = {
    "ask_count": Wanted("quantity", "number", question="How many boxes?"),
    "ask_address": Wanted("address", "text", question="Where should they go?"),
    "ask_date": Wanted("delivery_date", "date", question="Which day?"),
    "ask_time": Wanted("delivery_time", "time", question="What time?"),
    "ask_pay": Wanted("payment", "choice", choices=("cash", "card"), question="Cash or card?"),
}
READ_BACKS = [
    "That's 2 boxes to 12 Park Road on Friday, June 13 at 3:00 PM, paying by card. Is that right?",
    "2 boxes, 12 Park Road, 2025-06-13, 15:00, card. Correct?",
]

pytestmark = pytest.mark.usefixtures("no_models")


def each(*groups):
    return [(*rest, reply.strip()) for *rest, replies in groups for reply in replies.split("|")]


@pytest.mark.parametrize("read_back", READ_BACKS)
@pytest.mark.parametrize(
    ("value", "about", "reply"),
    each(
        (True, None, """yes | That's right. | yep, all correct | haan ji sahi hai | sí, correcto
            | yes, Friday at three pm
            | Yes, 12 Park Road. | Yes. Are you open on Sunday? | yes but when will it arrive?
            | yes, no changes
            | perfect, nothing to change | yes, two boxes | yes, don't change anything | yes, Friday at 3"""),
        (False, None, "no | that's wrong | नहीं | no es correcto | not quite | I need to change something"),
        (False, "ask_date", """yes but the date is wrong | no, Saturday
            | Yes, but make it the 14th | tareekh galat hai
            | the address is right but the day isn't | sí, pero la fecha está mal | not Friday
            | can you do Monday?
            | everything except the date | haan lekin kal bhejo"""),
        (False, "ask_address", """no, it's 14 Park Road | yes, 14 Park Road
            | that's not my address | पता गलत है
            | No, it's Mill Lane | the date is fine, the address is wrong"""),
        (False, "ask_count", """no, three boxes | make it three | yes, but 3 boxes
            | the quantity is wrong | no, 3"""),
        (False, "ask_address", "yes it's 12 Park Lane | it's Mill Road"),
        (False, "ask_time", "no, 4 pm | wrong time | yes but at five o'clock | no, at 4"),
        (False, "ask_pay", "actually I'll pay cash | no, cash | yes, cash"),
        (None, None, """I think so | maybe | hello? | yes, but | say that again | I don't know
            | the dog is barking
            | yes, wait | no, that's right | okay, hold on | yes if it's free"""),
    ),
)  # fmt: skip
def test_only_a_clear_yes_confirms(read_back, value, about, reply):
    reading = read_confirmation(READS, read_back, reply, language="en", now=NOW)
    assert (reading.value, reading.about) == (value, about)


def test_two_answers_of_one_type_are_told_apart_only_by_name():
    reads = {"a": Wanted("arrival", "date"), "b": Wanted("departure", "date")}

    def about(reply):
        return read_confirmation(reads, "June 13 to June 15, right?", reply, language="en", now=NOW).about

    assert about("no, the departure date is the 16th") == "b"
    assert about("the date is wrong") is None
