"""`branch`: take a path, without a word."""

from flows.engine import path_choice, ways_out
from flows.engine.run import Run
from flows.engine.steps.behaviour import Behaviour
from flows.spec.steps import BranchStep


def speak(run: Run, step: BranchStep) -> None:
    path_choice.route(run, ways_out.onward(run))


BEHAVIOUR = Behaviour(speak)
