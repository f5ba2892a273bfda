"""Reading another platform's JSON while keeping count of what was never read."""

import json
import re
from collections.abc import Iterator
from typing import Any


class ConvertError(ValueError):
    """The document can't become a flow. The message says why, and is fit to show."""


class Notes:
    def __init__(self) -> None:
        self._lines: dict[str, None] = {}

    def add(self, where: str, message: str) -> None:
        self._lines[" ".join((f"{where}: {message}" if where else message).split())] = None

    def __iter__(self) -> Iterator[str]:
        return iter(self._lines)


def is_empty(value: Any) -> bool:
    return value is None or value in ("", [], {})


class Source:
    """One JSON object. A value of the wrong type is noted, and reads as absent."""

    def __init__(self, data: dict[str, Any], notes: Notes, where: str = "") -> None:
        self.data = data
        self.notes = notes
        self.where = where
        self._read: set[str] = set()
        self._below: dict[str, list[Source]] = {}

    def __bool__(self) -> bool:
        return bool(self.data)

    def has(self, key: str) -> bool:
        return not is_empty(self.data.get(key))

    def note(self, message: str) -> None:
        self.notes.add(self.where, message)

    def skip(self, *keys: str) -> None:
        """Pass over keys that mean nothing outside their platform, or that another note covers."""
        self._read.update(keys)

    def skip_rest(self) -> None:
        self.skip(*self.data)

    def raw(self, key: str) -> Any:
        self.skip(key)
        return self.data.get(key)

    def _typed(self, key: str, kinds: tuple[type, ...], wanted: str) -> Any:
        value = self.raw(key)
        if type(value) in kinds:
            return value
        if not is_empty(value):
            self.note(f'"{key}" should be {wanted}, so it was left out.')
        return None

    def text(self, *keys: str) -> str:
        """The first of these keys that holds any text."""
        for key in keys:
            value = self._typed(key, (str, int, float), "text")
            if value is not None and str(value).strip():
                return str(value).strip()
        return ""

    def flag(self, key: str) -> bool | None:
        return self._typed(key, (bool,), "true or false")

    def number(self, key: str, low: float = 0, high: float = 1_000_000, per: int = 1) -> float | None:
        """`per` divides the value: 1000 reads milliseconds as seconds."""
        value = self.raw(key)
        if isinstance(value, str) and re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]+)?", value.strip()):
            value = float(value)
        elif (value := self._typed(key, (int, float), "a number")) is None:
            return None
        if not low * per <= value <= high * per:
            self.note(f'"{key}" must be from {low * per:,.0f} to {high * per:,.0f}, so it was left out.')
            return None
        return int(value // per) if value % per == 0 else value / per

    def count(self, key: str, low: int = 0) -> int | None:
        value = self.number(key, low)
        return None if value is None else int(value)

    def texts(self, key: str) -> list[str]:
        items = self._typed(key, (list,), "a list") or []
        if any(isinstance(item, dict | list) for item in items):
            self.note(f'"{key}" should list only texts, so the rest was left out.')
        texts = (str(item).strip() for item in items if isinstance(item, str | int | float))
        return list(dict.fromkeys(filter(None, texts)))

    def mapping(self, key: str) -> dict[str, Any]:
        """An object that is taken whole."""
        return self._typed(key, (dict,), "an object") or {}

    def child(self, key: str) -> "Source":
        if key not in self._below:
            self._below[key] = [Source(self.mapping(key), self.notes, self._place(key))]
        return self._below[key][0]

    def children(self, key: str, noun: str = "") -> list["Source"]:
        """With a `noun`, notes call each item by its name rather than by its place."""
        if f"{key}[]" not in self._below:
            found = self._below[f"{key}[]"] = []
            for index, item in enumerate(self._typed(key, (list,), "a list") or []):
                where = f"{self._place(key)}[{index}]"
                if not isinstance(item, dict):
                    self.notes.add(where, "It should be an object, so it was left out.")
                    continue
                name = item.get("name") or item.get("id")
                named = noun and isinstance(name, str)
                found.append(Source(item, self.notes, f'{noun} "{name}"' if named else where))
        return self._below[f"{key}[]"]

    def _place(self, key: str) -> str:
        return f"{self.where}{', ' if self.where.endswith(chr(34)) else '.'}{key}" if self.where else key

    def note_unread(self) -> None:
        """Name every key that nothing asked for. Never its value, which might be a secret."""
        unread = [
            json.dumps(key, ensure_ascii=False)
            for key in self.data
            if key not in self._read and self.has(key)
        ]
        if unread:
            self.note(f"Not carried over: {', '.join(unread)}.")
        for group in self._below.values():
            for source in group:
                source.note_unread()
