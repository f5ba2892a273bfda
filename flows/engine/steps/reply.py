"""`reply`: a model writes the words. `flows.engine.replies` asks for them."""

from flows.engine import replies
from flows.engine.run import Run
from flows.engine.steps.behaviour import Behaviour
from flows.spec.steps import ReplyStep


def speak(run: Run, step: ReplyStep) -> None:
    if step.returns:
        replies.write(run, "closing")
    elif step.ends_as:
        run.state.end.planned = step.ends_as
        replies.write(run, "closing")
    elif step.hands_over:
        run.state.end.transferring = "step"
        replies.write(run, "handover")
    else:
        replies.write(run, "reply")


BEHAVIOUR = Behaviour(speak)
