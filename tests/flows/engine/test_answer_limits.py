"""Limits on an answer, its tries, and what is said between them."""

import pytest

from flows.engine import effects, inputs
from tests.support.stepped_call import Phone, ai, ask, end, flow_of, line, reply, rule


def amount(*paths, type="number", limits=None, **keys):
    answer = {"name": "amount", "type": type, **(limits or {"min": 50, "max": "{recipient_data.owed}"})}
    return ask("amount", type, *paths, **{"answer": answer, **keys})


def call(*steps, **keys):
    return Phone(flow_of(*steps, end(), **keys), data={"owed": "$1,200.50"}).play()


def gives(value):
    return {"amount": inputs.Answer(value=value)}


@pytest.mark.parametrize("value", [50, 1200.5])
def test_both_ends_are_allowed(value):
    assert call(amount()).turn("that", value).state.values == {"amount": value}


@pytest.mark.parametrize(
    ("type", "limits", "value", "said"),
    [
        ("number", None, 49.99, "It needs to be at least 50."),
        ("money", None, 1200.51, "It can't be more than $1,200.50."),
        ("number", {"min": 0}, -1, "It needs to be at least 0."),
        ("date", {"min": "{today}"}, "2026-03-01", "The earliest date I can take is 2026-03-02."),
        ("date", {"max": "9 March 2026"}, "2026-03-10", "The latest date I can take is 2026-03-09."),
        ("time", {"min": "9:00", "max": "5 pm"}, "17:01", "The latest time I can take is 17:00."),
    ],
)
def test_an_answer_outside_is_not_stored_and_the_limit_is_named(type, limits, value, said):
    phone = call(amount(type=type, limits=limits)).turn("that", value)
    assert (phone.heard[1:], phone.state.values) == ([f"{said} What should I put instead?"], {})


@pytest.mark.parametrize(("language", "said"), [("hi", "कम से कम 50"), ("es", "como mínimo 50")])
def test_the_limit_is_named_in_the_calls_language(language, said):
    assert said in call(amount(), languages=[language]).turn("5", 5).heard[-1]


def test_unclear_and_outside_answers_share_the_tries_and_have_their_own_lines():
    step = amount(rule("none", "amount", "not_exists"), tries=4, retry_line="How much?", invalid_line="More.")
    phone = call(step, end("paid"), end("none")).turn("hm").turn("5", 5)
    phone.turn("say again", request="repeat").turn("hm").turn("6", 6)
    assert phone.heard == ["amount?", "How much?", "More.", "amount?", "How much?", "none."]


def test_one_try_is_never_asked_again():
    assert call(amount(tries=1)).turn("hm").heard == ["amount?", "bye."]


def test_a_limit_with_no_value_refuses_every_answer_and_records_a_fault():
    phone = call(amount(limits={"min": "{least}"})).turn("100", 100)
    assert phone.state.values == {} and "I can't take that" in phone.heard[-1]
    assert phone.last(effects.Noted).text == "No amount can be taken: its min is {least}, which has no value."


def test_an_early_answer_outside_is_dropped_in_silence():
    phone = call(ask("ok"), amount(skip_if_answered=True)).turn("yes, 5", True, others=gives(5))
    assert (phone.heard, phone.state.values) == (["ok?", "amount?"], {"ok": True})


@pytest.mark.parametrize(("value", "heard", "kept"), [(300, "bye.", 300), (200, "amount?", None)])
def test_an_early_answer_waits_for_a_limit_that_is_yet_to_be_worked_out(value, heard, kept):
    terms = {"id": "terms", "kind": "set", "values": {"least": "round(recipient_data.owed * 0.2, 2)"}}
    phone = call(ask("ok"), terms, amount(limits={"min": "{least}"}, skip_if_answered=True))
    phone.turn("yes, that", True, others=gives(value))
    assert (phone.heard[1:], phone.state.values.get("amount")) == ([heard], kept)
    assert [note.kind for note in phone.all(effects.Noted)] == ["set"]


def test_a_change_outside_leaves_the_old_value_and_names_the_limit():
    phone = call(amount(), ask("sure", tries=1), line("next")).turn("100", 100)
    phone.turn("make it 5", others=gives(5))
    assert phone.heard[2:] == ["It needs to be at least 50. So I've left it as it was.", "sure?"]
    assert phone.state.values == {"amount": 100}


def test_an_extracted_value_keeps_its_limits_and_its_item():
    fields = [
        {"name": "amount", "type": "number", "min": 50},
        {"name": "plan", "type": "choice", "choices_from": "plans", "label": "{item.name}"},
    ]
    phone = Phone(flow_of(reply("talk", extract=fields)), data={"plans": [{"name": "Gold", "id": 2}]}).play()
    phone.turn("5, gold", extracted={"amount": 5, "plan": "gold"})
    assert phone.state.values == {"plan": {"name": "Gold", "id": 2}}


def test_a_path_waits_for_a_value_within_its_limits():
    pays = ai("bye", collect=[{"name": "amount", "type": "number", "min": 50}])
    phone = call(line("talk", None, pays)).turn("5", path="ai_bye", fields={"amount": 5})
    assert (phone.state.step, phone.state.values) == ("talk", {})
    assert phone.turn("50", path="ai_bye", fields={"amount": 50}).heard[-1] == "bye."
