import copy
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flows.spec import FlowError, check, load
from tests.flows.spec.build import END, TOOL, ai, always, ask, flow, line, rule, step

CASES = [json.loads(case) for case in Path(__file__).with_name("check-cases.jsonl").read_text().splitlines()]
ON_ERROR = rule("_result", "eq", "error")
EVENT = {"to": "z", "when": "event", "event": "paid"}
OTHER_END = {"id": "y", "kind": "end"}


def collecting(**field):
    return flow(line(ai(collect=[{"name": "day", **field}])))


def with_tool(**keys):
    return flow(line(), tools=[TOOL | keys])


# The flow, the step that the finding names, and words of its message.
ERRORS = [
    ([], None, "must be a JSON object"),
    ({"format": 1, "steps": [END]}, None, '"name" is missing'),
    ({"format": 1, "name": "F", "steps": []}, None, '"steps" can\'t be empty'),
    (flow(format=2), None, '"format"'),
    (flow(format=True), None, '"format"'),
    (flow(name="  "), None, '"name"'),
    (flow(welcom="Hi"), None, 'Unknown key "welcom". Did you mean "welcome"?'),
    (flow(settings={"max_secs": 3}), None, 'Unknown key "settings.max_secs"'),
    (flow(settings={"max_seconds": "long"}), None, "must be a number"),
    (flow(settings={"min_confidence": 1.5}), None, "min_confidence"),
    (flow(settings={"timezone": "Mars/Base"}), None, "Mars/Base"),
    (flow(start="nowhere"), None, '"nowhere", which isn\'t a step'),
    (flow(on_request={"person": "nowhere"}), None, "on_request.person"),
    (flow(requests=["sing"]), None, "requests[0]"),
    (flow(languages=["en", "en"]), None, "twice"),
    (flow(sop={"facts": {"add": "a", "replace": "b"}}), None, 'either "add" or "replace"'),
    (flow(global_paths=[always()]), None, "can't be an always path"),
    (flow(line(ai(urgent=True))), "a", "can't be urgent"),
    (flow(global_paths=[ai("nowhere")]), None, "Global path 1"),
    (flow(step("dance")), "a", '"kind" can\'t be "dance"'),
    (flow(line(id="9lives")), "9lives", "can't be an id"),
    (flow(line(id="a" * 49)), "a" * 49, "can't be an id"),
    (flow(line(id="a\n")), "a\n", "can't be an id"),
    (flow(line(), line()), "a", "More than one step"),
    (flow(line(always("nowhere"))), "a", '"nowhere", which isn\'t a step'),
    (flow(line(ai(id="p"), always(id="p"))), "a", 'shares the id "p"'),
    (flow(line(ai(id="two words"))), "a", "ill-formed id"),
    (flow(line(ai(condition=" "))), "a", "has no condition"),
    (flow(line(ai(label="x" * 61))), "a", "label"),
    (flow(line(ai(order=-1))), "a", "order"),
    (flow(line(ai(order=1.5))), "a", "whole number"),
    (flow(line(ai(tool_name="end_call"))), "a", "reserved"),
    (flow(line(ai(tool_name="go on"))), "a", "up to 64 letters"),
    (flow(line(ai(tool_name="go"), ai(tool_name="go"))), "a", "shares the tool name"),
    (flow(line(ai(tool_name="look_up")), tools=[TOOL]), "a", "names a tool"),
    (flow(line(rule(rules=[]))), "a", "has no rules"),
    (flow(line(rule(op="regex", value="(a"))), "a", "bad regex"),
    (flow(line(rule(op="regex", value=r"(a)\1"))), "a", "bad regex"),
    (flow(line(rule(op="about"))), "a", "rules[0].op"),
    (flow(line(rule(op="eq", value=None))), "a", "with no value"),
    (flow(line(rule(urgent=True))), "a", "can't be urgent"),
    (flow(line(always(condition="x"))), "a", 'can\'t have "condition"'),
    (flow(line({"to": "z", "when": "event"})), "a", '"event" is missing'),
    *[
        (collecting(name=name), "a", "reserved")
        for name in ("reasoning", "confidence", "recipient_data", "detected_language", "_x", "call")
    ],
    (collecting(type="choice"), "a", 'no "choices"'),
    (collecting(type="number", choices=["1"]), "a", 'can\'t have "choices"'),
    (flow(step("branch", rule())), "a", "needs an always path"),
    (flow(step("branch", always(), line="Hi")), "a", 'can\'t have "line"'),
    (flow(step("branch", always(), instructions="Sort")), "a", 'can\'t have "instructions"'),
    (flow(step("branch", always(), words_to_interrupt=1)), "a", 'can\'t have "words_to_interrupt"'),
    (flow(step("branch", always(), EVENT)), "a", "never rests on a branch"),
    (flow(step("branch", always("a"))), "a", "circle"),
    (flow(step("say"), step("branch", rule(to="a"), always(), id="b")), "a", "circle"),
    (flow(step("say", knowledge=["faq"])), "a", 'can\'t have "knowledge"'),
    (flow(step("end", always())), "a", "can't have paths"),
    ({"format": 1, "name": "F", "steps": [END, ask()]}, "a", "fall off the end"),
    (flow(ask(line=" ")), "a", "Write the question"),
    (flow(step("confirm", reads=["z"])), "a", "isn't an ask step"),
    (flow(step("keypad", save_as="pin", min_digits=5, max_digits=4)), "a", "min_digits"),
    (flow(step("action", tool="look_up")), "a", 'no tool called "look_up"'),
    (flow(step("reply", always(), uses="look_up")), "a", 'no tool called "look_up"'),
    (flow(step("action", tool="look_up"), tools=[TOOL | {"steps": ["z"]}]), "a", "limited to other steps"),
    (flow(line(), tools=[TOOL, TOOL]), None, "listed twice"),
    (with_tool(steps=["nowhere"]), None, "isn't a step"),
    (with_tool(url="ftp://shop.example"), None, "starts with https://"),
    (with_tool(url="https://{host}/orders"), None, "variable in its host"),
    (with_tool(url="https://me:pw@shop.example"), None, "never holds a secret"),
    (with_tool(headers={"Authorization": "Bearer x"}), None, "never holds a secret"),
    (with_tool(parameters={"type": "thing"}), None, "JSON Schema"),
    (flow(briefing="\x00"), None, "isn't text"),
    (flow(briefing="x" * 2 * 1024 * 1024), None, "larger than 2 MB"),
    (flow(*[line(id=f"s{n}") for n in range(1000)]), None, "more than 1,000 steps"),
    (flow(line(*[ai()] * 201)), "a", "more than 200 paths"),
]

