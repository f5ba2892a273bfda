"""Early answers for a part that the call is yet to enter, or for the flow around the part that it is in.

They wait by their step, since each flow's values are its own.
"""

from collections.abc import Iterator, Mapping

from flows.engine.effects import OtherQuestion
from flows.engine.inputs import Answer
from flows.engine.run import Run
from flows.engine.state import Given
from flows.spec.graph import reachable
from flows.spec.parts import holder
from flows.spec.steps import AskStep
from flows.spec.text import fill, fill_field, names_in
from flows.spec.values import Scope


def questions(run: Run) -> tuple[OtherQuestion, ...]:
    found, language = [], run.state.language
    for step in _steps(run):
        blank = Scope(run.root.at(step.id), {}, language)
        line = fill(run.root.wording(step.line, language), blank)
        found.append(OtherQuestion(step=step.id, field=fill_field(step.answer, blank), question=line))
    return tuple(found)


def hold(run: Run, found: Mapping[str, Answer], words: str) -> list[AskStep]:
    """Gives the steps that these words answered."""
    steps = [step for step in _steps(run) if step.id in found and found[step.id].value is not None]
    run.state.ahead = run.state.ahead | {
        s.id: Given(step=s.id, answer=found[s.id], words=words) for s in steps
    }
    return steps


def _steps(run: Run) -> Iterator[AskStep]:
    state, here = run.state, holder(run.state.step)
    early = [step for step in run.root.early_steps if holder(step.id) != here] if run.root.parts else []
    if not early:
        return
    ahead = reachable(run.flow, [state.step])
    given = {holder(frame.step): frame.given for frame in state.frames}
    # Two questions for one name would each make the other look doubtful.
    names = {field.name for step in run.flow.steps for field in step.fields if step.id in ahead}
    for step in early:
        name = step.answer.name
        is_open = step.id in ahead and name not in given.get(holder(step.id), ())
        # Its choices aren't known outside its own flow.
        if is_open and name not in names and not (step.answer.is_choice and _has_live_choices(step)):
            names.add(name)
            yield step


def _has_live_choices(step: AskStep) -> bool:
    return not step.answer.options or any(names_in(step.answer.options))
