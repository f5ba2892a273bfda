"""The choices that an `ask` reads out as `{_choices}`: by voice three at a time, with more on request."""

from flows.engine.inputs import Answer
from flows.engine.run import CHOICES, Run
from flows.engine.words import asks_for_more, turns_all_down
from flows.spec.base import Spoken
from flows.spec.masks import MASK
from flows.spec.names import names_in
from flows.spec.steps import AskStep
from flows.spec.text import fill_field

AT_A_TIME = 3


def are_in(run: Run, line: Spoken) -> bool:
    return CHOICES in names_in(run.flow.wording(line, run.state.language))


def lay_out(run: Run, step: AskStep) -> None:
    """Settle what `{_choices}` is about to say."""
    visit, labels = run.state.visit, _labels(run, step)
    if visit.first_offered >= len(labels):
        visit.first_offered = 0
    offered = labels if run.is_chat else labels[visit.first_offered : visit.first_offered + AT_A_TIME]
    shown = fill_field(step.answer, run.scope()).options if run.root.has_private else labels
    visit.offered = tuple(label if label in shown else MASK for label in offered)
    run.state.private.pop(CHOICES, None)
    if visit.offered != offered:
        run.state.private[CHOICES] = list(offered)


def last_said(run: Run) -> tuple[str, ...]:
    """As the caller heard them, private ones too."""
    shown = run.state.visit.offered
    return shown and tuple(run.state.private.get(CHOICES, shown))


def wants_more(run: Run, answer: Answer | None) -> bool:
    """Turning the choices down asks for more only while there are more."""
    step, words = run.step, run.state.message
    if not (run.state.visit.offered and isinstance(step, AskStep)) or (answer and answer.value is not None):
        return False
    if turns_all_down(words) and not asks_for_more(words):
        return _left(run, step) > 0
    return asks_for_more(words) or bool(answer and answer.more)


def go_on(run: Run, step: AskStep) -> str:
    """Move to the next few, or back to the first. Gives the reason for the timeline."""
    visit = run.state.visit
    if _left(run, step) > 0:
        visit.first_offered += len(visit.offered)
        return "The caller asked for other choices, so the next are said, at no try."
    visit.first_offered, visit.again = 0, "none_left"
    return "The caller asked for other choices. There are none, so the first are said again, at no try."


def _left(run: Run, step: AskStep) -> int:
    visit = run.state.visit
    return len(_labels(run, step)) - visit.first_offered - len(visit.offered)


def _labels(run: Run, step: AskStep) -> tuple[str, ...]:
    return fill_field(step.answer, run.scope("line")).options
