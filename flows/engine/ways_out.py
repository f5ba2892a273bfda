"""How a step is left or asked again: onward, after an unclear answer, or with none."""

from dataclasses import replace

from flows.engine.inputs import Answer
from flows.engine.run import Run
from flows.engine.state import Given, Way
from flows.engine.words import declines
from flows.spec.graph import action_needing
from flows.spec.steps import AskStep, Step


def onward(run: Run, reason: str = "") -> Way:
    """The way out of a step that moves on. Check sees to it that there is one."""
    return Way(own="all", to=run.flow.following.get(run.state.step), then="trouble", reason=reason)


def after_unclear(run: Run, step: Step, answer: Answer) -> Way:
    state = run.state
    if not answer.declined and (state.question or (state.turn and state.turn.others)):
        _ask_which_half(run, answer)
        reason = "The words were about something else, so the step asks again at no try."
        return Way(own="none", reason=reason)
    state.visit.unclear, state.visit.so_far = state.visit.unclear + 1, ""
    run.update_turn(answer=replace(answer, value=None))
    if answer.declined or declines(state.message):
        return after_giving_up(run, step, "The caller couldn't or wouldn't answer.")
    if state.visit.unclear >= step.most_tries:
        times = {1: "", 2: " twice"}.get(state.visit.unclear, f" {state.visit.unclear} times")
        return after_giving_up(run, step, f"The answer was unclear{times}.")
    state.visit.again = "unclear"
    _ask_which_half(run, answer)
    return Way(own="none", reason="The answer was unclear, so the step asks once more.")


def _ask_which_half(run: Run, answer: Answer) -> None:
    """Asked the bare question, the caller would only say "seven thirty" again."""
    if answer.either_half:
        run.state.visit.again, run.state.visit.so_far = "either_half", run.state.message


def after_giving_up(run: Run, step: Step, why: str) -> Way:
    asked = [run.flow.by_id[read] for read in step.reads_back] or [step]
    names = [name for each in asked for name in each.stores]
    if step.digit_counts:
        run.state.missed_secret = (step.id, run.state.total_turns) if step.is_secret else None
    clear(run, asked)

    action = action_needing(run.flow, step, None if step.reads_back else next(iter(names), None))
    is_required = isinstance(step, AskStep) and step.required
    if is_required or action:
        need = (
            f"The action {action.id} needs it"
            if action and not is_required
            else "The step requires an answer"
        )
        return Way(own="rules", then="unclear", reason=f"{why} {need}, so the call ends.")
    if (confirm := run.state.visit.correcting) and confirm != step.id:
        return Way(own="rules", to=confirm, correcting=confirm, reason=f"{why} The rest is read back.")
    return onward(run, why)


def clear(run: Run, asked: list[Step]) -> None:
    for each in asked:
        for name in each.stores:
            run.forget(name)
        if each.question:
            unanswered = Given(step=each.id, answer=Answer(), words="", asked=True, used=True)
            run.state.given = {**run.state.given, each.question.name: unanswered}
