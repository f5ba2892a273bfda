"""Turn-taking: whether words or a key interrupt, wait, join the turn under way or decide nothing."""

from dataclasses import replace

from flows.engine import endings, loose_keys, other_answers, path_choice, screeners, speech, steps, turns
from flows.engine.digits import read_digits
from flows.engine.inputs import Heard, Pressed, Reading, Talking
from flows.engine.mask_history import take_in
from flows.engine.run import Run
from flows.engine.screener_words import only_returns
from flows.engine.secrets import (
    LONGEST_PHONE,
    alternatives_of,
    conceal,
    gathers_key,
    hides_digits,
    unfinished,
)
from flows.engine.state import CallerTurn, HeldWords
from flows.engine.understand import drop_turn, screen
from flows.engine.words import interrupts, only_listens
from flows.spec.limits import TURN_CHARACTERS
from flows.spec.masks import MASK

# Words this short don't unsettle a decision that is under way.
FEW_WORDS = 2


def talking(run: Run, words: Talking) -> None:
    state = run.state
    # These go into the transcript if the line drops, perhaps in the middle of a card number.
    so_far = unfinished(state, words.text.strip()[:TURN_CHARACTERS], longer_than=LONGEST_PHONE)
    state.talking = conceal(run.flow, state, so_far).text
    if state.speech and _interrupts(run, state.talking, state.speech.words_to_interrupt, so_far=True):
        speech.cut(run)
        state.has_floor = True


def heard(run: Run, words: Heard) -> None:
    state = run.state
    had_floor, so_far = state.has_floor, state.talking
    state.talking, state.has_floor = None, False
    if run.waits_on("last_words"):
        state.wait = None
    raw = words.text.strip()[:TURN_CHARACTERS] or (so_far if had_floor else "")
    if not raw:
        return
    words = replace(words, alternatives=alternatives_of(run.flow, state, words))
    text = take_in(run, raw)
    state.spare_key, state.quiet, state.asked_still_there = "", 0, False

    if screeners.take(run, words, text):
        return
    if state.end.planned == "voicemail":
        run.transcribe(text, aside=True)
    elif _is_a_flood(run):
        _set_aside(run, words, text)
        state.cause = words.ref
        endings.close(run, "goodbye", "time_limit")
    elif had_floor:
        _cut_in(run, words, text)
    elif run.waits_on("read", "decision"):
        _while_thinking(run, words, text)
    elif state.speech and not run.is_chat:
        _over_speech(run, words, text, state.speech.words_to_interrupt)
    elif state.end.planned or state.end.transferring or run.waits_on("pause"):
        _set_aside(run, words, text)
    elif state.speech or state.wait or state.then not in (None, "listen") or state.held_words:
        _hold(run, words, text, early=run.waits_on("tool") or not run.is_chat)
    elif words.timing in ("before", "during") and not _interrupts(run, text, state.last_words_to_interrupt):
        _set_aside(run, words, text)
    else:
        _begin_turn(run, words, text)


def pressed(run: Run, press: Pressed) -> None:
    state, step = run.state, run.step
    spare, state.spare_key = state.spare_key, ""
    if press.key == spare:
        return
    if not step.digit_counts or not _takes_keys(run):
        return _loose_key(run, press)
    state.loose_keys, state.gathered_keys = None, ""
    speech.cut(run)
    drop_turn(run)
    state.visit.entered, state.then, state.has_floor, state.check = True, "listen", False, None
    state.cause, state.quiet, state.asked_still_there = press.ref, 0, False
    take_key(run, press.key)


def take_key(run: Run, key: str | None) -> None:
    if (pressed := steps.behaviour(run).pressed) and (turn := pressed(run, run.step, key)):
        run.transcribe(turn.text)
        turns.take_turn(run, turn)


def finish_loose_keys(run: Run, ref: int | None = None) -> None:
    state = run.state
    talking = None if state.has_floor else state.talking
    heard(run, Heard(text=loose_keys.as_words(run), ref=ref))
    state.gathered_keys, state.talking = "", talking


def take_held_words(run: Run) -> None:
    words, *rest = run.state.held_words
    run.state.held_words, run.state.cause = tuple(rest), words.ref
    turn = _as_turn(run, words.text, words.text, early=words.early)
    turns.take_turn(run, replace(turn, alternatives=words.alternatives))


def take_urgent_words(run: Run) -> bool:
    """Words that waited for a tool can't wait longer for an urgent path: the call may not listen again."""
    state = run.state
    message, cause = state.message, state.cause
    for words in state.held_words:
        state.turn = CallerTurn(text=words.text, screened=True)
        state.message, state.cause = words.text, words.ref
        if path_choice.take_urgent(run, Reading(id=0, choice=words.urgent)):
            state.held_words = tuple(held for held in state.held_words if held.text != words.text)
            return True
    state.turn, state.message, state.cause = None, message, cause
    return False


