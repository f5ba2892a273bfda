"""Digits that were kept, and turn out to be secret: a card's first half, or a PIN given before its step."""

from dataclasses import replace

from flows.engine.effects import Unsay
from flows.engine.run import Run
from flows.engine.secrets import SHORTEST_ECHO, conceal, mask_echoes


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
    state.history = tuple(
        (order, replace(said, text=mask_echoes(said.text, digits if said.speaker == "caller" else long)))
        for order, said in state.history
    )
    state.message = mask_echoes(state.message, digits)
    state.held_words = tuple(
        replace(held, text=mask_echoes(held.text, digits), alternatives=()) for held in state.held_words
    )
    state.screens = {key: replace(w, text=mask_echoes(w.text, digits)) for key, w in state.screens.items()}
    state.given = {name: replace(g, words=mask_echoes(g.words, digits)) for name, g in state.given.items()}
    state.refused = tuple(replace(given, words=mask_echoes(given.words, digits)) for given in state.refused)
    state.visit.so_far = mask_echoes(state.visit.so_far, digits)
    state.question = mask_echoes(state.question, digits)
    if turn := state.turn:
        run.update_turn(
            text=mask_echoes(turn.text, digits), late=mask_echoes(turn.late, digits), alternatives=()
        )
    run.emit(Unsay(digits, since))


def unsay_secret(run: Run, secret: str) -> None:
    """People give a PIN before they are asked for it."""
    said = [message.text for _, message in run.state.history if message.speaker == "caller"]
    if len(secret) >= SHORTEST_ECHO and any(mask_echoes(text, [secret]) != text for text in said):
        unsay(run, (secret,), since=0)
