import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from calls.understanding.builtin.deciding import rank
from integrations.local import embedding
from tests.calls.understanding.builtin.deciding.offers import offer

DEMO = "Would you like a demo?"
HELP = "How can I help?"
AGREES = offer("yes", "The caller agrees to a demo")
DECLINES = offer("no", "The caller declines")
BILL = offer("bill", "The caller asks about a bill.")
REFUND = offer("refund", "The caller wants money back.")
PERSON = offer("person", "The caller asks to speak to a person.", is_global=True)
CODE_RED = offer("red", "Code red", examples=("My boiler is leaking!",))


@pytest.mark.parametrize(
    ("reply", "language", "path"),
    [
        ("sure", "en", "yes"),
        ("YES PLEASE", "en", "yes"),
        ("not really", "en", "no"),
        ("yes. no wait, no", "en", "no"),
        ("can you repeat that?", "en", None),
        ("how long would it take?", "en", None),
        ("sí, claro", "es", "yes"),
        ("no me interesa", "es", "no"),
        ("¿puede repetirlo?", "es", None),
        ("हाँ जी", "hi", "yes"),
        ("नहीं चाहिए", "hi", "no"),
        ("haan ji", "en", "yes"),
        ("nahi chahiye", "hi", "no"),
    ],
)
def test_a_reply_to_an_offer(reply, language, path):
    assert rank(DEMO, reply, [AGREES, DECLINES], language).path == path


@pytest.mark.parametrize(("reply", "path"), [("sure", "yes"), ("no", None), ("nahi", None), ("blue", None)])
def test_the_only_path_is_not_taken_for_want_of_another(reply, path):
    assert rank(DEMO, reply, [AGREES]).path == path


@pytest.mark.parametrize(("reply", "path"), [("yes", "bad"), ("no", "good"), ("हाँ", "bad"), ("नहीं", "good")])
def test_a_yes_means_what_the_question_makes_it_mean(reply, path):
    paths = [offer("bad", "The caller has a problem."), offer("good", "The caller is satisfied.")]
    assert rank("Any problems with the product?", reply, paths).path == path


@pytest.mark.parametrize(
    ("reply", "path"),
    [
        ("How long does the demo take?", None),
        ("is the demo online", None),
        ("¿cuánto dura la demo?", None),
        ("can we do it on Tuesday?", "yes"),
        ("Sure. How long does the demo take?", "yes"),
    ],
)
def test_asking_about_an_offer_is_not_taking_it(reply, path):
    line = "I'd like to offer you a free twenty-minute demo. Would you like to book one?"
    assert rank(line, reply, [AGREES, DECLINES]).path == path


@pytest.mark.parametrize("greeting", ["Welcome to Acme.", "What's it about?", ""])
def test_after_a_greeting_a_question_can_be_a_wish(greeting):
    close = offer("close", "The caller wants to close their account.")
    assert rank(greeting, "How do I close my account?", [close, BILL]).path == "close"


def test_asking_to_repeat_takes_a_path_that_is_for_it():
    again = offer("again", "The caller asks to hear that again.")
    assert rank(DEMO, "can you repeat that?", [AGREES, again]).path == "again"


@pytest.mark.parametrize("reply", ["quiero que me devuelvan el dinero", "mujhe paise wapas chahiye"])
def test_english_conditions_serve_other_languages(reply):
    assert rank(HELP, reply, [BILL, REFUND]).path == "refund"


@pytest.mark.parametrize("reply", ["", " \n", "…", "\x00"])
def test_silence_takes_no_path(reply):
    ranking = rank(DEMO, reply, [AGREES])
    assert (ranking.path, ranking.chances) == (None, {"yes": 0, "": 1})
    assert ranking.reason == "The caller said nothing."


def test_no_paths():
    assert rank(DEMO, "yes", []).path is None


def test_half_an_emoji_does_not_hide_the_words():
    assert rank(HELP, "I want a refund \ud83d", [BILL, REFUND]).path == "refund"


@pytest.mark.parametrize("reply", ["my boiler is leaking", "the boiler has a leak"])
def test_an_example_takes_a_path_whose_condition_says_nothing(reply):
    assert rank(HELP, reply, [offer("red", "Code seven"), BILL]).path is None
    ranking = rank(HELP, reply, [offer("red", "Code seven", CODE_RED.examples), BILL])
    assert (ranking.path, ranking.confidence > 0.9) == ("red", True)
    assert "example “My boiler is leaking!”" in ranking.reason


def test_an_example_beats_another_paths_condition():
    taught = offer("bill", BILL.condition, examples=("I want my money back",))
    assert rank(HELP, "I want my money back.", [taught, REFUND]).path == "bill"


