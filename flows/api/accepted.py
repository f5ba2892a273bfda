"""What a request's field really accepts, in the schema's words. DRF takes more than the field's own type."""

from typing import Any

from drf_spectacular.drainage import has_override
from rest_framework import serializers

Json = dict[str, Any]

# What `str.strip` removes. Each language means something else by \s.
_SPACE = r"\t-\r\x1c- \x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
TEXT = r"^[^\x00]*$"
NOT_BLANK = rf"^[{_SPACE}]*[^\x00{_SPACE}][^\x00]*$"
_INTEGER = r"^\s*[-+]?[0-9]+(\.0*)?\s*$"
_NUMBER = r"^\s*[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?\s*$"
_YES_OR_NO = ["true", "false", "yes", "no", "on", "off", "t", "f", "y", "n", "1", "0"]
_ABOUT = ("title", "description", "default", "writeOnly")


def accepted(field: serializers.Field, schema: Json, *, in_body: bool) -> Json:
    if field.read_only or has_override(field, "field"):
        return schema
    if isinstance(field, serializers.DictField) and schema["additionalProperties"]:
        values = accepted(field.child, schema["additionalProperties"], in_body=in_body)
        return schema | {"additionalProperties": values}
    if isinstance(field, serializers.CharField):
        schema = {"pattern": TEXT if field.allow_blank else NOT_BLANK} | schema
        if schema.get("default") == "" and not field.allow_blank:
            del schema["default"]
    if not (in_body and (others := _other_spellings(field))):
        return schema
    about = {key: schema.pop(key) for key in _ABOUT if key in schema}
    return about | {"anyOf": [schema, *others]}


def _other_spellings(field: serializers.Field) -> list[Json]:
    match field:
        case serializers.CharField():
            return [{"type": "number"}]
        case serializers.IntegerField():
            return [{"type": "string", "pattern": _INTEGER}]
        case serializers.FloatField():
            return [{"type": "string", "pattern": _NUMBER}]
        case serializers.BooleanField():
            spellings = dict.fromkeys(c(word) for word in _YES_OR_NO for c in (str, str.title, str.upper))
            return [{"type": "number", "enum": [0, 1]}, {"type": "string", "enum": list(spellings)}]
    return []
