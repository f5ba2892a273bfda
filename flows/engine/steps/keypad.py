"""`keypad`: collect digits, as text."""

from flows.engine import routing
from flows.engine.inputs import Answer
from flows.engine.run import Run
from flows.engine.steps.ask import keep, unclear
from flows.spec.rules import MASK
from flows.spec.steps import KeypadStep


def press(run: Run, step: KeypadStep, key: str) -> bool:
    """Take a key, and say whether the entry is complete."""
    state = run.state
    if key == step.finish_key:
        return True
    if key.isdecimal():
        state.keys += key
    if len(state.keys) < step.max_digits:
        return False
    # People press the finish key even when the entry has ended by its length.
    state.spare_key = step.finish_key
    return True


def answered(run: Run, step: KeypadStep, digits: str | None) -> None:
    if digits and step.min_digits <= len(digits) <= step.max_digits:
        answer = Answer(reason="The caller gave the digits.")
        keep(run, step.save_as, digits, answer, masked=MASK if step.secret else None)
        return routing.route(run, routing.onward(run, "The digits are complete."))
    wanted = " to ".join(map(str, dict.fromkeys((step.min_digits, step.max_digits))))
    unclear(run, step, Answer(reason=f"The step wants {wanted} digits, and got {len(digits or '')}."))