def _interrupts(run: Run, text: str, words_to_interrupt: int, *, so_far: bool = False) -> bool:
    is_noise = run.state.edition > 1 and only_listens(text, so_far=so_far)
    return not is_noise and interrupts(text, words_to_interrupt)


def _loose_key(run: Run, press: Pressed) -> None:
    state = run.state
    if state.gathered_keys and not press.key.isdecimal():
        return finish_loose_keys(run, press.ref)
    gathers = gathers_key(run.flow, state, press.key, run.now)
    hidden = hides_digits(run.flow, state, keys=True)
    loose_keys.count(run, press.key, hidden=hidden)
    if not gathers:
        heard(run, Heard(text=MASK if hidden else press.key, ref=press.ref))
    elif loose_keys.gather(run, press.key):
        finish_loose_keys(run, press.ref)
        state.spare_key = "#"


def _is_a_flood(run: Run) -> bool:
    """Messages that never wait for an answer make no turns, though each costs a model's request."""
    state, most = run.state, run.flow.settings.max_turns
    return (
        run.is_chat and 0 < most <= state.caller_lines and not state.end.planned and not run.waits_on("tool")
    )


def _takes_keys(run: Run) -> bool:
    state = run.state
    if (
        state.end.planned
        or state.end.transferring
        or run.waits_on("tool", "pause")
        or state.then == "unclear"
        or state.hold
        or state.doubt
    ):
        return False
    protected = state.then == "open" and run.flow.settings.ignore_caller_during_welcome
    return not protected and not (state.turn and state.turn.answer)


def _over_speech(run: Run, words: Heard, text: str, words_to_interrupt: int) -> None:
    listens_next = run.state.then == "listen" or (run.state.then == "open" and run.flow.opening == "wait")
    if words.timing == "end" and listens_next:
        _hold(run, words, text, early=False)
    elif _interrupts(run, text, words_to_interrupt):
        speech.cut(run)
        _cut_in(run, words, text)
    else:
        _set_aside(run, words, text)


def _cut_in(run: Run, words: Heard, text: str) -> None:
    state = run.state
    if run.waits_on("tool") or state.then == "finish_action":
        return _hold(run, words, text, early=True)
    state.visit.talked_over = bool(state.end.planned or state.end.transferring)
    if state.edition > 1 and words.timing != "end" and only_listens(text):
        # The first guess at these words stopped the agent, and they have turned out to answer nothing.
        words, state.visit.heard = replace(words, timing="before"), False
    _begin_turn(run, words, text)


def _while_thinking(run: Run, words: Heard, text: str) -> None:
    state = run.state
    turn, few = state.turn, not _interrupts(run, text, FEW_WORDS)
    if turn and turn.silent:
        drop_turn(run)
        _begin_turn(run, words, text)
    elif run.is_chat and (run.waits_on("read") or (turn and turn.answer) or state.held_words):
        _hold(run, words, text, early=False)
    elif not turn or turn.answer:
        _set_aside(run, words, text) if few else _hold(run, words, text, early=True)
    elif few and run.waits_on("decision"):
        _set_aside(run, words, text)
        run.update_turn(late=f"{turn.late} {text}".strip())
    else:
        state.cause = words.ref
        run.transcribe(text)
        turns.add_words(run, text, words.alternatives)


def _begin_turn(run: Run, words: Heard, text: str) -> None:
    run.state.cause = words.ref
    run.transcribe(text)
    turn = _as_turn(run, text, words.text or text, early=words.timing == "before")
    turns.take_turn(run, replace(turn, alternatives=words.alternatives))


def _as_turn(run: Run, text: str, raw: str, *, early: bool) -> CallerTurn:
    step, state = run.step, run.state
    if state.awaits_yes_or_no:
        return CallerTurn(text=text, early=early)
    waited, state.visit.waited = state.visit.waited, None
    if step.listens and not step.by_model and (waited == "someone" or (waited and only_returns(text))):
        # Whoever has come to the phone hasn't heard the question.
        early, state.visit.heard = True, False
    if not step.digit_counts or not state.visit.entered or early or (step.is_secret and not run.is_chat):
        return CallerTurn(text=text, early=early)
    digits, alone = read_digits(raw[:TURN_CHARACTERS])
    if digits and len(state.visit.keys + digits) <= step.digit_counts[-1]:
        digits = state.visit.keys + digits
    return CallerTurn(text=text, digits=digits, screened=alone)


def _hold(run: Run, words: Heard, text: str, *, early: bool) -> None:
    run.transcribe(text)
    run.state.held_words += (
        HeldWords(text=text, ref=words.ref, early=early, alternatives=words.alternatives),
    )
    # The call may end before their turn comes.
    screen(run, text, words.ref, **(path_choice.urgent_to_decide(run) if run.waits_on("tool") else {}))


def _set_aside(run: Run, words: Heard, text: str) -> None:
    run.transcribe(text, aside=True)
    screen(run, text, words.ref, others=other_answers.questions_aside(run, text))
