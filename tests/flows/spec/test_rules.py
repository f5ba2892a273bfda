import pytest

from flows.spec import load
from flows.spec.paths import Rule, RulePath
from flows.spec.rules import judge, judge_path
from flows.spec.values import Scope
from tests.flows.spec.build import ask, flow

FLOW = load(
    flow(
        ask(name="code", type="text"),
        variables={"zip": {"type": "text"}, "recipient_data.plan": {"default": "free"}},
    )
)


def verdict(field, op, value, values, secret=()):
    return judge(Rule(field=field, op=op, value=value), Scope(FLOW, values), secret)


@pytest.mark.parametrize(
    ("actual", "op", "value", "holds"),
    [
        ("75", "gte", 50, True),
        ("9", "lt", "10", True),
        (50, "gt", 50, False),
        ("1.50", "eq", 1.5, True),
        (0, "lte", 0, True),
        ("12345678901234567891", "eq", "12345678901234567890", False),
        ("many", "gt", 1, False),
        ("b", "gt", "a", False),
        ("nan", "gte", 0, False),
        (True, "eq", "Yes", True),
        ("no", "eq", False, True),
        ("true", "neq", True, False),
        (True, "eq", 1, False),
        ("2026-03-09", "lt", "2026-10-01", True),
        ("9:30", "lt", "10:00", True),
        (" Gold ", "eq", "gold", True),
        ("gold", "neq", "GOLD", False),
        ("Gold", "in", ["silver", "gold"], True),
        ("7", "in", [7, 8], True),
        ("gold", "in", "silver, gold", True),
        ("old", "in", "silver, gold", False),
        ("tin", "not_in", ["silver", "gold"], True),
        ("Where is my ORDER?", "contains", "order", True),
        (["red", "blue"], "contains", "Blue", True),
        (["red", "blue"], "contains", "lu", False),
        ("Order AB-12", "regex", r"ab-\d+", True),
        ("a" * 5000 + "!", "regex", "^(a+)+$", False),
        (False, "exists", None, True),
        (0, "not_empty", None, True),
        (" ", "not_empty", None, False),
        ([], "not_empty", None, False),
        ("", "not_exists", None, False),
    ],
    ids=lambda value: str(value)[:20],
)
def test_values_compare_as_the_format_says(actual, op, value, holds):
    assert verdict("x", op, value, {"x": actual}).holds is holds


@pytest.mark.parametrize(
    "op", ["eq", "neq", "gt", "lte", "in", "not_in", "contains", "regex", "exists", "not_empty"]
)
def test_a_missing_field_fails_every_op_but_not_exists(op):
    assert not verdict("x", op, "1", {}).holds
    assert verdict("x", "not_exists", None, {}).holds


@pytest.mark.parametrize("field", ["zip", "code"])
def test_a_field_typed_text_never_compares_as_a_number(field):
    assert not verdict(field, "eq", 42, {field: "0042"}).holds
    assert not verdict(field, "gt", 1, {field: "0042"}).holds
    assert verdict(field, "eq", "0042", {field: "0042"}).holds


def test_rules_see_defaults_and_dotted_names():
    assert verdict("recipient_data.plan", "eq", "free", {}).holds
    assert verdict("order.items.1", "eq", "hat", {"order": {"items": ["bag", "hat"]}}).holds


def test_a_value_takes_variables_and_fails_when_one_is_missing():
    assert verdict("x", "gt", "{limit}", {"x": 10, "recipient_data": {"limit": 9}}).holds
    assert verdict("x", "neq", "{limit}", {"x": 10}) == (
        False,
        "x is 10; the rule wants it not to be {limit}, which has no value.",
    )


def test_a_variable_in_a_regex_is_plain_text():
    assert not verdict("x", "regex", "^{name}$", {"x": "anything", "name": ".*"}).holds
    assert verdict("x", "regex", "^{name}$", {"x": "a(b", "name": "a(b"}).holds


def test_the_reason_gives_both_values_unless_one_is_secret():
    assert verdict("x", "eq", "yes", {"x": False}).reason == 'x is "no"; the rule wants it to be "yes".'
    assert verdict("x", "gte", 50, {"x": "75"}).reason == 'x is "75"; the rule wants it to be at least 50.'
    assert verdict("pin", "eq", "4321", {"pin": "1234"}, ["pin"]).reason == (
        "pin is ****; the rule wants it to be ****."
    )


@pytest.mark.parametrize(("match", "holds", "named"), [("all", False, "y"), ("any", True, "x")])
def test_a_path_is_explained_by_the_rules_that_settled_it(match, holds, named):
    rules = [Rule(field=field, op="exists") for field in "xy"]
    found = judge_path(RulePath(to="z", when="rule", match=match, rules=rules), Scope(FLOW, {"x": 1}))
    assert (found.holds, found.reason[0], found.reason.count(";")) == (holds, named, 1)
