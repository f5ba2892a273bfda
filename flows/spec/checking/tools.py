"""Errors in a flow's tools."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from jsonschema import Draft202012Validator, SchemaError

from flows.spec.flow import Flow, Tool
from flows.spec.naming import RESERVED_TOOL_NAMES

TOOL_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
HEADER_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*")
SECRET_HEADERS = ("authorization", "proxy-authorization", "cookie", "x-api-key", "api-key")
OWN_HEADERS = ("host", "content-length", "transfer-encoding", "connection", "idempotency-key")


def tool_errors(flow: Flow) -> Iterator[str]:
    seen: set[str] = set()
    for tool in flow.tools:
        faults = [*_faults(flow, tool), *_address_faults(tool.url)]
        if tool.name in seen:
            faults.append("is listed twice. Give each tool its own name.")
        seen.add(tool.name)
        yield from (f'The tool "{tool.name}" {fault}' for fault in faults)


def _faults(flow: Flow, tool: Tool) -> Iterator[str]:
    if not TOOL_NAME.fullmatch(tool.name):
        yield "has an ill-formed name. Use up to 64 letters, digits, _ and -."
    if tool.name in RESERVED_TOOL_NAMES:
        yield "has a reserved name. Choose another."
    for step_id in tool.steps:
        if step_id not in flow.by_id:
            yield f'is limited to "{step_id}", which isn\'t a step. Choose one that exists.'
    for header in tool.headers:
        if header.lower() in SECRET_HEADERS:
            yield f'sets the header {header}. A flow never holds a secret: name one in "credential".'
        elif header.lower() in OWN_HEADERS or not HEADER_NAME.fullmatch(header):
            yield f'can\'t set the header "{header}". Remove it.'
    try:
        if tool.parameters:
            Draft202012Validator.check_schema(tool.parameters)
    except SchemaError as error:
        yield f'has "parameters" that aren\'t a JSON Schema: {error.message}.'


def _address_faults(url: str) -> Iterator[str]:
    try:
        parts = urlsplit(url)
        if "{" in parts.netloc:
            yield "has a variable in its host, so a caller could choose who is called. Write the host out."
        elif parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            yield 'needs a "url" that starts with https:// or http:// and names a host.'
        elif "@" in parts.netloc:
            yield 'has a login in its "url". A flow never holds a secret: name one in "credential".'
    except ValueError as error:
        yield f'has a "url" that can\'t be read ({error}). Mend it.'
