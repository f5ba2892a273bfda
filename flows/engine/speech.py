"""Starting, finishing and cutting short what the agent says."""

from collections.abc import Iterable

from flows.engine import veil
from flows.engine.effects import Drop, Message, Said, Speak
from flows.engine.promises import in_words
from flows.engine.run import Run
from flows.engine.state import Speech, Then
from flows.spec.base import Spoken
from flows.spec.phrases import Phrase
from flows.spec.steps import SayStep, SpeakingStep
from flows.spec.text import Piece, pieces, shown

NEVER = 0  # as words to interrupt


def is_disclosure(run: Run) -> bool:
    step, flow = run.step, run.flow
    unset = isinstance(step, SayStep) and step.words_to_interrupt is None
    return unset and flow.has_questions and step.id == run.root.opening_step


def words_to_interrupt(run: Run) -> int:
    step, settings = run.step, run.flow.settings
    own = step.words_to_interrupt if isinstance(step, SpeakingStep) else None
    if run.state.end.opting_out or (step.ends_as and not settings.talk_over_closing):
        return NEVER
    if run.state.visit.talked_over or is_disclosure(run) or (step.hands_over and own is None):
        return NEVER
    return settings.words_to_interrupt if own is None else own


def worded(run: Run, spoken: Spoken) -> tuple[Piece, ...]:
    return in_words(run, pieces(run.flow.wording(spoken, run.state.language), run.scope("line")))


def say(
    run: Run, line: Iterable[Piece], then: Then, *, words: int | None = None, is_the_steps: bool = False
) -> None:
    state, line = run.state, tuple(line)
    state.then = then
    line = veil.marked(state, line) if state.hidden else line
    if state.end.line_closed or not any(piece.text.strip() for piece in line):
        state.visit.heard = state.visit.heard or is_the_steps
        return
    state.speech = Speech(
        id=run.next_id(),
        at=run.now,
        cause=state.cause,
        words_to_interrupt=words_to_interrupt(run) if words is None else words,
        pieces=line,
        is_the_steps=is_the_steps,
    )
    run.emit(Speak(id=state.speech.id, pieces=line, language=state.language))


def say_line(run: Run, line: Spoken, then: Then) -> None:
    say(run, worded(run, line), then, is_the_steps=True)


def say_phrase(run: Run, name: Phrase, then: Then, *, words: int | None = None) -> None:
    say(run, worded(run, run.flow.phrase(name, run.state.language)), then, words=words)


def finish(run: Run) -> None:
    if speech := run.state.speech:
        run.state.visit.heard = run.state.visit.heard or speech.is_the_steps
        _close(run, speech, shown(speech.pieces), cut=False)


def cut(run: Run) -> None:
    if speech := run.state.speech:
        run.emit(Drop(speech.id))
        _close(run, speech, veil.shown_start(speech.pieces, run.played), cut=True)


def _close(run: Run, speech: Speech, text: str, *, cut: bool) -> None:
    state = run.state
    state.speech, state.last_words_to_interrupt, run.played = None, speech.words_to_interrupt, ""
    if text := text.strip():
        run.remember(speech.id, Message(speaker="agent", text=text))
        run.emit(
            Said(
                id=speech.id,
                at=speech.at,
                step=state.step,
                cause=speech.cause,
                speaker="agent",
                text=text,
                cut=cut,
                passages=speech.passages,
            )
        )
