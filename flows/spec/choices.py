"""Choices that come from a list: each item's label, and the item that a label stands for."""

from collections.abc import Iterator
from typing import Any

from flows.spec.fields import Field
from flows.spec.letters import comparable
from flows.spec.names import ITEM, VARIABLE
from flows.spec.value_types import as_text
from flows.spec.values import Scope, dig

MOST_ITEMS = 200


def labelled(field: Field, scope: Scope) -> dict[str, Any]:
    """The items by their labels, in order. Of two with one label, the first counts."""
    items = scope.resolve(field.source)[0]
    items = items[:MOST_ITEMS] if isinstance(items, list) else []
    found: dict[str, Any] = {}
    for item, label in zip(items, _labels(field, items, scope, scope.language), strict=True):
        if label:
            found.setdefault(label, item)
    return found


def item_for(field: Field, label: Any, scope: Scope) -> Any:
    """What is stored for an answer: the whole item, if the field's choices come from a list."""
    if not (field.source and isinstance(label, str)):
        return label
    items, wanted = labelled(field, scope), comparable(label)
    return (
        items[label]
        if label in items
        else next((v for k, v in items.items() if comparable(k) == wanted), None)
    )


def label_of(name: str, value: Any, scope: Scope, language: str) -> str | None:
    """The label of the item that is stored under this name, if it was chosen from a list."""
    fields = scope.flow.listed.get(name, []) if value is not None else []
    if len(fields) > 1:
        # Several steps may ask for it, each from a list of its own.
        fields = sorted(fields, key=lambda field: value not in labelled(field, scope).values())
    return next(
        (label for field in fields for label in _labels(field, [value], scope, language) if label), None
    )


def plain(name: str, scope: Scope) -> Any:
    """What rules and expressions read. Of a chosen item, that is its label in the first language."""
    value = scope.exact(name)
    return label_of(name, value, scope, scope.flow.languages[0]) or value


def _labels(field: Field, items: list[Any], scope: Scope, language: str) -> Iterator[str]:
    """An item that has none of what the label names gets an empty one."""
    parts = VARIABLE.split(scope.flow.wording(field.label, language).strip() or f"{{{ITEM}}}")
    keys = {}
    for at in range(1, len(parts), 2):
        root, _, key = parts[at].partition(".")
        if root == ITEM:
            keys[at] = key
        else:
            parts[at] = as_text(scope.resolve(parts[at])[0], language)
    for item in items:
        for at, key in keys.items():
            value = dig(item, key)
            parts[at] = "" if isinstance(value, dict) else as_text(value, language).strip()
        yield " ".join("".join(parts).split()) if any(parts[at] for at in keys) else ""
