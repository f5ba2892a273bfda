"""`end`: say the last line, and hang up."""

from flows.engine import speech
from flows.engine.effects import OptOut
from flows.engine.run import Run
from flows.engine.steps.behaviour import Behaviour
from flows.spec.steps import EndStep


def speak(run: Run, step: EndStep) -> None:
    if not step.returns:
        run.state.end.planned = step.outcome
    if step.do_not_call and not run.state.opted_out:
        run.state.opted_out = True
        run.emit(OptOut(f"The call ended at the step {step.title or step.id}."))
        run.note("barred", "The step put the caller on the do-not-call list.")
    speech.say_line(run, step.line, "end")


BEHAVIOUR = Behaviour(speak)
