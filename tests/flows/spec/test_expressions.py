"""What expressions come to, what Check says of bad ones, and that none gets out."""

from datetime import date

import pytest

from flows.spec import check
from flows.spec.arithmetic import ExpressionFault
from flows.spec.evaluator import Evaluator
from flows.spec.expressions import parse
from flows.spec.values import dig
from tests.flows.spec.build import flow, rule, step
from tests.flows.spec.random_expressions import try_many

VALUES = {
    "owed": "$1,250.50", "paid": "250", "due": "9 March 2027", "at": "9:30", "name": "Maya", "vip": "no",
    "zip": "02134", "pin": "12", "call": {"from": "+15550100"}, "रक़म": 7, "long": list(range(6000)),
    "slots": [{"time": "16:00", "in": 1}, {"time": "09:00", "first-name": "Al"}], "prices": [9.5, "2", 30],
}  # fmt: skip


def value_of(written):
    def read(name):
        return dig(VALUES, name), "digits" if name == "pin" else None

    return Evaluator(date(2027, 1, 31), "en").work_out(parse(written), read)


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("0.1 + 0.2", 0.3),
        ("0.1 + 0.2 == 0.3", True),
        ("round(2.675, 2)", 2.68),
        ("round(2.5)", 3),
        ("round(-0.5)", -1),
        ("round(1250, -2)", 1300),
        ("round(100 / 3, 2)", 33.33),
        ("1 + 2 * -(3 - 5)", 5),
        ("owed - paid", 1000.5),
        ("paid + paid", 500),
        ("abs(paid - owed)", 1000.5),
        ("today + days(29)", "2027-03-01"),
        ("days(1) + due", "2027-03-10"),
        ("due - days(paid)", "2026-07-02"),
        ("due - today", 37),
        ("due - today > days(30)", True),
        ("today < '2027-02-01' < due", True),
        ("due == '2027-03-09'", True),
        ("min(due, today + days(60))", "2027-03-09"),
        ("at < '10:00'", True),
        ("max(prices) - min(prices)", 28),
        ("max(paid, 1000)", 1000),
        ("slots[0].time", "16:00"),
        ("slots[-1]['first-name']", "Al"),
        ("slots[len(slots) - 1].time == slots.1.time", True),
        ("slots[0].in", 1),
        ("slots[1]", VALUES["slots"][1]),
        ("call.from", "+15550100"),
        ("रक़म * 2", 14),
        ("upper(name) + ', ' + lower(“HI”)", "MAYA, hi"),
        (r"'it\'s # {x}'", "it's # {x}"),
        ("zip + paid", "02134250"),
        ("pin + pin", "1212"),
        ("zip == '2134'", False),
        ("paid == 250", True),
        ("len(name)", 4),
        ("'ay' in name and 2 in prices", True),
        ("1 if vip else 2", 2),
        ("not vip and vip == false", True),
        ("exists(nobody.name) or exists(slots[5].time) or exists(name.first)", False),
        ("nobody if false\n  else exists(slots[0])", True),
        (4.5, 4.5),
        (-3, -3),
        (True, True),
    ],
)
def test_what_it_comes_to(written, value):
    found = value_of(written)
    assert (found, type(found)) == (value, type(value))


@pytest.mark.parametrize(
    ("written", "why"),
    [
        ("nobody + 1", "reads nobody, which has no value"),
        ("slots[2].time", "reads slots[2].time, which has no value"),
        ("name.upper", "has no value"),
        ("1 / (paid - 250)", "divides by zero"),
        ("name + 1", "can't add a number to a text"),
        ("name * 99999999", "needs a number"),
        ("name > 5", "can't put a text and a number in order"),
        ("name > paid", "in order"),
        ("today + today", "can't add a date to a date"),
        ("today + days(1.5)", "whole number"),
        ("today + days(9999999999)", "outside the years"),
        ("999999999999 * 999999999999", "more than 18 digits"),
        ("round(1, 999999999)", "can't round"),
        ("max(long)", "more work"),
    ],
)
def test_why_it_fails_on_a_call(written, why):
    with pytest.raises(ExpressionFault) as raised:
        value_of(written)
    assert why in str(raised.value)


@pytest.mark.parametrize(
    ("written", "why"),
    [
        ("", "is empty"),
        ("1 +", "can't be read"),
        ("{owed} * 2", "without braces"),
        ("a = 1", "Compare with =="),
        ("9 ** 9 ** 9", "can't have **"),
        ("1,250.50", "comma outside"),
        ("due > 2027-03-09", "Put a date in quotes"),
        ("'open", "Close the quote"),
        ("rund(1)", "Did you mean round"),
        ("name.upper()", "isn't a function"),
        ("abs(1, 2)", "gives abs 2 values"),
        ("exists('name')", "needs a name"),
        ("__import__('os')", "starts with __"),
        ("name.__class__", "starts with __"),
        ("().x", "can't have ."),
        ("[x for x in long]", "can't be read"),
        ("lambda: 1", "can't have :"),
        ("f'{name}'", "can't be read"),
        ("max(*long)", "nothing before them"),
        ("-" * 900 + "1", "levels deep"),
        ("(" * 400 + "1" + ")" * 400, "can't be read"),
        ("1 + " * 300 + "1", "longer than"),
    ],
)
def test_check_names_the_place_and_the_cause(written, why):
    [error] = check(flow(step("set", values={"fine": "1", "bad": written}))).errors
    assert error.step == "a" and error.message.startswith('"values.bad" ') and why in error.message


@pytest.mark.parametrize("name", ["_mine", "call", "today", "2nd", "a b", "a.b", ""])
def test_a_name_must_be_one_that_can_be_read_back(name):
    assert check(flow(step("set", values={name: "1"}))).errors


def test_a_circle_of_silent_steps_may_not_hold_a_set():
    [error] = check(flow(step("set", rule(to="a"), values={"n": "1"}))).errors
    assert "circle" in error.message


def test_a_name_that_nothing_sets_is_a_warning():
    [warning] = check(flow(step("set", values={"a": "balance * recipient_data.rate", "b": "a"}))).warnings
    assert "write recipient_data.balance" in warning.message


def test_random_expressions_give_json_or_a_plain_fault():
    counts = try_many(3000, seed=1)
    assert min(counts[fate] for fate in ("refused", "failed", "worked")) > 200
