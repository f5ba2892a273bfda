"""A doubtful move that can't be undone costs one question first."""

import pytest

from flows.engine import effects, inputs
from flows.engine.check_questions import from_condition
from flows.languages import LANGUAGES
from tests.support.stepped_call import Phone, ai, always, ask, end, flow_of, line, rule, tool

CANCEL = "The caller wants to cancel their order."
QUESTION = "Just to check, you'd like to cancel your order?"
ACTION = {"id": "cancel", "kind": "action", "tool": "cancel"}


def shop(*paths, channel="voice", read_only=False, **keys):
    steps = line("menu", None, *(paths or [ai("cancel", CANCEL)])), ACTION, line("more"), end()
    return Phone(flow_of(*steps, tools=[tool("cancel", read_only=read_only)], **keys), channel).play()


def doubted(phone, confidence=0.6, path="ai_cancel"):
    return phone.turn("My sister ordered it", path=path, confidence=confidence)


def answers(phone, words, value, confidence):
    answer = inputs.Answer(value=value, confidence=confidence)
    return phone.hears(words).send(inputs.Reading(id=phone.state.wait.id, answer=answer)).play()


def flags(phone):
    return [decided.flag for decided in phone.all(effects.Decided) if decided.flag]


@pytest.mark.parametrize("channel", ["voice", "chat"])
def test_a_yes_takes_the_move(channel):
    phone = doubted(shop(channel=channel))
    assert (phone.heard[-1], phone.state.step, phone.all(effects.CallTool)) == (QUESTION, "menu", [])
    phone.turn("Yes", True)
    assert (phone.last(effects.CallTool).name, flags(phone)) == ("cancel", ["checking", "confirmed"])


def test_after_a_no_the_call_goes_on_as_if_nothing_had_fitted():
    assert doubted(shop()).turn("No", False).heard == ["menu.", QUESTION, "menu."]
    phone = doubted(shop(ai("cancel", CANCEL), always("more"))).turn("No, thanks", False)
    assert (phone.moves, flags(phone)) == ([("more", "always")], ["checking", "denied"])


@pytest.mark.parametrize(("said", "offered"), [(None, ["ai_cancel", "ai_more"]), (False, ["ai_more"])])
def test_other_words_are_a_new_turn_that_answers_the_steps_own_question(said, offered):
    phone = doubted(shop(ai("cancel", CANCEL), ai("more"))).hears("No, where is it?").understands(said)
    asked = phone.last(effects.Understand)
    assert ([offer.id for offer in asked.offers], asked.question) == (offered, "menu.")
    assert phone.understands(path="ai_more").moves == [("more", "ai")]


@pytest.mark.parametrize(
    ("phone", "confidence", "step"),
    [
        (lambda: shop(), 0.8, "cancel"),
        (lambda: shop(), 0.39, "menu"),
        (lambda: shop(read_only=True), 0.3, "cancel"),
        (lambda: shop(settings={"check_below": 0}), 0.3, "cancel"),
        (lambda: shop(settings={"min_confidence": 0.5}), 0.6, "cancel"),
        (lambda: shop(ai("cancel", min_confidence=0)), 0.3, "cancel"),
        (lambda: shop(always("more"), global_paths=[ai("cancel", urgent=True)]), 0.5, "cancel"),
    ],
)
def test_what_is_not_checked(phone, confidence, step):
    phone = doubted(phone(), confidence)
    assert (phone.state.step, phone.state.check) == (step, None)


def test_a_paths_own_check_is_asked_even_where_the_move_could_be_undone():
    phone = shop(ai("more", check="More, {name}?", min_confidence=0.5), variables={"name": {"default": "Al"}})
    assert doubted(phone, path="ai_more").heard[-1] == "More, Al?"


def test_a_path_that_only_just_lost_to_none_is_checked():
    phone = shop().hears("Hmm, get rid of it")
    choice = inputs.Choice(confidence=0.55, chances={"": 0.55, "ai_cancel": 0.45})
    assert phone.send(inputs.Reading(id=phone.state.wait.id, choice=choice)).play().heard[-1] == QUESTION


def test_silence_gets_the_check_again_and_never_takes_the_move():
    phone = doubted(shop()).wait(60)
    assert (phone.heard[1:], phone.outcome, phone.moves) == (
        [QUESTION, QUESTION, "<goodbye>"],
        "no_response",
        [],
    )


def test_words_from_before_the_question_dont_answer_it():
    phone = doubted(shop()).hears("yes that is the one", timing="before").play()
    assert (phone.moves, phone.state.check.move.to) == ([], "cancel")


def test_an_opt_out_beside_the_yes_comes_first():
    phone = doubted(shop()).hears("Yes, and stop calling").understands(True, request="opt_out")
    assert phone.understands(request="opt_out").play().outcome == "opted_out"


def test_a_checked_answer_is_stored_only_after_the_yes():
    phone = answers(Phone(flow_of(ask("amount", "number"), end())).play(), "fifty", 15, 0.6)
    assert (phone.heard[-1], phone.state.values) == ("Just to check, did you say 15?", {})
    phone.turn("No", False)
    assert (phone.heard[-1], phone.state.values) == ("amount?", {})
    answers(phone, "fifty", 50, 0.7).turn("Yes", True)
    assert (phone.outcome, phone.state.values) == ("completed", {"amount": 50})


