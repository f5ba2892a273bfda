"""`set` on a call: what it stores, where the call goes, and what a changed answer does to it."""

from flows.engine import effects, inputs
from flows.spec import check
from tests.support.stepped_call import Phone, ask, end, flow_of, line, rule, tool


def work(*paths, id="work", **values):
    return {"id": id, "kind": "set", "values": values, "paths": list(paths)}


def change(phone, value):
    return phone.turn("make it that", others={"amount": inputs.Answer(value=value)})


def test_values_are_worked_out_in_order_and_in_silence():
    step = work(
        least="round(recipient_data.owed * 0.2, 2)", rest="recipient_data.owed - least", by="today + days(14)"
    )
    phone = Phone(flow_of(step, end(line="{least} by {by}.")), data={"owed": "$1,000.03"}).play()
    assert phone.heard == ["200.01 by 2026-03-16."]
    assert phone.last(effects.Noted).data == {"least": 200.01, "rest": 800.02, "by": "2026-03-16"}
    assert phone.state.result is None


def test_today_is_in_the_calls_zone():
    phone = Phone(flow_of(work(day="today"), end()), data={"timezone": "Pacific/Kiritimati"})
    assert phone.state.values == {"day": "2026-03-03"}


def test_a_first_step_is_worked_out_once_the_caller_has_spoken():
    phone = Phone(flow_of(work(n=1), end(line="{n}."), opening="wait")).play()
    assert phone.turn("Hello").heard == ["1."]


def test_a_count_goes_up_once_a_visit():
    count = work(rule("bye", "n", "gte", 3), n="n + 1 if exists(n) else 1")
    phone = Phone(flow_of(count, line("more", None, {"to": "work", "when": "always"}), end())).play()
    assert phone.turn("a").turn("b").heard == ["more.", "more.", "bye."]


def test_a_failure_leaves_that_value_and_the_later_ones_missing():
    step = work(
        rule("sorry", "_result", "eq", "error"),
        {"to": "amount", "when": "always"},
        a="amount",
        b="8 / a",
        c=3,
    )
    phone = Phone(flow_of(ask("amount", "number"), step, end("sorry"))).play().turn("2", 2)
    assert phone.state.values == {"amount": 2, "a": 2, "b": 4, "c": 3}
    assert (phone.turn("0", 0).heard[-1], phone.state.values) == ("sorry.", {"amount": 0, "a": 0})
    assert phone.last(effects.Noted).text == "b couldn't be worked out: it divides by zero."


def test_with_no_rule_for_it_a_failure_ends_the_call():
    phone = Phone(flow_of(work({"to": "bye", "when": "always"}, a="recipient_data.none"), end())).play()
    assert (phone.heard, phone.outcome) == (["<trouble>"], "failed")


def test_what_comes_from_a_secret_is_a_secret():
    pin = {"id": "pin", "kind": "keypad", "save_as": "pin", "max_digits": 4, "secret": True}
    step = work(rule("in", "twice", "eq", 9642), twice="pin * 2", more="twice + 1", plain="1 + 1")
    phone = Phone(flow_of(pin, step, end(), end("in", line="{more} {plain}."))).play().press("4821").play()
    assert phone.heard == ["**** 2."]
    assert not any(digits in repr([phone.effects, phone.state]) for digits in ("4821", "9642", "9643"))


def test_a_value_from_a_look_up_before_the_greeting_is_kept_from_models_too():
    look = {"id": "look", "kind": "action", "tool": "look", "save_as": "file"}
    listen = line("hi", None, {"to": "bye", "when": "ai", "condition": "Done."})
    phone = Phone(flow_of(look, work(owed="file.owed", one=1), listen, end(), tools=[tool("look")]))
    assert phone.tool_answers({"owed": 75}).play().hears("Hi").last(effects.Understand).values == {"one": 1}


def test_a_change_works_out_again_what_depends_on_it_and_no_more():
    start = work(id="start", total=10)
    step = work(fee="amount * 0.1", total="total + amount + fee", n="n + 1 if exists(n) else 1")
    flow = flow_of(start, ask("amount", "number"), step, work(id="last", half="total / 2"), ask("ok"), end())
    phone = change(change(Phone(flow).play().turn("100", 100), 300), 200)
    assert phone.state.values == {"amount": 200, "fee": 20, "total": 230, "n": 1, "half": 115}
    assert phone.last(effects.Noted).data == {"fee": 20, "total": 230, "half": 115}


