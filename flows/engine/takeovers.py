"""A chat that waits for a person, or has one. The flow stands still, and words are still screened."""

from dataclasses import replace

from flows.engine import endings, inputs, path_choice, requests, speech
from flows.engine.effects import Receipt
from flows.engine.mask_history import take_in
from flows.engine.run import Run
from flows.engine.secrets import from_staff
from flows.engine.state import Takeover, Way
from flows.engine.steps import transfer
from flows.engine.steps.action import ERROR
from flows.engine.timers import CHAT_IDLE, SLACK
from flows.engine.understand import screen
from flows.spec.flow import Flow
from flows.spec.limits import TURN_CHARACTERS
from flows.spec.parts import holder

OUTCOME = "taken_over"
SECONDS = 120  # that a chat with no inbox of its own waits, when staff took it and then left
MOST_LINES = 500  # of the customer's, each of which costs a model's request


def steps_to_go_back_to(flow: Flow, now_on: str) -> list[str]:
    """A part's steps need the values that it was entered with, so only the one that the chat is on counts."""
    return [*([now_on] if holder(now_on) else []), *(step.id for step in flow.steps)]


def take(run: Run, happened: inputs.Input) -> bool:
    """False when the input is for the rest of the engine."""
    state, takeover = run.state, run.state.takeover
    is_asking = run.is_chat and run.waits_on("transfer")
    match happened:
        case inputs.StaffActed():
            run.emit(Receipt(happened.ref, "stored" if _act(run, happened) else "refused"))
        case inputs.TransferEnded() if is_asking:
            state.wait, reason = None, state.end.transferring or "request"
            _nobody_comes(run, reason, "Nobody was available.") if happened.failure else _queue(run, reason)
        case inputs.Resumed() if is_asking:
            transfer.ask_for_a_person(run)
            return False
        case inputs.HungUp():
            _hung_up(run, happened.by)
            return False
        case inputs.Heard() if takeover:
            _heard(run, takeover, happened)
        case inputs.Reading() if takeover:
            _screened(run, takeover, happened)
        case inputs.TimePassed() if takeover:
            if takeover.until <= run.now + SLACK:
                _time_is_up(run, takeover)
        case _:
            return False
    return True


def _note(run: Run, what: str, text: str, name: str = "") -> None:
    run.note("staff", text, {"what": what} | ({"name": name} if name else {}))


def _stand_still(run: Run, takeover: Takeover) -> None:
    state = run.state
    if state.doubt:
        _opt_out(run, state.doubt.words)
    endings.stop(run)
    # As on any way out by request, an event is stored and takes no path.
    state.takeover, state.end.transferring, state.held_words = takeover, "request", ()


def _queue(run: Run, reason: str, *, again: bool = False) -> None:
    _stand_still(run, Takeover(reason=reason, until=run.now + (run.state.inbox_seconds or SECONDS)))
    _note(run, "waiting", "The chat went to the inbox, to wait for a person.")
    if again or reason != "step" or not run.step.own_words:
        speech.say_phrase(run, "finding_person", "stand_by")


def _nobody_comes(run: Run, reason: str, why: str) -> None:
    state = run.state
    _note(run, "missed", why)
    endings.stop(run)
    if reason == "step":
        state.result, state.moves = ERROR, 0
        path_choice.route(run, Way(own="rules", then="no_person", reason=why))
    else:
        # A customer who never asked for a person carries on with the agent.
        state.then = "speak" if reason == "staff" and run.step.listens else "no_person"
    if state.then != "no_person":  # That phrase says as much.
        state.owed += speech.worded(run, run.flow.phrase("nobody_free", state.language))


def _time_is_up(run: Run, takeover: Takeover) -> None:
    run.state.cause = None
    if not takeover.holder:
        return _nobody_comes(run, takeover.reason, "Nobody came in time.")
    _note(run, "closed", "Nobody wrote for a day, so the chat closed.")
    endings.close(run, None, OUTCOME)


def _hung_up(run: Run, by: str) -> None:
    state, takeover = run.state, run.state.takeover
    if by:
        _note(run, "ended", f"{by} ended the {'chat' if run.is_chat else 'call'}.", by)
    elif takeover:
        _note(run, "left", "The chat was ended from the customer's side.")
    if takeover and not state.end.planned:
        state.end.planned = OUTCOME if takeover.holder else "needs_person"


def _heard(run: Run, takeover: Takeover, words: inputs.Heard) -> None:
    state = run.state
    if not (raw := words.text.strip()[:TURN_CHARACTERS]):
        return
    text, state.cause = take_in(run, raw), words.ref
    run.transcribe(text)
    state.caller_lines -= 1  # The agent's limit on turns isn't spent on a person's.
    screen(run, text, words.ref)
    until = run.now + CHAT_IDLE if takeover.holder else takeover.until
    state.takeover = replace(takeover, lines=takeover.lines + 1, until=until)
    if takeover.lines >= MOST_LINES:
        endings.close(run, "goodbye", "time_limit")


def _screened(run: Run, takeover: Takeover, reading: inputs.Reading) -> None:
    """The agent can't ask about a doubtful one, and only a clear no keeps a number off the list."""
    state = run.state
    words = state.screens.pop(reading.id, None)
    if words and reading.asked and reading.asked.request == "opt_out" and not state.opted_out:
        _opt_out(run, words.text)
        if not (takeover.holder or state.speech):
            state.cause = words.ref
            speech.say_phrase(run, "opt_out_noted", "stand_by")


def _opt_out(run: Run, words: str) -> None:
    requests.record_opt_out(run, words)
    _note(run, "opted_out", "The customer's words were recorded as an opt-out.")


def _act(run: Run, act: inputs.StaffActed) -> bool:
    """Inputs are taken one at a time, so of two who claim a chat, the second finds it held."""
    state, takeover = run.state, run.state.takeover
    if act.action == "claim":
        return _claim(run, act)
    if not takeover or takeover.holder != act.holder:
        return False
    if act.action == "hand_back" and act.step not in steps_to_go_back_to(run.root, state.step):
        return False
    state.cause = act.ref
    match act.action:
        case "write":
            text = from_staff(state, act.text.strip()[:TURN_CHARACTERS])
            run.say_as_staff(act.name, text)
            state.takeover = replace(takeover, has_written=True, until=run.now + CHAT_IDLE)
        case "leave":
            _note(run, "gone", f"{act.name} left the chat.", act.name)
            _queue(run, takeover.reason, again=True)
        case "close":
            _note(run, "closed", f"{act.name} closed the chat.", act.name)
            endings.close(run, None, OUTCOME)
        case "hand_back":
            _note(run, "handed_back", f"{act.name} handed the chat back to the agent.", act.name)
            endings.stop(run)
            state.moves = 0
            path_choice.move(run, act.step, "staff", f"{act.name} chose this step.")
            state.listened = None
    return True


def _claim(run: Run, act: inputs.StaffActed) -> bool:
    state, waiting = run.state, run.state.takeover
    if waiting and waiting.holder:
        return waiting.holder == act.holder
    if not run.is_chat or (state.end.planned and not waiting):
        return False
    reason = waiting.reason if waiting else state.end.transferring or "staff"
    _stand_still(run, Takeover(reason=reason, until=run.now + CHAT_IDLE, name=act.name, holder=act.holder))
    state.cause = act.ref
    _note(run, "joined", f"{act.name} {'joined the chat' if waiting else 'took the chat over'}.", act.name)
    return True
