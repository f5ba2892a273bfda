"""Answers to questions other than the open one: those that come early, and changes."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from flows.engine import answer_limits, answers, answers_ahead
from flows.engine.effects import OtherQuestion
from flows.engine.final_moves import is_final
from flows.engine.inputs import Answer
from flows.engine.run import Run
from flows.engine.state import Given, Leads, Way
from flows.engine.withheld_values import ForModels
from flows.engine.words import interrupts
from flows.spec.answer_limits import Limit
from flows.spec.choices import label_of
from flows.spec.flow import in_order
from flows.spec.graph import beyond, exits, otherwise, reachable
from flows.spec.paths import AiPath, RulePath
from flows.spec.rules import judge_path
from flows.spec.steps import AskStep, BranchStep, SayStep, SetStep, Step
from flows.spec.text import Piece, said
from flows.spec.withheld import is_proof

CHANGES = 3
DOUBT = 0.4  # under this, an answer fills no question that wasn't asked
MOST = 24  # questions that a turn is read for: the nearest to the open one


def questions(run: Run, *, besides: str | None) -> tuple[OtherQuestion, ...]:
    """What the turn may answer or change. `besides` names the value that the open question asks for."""
    if run.state.end.planned:
        return ()
    elsewhere = answers_ahead.questions(run)
    if not (steps := [s for s in _open_steps(run) if s.answer.name != besides]):
        return elsewhere[:MOST]
    seen = ForModels(run)
    found: dict[object, OtherQuestion] = {}
    for step in _nearest(run, steps):
        field = seen.field(step.answer)
        if field.options or not field.is_choice:
            value = seen.scope.values.get(field.name) if field.name in run.state.given else None
            value = label_of(field.name, value, seen.scope, run.state.language) or value
            # Two steps that ask the same thing would each make the other look doubtful.
            key = field.name, field.type, field.options
            found.setdefault(
                key, OtherQuestion(step=step.id, field=field, question=seen.question(step), value=value)
            )
    return (*found.values(), *elsewhere)[:MOST]


def questions_aside(run: Run, words: str) -> tuple[OtherQuestion, ...]:
    """Words that don't cut a line short take no path and change nothing, but they can answer early."""
    state = run.state
    is_ignored = state.then == "open" and run.flow.settings.ignore_caller_during_welcome
    if is_ignored or state.end.transferring or not interrupts(words, 1):
        return ()
    # The caller has yet to hear the step's own question, so it is as open to them as any other.
    return tuple(each for each in questions(run, besides=None) if each.field.name not in state.given)


def store_aside(run: Run, found: Mapping[str, Answer], words: str) -> None:
    asked = {each.step for each in questions_aside(run, words)} if found else ()
    turn, run.state.turn = run.state.turn, None
    store(run, {step: answer for step, answer in found.items() if step in asked}, words, besides=None)
    run.state.turn = turn
    if asked and run.state.then in (None, "listen") and not turn and not run.state.wait and waiting(run):
        run.state.then = "speak"


def store(run: Run, found: Mapping[str, Answer], words: str, *, besides: str | None) -> None:
    """A model can name any step, so only those that it was asked about count."""
    state, taken = run.state, {besides}
    if found and not state.end.planned:
        for step in answers_ahead.hold(run, found, words):
            _tell(run, step, f"The caller gave an early answer for {step.id}.")
    for step in list(_open_steps(run)) if found and not state.end.planned else ():
        name, answer = step.answer.name, found.get(step.id)
        if not answer or answer.confidence < DOUBT or name in taken:
            continue
        if not (new := answers.read(run, step, answer, words)):
            continue
        taken.add(name)
        old = state.given.get(name)
        if not old or not (old.asked or name in state.values):
            if _keep_early(run, step, new):
                _tell(run, step, f"The caller gave {name} early: “{_short(run, name)}”.")
        elif new.answer.value != _held(run, name):
            _change(run, step, old, new)


