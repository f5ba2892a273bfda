"""The copies of other agents that a published flow holds, and the slugs that name those agents."""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from anyascii import anyascii

Document = dict[str, Any]
LONGEST_STEM = 56  # of a slug's 64 characters, which leaves room for a number


class Copy(NamedTuple):
    """Another agent's flow. With a `version` it is frozen, and holds its own parts already."""

    flow: Any
    version: int | None = None


class NoCopy(Exception):
    """The message says why the slug gives no flow, and how to mend that."""


Finder = Callable[[str], Copy]


def slug_from(name: str) -> str:
    plain = anyascii(name).lower()
    return "-".join(re.findall("[a-z0-9]+", plain.replace("'", "")))[:LONGEST_STEM].strip("-") or "agent"


def is_in_place(source: Any) -> bool:
    return isinstance(source, dict) and "steps" in source


def copies_in(document: Document) -> Iterator[tuple[str, int | None]]:
    """The slug and the version of each copy in a frozen flow, at any depth."""
    for source in (document.get("parts") or {}).values():
        if source.get("agent"):
            yield source["agent"], source.get("version")
        yield from copies_in(source if is_in_place(source) else source.get("flow") or {})


def without_copies(document: Any, is_known: Callable[[str], bool] = bool) -> Any:
    """The flow as its author wrote it. A copy stays where `is_known` finds no agent to stand for it."""
    if not isinstance(document, dict) or not isinstance(document.get("parts"), dict):
        return document

    def written(source: Any) -> Any:
        if is_in_place(source) or not isinstance(source, dict):
            return without_copies(source, is_known)
        if isinstance(slug := source.get("agent"), str):
            return {k: v for k, v in source.items() if k not in ("flow", "version") or not is_known(slug)}
        return {key: without_copies(value, is_known) for key, value in source.items()}

    return document | {"parts": {name: written(source) for name, source in document["parts"].items()}}
