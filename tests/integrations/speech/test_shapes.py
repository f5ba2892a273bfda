"""Values and marks that are known by their shape."""

import wave
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from flows.spec.text import Piece
from integrations.speech.saying import Splitter
from tests.integrations.speech.spoken import said


@pytest.mark.parametrize(
    ("language", "written", "words"),
    [
        ("en", "The fund holds $5.3 billion.", "The fund holds five point three billion dollars."),
        ("en", "You are approved for $2 million.", "You are approved for two million dollars."),
        (
            "en",
            "The house is listed at $450K.",
            "The house is listed at four hundred and fifty thousand dollars.",
        ),
        ("en", "The house is listed at $1.5M.", "The house is listed at one point five million dollars."),
        ("en", "The flat costs ₹45 lakh.", "The flat costs forty-five lakh rupees."),
        ("en", "Your balance is -$25.00.", "Your balance is minus twenty-five dollars."),
        ("en", "Repairs cost $50-$75.", "Repairs cost fifty dollars to seventy-five dollars."),
        ("en", "Repairs cost $50-75.", "Repairs cost fifty to seventy-five dollars."),
        ("en", "It is $29/month.", "It is twenty-nine dollars a month."),
        ("en", "Please pay Rs. 1,50,000/- today.", "Please pay one lakh fifty thousand rupees today."),
        ("es", "Son 1.299 €.", "Son mil doscientos noventa y nueve euros."),
        ("es", "Son 12.995 pesos.", "Son doce mil novecientos noventa y cinco pesos."),
        ("es", "Son 1.009 €.", "Son mil nueve euros."),
        ("en", "We open at 9:00 am.", "We open at nine A M."),
        ("en", "We open at 8:00.", "We open at eight o'clock."),
        ("en", "I have 10:00 AM or 2:00 PM.", "I have ten A M or two P M."),
        ("en", "We are open 9:00-17:00.", "We are open nine to five in the evening."),
        ("en", "We are open Mon-Fri, 9am-5pm.", "We are open Monday to Friday, nine A M to five P M."),
        ("en", "Your visit is at 14:30:00.", "Your visit is at two thirty in the afternoon."),
        (
            "en",
            "The next slot is 2027-01-14T15:30:00-05:00.",
            "The next slot is Thursday, January fourteenth at three thirty in the afternoon.",
        ),
        ("en", "It is due on 01/15/2027.", "It is due on Friday, January fifteenth."),
        ("en", "Call us at 202.555.0142.", "Call us at two zero two, five five five, zero one four two."),
        ("en", "Call us at 202 555 2368.", "Call us at two zero two, five five five, two three six eight."),
        (
            "en",
            "Your number is 07700 900123.",
            "Your number is zero seven seven zero zero, nine zero zero, one two three.",
        ),
        (
            "en",
            "Your number is 98765 43210.",
            "Your number is nine eight seven six five, four three two one zero.",
        ),
        ("en", "Your code is 381946.", "Your code is three eight one, nine four six."),
        ("en", "In an emergency, call 911.", "In an emergency, call nine one one."),
        ("en", "I have maya_ortiz@example.com.", "I have maya underscore ortiz at example dot com."),
        ("en", "I have maya-ortiz@example.co.uk.", "I have maya dash ortiz at example dot co dot U K."),
        (
            "en",
            "Or $1-2 million, or ₹2.5 Cr.",
            "Or one to two million dollars, or two point five crore rupees.",
        ),
        ("en", "It is **$5/mo**.", "It is five dollars a month."),
        ("en", "Tues-Thurs, 9-5 p.m. or 12:05.", "Tuesday to Thursday, nine to five P M or twelve oh five."),
        (
            "en",
            "Call 111 about room 111. Your PIN is 4821.",
            "Call one one one about room 111. Your PIN is four eight two one.",
        ),
        ("en", "See https://www.example.com/book?x=1.", "See example dot com slash book."),
        ("en", "On 01/02/2027, 24/7, 250000 people.", "On 01/02/2027, 24/7, 250000 people."),
        (
            "es",
            "Son $5 mil millones o 29 €/mes.",
            "Son cinco mil millones de dólares o veintinueve euros al mes.",
        ),
        ("es", "Abrimos lun-vie a las 1:00.", "Abrimos lunes a viernes a la una."),
        ("hi", "₹45 लाख, सोम-शुक्र 9:00 बजे।", "पैंतालीस लाख रुपये, सोमवार से शुक्रवार नौ बजे।"),
        ("de", "Um 5 am Montag.", "Um 5 am Montag."),
    ],
)
def test_untyped_text_is_said_as_people_say_it(language, written, words):
    assert said(language, written) == words


@pytest.mark.parametrize(
    ("kind", "value", "words"),
    [
        ("date", "2027-01-14T15:30:00-05:00", "Thursday, January fourteenth"),
        ("time", "2027-01-14T15:30:00-05:00", "three thirty in the afternoon"),
        ("time", "2027-01-14T15:30:00Z", "three thirty in the afternoon UTC"),
        ("date", "1/15/2027", "Friday, January fifteenth"),
    ],
)
def test_a_typed_date_or_time_may_come_as_a_tool_writes_it(kind, value, words):
    assert said("en", (value, kind)) == words


def test_a_sign_and_a_scale_in_the_line_join_a_typed_amount():
    assert said("en", "It is -$", ("25", "money")) == "It is minus twenty-five dollars"
    assert said("en", "$", ("1.5", "money"), " million") == "one point five million dollars"


@pytest.mark.parametrize(
    ("reply", "lines"),
    [
        (
            "## Hours\nWe open at nine ⏰\n- [Book online](https://example.com/book)",
            ["Hours", "We open at nine", "Book online"],
        ),
        ("| Day | Open |\n|---|---|\n| Monday | yes |\n", ["Day, Open", "Monday, yes"]),
        ("> ~~Old~~ ![map](a_(2027-01-04).png) ⭐ → here [1].\n---\n```json\n", ["Old map here."]),
        ("[Book. It is free](https://example.com/1234567)", ["Book.", "It is free"]),
    ],
)
def test_markdown_is_not_read_out_however_the_reply_is_cut(reply, lines):
    for size in 1, 3, len(reply):
        splitter = Splitter("en")
        chunks = (Piece(reply[at : at + size]) for at in range(0, len(reply), size))
        found = [each for chunk in chunks for each in splitter.feed(chunk)] + splitter.finish()
        assert [each.said for each in found if each.said] == lines


def test_say_prints_the_words_and_can_write_their_sound(tmp_path):
    call_command("say", "Son 3 €. Gracias.", "--language", "ES_mx", stdout=(printed := StringIO()))
    assert printed.getvalue() == "Son tres euros.\nGracias.\n"
    call_command("say", "It is $3.", "--out", tmp_path / "a.wav", stdout=printed)
    with wave.open(str(tmp_path / "a.wav")) as file:
        assert file.getnframes() > file.getframerate() / 2


@pytest.mark.parametrize(
    ("arguments", "cause"), [(["🎉"], "no words"), (["Hi", "--language", "Spanish"], "language code")]
)
def test_say_names_a_mistake(arguments, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("say", *arguments)
