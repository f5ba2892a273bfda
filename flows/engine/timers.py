"""Silence, and the time limit."""

from collections.abc import Iterator
from typing import Literal

from flows.engine import endings, interruptions, opt_out_replies, opt_outs, speech, turns
from flows.engine.run import Run
from flows.engine.state import CallerTurn
from flows.spec.steps import StayingStep

KEY_GAP = 5
CHAT_IDLE = 24 * 60 * 60
SLACK = 1e-4  # sums of seconds are inexact

Timer = Literal[
    "wait_over", "time_limit", "hang_up", "keys", "loose_keys", "still_there", "repeat", "opt_out",
    "takeover",
]  # fmt: skip


def running(run: Run) -> Iterator[tuple[float, Timer]]:
    """Each timer with when it is due. Of those due together, the first one fires."""
    state, step, settings = run.state, run.step, run.flow.settings
    since = state.listening_since
    if state.takeover:
        yield state.takeover.until, "takeover"
    if state.wait and state.wait.until is not None:
        yield state.wait.until, "wait_over"
    if state.gathered_keys and state.loose_keys and not state.end.line_closed:
        yield state.loose_keys.until, "loose_keys"
    if (since is not None or state.has_floor) and (limit := endings.time_limit(run)):
        yield limit, "time_limit"
    if since is None or state.talking is not None or state.gathered_keys:
        return

    if state.doubt:
        yield (
            since + (CHAT_IDLE if run.is_chat else settings.still_there_after or opt_outs.SILENCE),
            "opt_out",
        )
    elif state.visit.keys:
        yield since + KEY_GAP, "keys"
    elif run.is_chat:
        yield since + CHAT_IDLE, "hang_up"
    elif (state.check or (state.visit.entered and step.asks)) and settings.still_there_after:
        yield since + settings.still_there_after, "hang_up" if state.asked_still_there else "still_there"
    else:
        own = step.hang_up_after_silence if isinstance(step, StayingStep) and state.visit.entered else None
        if longest := settings.hang_up_after_silence if own is None else own:
            yield since + longest - state.quiet, "hang_up"
        if (
            isinstance(step, StayingStep)
            and state.visit.entered
            and step.repeat_after_silence
            and not state.check
        ):
            yield since + step.repeat_after_silence, "repeat"


def time_passed(run: Run) -> None:
    state = run.state
    timer = next((name for due, name in running(run) if due <= run.now + SLACK), None)
    if timer is None:
        return
    if timer == "loose_keys":
        return interruptions.finish_loose_keys(run)
    if state.listening_since is not None:
        state.quiet += max(0, run.now - state.listening_since)
    state.listening_since = state.cause = None
    match timer:
        case "wait_over":
            state.wait = None
        case "time_limit":
            endings.close(run, "goodbye", "time_limit")
        case "hang_up":
            endings.close(run, "goodbye", "no_response")
        case "keys":
            state.quiet = 0
            interruptions.take_key(run, None)
        case "opt_out":
            opt_out_replies.confirm(run, "The caller didn't answer the question.")
        case "still_there" if state.check:
            # A yes to "Are you still there?" would pass for a yes to the check.
            state.asked_still_there, state.then = True, "speak"
        case "still_there":
            state.asked_still_there = True
            speech.say_phrase(run, "still_there", "listen")
        case "repeat":
            state.visit.silence_repeats += 1
            turns.take_turn(run, CallerTurn(text="", silent=True, screened=True))
