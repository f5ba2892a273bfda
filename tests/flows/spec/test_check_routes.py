"""What Check finds by following routes, and that each route plays as it says."""

import pytest

from calls.scenarios.routes import play_route
from flows.engine import effects
from flows.spec import check
from flows.spec.check.routes.slots import Slots
from flows.spec.check.routes.walks import Flood
from tests.flows.spec.build import ai, always, ask, flow, line, rule, step
from tests.flows.spec.party import party, say
from tests.support.stepped_call import START

TOOLS = [
    {"name": "book", "url": "https://shop.example/book"},
    {"name": "find", "url": "https://shop.example/find", "read_only": True},
]
SORRY = {"id": "sorry", "kind": "end", "line": "Sorry."}
ON_ERROR = rule("_result", "eq", "error", to="sorry")


def action(tool, *paths, **keys):
    return step("action", *paths, id=tool, tool=tool, **keys)


def with_tools(*steps):
    document = flow(*steps, tools=TOOLS)
    return document | {"steps": [*document["steps"], *[SORRY] * ("'sorry'" in str(steps))]}


def with_part(*steps, asking):
    inner = {"steps": [ask(name="name", type="name", **asking), {"id": "done", "kind": "end"}]}
    return flow(step("part", id="who", part="who", save_as="caller"), *steps, parts={"who": inner})


def warnings(document):
    report = check(document)
    assert report.flow, report.errors
    return report.warnings


def played(document, found):
    call = play_route(check(document).flow, found.route, START)
    assert call.has_arrived
    return [effect for _, wanted in call.taken for effect in wanted]


def heard(document, found):
    return [effect.text for effect in played(document, found) if isinstance(effect, effects.Speak)]


def test_giving_up_and_then_agreeing_is_shown_with_its_route():
    at_branch, at_offer, at_end = warnings(party())

    assert (at_branch.step, at_offer.step, at_end.step) == ("sort", "offer", "yes")
    assert at_offer.message.endswith("Route: the caller doesn't know → Branch → Offer.")
    assert [(hop["step"], hop["path"]) for hop in at_end.as_json()["route"]] == [
        ("size", None),
        ("sort", "sort_to_offer"),
        ("offer", "offer_to_yes"),
        ("yes", None),
    ]
    assert heard(party(), at_end) == ["Well?", "We have a table for .", "Booked for ."]


COLOUR = {"answer": {"name": "colour", "type": "choice", "choices": ["red", "blue"]}, "required": True}
SIZE = {"name": "size", "type": "number", "required": True}
FOUND = action("find", ON_ERROR, save_as="free")
SLOT = {"name": "slot", "type": "choice", "choices_from": "free.slots", "label": "{item.time}"}

