"""What may be shown or kept of a call that has private values. `flows.engine.private` applies it to a turn.

As with secret digits, `state.values` holds the masked form of a value, and the true one is set apart.
"""

from collections.abc import Iterable
from typing import Any

from flows.engine import echoes
from flows.engine.state import State
from flows.engine.words import is_yes_or_no
from flows.spec import masks
from flows.spec.fields import Field
from flows.spec.flow import Flow
from flows.spec.masks import MASK
from flows.spec.text import Piece

IN_FIGURES = ("number", "money", "date", "time", "phone")
LINES = 12  # of the caller's private words, which a reason may yet quote
TELLING = 8  # characters: shorter words are masked only where they are quoted


def watch_for(state: State, values: Iterable[Any]) -> None:
    """From here on, these are masked wherever they come again."""
    if new := [each for value in values for each in echoes.scalars(value) if each not in state.hidden]:
        state.hidden = tuple(dict.fromkeys((*state.hidden, *new[: echoes.MOST // 2])))[-echoes.MOST :]


def shown_value(flow: Flow, state: State, name: str, true: Any, shown: Any) -> Any:
    """A value that is being stored, as it may be shown."""
    names, taken = masks.below(flow.private_names, name), [true] if shown == MASK else []
    names |= {""} if masks.is_under(name, flow.private_names) else set()
    masks.masked(true, names, taken)
    watch_for(state, taken)
    shown = masks.masked(shown, names)
    # An amount that the caller names is no echo of a balance that happens to equal it.
    return (
        shown
        if name in flow.given_names and isinstance(shown, int | float)
        else echoes.hide(shown, state.hidden)
    )


def shown_answer(flow: Flow, hidden: tuple[Any, ...], root: str, answer: Any) -> tuple[Any, tuple[Any, ...]]:
    """A tool's answer or an event's data as it may be shown, and all that is watched for with it."""
    taken: list[Any] = []
    answer = masks.masked(
        answer, masks.below(flow.private_names, root) if root else flow.private_names, taken
    )
    hidden = tuple(dict.fromkeys((*hidden, *list(echoes.scalars(taken))[: echoes.MOST])))
    return echoes.hide(answer, hidden), hidden


def asked_privately(flow: Flow, step_id: str) -> list[Field]:
    """The private fields that this step asks for, or reads back."""
    step, names = flow.by_id[step_id], flow.at(step_id).private_names
    asks = [flow.by_id[read] for read in step.reads_back] or [step]
    if step.digit_counts:
        return [
            Field(name=name, type="number") for name in step.stores if name in names and not step.is_secret
        ]
    return [ask.question for ask in asks if ask.question and ask.question.name in names]


def may_hold_an_answer(flow: Flow, state: State, text: str) -> bool:
    """Whether these words are masked whole. A wrong or unclear try is as private as the right one."""
    fields = asked_privately(flow, state.step)
    if not fields or ((flow.by_id[state.step].reads_back or state.awaits_yes_or_no) and is_yes_or_no(text)):
        return False
    if state.takeover and state.takeover.has_written:
        return echoes.has_figures(text)
    return any(field.type not in IN_FIGURES for field in fields) or echoes.has_figures(text)


def callers_line(flow: Flow, state: State, text: str) -> str:
    return MASK if may_hold_an_answer(flow, state, text) else echoes.hide(text, state.hidden)


def take_line(flow: Flow, state: State, text: str) -> str:
    """The caller's words for the transcript."""
    note_words(state, text, are_private=may_hold_an_answer(flow, state, text))
    return callers_line(flow, state, text)


def shown_extras(flow: Flow, state: State) -> dict[str, Any]:
    """Those of the engine's own values that hold something private, masked."""
    keys = {key for step in flow.steps for key in getattr(step, "private", ())} if state.error else ()
    pairs = {
        "_message": (state.message, shown_text(state, state.message)),
        "_result": (state.result, echoes.hide(state.result, state.hidden)),
        "_error": (state.error, echoes.hide(masks.masked(state.error, keys), state.hidden)),
    }
    return {name: shown for name, (true, shown) in pairs.items() if shown != true}


def note_words(state: State, text: str, *, are_private: bool) -> None:
    others = tuple(each for each in state.private_words if each != text)
    state.private_words = (*others, text)[-LINES:] if are_private and text != MASK else others


def shown_text(state: State, text: str) -> str:
    """Words that may quote the caller, or name a private value."""
    if text in state.private_words:
        return MASK
    for words in state.private_words:
        text = text.replace(words, MASK) if len(words) >= TELLING else text
        for quoted in (words, words[:200], words[:300]):
            text = text.replace(f"“{quoted}”", f"“{MASK}”")
    return echoes.hide(text, state.hidden)


def marked(state: State, line: tuple[Piece, ...]) -> tuple[Piece, ...]:
    """A line in which each piece that holds a private value says so."""
    return tuple(
        piece._replace(private=True) if echoes.hide(piece.text, state.hidden) != piece.text else piece
        for piece in line
    )


def shown_start(line: tuple[Piece, ...], played: str) -> str:
    """As much of a line as was played, masked."""
    if not any(piece.private for piece in line):
        return played
    whole = "".join(piece.text for piece in line)
    left, said = len(played) + len(whole) - len(whole.lstrip()), []
    for piece in line:
        if left > 0:
            said.append(MASK if piece.private else piece.text[:left])
        left -= len(piece.text)
    return "".join(said)
