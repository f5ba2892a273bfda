"""Questions whose answer isn't waited for, can't be given, is lost, or is taken the wrong way round."""

import re
from collections.abc import Iterator

from flows.languages import mixed
from flows.languages.text import FULL_STOPS, straight
from flows.spec.check.finding import Finding
from flows.spec.check.routes.reads import reads
from flows.spec.flow import Flow
from flows.spec.graph import exits
from flows.spec.paths import RulePath
from flows.spec.rules import WORDING
from flows.spec.steps import Step
from flows.spec.text import as_truth, names_in
from flows.spec.value_types import as_text

_WORDS = mixed(lambda language: language.questions)
GO_AHEAD, OPEN, MANY, FEW, REFUSAL, FAREWELL = (
    re.compile(pattern, re.IGNORECASE)
    for pattern in (_WORDS.go_ahead, _WORDS.open, _WORDS.many, _WORDS.few, _WORDS.refusal, _WORDS.farewell)
)
ASKS_FOR = {kind: re.compile(getattr(_WORDS, kind), re.IGNORECASE) for kind in ("date", "time", "number")}
BETWEEN_SENTENCES = re.compile(rf"(?<=[{FULL_STOPS}])\s+")
MOST_LETTERS = 300  # at the end of a line, in which its question is looked for
MOST_STEPS = 8  # after a question, that are looked at


def asks_to_go_ahead(flow: Flow, step: Step) -> bool:
    question = _question(flow, step)
    return bool(GO_AHEAD.search(question)) and not OPEN.search(question)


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
        and FAREWELL.search(_line(flow, step))
        and any(s.listens for s in _straight_on(flow, step))
    ):
        yield "It says goodbye, and then goes on to the next question. Make it an end step."
    if not (field := step.question):
        return
    if field.type == "yes_no" and OPEN.search(_question(flow, step)):
        yield "Its answer is a yes or no, but its question asks for something else. Change the answer's type."
    if field.type in ASKS_FOR and len(asked := _types_asked_for(flow, step)) == 1 and field.type not in asked:
        yield f"Its question asks for a {asked[0]}, but its answer is a {field.type}. Change its type."
    for later in _straight_on(flow, step):
        if any(read.name.partition(".")[0] == field.name for read in reads(flow, later)) or later.expressions:
            break
        if later.question and later.question.name == field.name:
            yield (
                f"Its answer is lost: the next question, {later.id}, is also saved as {field.name}. "
                "Give each its own name."
            )


def contrary_warnings(flow: Flow, step_id: str | None, path: RulePath) -> Iterator[str]:
    """What the author called the path and its step says what the rule was meant to catch."""
    target, step = flow.by_id[path.to], flow.by_id.get(step_id or "")
    name = path.label or target.title or target.id
    called = f"{name} . {target.ends_as or ''}".replace("_", " ")
    if len(path.rules) != 1 or any(names_in((rule := path.rules[0]).value)):
        return
    is_many, is_few = bool(MANY.search(called)), bool(FEW.search(called))
    if is_many != is_few and rule.op in (("lt", "lte") if is_many else ("gt", "gte")):
        told = f"{rule.field} {WORDING[rule.op][1]} {as_text(rule.value)}"
        yield f"is called “{name}”, but is taken when {told}. See whether the rule is the wrong way round."
    is_a_yes = rule.op in ("eq", "neq") and as_truth(rule.value) == (rule.op == "eq")
    if not (step and is_a_yes and rule.field in step.stores and REFUSAL.search(called)):
        return
    if asks_to_go_ahead(flow, step) and not REFUSAL.search(_question(flow, step)):
        yield f"takes a caller who says yes to “{name}”. See whether it was meant for a no."


def _types_asked_for(flow: Flow, step: Step) -> list[str]:
    return [kind for kind, pattern in ASKS_FOR.items() if pattern.search(_question(flow, step))]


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


def _question(flow: Flow, step: Step) -> str:
    """Its last, though words such as "Say yes or no" may follow."""
    sentences = BETWEEN_SENTENCES.split(_line(flow, step))
    return next((each for each in reversed(sentences) if each.endswith("?")), sentences[-1])