def change_by(run: Run, step_id: str, answer: Answer, words: str) -> Given | None:
    """The change that `store` would make for this answer, if any."""
    step = next((step for step in _open_steps(run) if step.id == step_id), None)
    if not step or answer.confidence < DOUBT or not (old := run.state.given.get(step.answer.name)):
        return None
    name, new = step.answer.name, answers.accept(run, step, answer, words)
    is_a_change = old.asked and new and new.answer.value != _held(run, name)
    return new if is_a_change and not _refusal(run, name, old) else None


def _keep_early(run: Run, step: AskStep, given: Given) -> bool:
    """One outside the limits is dropped. With a limit yet to be worked out, it waits, unstored."""
    if not (limit := answers.limit_broken(run, step, given)):
        answers.keep(run, given)
    elif limit.compared is None:
        run.state.given = {**run.state.given, step.answer.name: given}
    return not limit


def _held(run: Run, name: str) -> Any:
    """The stored answer as a reader would give it."""
    value = run.state.whole(name)
    return label_of(name, value, run.scope("tool"), run.state.language) or value


def take_held(run: Run) -> None:
    """The call has come into a flow that the caller gave answers for while it was in another."""
    state = run.state
    for step in list(_open_steps(run)) if state.ahead else ():
        if (given := state.ahead.get(step.id)) and step.answer.name not in state.given:
            if early := answers.read(run, step, given.answer, given.words):
                _keep_early(run, step, early)
            state.ahead = {key: each for key, each in state.ahead.items() if key != step.id}


def begin_with(run: Run, earlier: Mapping[str, Any]) -> None:
    """Take what the caller answered on earlier calls as early answers."""
    if not earlier:
        return
    source = "The caller gave it on an earlier call."
    answers_ahead.begin_with(run, earlier, source)
    for step in _open_steps(run):
        name, value = step.answer.name, earlier.get(step.answer.name)
        is_wanted = name not in run.state.given and answers_ahead.carries_over(run.flow, name, value)
        if is_wanted and (given := answers.read(run, step, Answer(value=value, reason=source), "")):
            _keep_early(run, step, given)


def waiting(run: Run) -> Given | None:
    """The answer that has come for the step that the call is on, and is yet to be used."""
    step, state = run.step, run.state
    if not isinstance(step, AskStep) or state.visit.correcting:
        return None
    name = step.answer.name
    given = state.given.get(name)
    if given and given.asked and name not in state.values:
        given = None
    if state.refused and not is_proof(run.flow, name):
        given = next((each for each in state.refused if answers.name_of(run, each) == name), given)
    if not given or given.used:
        return None
    if not (step.skip_if_answered or given.awaited or given.visit == state.visit.arrived):
        return None
    return given if answers.accept(run, step, given.answer, given.words) else None


def way_after_change(run: Run) -> Way | None:
    """Where the call must go because a changed answer's rules lead elsewhere."""
    if not (leads := run.state.visit.leads):
        return None
    given = run.state.given[leads.name]
    if given.answer.confidence < run.flow.settings.check_below and is_final(run, leads.to):
        # Taken as its own step's answer, it is checked as any other is.
        answers.note(run, leads.name, awaited=True)
        return Way(own="none", to=given.step, by="rule", reason=f"{leads.reason} It is in doubt.")
    answers.note(run, leads.name, used=True)
    return Way(own="none", to=leads.to, by="rule", reason=leads.reason)


def is_asked_next(run: Run, given: Given) -> bool:
    """Whether the call may come to this answer's question before it listens again."""
    state, name = run.state, answers.name_of(run, given)
    if state.visit.entered and state.then not in ("move_on", "finish_action"):
        return False
    starts = exits(run.flow, run.step) if state.visit.entered else [state.step]
    ahead = (step.question for start in starts for step in beyond(run.flow, start))
    return any(question and question.name == name for question in ahead)


