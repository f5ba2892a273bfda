"""A flow's parts, as the difference and the merge match them up and name them."""

from typing import Any

from flows.spec.expressions import orders_in
from flows.spec.rules import NEEDS_NO_VALUE, WORDING
from flows.spec.value_types import as_text

Document = dict[str, Any]

# Lists whose items are known by one of their keys, wherever they stand.
KEYED = {"steps": "id", "paths": "id", "global_paths": "id", "tools": "name"}
KINDS = {"reply": "AI reply", "line": "Fixed line", "ai": "AI decides"}
LABELS = {
    "collect": "Collects",
    "extract": "Picks up",
    "line": "What it says",
    "max_seconds": "Longest call",
    "max_turns": "Most turns",
    "min_confidence": "Lowest confidence",
    "reads": "Reads back",
    "samples": "Sample reply",
    "sop": "SOP",
    "start": "First step",
    "to": "Leads to",
    "url": "Web address",
    "when": "Taken by",
}


def by_key(key: str, items: Any) -> dict[str, Document] | None:
    """A list of steps, paths or tools, by id. None for anything else."""
    if key not in KEYED or not isinstance(items := items or [], list):
        return None
    if all(isinstance(item, dict) and isinstance(item.get(KEYED[key]), str) for item in items):
        return {item[KEYED[key]]: item for item in items}
    return None


def alike(one: Any, other: Any) -> bool:
    """Equal as JSON, which has one kind of number, and in which true isn't 1."""
    if isinstance(one, dict) and isinstance(other, dict):
        if one.get("kind") == "set" and list(orders_in(one)) != list(orders_in(other)):
            return False
        return all(alike(one.get(key), other.get(key)) for key in one | other)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(alike, one, other))
    return bool(one == other) and isinstance(one, bool) == isinstance(other, bool)


def label(key: str, within: str = "") -> str:
    if within in (
        "variables",
        "values",
        "schedules",
        "arguments",
        "fixed",
        "headers",
        "properties",
        "voices",
    ):
        return key
    if within in ("line", "samples", "welcome") or (len(key) == 2 and key not in ("id", "to")):
        return f"in {key}"
    return LABELS.get(key) or key.replace("_", " ").capitalize()


def item_name(key: str, item: Document) -> str:
    if key == "steps":
        return f"Step “{item.get('title') or item['id']}”"
    if key == "tools":
        return f"Tool {item['name']}"
    name = f"{'Path' if key == 'paths' else 'Global path'} to {item.get('to')}"
    return f"{name} (“{item['label']}”)" if item.get("label") else name


def in_words(value: Any, key: str = "") -> str:
    """A value with no brackets or quotes: a line for each of its parts."""
    if items := by_key(key, value):
        return "\n".join(f"{item_name(key, item)}\n{_indented(item, key)}" for item in items.values())
    if isinstance(value, list):
        if any(isinstance(item, dict) for item in value):
            return "\n".join(_rule(item) if _is_rule(item) else _inline(item) for item in value)
        return ("\n" if key == "examples" else ", ").join(map(as_text, value))
    if isinstance(value, dict):
        unsaid = ("id", "position", "tool_name", "title", "to", "label") if key in KEYED else ()
        parts = (
            (name, part) for name, part in value.items() if name not in unsaid and part not in (None, [])
        )
        return "\n".join(
            in_words(part, name) if by_key(name, part) else f"{label(name, key)}: {in_words(part, name)}"
            for name, part in parts
        )
    return KINDS.get(value, value) if key in ("kind", "when") else as_text(value)


def _indented(item: Document, key: str) -> str:
    return "\n".join(f"    {line}" for line in in_words(item, key).splitlines())


def _inline(item: Any) -> str:
    return in_words(item).replace("\n", ", ")


def _is_rule(item: Any) -> bool:
    return isinstance(item, dict) and str(item.get("op")) in WORDING


def _rule(rule: Document) -> str:
    wanted = WORDING[rule["op"]][0].replace("not to", "must not").replace("to ", "must ", 1)
    value = "" if rule.get("op") in NEEDS_NO_VALUE else in_words(rule.get("value"))
    return f"{rule.get('field', '')} {wanted} {value}".strip()
