"""Combining two people's edits of one draft. What both changed is a clash, which one of them settles."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from flows.canvas.parts import Document, alike, by_key, in_words, item_name, label
from flows.spec.expressions import orders_in
from flows.spec.path_names import unused, with_names

Trail = tuple[tuple[str, str], ...]  # each key on the way, with its name in words


@dataclass
class Merge:
    """`choices` holds "mine" or "theirs" for a clash's key. One that isn't there goes to mine."""

    choices: Mapping[str, str]
    clashes: list[dict[str, str]] = field(default_factory=list)

    def flows(self, base: Document, mine: Document, theirs: Document) -> Document:
        # Theirs has the names that saving makes, which would otherwise look like edits.
        base, mine = with_names(base), with_names(mine)
        _keep_apart(base, mine, theirs)
        return self._object(base, mine, theirs, (), "")

    def _value(self, base: Any, mine: Any, theirs: Any, trail: Trail, key: str) -> Any:
        if alike(mine, base):
            return theirs
        if alike(theirs, base) or alike(mine, theirs) or key == "position":
            return mine
        if _can_mix(base, mine, theirs):
            return self._object(base or {}, mine, theirs, trail, key)
        # Moving a step is no reason to undo its deletion, or its change of kind.
        if key == "steps" and base:
            for moved, other in ((mine, theirs), (theirs, mine)):
                if moved and alike(moved | {"position": None}, base | {"position": None}):
                    return other
        name = "/".join(part for part, _ in trail)
        shown = ["Deleted" if side is None else in_words(side, key) for side in (mine, theirs)]
        place = " › ".join(words for _, words in trail)
        self.clashes.append({"key": name, "place": place, "mine": shown[0], "theirs": shown[1]})
        return theirs if self.choices.get(name) == "theirs" else mine

    def _object(self, base: Document, mine: Document, theirs: Document, trail: Trail, key: str) -> Document:
        merged = {}
        for name in theirs | mine:
            sides = [side.get(name) for side in (base, mine, theirs)]
            was, own, other = (by_key(name, side) for side in sides)
            if was is None or own is None or other is None or not any(sides):
                value = self._value(sides[0], sides[1], sides[2], (*trail, (name, label(name, key))), name)
            else:
                value = self._items(was, own, other, trail, name) or None
            if value is not None:
                merged[name] = value
        if merged.get("kind") == "set" and isinstance(values := merged.get("values"), dict):
            orders = (next(orders_in(side), []) for side in (base, mine, theirs))
            merged["values"] = {name: values[name] for name in _order(*orders) if name in values} | values
        return merged

    def _items(self, base: Document, mine: Document, theirs: Document, trail: Trail, key: str) -> list[Any]:
        merged = []
        for name in _order(list(base), list(mine), list(theirs)):
            here = (*trail, (f"{key}/{name}", item_name(key, mine.get(name) or theirs[name])))
            if item := self._value(base.get(name), mine.get(name), theirs.get(name), here, key):
                merged.append(item)
        return merged


def _can_mix(base: Any, mine: Any, theirs: Any) -> bool:
    """One kind of step or path can't take the keys of another."""
    if not all(isinstance(side, dict) for side in (base or {}, mine, theirs)):
        return False
    return all(mine.get(tag) == theirs.get(tag) for tag in ("kind", "when"))


def _order(base: list[str], mine: list[str], theirs: list[str]) -> list[str]:
    """The order of whoever changed it, with the other's items each after the one that it followed."""
    is_reordered = [name for name in mine if name in base] != [name for name in base if name in mine]
    order, other = (mine, theirs) if is_reordered else (theirs, mine)
    for index, name in enumerate(other):
        if name not in order:
            order.insert(order.index(other[index - 1]) + 1 if index else 0, name)
    return order


def _keep_apart(base: Document, mine: Document, theirs: Document) -> None:
    """Two new steps or paths that happen to share an id are both kept: mine gets another."""
    was, other = ({step["id"]: step for step in flow["steps"]} for flow in (base, theirs))
    for step in mine["steps"]:
        if step["id"] in other.keys() - was.keys() and not alike(step, other[step["id"]]):
            _rename(mine, step["id"], unused(step["id"][:44], {*other, *(s["id"] for s in mine["steps"])}))
    owners = [(step, was.get(step["id"], {}), other.get(step["id"], {}), "paths") for step in mine["steps"]]
    for *sides, key in [(mine, base, theirs, "global_paths"), *owners]:
        own, old, new = (by_key(key, side.get(key)) or {} for side in sides)
        for name, path in own.items():
            if name in new.keys() - old.keys() and not alike(path, new[name]):
                path["id"] = unused(name[:120], {*own, *new})
                path.pop("tool_name", None)


def _rename(flow: Document, old: str, new: str) -> None:
    paths = [path for step in flow["steps"] for path in step.get("paths") or []]
    singles = [(flow, "start"), *((step, "id") for step in flow["steps"])]
    singles += [(path, "to") for path in [*paths, *(flow.get("global_paths") or [])]]
    singles += [(flow["on_request"], request) for request in flow.get("on_request") or {}]
    for owner, key in singles:
        if owner.get(key) == old:
            owner[key] = new
    lists = [step.get("reads") for step in flow["steps"]] + [t.get("steps") for t in flow.get("tools") or []]
    for names in filter(None, lists):
        names[:] = [new if name == old else name for name in names]
