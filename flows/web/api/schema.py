from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ResolvedComponent
from drf_spectacular.utils import OpenApiParameter

from flows.web.api.accepted import IGNORED, TEXT, Json, accepted
from flows.web.api.errors import ErrorSerializer

INVALID = {
    "type": "object",
    "description": "A `detail`, or the messages under each faulty key.",
    "properties": {"detail": {"type": "string"}},
    "additionalProperties": {},
}
ANY_ROUTE = {
    400: "A faulty body or query.",
    401: "No key, or an unknown one.",
    403: "The key lacks the scope.",
    404: "No such row, or no such cursor.",
    406: "The Accept header rules out JSON.",
    429: "The key is over its rate limit.",
}
CHANGES = {409: "It conflicts with how things stand now."}
BODIES = {413: "The body is too large.", 415: "The body's Content-Type isn't one that this route reads."}
POSTS = {422: "The Idempotency-Key was used for a different request."}
HEADERS = {
    "401": {"WWW-Authenticate": {"schema": {"type": "string"}, "required": True}},
    "429": {"Retry-After": {"schema": {"type": "integer"}, "required": True}},
    "503": {"Retry-After": {"schema": {"type": "integer"}}},
}
REPLAYED = {"Idempotent-Replayed": {"schema": {"type": "boolean"}, "description": "Sent with a repeat."}}
# The type of an id, by the pattern that its route matches.
IDS: dict[str, Json] = {
    r"^[^/\x00]+$": {"type": "string", "format": "uuid"},
    "^[0-9]{1,18}$": {"type": "integer", "format": "int64", "minimum": 0},
}


class KeyScheme(OpenApiAuthenticationExtension):
    target_class = "flows.web.api.keys.KeyAuthentication"
    name = "ApiKey"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "Make one with `callpath createapikey`."}


class Schema(AutoSchema):
    """Adds what every route has in common."""

    def get_override_parameters(self) -> list[Any]:
        if not self._takes_idempotency_key():
            return super().get_override_parameters()
        about = (
            "Send the same key again within 24 hours, and you get the first answer; nothing is done twice."
        )
        key = {"type": "string", "maxLength": 255, "pattern": r"^[ -~\xa1-\xac\xae-\xff]*$"}
        header = OpenApiParameter("Idempotency-Key", key, OpenApiParameter.HEADER, description=about)
        return [*super().get_override_parameters(), header]

    def _takes_idempotency_key(self) -> bool:
        return self.method == "POST" and getattr(self.view, "takes_idempotency_key", False)

    def _get_parameters(self) -> list[Json]:
        parameters = super()._get_parameters()
        for parameter in parameters:
            schema = parameter["schema"]
            if parameter["in"] == "path":
                parameter["schema"] = dict(IDS.get(schema.get("pattern", "")) or schema)
            elif parameter["in"] == "query" and not parameter.get("required"):
                parameter["allowEmptyValue"] = True
                if schema == {"type": "string"}:
                    schema["pattern"] = TEXT
        return parameters

    def _map_basic_serializer(self, serializer: Any, direction: Any) -> Json:
        schema = super()._map_basic_serializer(serializer, direction)
        if direction != "request":
            for name in getattr(serializer, "not_always_shown", ()):
                schema["required"].remove(name)
            return schema
        properties = schema.get("properties", {})
        for name in properties:
            properties[name] = accepted(serializer.fields[name], properties[name])
        return schema | {"additionalProperties": False}

    def _get_request_for_media_type(self, serializer: Any, direction: Any = "request") -> Any:
        schema, required = super()._get_request_for_media_type(serializer, direction)
        if self.method not in ("PUT", "PATCH"):
            return schema, required
        # A row may be sent back as it was read. A POST may not, so this is a component of its own.
        name = schema["$ref"].rpartition("/")[2]
        body = self.registry[name, ResolvedComponent.SCHEMA].schema
        shown = [name for name, field in self._get_serializer().fields.items() if not field.write_only]
        ignored = {name: dict(IGNORED) for name in shown if name not in body["properties"]}
        body = body | {"properties": body["properties"] | ignored}
        name = f"{name.removesuffix('Request')}UpdateRequest"
        component = ResolvedComponent(name, ResolvedComponent.SCHEMA, body, object=name)
        self.registry.register_on_missing(component)
        return component.ref, required

    def _get_response_bodies(self, direction: Any = "response") -> Json:
        responses = super()._get_response_bodies(direction)
        errors = dict(ANY_ROUTE)
        if self.method != "GET":
            errors |= CHANGES
        if self.method in ("POST", "PUT", "PATCH"):
            errors |= BODIES
        if self._takes_idempotency_key():
            errors |= POSTS
            for status in filter(lambda status: status.startswith("2"), responses):
                responses[status]["headers"] = REPLAYED
        invalid = ResolvedComponent("Invalid", ResolvedComponent.SCHEMA, INVALID, object="Invalid")
        self.registry.register_on_missing(invalid)
        for code, about in errors.items():
            shape = invalid.ref if code == 400 else self.resolve_serializer(ErrorSerializer, direction).ref
            if own := responses.get(str(code)):
                shape = {"anyOf": [own["content"]["application/json"]["schema"], shape]}
            responses[str(code)] = {"description": about, "content": {"application/json": {"schema": shape}}}
        for status in HEADERS.keys() & responses.keys():
            responses[status]["headers"] = HEADERS[status]
        return dict(sorted(responses.items()))
