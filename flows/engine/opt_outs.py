"""Words that may be an opt-out get a question. Only a clear no keeps the number off the list."""

from dataclasses import replace

from flows.engine.inputs import Asked, Reading
from flows.engine.run import Run
from flows.engine.state import Doubt, Way
from flows.engine.understand import last_question

SILENCE = 8  # seconds, in a flow that never asks whether the caller is still there


def is_doubtful(run: Run, asked: Asked) -> bool:
    return asked.request == "opt_out" and asked.doubtful and run.state.edition > 1


def of_turn(run: Run, asked: Asked, reading: Reading, way: Way | None) -> None:
    """Nothing of the turn is applied until the caller has said what they meant."""
    state, turn = run.state, run.state.turn
    assert turn
    _record(run, asked, reading)
    state.doubt = Doubt(
        words=turn.text,
        turn=turn,
        reading=replace(reading, asked=asked),
        way=way,
        answering=last_question(run),
    )
    state.turn, state.then = None, "listen"


def of_aside(run: Run, words: str, asked: Asked, reading: Reading) -> None:
    """The question waits for the line or the tool that is under way."""
    state = run.state
    if state.doubt or words == state.no_opt_out:
        return
    _record(run, asked, reading)
    state.doubt = Doubt(words=words)
    if not (state.then or state.wait):
        state.then = "listen"


def _record(run: Run, asked: Asked, reading: Reading) -> None:
    reason = f"The words may be an opt-out or something else, so the agent asks. {asked.reason}".strip()
    details = {"confidence": asked.confidence, "measured": asked.measured, "model": reading.model}
    run.record(None, "request", reason, flag="checking", ms=reading.ms, **details)
