"""What each kind of step does on a call: one module for each, in one table."""

from typing import Any

from flows.engine import other_answers
from flows.engine.run import Run
from flows.engine.steps import (
    action,
    ask,
    branch,
    confirm,
    end,
    keypad,
    line,
    part,
    reply,
    say,
    send,
    set,
    transfer,
)
from flows.engine.steps.behaviour import Behaviour

BEHAVIOURS: dict[str, Behaviour[Any]] = {
    "reply": reply.BEHAVIOUR,
    "line": line.BEHAVIOUR,
    "say": say.BEHAVIOUR,
    "ask": ask.BEHAVIOUR,
    "confirm": confirm.BEHAVIOUR,
    "keypad": keypad.BEHAVIOUR,
    "branch": branch.BEHAVIOUR,
    "set": set.BEHAVIOUR,
    "action": action.BEHAVIOUR,
    "send": send.BEHAVIOUR,
    "part": part.BEHAVIOUR,
    "transfer": transfer.BEHAVIOUR,
    "end": end.BEHAVIOUR,
}


def behaviour(run: Run) -> Behaviour[Any]:
    return BEHAVIOURS[run.step.kind]


def speak(run: Run) -> None:
    state = run.state
    state.visit.entered, state.turn, state.visit.keys, state.visit.tool_rounds = True, None, "", 0
    other_answers.take_held(run)
    behaviour(run).speak(run, run.step)