# The flow, the step of its one finding, and words of the message.
ON_ROUTES = [
    (flow(say("Hi {name}."), ask(name="name", type="name")), "tell", "{name}, which has no value"),
    (
        flow(line(ai("tell", collect=[{"name": "day"}]), ai("tell", condition="No.")), say("{day}")),
        "tell",
        "“No”",
    ),
    (
        with_tools(action("find", rule("_result", "eq", "error", to="tell"), save_as="got"), say("{got.n}")),
        "tell",
        "find fails",
    ),
    (flow(ask(**SIZE), say("{size}"), on_request={"person": "tell"}), "tell", "asks for a person"),
    (
        flow(ask(**SIZE), say("{size}"), global_paths=[{"when": "event", "event": "paid", "to": "tell"}]),
        "tell",
        "event paid",
    ),
    (flow(ask(**SIZE), step("confirm", id="sure", reads=["a"]), say("{size}")), "tell", "gets no yes"),
    (flow(ask(rule("call.id", "exists", None, to="tell"), **SIZE), say("{size}")), "tell", "doesn't know"),
    (
        flow(step("keypad", save_as="pin"), step("set", id="sum", values={"n": "len(pin)"})),
        "sum",
        "would fail",
    ),
    (with_part(say("{caller.name}"), asking={}), "tell", "doesn't know"),
    (with_tools(FOUND, ask(answer=SLOT), say("At {slot.time}.")), "tell", "may have no value"),
    (
        with_tools(
            line(ai("book", collect=[{"name": "day"}]), always("book")),
            action("book", ON_ERROR, arguments={"d": "{day}"}),
        ),
        "book",
        "would end as unclear",
    ),
    # Rules
    (flow(ask(rule("colour", "eq", "green"), **COLOUR)), "a", "It can be red, blue"),
    (
        flow(ask(rule("size", "gt", 20), answer={"name": "size", "type": "number", "max": 9}, required=True)),
        "a",
        "never hold",
    ),
    (
        flow(step("branch", rule("size", "gt", 2), always("b")), ask(id="b", **SIZE)),
        "a",
        "no value on any route",
    ),
    (
        flow(
            ask(
                rule(rules=[{"field": "size", "op": op, "value": n} for op, n in (("gt", 5), ("lt", 3))]),
                **SIZE,
            )
        ),
        "a",
        "can't all hold",
    ),
    (
        flow(ask(**SIZE), step("branch", rule("size", "exists", None), always("tell"), id="b"), say("Hi.")),
        "b",
        "always holds",
    ),
    (
        with_tools(
            step("send", rule("_result", "eq", "sent", order=1), ON_ERROR, to="{call.person}", text="Hi")
        ),
        "a",
        "never hold",
    ),
    # Stuck
    (
        flow(line(ai(), ai("b", condition="More.")), step("line", id="b", line="Anything else?")),
        "b",
        "It has no paths",
    ),
    (flow(line(ai(), always("b")), line(ai("c"), id="b"), line(ai("b"), id="c")), "b", "leads to an end"),
    (flow(ask(required=True), line(rule("ok", "eq", True), id="b")), "b", "none of its rules may hold"),
    # Tools that write
    (with_tools(ask(), action("book", ON_ERROR)), "book", "no answer for ok"),
    (
        with_tools(action("find", rule("_result", "eq", "error", to="book")), action("book", ON_ERROR)),
        "book",
        "after find has failed",
    ),
    (
        with_tools(
            action("find", rule("_result", "neq", "full", to="tell"), always()),
            say("Good."),
            action("book", ON_ERROR),
        ),
        "book",
        "has failed",
    ),
]


@pytest.mark.parametrize(("document", "at", "words"), ON_ROUTES, ids=[case[2] for case in ON_ROUTES])
def test_a_mistake_is_found_where_it_is_met_and_its_route_plays(document, at, words):
    [found] = warnings(document)
    assert (found.step, words in found.message) == (at, True), found.message
    assert played(document, found)


def test_silence_that_counts_as_a_yes_reaches_the_tool():
    document = with_tools(ask(rule("ok", "eq", False)), say("Booking."), action("book", ON_ERROR))
    _, found = warnings(document)
    assert (found.step, "no answer for ok" in found.message) == ("book", True)
    assert [each.name for each in played(document, found) if isinstance(each, effects.CallTool)] == ["book"]


def test_a_route_gives_the_answers_that_its_rules_need():
    document = flow(
        ask(rule("size", "gt", 6, to="b"), always(), **SIZE),
        ask(
            rule("born", "eq", "{recipient_data.born}", to="tell"), always(), id="b", name="born", type="date"
        ),
        say("{size} at {hour}."),
        ask(id="c", name="hour", type="time"),
    )
    [found] = warnings(document)
    assert "500 at ." in heard(document, found)


