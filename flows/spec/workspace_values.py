"""`{workspace.NAME}`: a value that an admin sets, and so the only kind that may say whom a tool calls."""

import re
from collections.abc import Mapping
from typing import Any

from flows.spec.flow import Flow

WORKSPACE = "workspace"
NAME = r"[A-Za-z][A-Za-z0-9_]*"
_VALUE = re.compile(rf"\{{{WORKSPACE}\.({NAME})\}}")
_ORIGIN = re.compile(r"(?:[^/?#]*://)?[^/?#]*")


def names_read(flow: Flow) -> set[str]:
    """In a line, a rule, an expression or a part alike."""
    written = re.sub(r"\\[nrt]", " ", flow.model_dump_json(exclude_defaults=True))
    return set(re.findall(rf"(?<![\w.]){WORKSPACE}\.({NAME})", written))


def is_shadowed(flow: Flow) -> bool:
    """A flow's own value of that name hides the workspace's."""
    own = [field.name for _, field in flow.fields()] + [name for step in flow.steps for name in step.stores]
    return any(name.partition(".")[0] == WORKSPACE for name in (*own, *flow.tools_by_name))


def split(url: str) -> tuple[str, str]:
    """The scheme, host and port, and the rest."""
    origin = _ORIGIN.match(url)
    return url[: origin.end() if origin else 0], url[origin.end() if origin else 0 :]


def names_in_origin(url: str) -> list[str]:
    return _VALUE.findall(split(url)[0])


def with_origin(origin: str, values: Mapping[str, Any], rest: str) -> str:
    filled = _VALUE.sub(lambda name: str(values.get(name[1], "")), origin)
    return (filled.rstrip("/") if rest.startswith("/") else filled) + rest


def with_stand_ins(url: str) -> str:
    """The URL as it may be on some install, for Check."""
    origin, rest = split(url)
    if _VALUE.match(origin):
        origin = _VALUE.sub("https" if "://" in origin else "https://host", origin, count=1)
    return _VALUE.sub(lambda name: "1" if origin[: name.start()].endswith(":") else "host", origin) + rest
