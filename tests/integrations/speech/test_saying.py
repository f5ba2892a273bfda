import pytest
from hypothesis import given
from hypothesis import strategies as st

from flows.spec.text import Piece
from integrations.speech.saying import Splitter, sentences
from tests.integrations.speech.spoken import TODAY, said


@pytest.mark.parametrize(
    ("language", "kind", "value", "words"),
    [
        ("en", "date", "2027-01-03", "Sunday, January third"),
        ("en", "date", "1984-03-22", "March twenty-second, nineteen eighty-four"),
        ("en-GB", "date", "2027-01-03", "Sunday, the third of January"),
        ("es", "date", "2027-01-01", "viernes primero de enero"),
        ("hi", "date", "2027-01-21", "गुरुवार, इक्कीस जनवरी"),
        ("de", "date", "2027-01-21", "21. Januar 2027"),
        ("en", "date", "next week", "next week"),
        (
            "en",
            "phone",
            "+442079460000",
            "plus four four, two zero, seven nine four six, zero zero zero zero",
        ),
        ("hi", "code", "AB-12", "ए, बी, डैश, एक दो"),
        ("es", "email", "a_b@example.com", "A, guion bajo, B, arroba example punto com"),
        ("en", "spelled", "Jo Li", "Jo Li; J, O; L, I"),
        ("en", "name", "Jo Li", "Jo Li"),
        ("en", "time", "09:05", "nine oh five in the morning"),
        ("en", "time", "14:30", "two thirty in the afternoon"),
        ("en", "time", "12:00", "noon"),
        ("es", "time", "16:15", "cuatro y cuarto de la tarde"),
        ("hi", "time", "13:30", "दोपहर डेढ़ बजे"),
        ("hi", "time", "12:45", "दोपहर पौने एक बजे"),
        ("hi", "time", "09:10", "सुबह नौ बजकर दस मिनट"),
        ("en", "money", "$1,250.50", "one thousand two hundred and fifty dollars and fifty cents"),
        ("en", "money", "£0.01", "one penny"),
        ("en", "money", "125000 INR", "one lakh twenty-five thousand rupees"),
        ("en", "money", "1200000", "one million two hundred thousand"),
        ("es", "money", "21,50 €", "veintiún euros con cincuenta céntimos"),
        ("es", "money", "1.500 €", "mil quinientos euros"),
        ("es", "money", "1000000 USD", "un millón de dólares"),
        ("hi", "money", "₹1,25,099", "एक लाख पच्चीस हज़ार निन्यानवे रुपये"),
        ("en", "digits", "0042", "zero zero four two"),
        ("en", "digits", "4155550123", "four one five, five five five, zero one two three"),
        ("es", "digits", "ab-12", "A, B, uno dos"),
        ("hi", "digits", "907", "नौ शून्य सात"),
        ("en", "number", "-2.5", "minus two point five"),
        (
            "en",
            "number",
            "12345678",
            "twelve million three hundred and forty-five thousand six hundred and seventy-eight",
        ),
    ],
)
def test_a_typed_value_is_said_as_people_say_it(language, kind, value, words):
    assert said(language, (value, kind)) == words


def test_a_currency_in_the_line_joins_its_amount():
    assert said("en", "You owe $", ("12.5", "money"), ".") == "You owe twelve dollars and fifty cents."
    assert said("en", "Pay ", ("1", "money"), " rupees.") == "Pay one rupee."


def test_the_words_around_a_time_are_made_to_fit_it():
    assert said("hi", ("17:00", "time"), " बजे आइए") == "शाम पाँच बजे आइए"
    assert said("es", "a las ", ("13:00", "time")) == "a la una de la tarde"


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("On 2027-01-04 at 15:00.", "On Monday, January fourth at three in the afternoon."),
        ("Ring +44 2079460958.", "Ring plus four four, two zero seven, nine four six, zero nine five eight."),
        ("It is **free** 🎉", "It is free"),
        ("At 3:30 we raised $2 million in 2019.", "At 3:30 we raised two million dollars in 2019."),
    ],
)
def test_untyped_text_changes_only_where_its_shape_leaves_no_doubt(written, words):
    assert said("en", written) == words


def test_a_reply_comes_out_a_sentence_at_a_time():
    splitter = Splitter("en")
    chunks = ["Dr. Rao costs $1", "2.", "50. Is", " that", " fine?"]
    found = [[sentence.written for sentence in splitter.feed(Piece(chunk))] for chunk in chunks]
    assert found == [[], [], ["Dr. Rao costs $12.50. "], [], []]
    assert [sentence.written for sentence in splitter.finish()] == ["Is that fine?"]


def test_part_of_a_sentence_is_its_written_words_so_far():
    [sentence] = sentences([Piece("See you on "), Piece("2027-01-03", "date"), Piece(" then.")], "en", TODAY)
    assert [sentence.up_to(share) for share in (0, 0.5, 0.9)] == ["", "See you on ", "See you on 2027-01-03 "]
    assert sentence.up_to(1) == sentence.written


@given(
    st.lists(st.text("0123456789 .,:-+$₹a।\n٣²", max_size=25), max_size=5),
    st.sampled_from(["en", "es", "hi", "xx"]),
    st.sampled_from([None, "date", "time", "money", "digits", "number"]),
)
def test_no_written_word_is_lost_or_refused(chunks, language, kind):
    splitter = Splitter(language)
    streamed = [
        sentence for chunk in chunks for sentence in splitter.feed(Piece(chunk, kind))
    ] + splitter.finish()
    whole = sentences([Piece(chunk, kind) for chunk in chunks if chunk], language)
    for found in streamed, whole:
        assert "".join(sentence.written for sentence in found) == "".join(chunks)
