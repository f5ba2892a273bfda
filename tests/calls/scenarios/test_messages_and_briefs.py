"""Messages, briefs and earlier answers, as a scenario and Check see them."""

import pytest
from asgiref.sync import async_to_sync

from calls.review.call_replay import replay
from calls.scenarios import play, read_scenario
from flows import engine
from flows.engine.inputs import TransferEnded, from_json
from flows.spec import check, load
from tests.support.stepped_call import Phone, ask, end, flow_of, rule

TEXT = {"id": "text", "kind": "send", "to": "{call.person}", "text": "See you, {name}."}
HANDLED = {"paths": [rule("sorry", "_result", "eq", "error")]}
SORRY = end("sorry", outcome="sorry")
PERSON = {"id": "person", "kind": "transfer", "number": "+12025550177", "brief": "It is {name}."}


def turns(document, *later, first=None, **keys):
    scenario = {"name": "", "data": {"name": "Ann"}, "turns": [{"connect": True, **(first or {})}, *later]}
    result = async_to_sync(play)(load(document), read_scenario(scenario | keys))
    assert not result.failures
    return result.turns


def test_a_scenario_sees_the_message_and_can_fail_it():
    document = flow_of(TEXT | HANDLED, end(), SORRY)
    [sent] = turns(document)
    assert sent["tools"] == [{"name": "send", "arguments": {"by": "sms", "to": "", "text": "See you, Ann."}}]
    assert sent["outcome"] == "completed"
    assert turns(document, first={"assume": {"tools": ["failure"]}})[0]["outcome"] == "sorry"
    assert turns(flow_of(TEXT, end()), first={"assume": {"tools": ["failure"]}})[0]["outcome"] == "failed"


def test_a_message_with_a_gap_in_it_is_not_sent():
    [turn] = turns(flow_of(TEXT | HANDLED, end(), SORRY), data={})
    assert (turn["tools"], turn["outcome"]) == ([], "sorry")


def test_a_path_back_to_a_failed_message_does_not_repeat_it():
    again = TEXT | {"paths": [rule("text", "_result", "eq", "error")]}
    [turn] = turns(flow_of(again, end()), first={"assume": {"tools": ["failure"]}})
    assert (len(turn["tools"]), turn["outcome"]) == (1, "failed")


def test_secret_digits_are_never_written_in_a_message():
    pin = {"id": "pin", "kind": "keypad", "save_as": "pin", "secret": True}
    last = turns(flow_of(pin, TEXT | {"text": "It is {pin}."}, end()), {"keys": "4321#"})[-1]
    assert last["tools"][0]["arguments"]["text"] == "It is ****."


def test_a_value_that_a_message_has_used_cannot_be_changed():
    document = flow_of(ask("seats", "number"), TEXT | {"text": "For {seats}."}, ask("more"), end())
    change = {"say": "Make it five", "assume": {"extract": {"seats": 5}}}
    assert turns(document, {"say": "Four", "assume": {"answer": 4}}, change)[-1]["values"]["seats"] == 4


def test_a_brief_is_observed_and_never_said_to_the_caller():
    [turn] = turns(flow_of(PERSON))
    assert (turn["brief"], turn["said"], turn["outcome"]) == ("It is Ann.", [], "transferred")
    [turn] = turns(flow_of(PERSON), channel="chat")
    assert (turn["brief"], turn["said"], turn["outcome"]) == (None, [], "transferred")
    [turn] = turns(flow_of(PERSON | {"brief": ""}))
    assert turn["brief"] is None


def test_a_private_value_in_a_brief_is_masked_where_it_is_kept():
    [turn] = turns(flow_of(PERSON, variables={"recipient_data.name": {"private": True}}))
    assert turn["brief"] == "It is ****."


def test_a_request_for_a_person_has_the_settings_brief():
    settings = {"handover_number": "+12025550177", "handover_brief": "{name} wants a person."}
    asks = {"say": "A human, please", "assume": {"request": "person", "transfer": "failure"}}
    first, last = turns(flow_of(ask("more"), end(), settings=settings), asks)
    assert (first["brief"], last["brief"], last["outcome"]) == (None, "Ann wants a person.", "needs_person")


@pytest.mark.parametrize(
    ("step", "words"),
    [
        (TEXT | {"by": "email", "to": "a@example.com"}, '"subject" is empty'),
        (TEXT | {"by": "email", "subject": "Hi"}, "is a phone number, but"),
        (TEXT | {"by": "email", "subject": "Hi", "to": "a@example.com\nBcc: b"}, "isn't an e-mail address"),
        (TEXT | {"to": "a@example.com"}, "isn't a phone number"),
        (TEXT | {"text": " "}, '"text" is empty'),
        (TEXT, "failed message"),
        (PERSON | {"number": "+12025550177 x204"}, '"extension"'),
        (PERSON | {"extension": "sales"}, "can't be keyed"),
    ],
)
def test_check_names_what_could_not_be_sent_or_keyed(step, words):
    report = check(flow_of(step, end()))
    assert any(words in found.message for found in (*report.errors, *report.warnings))


def test_an_extension_may_be_written_as_a_number():
    assert not check(flow_of(PERSON | {"extension": 204})).warnings


def test_earlier_answers_are_not_asked_again_but_identity_is():
    skip = {"skip_if_answered": True}
    born = ask("born", "number", rule("seats", "born", "eq", "{recipient_data.born}"), **skip)
    secret = ask("ailment", "text", **skip)
    secret["answer"]["private"] = True
    steps = born, SORRY, ask("seats", "number", **skip), ask("note", "text", **skip), secret, end()
    earlier = {"born": 1980, "seats": 4, "note": "I have ****", "ailment": "gout"}
    later = {"say": "1980", "assume": {"answer": 1980}}, {"say": "None", "assume": {"answer": "none"}}
    seen = turns(flow_of(*steps), *later, data={"born": 1980}, earlier=earlier)
    assert [turn["step"] for turn in seen] == ["born", "note", "ailment"]
    assert seen[0]["values"] == {"seats": 4}


def test_replay_reuses_a_messages_result_and_names_one_that_was_never_sent():
    def replayed(phone, *steps):
        flows = phone.flow, load(flow_of(*steps))
        starts = [(flow, engine.begin(flow, channel="voice", data={"name": "Ann"})) for flow in flows]
        return async_to_sync(replay)(list(map(from_json, phone.stored)), *starts, None).difference

    phone = Phone(flow_of(TEXT, PERSON), data={"name": "Ann"}).tool_answers({}).send(TransferEnded())
    assert phone.outcome == "transferred"
    assert replayed(phone, TEXT | {"text": "Until then."}, PERSON | {"brief": ""}) is None
    silent = Phone(flow_of({"id": "text", "kind": "say", "line": "Hello."}, ask("more"), end())).play()
    assert "send" in replayed(silent, TEXT, ask("more"), end()).now.reason