@pytest.mark.parametrize(("value", "heard"), [(True, "more."), (False, "Just to check, did you mean no?")])
def test_an_answer_is_final_by_where_the_rules_on_its_way_lead(value, heard):
    sort = {"id": "sort", "kind": "branch", "paths": [rule("bye", "keep", "eq", False), always("more")]}
    phone = Phone(flow_of(ask("keep"), sort, line("more"), end())).play()
    assert answers(phone, "well", value, 0.6).heard[-1] == heard


def test_a_wild_guess_at_a_final_answer_is_asked_for_again():
    phone = answers(Phone(flow_of(ask("amount", "number"), end())).play(), "thrifty", 30, 0.3)
    assert (phone.heard, phone.state.values) == (["amount?", "amount?"], {})


@pytest.mark.parametrize(
    ("channel", "confirmed", "checked"), [("voice", 0, 1), ("chat", 0, 0), ("voice", 1, 0)]
)
def test_a_doubtful_name_is_read_back_by_voice_unless_a_confirm_will(channel, confirmed, checked):
    confirm = [{"id": "ok", "kind": "confirm", "reads": ["who"]}] * confirmed
    phone = Phone(flow_of(ask("who", "name"), ask("more"), *confirm, end()), channel).play()
    assert answers(phone, "Maya Ortiz", "Maya Ortiz", 0.3).state.step == ("who" if checked else "more")


def branching():
    sort = {"id": "sort", "kind": "branch", "paths": [ai("bye", CANCEL), always("more")]}
    return Phone(flow_of(line("menu", None, ai("sort"), ai("more")), sort, line("more"), end())).play()


@pytest.mark.parametrize(("said", "step"), [(True, "bye"), (False, "more")])
def test_a_branchs_pick_waits_on_the_step_that_last_listened(said, step):
    phone = branching().hears("It's my order").understands(path="ai_sort")
    phone.understands(path="ai_bye", confidence=0.5).play()
    assert (phone.state.step, phone.heard[-1]) == ("menu", QUESTION)
    assert phone.turn("Yes" if said else "No", said).state.step == step


def test_one_turn_is_never_checked_twice():
    phone = doubted(branching(), path="ai_sort").hears("Yes").understands(True)
    assert phone.last(effects.Understand).text == "My sister ordered it"
    assert phone.understands(path="ai_bye", confidence=0.5).play().outcome == "completed"


def test_a_call_from_before_checks_replays_as_it_went():
    phone = shop()
    phone.state.edition = 1
    assert doubted(phone).moves == [("cancel", "ai")]


@pytest.mark.parametrize(
    ("language", "condition", "question"),
    [
        ("en", "Customer wants to reschedule", "you'd like to reschedule"),
        (
            "en",
            "The caller says their card is lost or stolen.",
            "is it right that your card is lost or stolen",
        ),
        ("en", "The caller asks where their order is.", "you'd like to know where your order is"),
        (
            "en",
            "The caller is busy or asks to be called later.",
            "you are busy or would like to be called later",
        ),
        (
            "en",
            "The tenant doesn't want a visit. Not for repairs.",
            "is it right that you don't want a visit",
        ),
        ("en", "The caller disputes the debt: it isn't theirs.", "you dispute the debt"),
        ("en", "The item arrived damaged", "is it right that the item arrived damaged"),
        ("en", "Lost luggage", "is this about lost luggage"),
        ("en", "The caller's birthday is ****.", "is this about billing"),
        ("es", "El cliente quiere cancelar su pedido.", "quiere cancelar su pedido"),
        ("es", "The caller wants to cancel the order.", "se trata de esto: billing"),
        ("hi", "ग्राहक ऑर्डर रद्द करना चाहता है।", "आप ऑर्डर रद्द करना चाहते हैं"),
    ],
)
def test_a_condition_is_put_to_the_caller(language, condition, question):
    words = LANGUAGES[language].checks
    assert from_condition(condition, "Billing", words) == words.question.format(it=question)


def test_an_urgent_path_beside_the_yes_comes_first():
    phone = doubted(shop(global_paths=[ai("bye", urgent=True)]))
    phone.turn("Yes, and talk to my lawyer", True, path="ai_bye")
    assert (phone.moves, phone.all(effects.CallTool)) == ([("bye", "ai")], [])


def renamed(*more, channel="voice", confidence=0.6):
    phone = Phone(flow_of(ask("who", "name"), ask("size", "number"), *more, line("more")), channel).play()
    new = inputs.Answer(value="Mia", confidence=confidence)
    return phone.turn("Maya", "Maya").turn("Four, and actually it's Mia", 4, others={"who": new})


@pytest.mark.parametrize(("words", "said", "name"), [("Yes", True, "Mia"), ("No", False, "Maya")])
def test_a_doubtful_new_name_is_read_back_and_then_its_turn_goes_on(words, said, name):
    phone = renamed()
    assert phone.heard[-1].startswith("Just to check, did you say M")
    assert phone.state.values == {"who": "Maya", "size": 4}
    phone.turn(words, said)
    assert (phone.state.step, phone.state.values) == ("more", {"who": name, "size": 4})


def test_a_new_name_needs_no_check_when_it_is_typed_or_sure_or_will_be_read_back():
    confirm = {"id": "ok", "kind": "confirm", "reads": ["who"], "line": "{who}?"}
    for phone in (renamed(channel="chat"), renamed(confidence=0.7), renamed(confirm)):
        assert (phone.state.values["who"], flags(phone)) == ("Mia", [])
