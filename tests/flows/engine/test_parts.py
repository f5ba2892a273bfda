"""Parts, as a caller meets them."""

import pytest

from flows import engine
from flows.engine import effects, inputs
from flows.spec import check, load
from tests.support.stepped_call import Phone, ai, always, ask, end, flow_of, line, on, reply, rule, tool


def part(id="who", *paths, name="verify", **keys):
    return {"id": id, "kind": "part", "part": name, "paths": list(paths), **keys}


def action(id, tool, *paths, **keys):
    return {"id": id, "kind": "action", "tool": tool, "paths": list(paths), **keys}


VERIFY = flow_of(
    ask("dob", "date", rule("ok", "dob", "eq", "{recipient_data.dob}"), always("no"), required=True),
    end("ok", outcome="verified"),
    end("no", outcome="refused"),
    welcome="Never said.",
)
WHO = part(
    "who",
    rule("balance", "_result", "eq", "verified"),
    always("sorry"),
    inputs={"dob": "{recipient_data.born}"},
    save_as="identity",
)
DATA = {"born": "1980-03-04", "name": "Maya"}


def bank(*before, verify=VERIFY, who=WHO, **keys):
    steps = *before, who, line("balance", "Born {identity.dob}."), end("sorry", outcome="unverified")
    return flow_of(*steps, parts={"verify": verify}, **keys)


def test_a_part_runs_and_returns_its_outcome_and_values():
    phone = Phone(bank(), data=DATA).play()
    assert (phone.heard, phone.state.step) == (["dob?"], "who.dob")
    phone.turn("March 4 1980", "1980-03-04")
    assert phone.heard == ["dob?", "ok.", "Born 1980-03-04."]
    assert [to for to, _ in phone.moves] == ["who.dob", "who.ok", "who", "balance"]
    assert (phone.state.values, phone.outcome) == ({"identity": {"dob": "1980-03-04"}}, None)


def test_another_outcome_takes_the_always_path():
    phone = Phone(bank(), data=DATA).play().turn("May 1 1990", "1990-05-01")
    assert (phone.heard[1:], phone.outcome) == (["no.", "sorry."], "unverified")


def test_a_part_sees_its_inputs_the_clock_the_call_and_the_workspace_and_no_more():
    words = "{given}|{name}|{seats}|{recipient_data.current_hour}|{call.id}|{workspace.firm}"
    flow = bank(
        ask("seats", "number"),
        verify=flow_of(line("show", words)),
        who=WHO | {"inputs": {"given": "{seats}"}},
    )
    phone = Phone(flow, data=DATA, call={"id": "c1"}, workspace={"firm": "Acme"}).play().turn("four", 4)
    assert phone.heard[-1] == "4|||10|c1|Acme"


def test_only_a_rule_leads_on_from_unclear():
    phone = Phone(bank(), data=DATA).play().turn("hm").turn("hm")
    assert (phone.heard[-1], phone.outcome) == ("<unclear>", "unclear")
    handled = WHO | {"paths": [rule("balance", "_result", "eq", "unclear"), always("sorry")]}
    phone = Phone(bank(who=handled), data=DATA).play().turn("hm").turn("hm")
    assert (phone.heard, phone.outcome) == (["dob?", "dob?", "Born ."], None)


@pytest.mark.parametrize(
    ("paths", "outcome"), [([], "failed"), ([rule("sorry", "_result", "eq", "error")], "unverified")]
)
def test_a_failed_tool_returns_error(paths, outcome):
    verify = flow_of(action("look", "find"), end(), tools=[tool("find", credential="inner")])
    outer = bank(
        verify=verify,
        who=WHO | {"paths": [*paths, always("balance")]},
        tools=[tool("find", url="https://a.example")],
    )
    phone = Phone(outer, data=DATA).play()
    called = phone.last(effects.CallTool)
    assert (called.url, called.credential, called.step) == ("https://shop.example/find", "inner", "who.look")
    assert phone.tool_answers(failure="Down.").play().outcome == outcome


def test_an_outer_global_path_reads_and_collects_the_outer_flows_values():
    paths = [
        rule("sorry", "_message", "contains", "{name}"),
        ai("balance", "{name} disputes it.", collect=[{"name": "why"}]),
    ]
    phone = Phone(bank(global_paths=paths), data=DATA).play().hears("I paid")
    assert phone.decisions[-1].offers[0].condition == "Maya disputes it."
    phone.understands(path="ai_balance", fields={"why": "paid"}).play()
    assert (phone.state.step, phone.state.global_from) == ("balance", "who")
    assert phone.state.values == {"why": "paid", "identity": {}}
    assert Phone(bank(global_paths=paths), data=DATA).play().turn("Maya left").outcome == "unverified"


