"""A field's limits, and the list that its choices come from."""

from collections.abc import Iterator

from flows.spec.answer_limits import comparable_limit
from flows.spec.fields import Field
from flows.spec.names import ITEM, VARIABLE, names_in

_EXAMPLES = {"date": "2027-03-09", "time": "14:30"}


def answer_errors(field: Field, language: str) -> Iterator[str]:
    """Each follows the field's name."""
    yield from _limit_errors(field, language)
    if field.choices_from and not field.is_choice:
        yield f'is a {field.type}, so it can\'t have "choices_from". Make it a choice.'
    elif field.choices_from and field.choices:
        yield 'has both "choices" and "choices_from". Remove one.'
    elif field.choices_from and not VARIABLE.fullmatch(f"{{{field.source}}}"):
        yield 'needs the name of a list in "choices_from", such as free.slots.'
    if field.label and not field.choices_from:
        yield 'has a "label" but no "choices_from". Name the list, or remove the label.'
    labels = field.label.values() if isinstance(field.label, dict) else [field.label]
    if any(label and all(name.partition(".")[0] != ITEM for name in names_in(label)) for label in labels):
        yield 'has a "label" that is the same for every item. Name a part of it, such as {item.time}.'


def _limit_errors(field: Field, language: str) -> Iterator[str]:
    written = {key: limit for key, limit in (("min", field.min), ("max", field.max)) if limit is not None}
    if written and (field.is_choice or not field.value_type.ordered):
        yield 'can\'t have "min" or "max": only a number, money, a date or a time can. Change its type.'
        return
    fixed = {}
    for key, limit in written.items():
        if not (isinstance(limit, str) and VARIABLE.fullmatch(limit.strip())):
            fixed[key] = comparable_limit(field, limit, language)
            if fixed[key] is None:
                example = _EXAMPLES.get(field.type, "50")
                yield f'has a "{key}" that isn\'t of its type. Write one such as {example}, or a {{name}}.'
    if None not in (fixed.get("min"), fixed.get("max")) and fixed["min"] > fixed["max"]:
        yield 'has a "min" above its "max", so no answer could count. Change one.'
