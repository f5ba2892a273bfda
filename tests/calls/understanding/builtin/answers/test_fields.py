"""`collect` and `extract`. Every case here was written and labelled by a model."""

from datetime import UTC, datetime

import pytest

from calls.understanding.builtin.answers import Wanted, find_fields

NOW = datetime(2025, 6, 11, 10, 0, tzinfo=UTC)
NAME = Wanted("name", "text", "The caller's name")
EMAIL = Wanted("email", "text")
CITY = Wanted("city", "text")
ORDER = Wanted("order_id", "text", "The order number")
REASON = Wanted("reason", "text", "Why they are cancelling")
DAY = Wanted("day", "text", "The day they chose")
DATE = Wanted("date", "date")
TIME = Wanted("time", "time")
GUESTS = Wanted("guests", "number", "How many people")
BUDGET = Wanted("budget", "number")
BEDROOMS = Wanted("bedrooms", "number")
SIZE = Wanted("size", "choice", choices=("small", "large"))
INSURED = Wanted("has_insurance", "yes_no", "Whether they have insurance")
STAY = [Wanted("check_in", "date"), Wanted("check_out", "date")]

pytestmark = pytest.mark.usefixtures("no_models")


def found(fields, replies, question, required, language="en"):
    readings = find_fields(fields, replies, question=question, language=language, now=NOW, required=required)
    assert list(readings) == [field.name for field in fields]
    return {name: reading.value for name, reading in readings.items() if reading.value is not None}


@pytest.mark.parametrize("required", [True, False])
@pytest.mark.parametrize(
    ("fields", "question", "replies", "expected"),
    [
        (
            [NAME, DATE, TIME, GUESTS],
            "How can I help?",
            ["I'm Ana Ruiz, a table for four people on Friday at 7 pm"],
            {"name": "Ana Ruiz", "date": "2025-06-13", "time": "19:00", "guests": 4},
        ),
        (
            [DATE, TIME, GUESTS],
            "How can I help?",
            ["a table for four tomorrow at 7 pm"],
            {"date": "2025-06-12", "time": "19:00", "guests": 4},
        ),
        ([DATE, TIME], "And what time?", ["Friday please", "three"], {"date": "2025-06-13", "time": "15:00"}),
        ([TIME, GUESTS], "For how many?", ["three"], {"guests": 3}),
        ([DATE], "Anything else?", ["Friday", "actually Monday"], {"date": "2025-06-16"}),
        ([DATE], "Anything else?", ["Friday", "no, not Friday"], {}),
        ([DAY], "Would you like a demo?", ["Sure, Tuesday works for me"], {"day": "Tuesday"}),
        ([DAY], "Would you like a demo?", ["Yes please"], {}),
        (
            [BUDGET, BEDROOMS],
            "What are you after?",
            ["3 bedrooms, and my budget is 2000"],
            {"budget": 2000, "bedrooms": 3},
        ),
        ([BUDGET, BEDROOMS], "How many bedrooms?", ["two"], {"bedrooms": 2}),
        (
            STAY,
            "When is your stay?",
            ["from the 14th to the 18th"],
            {"check_in": "2025-06-14", "check_out": "2025-06-18"},
        ),
        (STAY, "When do you check out?", ["the 18th"], {"check_out": "2025-06-18"}),
        (
            [NAME, EMAIL],
            "Your details?",
            ["my name is Jo Lee and my email is jo at example dot com"],
            {"name": "Jo Lee", "email": "jo@example.com"},
        ),
        (
            [NAME, EMAIL],
            "Your name and email?",
            ["Jo Lee, jo@example.com"],
            {"name": "Jo Lee", "email": "jo@example.com"},
        ),
        ([NAME, CITY], "May I have your name?", ["Priya"], {"name": "Priya"}),
        ([NAME, CITY], "Hello?", ["This is Raj from Pune"], {"name": "Raj", "city": "Pune"}),
        ([NAME, CITY], "नमस्ते", ["मेरा नाम राहुल है और मैं दिल्ली में रहता हूँ"], {"name": "राहुल", "city": "दिल्ली"}),
        ([NAME, ORDER], "How can I help?", ["It's about order 0042"], {"order_id": "0042"}),
        ([ORDER], "How can I help?", ["my order number is A B one two"], {"order_id": "AB12"}),
        ([ORDER], "How can I help?", ["I want to check on my order"], {}),
        ([NAME], "How can I help?", ["I want to book an appointment"], {}),
        ([REASON], "How can I help?", ["Cancel it because it came late"], {"reason": "it came late"}),
        (
            [SIZE, INSURED],
            "What would you like?",
            ["A large one. I don't have insurance."],
            {"size": "large", "has_insurance": False},
        ),
        ([NAME, INSURED], "Do you have insurance?", ["yes"], {"has_insurance": True}),
        ([NAME, DATE], "Hello", [], {}),
    ],
)
def test_fields_are_found_where_they_were_given(fields, question, replies, expected, required):
    assert found(fields, replies, question, required) == expected


@pytest.mark.parametrize(
    ("field", "reply"),
    [
        (NAME, "I'm interested in the offer"),
        (NAME, "this is ridiculous"),
        (CITY, "I ordered it in March"),
        (REASON, "I'd like to talk about my plan"),
        (GUESTS, "I have 2 questions"),
        (BUDGET, "I need 3 bedrooms"),
        (TIME, "three"),
        (DATE, "How are you today?"),
        (INSURED, "yes"),
        (INSURED, "do I need insurance"),
        (SIZE, "the first one"),
    ],
)
def test_an_optional_field_is_not_made_out_of_other_talk(field, reply):
    assert found([field], [reply], "Is now a good moment?", required=False) == {}


def test_a_required_text_may_take_the_callers_own_words():
    issue = Wanted("issue", "text", "What is wrong")
    assert found([issue], ["Um, the screen is cracked."], "Hi!", required=True) == {
        "issue": "the screen is cracked"
    }
    assert found([issue], ["the screen is cracked"], "Hi!", required=False) == {}
    assert found([issue], ["hello?"], "Hi!", required=True) == {}
