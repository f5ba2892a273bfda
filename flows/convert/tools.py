"""Tools, and the steps that call them."""

import re
from typing import Any
from urllib.parse import urlsplit

from jsonschema import Draft202012Validator, SchemaError

from flows.convert.draft import Draft, Json, tidy
from flows.convert.fields import read_field, type_of
from flows.convert.secrets import holds_secret
from flows.convert.source import Notes, Source
from flows.convert.source_text import dotted, identifier, value_name
from flows.spec.check.tools import HEADER_NAME, OWN_HEADERS
from flows.spec.fields import is_reserved
from flows.spec.names import names_in
from flows.spec.path_names import RESERVED_TOOL_NAMES, unused
from flows.spec.tool_secrets import REMOVED, SECRET_PLACE

# The .invalid domain never resolves, so an unfinished tool fails rather than reaching a stranger.
NO_ADDRESS = "https://replace-me.invalid/"
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")


def add_tool(
    draft: Draft,
    source: Source,
    name: str,
    *,
    url: str,
    description: str = "",
    method: str = "",
    headers: Json | None = None,
    schema: Json | None = None,
    fixed: Json | None = None,
    timeout: float | None = None,
    signs_in: bool = False,
) -> Json:
    """Add an HTTP tool. `url`, `headers` and `fixed` are already in our spelling."""
    ours = identifier(name, "tool", length=56, also="-")
    ours = unused(f"{ours}_tool" if ours in RESERVED_TOOL_NAMES or is_reserved(ours) else ours, draft.tools)
    if name and ours != name:
        source.note(f'The tool "{name}" is now called {ours}.')
    if (method := method.upper() or "POST") not in METHODS:
        source.note(f"The method {method} isn't supported, so it is now POST.")
        method = "POST"
    if timeout and timeout > 120:
        source.note("The time-out was cut to 120 s.")

    secrets = ["its sign-in"] if signs_in else []
    parameters, constants = _split_schema(draft, source, schema or {})
    tool = draft.tools[ours] = tidy(
        name=ours,
        description=description,
        method=method,
        url=_address(source, _with_host(draft, source, url), secrets),
        headers=_headers(source, _public(headers or {}, "the header", secrets)),
        parameters=parameters,
        fixed=_public(constants | (fixed or {}), "the argument", secrets),
        timeout=min(timeout, 120) if timeout else None,
    )
    if secrets:
        tool["credential"] = f"{ours}_credential"
        source.note(
            f"Left out, because a flow never holds what may be a secret: {', '.join(secrets)}. "
            f'Store the secret as a credential called "{tool["credential"]}", of the kind that fits.'
        )
    return tool


def missing_tool(draft: Draft, node: Source, name: str) -> Json:
    """A tool to fill in, for a node whose own isn't in the export."""
    tool = add_tool(draft, node, name, url="")
    tool["steps"] = []
    return tool


def _public(values: Json, noun: str, secrets: list[str]) -> Json:
    kept = {}
    for name, value in values.items():
        if isinstance(value, dict):
            kept[name] = _public(value, noun, secrets)
        elif holds_secret(value):
            secrets.append(f"{noun} {name}")
        else:
            kept[name] = value
    return kept


def _headers(source: Source, headers: Json) -> dict[str, str]:
    kept = {}
    for name, value in headers.items():
        if HEADER_NAME.fullmatch(name) and name.lower() not in OWN_HEADERS and isinstance(value, str):
            kept[name] = value
        else:
            source.note(f"The header {name} can't be set, so it was left out.")
    return kept


def _with_host(draft: Draft, source: Source, url: str) -> str:
    """A call's data mustn't choose who is called, so a variable in the host gives way to its default."""
    start = re.match(r"(?:https?://)?[^/?]*", url)
    host = start[0] if start else ""
    for name in names_in(host):
        if isinstance(default := draft.defaults.get(name), str):
            source.note(f"A host can't be a variable, so {name} in its address is now fixed at its default.")
            url = url.replace(f"{{{name}}}", default, 1)
    return url


