"""Errors in a flow's tools, and what only looks like a secret in one."""

import re
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from jsonschema import Draft202012Validator, SchemaError

from flows.spec.check.finding import Finding
from flows.spec.flow import Flow
from flows.spec.names import names_in
from flows.spec.path_names import RESERVED_TOOL_NAMES
from flows.spec.steps import ActionStep
from flows.spec.tool_secrets import (
    SECRET_PLACE,
    URL,
    Place,
    Test,
    has_token,
    is_secret,
    is_secret_name,
    is_secret_segment,
    looks_secret,
    may_be_secret_segment,
    secrets_in_query,
    segments,
)
from flows.spec.tools import Tool
from flows.spec.values import Scope
from flows.spec.workspace_values import is_shadowed, split, with_stand_ins

TOOL_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
HEADER_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*")
OWN_HEADERS = ("host", "content-length", "transfer-encoding", "connection", "idempotency-key")
WRITE_THE_HOST = "Write the host out, or use a {workspace.NAME} that an admin sets."
USE_A_CREDENTIAL = 'A flow never holds a secret: name one in "credential"'


def tool_errors(flow: Flow) -> Iterator[str]:
    seen: set[str] = set()
    for tool in flow.tools:
        faults = [
            *_faults(flow, tool),
            *_address_faults(tool.url if is_shadowed(flow) else with_stand_ins(tool.url)),
        ]
        for where, how in _secrets(flow, tool, is_secret, is_secret_segment):
            faults.append(f"{where}. {USE_A_CREDENTIAL}{how}.")
        if SECRET_PLACE in tool.url and not tool.credential:
            faults.append(
                f'has {SECRET_PLACE} in its "url". Name the secret that goes there in "credential".'
            )
        if tool.name in seen:
            faults.append("is listed twice. Give each tool its own name.")
        seen.add(tool.name)
        yield from (f'The tool "{tool.name}" {fault}' for fault in faults)


def tool_warnings(flow: Flow) -> Iterator[Finding]:
    for tool in flow.tools:
        for where, how in _secrets(flow, tool, looks_secret, may_be_secret_segment, "a random-looking value"):
            mend = (
                f'If it is a secret, everyone who can see the agent can read it: name it in "credential"{how}'
            )
            yield Finding(None, f'The tool "{tool.name}" {where}. {mend}.')


def _faults(flow: Flow, tool: Tool) -> Iterator[str]:
    if not TOOL_NAME.fullmatch(tool.name):
        yield "has an ill-formed name. Use up to 64 letters, digits, _ and -."
    if tool.name in RESERVED_TOOL_NAMES:
        yield "has a reserved name. Choose another."
    for step_id in tool.steps:
        if step_id not in flow.by_id:
            yield f'is limited to "{step_id}", which isn\'t a step. Choose one that exists.'
    for header in tool.headers:
        if header.lower() in OWN_HEADERS or not HEADER_NAME.fullmatch(header):
            yield f'can\'t set the header "{header}". Remove it.'
    try:
        if tool.parameters:
            Draft202012Validator.check_schema(tool.parameters)
    except SchemaError as error:
        yield f'has "parameters" that aren\'t a JSON Schema: {error.message}.'


def _address_faults(url: str) -> Iterator[str]:
    try:
        parts = urlsplit(url)
        if "{" in split(url)[0]:
            yield "has a variable in its host, so a caller could choose who is called. " + WRITE_THE_HOST
        elif parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            yield 'needs a "url" that starts with https:// or http:// and names a host.'
        elif "@" in parts.netloc:
            yield f'has a login in its "url". {USE_A_CREDENTIAL}.'
    except ValueError as error:
        yield f'has a "url" that can\'t be read ({error}). Mend it.'


def _secrets(
    flow: Flow, tool: Tool, test: Test, in_path: Callable[[str, str], bool], what: str = "a secret"
) -> Iterator[tuple[str, str]]:
    """Where each is, never what it is, and any more words on its credential."""
    for name, value in tool.headers.items():
        if test(name, value, "header") or _has_secret_url(value, test):
            yield f"sets the header {name} to {what}", ""
    for name in secrets_in_query(tool.url, test):
        yield f'has {name or what} in the query of its "url"', ", of the kind Query parameter"
    path = re.split("[?#]", split(tool.url)[1])[0].removeprefix("/")
    if any(in_path(before, part) for before, part in segments(path)):
        yield f'has {what} in the path of its "url"', f", and write {SECRET_PLACE} there"
    if has_token(tool.description) or _has_secret_url(tool.description, test):
        yield f'has {what} in its "description"', ""

    actions = [step for step in flow.steps if isinstance(step, ActionStep) and step.tool == tool.name]
    sent = [pair for given in (tool.fixed, *(step.arguments for step in actions)) for pair in _leaves(given)]
    for where, pairs in (
        (f"is sent {what} as", sent),
        (f"has {what} in the parameter", _set_by(tool.parameters)),
    ):
        found = (name for name, v in pairs if test(name, v, "argument") or _has_secret_url(str(v), test))
        yield from ((f"{where} {name}", "") for name in dict.fromkeys(found))

    scope = Scope(flow, {})
    read: dict[Place, list[tuple[str, Any]]] = {
        "header": [*tool.headers.items()],
        "query": parse_qsl(tool.url.partition("?")[2]),
        "argument": sent,
    }
    uses = {each: (name, place) for place in read for name, value in read[place] for each in names_in(value)}
    for variable, (name, place) in uses.items():
        default = scope.resolve(variable)[0]
        if test(variable, default, "argument") or (
            is_secret_name(name, in_request=True) and default and test(name, default, place)
        ):
            yield f"reads {variable}, whose default is {what}", ""


def _has_secret_url(text: str, test: Test) -> bool:
    urls = [url.rstrip(".,;)'") for url in URL.findall(text)]
    return any(
        re.match(r"\w+://[^/?#@{]+:[^/?#@{]+@", url) or list(secrets_in_query(url, test)) for url in urls
    )


def _leaves(value: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    """Each plain value inside an argument, with the nearest name."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _leaves(item, key)
    elif isinstance(value, list):
        for item in value:
            yield from _leaves(item, name)
    else:
        yield name, value


def _set_by(schema: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    """The values that a JSON Schema gives its parameters, and any key that it quotes."""
    if not isinstance(schema, dict):
        return
    only = schema["enum"] if isinstance(schema.get("enum"), list) and len(schema["enum"]) == 1 else None
    yield from _leaves([schema.get("const"), schema.get("default"), only], name)
    if isinstance(words := schema.get("description"), str) and has_token(words):
        yield name, words
    yield from _set_by(schema.get("items"), name)
    for key, part in schema["properties"].items() if isinstance(schema.get("properties"), dict) else ():
        yield from _set_by(part, key)
