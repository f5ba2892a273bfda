"""Telling a caller which limit their answer broke."""

from flows.engine import speech
from flows.engine.run import Run
from flows.spec.answer_limits import Limit
from flows.spec.fields import Field
from flows.spec.phrases import built_in
from flows.spec.text import Piece
from flows.spec.value_types import as_text


def refuse(run: Run, field: Field, limit: Limit, then: str) -> tuple[Piece, ...]:
    """The words that name the limit, followed by the built-in phrase `then`."""
    languages = run.state.language, *run.flow.languages
    if limit.compared is None:
        lack = "has no value" if limit.value is None else f"isn't a {field.type}"
        run.note("fault", f"No {field.name} can be taken: its {limit.key} is {{{limit.name}}}, which {lack}.")
        words = built_in("cannot_take", *languages)
    else:
        words = built_in(
            f"{limit.key}_{field.type if field.type in ('date', 'time') else 'number'}", *languages
        )
    # By its name, so that a private limit is masked as in any other line.
    words = words.replace("{limit}", f"{{{limit.name}}}" if limit.name else as_text(limit.value))
    return speech.worded(run, f"{words} {built_in(then, *languages)}")


def why(limit: Limit) -> str:
    """For the timeline. Neither value is shown, since either may be private."""
    named = f", {limit.name}" if limit.name else f" of {as_text(limit.value)}"
    side = (
        "can't be held against" if limit.compared is None else "is under" if limit.key == "min" else "is over"
    )
    return f"{side} its {limit.key}{named}"
