"""The caller's answers. Each one is accepted and stored here: to the open question, early or as a change."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from flows.engine import worked_out
from flows.engine.answer_limits import as_stored
from flows.engine.cards import is_a_cards_end
from flows.engine.inputs import Answer
from flows.engine.run import Run
from flows.engine.state import Given, Leads
from flows.spec.answer_limits import Limit, broken
from flows.spec.choices import item_for, labelled
from flows.spec.fields import Field
from flows.spec.masks import MASK
from flows.spec.region import region_in
from flows.spec.steps import AskStep
from flows.spec.text import fill_field


def accept(run: Run, step: AskStep, answer: Answer, words: str) -> Given | None:
    """What this step would take, or None when the words give nothing that is within its limits."""
    given = read(run, step, answer, words)
    return None if limit_broken(run, step, given) else given


def limit_broken(run: Run, step: AskStep, given: Given | None) -> Limit | None:
    has_limits = step.answer.min is not None or step.answer.max is not None
    return broken(step.answer, given.answer.value, run.scope("rule")) if given and has_limits else None


def read(run: Run, step: AskStep, answer: Answer, words: str) -> Given | None:
    """What the words give the step, whatever its limits. Of a choice from a list, that is the label."""
    scope = run.scope("line" if step.answer.is_choice else "text")
    value = None if answer.partial else answer.value
    if step.answer.source and not isinstance(value, str | None):
        # An earlier call, or a scenario, gives the item itself.
        value = next((label for label, item in labelled(step.answer, scope).items() if item == value), None)
    value = fill_field(step.answer, scope).accept(value, region_in(scope))
    if value is None or is_a_cards_end(words, step.answer.name, value):
        return None
    return Given(step=step.id, answer=replace(answer, value=value), words=words)


def in_fields(run: Run, fields: Sequence[Field], found: Mapping[str, Any]) -> dict[str, Any]:
    """A model's values for `extract` or `collect` fields, as they are stored. Only those that count."""
    said, region = run.state.message, region_in(run.scope()) if fields else ""
    values = {f.name: as_stored(run, f, f.accept(found.get(f.name), region)) for f in fields}
    return {name: v for name, v in values.items() if v is not None and not is_a_cards_end(said, name, v)}


def keep(run: Run, given: Given) -> None:
    """Store an answer that `accept` gave."""
    state, field, name = run.state, step_of(run, given).answer, name_of(run, given)
    old, was = state.given.get(name), state.whole(name)
    if field.source:
        _keep_item(run, field, given.answer.value)
    else:
        run.store(name, given.answer.value)
    run.state.given = {**run.state.given, name: given}
    differs = was != state.whole(name)
    if state.visit.correcting or (old and given.changes > old.changes):
        if differs and (failed := worked_out.rework(run, name)):
            state.visit.leads = Leads(name, failed, f"With the new {name}, a value can't be worked out.")
    elif differs or (old and old.used):
        worked_out.answered_afresh(run, name)
    # An action may have used an early answer before the call reached its step.
    if differs or not old or old.used:
        state.sent = tuple(each for each in state.sent if each != name)
    if turn := run.state.turn:
        run.update_turn(collected={**turn.collected, name: run.state.values.get(name)})


def _keep_item(run: Run, field: Field, label: str) -> None:
    """What was secret or private in the list stays so in the item."""
    scope = run.scope("line")
    spoken, items = item_for(field, label, scope), scope.resolve(field.source)[0]
    place = next((at for at, item in enumerate(items or ()) if item is spoken), None)
    if spoken is None or place is None:
        return run.forget(field.name)
    whole, shown = (run.scope(reader).resolve(field.source)[0] for reader in ("tool", "text"))
    run.store(
        field.name, whole[place], masked=spoken, shown=shown[place] if isinstance(shown, list) else MASK
    )


def take_back(run: Run, name: str) -> None:
    run.forget(name)
    run.state.given = {each: given for each, given in run.state.given.items() if each != name}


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
    roots = sorted(worked_out.sources(run, names))
    own = (name for name in roots if name in run.flow.answer_names)
    run.state.sent = tuple(dict.fromkeys((*run.state.sent, *own)))


def words_so_far(run: Run) -> str:
    """This turn's words, after those of an answer that came in parts."""
    return f"{run.state.visit.so_far} {run.state.message}".strip()
