"""The flow format for editors: as a JSON Schema, and as the canvas's tables. Check knows more than either."""

from functools import cache
from typing import Any, get_args

import phonenumbers

from flows.canvas import labels
from flows.spec import Flow
from flows.spec.base import Part
from flows.spec.expressions import FUNCTIONS
from flows.spec.fields import RESERVED_NAMES
from flows.spec.flow import Request
from flows.spec.paths import BasePath, Op, Path
from flows.spec.phrases import Phrase
from flows.spec.rules import NEEDS_NO_VALUE, WORDING
from flows.spec.step_traits import BaseStep
from flows.spec.steps import STEP_KINDS
from flows.spec.value_types import VALUE_TYPES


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
    for name in ("Model", "Fallback"):
        parts[name] = {"anyOf": [parts[name], {"type": "string"}]}
    method = parts["Tool"]["properties"]["method"]["anyOf"][0]
    method["enum"] += [name.lower() for name in method["enum"]]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema, "title": "Callpath flow"}


@cache
def vocabulary() -> dict[str, Any]:
    """`flows/builder/src/flow/vocabulary.ts` reads this from the page."""
    paths = [_own_keys(spec, BasePath) for spec in get_args(get_args(Path)[0])]
    handled = get_args(get_args(Flow.model_fields["on_request"].annotation)[0])
    return {
        "KINDS": {
            kind: spec.label._asdict()
            | {"listens": spec.listens, "movesOn": spec.moves_on, "keys": _own_keys(spec, BaseStep, "kind")}
            for kind, spec in STEP_KINDS.items()
        },
        "COMMON_KEYS": ["kind", *BaseStep.model_fields],
        "PATH_KEYS": {keys.pop("when")["const"]: list(keys) for keys in paths},
        "OPS": {op: {"name": WORDING[op][1], "needsValue": op not in NEEDS_NO_VALUE} for op in get_args(Op)},
        "VALUE_TYPES": {
            name: {"name": own.label, "json": own.json, "field": bool(own.accept), "variable": bool(own.read)}
            | {"ordered": own.ordered}
            for name, own in VALUE_TYPES.items()
        },
        "PHRASES": labels.PHRASES | {name: name for name in get_args(Phrase) if name not in labels.PHRASES},
        "REQUESTS": {name: labels.REQUESTS.get(name, (name, "")) for name in get_args(Request)},
        "HANDLED": {name: labels.HANDLED.get(name, (name, name)) for name in handled},
        "FUNCTIONS": list(FUNCTIONS),
        "RESERVED_NAMES": sorted(RESERVED_NAMES),
        "COUNTRIES": sorted(phonenumbers.SUPPORTED_REGIONS),
    }


def _own_keys(spec: type[Part], base: type[Part], *also_not: str) -> dict[str, Any]:
    keys = spec.model_json_schema()["properties"]
    return {key: shape for key, shape in keys.items() if key not in (*base.model_fields, *also_not)}
