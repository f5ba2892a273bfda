"""`ask`, and what it shares with `confirm` and `keypad`: asking again, then giving up."""

from dataclasses import replace
from typing import Any

from flows.engine import answer_limits, answers, offers, other_answers, path_choice, speech, ways_out
from flows.engine.inputs import Answer
from flows.engine.run import Run
from flows.engine.state import CallerTurn, Given, Way
from flows.engine.steps.behaviour import Behaviour
from flows.spec.answer_limits import Limit
from flows.spec.limits import TURN_CHARACTERS
from flows.spec.phrases import built_in
from flows.spec.steps import AskStep, Step
from flows.spec.text import Piece, fill_field, said
from flows.spec.value_types import as_text

PARTS = 6  # of one answer: a code may come a letter or two at a time


def speak(run: Run, step: AskStep) -> None:
    state, name = run.state, step.answer.name
    given = other_answers.waiting(run)
    state.refused = tuple(each for each in state.refused if answers.name_of(run, each) != name)
    if not given:
        return _ask(run, step)
    told = f"The caller had said “{given.words[:300]}”, so the question isn't asked."
    state.turn = CallerTurn(
        text=given.words,
        screened=True,
        earlier=True,
        others={step.id: told if given.words else given.answer.reason},
    )
    # Each is used once, so no run of them is a circle.
    state.visit.heard, state.visit.step_turns, state.moves = True, 1, 0
    state.message = given.words or as_text(given.answer.value)
    _take(run, step, given)


def _ask(run: Run, step: AskStep) -> None:
    state, visit, name = run.state, run.state.visit, step.answer.name
    if step.answer.source and not fill_field(step.answer, run.scope("line")).options:
        return _nothing_to_offer(run, step)
    if (early := state.given.get(name)) and not early.asked and early.step == step.id:
        # It came early, and the limits or the list have ruled it out since.
        answers.take_back(run, name)
    again, broken, visit.again, visit.broken = visit.again, visit.broken, None, ()
    lines = {"unclear": step.retry_line, "either_half": step.retry_line, "invalid": step.invalid_line}
    own = lines.get(again or "", "")
    line = own if run.flow.wording(own, state.language).strip() else step.line
    if broken and line is not own:
        return speech.say(run, broken, "listen", is_the_steps=True)
    if offers.are_in(run, line):
        offers.lay_out(run, step)
    if again not in ("none_left", "either_half") or line is own:
        return speech.say_line(run, line, "listen")
    first = Piece(built_in(again, state.language, *run.flow.languages) + " ")
    speech.say(run, (first, *speech.worded(run, line)), "listen", is_the_steps=True)


def _nothing_to_offer(run: Run, step: AskStep) -> None:
    source = step.answer.source
    if run.scope().resolve(source)[0] not in (None, []):
        run.note("fault", f'{source} isn\'t a list, or none of its items has what the "label" names.')
    why = f"{source} has nothing to choose from, so nothing is asked."
    if step.required or run.state.visit.correcting:
        return give_up(run, step, why)
    ways_out.clear(run, [step])
    path_choice.route(run, ways_out.onward(run, why))


def answered(run: Run, step: AskStep, answer: Answer) -> None:
    if given := open_answer(run, step, answer) or other_answers.waiting(run):
        _take(run, step, given)
    elif limit := answers.limit_broken(run, step, answers.read(run, step, answer, answers.words_so_far(run))):
        _outside(run, step, limit)
    elif offers.wants_more(run, answer):
        run.state.question = ""  # The choices answer it.
        path_choice.route(run, Way(own="none", reason=offers.go_on(run, step)))
    elif answer.partial and run.state.visit.parts < PARTS:
        run.state.visit.so_far = answers.words_so_far(run)[-TURN_CHARACTERS:]
        run.state.visit.parts += 1
        reason = "The words are only the start of an answer, so the step waits for the rest."
        path_choice.route(run, Way(own="none", then="go_on", reason=reason))
    else:
        unclear(run, step, answer)


def _outside(run: Run, step: AskStep, limit: Limit) -> None:
    visit, why = run.state.visit, f"The answer {answer_limits.why(limit)}"
    line = answer_limits.refuse(run, step.answer, limit, "give_another")
    visit.unclear, visit.so_far = visit.unclear + 1, ""
    if visit.unclear >= step.tries:
        return give_up(run, step, f"{why}, and no try is left.")
    visit.again, visit.broken = "invalid", line
    path_choice.route(run, Way(own="none", reason=f"{why}, so the step asks again."))


def open_answer(run: Run, step: AskStep, answer: Answer) -> Given | None:
    """What this turn gives the open question, if anything."""
    given = answers.accept(run, step, answer, answers.words_so_far(run))
    return given and replace(given, visit=run.state.visit.arrived)


def _take(run: Run, step: AskStep, given: Given) -> None:
    answers.keep(run, replace(given, step=step.id, asked=True, used=True))
    value = said(step.answer.name, run.scope()).text
    is_early = run.state.turn and run.state.turn.earlier
    _show(run, step.answer.name, replace(given.answer, words=given.words if is_early else ""))
    if confirm := run.state.visit.correcting:
        reason = "The answer was corrected, so it is read back."
        return path_choice.route(run, Way(own="none", to=confirm, correcting=confirm, reason=reason))
    path_choice.route(run, ways_out.onward(run, f"The answer is “{value[:200]}”."))


def keep(run: Run, name: str, value: Any, answer: Answer, *, masked: str | None = None) -> None:
    run.store(name, value, masked=masked)
    _show(run, name, answer)


def _show(run: Run, name: str, answer: Answer) -> None:
    if not run.state.gathered_keys:
        run.state.loose_keys = None
    shown = run.state.values[name]
    run.update_turn(
        answer=replace(answer, value=shown),
        collected={**(turn.collected if (turn := run.state.turn) else {}), name: shown},
    )


def unclear(run: Run, step: Step, answer: Answer) -> None:
    path_choice.route(run, ways_out.after_unclear(run, step, answer))


def give_up(run: Run, step: Step, why: str) -> None:
    path_choice.route(run, ways_out.after_giving_up(run, step, why))


BEHAVIOUR = Behaviour(speak, answered)
