"""Yes or no, choices and text, with no model. Every case here was written and labelled by a model."""

from datetime import UTC, datetime

import pytest

from calls.understanding.builtin.answers import Wanted, read_answer

NOW = datetime(2025, 6, 11, 10, 0, tzinfo=UTC)

pytestmark = pytest.mark.usefixtures("no_models")


def each(*groups):
    return [(*rest, reply.strip()) for *rest, replies in groups for reply in replies.split("|")]


def read(wanted, reply, language="en"):
    return read_answer(wanted, reply, language=language, now=NOW)


@pytest.mark.parametrize(
    ("language", "expected", "reply"),
    each(
        ("en", True, """that's the one | that is right what is their number
            | Yes. | YEP | go on then | sure, why not | no problem | that's right
            | sounds good to me | I do
            | uh-huh | no, wait, yes | no I mean yes | yes, no problem | okay | of course
            | that would be great
            | yes I don't see any problem | absolutely, book it | sure book it for me | please do
            | it is | I think so
            | yes, maybe on Friday | that works | you are correct | affirmative
            | that's not wrong | Yes, no changes. | Yes please. Friday at three, no, four
            | Perfect. How long does it take? | yes that's what I said | right
            | that is a true statement | all good"""),
        ("en", False, """that's not what I said | I don't want that
            | No. | nope | no thanks | not really | I don't think so | that's wrong
            | yeah, no | absolutely not
            | yes, no wait, no | of course not | not right now | maybe later | I'd rather not
            | that isn't right
            | okay, no | no, that's fine | No, maybe next week. | that doesn't work for me
            | it's not | negative
            | no I'm good | thanks but no thanks | I'm afraid not | not interested
            | yes, actually no | I do not agree
            | that is not a true statement | no no no | certainly not | that's incorrect
            | No, I don't know him."""),
        ("en", None, """not 100% sure | I didn't get that
            | maybe | yes and no | it depends | hello? | um | what? | is that right?
            | hold on | yes, maybe
            | can you repeat that | I might | yeah, I don't think so | are you sure?
            | let me think about it | thanks
            | who is this | could be | I'm not sure that's right | okay hold on | no idea
            | yes or no | okay so what is it"""),
        ("hi", True, """हाँ | haan ji | जी हाँ | ji | बिल्कुल | ठीक है | theek hai bhej do | kyun nahi | हां, सही है
            | koi dikkat nahi | nahi nahi, matlab haan | chalega | haan chahiye | कर दीजिए | यह सच है"""),
        ("hi", False, """नहीं | ji nahi | nahin chahiye | बिल्कुल नहीं | galat hai | सही नहीं है
            | rehne do | abhi nahi
            | मत भेजो | na | मुझे नहीं चाहिए | haan... nahi nahi"""),
        ("hi", None, "शायद | pata nahi | मुझे नहीं पता | क्या? | samajh nahi aaya | ek minute | dekhte hain"),
        ("es", True, """sí | si | Sí, claro. | claro que sí | vale | de acuerdo | cómo no
            | por supuesto | está bien
            | no hay problema | así es | creo que sí | si por favor | me parece bien | no, perdón, sí"""),
        ("es", False, """no | no, gracias | claro que no | para nada | no es correcto | está mal | creo que no
            | no estoy de acuerdo | ahora no | todavía no | no lo quiero | no se puede"""),
        ("es", None, "no sé | quizás | tal vez | depende | ¿cómo? | no entiendo | si no llueve | un momento"),
    ),
)  # fmt: skip
def test_yes_or_no(language, expected, reply):
    assert read(Wanted("ok", "yes_no", question="Shall I book it?"), reply, language).value is expected


@pytest.mark.parametrize(
    ("question", "reply", "expected"),
    [
        ("Two tickets for Friday, is that right?", "Yes, but make it three", False),
        ("Two tickets for Friday, is that right?", "Saturday", False),
        ("Two tickets for Friday, is that right?", "Yes, two for Friday", True),
        ("Play it on the TV, correct?", "I want it in the kitchen", False),
        ("Do you still want the order?", "cancel it", False),
        ("Do you still want the order?", "cancel kar do", False),
        ("Do you still want the order?", "yes cancel it", None),
        ("Do you still want the order?", "yes, don't cancel it", True),
        ("Do you still want the order?", "no no I want it", None),
        ("Shall I cancel the order?", "yes cancel it", True),
        ("They cost $25. Would you like some?", "Yes, three please", True),
        ("Can you come on Friday?", "Monday is better", False),
        ("Do you mind if I record this?", "Go ahead", False),
        ("Did you have any problems?", "No problems", False),
        ("¿Recibió el paquete?", "Ya lo recibí", True),
        ("क्या आपको पार्सल मिला?", "मिल गया", True),
    ],
)
def test_yes_or_no_is_read_against_the_question(question, reply, expected):
    language = "es" if question[0] == "¿" else "en" if question.isascii() else "hi"
    assert read(Wanted("ok", "yes_no", question=question), reply, language).value is expected


@pytest.mark.parametrize("kind", ["yes_no", "number", "date", "time", "choice", "text"])
@pytest.mark.parametrize(
    ("language", "declined", "reply"),
    each(
        (
            "en",
            True,
            "I don't know | I'd rather not say | no idea | Sorry, I really can't remember. | not sure",
        ),
        ("hi", True, "पता नहीं | mujhe nahi pata | मैं नहीं बताना चाहता"),
        ("es", True, "no sé | ni idea | prefiero no decirlo"),
        (
            "en",
            False,
            "hello? | um, well | | ... | I don't know, let me check | why do you ask? | say that again",
        ),
    ),
)
def test_only_a_plain_dont_know_gives_up(kind, language, declined, reply):
    wanted = Wanted("answer", kind, choices=("tea", "coffee") if kind == "choice" else ())
    reading = read(wanted, reply, language)
    assert (reading.value, reading.declined) == (None, declined)


