import pytest

from calls.understanding.builtin.answers import Wanted, read_answer
from calls.understanding.builtin.answers.concessions import gives_in
from calls.understanding.builtin.deciding import rank
from tests.calls.understanding.builtin.deciding.offers import offer
from tests.calls.understanding.builtin.requests.labelled import NOW, hear

SPARE = "This is Olive from the clinic. Can you spare a few minutes?"
TALKS = offer("talks", "The caller is willing to talk now.")
BUSY = offer("busy", "The caller is busy, or says that it's a bad moment.", examples=("I'm cooking.",))


@pytest.mark.parametrize(
    ("question", "reply", "language"),
    [
        (SPARE, "I'm cooking, but carry on", "en"),
        (SPARE, "It's a terrible moment but fine, make it quick.", "en"),
        (SPARE, "I really haven't got time but oh all right then", "en"),
        ("¿Tiene un momento?", "Estoy trabajando, pero bueno, dígame", "es"),
        ("क्या हम अभी बात कर सकते हैं?", "मैं काम में हूँ लेकिन बताइए", "hi"),
        (SPARE, "time nahi hai lekin theek hai boliye", "hi"),
    ],
)
def test_a_grudging_yes_is_a_yes(question, reply, language):
    ranking = rank(question, reply, [TALKS, BUSY], language)
    assert ranking.path == "talks"
    assert "objected and then agreed" in ranking.reason
    assert hear(reply, question, language).request is None
    assert read_answer(Wanted("free", "yes_no", question=question), reply, language=language, now=NOW).value


@pytest.mark.parametrize(
    ("reply", "request_made"),
    [("Call me back later, but yes", "not_now"), ("Take me off your list, but okay", "opt_out")],
)
def test_consent_does_not_undo_a_request_about_calls(reply, request_made):
    assert hear(reply, SPARE).request == request_made


def test_an_example_in_the_same_words_overrules_that():
    busy = offer("busy", BUSY.condition, examples=("I'm driving, but okay.",))
    assert rank(SPARE, "I'm driving but okay", [TALKS, busy]).path == "busy"


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        (SPARE, "I'm busy, but okay, ring me tomorrow"),
        (SPARE, "I'd like to but not now"),
        (SPARE, "No, but thanks anyway"),
        (SPARE, "I'm busy but oh well"),
        ("Would you like the upgrade?", "No thanks, but okay"),
        ("Would you like the upgrade?", "No I don't want it but okay"),
        ("Would you like the upgrade?", "Absolutely not, but okay"),
        ("Would you like the upgrade?", "Oh no thanks but okay"),
        ("Would you like the upgrade?", "I'm not interested, but okay"),
        ("¿Quiere la oferta?", "No me interesa, pero bueno"),
        (SPARE, "abhi nahi, WhatsApp par batao"),
        (SPARE, "अभी नहीं, व्हाट्सएप पर बताइए"),
        ("Did the parcel come on time?", "It was late but okay"),
        ("Any problems with it?", "It's noisy but fine"),
        ("Would you like Monday or Friday?", "Friday is tight but okay"),
        ("How can I help?", "I wanted a refund but okay"),
    ],
)
def test_other_replies_with_a_but_are_read_whole(question, reply):
    assert not gives_in(question, reply)
