"""`set`: work values out without a word, then move on."""

from flows.engine import worked_out
from flows.engine.run import Run
from flows.engine.steps.action import route_error
from flows.engine.steps.behaviour import Behaviour
from flows.spec.steps import SetStep


def speak(run: Run, step: SetStep) -> None:
    visit = run.state.visit
    # Once a visit, though a caller may ask to hear the step again: a count must not go up twice.
    if not visit.heard and not worked_out.work_out(run, step):
        return route_error(run, "A value couldn't be worked out")
    visit.heard, run.state.then = True, "move_on"


BEHAVIOUR: Behaviour[SetStep] = Behaviour(speak)
