"""Combining two people's edits of one draft. What both changed is a clash, which one of them settles."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, get_args

from flows.canvas.next_steps import keep_next_steps
from flows.canvas.parts import Document, alike, by_key, in_words, item_name, label
from flows.canvas.renames import rename_step, renamed_steps
from flows.spec.expressions import orders_in
from flows.spec.flow import Request
from flows.spec.path_names import copy_of, unused, with_names

Trail = tuple[tuple[str, str], ...]  # each key on the way, with its name in words


@dataclass
class Merge:
    """`choices` holds "mine" or "theirs" for a clash's key. One that isn't there goes to `otherwise`."""

    choices: Mapping[str, str]
    otherwise: str = "mine"
    clashes: list[dict[str, str]] = field(default_factory=list)

    def flows(self, base: Document, mine: Document, theirs: Document) -> Document:
        # Theirs has the names that saving makes, which would otherwise look like edits.
        base, mine, theirs = with_names(base), with_names(mine), copy_of(theirs)
        self._follow_renames(base, mine, theirs)
        _keep_apart(base, mine, theirs)
        # A new id that the other side had also taken is free by now.
        self._follow_renames(base, mine, theirs)
        merged = self._object(base, mine, theirs, (), "")
        merged.setdefault("steps", mine["steps"])
        keep_next_steps(merged, base, mine, theirs)
        if _has_all_requests(mine) and _has_all_requests(theirs) and not _has_all_requests(merged):
            merged.setdefault("requests", list(get_args(Request)))
        return merged

    def _follow_renames(self, base: Document, mine: Document, theirs: Document) -> None:
        """A renamed step gets its new id in all three, and is then merged as the one step that it is."""
        own, other = renamed_steps(base, mine), renamed_steps(base, theirs)
        for old in own | other:
            ids = [old, own.get(old, old), other.get(old, old)]
            new = own.get(old) or other[old]
            if len(set(ids)) == 3:
                new = self._settle(ids[1], ids[2], ((f"steps/{old}", f"Step “{old}”"), ("id", "ID")), "id")
            behind = [(flow, now) for flow, now in zip((base, mine, theirs), ids, strict=True) if now != new]
            if all(step["id"] != new for flow, _ in behind for step in flow["steps"]):
                for flow, now in behind:
                    rename_step(flow, now, new)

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
        return self._settle(mine, theirs, trail, key)

    def _settle(self, mine: Any, theirs: Any, trail: Trail, key: str) -> Any:
        name = "/".join(part for part, _ in trail)
        shown = ["Deleted" if side is None else in_words(side, key) for side in (mine, theirs)]
        place = " › ".join(words for _, words in trail)
        self.clashes.append({"key": name, "place": place, "mine": shown[0], "theirs": shown[1]})
        return theirs if self.choices.get(name, self.otherwise) == "theirs" else mine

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


def _has_all_requests(flow: Document) -> bool:
    """By default, as it has while it asks anything."""
    return flow.get("requests") is None and any(step["kind"] == "ask" for step in flow["steps"])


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
    added = other.keys() - was.keys()
    for step in mine["steps"]:
        if step["id"] in added and not alike(step, other[step["id"]]):
            rename_step(
                mine, step["id"], unused(step["id"][:44], {*other, *(s["id"] for s in mine["steps"])})
            )
    owners = [(step, was.get(step["id"], {}), other.get(step["id"], {}), "paths") for step in mine["steps"]]
    for *sides, key in [(mine, base, theirs, "global_paths"), *owners]:
        own, old, new = (by_key(key, side.get(key)) or {} for side in sides)
        for name, path in own.items():
            if name in new.keys() - old.keys() and not alike(path, new[name]):
                path["id"] = unused(name[:120], {*own, *new})
                path.pop("tool_name", None)
