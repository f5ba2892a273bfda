import pytest

from calls.voice import patience as pauses
from integrations.speech import Hint


@pytest.mark.parametrize(
    ("words", "hint", "pause"),
    [
        ("Yes.", Hint(expects="yes_no"), 1),
        ("Yes, it is.", Hint(expects="yes_no"), 1),
        ("I'd like a refund.", Hint(), 1),
        ("", Hint(expects="digits"), 1),
        ("3.", Hint(expects="number", question="How many would you like to order?"), pauses.SHORT_NUMBER),
        ("At 10.", Hint(expects="time"), pauses.SHORT_NUMBER),
        ("37.", Hint(expects="number"), pauses.SHORT_NUMBER),
        ("3. 7.", Hint(expects="number"), pauses.MID_NUMBER),
        ("30.", Hint(expects="number"), pauses.MID_NUMBER),
        ("Twenty", Hint(expects="number"), pauses.MID_NUMBER),
        ("Two hundred.", Hint(expects="number"), pauses.MID_NUMBER),
        ("It's 415.", Hint(), pauses.MID_NUMBER),
        ("cuatro uno cinco", Hint("es"), pauses.MID_NUMBER),
        ("नौ आठ सात", Hint("hi"), pauses.MID_NUMBER),
        ("B, D.", Hint(expects="code"), pauses.MID_DIGITS),
        ("202.", Hint(expects="phone"), pauses.MID_DIGITS),
        ("Smyth, S M Y", Hint(expects="name"), pauses.MID_NUMBER),
        ("4.", Hint(expects="digits"), pauses.MID_DIGITS),
        ("Four.", Hint(expects="text", question="What's your order number?"), pauses.MID_DIGITS),
        ("My name is", Hint(), pauses.MID_SENTENCE),
        ("Monday and, um.", Hint(), pauses.MID_SENTENCE),
        ("सोमवार और", Hint("hi"), pauses.MID_SENTENCE),
    ],
)
def test_the_pause_that_ends_a_turn_depends_on_the_words(words, hint, pause):
    assert pauses.patience(words, hint) == pause
