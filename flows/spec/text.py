"""Filling `{variables}` into text. A value is put in once, and never read as a template."""

import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from flows.languages import mixed
from flows.spec.choices import label_of, labelled
from flows.spec.currencies import WRITTEN_AS_DOLLARS, beside, parted
from flows.spec.fields import Field
from flows.spec.masks import MASK
from flows.spec.names import VARIABLE, names_in
from flows.spec.parts import OUTER
from flows.spec.value_types import as_text, read_date, read_or_none
from flows.spec.values import Scope

MOMENTS = "_moments"  # in a scope: by name, the words for values that are said as a day and a time
LEADS_A_TIME = re.compile(rf"\b{mixed(lambda language: language.callbacks).leads_a_time}\s+$", re.IGNORECASE)
_TENTHS = re.compile(r"-?[0-9]+\.[0-9]")


class Piece(NamedTuple):
    """A stretch of a line. A value keeps its type, so that a voice can say it as people do."""

    text: str
    type: str | None = None
    private: bool = False  # it is said, and masked in every record


def shown(line: Iterable[Piece]) -> str:
    """A line as it may be kept."""
    return "".join(MASK if piece.private else piece.text for piece in line)


def map_texts(value: Any, change: Callable[[str], Any], *, keys_too: bool = False) -> Any:
    """A copy of a JSON value, with each of its texts changed."""
    if isinstance(value, dict):
        rename = change if keys_too else str
        return {rename(key): map_texts(item, change, keys_too=keys_too) for key, item in value.items()}
    if isinstance(value, list):
        return [map_texts(item, change, keys_too=keys_too) for item in value]
    return change(value) if isinstance(value, str) else value


def missing_in(template: Any, scope: Scope) -> list[str]:
    return [name for name in dict.fromkeys(names_in(template)) if scope.resolve(name)[0] is None]


def as_piece(value: Any, kind: str | None, language: str) -> Piece:
    if kind == "yes_no" and (truth := as_truth(value)) is not None:
        value = truth
    if kind is None and isinstance(value, str) and read_date(value):
        kind = "date"
    piece = Piece(as_text(value, language), kind)
    return with_cents(piece) if kind == "money" else piece


def as_truth(value: Any) -> bool | None:
    if isinstance(value, str):
        return {"true": True, "yes": True, "false": False, "no": False}.get(value.strip().casefold())
    return value if isinstance(value, bool) else None


def said(name: str, scope: Scope) -> Piece:
    """What `{name}` reads as. A chosen item is its label."""
    if scope.outer and name.startswith(OUTER):
        return said(name.removeprefix(OUTER), scope.outer)
    value, kind = scope.resolve(name)
    if moment := scope.values.get(MOMENTS, {}).get(name):
        return Piece("".join(piece.text for piece in moment))
    if label := label_of(name, value, scope, scope.language):
        # An item may have private keys that its label doesn't say.
        return Piece(label, private=scope.shown is not None and said(name, scope.shown).text != label)
    return as_piece(value, kind, scope.language)._replace(private=scope.hides(name))


def pieces(template: str, scope: Scope) -> tuple[Piece, ...]:
    parts = VARIABLE.split(template)
    line = [said(p, scope) if i % 2 else Piece(p) for i, p in enumerate(parts)]
    for at in range(1, len(line), 2):
        line[at - 1 : at + 2] = _one_currency(*line[at - 1 : at + 2])
        if _TENTHS.fullmatch(line[at].text) and _is_a_sum(parts[at], scope, *line[at - 1 : at + 2 : 2]):
            line[at] = with_cents(line[at])
    for at in range(len(line) - 2, 0, -2) if MOMENTS in scope.values else ():
        if moment := scope.values[MOMENTS].get(parts[at]):
            line[at - 1 : at + 1] = Piece(LEADS_A_TIME.sub("", line[at - 1].text)), *moment
    return tuple(piece for piece in line if piece.text)


def with_cents(piece: Piece) -> Piece:
    """A JSON number has no last zero, but people write $702.50."""
    return piece._replace(text=f"{piece.text}0") if _TENTHS.fullmatch(piece.text) else piece


def _is_a_sum(name: str, scope: Scope, before: Piece, after: Piece) -> bool:
    """Money that the call came by itself, which no variable has typed."""
    flow = scope.flow
    is_answer = name in flow.given_names and flow.types.get(name) == "money"
    is_own = is_answer or any(name in step.expressions for step in flow.steps)
    return is_own and bool(beside(before.text, after.text))


def _one_currency(before: Piece, value: Piece, after: Piece) -> tuple[Piece, Piece, Piece]:
    """ "$48" in "{total} dollars" names its currency once. If the two differ, the value knows best."""
    named = beside(before.text, after.text)
    if not named or read_or_none("money", value.text, "en") is None:
        return before, value, after
    figures, own = parted(value.text)
    if not own:
        return before, value, after
    code, leading, trailing = named
    if own == code or ("$" in value.text and own == "USD" and code in WRITTEN_AS_DOLLARS):
        return before, value._replace(text=figures), after
    return Piece(before.text[: len(before.text) - leading]), value, Piece(after.text[trailing:])


def fill(template: str, scope: Scope, *, missing: str = "", escape: Callable[[str], str] = str) -> str:
    if "{" not in template:
        return template

    def value(match: re.Match[str]) -> str:
        return missing if scope.resolve(match[1])[0] is None else escape(said(match[1], scope).text)

    return VARIABLE.sub(value, template)


def fill_value(template: Any, scope: Scope) -> Any:
    """Fill a JSON value. A text that is one variable and nothing else keeps that value's type."""

    def filled(text: str) -> Any:
        whole = VARIABLE.fullmatch(text)
        return scope.resolve(whole[1])[0] if whole else fill(text, scope)

    return map_texts(template, filled)


def fill_field(field: Field, scope: Scope) -> Field:
    """The field as this call asks for it. A variable that holds a list gives a choice for each item."""
    choices = list(labelled(field, scope)) if field.source else []
    for choice in field.options if field.is_choice else ():
        value = None if missing_in(choice, scope) else fill_value(choice, scope)
        choices += [as_text(item, scope.language) for item in (value if isinstance(value, list) else [value])]
    options = tuple(dict.fromkeys(filter(None, choices)))
    return field.model_copy(
        update={"type": field.type_name, "meaning": fill(field.meaning, scope), "choices": options}
    )
