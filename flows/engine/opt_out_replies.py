"""Asking about a doubtful opt-out, and what comes of the caller's reply."""

from dataclasses import replace

from flows.engine import endings, path_choice, requests, speech, turn_order
from flows.engine.inputs import Asked, Reading
from flows.engine.run import Run
from flows.engine.state import Ending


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
    turn_order.take_held(run, replace(doubt.reading, asked=asked), doubt.way)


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
        turn_order.understand(run)
    elif doubt.then in ("end", "hang_up"):
        speech.say_phrase(run, "goodbye", "end", words=speech.NEVER)
    elif doubt.then == "listen" and state.visit.entered and not state.held_words:
        state.then = "speak"
    else:
        state.then = doubt.then
