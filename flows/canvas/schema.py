"""The flow format as a JSON Schema, for editors. Check knows more than a schema can say."""

from functools import cache
from typing import Any

from flows.spec import Flow


@cache
def flow_schema() -> dict[str, Any]:
    schema = Flow.model_json_schema()
    parts = schema["$defs"]
    # What the validators accept beyond the types: null for an absent key, a model's name, any case.
    for part in (schema, *parts.values()):
        for key, shape in part.get("properties", {}).items():
            if key not in part.get("required", []):
                default = {"default": shape.pop("default")} if "default" in shape else {}
                part["properties"][key] = {"anyOf": [shape, {"type": "null"}], **default}
    parts["Model"] = {"anyOf": [parts["Model"], {"type": "string"}]}
    method = parts["Tool"]["properties"]["method"]["anyOf"][0]
    method["enum"] += [name.lower() for name in method["enum"]]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema, "title": "Callpath flow"}
