"""The ways a call ends, other than on a closing step."""

from flows.engine import parts, speech
from flows.engine.effects import Ended
from flows.engine.inputs import Faulted
from flows.engine.run import Run
from flows.engine.state import Wait
from flows.engine.understand import drop_turn, screen
from flows.spec.phrases import Phrase

FAILURES = 3
LAST_WORDS = 4


def stop(run: Run) -> None:
    """Stop whatever is under way. A tool that was called runs on, but its answer is no longer awaited."""
    speech.cut(run)
    drop_turn(run)
    state = run.state
    state.wait = state.then = state.listening_since = state.end.transferring = state.takeover = None
    state.has_floor, state.visit.keys, state.check, state.hold = False, "", None, None


def stop_for_opt_out(run: Run) -> None:
    """From here the flow's own steps take the call to its end, and nothing turns it aside."""
    state = run.state
    state.end.planned, state.end.opting_out, state.end.transferring = "opted_out", True, None
    state.held_words = ()


def close(run: Run, phrase: Phrase | None, outcome: str) -> None:
    stop(run)
    if run.state.end.opting_out:
        phrase = phrase and "opt_out"
    elif run.state.frames and outcome in parts.FAILURES and not run.state.end.line_closed:
        run.state.visit.returning, run.state.then = parts.FAILURES[outcome], "leave_part"
        return
    run.state.end.planned, run.state.then = outcome, "end"
    if phrase and not run.state.end.line_closed:
        speech.say_phrase(run, phrase, "end", words=speech.NEVER)


def end(run: Run) -> None:
    state = run.state
    if run.step.returns and state.end.planned == ("opted_out" if state.end.opting_out else None):
        state.then = "move_on"
        return
    if state.talking is not None and not (
        state.end.line_closed or state.opted_out or state.end.planned == "voicemail"
    ):
        # What the caller is saying over the goodbye may be an opt-out.
        state.wait, state.then = Wait(on="last_words", until=run.now + LAST_WORDS), "hang_up"
        return
    is_named = state.end.planned == run.step.ends_as and "outcome" in run.step.model_fields_set
    state.outcome = "opted_out" if state.end.opting_out and not is_named else state.end.planned or "completed"
    state.check = state.listened = state.hold = None
    parts.wind_up(run)
    state.secrets.clear()
    state.worked = ()
    state.pieces, state.pieces_at, state.loose_keys, state.gathered_keys = (), (), None, ""
    state.held_words = state.held_events = state.unmatched_events = ()
    run.emit(Ended(state.outcome, state.end.transferred_to))


def hang_up(run: Run) -> None:
    """A caller who leaves during the last line has still reached its outcome."""
    state = run.state
    state.end.line_closed = True
    if state.end.opting_out and not state.end.transferring and not run.step.by_model:
        return speech.cut(run)  # What the flow saves is saved all the same.
    nobody = state.hold.outcome if state.hold and not state.hold.over else None
    close(run, None, state.end.planned or (nobody if nobody == "no_answer" else "hung_up"))
    if state.talking:
        run.transcribe(state.talking, aside=True)
        screen(run, state.talking)
    state.talking = None


def gives_up(run: Run) -> bool:
    """Count a failure, and end the call when they keep coming."""
    run.state.visit.failures += 1
    if run.state.visit.failures >= FAILURES:
        close(run, "trouble", "failed")
    return run.state.visit.failures >= FAILURES


def faulted(run: Run, fault: Faulted) -> None:
    state = run.state
    run.note("fault", fault.message)
    state.talking, state.has_floor = None, False
    if fault.fatal:
        state.end.line_closed = True
        close(run, None, state.end.planned or "failed")
    elif state.then == "open":
        speech.cut(run)
        if not gives_up(run):
            speech.say_phrase(run, "trouble", "open", words=speech.NEVER)
    elif (
        state.end.planned
        or state.end.transferring
        or state.wait
        or state.then not in (None, "listen", "move_on")
    ):
        # What comes next doesn't depend on the caller having heard this.
        speech.cut(run)
    elif not gives_up(run):
        stop(run)
        speech.say_phrase(run, "trouble", "speak", words=speech.NEVER)


def time_limit(run: Run) -> float | None:
    started, seconds = run.state.started_at, run.flow.settings.max_seconds
    return None if run.is_chat or started is None or not seconds else started + seconds