def test_requests_and_silence_work_inside():
    phone = Phone(bank(phrases={"still_there": "There, {name}?"}), data=DATA).play().wait(20)
    assert (phone.heard[1], phone.outcome) == ("There, Maya?", "no_response")
    phone = Phone(bank(), data=DATA).play().turn("later", request="not_now")
    assert (phone.outcome, phone.state.step) == ("not_now", "who.dob")
    assert phone.state.values["not_now_reason"] == "call_later"
    phone = Phone(bank(on_request={"person": "sorry"}), data=DATA).play().turn("human", request="person")
    assert phone.outcome == "unverified"
    assert Phone(bank(), data=DATA).play().turn("stop", request="opt_out").outcome == "opted_out"


def test_hanging_up_on_a_parts_last_line_is_no_outcome_of_the_call():
    phone = Phone(bank(), data=DATA).play().hears("March 4 1980").understands("1980-03-04")
    phone.send(inputs.HungUp())
    assert (phone.outcome, phone.state.values) == ("hung_up", {"identity": {"dob": "1980-03-04"}})


def test_a_closing_reply_returns_too():
    verify = flow_of(reply("done", uses="end_call", outcome="verified"))
    assert Phone(bank(verify=verify), data=DATA).play().heard == ["[who.done]", "Born ."]


def test_an_event_is_the_calls_own():
    phone = Phone(bank(global_paths=[on("paid", "balance")]), data=DATA).play().event("noted", a=1)
    assert (phone.state.values, phone.state.collected) == ({}, {"a": 1, "identity": {}})
    assert phone.event("paid").state.step == "balance"


def test_a_first_step_that_is_a_part_waits_for_the_caller_and_takes_an_early_answer():
    verify = VERIFY | {"steps": [VERIFY["steps"][0] | {"skip_if_answered": True}, *VERIFY["steps"][1:]]}
    phone = (
        Phone(bank(verify=verify, opening="wait", welcome="Hi."), data=DATA).play().hears("Born March 4 1980")
    )
    assert [other.step for other in phone.last(effects.Understand).others] == ["who.dob"]
    phone.understands(others={"who.dob": inputs.Answer(value="1980-03-04")}).play()
    assert phone.heard == ["Hi.", "ok.", "Born 1980-03-04."]


def test_an_answer_for_the_outer_flow_can_come_inside_a_part():
    steps = part(), ask("seats", "number", skip_if_answered=True), line("show", "{seats} seats.")
    phone = Phone(flow_of(*steps, parts={"verify": VERIFY})).play()
    phone.turn("March 4 1980, and four seats", "1980-03-04", others={"seats": inputs.Answer(value=4)})
    assert phone.heard == ["dob?", "no.", "4 seats."]


def nested(depth):
    flow = flow_of(ask("x", "number"), end(outcome="done"))
    for _ in range(depth):
        flow = flow_of(part("p", save_as="inner"), end(outcome="done"), parts={"verify": flow})
    return flow


def test_parts_nest_three_deep():
    phone = Phone(nested(3)).play()
    assert phone.state.step == "p.p.p.x"
    assert phone.turn("1", 1).state.values == {"inner": {"inner": {"inner": {"x": 1}}}}
    assert Phone(nested(3)).play().turn("1", 1).outcome == "done"
    [error] = check(nested(4)).errors
    assert (error.step, "nested more than 3 deep" in error.message) == ("p.p.p.p", True)


def test_a_part_can_be_tried_again_and_starts_afresh():
    again = WHO | {"paths": [rule("balance", "_result", "eq", "verified"), always("who")]}
    phone = Phone(bank(who=again), data=DATA).play().turn("May 1 1990", "1990-05-01")
    assert (phone.state.step, phone.state.values) == ("who.dob", {})


def test_a_pin_taken_in_a_part_stays_secret_outside_it():
    pin = {"id": "pin", "kind": "keypad", "save_as": "pin", "max_digits": 4, "secret": True}
    steps = part(save_as="id"), line("show", "{id.pin}", rule("bye", "id.pin", "eq", "7364")), end()
    phone = Phone(flow_of(*steps, parts={"verify": flow_of(pin, end())})).play().press("7364").play()
    phone.turn("it was 7364")
    assert (phone.heard[1], phone.spoke("caller")[-1], phone.outcome) == ("****", "it was ****", "completed")


