from datetime import UTC, datetime

import pytest

from calls.understanding.builtin.answers import Wanted, read_answer

ROBERT = "Hello, this is Brightside Dental. Am I speaking with Robert Hale?"
LUCIA = "¿Hablo con Lucía Paz?"
RAHUL = "क्या मैं राहुल शर्मा से बात कर रही हूँ?"


def answer(question, reply, language="en"):
    wanted = Wanted("answer", "yes_no", question=question)
    return read_answer(wanted, reply, language=language, now=datetime(2026, 3, 6, tzinfo=UTC)).value


@pytest.mark.parametrize(
    ("question", "language", "value", "replies"),
    [
        (ROBERT, "en", True, "Speaking | This is he | Yes, this is Bob | yeah it's robert | This is Mr Hale"),
        (ROBERT, "en", True, "Yes, my wife said you'd ring | yes it's fine go ahead | Yeah, I'm listening"),
        (ROBERT, "en", False, "Yes, this is his wife | This is Mike | yes this is dave | It's Linda Hale"),
        (ROBERT, "en", False, "Robert passed away | Yeah he lives here but he's at work | Sam speaking"),
        (ROBERT, "en", None, "Sure, let me get him | Yes, he's here | Okay, what's this about?"),
        (ROBERT, "en", None, "Yes, this is Mrs Hale | Yeah. Dad! Phone! | Yes. Robert, it's for you"),
        ("Do you still live at 14 Elm Road?", "en", None, "Yes, well, we moved out in May"),
        ("Would you like to add cover?", "en", None, "Yeah, I don't think I need that"),
        (LUCIA, "es", True, "Sí, soy yo | Con ella habla | Sí, soy Lucía"),
        (LUCIA, "es", False, "Sí, soy su hija | Sí, habla Pedro | No se encuentra"),
        (RAHUL, "hi", True, "हाँ, मैं ही बोल रहा हूँ | haan main rahul bol raha hoon"),
        (RAHUL, "hi", False, "हाँ, मैं उनकी पत्नी बोल रही हूँ | मैं सुरेश बोल रहा हूँ"),
        ("Is this the account holder?", "en", True, "Yes, this is Mike"),
        ("Am I speaking with Maria's mother?", "en", True, "Yes, this is her mother"),
    ],
)
def test_who_is_speaking(question, language, value, replies):
    got = {reply: answer(question, reply, language) for reply in replies.split(" | ")}
    assert got == dict.fromkeys(got, value)


@pytest.mark.parametrize(
    ("question", "reply", "language", "value"),
    [
        ("Do you still own the car?", "Yes, I sold it last year", "en", None),
        ("Do you agree to this call being recorded?", "Sure, but don't record me", "en", None),
        ("¿Puede venir el viernes?", "Sí, pero no puedo venir", "es", None),
        ("Will you be home on Friday?", "Yes, but I can't stay past three", "en", True),
        ("Is that okay?", "yes... I said no onions", "en", True),
        ("Shall I book that?", "Mm-hmm.", "en", True),
        ("Shall I book that?", "Hmm, hmm", "en", None),
    ],
)
def test_a_yes_counts_unless_the_rest_says_no(question, reply, language, value):
    assert answer(question, reply, language) is value


@pytest.mark.parametrize("hesitation", ["", "well ", "um, well, ", "oh, sorry, ", "I mean, "])
def test_hesitating_after_a_yes_changes_nothing(hesitation):
    assert answer("Do you still live at 14 Elm Road?", f"Yes, {hesitation}we moved out in May") is None
    assert answer("Do you still own the car?", f"Yes, {hesitation}it's in the garage") is True
    assert answer("Will you be home on Friday?", f"Yes, {hesitation}we’ll be away all Friday") is None


@pytest.mark.parametrize("hesitation", ["Um... ", "Well, ", "Oh, sorry, ", "I mean, "])
def test_hesitating_before_an_implied_answer_changes_nothing(hesitation):
    assert answer("Did you receive the parcel?", f"{hesitation}I opened it this morning") is True
    assert answer("Do you still own the car?", f"{hesitation}I sold it last year") is False


@pytest.mark.parametrize(
    ("question", "reply", "value"),
    [
        ("Is the internet working now?", "Actually, it came back an hour ago", True),
        ("Is your address still the same?", "I mean, we haven't moved", True),
        ("Is Friday okay?", "Actually, I'd rather come in the morning", False),
        ("That's a large pizza?", "Actually, I wanted the small one", False),
        ("A large pizza. Is that correct?", "Sorry, I wanted the small one", False),
    ],
)
def test_actually_amends_a_read_back_but_is_no_answer_to_a_fresh_question(question, reply, value):
    assert answer(question, reply) is value


@pytest.mark.parametrize(
    ("question", "reply", "value"),
    [
        ("Do you still want it?", "No, no, we do want it", None),
        ("Do you still want it?", "No, don't cancel it", None),
        ("Have you paid the bill?", "No, I have paid it", None),
        ("Can you come on Friday?", "No, no, I can come on Friday", None),
        ("Shall I cancel it?", "No, I do", None),
        ("Shall I cancel it?", "No, no, we do want it", False),
        ("Do you still want it?", "no cancel it", False),
        ("Do you still want it?", "No, I want a refund", False),
        ("Can you come on Friday?", "No, I can come on Saturday", False),
        ("Do you have insurance?", "No, my wife has insurance", False),
    ],
)
def test_a_no_counts_unless_the_rest_says_yes(question, reply, value):
    assert answer(question, reply) is value
