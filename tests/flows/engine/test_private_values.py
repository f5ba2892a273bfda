"""Private values: what a caller hears and a tool gets, and all the places that have only a mask."""

import json
import re

import pytest

from flows.engine import echoes, effects, inputs
from flows.spec import check
from flows.spec.text import Piece
from tests.support.stepped_call import Phone, ai, always, ask, end, flow_of, line, reply, rule, tool

BORN = re.compile(r"1980|nineteen|fourth|march", re.I)
SSN = re.compile(r"512\W?44\W?9087")


def private(id, type, *paths, **keys):
    return ask(id, type, *paths, **keys) | {"answer": {"name": id, "type": type, "private": True}}


def action(*paths, **keys):
    return {"id": "act", "kind": "action", "tool": "find", "save_as": "found", "paths": list(paths), **keys}


def kept(phone):
    """All that is stored or shown. What the store masks later is left out."""
    notes = [
        each for each in phone.effects if isinstance(each, effects.Note | effects.OptOut | effects.Reply)
    ]
    calls = [each.shown for each in phone.all(effects.CallTool)]
    return f"{notes} {calls} {phone.stored} {phone.state.collected} {phone.state.data} {phone.state.history}"


def aloud(phone):
    return ["".join(piece.text for piece in each.pieces) for each in phone.all(effects.Speak)]


def test_only_the_reader_rules_tools_and_fixed_lines_have_a_private_answer():
    steps = (
        private("dob", "date", rule("act", "dob", "lt", "2000-01-01")),
        action(always("say"), arguments={"dob": "{dob}"}),
        line("say", "Born {dob}.", always("talk")),
        reply("talk", ai("bye"), instructions="They were born {dob}."),
        end(),
    )
    phone = Phone(flow_of(*steps, tools=[tool("find")])).play()
    phone.hears("March fourth nineteen eighty", alternatives=("march forth 1980",))
    assert phone.last(effects.Understand).text == "March fourth nineteen eighty"
    phone.reads("1980-03-04").tool_answers({"born": "03/04/1980"}).play()
    assert phone.last(effects.CallTool).arguments == {"dob": "1980-03-04"}
    assert (aloud(phone)[-1], phone.heard[-1]) == ("Born 1980-03-04.", "Born ****.")
    phone.hears("Yes, the 4th of March, 1980").understands().play()
    phone.hears("I said March fourth!")
    assert phone.last(effects.Understand).text == "I said ****!"
    assert phone.state.values == {"dob": "****", "found": {"born": "****"}}
    assert not BORN.search(kept(phone))
    phone.understands(path="ai_bye").play()
    assert (phone.outcome, BORN.search(json.dumps(phone.state.to_json()))) == ("completed", None)


@pytest.mark.parametrize(("type", "words", "value"), [("yes_no", "yes", True), ("number", "seven", 7)])
def test_a_value_too_short_to_search_for_is_masked_where_it_stands(type, words, value):
    phone = Phone(flow_of(private("x", type, rule("say", "x", "eq", value)), line("say", "So {x}."))).play()
    phone.hears(words).send(
        inputs.Reading(id=phone.state.wait.id, answer=inputs.Answer(value=value, reason=words))
    )
    made = phone.play().last(effects.Decided)
    assert (phone.spoke("caller"), phone.heard[-1], aloud(phone)[-1] != "So ****.") == (
        ["****"],
        "So ****.",
        True,
    )
    assert (made.reason, made.answer.value, made.collected) == (
        "x is ****; the rule wants it to be ****.",
        "****",
        {"x": "****"},
    )
    assert words not in str(phone.stored).replace("yes_no", "")


def test_an_unclear_try_is_masked_but_a_question_is_not():
    phone = Phone(flow_of(private("dob", "date"), end())).play().turn("March fourth I think")
    phone.turn("Why do you ask?", request="question")
    assert phone.spoke("caller") == ["****", "Why do you ask?"]
    assert not BORN.search(kept(phone))


