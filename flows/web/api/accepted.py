"""A request's field in the schema's words: its one type, and the rules that its text is held to."""

import json
from typing import Any

from rest_framework import serializers

Json = dict[str, Any]

# What `str.strip` removes. Each language means something else by \s.
_SPACE = r"\t-\r\x1c- \x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
TEXT = r"^[^\x00]*$"
NOT_BLANK = rf"^[{_SPACE}]*[^\x00{_SPACE}][^\x00]*$"
IGNORED = {"description": "Read-only. It may be sent back with the row, and is ignored.", "nullable": True}


def accepted(field: serializers.Field, schema: Json) -> Json:
    """A field's own `schema_rules` take the place of its kind's."""
    if field.read_only:
        return schema
    # In words, since openapi-typescript takes a field with a default for one that must be sent.
    if (default := schema.pop("default", "")) != "":
        schema["description"] = (
            f"{schema.get('description', '')} The default is {json.dumps(default)}.".strip()
        )
    if not isinstance(field, serializers.Serializer) and (rules := getattr(field, "schema_rules", None)):
        return schema | rules
    if isinstance(field, serializers.DictField) and schema["additionalProperties"]:
        values = accepted(field.child, schema["additionalProperties"])
        return schema | {"additionalProperties": values}
    if isinstance(field, serializers.CharField):
        schema = {"pattern": TEXT if field.allow_blank else NOT_BLANK} | schema
    return schema