def test_the_opposite_of_an_example_is_no_match():
    assert rank(HELP, "my boiler isn't leaking", [CODE_RED, BILL]).path is None


def test_what_follows_a_no_comes_before_the_no():
    ranking = rank(DEMO, "No. I want to talk to a human", [AGREES, DECLINES, PERSON])
    assert ranking.path == "person"
    assert "“The caller declines” fitted too, but the reply said more." in ranking.reason


def test_a_global_path_that_does_not_fit_loses():
    assert rank(DEMO, "no thanks", [AGREES, DECLINES, PERSON]).path == "no"


def test_two_hundred_paths():
    things = "router laptop phone printer tablet camera watch speaker monitor keyboard fridge oven kettle "
    things += "toaster bicycle sofa mattress lamp drill heater"
    verbs = ["return", "repair", "buy", "insure", "sell", "rent", "register", "recycle", "upgrade", "clean"]
    paths = [offer(f"{v} {t}", f"The caller wants to {v} a {t}.") for t in things.split() for v in verbs]

    ranking = rank(HELP, "my toaster is broken, can you fix it", paths)

    assert ranking.path == "repair toaster"
    assert len(ranking.chances) == 201
    assert sum(ranking.chances.values()) == pytest.approx(1)


def test_the_point_is_found_in_the_middle_of_a_long_reply():
    ramble = " ".join(f"On day {day} we walked by the river and looked at the boats." for day in range(84))
    ranking = rank(HELP, f"{ramble} Anyway, I want a refund for this. {ramble}", [BILL, REFUND])
    assert ranking.path == "refund"
    assert "only this was read" in ranking.reason


def test_the_reason_names_the_condition_its_chance_and_the_runner_up():
    ranking = rank(DEMO, "go on then", [AGREES, DECLINES])
    assert ranking.confidence == ranking.chances["yes"]
    assert ranking.reason.startswith("The reply fitted “The caller agrees to a demo” (")
    assert "The next path was “The caller declines”" in ranking.reason


def test_the_reason_says_why_nothing_fitted():
    reason = rank(DEMO, "can you repeat that?", [AGREES]).reason
    assert reason.startswith("No condition fitted the reply")
    assert "which read as a request to repeat. The nearest was “The caller agrees to a demo”" in reason


def test_calls_at_once_get_their_own_decisions():
    with ThreadPoolExecutor(4) as pool:
        rankings = pool.map(lambda reply: rank(DEMO, reply, [AGREES, DECLINES]), ["sure", "nope"] * 2)
    assert [each.path for each in rankings] == ["yes", "no"] * 2


def test_a_decision_does_not_wait_for_embedding_that_is_under_way():
    started, decided, waited = threading.Event(), threading.Event(), []

    class Unfinished(list):
        def __iter__(self):
            started.set()
            waited.append(decided.wait(60))
            return super().__iter__()

    with ThreadPoolExecutor(1) as pool:
        pool.submit(embedding.embed, Unfinished(["A passage."]))
        started.wait(60)
        assert rank(DEMO, "sure", [AGREES]).path == "yes"
        decided.set()
    assert waited == [True]


@pytest.mark.parametrize(
    ("condition", "reply", "language"),
    [
        ("The caller has a lawyer.", "I don't have a lawyer", "en"),
        ("The caller has a lawyer.", "no tengo abogado", "es"),
        ("The caller wants a refund.", "मुझे रिफंड नहीं चाहिए", "hi"),
        ("The caller wants to cancel their order.", "No need to cancel", "en"),
        ("The caller wants to cancel and not rebook.", "I need to cancel Friday and rebook", "en"),
    ],
)
def test_a_path_is_not_taken_on_words_that_deny_it(condition, reply, language):
    ranking = rank(HELP, reply, [offer("it", condition)], language)
    assert (ranking.path, ranking.chances["it"]) == (None, 0)
    assert "The reply denied" in ranking.reason


def test_a_not_that_the_condition_needs_denies_nothing():
    down = offer("down", "The caller reports that the internet is down.")
    assert rank(HELP, "The internet isn't working", [down, BILL]).path == "down"


@pytest.mark.parametrize("reply", ["no thanks", "how do I get my money back?", "I'd like an appointment"])
def test_making_a_path_global_does_not_make_it_likelier(reply):
    own = [DECLINES, REFUND, replace(PERSON, is_global=False)]
    for made_global in own:
        paths = [replace(path, is_global=path is made_global) for path in own]
        assert rank(DEMO, reply, paths).chances == pytest.approx(rank(DEMO, reply, own).chances)