def _open_steps(run: Run) -> Iterator[AskStep]:
    state, ahead = run.state, None
    for step in run.flow.ask_steps:
        name = step.answer.name
        if given := state.given.get(name):
            # A question that was given up on can still be answered late, if it could have been early.
            if given.step == step.id and (name in state.values or step.skip_if_answered):
                yield step
        elif step.skip_if_answered and step.id in (ahead := ahead or reachable(run.flow, [state.step])):
            yield step


def _nearest(run: Run, steps: list[AskStep]) -> list[AskStep]:
    if len(steps) <= MOST:
        return steps
    place = {step.id: index for index, step in enumerate(run.flow.steps)}
    near = sorted(steps, key=lambda step: abs(place[step.id] - place[run.state.step]))[:MOST]
    return sorted(near, key=lambda step: place[step.id])


def _change(run: Run, step: AskStep, old: Given, new: Given) -> None:
    state, name = run.state, step.answer.name
    if why := _refusal(run, name, old):
        state.refused += (new,)
        return _tell(run, step, f"The caller gave another value for {name}, which can't be changed: {why}.")
    if limit := answers.limit_broken(run, step, new):
        return _refuse_change(run, step, limit)
    was, led = _short(run, name), list(_route_from(run, step))
    answers.keep(run, replace(new, changes=old.changes + 1, asked=old.asked))
    now = f"“{_short(run, name)}”"
    told = f"gave {name} late: {now}" if not was else f"changed {name} from “{was}” to {now}"
    _tell(run, step, f"The caller {told}.")
    for (_, before, _), (at, to, ruling) in zip(led, _route_from(run, step), strict=False):
        if to != before:
            if old.asked and to and to != state.step and not state.visit.leads:
                reason = f"With the new {name}, the paths of {at} lead elsewhere. {ruling}"
                state.visit.leads = Leads(name, to, reason.strip())
            break


def _refuse_change(run: Run, step: AskStep, limit: Limit) -> None:
    line = answer_limits.refuse(run, step.answer, limit, "kept_as_it_was")
    run.state.owed += (Piece(" "), *line) if run.state.owed else line
    _tell(run, step, f"The caller's new {step.answer.name} {answer_limits.why(limit)}, so the old one stays.")


def _refusal(run: Run, name: str, old: Given) -> str:
    if is_proof(run.flow, name):
        return "a rule holds it against the call's data"
    if name in run.state.sent:
        return "an action has used it"
    return f"it has been changed {CHANGES} times" if old.changes >= CHANGES else ""


def _route_from(run: Run, step: Step) -> Iterator[tuple[str, str | None, str]]:
    """Each move from this step, for as long as the call's values alone decide them."""
    seen = {run.state.step}
    while True:
        to, ruling = _where_rules_lead(run, step)
        yield step.id, to, ruling
        seen.add(step.id)
        if not to or to in seen or not _goes_by_values(run, step := run.flow.by_id[to]):
            return


def _goes_by_values(run: Run, step: Step) -> bool:
    if in_order(step.paths, AiPath):
        return False
    if isinstance(step, SetStep):
        return True
    # The engine's own values, such as `_message`, have moved on since.
    if any(rule.field.startswith("_") for path in in_order(step.paths, RulePath) for rule in path.rules):
        return False
    if isinstance(step, AskStep):
        given = run.state.given.get(step.answer.name)
        return bool(given and given.step == step.id and given.asked and given.used)
    return isinstance(step, BranchStep | SayStep)


def _where_rules_lead(run: Run, step: Step) -> tuple[str | None, str]:
    scope = run.scope("rule")
    for path in in_order(step.paths, RulePath):
        if (ruling := judge_path(path, scope, run.state.secrets)).holds:
            return path.to, ruling.reason
    return otherwise(run.flow, step), ""


def _tell(run: Run, step: AskStep, what: str) -> None:
    """The turn's decision will say it."""
    if turn := run.state.turn:
        run.update_turn(others={**turn.others, step.id: what})


def _short(run: Run, name: str) -> str:
    return said(name, run.scope()).text[:200] if name in run.state.values else ""
