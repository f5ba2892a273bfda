"""Early answers for a part that the call is yet to enter, or for the flow around the part that it is in.

They wait by their step, since each flow's values are its own.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from flows.engine.effects import OtherQuestion
from flows.engine.inputs import Answer
from flows.engine.run import Run
from flows.engine.state import Given
from flows.spec.flow import Flow
from flows.spec.graph import reachable
from flows.spec.masks import MASK, is_under
from flows.spec.names import names_in
from flows.spec.parts import holder
from flows.spec.steps import AskStep
from flows.spec.text import fill, fill_field
from flows.spec.values import Scope, dig
from flows.spec.withheld import is_proof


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


def begin_with(run: Run, values: Mapping[str, Any], source: str) -> None:
    """An earlier call's answers inside parts, which it kept under their `save_as`."""
    for step in (step for step in run.root.early_steps if holder(step.id)):
        flow, name = run.root.at(step.id), step.answer.name
        names = [(flow, name)]
        while flow.held_by and (root := flow.held_by[1].save_as):
            flow, name = flow.held_by[0], f"{root}.{name}"
            names.append((flow, name))
        value = None if flow.held_by else dig(values, name)
        if value is not None and all(carries_over(*each, value) for each in names):
            given = Given(step=step.id, answer=Answer(value=value, reason=source), words="")
            run.state.ahead = run.state.ahead | {step.id: given}


def carries_over(flow: Flow, name: str, value: Any) -> bool:
    """From one call to the next. Proof of who is speaking is given afresh, and what was private is gone."""
    return not (is_proof(flow, name) or is_under(name, flow.private_names) or MASK in str(value))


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
