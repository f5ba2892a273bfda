"""Words that look like the end of a call, and are about its business."""

import pytest

from calls.understanding.builtin.answers import Wanted, read_answer
from tests.calls.understanding.builtin.requests.labelled import NOW, hear

THURSDAY = "Does Thursday still suit you?"


@pytest.mark.parametrize(
    ("question", "reply", "language"),
    [
        (THURSDAY, "Could we do another day?", "en"),
        (THURSDAY, "Is there a different time?", "en"),
        ("¿Le viene bien el jueves?", "¿Podría ser otro día?", "es"),
        ("क्या गुरुवार ठीक रहेगा?", "kisi doosre din ho sakta hai?", "hi"),
    ],
)
def test_asking_for_another_day_turns_the_day_down_and_not_the_call(question, reply, language):
    assert hear(reply, question, language).request is None
    wanted = Wanted("suits", "yes_no", question=question)
    assert read_answer(wanted, reply, language=language, now=NOW).value is False


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        (THURSDAY, "Can you call another day?"),
        (THURSDAY, "Ring me later, my speaker is broken"),
        (THURSDAY, "I'm at work, can we do it another time?"),
        ("It's about your appointment. Have you got a minute?", "Another time, please"),
        ("It's about your appointment. Am I speaking to Ann Reid?", "Another time, please"),
    ],
)
def test_another_time_for_the_call_itself_still_ends_it(question, reply):
    assert hear(reply, question).request == "not_now"


@pytest.mark.parametrize(
    ("reply", "language", "goes_on"),
    [
        ("Quit texting me, and my data isn't working", "en", True),
        ("Stop calling me. The wifi is down again", "en", True),
        ("No me llamen más, y mi móvil no funciona", "es", True),
        ("call mat karo, aur mera internet nahi chal raha", "hi", True),
        ("Stop calling me, I'm sick of it", "en", False),
        ("Take me off your list, you're wasting my time", "en", False),
    ],
)
def test_a_fault_beside_an_opt_out_is_other_business(reply, language, goes_on):
    heard = hear(reply, "How can I help?", language)
    assert (heard.request, heard.doubtful, heard.goes_on) == ("opt_out", False, goes_on)