WARNINGS = [
    (flow(line(), line(id="b")), "b", "Nothing leads to this step"),
    (flow(line(always(), always(order=1))), "a", "another always path comes first"),
    (flow(line(always(), always())), "a", "tie"),
    (flow(line(rule(), rule(value="ciao"))), "a", "ties with another rule path"),
    (flow(line(), welcome="Hi {first_name}"), None, "{first_name}, which has no default"),
    (flow(line(rule("plan", "eq", "gold"))), "a", "recipient_data.plan"),
    (flow(step("action", tool="look_up"), tools=[TOOL]), "a", "failed tool"),
    (flow(line(line={"en": "Hi"}), languages=["en", "hi"]), "a", "missing in hi"),
    (flow(line(), welcome={"hi": "नमस्ते"}, languages=["en", "hi"]), None, "missing in en"),
    (flow(line(rule("_step_turns", "gte", 2), rule("_step_turns", "gt", 5, order=1))), "a", "never taken"),
    (flow(line(rule(), rule(value="goodbye", order=1))), "a", "never taken"),
    (flow(ask(rule("ok", "eq", False)), OTHER_END), "a", "gives no answer"),
    (flow(ask(), opening="speak"), "a", "Start with a say step"),
    (flow(line(decision_model="big")), "a", "never used"),
    (flow(line(ai(tool_description="Done."))), "a", "no tool name"),
    (collecting(name="first name"), "a", "hard to use in text"),
    (flow(line(), on_request={"person": "z"}), None, "never used"),
    (flow(step("transfer", ON_ERROR)), "a", 'no "number"'),
]

