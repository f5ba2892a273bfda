"""A call screener or a hold message has the line. The call waits for a person, and then begins again."""

from dataclasses import replace

from flows.engine import endings, speech
from flows.engine.inputs import Heard
from flows.engine.run import Run
from flows.engine.screener_words import Recording, recording_in
from flows.engine.state import Ending, Hold, Wait
from flows.engine.understand import drop_turn, screen
from flows.spec.graph import is_irreversible

LONGEST_HOLD = 45
HEARING_OUT = 15  # more seconds for words that are under way by then, which may be the person's
MOST_LINES = 20
WELCOME = ""  # among the opening's steps


def take(run: Run, words: Heard, text: str) -> bool:
    """False when the words are for the call itself."""
    state = run.state
    if not _may_be_screened(run):
        return False
    holding = bool(state.hold and not state.hold.over)
    if found := recording_in(text, answered=_has_answered(run), holding=holding):
        # Whatever it says about calls that it won't take, it can't be asked what it meant.
        state.no_opt_out = text
        _set_aside(run, words, text)
        _hold(run, found)
    elif not holding:
        return False
    elif state.speech or words.timing in ("before", "during"):
        _set_aside(run, words, text)  # More likely the rest of the prompt.
    else:
        return _person_speaks(run, words, text)
    return True


def note_the_step(run: Run) -> None:
    """As the call leaves a step: whether that was part of its opening, or the end of it."""
    state, step = run.state, run.step
    if state.answered or run.is_chat or not state.visit.entered:
        return
    if step.listens and state.turn:
        state.answered, state.opening = True, ()
    elif step.own_words and step.id not in state.opening and len(state.opening) < MOST_LINES:
        state.opening += (step.id,)


def wait(run: Run) -> None:
    state = run.state
    assert state.hold
    state.hold = replace(state.hold, until=run.now + LONGEST_HOLD)
    state.wait, state.then = Wait(on="hold", until=state.hold.until), "nobody"


def give_up(run: Run) -> None:
    state = run.state
    assert state.hold
    if state.talking is not None and run.now < state.hold.until + HEARING_OUT:
        state.wait, state.then = Wait(on="hold", until=run.now + 1), "nobody"
        return
    run.record(None, "stay", f"Nobody came to the phone in {LONGEST_HOLD} s.", flag="screener")
    endings.close(run, None, state.hold.outcome)


def reopen(run: Run) -> None:
    """Only the lines are said again. The call doesn't go back, so no action runs twice."""
    state, hold = run.state, run.state.hold
    assert hold
    if not hold.lines:
        state.hold, state.then = None, hold.then
        return
    first, state.hold = hold.lines[0], replace(hold, lines=hold.lines[1:])
    line = run.root.welcome if first == WELCOME else run.flow.by_id[first].own_words
    speech.say(run, speech.worded(run.toward(first), line), "reopen", words=speech.NEVER)


def _may_be_screened(run: Run) -> bool:
    state = run.state
    if run.is_chat or state.rang_us or state.edition == 1 or state.opted_out or state.doubt:
        return False
    if run.waits_on("transfer") or (not state.hold and run.now >= (endings.time_limit(run) or run.now + 1)):
        return False
    # A message with no question is over before the screener's first words are known.
    is_the_message = state.end.planned == run.step.ends_as and not _has_answered(run)
    return not state.end.planned or is_the_message or run.waits_on("beep")


def _has_answered(run: Run) -> bool:
    state = run.state
    greetings = run.flow.opening == "wait" and not state.visit.arrived
    return state.answered or (run.step.stays and state.visit.step_turns > greetings)


def _set_aside(run: Run, words: Heard, text: str) -> None:
    run.transcribe(text, aside=True)
    screen(run, text, words.ref)


def _hold(run: Run, found: Recording) -> None:
    state = run.state
    begins = not state.hold or state.hold.over
    is_prompted = found == "prompt" and state.screener != "prompt"
    if not (begins or is_prompted):
        return
    answered = _has_answered(run)
    lines = () if answered else (WELCOME, *state.opening)
    if state.hold:
        then = state.hold.then
    elif (
        state.visit.entered
        and run.step.moves_on
        and (run.step.calls_tool or is_irreversible(run.flow, run.step))
    ):
        then = state.then or "move_on"
    else:
        then = "speak" if state.visit.entered else "enter" if state.visit.arrived else "open"
    if then not in ("speak", "enter", "open") and not answered:
        lines += (state.step,)
    speech.cut(run)
    drop_turn(run)
    if run.waits_on("pause", "beep", "hold"):
        state.wait = None
    state.hold = Hold(lines=lines, then=then, outcome="no_response" if answered else "no_answer")
    state.end, state.guessed, state.listening_since, state.then = Ending(), None, None, "hold"
    state.screener = "prompt" if is_prompted else state.screener or "hold"
    if not answered:
        state.visit.unclear, state.held_words = 0, ()
    what = "A call screener answered" if found == "prompt" else "The call was put on hold"
    run.record(None, "stay", f"{what}, so the agent waits for a person.", flag="screener")
    if is_prompted:
        speech.say_phrase(run, "screening", "hold", words=speech.NEVER)


def _person_speaks(run: Run, words: Heard, text: str) -> bool:
    state, hold = run.state, run.state.hold
    assert hold
    if run.waits_on("hold"):
        state.wait = None
    state.person = state.person or "spoke"
    if hold.then == "open" and run.flow.opening == "wait" and not run.flow.welcome:
        # The flow lets the caller speak first, and they have.
        state.hold = state.then = None
        return False
    _set_aside(run, words, text)
    run.record(None, "stay", "A person came to the phone, so the agent says it again.", flag="screener")
    state.hold, state.then, state.cause = replace(hold, over=True), "reopen", words.ref
    return True
