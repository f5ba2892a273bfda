"""What the caller says to a check: a yes takes the move, a no rules it out, and the rest is a new turn."""

from dataclasses import replace
from typing import Literal

from flows.engine import (
    answers,
    opt_out_replies,
    other_answers,
    path_choice,
    requests,
    steps,
    turn_order,
)
from flows.engine.inputs import Answer, Choice, Reading
from flows.engine.run import Run
from flows.engine.screener_words import only_returns
from flows.engine.state import CallerTurn, Check, Wait
from flows.engine.understand import ask_model, open_requests, screen
from flows.engine.words import is_only_a_no
from flows.spec.fields import Field
from flows.spec.flow import Request

YES_OR_NO = Field(name="answer", type="yes_no", meaning="The caller's yes or no to the agent's last question")
CLEAR = 0.7  # a yes or a no that is less sure than this settles nothing
KEEP_THE_CHECK = ("repeat", "wait", "language")


def intercept(run: Run, turn: CallerTurn) -> bool:
    """Deal with a turn that needs no reading as a yes or no. False when it is still to be taken."""
    state = run.state
    if not state.awaits_yes_or_no:
        if state.check:
            _drop(run, state.check)
        return False
    waited = state.visit.waited if state.check and not state.doubt else None
    if turn.early or waited == "someone" or (waited and only_returns(turn.text)):
        screen(run, turn.text, state.cause)
        state.turn, state.then, state.visit.waited = None, "speak", None
    elif turn.screened and state.doubt and state.doubt.asked:
        opt_out_replies.confirm(run, "The caller didn't say no.")
    else:
        if turn.screened and state.check:
            _drop(run, state.check)
        return False
    return True


def read(run: Run) -> None:
    is_opt_out = run.state.doubt and run.state.doubt.asked
    others = () if is_opt_out else other_answers.questions(run, besides=_checked_name(run))
    wanted: tuple[Request, ...] = ("opt_out",) if is_opt_out else open_requests(run)
    urgent = path_choice.urgent_to_decide(run)
    paths = urgent | {"path_can_wait": True} if urgent else {}
    asked = ask_model(run, run.state.message, wanted, answer=YES_OR_NO, others=others, **paths)
    run.state.wait = Wait(on="read", id=asked)


def take(run: Run, reading: Reading) -> None:
    state, asked = run.state, reading.asked
    answer = reading.answer or Answer()
    said = answer.value if isinstance(answer.value, bool) and answer.confidence >= CLEAR else None
    opts_out = bool(asked and asked.request == "opt_out")
    if state.doubt and state.doubt.asked:
        state.visit.step_turns -= 1
        is_denied = said is False and not (asked and opts_out and not asked.doubtful)
        if path_choice.urgent_pick(run, reading) and opt_out_replies.give_way(run, reading, is_denied):
            return
        if is_denied:
            _record(run, reading, "The caller said no, so it wasn't an opt-out.", "denied")
            return opt_out_replies.dismiss(run)
        return opt_out_replies.confirm(run, "The caller said yes." if said else "The caller didn't say no.")

    check = state.check
    assert check
    if not opts_out and path_choice.take_urgent(run, reading):
        return
    if asked and asked.request in KEEP_THE_CHECK and asked.request in open_requests(run):
        state.language = requests.find_language(run.flow, reading.language) or state.language
        return requests.grant(run, asked, reading)
    if said is None or (asked and asked.request != "question" and asked.request in open_requests(run)):
        return _as_new_turn(run, check)
    state.check, state.held_words = None, (*check.held, *state.held_words)
    if check.reading and (said or is_only_a_no(state.message)):
        return _after_change(run, check, reading, said)
    if said:
        return _yes(run, check, reading)
    _record(run, reading, "The caller said no to the check.", "denied", check.move.path)
    state.ruled_out = None if check.given else check.move.path
    # "No, I want to move it" has more to say. But where it would pass for an answer, the step asks afresh.
    if check.reading or (not is_only_a_no(state.message) and run.step.expects not in ("yes_no", "text")):
        return _as_new_turn(run, replace(check, held=()))
    _return_to(run, check, "no", reading)
    if way := other_answers.way_after_change(run):
        path_choice.route(run, way, Reading(id=0, choice=Choice()))
    elif check.given:
        run.update_turn(earlier=True)  # The global paths have had their chance.
        _as_unclear(run, replace(check.given.answer, reason="The caller said that it was wrong."))
    else:
        ruled_out = Choice(reason=f"The path to {check.move.to} is ruled out.")
        path_choice.route(run, check.way, Reading(id=0, choice=ruled_out))


def _yes(run: Run, check: Check, reading: Reading) -> None:
    state, move, words = run.state, check.move, run.state.message
    _return_to(run, check, "yes", reading)
    if "question" in open_requests(run):
        state.question = reading.question or (
            words if reading.asked and reading.asked.request == "question" else ""
        )
    assert reading.answer
    sure = reading.answer.confidence
    if given := check.given:
        answer = replace(given.answer, confidence=sure, reason="The caller confirmed it.")
        answers.keep(run, replace(given, answer=answer))
        run.update_turn(answer=replace(answer, value=state.values[answers.name_of(run, given)]))
    if way := other_answers.way_after_change(run):
        return path_choice.route(run, way, Reading(id=0, choice=Choice()))
    move = replace(move, reason=f"The caller said yes to the check. {move.reason}")
    path_choice.make(run, move, {"flag": "confirmed", "confidence": sure, "ms": reading.ms})


def _after_change(run: Run, check: Check, reading: Reading, said: bool) -> None:
    given, first = check.given, check.reading
    assert given and first and reading.answer
    _record(
        run,
        reading,
        f"The caller said {'yes' if said else 'no'} to the check.",
        "confirmed" if said else "denied",
    )
    _return_to(run, check, "yes" if said else "no", replace(reading, others={}))
    first = turn_order.without(first, given)
    if said:
        sure = replace(given.answer, confidence=reading.answer.confidence)
        first = replace(first, others={**first.others, given.step: sure})
    else:
        run.update_turn(others={given.step: "The new value was misheard, so the old one stays."})
    turn_order.take_again(run, first)


def _return_to(run: Run, check: Check, said: Literal["yes", "no"], reading: Reading) -> None:
    """The call as it was when the doubt arose, but for what the reply gave other questions."""
    state, words, name = run.state, run.state.message, _checked_name(run)
    state.step, state.visit, state.turn = check.step, replace(check.visit), check.turn
    state.message, state.answering, state.checked = check.message, check.answering, said
    other_answers.store(run, reading.others, words, besides=name)


def _checked_name(run: Run) -> str | None:
    return run.step.question.name if run.step.question else None


def _as_new_turn(run: Run, check: Check) -> None:
    _drop(run, check)
    if run.step.listens or not run.state.visit.entered or not run.step.speaks:
        turn_order.understand(run)
    else:
        # A step that has acted mustn't be entered again, so its paths are decided anew.
        path_choice.ask_for_decision(run, check.way, open_requests(run))


def _drop(run: Run, check: Check) -> None:
    state = run.state
    state.check, state.answering, state.held_words = None, check.answering, (*check.held, *state.held_words)


def _record(run: Run, reading: Reading, reason: str, flag: str, path: str | None = None) -> None:
    assert reading.answer
    run.record(
        None, "stay", reason, flag=flag, path=path, confidence=reading.answer.confidence, ms=reading.ms
    )


def _as_unclear(run: Run, answer: Answer) -> None:
    if answered := steps.behaviour(run).answered:
        answered(run, run.step, replace(answer, value=None))
