"""A tool's arguments in the types that its `parameters` declare. A campaign's file holds only text."""

from typing import Any

from flows.spec.tools import Tool
from flows.spec.value_types import as_text, read_or_none

# JSON Schema's names for each kind of value
TYPES: dict[type, set[str]] = {
    str: {"string"},
    bool: {"boolean"},
    int: {"integer", "number"},
    float: {"number"},
}


def as_declared(tool: Tool, arguments: dict[str, Any], language: str = "en") -> dict[str, Any]:
    """A value that doesn't read as its type stays as it is, for the tool to judge. None is ever rounded."""

    def convert(value: Any, schema: Any) -> Any:
        options = _options(schema, tool.parameters)
        if isinstance(value, dict):
            known = {k: v for option in options for k, v in option.get("properties", {}).items()}
            return {name: convert(item, known.get(name)) for name, item in value.items()}
        if isinstance(value, list):
            items = next((option["items"] for option in options if "items" in option), None)
            return [convert(item, items) for item in value]
        named = [option.get("type", []) for option in options]
        types = {t for each in named for t in ([each] if isinstance(each, str) else each)}
        return _as(value, types, language)

    return dict(convert(arguments, tool.parameters))


def _options(schema: Any, root: dict[str, Any]) -> list[dict[str, Any]]:
    """The schema and those that it stands for. Generated ones wrap most types in `anyOf` or `$ref`."""
    found = [schema] if isinstance(schema, dict) else []
    for each in found:
        inner = [option for key in ("anyOf", "oneOf", "allOf") for option in each.get(key, [])]
        holder, _, name = each.get("$ref", "").removeprefix("#/").partition("/")
        if holder in ("$defs", "definitions"):
            inner.append(root.get(holder, {}).get(name))
        found += [one for one in inner if isinstance(one, dict) and not any(one is seen for seen in found)]
    return found


def _as(value: Any, types: set[str], language: str) -> Any:
    if value is None or TYPES.get(type(value), set()) & types:
        return value
    if types & {"integer", "number"} and not isinstance(value, bool):
        number = read_or_none("number", value, language)
        if isinstance(number, int) or (number is not None and "number" in types):
            return number
    if "boolean" in types and (truth := read_or_none("yes_no", value, language)) is not None:
        return truth
    if "string" in types:
        return str(value).lower() if isinstance(value, bool) else as_text(value)
    return value