def _address(source: Source, url: str, secrets: list[str]) -> str:
    url, _, fragment = url.partition("#")
    if REMOVED in fragment:
        secrets.append("what followed # in its address")
    base, _, query = url.partition("?")
    if f"{REMOVED}@" in base:
        secrets.append("the login in its address")
        base = base.replace(f"{REMOVED}@", "", 1)
    if REMOVED in base:
        secrets.append(f"the part of its address that now reads {SECRET_PLACE}")
        # A credential fills one place, so it stands for all from the first secret part to the last.
        base = base[: base.index(REMOVED)] + SECRET_PLACE + base.rpartition(REMOVED)[2]
    pairs = list(filter(None, query.split("&")))
    secrets += [f"{pair.partition('=')[0]} in its address" for pair in pairs if REMOVED in pair]
    query = "&".join(pair for pair in pairs if REMOVED not in pair)
    try:
        parts = urlsplit(base)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        if usable and not re.search(r"[{@\s]", parts.netloc):
            return f"{base}?{query}" if query else base
    except ValueError:
        pass
    # An address that can't be read may hide a secret anywhere, so it isn't quoted.
    source.note(f"It has no address with a fixed host that Callpath can call. Replace {NO_ADDRESS} with one.")
    return NO_ADDRESS


def _split_schema(draft: Draft, source: Source, schema: Json) -> tuple[Json, Json]:
    """The parameters that a model fills, and those whose value the source fixes."""
    properties = schema.get("properties") or {}
    if not isinstance(properties, dict):
        source.note("Its parameters aren't a JSON Schema, so they were left out.")
        return {}, {}
    asked, fixed = {}, {}
    for name, part in properties.items():
        if (value := _constant(part)) is not None:
            fixed[name] = draft.translate(value, source)
            continue
        if isinstance(part, dict):
            part = {k: v for k, v in part.items() if k == "description" or not holds_secret(v)}
            part = {k: v for k, v in part.items() if k != "value" and v not in ("", [], None)}
        try:
            Draft202012Validator.check_schema(part)
        except SchemaError:
            source.note(f"The parameter {name} isn't valid JSON Schema, so it now takes any value.")
            part = {}
        asked[name] = part
    required = schema.get("required")
    required = [name for name in asked if isinstance(required, list) and name in required]
    return (tidy(type="object", properties=asked, required=required) if asked else {}), fixed


def _constant(part: Any) -> Any:
    if not isinstance(part, dict):
        return None
    for key in ("const", "value"):
        if part.get(key) not in (None, ""):
            return part[key]
    default = part.get("default")
    if isinstance(default, str) and ("{{" in default or REMOVED in default):
        return default
    inner = part.get("properties")
    if isinstance(inner, dict) and inner:
        values = {name: _constant(item) for name, item in inner.items()}
        return None if None in values.values() else values
    return None


def allow(tool: Json, step: Json) -> None:
    if step["id"] not in tool.setdefault("steps", []):
        tool["steps"].append(step["id"])


def keep_answer(draft: Draft, source: Source, tool: Json, name: str, place: str) -> None:
    """Let the source's variable `name` read a part of the tool's answer."""
    full = ".".join(filter(None, (tool["name"], dotted(place))))
    if not re.fullmatch(r"\w+(?:[.-]\w+)*", full):
        source.note(f'The variable {name} reads "{place}" from the answer, which Callpath can\'t follow.')
    elif (first := draft.aliases.setdefault(value_name(name), full)) != full:
        source.note(f"Two tools set {name}. It now reads {first}; write {{{full}}} where you mean this one.")


def call_tool(draft: Draft, step_id: str, tool: Json, line: str | dict[str, str] = "") -> Json:
    """A step that calls the tool. What a model filled in at the source is gathered on the way there."""
    schema = tool.get("parameters", {})
    properties, required = schema.get("properties", {}), schema.get("required", [])
    if any(type_of(properties[name]) is None for name in required):
        instructions = f"Call {tool['name']}, then tell the caller how it went."
        step = draft.add(step_id, "reply", instructions=instructions, uses=tool["name"])
        draft.note(
            step, "Its tool needs a list or an object, so an LLM makes the call, and the step then listens."
        )
    else:
        step = draft.add(step_id, "action", line=line, tool=tool["name"], save_as=tool["name"])
        for name, part in properties.items():
            field = read_field(draft, name, Source(part if isinstance(part, dict) else {}, Notes()))
            if type_of(part):
                step.setdefault("arguments", {})[name] = f"{{{field['name']}}}"
                draft.wanted[step_id].append((field, name in required))
                if name not in required:
                    step.setdefault("optional", []).append(name)
            else:
                draft.note(step, f"The optional argument {name} is a list or an object, so it isn't sent.")
    if "steps" in tool:
        allow(tool, step)
    return step