SOUND = [
    flow(),
    {"format": 1, "name": "A prompt agent", "steps": [step("reply", instructions="Help.")]},
    flow(line(rule(), always())),
    flow(line(ai(), ai(order=1.0))),
    flow(line(ai(condition="", tool_description="Done.", tool_name="done"))),
    flow(line(always("a"), rule())),
    flow(step("reply"), global_paths=[rule(urgent=True)]),
    flow(step("reply"), requests=["person"], on_request={"person": "z"}),
    flow(line(), welcome="Hi {name}", variables={"recipient_data.name": {"default": "there"}}),
    flow(line(), welcome="It is {current_weekday}. {not a variable}"),
    flow(line(rule("recipient_data.plan", "eq", "gold"), ai())),
    flow(line(rule("_step_turns", "gt", 5), rule("_step_turns", "gte", 2, order=1))),
    flow(line(line="Hi"), languages=["en", "hi"]),
    flow(step("action", ON_ERROR, tool="look_up"), tools=[TOOL]),
    flow(ask(rule("ok", "eq", False), required=True), OTHER_END),
    flow(ask(rule("ok", "eq", False), rule("ok", "not_exists", None, order=1)), OTHER_END),
    flow(step("say", id="hello", line="Northwind here."), ask(), opening="speak"),
    flow(line(*[ai()] * 200)),
    flow(*[step("say", id=f"s{n}", line="Hi.") for n in range(999)]),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_acceptance_cases_hold(case):
    report = check(case["flow"])
    level = "error" if report.errors else "warning" if report.warnings else None
    assert level == case["level"]
    assert level is None or case["step"] in [finding.step for finding in report.errors or report.warnings]


@pytest.mark.parametrize(("document", "at", "words"), ERRORS, ids=[case[2] for case in ERRORS])
def test_an_error_names_its_step_and_its_cause(document, at, words):
    report = check(document)
    assert report.flow is None
    assert [found.step for found in report.errors if words in found.message][:1] == [at], report.errors


@pytest.mark.parametrize(("document", "at", "words"), WARNINGS, ids=[case[2] for case in WARNINGS])
def test_a_warning_names_its_step_and_leaves_the_flow_runnable(document, at, words):
    report = check(document)
    assert report.flow
    assert [(found.step, words in found.message) for found in report.warnings] == [(at, True)]


@pytest.mark.parametrize("document", SOUND)
def test_a_sound_flow_has_no_findings(document):
    assert check(document).as_json() == {"errors": [], "warnings": []}


def test_paths_get_ids_and_tool_names_that_then_stay():
    document = flow(line(ai(), ai(), ai(id="mine", tool_name="own")))
    before = copy.deepcopy(document)
    named = check(document).document
    assert [(path["id"], path["tool_name"]) for path in named["steps"][0]["paths"]] == [
        ("a_to_z", "go_to_z"),
        ("a_to_z_2", "go_to_z_2"),
        ("mine", "own"),
    ]
    assert document == before
    assert check(named).document == named


def test_a_hidden_path_is_found_among_the_most_that_a_step_may_have():
    paths = [rule("_step_turns", "eq", number % 199, order=number) for number in range(200)]
    assert [found.path_index for found in check(flow(line(*paths))).warnings] == [199]


def test_load_raises_with_every_error():
    with pytest.raises(FlowError, match=r"(?s)nowhere.*no condition"):
        load(flow(line(always("nowhere"), ai(condition=""))))


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5)
RUBBISH = st.recursive(
    LEAVES | st.sampled_from(["a", "z", "ai", "rule", "ask", "regex", "{x}"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["id", "to", "en"]), inner),
    max_leaves=4,
)


@settings(max_examples=400)
@given(st.sampled_from([*SOUND[:-2], *(case[0] for case in WARNINGS)]), st.integers(0), RUBBISH)
def test_rubbish_anywhere_gives_errors_or_a_flow_that_passes_again(document, at, rubbish):
    document = json.loads(json.dumps(document))
    spots = list(places(document))
    holder, key = spots[at % len(spots)]
    holder[key] = rubbish
    report = check(document)
    assert report.errors or check(report.document).document == report.document


def test_steps_behind_one_that_is_cut_off_name_it_and_a_ring_of_them_is_still_told():
    document = flow(
        line(), line(always("c"), id="b", title="Confirm"), line(always("d"), id="c"), line(id="d")
    )
    assert [(found.step, found.message.split(".")[0]) for found in check(document).warnings] == [
        ("b", "Nothing leads to this step"),
        ("c", "No call gets here, since none gets to Confirm"),
        ("d", "No call gets here, since none gets to Confirm"),
    ]
    ring = flow(line(), line(always("c"), id="b"), line(always("b"), id="c"))
    assert {found.step for found in check(ring).warnings} == {"b", "c"}