def test_an_opt_out_is_heard_in_private_words_by_a_model_on_this_machine():
    phone = Phone(flow_of(private("ill", "text", words_to_interrupt=0), end())).hears(
        "diabetes, stop calling"
    )
    asked = phone.last(effects.Understand)
    assert (asked.text, asked.model.provider) == ("diabetes, stop calling", "builtin")
    assert phone.screened("opt_out").play().outcome == "opted_out"
    assert "diabetes" not in kept(phone)


def test_an_answer_that_is_held_against_private_data_is_private_too():
    flow = flow_of(
        ask("dob", "date", rule("bye", "dob", "eq", "{recipient_data.born}")),
        end("no", outcome="no"),
        end(),
        variables={"born": {"private": True, "type": "date"}},
    )
    phone = Phone(flow, data={"born": "1980-03-04"}).play().hears("March 4 1980")
    assert phone.last(effects.Understand).text == "March 4 1980"
    assert phone.reads("1980-03-04").play().outcome == "completed"
    assert not BORN.search(kept(phone))


def test_an_amount_that_equals_a_private_one_is_still_the_callers_answer():
    flow = flow_of(ask("pay", "number"), end(), variables={"owed": {"private": True}})
    phone = Phone(flow, data={"owed": 250}).play().hears("I can do 250")
    assert phone.last(effects.Understand).text == "I can do 250"
    assert phone.reads(250).state.values == {"pay": 250}


def test_a_read_back_is_said_by_no_model():
    phone = Phone(flow_of(private("dob", "date"), {"id": "sure", "kind": "confirm", "reads": ["dob"]}, end()))
    phone.play().turn("March 4 1980", "1980-03-04").turn("yes", True)
    assert (phone.all(effects.Reply), "1980-03-04" in aloud(phone)[1]) == ([], True)
    assert (phone.spoke("caller"), BORN.search(kept(phone))) == (["****", "yes"], None)


def test_a_line_that_is_cut_short_is_masked():
    flow = flow_of(line("say", "It is {ssn}, you know."), variables={"ssn": {"private": True}})
    phone = Phone(flow, data={"ssn": "512-44-9087"}).hears("that is not it at all", played="It is 512-44")
    assert (phone.heard, "512" in kept(phone)) == (["It is ****"], False)


def test_an_action_keeps_and_masks_keys_of_its_answer():
    act = action(
        rule("say", "found.notes.0.ill", "eq", "flu"),
        keep=["name", "ssn", "notes.ill"],
        private=["ssn", "notes.ill"],
    )
    answer = {
        "name": "Maya (512449087)",
        "ssn": "512-44-9087",
        "notes": [{"ill": "flu", "by": "Dr Who"}],
        "result": "hit",
        "pay": 1,
    }
    phone = Phone(flow_of(act, end(), line("say", "{found.ssn} {_result}"), tools=[tool("find")]))
    phone.tool_answers(answer).play()
    assert phone.state.values == {"found": {"name": "Maya (****)", "ssn": "****", "notes": [{"ill": "****"}]}}
    assert (aloud(phone), phone.heard) == (["512-44-9087 hit"], ["**** hit"])
    assert not re.search(f"{SSN.pattern}|flu|Dr Who|pay", kept(phone))


def test_a_failing_answer_is_masked_and_rules_still_read_it():
    act = action(rule("say", "_error.ssn", "contains", "9087"), private=["ssn"])
    phone = Phone(flow_of(act, end(), line("say", "{_error.ssn}"), tools=[tool("find")]))
    phone.tool_answers({"ssn": "512-44-9087"}, failure="409 for 512449087", status=409).play()
    assert (phone.heard, SSN.search(kept(phone))) == (["****"], None)


def test_what_is_worked_out_from_it_or_passed_through_a_part_is_private():
    sums = {"id": "sums", "kind": "set", "values": {"half": "recipient_data.owed / 2"}}
    who = {"id": "who", "kind": "part", "part": "p", "inputs": {"owed": "{owed}"}, "save_as": "p"}
    parts = {"p": flow_of(sums, {"id": "bye", "kind": "end", "line": "{half}"})}
    flow = flow_of(who, line("say", "{p.half}"), parts=parts, variables={"owed": {"private": True}})
    phone = Phone(flow, data={"owed": 8642}).play()
    assert (aloud(phone), phone.heard, phone.state.values) == (
        ["4321"] * 2,
        ["****"] * 2,
        {"p": {"half": "****"}},
    )
    assert not re.search("8642|4321", kept(phone))


