"""A call's or a contact's data, in which the private values are masked, and kept encrypted beside it."""

import json
from collections.abc import Iterable
from typing import Any

from flows.base.encryption import decrypt, encrypt
from flows.engine import echoes
from flows.spec import Flow, masks
from flows.spec.values import SENT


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
