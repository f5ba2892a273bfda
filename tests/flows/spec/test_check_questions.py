"""What Check says of a question whose answer isn't heeded, waited for or kept."""

import pytest

from calls.scenarios.routes import play_route
from flows.engine import effects, inputs
from flows.spec import check
from tests.flows.spec.build import ai, always, ask, flow, line, rule, step
from tests.flows.spec.party import say
from tests.support.stepped_call import START

BOOKED = {"id": "booked", "kind": "end", "line": "You're booked.", "outcome": "booked"}
BOOK = {"name": "book", "url": "https://shop.example/book"}
DAY = ask(id="day", name="day", type="date", line="Which day?", required=True)
MEAL = {"name": "meal", "type": "choice", "choices": ["lunch", "dinner", "tea"]}
LUNCH = rule("meal", "eq", "lunch", to="booked")
YES, NO = rule("ok", "eq", True, to="booked"), rule("ok", "eq", False, order=1)


def offer(*paths, line="Shall I book it?", **keys):
    return ask(*paths, line=line, required=True, **keys)


def booking(*steps, **keys):
    """The plain goodbye is reached too, by a caller who can't talk."""
    return flow(*steps, BOOKED, requests=["not_now"], on_request={"not_now": "z"}, **keys)


def action(on_failure, **keys):
    return step("action", rule("_result", "eq", "error", to=on_failure), id="book", tool="book", **keys)


def warnings(document):
    report = check(document)
    assert report.flow, report.errors
    return report.warnings


UNHEEDED = [
    (booking(offer()), "a", "who says no goes on to booked", "You're booked."),
    (booking(offer(line="Would you like to book one? Say yes or no."), DAY), "a", "says no", "Which day?"),
    (booking(offer(YES, line="Happy?")), "a", "Add a rule path where ok is no", "You're booked."),
    (booking(offer(YES, always("booked"), line="Happy?")), "a", "says no", "You're booked."),
    (booking(offer(NO | {"to": "booked"}, line="Happy?")), "a", "who says yes goes on", "You're booked."),
    (booking(offer(ai("booked"), line="Happy?")), "a", "says no", "You're booked."),
    (booking(offer(line="¿Quiere reservar?"), languages=["es"]), "a", "says no", "You're booked."),
    (booking(offer(line="क्या मैं बुक कर दूँ?"), languages=["hi"]), "a", "says no", "You're booked."),
    (
        booking(offer(LUNCH, rule("meal", "eq", "tea", order=1), answer=MEAL)),
        "a",
        "No path is for dinner",
        "You're booked.",
    ),
    (
        booking(line(always("booked"), line="Shall I go ahead?"), opening="speak"),
        "a",
        "Even a caller",
        "You're booked.",
    ),
    (
        booking(offer(line="Happy?"), step("branch", YES, always("booked"), id="sort")),
        "sort",
        "sorts nothing",
        "You're booked.",
    ),
    (booking(offer(NO), action("booked"), tools=[BOOK]), "book", "as if it had worked", "You're booked."),
    (booking(offer(line="There is a deposit. Do you agree to that?")), "a", "says no", "You're booked."),
    (
        flow(offer(NO), action("sorry"), BOOKED, BOOKED | {"id": "sorry", "line": "Sorry."}, tools=[BOOK]),
        "book",
        "outcome is booked even if book fails",
        "Sorry.",
    ),
    (
        flow(offer(NO | {"to": "booked"}), action("z"), BOOKED, tools=[BOOK]),
        "booked",
        "without book having run",
        "You're booked.",
    ),
]


@pytest.mark.parametrize(("document", "at", "words", "last_heard"), UNHEEDED)
def test_what_goes_unheeded_is_found_and_its_route_plays(document, at, words, last_heard):
    [found] = warnings(document)
    assert (found.step, words in found.message) == (at, True), found.message

    call = play_route(check(document).flow, found.route, START)
    said = [each.text for _, wanted in call.taken for each in wanted if isinstance(each, effects.Speak)]
    assert (call.has_arrived, said[-1]) == (True, last_heard)


def test_two_arguments_that_are_swapped_are_both_named():
    found = warnings(sending(day="{hour}", hour="{day}"))
    assert [each.message.partition(",")[0] for each in found] == [
        "Its argument day is given {hour}",
        "Its argument hour is given {day}",
    ]


