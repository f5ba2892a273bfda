"""Bolna, Retell and Vapi flows as Callpath flows. No Django and no I/O."""

from dataclasses import dataclass
from typing import Any

from flows.convert import bolna, retell, vapi
from flows.convert.draft import Draft, Json
from flows.convert.repairs import finish
from flows.convert.secrets import holds_secret, without_secrets
from flows.convert.source import ConvertError, Notes, Source
from flows.spec import check, limits
from flows.spec.part_copies import Copy
from flows.spec.tool_secrets import REMOVED

__all__ = ["ConvertError", "Converted", "convert"]

PLATFORMS = {"bolna": bolna, "retell": retell, "vapi": vapi}
# An export also holds settings and layout that a flow doesn't keep.
SOURCE_BYTES = 4 * limits.FLOW_BYTES
WRAPPER_LEVELS = 3
# Stands in for the agents that a flow names as parts, which are looked up when it is saved.
ANY_AGENT = {"format": 1, "name": "Part", "steps": [{"id": "listen", "kind": "line"}]}


@dataclass(frozen=True)
class Converted:
    """`flow` passes Check. `notes` say what changed, didn't carry over, or was broken in the source."""

    flow: dict[str, Any]
    platform: str
    notes: list[str]


def convert(document: Any) -> Converted:
    if fault := limits.data_fault(document, max_bytes=SOURCE_BYTES, max_levels=limits.FLOW_LEVELS):
        raise ConvertError(f"The document {fault}.")
    if isinstance(document, list) and len(document) == 1:
        document = document[0]
    if isinstance(document, list) and any(isinstance(item, dict) and _platform(item) for item in document):
        raise ConvertError(f"This is a list of {len(document)} agents. Export one at a time.")
    if isinstance(document, dict) and "format" in document and "steps" in document:
        if errors := check(document, lambda slug: Copy(ANY_AGENT)).errors:
            raise ConvertError("\n".join(["This is a Callpath flow, but it has errors:", *map(str, errors)]))
        return Converted(document, "callpath", [])

    notes = Notes()
    root = Source(without_secrets(document) if isinstance(document, dict) else {}, notes)
    platform, source = _unwrap(root)
    draft = Draft(notes, PLATFORMS[platform].DIALECT, f"Imported from {platform.title()}")
    PLATFORMS[platform].read(draft, source)
    flow = finish(draft, one_namespace=platform != "bolna")
    root.note_unread()

    report = check(flow)
    if report.document is None:
        raise ConvertError(
            "\n".join([f"This {platform.title()} flow can't be converted:", *map(str, report.errors)])
        )
    if holds_secret(flow):
        notes.add("", f"What looked like a secret was taken out of the flow's text. Search it for {REMOVED}.")
    return Converted(report.document, platform, [*notes, *map(str, report.warnings)])


def _platform(data: Json) -> str | None:
    return next((name for name, platform in PLATFORMS.items() if platform.recognises(data)), None)


def _unwrap(root: Source) -> tuple[str, Source]:
    """The export, which an API's answer may hold under a key such as "data" or "workflow"."""
    level: list[tuple[tuple[str, ...], Json]] = [((), root.data)]
    for _ in range(WRAPPER_LEVELS):
        for keys, data in level:
            if platform := _platform(data):
                for key in keys:
                    root = root.child(key)
                return platform, root
        level = [((*keys, k), v) for keys, data in level for k, v in data.items() if isinstance(v, dict)]
    raise ConvertError(
        "This isn't a Bolna, Retell, Vapi or Callpath flow. Export the agent as JSON, and use that file."
    )
