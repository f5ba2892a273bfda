"""Phone numbers, codes and names on a call: their country, their rules, and card numbers among them."""

import pytest

from flows.engine import effects
from flows.spec.check import check
from tests.support.stepped_call import Phone, ask, end, flow_of, rule

CARD = "4111 1111 1111 1111"


def asking(answer, *paths):
    return ask("it", answer["type"], *paths, answer={"name": "it", **answer})


def read(phone):
    return [effect for effect in phone.effects if isinstance(effect, effects.Understand)][-1]


@pytest.mark.parametrize(
    ("settings", "call", "region"),
    [
        ({"region": "gb"}, {"to": "+12025550142"}, "GB"),
        ({}, {"direction": "outbound", "from": "+12025550142", "to": "+919876543210"}, "IN"),
        ({}, {"direction": "inbound", "from": "anonymous", "to": "+12025550142"}, "US"),
        ({}, {}, ""),
    ],
)
def test_a_numbers_country_is_the_flows_or_else_the_calls(settings, call, region):
    phone = Phone(flow_of(asking({"type": "phone"}), end(), settings=settings), call=call).play()
    assert read(phone.turn("it is this", None)).region == region


@pytest.mark.parametrize(
    ("answer", "words", "read_as"),
    [
        ({"type": "phone"}, "plus 49 151 23456787", "plus 49 151 23456787"),
        ({"type": "phone"}, CARD, "****1111"),
        ({"type": "code"}, CARD, "****1111"),
        ({"type": "code", "pattern": "[A-Z0-9]+"}, CARD, "****1111"),
        ({"type": "code", "pattern": r"[A-Z]{2}\d{4}"}, CARD, "****1111"),
        ({"type": "code", "pattern": r"\d{16}"}, CARD, CARD),
        ({"type": "code", "pattern": r"TR\d{16}"}, f"it's T R {CARD}", f"it's T R {CARD}"),
        ({"type": "code", "pattern": r"\d{16}"}, f"my card is {CARD}", "my card is ****1111"),
    ],
)
def test_only_what_the_field_asks_for_is_spared_the_card_mask(answer, words, read_as):
    assert read(Phone(flow_of(asking(answer), end())).play().turn(words, None)).text == read_as


@pytest.mark.parametrize(
    ("kind", "op", "value", "on_file", "holds"),
    [
        ("phone", "eq", "+442079460000", "020 7946 0000", True),
        ("phone", "eq", "+442079460000", "+1 207 946 0000", False),
        ("code", "eq", "AB-0042", "ab 0042", True),
        ("code", "eq", "0042", "42", False),
        ("name", "eq", "Jose O'Neil", "JOSÉ ONEIL", True),
        ("money", "gte", 40.5, "$40.50", True),
        ("name", "sounds_like", "Jeffrey Jackson", "Geoffrey Jackson", True),
        ("name", "sounds_like", "Carol Jackson", "Geoffrey Jackson", False),
    ],
)
def test_a_rule_compares_by_type(kind, op, value, on_file, holds):
    step = asking({"type": kind}, rule("same", "it", op, "{recipient_data.known}"))
    phone = Phone(flow_of(step, end(), end("same")), data={"known": on_file}).play().turn("that", value)
    assert (phone.state.step == "same") == holds


@pytest.mark.parametrize(
    ("answer", "settings", "error"),
    [
        ({"type": "code", "pattern": "(?=A)B"}, {}, "bad regex"),
        ({"type": "code", "pattern": "A{100}"}, {}, "fits no code"),
        ({"type": "code", "pattern": "(?:(?:A?1?2?){30}){30}"}, {}, "too large"),
        ({"type": "text", "pattern": "A"}, {}, "only a code"),
        ({"type": "phone"}, {"region": "UK"}, "such as GB"),
    ],
)
def test_check_names_a_bad_pattern_or_country(answer, settings, error):
    found = check({"format": 1, "name": "A", "steps": [asking(answer), end()], "settings": settings})
    assert [error in each.message for each in found.errors] == [True]
