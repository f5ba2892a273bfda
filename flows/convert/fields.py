"""Fields, from the ways in which the platforms describe a value to extract."""

import re
from typing import Any

from flows.convert.draft import Draft, Json, tidy
from flows.convert.source import Source
from flows.convert.source_text import WORDS, value_name

TYPES = {
    "string": "text", "str": "text", "text": "text", "enum": "text", "": "text",
    "number": "number", "integer": "number", "int": "number", "float": "number",
    "boolean": "yes_no", "bool": "yes_no", "date": "date", "time": "time",
}  # fmt: skip
OTHER_FORM = re.compile(r"HH:MM(?::SS| ?\(?AM)|YYYY-MM-DD[T ]HH", re.I)


def type_of(schema: Any) -> str | None:
    """Our type for a JSON Schema or a type's name; None for a list or an object."""
    kind = schema.get("type", "") if isinstance(schema, dict) else schema
    if isinstance(kind, list):
        kind = next((item for item in kind if item != "null"), "")
    return TYPES.get(kind.lower()) if isinstance(kind, str) else None


def read_field(draft: Draft, name: str, source: Source) -> Json:
    kind = type_of({"type": source.raw("type") or ""})
    if kind is None:
        source.note(f"A field holds one plain value, so {name} is kept as text.")
    if source.data.get("format") in ("date", "time", "email"):
        kind = source.text("format")
    choices = [choice for key in ("enum", "choices", "allowed_values") for choice in source.texts(key)]
    meaning = [draft.words(source, "description"), draft.words(source, "conditional_prompt")]
    if kind == "text" and not choices:
        kind = _described_type(name, meaning[0], source)
    if examples := source.texts("examples"):
        meaning.append(f"For example: {', '.join(examples)}.")
    if value_name(name) != name:
        source.note(f'The field "{name}" is now called {value_name(name)}.')
    return tidy(
        name=value_name(name),
        type="choice" if choices else kind or "text",
        meaning=" ".join(filter(None, meaning)),
        choices=draft.translate(choices, source),
    )


def _described_type(name: str, description: str, source: Source) -> str:
    """A source's model was told in words what form a text should take."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", name).lower().strip()
    is_date, is_time = (form in description.upper() for form in ("YYYY-MM-DD", "HH:MM"))
    if is_date != is_time and not OTHER_FORM.search(description):
        return "date" if is_date else "time"
    if re.search(WORDS.date_part, words) and re.search(WORDS.in_figures, description, re.I):
        source.note(
            f"{name} is a part of a date, and needs an LLM. Without one, ask for a date field instead."
        )
        return "number"
    if re.search(WORDS.email, words):
        return "email"
    # A phone field is stored with its country code, which isn't the "10 digits" that a tool may want.
    is_phone = re.search(WORDS.phone, words) and not re.search(WORDS.in_figures, description, re.I)
    return "phone" if is_phone else "text"


def listed_fields(draft: Draft, items: list[Source], key: str) -> list[Json]:
    fields = []
    for item in items:
        if name := item.text(key):
            fields.append(read_field(draft, name, item))
        else:
            item.note("A variable with no name was left out.")
    return merged(fields)


def schema_fields(draft: Draft, schema: Source) -> list[Json]:
    if not schema.has("properties") and schema.has("title"):
        return listed_fields(draft, [schema], "title")
    schema.skip("type", "required")
    properties = schema.child("properties")
    return merged([read_field(draft, name, properties.child(name)) for name in properties.data])


def merged(*groups: list[Json]) -> list[Json]:
    """The first field of each name."""
    fields: dict[str, Json] = {}
    for group in groups:
        for field in group:
            fields.setdefault(field["name"], field)
    return list(fields.values())


def add_extract(step: Json, fields: list[Json]) -> None:
    if fields:
        step["extract"] = merged(step.get("extract", []), fields)
