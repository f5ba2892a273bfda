"""How a value becomes private by giving a private one away."""

from collections.abc import Collection, Iterator
from typing import Any

from flows.spec.fields import Field
from flows.spec.masks import is_under, overlaps
from flows.spec.names import ITEM, SENT, VARIABLE, names_in
from flows.spec.steps import PartStep

MATCHING_OPS = ("eq", "neq", "sounds_like")


def offers_any(field: Field, names: Collection[str]) -> bool:
    """Whether its choices say one of these."""
    read = list(names_in(field.options))
    if field.source:
        for name in list(names_in(field.label)) or [ITEM]:
            is_its_own = name.partition(".")[0] == ITEM
            read.append(field.source + name.removeprefix(ITEM) if is_its_own else name)
    return any(overlaps(full, names) for name in read for full in meanings(name))


def sent_privately(step: PartStep, outer: Collection[str]) -> Iterator[str]:
    """What a part is sent that is private to the flow around it, by the part's names."""
    for key, template in step.inputs.items():
        for full in (full for name in names_in(template) for full in meanings(name)):
            if is_under(full, outer):
                yield SENT + key
            yield from (SENT + key + name[len(full) :] for name in outer if name.startswith(f"{full}."))


def fed_to(step: PartStep, inner: Collection[str]) -> Iterator[str]:
    for key, template in step.inputs.items():
        if is_under(SENT + key, inner):
            yield from (
                name for name in names_in(template) if name.partition(".")[0] not in ("call", "workspace")
            )
        elif whole := _one_name(template):
            yield from (whole + name[len(SENT + key) :] for name in inner if name.startswith(f"{SENT}{key}."))


def _one_name(template: Any) -> str:
    found = VARIABLE.fullmatch(template) if isinstance(template, str) else None
    return found[1] if found else ""


def meanings(name: str) -> tuple[str, ...]:
    """A short name stands for what the call was sent, too."""
    return (name,) if name.startswith(SENT) else (name, SENT + name)
