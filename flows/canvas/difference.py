"""What differs between two flows, for people to read. Where steps stand on the canvas doesn't count."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

from flows.canvas.parts import Document, alike, by_key, in_words, item_name, label

# Matching words takes quadratic time.
MOST_WORDS_MATCHED = 2000


@dataclass(frozen=True)
class FlowChange:
    place: tuple[str, ...]
    before: str | None
    after: str | None

    @property
    def verb(self) -> str:
        return "added" if self.before is None else "removed" if self.after is None else "changed"

    @property
    def subject(self) -> str:
        return self.place[0]

    @property
    def part(self) -> str:
        return " › ".join(self.place[1:])

    def pieces(self) -> Iterator[tuple[str, str]]:
        """Both texts as one, in stretches that are each "kept", "removed" or "added"."""
        old, new = (re.findall(r"\w+|\s+|.", text or "") for text in (self.before, self.after))
        matcher = SequenceMatcher(None, old, new, autojunk=False)
        is_edit = len(old) + len(new) <= MOST_WORDS_MATCHED and matcher.ratio() > 0.6
        for how, a, b, c, d in matcher.get_opcodes() if is_edit else [("", 0, len(old), 0, len(new))]:
            found = [("kept", old[a:b])] if how == "equal" else [("removed", old[a:b]), ("added", new[c:d])]
            yield from ((fate, "".join(words)) for fate, words in found if words)

    def __str__(self) -> str:
        return f"{' › '.join(self.place)}: {self.verb}"


def difference(old: Document, new: Document) -> list[FlowChange]:
    return list(_between(old, new, (), ""))


def _between(old: Any, new: Any, place: tuple[str, ...], key: str) -> Iterator[FlowChange]:
    if alike(old, new):
        return
    if isinstance(old or {}, dict) and isinstance(new or {}, dict) and _has_parts(old, new, key):
        old, new = old or {}, new or {}
        for name in old | new:
            was, now = by_key(name, old.get(name)), by_key(name, new.get(name))
            if was is not None and now is not None:
                yield from _items(was, now, place, name)
            elif (key, name) != ("steps", "position"):
                yield from _between(old.get(name), new.get(name), (*place, label(name, key)), name)
        if old.get("kind") == new.get("kind") == "set":
            yield from _reordered(old.get("values") or {}, new.get("values") or {}, place, "values")
    else:
        yield FlowChange(place, *(None if value is None else in_words(value, key) for value in (old, new)))


def _has_parts(old: Any, new: Any, key: str) -> bool:
    return (isinstance(old, dict) and isinstance(new, dict)) or key in ("settings", "variables")


def _items(old: Document, new: Document, place: tuple[str, ...], key: str) -> Iterator[FlowChange]:
    for name in new | old:
        here = (*place, item_name(key, new.get(name) or old[name]))
        yield from _between(old.get(name), new.get(name), here, key)
    yield from _reordered(old, new, place, key)


def _reordered(old: Document, new: Document, place: tuple[str, ...], key: str) -> Iterator[FlowChange]:
    was, now = [name for name in old if name in new], [name for name in new if name in old]
    if was != now:
        yield FlowChange((*place, f"Order of the {label(key).lower()}"), ", ".join(was), ", ".join(now))
