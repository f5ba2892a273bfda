"""Doubtful opt-outs, `on_request.opt_out`, urgent paths, and calls that come in."""

import pytest

from flows.engine import effects, inputs
from flows.spec import check
from tests.support.stepped_call import Phone, ai, ask, end, flow_of, line, tool

MAYBE = "If I pay today will you stop calling?"
SAVE = {"id": "save", "kind": "action", "tool": "save", "line": "Saving."}
LAWYER = ai("lawyer", urgent=True)


def ring(*steps, channel="voice", rang_us=False, **keys):
    steps = steps or (ask("pay"), line("more"), end(), end("lawyer", outcome="lawyer"))
    return Phone(flow_of(*steps, **keys), channel, rang_us=rang_us).play()


def opts_out(phone, words=MAYBE, answer=None, path=None, request="opt_out", **how):
    phone.hears(words)
    reading = inputs.Reading(
        id=min(phone.state.screens, default=0) or phone.state.wait.id,
        asked=inputs.Asked(request=request, **how),
        answer=inputs.Answer(value=answer),
        choice=inputs.Choice(path=path),
    )
    return phone.send(reading)


def barred(phone):
    return [opt_out.words for opt_out in phone.all(effects.OptOut)]


def test_after_a_clear_no_the_first_words_are_a_turn():
    phone = opts_out(ring(), answer=True, doubtful=True).play()
    assert (phone.heard[-1], phone.state.values, barred(phone)) == ("<opt_out_check>", {}, [])
    asked = phone.hears("No").understands(False).last(effects.Understand)
    assert (asked.text, asked.question, "opt_out" in asked.requests) == (MAYBE, "pay?", False)
    assert (phone.understands(True).play().state.values, barred(phone)) == ({"pay": True}, [])


@pytest.mark.parametrize(
    ("channel", "then"),
    [
        ("voice", lambda phone: phone.turn("Yes", True)),
        ("voice", lambda phone: phone.turn("What?")),
        ("voice", lambda phone: phone.turn("No, just stop calling", False, request="opt_out")),
        ("voice", lambda phone: phone.turn("No", failure="Down.")),
        ("voice", lambda phone: phone.wait(9)),
        ("voice", lambda phone: phone.send(inputs.HungUp())),
        ("voice", lambda phone: phone.send(inputs.Faulted(message="Gone.", fatal=True))),
        ("chat", lambda phone: phone.wait(25 * 3600)),
    ],
)
def test_anything_else_is_an_opt_out(channel, then):
    phone = then(opts_out(ring(channel=channel), doubtful=True).play())
    assert (phone.outcome, barred(phone)) == ("opted_out", [MAYBE])


def test_a_call_that_is_taken_over_asks_again():
    phone = opts_out(ring(), doubtful=True).play().send(inputs.Resumed()).play()
    assert phone.heard[1:] == ["<opt_out_check>"] * 2


@pytest.mark.parametrize(("said", "rest"), [(True, ["<opt_out>"]), (False, ["pay?"])])
def test_doubtful_words_over_the_disclosure_are_asked_about_after_it(said, rest):
    phone = Phone(flow_of({"id": "hi", "kind": "say", "line": "Hi."}, ask("pay"), end()))
    opts_out(phone, doubtful=True).play().turn("Well", said)
    assert (phone.heard, bool(barred(phone))) == (["Hi.", "<opt_out_check>", *rest], said)


def test_doubtful_words_over_the_goodbye_keep_the_call_open():
    phone = opts_out(Phone(flow_of(end(outcome="told"))), doubtful=True).play()
    assert (phone.heard[-1], phone.outcome) == ("<opt_out_check>", None)
    assert (phone.turn("No", False).outcome, barred(phone)) == ("told", [])


def saving(**ending):
    steps = ask("pay"), end(), SAVE, end("gone", **ending), end("lawyer", outcome="lawyer")
    return ring(*steps, tools=[tool("save")], on_request={"opt_out": "save"}, global_paths=[LAWYER])


