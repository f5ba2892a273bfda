"""Picking dotted names out of a JSON value, to mask them or to keep only them."""

from collections.abc import Collection, Iterable
from typing import Any

MASK = "****"


def masked(value: Any, names: Collection[str], taken: list[Any] | None = None) -> Any:
    """A copy with these dotted names masked, which are added to `taken`. A name runs through lists."""
    if "" in names and value is not None:
        if taken is not None and value != MASK:
            taken.append(value)
        return MASK
    if names and isinstance(value, dict):
        return {key: masked(item, below(names, key), taken) for key, item in value.items()}
    if names and isinstance(value, list):
        return [masked(item, {*names, *below(names, str(at))}, taken) for at, item in enumerate(value)]
    return value


def kept(value: Any, names: Collection[str]) -> Any:
    """A copy with only these dotted names."""
    if "" in names:
        return value
    if isinstance(value, list):
        return [kept(item, names) for item in value]
    if not isinstance(value, dict):
        return None if value is None else {}
    return {key: kept(item, rest) for key, item in value.items() if (rest := below(names, key))}


def is_under(name: str, names: Iterable[str]) -> bool:
    """Whether the value with this name is one of those, or a part of one."""
    return any(f"{name}.".startswith(f"{each}.") for each in names)


def overlaps(name: str, names: Iterable[str]) -> bool:
    """Whether the value with this name is one of those, holds one, or is a part of one."""
    return any(is_under(name, [each]) or is_under(each, [name]) for each in names)


def below(names: Iterable[str], key: str) -> set[str]:
    """What is left of the names that begin with this key."""
    return {name[len(key) + 1 :] for name in names if f"{name}.".startswith(f"{key}.")}
