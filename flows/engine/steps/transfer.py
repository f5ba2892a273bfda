"""Handing the call to a person, from a step or at the caller's request."""

from dataclasses import replace

from flows.engine import endings, opening_hours, path_choice, speech
from flows.engine.effects import Transfer
from flows.engine.inputs import TransferEnded
from flows.engine.promises import in_writing
from flows.engine.run import Run
from flows.engine.state import Wait, Way
from flows.engine.steps.action import ERROR, route_error
from flows.engine.steps.behaviour import Behaviour
from flows.spec.base import Spoken
from flows.spec.steps import TransferStep
from flows.spec.text import fill

INBOX = "the inbox"
CLOSED = "It is outside the hand-over's hours, so nobody is offered."


def speak(run: Run, step: TransferStep) -> None:
    # Without a number of its own it borrows the hand-over's, and so keeps its hours.
    if not step.number and not opening_hours.is_staffed(run.flow, run.state, run.now):
        run.state.result = ERROR
        return path_choice.route(run, Way(own="rules", then="no_person", reason=CLOSED))
    run.state.end.transferring = "step"
    speech.say_line(run, step.line, "transfer")


def hand_over(run: Run, *, any_time: bool = False) -> None:
    endings.stop(run)
    if not any_time and not opening_hours.is_staffed(run.flow, run.state, run.now):
        run.record(None, "stay", CLOSED)
        return endings.close(run, "no_person", "needs_person")
    run.state.end.transferring = "request"
    if run.state.inbox_seconds:
        run.state.then = "transfer"
    # Nobody can join any other chat or a browser's call, so the caller isn't told that somebody will.
    elif _number(run) and run.state.reaches_phones and not run.is_chat:
        speech.say_phrase(run, "handover", "transfer", words=speech.NEVER)
    else:
        endings.close(run, "no_person", "needs_person")


def dial(run: Run) -> None:
    if run.is_chat:
        _note_brief(run)
        if run.state.inbox_seconds:
            return ask_for_a_person(run)
        endings.close(run, None, "transferred")
    elif number := _number(run):
        run.state.wait = Wait(on="transfer", name=number)
        run.emit(_transfer(run, number))
    else:
        _failed(run, "There is no number to transfer to.")


def ask_for_a_person(run: Run) -> None:
    run.state.wait = Wait(on="transfer", name=INBOX)
    run.emit(Transfer(INBOX))


def ended(run: Run, transfer: TransferEnded) -> None:
    state = run.state
    if not state.wait or state.wait.on != "transfer":
        return
    number, state.wait = state.wait.name, None
    if transfer.failure:
        return _failed(run, transfer.failure)
    state.end.transferred_to, state.end.line_closed = transfer.dialled or number, True
    endings.close(run, None, "transferred")


def _transfer(run: Run, number: str) -> Transfer:
    own = getattr(run.step, "extension", "") if run.state.end.transferring == "step" else ""
    plain = Transfer(number, fill(own, run.scope()).strip())
    if not (shown := _note_brief(run)):
        return plain
    language = run.state.language
    prompt = fill(run.flow.phrase("take_call", language), run.scope())
    if prompt.casefold().rstrip(".। ") in shown.casefold():  # The author has written it in.
        prompt = ""
    return replace(
        plain, brief=speech.worded(run, _brief(run)), shown=shown, prompt=prompt, language=language
    )


def _brief(run: Run) -> Spoken:
    if run.state.end.transferring == "request":
        return run.flow.settings.handover_brief
    return getattr(run.step, "brief", "")


def _note_brief(run: Run) -> str:
    written = run.flow.wording(_brief(run), run.state.language)
    if shown := in_writing(run, written, run.scope()):
        run.note("brief", shown)
    return shown


def _number(run: Run) -> str:
    own = getattr(run.step, "number", "") if run.state.end.transferring == "step" else ""
    return fill(own or run.flow.settings.handover_number, run.scope()).strip()


def _failed(run: Run, cause: str) -> None:
    run.note("fault", f"The transfer failed: {cause}")
    if run.state.end.transferring == "request":
        return endings.close(run, "no_person", "needs_person")
    run.state.end.transferring = None
    route_error(run, "The transfer failed")


BEHAVIOUR: Behaviour[TransferStep] = Behaviour(speak)
