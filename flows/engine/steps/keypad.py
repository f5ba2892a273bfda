"""`keypad`: collect digits, as text."""

from flows.engine import path_choice, speech, ways_out
from flows.engine.inputs import Answer
from flows.engine.mask_history import take_in, unsay_secret
from flows.engine.run import Run
from flows.engine.secrets import SHORTEST_ECHO, secret_digits
from flows.engine.state import CallerTurn
from flows.engine.steps.ask import keep, unclear
from flows.engine.steps.behaviour import Behaviour
from flows.spec.masks import MASK
from flows.spec.steps import KeypadStep


def speak(run: Run, step: KeypadStep) -> None:
    speech.say_line(run, step.line, "listen")


def pressed(run: Run, step: KeypadStep, key: str | None) -> CallerTurn | None:
    if key is not None and not _completes(run, step, key):
        return None
    digits, run.state.visit.keys = run.state.visit.keys.rstrip("#"), ""
    text = (MASK if step.secret else take_in(run, digits)) if digits else step.finish_key
    return CallerTurn(text=text, digits=digits, screened=True)


def _completes(run: Run, step: KeypadStep, key: str) -> bool:
    state = run.state
    if key == step.finish_key:
        return True
    # A hash before any digit is left over from the entry before.
    if key.isdecimal() or key == "*" or (key == "#" and state.visit.keys):
        state.visit.keys += key
    if (
        sum(map(str.isdecimal, state.visit.keys)) < step.max_digits
        and len(state.visit.keys) <= 2 * step.max_digits
    ):
        return False
    # People press the finish key even when the entry has ended by its length.
    state.spare_key = step.finish_key
    return True


def answered(run: Run, step: KeypadStep, _: Answer) -> None:
    digits = run.state.turn.digits if run.state.turn else None
    if digits and not digits.isdecimal():
        # A star may be a decimal point or a wish to start again, and 12*50 isn't 1250.
        reason = "The step wants only digits, and got another key among them."
        return unclear(run, step, Answer(reason=reason))
    if digits and len(digits) in step.digit_counts:
        answer = Answer(reason="The caller gave the digits.")
        is_echo = len(digits) >= SHORTEST_ECHO and digits in secret_digits(run.state.secrets)
        keep(run, step.save_as, digits, answer, masked=MASK if step.secret or is_echo else None)
        if step.secret:
            unsay_secret(run, digits)
        return path_choice.route(run, ways_out.onward(run, "The digits are complete."))
    wanted = " to ".join(map(str, dict.fromkeys((step.min_digits, step.max_digits))))
    unclear(run, step, Answer(reason=f"The step wants {wanted} digits, and got {len(digits or '')}."))


BEHAVIOUR: Behaviour[KeypadStep] = Behaviour(speak, answered, pressed=pressed)