@pytest.mark.parametrize(("ending", "outcome"), [({}, "opted_out"), ({"outcome": "gone"}, "gone")])
@pytest.mark.parametrize("hangs_up", [False, True])
def test_a_flow_saves_something_once_the_number_is_barred(ending, outcome, hangs_up):
    phone = opts_out(saving(**ending), "Stop calling me")
    kinds = [type(effect) for effect in phone.effects]
    assert kinds.index(effects.OptOut) < kinds.index(effects.CallTool)
    phone = phone.send(inputs.HungUp()) if hangs_up else phone.play()
    phone.tool_answers({}).play()
    assert (phone.heard[1:], phone.outcome) == ([] if hangs_up else ["Saving.", "gone."], outcome)


def test_a_failed_save_still_ends_as_an_opt_out():
    phone = opts_out(saving(), "Stop calling me").play().tool_answers(failure="Down.").play()
    assert (phone.heard[-1], phone.outcome) == ("<opt_out>", "opted_out")


@pytest.mark.parametrize("request_", ["opt_out", "not_now"])
def test_an_urgent_ai_path_goes_in_the_requests_place(request_):
    phone = opts_out(saving(), "I have a lawyer", path="ai_lawyer", request=request_).play()
    assert (phone.outcome, bool(barred(phone))) == ("lawyer", request_ == "opt_out")


def test_words_that_waited_for_a_tool_take_an_urgent_ai_path():
    phone = ring(SAVE, end(), end("lawyer", outcome="lawyer"), tools=[tool("save")], global_paths=[LAWYER])
    phone.hears("I have a lawyer")
    phone.send(inputs.Reading(id=min(phone.state.screens), choice=inputs.Choice(path="ai_lawyer")))
    assert phone.tool_answers({}).play().outcome == "lawyer"


def test_nothing_may_listen_after_an_opt_out():
    report = check(flow_of({"id": "hi", "kind": "say"}, ask("why"), end(), on_request={"opt_out": "hi"}))
    assert 'leads to "why", which listens' in str(report.errors[0])


@pytest.mark.parametrize(("rang_us", "heard"), [(True, ["<opt_out_noted>", "more."]), (False, ["<opt_out>"])])
def test_someone_who_rang_us_is_still_helped_after_an_opt_out(rang_us, heard):
    phone = ring(line("menu", None, ai("more")), line("more"), rang_us=rang_us)
    opts_out(phone, "Stop the calls. And I need a visit", path="ai_more", goes_on=True).play()
    assert (phone.heard[1:], len(barred(phone))) == (heard, 1)


@pytest.mark.parametrize(("on_request", "step"), [({}, "pay"), ({"not_now": "more"}, "more")])
def test_on_a_call_that_came_in_not_now_needs_a_step(on_request, step):
    phone = ring(rang_us=True, on_request=on_request).turn("I'm busy", request="not_now")
    assert (phone.state.step, phone.outcome) == (step, None)


@pytest.mark.parametrize(
    ("request_", "goes_on", "heard"),
    [("person", True, "more."), ("person", False, "<no_person>"), ("opt_out", True, "<opt_out_check>")],
)
def test_the_answer_to_a_text_question_is_that_answer_first(request_, goes_on, heard):
    phone = ring(ask("message", "text"), line("more"))
    assert opts_out(phone, "Words", "Words", request=request_, goes_on=goes_on).play().heard[-1] == heard


@pytest.mark.parametrize(("said", "bars"), [(None, [MAYBE]), (True, [MAYBE]), (False, [])])
def test_a_reply_to_the_question_can_take_an_urgent_path(said, bars):
    phone = opts_out(ring(global_paths=[LAWYER]), doubtful=True).play()
    phone.turn("Talk to my lawyer", said, path="ai_lawyer")
    assert (phone.moves, barred(phone)) == ([("lawyer", "ai")], bars)