def test_a_correction_at_a_read_back_works_it_out_again():
    sure = {"id": "sure", "kind": "confirm", "reads": ["amount"], "line": "{amount} and {fee}?"}
    phone = Phone(flow_of(ask("amount", "number"), work(fee="amount / 10"), sure, end())).play()
    assert phone.turn("100", 100).turn("No", False).turn("50", 50).heard[-1] == "50 and 5?"


def test_a_value_that_a_later_step_replaced_stays():
    flow = flow_of(ask("amount", "number"), work(fee="amount / 10"), work(id="flat", fee=3), ask("ok"), end())
    assert change(Phone(flow).play().turn("100", 100), 200).state.values == {"amount": 200, "fee": 3}


def test_a_new_answer_to_the_same_question_leaves_earlier_sums_alone():
    again = ask("again", "number", answer={"name": "amount", "type": "number"})
    phone = Phone(flow_of(ask("amount", "number"), work(first="amount"), again, ask("ok"), end())).play()
    phone.turn("1", 1).turn("2", 2).turn("3", others={"again": inputs.Answer(value=3)})
    assert phone.state.values == {"amount": 3, "first": 1}


def test_a_change_that_breaks_a_sum_takes_the_steps_error_path():
    step = work(rule("sorry", "_result", "eq", "error"), each="600 / amount")
    phone = Phone(flow_of(ask("amount", "number"), step, ask("ok"), end(), end("sorry"))).play()
    assert change(phone.turn("3", 3), 0).heard[-1] == "sorry."
    assert phone.state.values == {"amount": 0}


def test_an_answer_cannot_be_changed_once_an_action_has_used_what_came_from_it():
    pay = {"id": "pay", "kind": "action", "tool": "pay", "arguments": {"cents": "{cents}"}}
    flow = flow_of(
        ask("amount", "number"), work(cents="amount * 100"), pay, ask("ok"), end(), tools=[tool("pay")]
    )
    phone = change(Phone(flow).play().turn("5", 5).tool_answers({}).play(), 9)
    assert (phone.heard[-2], phone.state.values) == ("<cannot_change>", {"amount": 5, "cents": 500})


def test_an_answer_that_is_held_against_the_calls_data_cannot_be_guessed_again():
    flow = flow_of(ask("amount", "number"), work(same="amount == recipient_data.last_paid"), ask("ok"), end())
    phone = change(Phone(flow, data={"last_paid": 9}).play().turn("5", 5), 9)
    assert phone.state.values == {"amount": 5, "same": False}


def test_an_end_can_bar_the_number_before_its_line():
    phone = Phone(flow_of(end(do_not_call=True, outcome="deceased"))).play()
    order = [type(effect) for effect in phone.effects if isinstance(effect, effects.OptOut | effects.Speak)]
    assert (order, phone.heard, phone.outcome) == ([effects.OptOut, effects.Speak], ["bye."], "deceased")
    assert not Phone(flow_of(end())).play().all(effects.OptOut)


def test_a_sum_beside_a_currency_has_its_cents():
    phone = Phone(flow_of(work(half="5 / 2"), end(line="${half}, {half} euros or {half} hours."))).play()
    assert phone.heard == ["$2.50, 2.50 euros or 2.5 hours."]


def test_the_say_after_an_opening_set_is_the_disclosure():
    flow = flow_of(work(n=1), {"id": "hello", "kind": "say", "line": "This is an AI."}, ask("ok"), end())
    assert (Phone(flow).state.speech.words_to_interrupt, check(flow).warnings) == (0, [])


def test_a_part_works_out_its_own_values_and_reads_its_own_hours():
    inner = flow_of(
        work(fee="recipient_data.owed / 10", open="_schedule.desk.open"),
        end(),
        schedules={"desk": {"hours": {"monday": ["09:00-17:00"]}}},
    )
    part = {"id": "terms", "kind": "part", "part": "terms", "inputs": {"owed": 50}, "save_as": "got"}
    phone = Phone(flow_of(work(fee=1), part, end("last"), parts={"terms": inner})).play()
    assert phone.state.values == {"fee": 1, "got": {"fee": 5, "open": True}}


def test_what_comes_from_a_private_answer_can_be_said_and_follows_a_change():
    amount = ask("amount", answer={"name": "amount", "type": "number", "private": True})
    phone = Phone(flow_of(amount, work(fee="amount * 3"), ask("ok", line="{fee}?"), end())).play()
    change(phone.turn("that", 1111), 2222)
    assert [said.pieces[0].text for said in phone.all(effects.Speak)][1:] == ["3333", "6666"]
    assert not any(
        digits in repr([phone.all(effects.Note), phone.state.values]) for digits in ("3333", "6666")
    )