@pytest.mark.parametrize(
    ("choices", "expected", "reply"),
    each(
        ("Checking, Savings", "Savings", """savings | my saving account | checking, no, savings
            | not checking, savings
            | the second one | the latter | check my savings | savngs | सेविंग्स | no, savings
            | checking nahi savings
            | I don't want checking, use savings | savings rather than checking
            | what's my savings balance?"""),
        ("Checking, Savings", None, """checking or savings | both | either | not savings
            | neither | yes | one second
            | what is a savings account?"""),
        ("tea, iced tea, coffee", "iced tea", "iced tea please | an ice tea | tea, sorry, iced tea"),
        ("tea, iced tea, coffee", "tea", "tea | hot tea | I want no coffee, just tea"),
        ("tea, iced tea, coffee", None, "tea, no coffee"),
        ("TV, Kitchen speaker, Bedroom speaker", "Kitchen speaker", "in the kitchen | the kitchen one"),
        ("TV, Kitchen speaker, Bedroom speaker", None, "the speaker"),
        ("Compact, Full-size", "Full-size", "full size | a fullsize car"),
        ("1, 2, 3", "2", "two | 2 please | that one, two"),
        ("A, B, C", "B", "B | give me a moment, B | option b"),
        ("10 am, 2:30 pm", "2:30 pm", "half past two | two thirty | 14:30"),
        ("10 am, 2:30 pm", None, "2 pm | 10 pm"),
        ("Thursday, Friday", "Thursday", "tomorrow | el jueves | गुरुवार"),
        ("yes, no, maybe", "no", "nope | not really"),
        ("interested, not interested", "not interested", "I'm not interested"),
        ("दिल्ली, मुंबई", "मुंबई", "मुंबई में | Mumbai"),
        ("Crédito, Débito", "Débito", "debito | con débito por favor"),
        ("home_delivery, pick_up", "pick_up", "I'll pick up | pickup"),
    ),
)  # fmt: skip
def test_choices(choices, expected, reply):
    wanted = Wanted(
        "pick", "choice", choices=tuple(choices.split(", ")), question=f"Which of these: {choices}?"
    )
    assert read(wanted, reply).value == expected


def test_places_count_in_the_order_that_was_read_out():
    wanted = Wanted("drink", "choice", choices=("tea", "coffee"), question="Coffee or tea?")
    assert read(wanted, "the first one").value == "coffee"


@pytest.mark.parametrize(
    ("name", "expected", "reply"),
    each(
        ("address", "12 Park Road", """it's 12 Park Road | Um, yeah, it's 12 Park Road, thanks.
            | 12 Park Road?
            | my new address is 12 Park Road | I live at twelve Park Road | 14 Park Road, sorry, I mean 12
            | 9 Mill Lane, no wait, 12 Park Road | mera pata 12 Park Road hai
            | Sí, es 12 Park Road | No, it's 12 Park Road"""),
        ("address", "Flat 2, 12 Park Road, Leeds", "Sure. Flat 2, 12 Park Road, Leeds."),
        ("address", "Well Street 4", "Well Street 4"),
        ("address", None, """yes | okay | what was the old one? | hold on | hello, are you there?
            | ¿para qué la necesita?"""),
        ("name", "Ana Muñoz", """my name is Ana Muñoz | Hi, this is Ana Muñoz. | me llamo Ana Muñoz
            | Ana Muñoz speaking"""),
        ("name", "राहुल शर्मा", "मेरा नाम राहुल शर्मा है | जी, मैं राहुल शर्मा बोल रहा हूँ"),
        ("name", "Will Smith", "Will Smith | I'm Will Smith and I have a question"),
        ("address", "5 High St", "I don't know the postcode but it's 5 High St"),
        ("address", None, "same as before"),
        ("name", "Ed", "Sure, Ed"),
        ("name", "Jon", "it's John, J O N"),
        ("name", "Priya", "P R I Y A | P-R-I-Y-A"),
        ("name", None, "I'm busy | I am not telling you"),
        ("order_id", "AB0042", "A B zero zero four two | it's AB0042 | a b double oh 4 2"),
        ("phone", "9876543210", "nine eight seven six five four three two one zero | 98765 43210"),
        ("email", "jo.lee7@example.com", "jo dot lee seven at example dot com | It's jo.lee7@example.com."),
        ("email", None, "jo at example"),
        ("city", "Pune", "I live in Pune | main Pune se hoon"),
        ("reason", "the driver didn't know the way", "because the driver didn't know the way"),
        ("reason", "It is too expensive", "Well, It is too expensive."),
        ("feedback", "When it arrived the box was open", "When it arrived the box was open."),
        ("feedback", "I had to wait", "I had to wait"),
    ),
)  # fmt: skip
def test_text_is_the_answer_itself(name, expected, reply):
    assert read(Wanted(name, "text", question=f"What is your {name}?"), reply).value == expected


def test_no_is_a_text_answer_only_to_a_question_that_allows_it():
    assert read(Wanted("notes", "text", question="Any delivery instructions?"), "No.").value == "No"
    assert read(Wanted("notes", "text", question="What should the card say?"), "No.").value is None
