"""Questions whose answer isn't waited for, can't be given, or is lost."""

import re
from collections.abc import Iterator

from flows.languages import mixed
from flows.languages.text import FULL_STOPS, straight
from flows.spec.check.finding import Finding
from flows.spec.check.routes.reads import reads
from flows.spec.flow import Flow
from flows.spec.graph import exits, otherwise
from flows.spec.paths import RulePath
from flows.spec.steps import Step
from flows.spec.value_types import VALUE_TYPES

_PATTERNS = {
    name: re.compile(pattern, re.IGNORECASE)
    for name, pattern in vars(mixed(lambda language: language.questions)).items()
}
TYPES = ("date", "time", "number", "phone")  # that a question's words can tell
BETWEEN_SENTENCES = re.compile(rf"(?<=[{FULL_STOPS}])\s+")
MOST_LETTERS = 300  # at the end of a line, in which its question is looked for
MOST_STEPS = 8  # after a question, that are looked at


def has(words: str, text: str) -> bool:
    """`words` names one of the patterns of `QuestionWords`."""
    return bool(_PATTERNS[words].search(text))


def asks_to_go_ahead(flow: Flow, step: Step) -> bool:
    question = last_question(flow, step)
    return has("go_ahead", question) and not has("open", question)


def question_warnings(flow: Flow) -> Iterator[Finding]:
    for step in flow.steps:
        yield from (Finding(step.id, message) for message in _warnings(flow, step))


def _warnings(flow: Flow, step: Step) -> Iterator[str]:
    if step.ends_as and _ends_with_a_question(flow, step):
        yield "It ends with a question, and then hangs up. Reword it, or ask on a step before it."
    if step.passes and _ends_with_a_question(flow, step) and (onward := list(_straight_on(flow, step))):
        last = onward[-1]
        asks_anew = last.reads_back or (last.listens and _ends_with_a_question(flow, last))
        if last.ends_as or last.calls_tool or asks_anew:
            yield "It ends with a question, and moves on without waiting for the answer. Make it an ask step."
    if (
        step.passes
        and has("farewell", _line(flow, step))
        and any(s.listens for s in _straight_on(flow, step))
    ):
        yield "It says goodbye, and then goes on to the next question. Make it an end step."
    if not (field := step.question):
        return
    question = last_question(flow, step)
    if field.type == "yes_no" and has("open", question):
        yield "Its answer is a yes or no, but its question asks for something else. Change the answer's type."
    asked = [kind for kind in TYPES if has(kind, question)] if field.type in TYPES else []
    if len(asked) == 1 and field.type not in asked:
        wanted, given = (VALUE_TYPES[kind].label.lower() for kind in (asked[0], field.type))
        yield f"Its question asks for a {wanted}, but its answer is a {given}. Change its type."
    if later := _overwriting(flow, step, field.name):
        yield f"Its answer is lost: {later.id} is also saved as {field.name}. Give each its own name."


def _overwriting(flow: Flow, ask: Step, name: str) -> Step | None:
    """A later question on the main road that stores the same name, before anything has used it."""
    step = ask
    for _ in range(MOST_STEPS):
        tested = (rule.field for path in step.paths if isinstance(path, RulePath) for rule in path.rules)
        if not step.moves_on or name in tested or (to := otherwise(flow, step)) in (None, ask.id):
            return None
        step = flow.by_id[to or ""]
        used = (read.name.partition(".")[0] for read in reads(flow, step))
        if step.expressions or step.reads_back or name in used:
            return None
        if step.question and step.question.name == name:
            return step
    return None


def _straight_on(flow: Flow, step: Step) -> Iterator[Step]:
    """The steps that every call takes after this one, up to the next that waits."""
    for _ in range(MOST_STEPS):
        if len(onward := exits(flow, step)) != 1:
            return
        yield (step := flow.by_id[onward[0]])
        if not step.passes:
            return


def _line(flow: Flow, step: Step) -> str:
    return straight(flow.wording(step.own_words, flow.languages[0]).strip()[-MOST_LETTERS:])


def _ends_with_a_question(flow: Flow, step: Step) -> bool:
    return _line(flow, step).endswith("?")


def last_question(flow: Flow, step: Step) -> str:
    """Its last, though words such as "Say yes or no" may follow."""
    sentences = BETWEEN_SENTENCES.split(_line(flow, step))
    return next((each for each in reversed(sentences) if each.endswith("?")), sentences[-1])
