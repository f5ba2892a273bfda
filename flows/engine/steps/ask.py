"""`ask`, and what it shares with `confirm` and `keypad`: asking once more, then giving up."""

from dataclasses import replace
from typing import Any

from flows.engine import answers, other_answers, path_choice, speech
from flows.engine.inputs import Answer
from flows.engine.run import Run
from flows.engine.state import CallerTurn, Given, Way
from flows.engine.steps.behaviour import Behaviour
from flows.engine.words import declines
from flows.spec.graph import action_needing
from flows.spec.limits import TURN_CHARACTERS
from flows.spec.steps import AskStep, Step
from flows.spec.value_types import as_text

PARTS = 6  # of one answer: a code may come a letter or two at a time


def speak(run: Run, step: AskStep) -> None:
    state, name = run.state, step.answer.name
    given = other_answers.waiting(run)
    state.refused = tuple(each for each in state.refused if answers.name_of(run, each) != name)
    if not given:
        return speech.say_line(run, step.line, "listen")
    told = f"The caller had said “{given.words[:300]}”, so the question isn't asked."
    state.turn = CallerTurn(
        text=given.words,
        screened=True,
        earlier=True,
        others={step.id: told if given.words else given.answer.reason},
    )
    # Each is used once, so no run of them is a circle.
    state.visit.heard, state.moves = True, 0
    if step.paths:
        state.message = given.words
    _take(run, step, given)


def answered(run: Run, step: AskStep, answer: Answer) -> None:
    if given := open_answer(run, step, answer) or other_answers.waiting(run):
        _take(run, step, given)
    elif answer.partial and run.state.visit.parts < PARTS:
        run.state.visit.so_far = answers.words_so_far(run)[-TURN_CHARACTERS:]
        run.state.visit.parts += 1
        reason = "The words are only the start of an answer, so the step waits for the rest."
        path_choice.route(run, Way(own="none", then="go_on", reason=reason))
    else:
        unclear(run, step, answer)


def open_answer(run: Run, step: AskStep, answer: Answer) -> Given | None:
    """What this turn gives the open question, if anything."""
    words = answers.words_so_far(run)
    if (value := answers.accept(run, step, answer, words)) is None:
        return None
    return Given(
        step=step.id, answer=replace(answer, value=value), words=words, visit=run.state.visit.arrived
    )


def _take(run: Run, step: AskStep, given: Given) -> None:
    answers.keep(run, replace(given, step=step.id, asked=True, used=True))
    value = run.state.values[step.answer.name]
    _show(run, step.answer.name, given.answer)
    if confirm := run.state.visit.correcting:
        reason = "The answer was corrected, so it is read back."
        return path_choice.route(run, Way(own="none", to=confirm, correcting=confirm, reason=reason))
    path_choice.route(run, path_choice.onward(run, f"The answer is “{as_text(value)[:200]}”."))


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
    state = run.state
    if not answer.declined and (state.question or (state.turn and state.turn.others)):
        reason = "The words were about something else, so the step asks again at no try."
        return path_choice.route(run, Way(own="none", reason=reason))
    state.visit.unclear, state.visit.so_far = state.visit.unclear + 1, ""
    run.update_turn(answer=replace(answer, value=None))
    if answer.declined or declines(state.message):
        give_up(run, step, "The caller couldn't or wouldn't answer.")
    elif state.visit.unclear > 1:
        give_up(run, step, "The answer was unclear twice.")
    else:
        path_choice.route(run, Way(own="none", reason="The answer was unclear, so the step asks once more."))


def give_up(run: Run, step: Step, why: str) -> None:
    asked = [run.flow.by_id[read] for read in step.reads_back] or [step]
    names = [name for each in asked for name in each.stores]
    if step.digit_counts:
        run.state.missed_secret = (step.id, run.state.total_turns) if step.is_secret else None
    for name in names:
        run.forget(name)
    for each in asked:
        if each.question:
            unanswered = Given(step=each.id, answer=Answer(), words="", asked=True, used=True)
            run.state.given = {**run.state.given, each.question.name: unanswered}

    action = action_needing(run.flow, step, None if step.reads_back else next(iter(names), None))
    if isinstance(step, AskStep) and step.required:
        way = Way(own="rules", then="unclear", reason=f"{why} The step requires an answer, so the call ends.")
    elif action:
        way = Way(
            own="rules", then="unclear", reason=f"{why} The action {action.id} needs it, so the call ends."
        )
    elif (confirm := run.state.visit.correcting) and confirm != step.id:
        way = Way(own="rules", to=confirm, correcting=confirm, reason=f"{why} The rest is read back.")
    else:
        way = path_choice.onward(run, why)
    path_choice.route(run, way)


BEHAVIOUR = Behaviour(speak, answered)
