"""Digits that were kept, and turn out to be secret: a card's first half, or a PIN given before its step."""

from dataclasses import replace

from flows.engine.effects import Unsay
from flows.engine.run import Run
from flows.engine.secrets import SHORTEST_ECHO, conceal, mask_echoes
from flows.engine.state import Given


def take_in(run: Run, text: str) -> str:
    """The caller's words as they may be kept. Earlier digits that they give away are masked too."""
    state = run.state
    screened = conceal(run.flow, state, text)
    if screened.completes:
        unsay(run, screened.completes, since=state.pieces_at[-len(screened.completes)])
    if screened.pieces is not state.pieces:
        state.pieces = screened.pieces
        state.pieces_at = (*state.pieces_at, run.now)[-len(state.pieces) :] if state.pieces else ()
    return screened.text


def unsay(run: Run, digits: tuple[str, ...], *, since: float) -> None:
    state = run.state
    long = [each for each in digits if len(each) >= SHORTEST_ECHO]

    def masked(text: str) -> str:
        return mask_echoes(text, digits)

    def masked_answer(given: Given) -> Given:
        return replace(given, words=masked(given.words))

    state.history = tuple(
        (order, replace(said, text=mask_echoes(said.text, digits if said.speaker == "caller" else long)))
        for order, said in state.history
    )
    state.message, state.question = masked(state.message), masked(state.question)
    state.visit.so_far = masked(state.visit.so_far)
    state.held_words = tuple(replace(w, text=masked(w.text), alternatives=()) for w in state.held_words)
    state.screens = {key: replace(w, text=masked(w.text)) for key, w in state.screens.items()}
    # An early answer's words are quoted when it is used, in whichever flow it waits for.
    state.ahead = {step: masked_answer(given) for step, given in state.ahead.items()}
    for known in (state, *state.frames):
        known.given = {name: masked_answer(given) for name, given in known.given.items()}
        known.refused = tuple(map(masked_answer, known.refused))
    if turn := state.turn:
        run.update_turn(text=masked(turn.text), late=masked(turn.late), alternatives=())
    run.emit(Unsay(digits, since))


def unsay_secret(run: Run, secret: str) -> None:
    """People give a PIN before they are asked for it."""
    said = [message.text for _, message in run.state.history if message.speaker == "caller"]
    if len(secret) >= SHORTEST_ECHO and any(mask_echoes(text, [secret]) != text for text in said):
        unsay(run, (secret,), since=0)
