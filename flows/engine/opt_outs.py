"""Words that may be an opt-out get a question. Only a clear no keeps the number off the list."""

from dataclasses import replace

from flows.engine import endings, path_choice, requests, speech, turns
from flows.engine.inputs import Asked, Reading
from flows.engine.run import Run
from flows.engine.state import Doubt, Ending, Wait, Way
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


def come_first(run: Run) -> bool:
    """Before whatever the call would do next. False when there is nothing to ask or to settle."""
    state, doubt = run.state, run.state.doubt
    if not doubt:
        return False
    if state.end.line_closed or state.end.planned == "voicemail" or (doubt.asked and state.end.planned):
        confirm(run, "The call ended before the caller said no.")
        return True
    if doubt.asked and state.then not in ("speak", "welcome"):
        return False
    if not doubt.asked:
        state.doubt = replace(doubt, asked=True, then=state.then, end=state.end, held=state.held_words)
        state.end, state.held_words = Ending(), ()
    state.listening_since = None
    speech.say_phrase(run, "opt_out_check", "listen", words=run.flow.settings.words_to_interrupt)
    return True


def confirm(run: Run, why: str) -> None:
    state, doubt = run.state, run.state.doubt
    assert doubt
    requests.record_opt_out(run, doubt.words)
    if state.end.transferred_to:
        return
    run.update_turn(screened=True)
    endings.stop(run)
    goes_on = bool(doubt.reading and doubt.reading.asked and doubt.reading.asked.goes_on)
    asked = Asked(request="opt_out", reason=f"{why} So it counts as an opt-out.", goes_on=goes_on)
    if not doubt.reading or state.end.planned:
        return requests.grant(run, asked, Reading(id=0))
    # The first words may also hold values, or lead down an urgent path.
    state.turn, state.message, state.answering = doubt.turn, doubt.words, doubt.answering
    state.wait = Wait(on="read", id=doubt.reading.id, way=doubt.way)
    turns.take_reading(run, replace(doubt.reading, asked=asked))


def give_way(run: Run, reading: Reading, is_denied: bool) -> bool:
    """The reply takes an urgent path, and the number is barred unless it also said no."""
    state, doubt = run.state, run.state.doubt
    assert doubt
    if is_denied:
        state.doubt, state.no_opt_out = None, doubt.words
    else:
        requests.record_opt_out(run, doubt.words)
    if path_choice.take_urgent(run, reading):
        return True
    state.doubt = doubt
    return False


def dismiss(run: Run) -> None:
    state, doubt = run.state, run.state.doubt
    assert doubt
    state.doubt, state.no_opt_out, state.turn = None, doubt.words, doubt.turn
    state.end, state.held_words = replace(doubt.end), (*doubt.held, *state.held_words)
    if doubt.turn:
        state.message, state.answering = doubt.words, doubt.answering
        turns.understand(run)
    elif doubt.then in ("end", "hang_up"):
        speech.say_phrase(run, "goodbye", "end", words=speech.NEVER)
    elif doubt.then == "listen" and state.visit.entered and not state.held_words:
        state.then = "speak"
    else:
        state.then = doubt.then


def _record(run: Run, asked: Asked, reading: Reading) -> None:
    reason = f"The words may be an opt-out or something else, so the agent asks. {asked.reason}".strip()
    details = {"confidence": asked.confidence, "measured": asked.measured, "model": reading.model}
    run.record(None, "request", reason, flag="checking", ms=reading.ms, **details)
