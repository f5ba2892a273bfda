"""What a caller can always ask for."""

from dataclasses import replace
from typing import Any

from flows.engine import endings, path_choice, promises, replies, speech
from flows.engine.effects import OptOut
from flows.engine.inputs import Asked, Reading
from flows.engine.run import Run
from flows.engine.screener_words import fetches_someone
from flows.engine.steps import transfer
from flows.languages import base_language
from flows.spec.flow import Flow

PATIENCE = 60
REASONS = {
    "opt_out": "The caller asked for no more calls.",
    "language": "The caller asked for another language.",
    "person": "The caller asked for a person.",
    "not_now": "The caller can't talk now.",
    "question": "The caller asked a question.",
    "repeat": "The caller asked to hear it again.",
    "wait": "The caller asked the agent to wait.",
}


def find_language(flow: Flow, code: Any) -> str | None:
    if not isinstance(code, str):
        return None
    exact = (known for known in flow.languages if known.lower() == code.strip().lower().replace("_", "-"))
    near = (known for known in flow.languages if base_language(known) == base_language(code))
    return next(exact, None) or next(near, None)


def as_meant(run: Run, asked: Asked) -> Asked | None:
    """The answer to a `text` question is that answer first, whatever it asks for."""
    state, question = run.state, run.step.question
    is_text = question and question.type_name == "text" and state.visit.entered and state.edition > 1
    is_answer = is_text and asked.goes_on and not (state.turn and state.turn.early)
    if asked.request != "opt_out":
        return None if is_answer and asked.request in ("person", "not_now", "wait", "repeat") else asked
    if asked.doubtful and (state.opted_out or state.message == state.no_opt_out):
        return None
    return replace(asked, doubtful=True) if is_answer and not state.opted_out else asked


def record_opt_out(run: Run, words: str) -> None:
    run.state.doubt = None
    if not run.state.opted_out:
        run.state.opted_out = True
        run.emit(OptOut(words))


def goes_on(run: Run, asked: Asked, reading: Reading) -> bool:
    """Someone who rang us, and opts out beside asking for something else, is told so and then helped."""
    state = run.state
    if not (asked.request == "opt_out" and asked.goes_on and state.rang_us) or state.end.planned:
        return False
    reason = f"{asked.reason or REASONS['opt_out']} They asked for something else too, so the call goes on."
    run.record(None, "request", reason, **_details(asked, reading))
    state.owed += speech.worded(run, run.flow.phrase("opt_out_noted", state.language))
    return True


def grant(run: Run, asked: Asked, reading: Reading) -> None:
    state, request = run.state, asked.request
    reason = asked.reason or REASONS[request]
    details = _details(asked, reading)
    if request == "opt_out" and (to := run.flow.on_request.get(request)):
        endings.stop_for_opt_out(run)
        return path_choice.move(run, to, "request", reason, **details)
    if request == "not_now":
        details["collected"] = _note_why_not_now(run, asked)
    if request in ("person", "not_now") and (to := run.flow.on_request.get(request)):
        return path_choice.move(run, to, "request", reason, **details)

    run.record(None, "request", reason, **details)
    state.turn = None
    match request:
        case "opt_out":
            endings.close(run, "opt_out", "opted_out")
        case "not_now":
            endings.close(run, None, "not_now")
            if not state.end.line_closed:
                line = promises.farewell(run, details["collected"].get("callback_at"))
                speech.say(run, line, "end", words=speech.NEVER)
        case "person":
            transfer.hand_over(run)
        case "wait":
            state.patience, state.end.transferring = PATIENCE, None
            if state.edition > 1:
                state.visit.waited = "someone" if fetches_someone(state.message) else "moment"
            speech.say_phrase(run, "take_your_time", "listen")
        case "question":
            state.visit.tool_rounds = 0
            replies.write(run, "answer")
        case "language" | "repeat":
            state.visit.repeats_asked += request == "repeat"
            # A branch has nothing to say again, so the welcome before it is what the caller missed.
            state.then = "welcome" if not run.step.speaks and run.flow.welcome else "speak"


def _details(asked: Asked, reading: Reading) -> dict[str, Any]:
    return {
        "request": asked.request,
        "confidence": asked.confidence,
        "measured": asked.measured,
        "model": reading.model,
        "ms": reading.ms,
    }


def _note_why_not_now(run: Run, asked: Asked) -> dict[str, Any]:
    found = {"not_now_reason": "wrong_number" if asked.wrong_number else "call_later"}
    if asked.callback_at and not asked.wrong_number:
        found["callback_at"] = asked.callback_at
    for name, value in found.items():
        run.store(name, value)
    return found
