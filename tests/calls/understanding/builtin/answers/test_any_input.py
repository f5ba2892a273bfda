"""Whatever is said, a reading comes back, and its value is one that the field can store."""

from datetime import UTC, date, datetime

import pytest
from babel.dates import format_date
from hypothesis import given, settings
from hypothesis import strategies as st
from unicode_rbnf import RbnfEngine

from calls.understanding.builtin.answers import Wanted, find_fields, read_answer, read_confirmation
from flows.spec.fields import Field

NOW = datetime(2025, 6, 11, 10, 0, tzinfo=UTC)
FIELDS = [Wanted(kind, kind) for kind in ("number", "date", "time", "yes_no")]
FIELDS += [Wanted(name, "text") for name in ("name", "email", "address", "phone", "order_id", "day", "notes")]
FIELDS += [Wanted("pick", "choice", choices=("iced tea", "2 pm", "3 pm", "?", "चाय"))]
PIECES = """0 1 2 12 31 99 2025 0000 9999 1/0 3/4 24:00 1.5 1,000 ½ 2½ ² ٣ 0th 5th twenty hundred thousand
million point and a half oh double minus to past quarter at pm in days years hours ago next
last of month May February Friday week tomorrow no not yes but , . ? $ @ dot my name is it's
sava paune do सौ बजे कल नहीं y de la las mil menos tea out dollars christmas easter the"""
REPLIES = st.lists(st.sampled_from(PIECES.split()), max_size=9).map(" ".join) | st.text(max_size=30)
LANGUAGES = st.sampled_from(["en", "hi", "es"])
seeded = settings(derandomize=True, deadline=None, max_examples=100, database=None)


def read_every_way(reply, language):
    for wanted in FIELDS:
        yield wanted, read_answer(wanted, reply, language=language, now=NOW)
    for required in (True, False):
        found = find_fields(FIELDS, [reply], question="Name?", language=language, now=NOW, required=required)
        yield from ((wanted, found[wanted.name]) for wanted in FIELDS)
    reads = {wanted.name: wanted for wanted in FIELDS}
    yield FIELDS[3], read_confirmation(reads, "2, Friday, 3 pm?", reply, language=language, now=NOW)


def check(reply, language):
    for wanted, reading in read_every_way(reply, language):
        field = Field(name="field", type=wanted.type, choices=wanted.choices)
        assert reading.value is None or field.accept(reading.value) == reading.value
        assert 0 < reading.confidence <= 1
        assert 0 < len(reading.reason) < 250


def test_any_reply_gets_a_reading(no_models):
    seeded(given(REPLIES, LANGUAGES)(check))()


@pytest.mark.parametrize("piece", ["9", "1 ", "million ", "क़"])
def test_the_longest_reply_gets_a_reading(no_models, piece):
    check((piece * 10_000)[:10_000], "en")


@seeded
@given(st.integers(0, 10**9), LANGUAGES)
def test_a_number_in_words_reads_back_as_itself(number, language):
    words = RbnfEngine.for_language(language).format_number(number).text
    assert read_answer(FIELDS[0], words, language=language, now=NOW).value == number


@seeded
@given(st.dates(date(1930, 1, 1), date(2060, 1, 1)), LANGUAGES, st.sampled_from(["medium", "long", "full"]))
def test_a_date_as_its_language_writes_it_reads_back_as_itself(day, language, length):
    words = format_date(day, length, locale=language)
    assert read_answer(FIELDS[1], words, language=language, now=NOW).value == day.isoformat()
