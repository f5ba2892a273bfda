"""`part`: run another flow's steps, then move on by what it returns."""

from flows.engine import answers, parts, path_choice, ways_out
from flows.engine.run import DATA, Run
from flows.engine.state import Then, Way
from flows.engine.steps.behaviour import Behaviour
from flows.spec import limits
from flows.spec.names import names_in
from flows.spec.parts import holder
from flows.spec.steps import PartStep
from flows.spec.text import fill_value
from flows.spec.values import UnreadableValue, missing_variables, read_data, without_blanks

ENDINGS: dict[str, Then] = {"unclear": "unclear", "error": "trouble"}


def speak(run: Run, step: PartStep) -> None:
    if run.state.visit.returned:
        return _go_on(run)
    if not (inner := run.flow.flows.get(step.id)):
        return _cannot_start(run, "its flow wasn't found.")
    scopes = run.scope("tool"), run.scope("line"), run.scope()
    whole, spoken, shown = (without_blanks(fill_value(step.inputs, scope)) for scope in scopes)
    if missing := missing_variables(inner, whole):
        return _cannot_start(run, f"it requires {missing[0]}, which has no value.")
    try:
        whole, spoken, shown = (read_data(inner, each) for each in (whole, spoken, shown))
    except UnreadableValue as error:
        return _cannot_start(run, f"{error.name} can't be read as its type.")
    answers.were_sent(run, names_in(step.inputs))
    path_choice.move(run, inner.first, "next", f"The call enters the part {step.part}.")
    if run.state.step == inner.first:
        parts.enter(run, step.save_as)
        run.store(DATA, whole, masked=spoken, shown=shown)


def give_up(run: Run) -> None:
    """Return from where the call would have ended."""
    run.state.moves = min(run.state.moves, limits.MOVES - 1)
    path_choice.move(run, holder(run.state.step), "next", "")


def _cannot_start(run: Run, why: str) -> None:
    run.note("fault", f"The part wasn't entered: {why}")
    run.state.result, run.state.visit.returned = "error", True
    _go_on(run)


def _go_on(run: Run) -> None:
    """Only a rule may follow a failure, since any other path would claim success."""
    result = run.state.result or ""
    if result not in ENDINGS:
        return path_choice.route(run, ways_out.onward(run))
    reason = f"The part returned {result}, and no rule path handles that."
    path_choice.route(run, Way(own="rules", then=ENDINGS[result], reason=reason))


BEHAVIOUR = Behaviour(speak)
