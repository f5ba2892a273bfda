"""Telling a renamed step from a deleted one and a new one, and renaming it in another copy of the flow."""

import re
from collections import defaultdict
from itertools import pairwise
from typing import Any

from flows.canvas.parts import Document
from flows.spec.text import map_texts

MOST_COMPARED = 200


def renamed_steps(base: Document, edited: Document) -> dict[str, str]:
    """Each new id by its old one. Two steps of which half is the same, beyond their kind, are one."""
    was, now = _traits(base), _traits(edited)
    gone, new = ([name for name in a if name not in b][:MOST_COMPARED] for a, b in ((was, now), (now, was)))
    found: dict[str, str] = {}
    pairs = [(_likeness(was[old], now[name]), old, name) for old in gone for name in new]
    for likeness, old, name in sorted(pairs, reverse=True):
        if likeness >= 0.5 and old not in found and name not in found.values():
            found[old] = name
    return found


def _traits(flow: Document) -> dict[str, Document]:
    """By id: a step's own keys, the ids of its paths, and what leads to it."""
    leading = defaultdict(set)
    for path in _paths(flow):
        leading[path["to"]].add(path.get("id"))
    for before, step in pairwise(flow["steps"]):
        leading[step["id"]] = leading[step["id"]] or {before["id"]}
    found = {}
    for step in flow["steps"]:
        paths = [path.get("id") for path in step.get("paths") or []]
        traits = step | {"id": None, "paths": paths, "way in": leading[step["id"]]}
        found[step["id"]] = {key: value for key, value in traits.items() if value}
    return found


def _likeness(one: Document, other: Document) -> float:
    keys = (one.keys() | other.keys()) - {"kind"}
    same = sum(one.get(key) == other.get(key) for key in keys)
    return (same + (one["kind"] == other["kind"])) / (len(keys) + 1) if same or not keys else 0


def _paths(flow: Document) -> list[Document]:
    return [
        *(flow.get("global_paths") or []),
        *(p for step in flow["steps"] for p in step.get("paths") or []),
    ]


def rename_step(flow: Document, old: str, new: str) -> None:
    """In every place that names it, as `renameStep` does on the canvas."""
    singles = [(flow, "start"), *((step, "id") for step in flow["steps"]), *((p, "to") for p in _paths(flow))]
    singles += [(flow["on_request"], request) for request in flow.get("on_request") or {}]
    for owner, key in singles:
        if owner.get(key) == old:
            owner[key] = new
    lists = [step.get("reads") for step in flow["steps"]] + [t.get("steps") for t in flow.get("tools") or []]
    for names in filter(None, lists):
        names[:] = [new if name == old else name for name in names]

    def swapped(value: Any, after: str) -> Any:
        return map_texts(value, lambda text: re.sub(rf"{after}{re.escape(old)}(?!\w)", lambda _: new, text))

    for rule in (rule for path in _paths(flow) for rule in path.get("rules") or []):
        if rule.get("field") == "_global_from" and "value" in rule:
            rule["value"] = swapped(rule["value"], r"(?<![^\s,])")
    for values in (step.get("values") or {} for step in flow["steps"]):
        values |= {k: swapped(v, "(?<=['\"“‘])") for k, v in values.items() if "_global_from" in str(v)}