@pytest.mark.parametrize("pin_is_inside", [True, False])
def test_a_pin_said_beside_an_early_answer_is_masked_in_whichever_flow_that_waits(pin_is_inside):
    pin = {"id": "pin", "kind": "keypad", "save_as": "pin", "max_digits": 4, "secret": True}
    seats = ask("seats", "number", skip_if_answered=True)
    outer, inner = ((part(), seats), pin) if pin_is_inside else ((pin, part()), seats)
    flow = flow_of(ask("want", "text"), *outer, line("show"), parts={"verify": flow_of(inner, end())})
    early = {"seats" if pin_is_inside else "who.seats": inputs.Answer(value=2)}
    phone = Phone(flow).play().turn("A table for two, my PIN is 7364", "a table", others=early)
    phone.press("7364").play()
    reasons = " ".join(made.reason for made in phone.all(effects.Decided))
    assert "A table for two, my PIN is ****" in reasons
    assert "7364" not in reasons + phone.state.message


@pytest.mark.parametrize(
    ("flow", "step", "told"),
    [
        (bank(who=WHO | {"part": "nope"}), "who", 'no part called "nope"'),
        (bank(verify={"agent": "nobody"}), "who", 'names the agent "nobody"'),
        (bank(verify={}), "who", "is empty"),
        (bank(verify=flow_of(line("a", None, always("b")))), "who.a", 'In the part "verify": Path 1'),
        (bank(verify=flow_of(line("a", colour=1))), "who.a", 'Unknown key "colour"'),
        (bank(who=WHO | {"paths": [always("who.dob")]}), "who", "inside a part"),
        (bank(verify=VERIFY | {"variables": {"zip": {"required": True}}}), "who", "requires zip"),
        (bank(verify={"agent": "me"}, slug="me"), "who", "circle: me → me"),
        (bank(verify=flow_of(end()), who=WHO | {"paths": [always("who")]}), "who", "never listen"),
        (bank(on_request={"opt_out": "who"}), None, '"who.dob", which listens'),
    ],
)
def test_check_names_the_place_of_a_bad_part(flow, step, told):
    assert [found.step for found in check(flow).errors if told in found.message] == [step]


@pytest.mark.parametrize(("outcome", "is_checked"), [("verified", False), ("refused", True)])
def test_a_doubtful_move_is_checked_if_what_the_part_returns_would_end_the_call(outcome, is_checked):
    phone = Phone(bank(verify=flow_of(line("hi", None, ai("bye")), end(outcome=outcome))), data=DATA).play()
    phone.turn("I suppose", path="who.ai_bye", confidence=0.6)
    assert phone.state.step == ("who.hi" if is_checked else "balance")
    assert not is_checked or phone.turn("yes", True).outcome == "unverified"


def test_a_doubtful_move_into_a_parts_own_tool_is_checked():
    verify = flow_of(action("act", "cancel"), end(), tools=[tool("cancel")])
    phone = Phone(bank(line("hi", None, ai("who")), verify=verify), data=DATA).play()
    assert not phone.turn("I suppose", path="ai_who", confidence=0.6).all(effects.CallTool)
    assert phone.turn("yes", True).last(effects.CallTool).name == "cancel"


def test_a_part_can_save_something_after_an_opt_out():
    verify = flow_of(action("act", "save"), end("saved"), tools=[tool("save")])
    flow = flow_of(line("hi"), part(), end(), parts={"verify": verify}, on_request={"opt_out": "who"})
    phone = Phone(flow).play().turn("stop", request="opt_out").tool_answers({}).play()
    assert (phone.heard, phone.outcome) == (["hi.", "saved.", "bye."], "opted_out")


def test_a_retry_brings_a_parts_answers_but_never_proof_of_identity():
    asks = [ask(name, "text", skip_if_answered=True) for name in ("city", "name")]
    proved = rule("balance", "identity.name", "eq", "{recipient_data.name}")
    flow = load(bank(verify=flow_of(*asks, end()), who=WHO | {"paths": [proved, always("sorry")]}))
    earlier = {"identity": {"city": "Leeds", "name": "Maya"}}
    state = engine.begin(flow, channel="chat", data=DATA)
    state, _ = engine.advance(flow, state, inputs.Connected(earlier=earlier))
    assert (state.step, state.values) == ("who.name", {"city": "Leeds"})


def test_an_answer_that_the_outer_flow_holds_against_private_data_is_private_inside():
    proved = rule("balance", "identity.dob", "eq", "{recipient_data.born}")
    who = part("who", proved, always("sorry"), save_as="identity")
    flow = bank(verify=flow_of(ask("dob", "date"), end()), who=who, variables={"born": {"private": True}})
    phone = Phone(flow, data=DATA).play().turn("May 1 1990", "1990-05-01")
    assert (phone.spoke("caller"), phone.state.values) == (["****"], {"identity": {"dob": "****"}})