def test_secret_digits_are_still_never_spoken():
    pin = {"id": "pin", "kind": "keypad", "save_as": "pin", "max_digits": 4, "secret": True}
    flow = flow_of(pin, line("say", "{pin} {zip}"), variables={"zip": {"private": True}})
    phone = Phone(flow, data={"zip": "11201"}).play().press("7364").play()
    assert phone.last(effects.Speak).pieces[::2] == (Piece("****", "digits"), Piece("11201", None, True))


def test_check_warns_of_words_for_a_model_that_name_one():
    flow = flow_of(reply("talk", instructions="Mention {ssn}."), variables={"ssn": {"private": True}})
    assert [found.step for found in check(flow).warnings if "private" in found.message] == ["talk"]


@pytest.mark.parametrize(
    ("value", "words", "shown"),
    [
        ("1980-03-21", "born March twenty-first, nineteen eighty, ok", "born ****, ok"),
        ("1980-03-04", "el cuatro de marzo de 1980", "el ****"),
        ("1980-03-04", "it is 3/4/80 or 04031980", "it is **** or ****"),
        ("1980-03-04", "see you on March 4, 2027 or 2027-03-04", "see you on March 4, 2027 or 2027-03-04"),
        ("512-44-9087", "five one two, four four, nine oh eight seven", "****"),
        (1234.5, "you owe $1,234.50", "you owe $****"),
        ("+12025550142", "ring (202) 555-0142", "ring (****"),
        ("AB-1234", "a b 1234 then", "**** then"),
        ("Type 2 diabetes", "my TYPE 2  Diabetes", "my ****"),
    ],
)
def test_a_value_is_found_however_it_is_said(value, words, shown):
    assert echoes.hide(words, (value,)) == shown


def test_a_check_says_a_private_answer_and_the_transcript_masks_it():
    phone = Phone(flow_of(private("age", "number"), end())).play().hears("seven")
    phone.send(inputs.Reading(id=phone.state.wait.id, answer=inputs.Answer(value=7, confidence=0.6))).play()
    assert ("7" in aloud(phone)[-1], "****" in phone.heard[-1]) == (True, True)
    assert (phone.turn("yes", True).outcome, phone.spoke("caller")) == ("completed", ["****", "yes"])
    assert not re.search(
        r"\b7\b|seven", str([(d.reason, d.answer, d.collected) for d in phone.all(effects.Decided)])
    )


def test_private_keys_are_masked_unrecorded_and_may_be_said():
    keys = {"id": "keys", "kind": "keypad", "save_as": "ssn", "max_digits": 9}
    phone = Phone(flow_of(keys, line("say", "{ssn}"), variables={"ssn": {"private": True}})).play()
    assert phone.last(effects.Expect).secret
    phone.press("512449087").play()
    assert (aloud(phone), SSN.search(kept(phone))) == (["512449087"], None)
    assert {each["key"] for each in phone.stored if "key" in each} == {"****"}


def test_a_message_and_a_brief_say_it_and_their_records_do_not():
    send = {"id": "send", "kind": "send", "by": "sms", "to": "+12025550142", "text": "It is {ssn}."}
    put = {"id": "put", "kind": "transfer", "number": "+12025550100", "brief": "Theirs is {ssn}."}
    phone = Phone(flow_of(send, put, variables={"ssn": {"private": True}}), data={"ssn": "512-44-9087"})
    assert phone.last(effects.CallTool).arguments["text"] == "It is 512-44-9087."
    handed = phone.tool_answers({}).play().last(effects.Transfer)
    assert "".join(piece.text for piece in handed.brief) == "Theirs is 512-44-9087."
    assert (handed.shown, SSN.search(kept(phone))) == ("Theirs is ****.", None)