def test_the_route_to_an_unheeded_no_is_played_with_a_no():
    document = booking(offer())
    [found] = warnings(document)
    assert found.message.endswith("Route: a → the caller says no → booked.")
    call = play_route(check(document).flow, found.route, START)
    assert call.state.values["ok"] is False
    assert any(isinstance(each, inputs.Heard) for each, _ in call.taken)


REQUIRES = BOOK | {"parameters": {"type": "object", "required": ["day", "shop"]}, "fixed": {"shop": "1"}}
HOUR = ask(id="hour", name="hour", type="time", required=True)
READ_BACK = step("confirm", rule("day", "not_exists", None), id="sure", reads=["day"])
BIG = {"id": "big", "kind": "end", "title": "Big group", "line": "Please write to us."}
DECLINED = {"id": "no", "kind": "end", "outcome": "declined"}
NIGHT = [{"field": "hour", "op": "lt", "value": "12:00"}, {"field": "hour", "op": "gt", "value": "10 pm"}]


def size(op):
    return ask(rule("n", op, 8, to="big"), always(), name="n", type="number", required=True)


def sending(**arguments):
    return flow(DAY, HOUR, action("z", arguments=arguments), tools=[BOOK])


TAKES_HOUR = BOOK | {"parameters": {"type": "object", "properties": {"day": {}, "hour": {}, "notes": {}}}}
SENDS_DAY = action("z", arguments={"day": "{day}"})
PET = ask(id="pet", name="pet_name", type="name", required=True)
MAP = ask(NO | {"to": "booked"}, id="map", line="Would you like directions?", required=True)

FULL, OK = rule("_result", "eq", "full", order=1), rule("_result", "eq", "ok", to="booked", order=1)


def sorting(on_failure, *more):
    book = action(on_failure, arguments={"day": "{day}"})
    return flow(
        DAY, READ_BACK, book | {"paths": [*book["paths"], *more]}, BOOKED | {"line": "{day}."}, tools=[BOOK]
    )


FAILED = {"id": "failed", "kind": "end", "line": "Sorry."}

SLIPS = [
    (flow(action("booked"), FAILED, BOOKED, tools=[BOOK]), "book", "Swap them"),
    (flow(BOOKED | {"do_not_call": True}), "booked", "do-not-call list"),
    (flow(DAY, action("z", arguments={"on": "2027-01-15"}), tools=[BOOK]), "book", "Write {day}"),
    (flow(DAY, HOUR, DAY | {"id": "back"}), "day", "back is also saved as day"),
    (flow(ask(name="n", type="number", line="Your mobile number?")), "a", "asks for a phone number"),
    (flow(PET, say("We expect pet_name.")), "tell", "write {pet_name}"),
    (sorting("booked", FULL), "book", "as if it had worked"),
    (flow(DAY, HOUR, SENDS_DAY, tools=[TAKES_HOUR]), "book", "asked for hour, but book is never sent it"),
    (flow(DAY, PET, action("z", arguments={"day": "{pet_name}"}), tools=[BOOK]), "book", "another answer"),
    (flow(DAY, READ_BACK, MAP, SENDS_DAY, BOOKED, tools=[BOOK]), "booked", "without book having run"),
    (flow(say("We can't help. Goodbye."), DAY), "tell", "says goodbye"),
    (flow(PET, say("See you, {name}.")), "tell", "Did you mean {pet_name}?"),
    (sending(day="{day}", hour="{day}"), "book", "hour is given {day}"),
    (sending(day="{day}", hour="noon"), "book", "always “noon”"),
    (flow(DAY | {"line": "At what time?"}), "day", "asks for a time, but its answer is a date"),
    (flow(DAY, say("Is that all?"), READ_BACK), "tell", "without waiting"),
    (flow(DAY, say("See you on [Day], [smiles].")), "tell", "write {day}"),
    (sending(day="day", hour="{hour}"), "book", "Write {day}"),
    (flow(action("book"), tools=[BOOK]), "book", "again and again"),
    (flow(DAY, action("z", arguments={"d": "{day}"}), READ_BACK, tools=[BOOK]), "book", "Put it after sure"),
    (flow(action("z"), say("It is {booking.code}."), tools=[BOOK]), "book", "Save it as booking"),
    (flow(size("lt"), BIG), "a", "wrong way round"),
    (flow(offer(YES | {"to": "no"}, always()), DECLINED), "a", "meant for a no"),
    (flow(HOUR | {"paths": [rule(rules=NIGHT)]}), "hour", "can't all hold"),
    (flow(say("Which day suits you?")), "tell", "without waiting"),
    (flow(say("How many of you?"), DAY), "tell", "without waiting"),
    (flow(line(always("b")), step("end", id="b", line="Anything else?")), "b", "then hangs up"),
    (flow(offer(line="Great. How many of you are there?")), "a", "asks for something else"),
    (flow(offer(line="¿Para cuántas personas?")), "a", "asks for something else"),
    (flow(DAY, say("Good."), ask(name="day", type="time", line="When?")), "day", "is also saved as day"),
    (booking(line(ai(), ai("booked", condition="the caller is done"))), "a", "same condition"),
    (flow(action("z"), tools=[REQUIRES]), "book", 'requires "day"'),
]


