"""One caller turn, from their words to the path that is taken."""

from flows.engine import (
    check_replies,
    endings,
    turn_order,
)
from flows.engine.inputs import Reading
from flows.engine.run import Run
from flows.engine.state import CallerTurn


def take_turn(run: Run, turn: CallerTurn) -> None:
    """A turn that is already `screened` (keys, digits or silence) needs no model to read it."""
    state = run.state
    state.turn, state.message = turn, turn.text
    state.then = state.listening_since = state.visit.beside = None
    state.checked, state.ruled_out, state.answering = None, None, ""
    state.visit.step_turns += 1
    state.total_turns += 1
    state.moves = 0
    is_late = (limit := endings.time_limit(run)) and run.now >= limit
    if not state.end.planned and (is_late or 0 < run.flow.settings.max_turns < state.total_turns):
        endings.close(run, "goodbye", "time_limit")
    elif check_replies.intercept(run, turn):
        return
    elif turn.screened:
        turn_order.follow_step(run)
    else:
        understand(run)


def add_words(run: Run, text: str, alternatives: tuple[str, ...] = ()) -> None:
    """The caller hadn't finished."""
    if turn_order.join_words(run, text, alternatives):
        understand(run)


def understand(run: Run) -> None:
    check_replies.read(run) if run.state.awaits_yes_or_no else turn_order.understand(run)


def take_reading(run: Run, reading: Reading) -> None:
    state = run.state
    if (words := state.screens.pop(reading.id, None)) is not None:
        turn_order.take_aside(run, words, reading)
    elif state.wait and state.wait.id == reading.id and run.waits_on("read", "decision"):
        step, way = run.step, state.wait.way
        if turn_order.is_the_callers(run, reading, way):
            if state.awaits_yes_or_no:
                check_replies.take(run, reading)
            else:
                turn_order.apply(run, reading, way)
        turn_order.finish(run, step)
