"""Which of a flow's values are private: those that it marks, and those that would give one away."""

import re
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, Any

from flows.spec.choices import ITEM
from flows.spec.fields import Field
from flows.spec.masks import below, is_under, overlaps
from flows.spec.steps import ActionStep, PartStep
from flows.spec.text import VARIABLE, names_in
from flows.spec.values import SENT

if TYPE_CHECKING:
    from flows.spec.flow import Flow

MATCHING_OPS = ("eq", "neq", "sounds_like")


def private_names(flow: "Flow") -> frozenset[str]:
    names = {field.name for _, field in flow.fields() if field.private}
    names |= {full for name, v in flow.variables.items() if v.private for full in _meanings(name)}
    for step in flow.steps:
        if isinstance(step, ActionStep):
            # A model that calls the same tool has its answer stored under the tool's name.
            names |= {f"{root}.{key}" for root in (step.save_as, step.tool) if root for key in step.private}
        elif (
            isinstance(step, PartStep) and step.part in flow.parts and (part := flow.parts[step.part].parsed)
        ):
            names |= {full for name in _fed_to(step, part.private_names) for full in _meanings(name)}
    if flow.held_by:
        outer, held = flow.held_by
        names.update(_sent_privately(held, outer.private_names))
        returned = below(outer.private_names, held.save_as) if held.save_as else set()
        names |= flow.given_names - {"_message"} if "" in returned else returned
    names |= {field.name for _, field in flow.fields() if _offers_any(field, names)}
    # An answer that matches a private value is that value.
    for rule in flow.rules():
        sides = {rule.field, *names_in(rule.value)} if rule.op in MATCHING_OPS else set()
        if any(is_under(full, names) for side in sides for full in _meanings(side)):
            names |= (sides & flow.given_names) - {"_message"}
    return frozenset(names - {f"{SENT}timezone"})  # The calling hours hang on it.


def steers(flow: "Flow", as_called: "Flow") -> bool:
    """Whether anything but a line or a tool's request reads a value that was private on a call."""
    private = {
        name for each in (flow, as_called) for inner in each.flows.values() for name in inner.private_names
    }
    # By the last key alone, since a value has other names in a part and under its `save_as`.
    keys = {name.rpartition(".")[2] for name in private}
    read = [
        [[r.field, r.value] for r in inner.rules()]
        + [getattr(step, "values", None) for step in inner.steps]
        + [
            field.model_dump(exclude={"name", "meaning"}, exclude_defaults=True)
            for _, field in inner.fields()
        ]
        for inner in flow.flows.values()
    ]
    return not keys.isdisjoint(re.findall(r"\w+", str(read)))


def _offers_any(field: Field, names: Collection[str]) -> bool:
    """Whether its choices say one of these."""
    read = list(names_in(field.options))
    if field.source:
        for name in list(names_in(field.label)) or [ITEM]:
            is_its_own = name.partition(".")[0] == ITEM
            read.append(field.source + name.removeprefix(ITEM) if is_its_own else name)
    return any(overlaps(full, names) for name in read for full in _meanings(name))


def _sent_privately(step: PartStep, outer: Collection[str]) -> Iterator[str]:
    """What a part is sent that is private to the flow around it, by the part's names."""
    for key, template in step.inputs.items():
        for full in (full for name in names_in(template) for full in _meanings(name)):
            if is_under(full, outer):
                yield SENT + key
            yield from (SENT + key + name[len(full) :] for name in outer if name.startswith(f"{full}."))


def _fed_to(step: PartStep, inner: Collection[str]) -> Iterator[str]:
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


def _meanings(name: str) -> tuple[str, ...]:
    """A short name stands for what the call was sent, too."""
    return (name,) if name.startswith(SENT) else (name, SENT + name)
