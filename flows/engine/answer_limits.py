"""Answers outside their limits: refusing them, and telling the caller which limit it was."""

from typing import Any

from flows.engine import speech
from flows.engine.run import Run
from flows.spec.answer_limits import Limit, broken
from flows.spec.choices import item_for
from flows.spec.fields import Field
from flows.spec.phrases import built_in
from flows.spec.text import Piece, with_cents
from flows.spec.value_types import as_text


def refuse(run: Run, field: Field, limit: Limit, then: str) -> tuple[Piece, ...]:
    """The words that name the limit, followed by the built-in phrase `then`."""
    languages = run.state.language, *run.flow.languages
    _note_if_unread(run, field, limit)
    if limit.compared is None:
        words = built_in("cannot_take", *languages)
    else:
        words = built_in(
            f"{limit.key}_{field.type if field.type in ('date', 'time') else 'number'}", *languages
        )
    # By its name, so that a private limit is masked as in any other line.
    words = words.replace("{limit}", f"{{{limit.name}}}" if limit.name else as_text(limit.value))
    line = speech.worded(run, f"{words} {built_in(then, *languages)}")
    return tuple(map(with_cents, line)) if field.type == "money" else line


def why(limit: Limit) -> str:
    """For the timeline. Neither value is shown, since either may be private."""
    named = f", {limit.name}" if limit.name else f" of {as_text(limit.value)}"
    side = (
        "can't be held against" if limit.compared is None else "is under" if limit.key == "min" else "is over"
    )
    return f"{side} its {limit.key}{named}"


def as_stored(run: Run, field: Field, value: Any) -> Any:
    """An `extract` or `collect` value: None outside its limits, and of a choice from a list, the item."""
    if value is None or (field.min is None and field.max is None and not field.source):
        return value
    if not (limit := broken(field, value, run.scope("rule"))):
        return item_for(field, value, run.scope())
    _note_if_unread(run, field, limit)
    return None


def _note_if_unread(run: Run, field: Field, limit: Limit) -> None:
    if limit.compared is None:
        lack = "has no value" if limit.value is None else f"isn't a {field.type}"
        run.note("fault", f"No {field.name} can be taken: its {limit.key} is {{{limit.name}}}, which {lack}.")
