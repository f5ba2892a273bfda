import pytest

from flows.spec import load
from flows.spec.fields import Field
from flows.spec.text import fill, fill_field, fill_value
from flows.spec.values import Scope, missing_variables
from tests.flows.spec.build import ask, flow

FLOW = load(
    flow(
        languages=["hi", "en", "es"],
        phrases={"goodbye": {"en": "Cheerio."}},
        variables={"recipient_data.name": {"default": "there"}, "recipient_data.order": {"required": True}},
    )
)


@pytest.mark.parametrize(
    ("template", "values", "said"),
    [
        ("Hi {name}", {"name": "Own", "recipient_data": {"name": "Sent"}}, "Hi Own"),
        ("Hi {name}", {"recipient_data": {"name": "Sent"}}, "Hi Sent"),
        ("Hi {name}", {}, "Hi there"),
        ("Hi {nobody}.", {}, "Hi ."),
        ("{order.status}", {"order": {"status": "sent"}}, "sent"),
        ('{"a": 1} { x } {} {1}', {"x": "no"}, '{"a": 1} { x } {} {1}'),
        ("{a}", {"a": "{b}", "b": "secret"}, "{b}"),
        ("{a}", {"a": r"\1 \g<0>"}, r"\1 \g<0>"),
        ("{a.__class__}", {"a": "x"}, ""),
        ("{a}", {"a": ["tea", "milk", "jam"]}, "tea, milk and jam"),
        ("{a} {b} {c} {d}", {"a": True, "b": False, "c": 3.0, "d": 0}, "yes no 3 0"),
        ("{नाम} जी", {"नाम": "आशा"}, "आशा जी"),
    ],
)
def test_text_is_filled_once(template, values, said):
    assert fill(template, Scope(FLOW, values)) == said


def test_guidance_can_show_what_is_missing():
    assert fill("Only {owner}.", Scope(FLOW, {}), missing="NULL") == "Only NULL."


def test_a_variable_alone_keeps_its_type():
    arguments = {"n": "{n}", "text": "{n} bags", "deep": [{"ok": "{ok}"}], "fixed": 2}
    filled = fill_value(arguments, Scope(FLOW, {"n": 3, "ok": False}))
    assert filled == {"n": 3, "text": "3 bags", "deep": [{"ok": False}], "fixed": 2}


def test_choices_take_variables():
    field = Field(name="slot", choices=("{slots}", "{missing}", "later"))
    assert fill_field(field, Scope(FLOW, {"slots": ["9", "10"]})).options == ("9", "10", "later")


@pytest.mark.parametrize(
    ("keys", "given", "stored"),
    [
        ({"type": "number"}, 2.0, 2),
        ({"type": "number"}, True, None),
        ({"type": "yes_no"}, "maybe", None),
        ({"type": "date"}, "2026-02-30", None),
        ({"type": "date"}, "2026-02-28", "2026-02-28"),
        ({"type": "time"}, "9:05", "09:05"),
        ({"type": "time"}, "25:00", None),
        ({"choices": "Phone, Email"}, "email", "Email"),
        ({"choices": ["Phone"]}, "post", None),
        ({}, "  ", None),
    ],
)
def test_a_value_of_the_wrong_type_counts_as_not_given(keys, given, stored):
    assert Field(name="x", **keys).accept(given) == stored


def test_a_missing_language_falls_back_to_the_first():
    assert FLOW.wording({"en": "Hello", "hi": "नमस्ते"}, "es") == "नमस्ते"
    assert FLOW.phrase("goodbye", "en") == "Cheerio."
    assert FLOW.phrase("still_there", "en") == "Are you still there?"


def test_an_empty_text_counts_as_not_sent():
    assert missing_variables(FLOW, {"order": ""}) == ["order"]
    assert missing_variables(FLOW, {"order": 0}) == []


def test_opting_out_is_always_allowed():
    assert load(flow(requests=[])).allowed_requests == ("opt_out",)
    assert load(flow()).allowed_requests == ("opt_out", "language")
    assert len(load(flow(ask())).allowed_requests) == 7