def test_an_urgent_path_wins_when_both_fit():
    gas = offer("gas", "The caller smells gas.", is_global=True, urgent=True)
    ranking = rank(HELP, "I want a refund, and I can smell gas", [REFUND, gas])
    assert ranking.path == "gas"
    assert "an urgent path comes first" in ranking.reason


def test_any_case_that_a_condition_lists_takes_it():
    query = offer(
        "query", "The caller contests the bill: it isn't theirs, the price is wrong, or it is paid."
    )
    assert rank("Can you pay it today?", "That price is wrong, it was only 40", [query]).path == "query"


DISPUTE = offer("dispute", "The customer disputes the debt.", is_global=True, urgent=True)
EMERGENCY = offer("urgent", "The caller describes a medical emergency.", is_global=True, urgent=True)


@pytest.mark.parametrize(
    ("reply", "path"),
    [
        ("Send me proof that I owe this", "dispute"),
        ("Where are you getting 620 from? It should be 300", "dispute"),
        ("I took one and now my tongue is swelling up", "urgent"),
        ("What do I do? He has collapsed", "urgent"),
        ("Yes, I'll pay what I owe", None),
        ("Can you send me a receipt?", None),
    ],
)
def test_a_term_of_the_trade_covers_its_usual_cases(reply, path):
    assert rank("Can you pay this week?", reply, [DISPUTE, EMERGENCY], wants_answer=True).path == path


@pytest.mark.parametrize(
    ("reply", "path"),
    [
        ("No need for attorneys, I'll sort it out", None),
        ("I'm not going to get a lawyer over this", None),
        ("I don't want any trouble, but I paid that already", "dispute"),
        ("I don't want to make a fuss, but my chest really hurts", "urgent"),
        ("I don't want to live any more", "urgent"),
    ],
)
def test_what_a_caller_can_do_without_takes_no_urgent_path(reply, path):
    assert rank("Can you pay this week?", reply, [DISPUTE, EMERGENCY], wants_answer=True).path == path


@pytest.mark.parametrize(
    ("reply", "path"),
    [
        ("No aguanto el dolor del ojo", "eye"),
        ("No veo con este ojo", "eye"),
        ("No tengo dolor", None),
    ],
)
def test_a_body_that_fails_denies_no_emergency(reply, path):
    eye = replace(EMERGENCY, id="eye", condition="El paciente tiene dolor en el ojo o ha perdido visión.")
    assert rank("¿Le viene bien el jueves?", reply, [eye], "es", wants_answer=True).path == path


@pytest.mark.parametrize(
    ("condition", "reply", "is_taken"),
    [
        ("El paciente tiene una emergencia médica.", "No puedo respirar", True),
        ("El paciente tiene una emergencia médica.", "Mi marido se ha desmayado", True),
        ("El paciente tiene una emergencia médica.", "No es una emergencia", False),
        ("El cliente no reconoce la deuda.", "Ya lo pagué", True),
        ("El cliente no reconoce la deuda.", "Sí, pago el viernes", False),
        (DISPUTE.condition, "Sí, pago el viernes", False),
    ],
)
def test_a_term_of_the_trade_covers_its_cases_in_spanish(condition, reply, is_taken):
    urgent = [replace(EMERGENCY, condition=condition)]
    assert bool(rank("¿Le viene bien?", reply, urgent, "es", wants_answer=True).path) == is_taken


@pytest.mark.parametrize(
    ("reply", "path"),
    [
        ("I never hired an attorney, I'll pay on Friday", None),
        ("I have no lawyer, but I owe nothing", "dispute"),
    ],
)
def test_denying_one_urgent_path_is_no_reason_for_another(reply, path):
    paths = [DISPUTE, replace(DISPUTE, id="lawyer", condition="The caller has a lawyer.")]
    assert rank("Can you pay this week?", reply, paths, wants_answer=True).path == path


@pytest.mark.parametrize("condition", ["Returns", "The caller wants a refund."])
def test_sending_something_back_is_a_return(condition):
    paths = [offer("returns", condition), BILL]
    assert rank(HELP, "These don't fit, I want to send them back", paths).path == "returns"


@pytest.mark.parametrize(
    ("reply", "language", "cancels"),
    [
        ("ऑर्डर कैंसिल कर दो", "hi", True),
        ("ऑर्डर कैंसिल मत करो", "hi", False),
        ("No lo cancele, quiero seguir", "es", False),
        ("Cancele el pedido", "es", True),
    ],
)
def test_a_denied_wish_takes_no_path_in_any_language(reply, language, cancels):
    paths = [BILL, offer("cancel", "The caller wants to cancel the order.")]
    assert (rank(HELP, reply, paths, language).path == "cancel") == cancels