SOUND = [
    party(required=True),
    party() | {"variables": {"party_size": {"default": 2}}},
    flow(say("Hi {first_name}, about {recipient_data.order.id}, {line1} and {line2}.")),
    flow(say("{name}"), ask(name="name", type="name"), variables={"recipient_data.name": {}}),
    flow(ask(rule("size", "not_exists", None), name="size", type="number"), say("{size}")),
    flow(
        ask(
            rule("size", "eq", 2, to="tell"),
            rule("size", "not_exists", None, order=1),
            always(),
            name="size",
            type="number",
        ),
        say("{size}"),
    ),
    with_tools(
        ask(name="size", type="number"), action("book", ON_ERROR, arguments={"n": "{size}"}), say("{size}")
    ),
    with_tools(ask(name="notes", type="text"), action("book", ON_ERROR)),
    with_tools(action("find", rule("_result", "eq", "error", to="book"), always()), action("book", ON_ERROR)),
    with_tools(action("find", ON_ERROR, save_as="got"), say("{got.total}")),
    with_tools(FOUND, ask(answer=SLOT, required=True), say("At {slot.time}.")),
    with_part(say("{caller.name}"), asking={"required": True}),
    flow(
        step("branch", rule("size", "exists", None), always("b")), ask(id="b", skip_if_answered=True, **SIZE)
    ),
    flow(step("set", values={"n": "0"}), say("{n}")),
    flow(step("line", {"when": "event", "event": "paid", "to": "z"}, line="Waiting.")),
    flow(step("line", line="Anything else?"), global_paths=[ai()]),
    # Two answers that go together.
    flow(
        ask(rule("ok", "eq", True, to="b"), always("c"), required=True),
        ask(id="b", **SIZE),
        step("branch", rule("ok", "eq", True, to="tell"), always(), id="c"),
        say("{size}"),
    )
    | {"start": "a"},
]


@pytest.mark.parametrize("document", SOUND)
def test_a_sound_flow_stays_silent(document):
    assert [str(found) for found in warnings(document)] == []


def test_each_value_is_surely_perhaps_or_never_set_at_a_step():
    document = flow(ask(**SIZE), ask(id="b"), say("Hi."), ask(id="c", name="day", type="date"))
    flood = Flood(Slots(check(document).flow))
    assert [flood.certainty("tell", name) for name in ("size", "ok", "day")] == ["surely", "perhaps", "never"]


TWO = {"languages": ["en", "hi"]}
SLIPS = [
    (party("For {party_sise}.", required=True), "offer", "Did you mean {party_size}?"),
    (flow(say("{frist_name}"), variables={"recipient_data.first_name": {}}), "tell", "{first_name}?"),
    (
        flow(say("{recipient_data.Firstname}"), variables={"first_name": {}}),
        "tell",
        "{recipient_data.first_name}?",
    ),
    (with_part(say("{caller.nmae}"), asking={"required": True}), "tell", "{caller.name}?"),
    (flow(say("Hi {{name}}.")), "tell", "Write {name}."),
    (flow(briefing="You help {{ name }}."), None, "Write {name}."),
    (party(limit="six", required=True), "sort", "never holds"),
    (party(limit="6 people", required=True), "sort", "never holds"),
    (party(limit="{limt}", required=True) | {"variables": {"limit": {"default": 6}}}, "sort", "{limit}?"),
    (party(limit="{x} * 2", required=True), "sort", "no sums"),
    (flow(settings={"handover_number": "front desk"}), None, "can't be dialled"),
    (flow(say(" ")), "tell", "nothing to say"),
    (flow(line(ai()), knowledge=["Shop"]), None, 'Nothing can use the knowledge base "Shop"'),
    (flow(line(ai()), **TWO), "a", "only one language"),
    (flow(line(ai(check="Done?")), **TWO), "a", "in one language"),
    (flow(line(ai(check={"en": "Done?"})), **TWO), "a", 'no "check" in hi'),
]


@pytest.mark.parametrize(("document", "at", "words"), SLIPS, ids=[case[2] for case in SLIPS])
def test_a_slip_is_named(document, at, words):
    assert [(found.step, words in found.message) for found in warnings(document)] == [(at, True)]


def test_a_check_in_each_language_and_knowledge_for_questions_are_sound():
    path = ai(check={"en": "Done?", "hi": "हो गया?"})
    assert not warnings(flow(line(path), knowledge=["Shop"], requests=["question"], **TWO))


@pytest.mark.parametrize(
    "keys", [{"min": 0}, {"max": 5}, {"private": True}, {"type": "choice", "choices_from": "x"}]
)
def test_a_field_that_is_read_after_the_call_refuses_what_needs_a_caller(keys):
    [error] = check(flow(after_call={"fields": [{"name": "score", "type": "number"} | keys]})).errors
    assert "is read after the call" in error.message
