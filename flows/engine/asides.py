"""What is owed to the caller before the call goes on from where their turn took it."""

from flows.engine import other_answers, replies, speech
from flows.engine.run import Run
from flows.engine.state import Beside


def say_first(run: Run) -> bool:
    """A refused change, or the answer to a question. False when the call can go straight on."""
    state = run.state
    if state.end.planned or state.end.transferring:
        state.refused, state.question, state.owed = (), "", ()
    if not (state.refused or state.question or state.owed) or not state.then or state.then == "answer":
        return False
    if state.question:
        question, state.question = state.question, ""
        state.visit.tool_rounds, state.visit.beside = 0, Beside(question, state.then)
        replies.write(run, "answer")
        return True
    if state.owed:
        line, state.owed = state.owed, ()
        speech.say(run, line, state.then)
        return True
    # On the way back to its question, a new value is the next answer and no change.
    kept = tuple(given for given in state.refused if other_answers.is_asked_next(run, given))
    if kept == state.refused:
        return False
    state.refused = kept
    speech.say_phrase(run, "cannot_change", state.then)
    return True
