"""The caller's answers. Each one is accepted and stored here: to the open question, early or as a change."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from flows.engine.cards import is_a_cards_end
from flows.engine.inputs import Answer
from flows.engine.run import Run
from flows.engine.state import Given
from flows.spec.region import region_in
from flows.spec.steps import AskStep
from flows.spec.text import fill_field


def accept(run: Run, step: AskStep, answer: Answer, words: str) -> Any:
    """The value as this step would store it, or None when the words don't give it one."""
    scope = run.scope()
    value = None if answer.partial else fill_field(step.answer, scope).accept(answer.value, region_in(scope))
    return None if is_a_cards_end(words, step.answer.name, value) else value


def keep(run: Run, given: Given) -> None:
    """Store an answer whose value `accept` gave."""
    name = name_of(run, given)
    run.store(name, given.answer.value)
    run.state.given = {**run.state.given, name: given}
    run.state.sent = tuple(each for each in run.state.sent if each != name)
    if turn := run.state.turn:
        run.update_turn(collected={**turn.collected, name: run.state.values[name]})


def name_of(run: Run, given: Given) -> str:
    return step_of(run, given).answer.name


def step_of(run: Run, given: Given) -> AskStep:
    step = run.flow.by_id[given.step]
    assert isinstance(step, AskStep)
    return step


def note(run: Run, name: str, **changes: Any) -> None:
    """Change what is known of the answer with this name."""
    run.state.given = {**run.state.given, name: replace(run.state.given[name], **changes)}


def were_sent(run: Run, names: Iterable[str]) -> None:
    """Another system has acted on these values, so a change to them would come too late."""
    roots = (name.partition(".")[0] for name in names)
    own = (name for name in roots if name in run.flow.answer_names)
    run.state.sent = tuple(dict.fromkeys((*run.state.sent, *own)))


def words_so_far(run: Run) -> str:
    """This turn's words, after those of an answer that came in parts."""
    return f"{run.state.visit.so_far} {run.state.message}".strip()
