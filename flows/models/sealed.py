"""A call's or a contact's data, in which the private values are masked, and kept encrypted beside it."""

import json
from collections.abc import Iterable
from typing import Any

from flows.base.encryption import decrypt, encrypt
from flows.engine import echoes
from flows.spec import Flow, masks
from flows.spec.names import SENT


class Sealed(dict[str, Any]):
    """The data as anyone may see it. A copy made with `dict` has lost the rest."""

    token: str


def seal(data: dict[str, Any], flows: Iterable[Flow]) -> dict[str, Any]:
    names = {name for flow in flows for name in masks.below(flow.private_names, SENT.rstrip("."))}
    taken: list[Any] = []
    shown = masks.masked(data, names, taken)
    if not taken:
        return data
    sealed = Sealed(echoes.Watch(echoes.scalars(taken)).hide(shown))
    sealed.update({"timezone": data["timezone"]} if "timezone" in data else {})
    sealed.token = encrypt(json.dumps(data))
    return sealed


def unseal(data: dict[str, Any]) -> dict[str, Any]:
    return json.loads(decrypt(data.token)) if isinstance(data, Sealed) else data


def with_masks_undone(given: dict[str, Any], stored: dict[str, Any]) -> dict[str, Any]:
    """A private value that is sent back as it was read, masked, is no change."""
    return dict(_undone(given, stored, unseal(stored)))


def to_store(row: Any, flow: Flow | None) -> dict[str, Any]:
    """The `data` of a row that gives it to an agent's calls. With no flow, what was private stays so."""
    given, stored = row.data, type(row).objects.filter(pk=row.pk).values_list("data", flat=True).first()
    true = with_masks_undone(given, stored or {})
    if flow or true == given:
        return seal(true, [flow] if flow else [])
    sealed = Sealed(given)
    sealed.token = encrypt(json.dumps(true))
    return sealed


def _undone(given: Any, shown: Any, true: Any) -> Any:
    if given == shown != true:
        return true
    if all(isinstance(each, dict) for each in (given, shown, true)):
        return {key: _undone(item, shown.get(key), true.get(key)) for key, item in given.items()}
    if all(isinstance(each, list) for each in (given, shown, true)):
        # An item may have moved, so only one that is as it was read is known again.
        left = list(zip(shown, true, strict=True))
        return [_taken_from(left, item) for item in given]
    return given


def _taken_from(pairs: list[tuple[Any, Any]], item: Any) -> Any:
    at = next((at for at, (shown, true) in enumerate(pairs) if shown == item and shown != true), None)
    return item if at is None else pairs.pop(at)[1]


def mask_fault(data: dict[str, Any], stored: dict[str, Any]) -> str:
    """A mask that is left after `with_masks_undone` would replace the value that it stood for."""
    was = unseal(stored)
    for key, value in data.items():
        if masks.MASK in str(stored.get(key)) and masks.MASK in str(value) and value != was.get(key):
            return f"{key} has changed, and still has {masks.MASK} in it. Send its private values in full."
    return ""
