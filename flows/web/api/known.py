"""An unknown key or filter is refused by name. What is known is read from the route's own OpenAPI schema."""

import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache
from itertools import islice
from types import SimpleNamespace
from typing import Any

from django.http import QueryDict
from django.urls import re_path
from drf_spectacular.generators import SchemaGenerator
from rest_framework.exceptions import ValidationError
from rest_framework.generics import get_object_or_404
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.views import APIView

from flows.web.api.accepted import IGNORED, Json

MOST_NAMED = 20
MULTIPART = "multipart/form-data"
Fault = tuple[tuple[str, ...], str]  # where, and what
# drf-spectacular loads its extensions on first use, and fails if two threads do so at once.
_one_at_a_time = threading.Lock()


@dataclass
class BodyShape:
    keys: dict[str, "BodyShape"] | None = None  # None takes any
    items: "BodyShape | None" = None
    ignored: set[str] = field(default_factory=set)  # read-only keys, which a row that is sent back has


@dataclass
class Operation:
    query: list[str]
    bodies: dict[str, BodyShape]  # by media type


class Negotiation(DefaultContentNegotiation):
    # DRF would take `?format=` for itself, and answer 404.
    settings: Any = SimpleNamespace(URL_FORMAT_OVERRIDE=None)


class KnownKeysMixin(APIView):
    content_negotiation_class: Any = Negotiation

    def initial(self, request: Any, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        operations = _operations(request.resolver_match.route, request.resolver_match.func)
        if not (operation := operations.get("get" if request.method == "HEAD" else request.method.lower())):
            return
        given = request.data if operation.bodies else _unwanted_body(request)
        is_form = isinstance(given, QueryDict)
        shape = operation.bodies.get(MULTIPART if is_form else "application/json", BodyShape(keys={}))
        in_body = [name for name in shape.keys or () if name not in shape.ignored]
        faults = [
            *_unknown(request.query_params, operation.query, "query", elsewhere=in_body),
            *_repeated(request.query_params),
            *islice(_faults(given, shape, elsewhere=operation.query), MOST_NAMED),
            *(_repeated(given) if is_form else ()),
        ]
        if faults := faults or list(self._in_vain(given, shape)):
            self._find_row()
            raise ValidationError(_as_errors(faults[:MOST_NAMED]))

    def _find_row(self: Any) -> None:
        """Another workspace's row answers 404, whatever is sent to it."""
        rows = self.get_queryset()
        if "pk" in self.kwargs:
            get_object_or_404(rows, pk=self.kwargs["pk"])

    def _in_vain(self: Any, given: Any, shape: BodyShape) -> Iterator[Fault]:
        """With read-only keys alone, as in {"status": "paused"}, the change would only seem to be made."""
        if given and set(given) <= shape.ignored:
            row = self.get_serializer(self.get_object()).data
            for name in given:
                if str(given[name]) != str(row.get(name)):
                    yield (name,), f'"{name}" is read-only.'


def _unwanted_body(request: Any) -> Any:
    """Clients send an empty body in many ways, and under any Content-Type."""
    if request.content_type.startswith(MULTIPART):
        return dict.fromkeys([*request._request.POST, *request._request.FILES])
    body = request._request.body.strip()
    if body in (b"", b"{}", b"null"):
        return {}
    if request.content_type.endswith("urlencoded") and not body.startswith(b"{"):
        return QueryDict(body)
    return request.data


def _faults(given: Any, shape: BodyShape, at: tuple[str, ...] = (), elsewhere: Any = ()) -> Iterator[Fault]:
    if isinstance(given, list) and shape.items:
        for index, item in enumerate(given):
            yield from _faults(item, shape.items, (*at, str(index)))
    elif isinstance(given, dict) and shape.keys is not None:
        strange = [name for name in given if name not in shape.keys]
        writable = [name for name in shape.keys if name not in shape.ignored] if strange else []
        yield from _unknown(strange, writable, "body", at, elsewhere)
        for name, inner in shape.keys.items():
            if (inner.keys is not None or inner.items) and name in given:
                yield from _faults(given[name], inner, (*at, name))


def _unknown(
    given: Iterable[str], known: list[str], place: str, at: tuple[str, ...] = (), elsewhere: Any = ()
) -> Iterator[Fault]:
    for name in islice((name[:100] for name in given if name not in known), MOST_NAMED):
        words = f'"{name}" isn\'t a known {"key" if place == "body" else "query parameter"} here.'
        if name in elsewhere:
            words += f" Send it in the {'query' if place == 'body' else 'body'}."
        elif nearest := get_close_matches(name.lower(), known, 1):
            words += f' Did you mean "{nearest[0]}"?'
        words += f" Use only {', '.join(known)}." if known else f" This route takes no {place}."
        yield (*at, name), words


def _repeated(given: QueryDict) -> Iterator[Fault]:
    for name, values in given.lists():
        if len(values) > 1:
            yield (name,), f'"{name}" is given {len(values)} times. Give it once.'


def _as_errors(faults: list[Fault]) -> Json:
    errors: Json = {}
    for (*parents, name), words in faults:
        within = errors
        for parent in parents:
            within = within.setdefault(parent, {}) if isinstance(within.get(parent, {}), dict) else {}
        # An answer's `detail` is always text.
        within.setdefault(name, words if name == "detail" else [words])
    return errors


@cache
def _operations(route: str, view: Any) -> dict[str, Operation]:
    generator = SchemaGenerator(patterns=[re_path(route, view)])
    with _one_at_a_time:
        [described] = generator.parse(None, public=True).values()
    components = generator.registry.build({}).get("schemas", {})
    return {
        method: Operation(
            [one["name"] for one in operation.get("parameters", []) if one["in"] == "query"],
            {
                kind: _shape(body["schema"], components)
                for kind, body in operation.get("requestBody", {}).get("content", {}).items()
            },
        )
        for method, operation in described.items()
    }


def _shape(schema: Json, components: Json) -> BodyShape:
    shape, parts = BodyShape(), [schema]
    for part in parts:
        parts += [components[part["$ref"].rpartition("/")[2]]] if "$ref" in part else []
        parts += [*part.get("allOf", []), *part.get("anyOf", []), *part.get("oneOf", [])]
        if part.get("additionalProperties") is False:
            properties = part.get("properties", {})
            shape.keys = (shape.keys or {}) | {k: _shape(one, components) for k, one in properties.items()}
            shape.ignored |= {name for name, one in properties.items() if one == IGNORED}
        if "items" in part:
            shape.items = _shape(part["items"], components)
    return shape