@pytest.mark.parametrize(("document", "at", "words"), SLIPS)
def test_a_slip_in_a_question_is_named(document, at, words):
    found = [each for each in warnings(document) if "Nothing leads" not in each.message]
    assert [(each.step, words in each.message) for each in found] == [(at, True)]


SOUND = [
    flow() | {"steps": [action("failed"), BOOKED, FAILED], "tools": [BOOK]},
    flow(DAY, action("z", arguments={"on": "{day}", "until": "2030-01-01"}), tools=[BOOK]),
    flow(PET, say("Write to pet_name@example.com, about {pet_name}.")),
    sorting("z", OK, always()),
    flow(DAY, SENDS_DAY, tools=[TAKES_HOUR]),
    flow(DAY, READ_BACK, MAP, action("z"), BOOKED, tools=[BOOK]),
    flow(say("Goodbye."), action("z"), tools=[BOOK]),
    flow(PET, say("{name}, we expect {pet_name}.")),
    flow(say("Hi {name}.") | {"id": "hi"}, PET, say("See you, {name}.")),
    sending(day="{day}", hour="{hour}", starts="{day} {hour}"),
    sending(day="{day}", hour="{recipient_data.hour}"),
    flow(DAY | {"line": "What day and time suit you?"}),
    flow(ask(name="n", type="number", line="Which day of the month?")),
    flow(action("book"), tools=[BOOK | {"read_only": True}]),
    flow(DAY, action("z", arguments={"d": "{day}"}), READ_BACK, tools=[BOOK | {"read_only": True}]),
    flow(say("About {order.id}.") | {"id": "hi"}, action("z"), say("{order.id} is sent."), tools=[BOOK]),
    flow(action("z"), say("Thanks, {first_name}."), tools=[BOOK]),
    flow(size("gt"), BIG),
    flow(size("lte"), BIG | {"title": "Not a big group"}),
    flow(offer(YES | {"to": "no"}, always(), line="Shall I cancel it?"), DECLINED | {"outcome": "cancelled"}),
    flow(HOUR | {"paths": [rule(rules=NIGHT, match="any")]}),
    flow(offer(NO, always("booked")), action("booked"), BOOKED, tools=[BOOK], on_request={"person": "book"}),
    booking(offer(NO)),
    booking(offer(YES, always())),
    booking(offer(YES, NO | {"to": "booked"})),
    booking(offer(), step("branch", NO, always("booked"), id="sort")),
    booking(offer(), action("z", arguments={"wanted": "{ok}"}), tools=[BOOK]),
    booking(offer(line="Would you like a high chair?"), DAY),
    booking(offer(line="Have you been here before?")),
    flow(offer(line="Would you like to book a demo?")),
    booking(offer(LUNCH, always("booked"), answer=MEAL)),
    booking(offer(rule("meal", "eq", "tea"), answer=MEAL)),
    booking(line(ai(), always("booked"), line="Shall I go ahead?"), opening="speak"),
    booking(DAY, action("booked"), tools=[BOOK]),
    booking(offer(NO, line="How about Friday?")),
    booking(offer(NO, line="When we last spoke, you wanted a table. Is that right?")),
    booking(offer(NO, line="How does Friday sound?")),
    flow(say("How can I help?"), line(ai())),
    flow(DAY, ask(name="day", type="date", line="{day} is full. Which other day?", required=True)),
    flow(DAY, action("z", arguments={"day": "{day}"}), tools=[REQUIRES]),
]


@pytest.mark.parametrize("document", SOUND)
def test_an_answer_that_is_heeded_or_only_kept_stays_silent(document):
    assert [str(found) for found in warnings(document)] == []
