"""A mailbox, or a fax. A carrier only guesses, by how long the first words last, so a person outweighs it."""

import re

from flows.engine import endings, inputs, speech
from flows.engine.digits import read_digits
from flows.engine.run import Run
from flows.engine.state import Machine, Wait
from flows.languages import mixed
from flows.languages.text import words_in
from flows.spec.settings import VoicemailLine

LONGEST_GREETING = 45
A_CONVERSATION = 2  # turns that waited for the agent to finish. A greeting may happen to, once

_WORDS = mixed(lambda language: language.mailbox)
_MAY_BE_RECORDED = re.compile(_WORDS.may_be_recorded)
_ASKS_WHO_CALLS = re.compile(_WORDS.asks_who_calls)


def may_be_recorded(text: str) -> bool:
    return bool(_MAY_BE_RECORDED.search(" ".join(words_in(text))))


def answered(run: Run, machine: inputs.MachineAnswered) -> None:
    state = run.state
    if run.flow.settings.voicemail == "off" or run.is_chat or state.person == "keyed":
        return
    if machine.guess and state.screener and state.end.planned != "voicemail":
        return  # It was the screener that the carrier heard.
    found: Machine = "fax" if machine.fax else "beep" if machine.ready else "greeting"
    if machine.guess and state.end.planned != "voicemail":
        state.guessed = found
    else:
        _give_up_on(run, found)


def look_for_a_person(run: Run, happened: inputs.Input) -> None:
    """Before the input is acted on, so that no path is taken on a greeting's words."""
    state = run.state
    if not _may_be_a_machine(run):
        return
    if isinstance(happened, inputs.Pressed):
        state.person = "keyed"
    elif state.person:
        return
    elif isinstance(happened, inputs.Heard) and happened.text and not may_be_recorded(happened.text):
        is_a_reply = (
            state.visit.heard and happened.timing in (None, "end") and not run.waits_on("read", "decision")
        )
        state.replies += is_a_reply
        digits = run.step.digit_counts and all(read_digits(happened.text))
        asks = _ASKS_WHO_CALLS.search(" ".join(words_in(happened.text)))
        if digits or asks or state.replies >= A_CONVERSATION:
            state.person = "spoke"


def weigh_the_speaker(run: Run, reading: inputs.Reading) -> None:
    if run.state.person or not _may_be_a_machine(run):
        return
    if _is_a_persons_turn(run, reading):
        run.state.person = "spoke"
    elif not (reading.asked and reading.asked.request == "opt_out"):
        _act_on_the_guess(run)


def weigh_the_guess(run: Run) -> None:
    """It usually comes in mid-sentence, so the words under way are heard out first."""
    if run.state.guessed and run.state.talking is None and not run.waits_on("read", "decision"):
        _act_on_the_guess(run)


def leave_message(run: Run) -> None:
    voicemail = run.flow.settings.voicemail
    line = speech.worded(run, voicemail.line) if isinstance(voicemail, VoicemailLine) else ()
    speech.say(run, line, "end", words=speech.NEVER)


def _may_be_a_machine(run: Run) -> bool:
    return run.flow.settings.voicemail != "off" and not run.is_chat and run.state.end.planned != "voicemail"


def _is_a_persons_turn(run: Run, got: inputs.Reading) -> bool:
    state, step = run.state, run.step
    if not state.turn or not state.turn.text or may_be_recorded(state.turn.text):
        return False
    answers = got.answer is not None and got.answer.value is not None
    # Any words are an answer in free text, and a model may find a path for any.
    takes_any_words = step.expects == "text"
    fits = answers or (got.choice and got.choice.path) or (got.asked and got.asked.request != "not_now")
    return (answers and not takes_any_words) or bool(fits and state.replies)


def _act_on_the_guess(run: Run) -> None:
    found, run.state.guessed = run.state.guessed, None
    if found and not run.state.person:
        _give_up_on(run, found)


def _give_up_on(run: Run, found: Machine) -> None:
    state = run.state
    if state.end.transferring or state.end.line_closed:
        return
    if found == "fax" and state.end.planned in (None, "voicemail"):
        endings.close(run, None, "voicemail")
    elif not state.end.planned:
        endings.close(run, None, "voicemail")
        if isinstance(run.flow.settings.voicemail, VoicemailLine):
            state.wait, state.then = Wait(on="beep", until=run.now + LONGEST_GREETING), "leave_message"
    if found == "beep" and run.waits_on("beep"):
        state.wait = None
