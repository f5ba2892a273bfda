"""Ids and tool names for the paths that have none."""

import json
from collections.abc import Collection
from typing import Any

RESERVED_TOOL_NAMES = frozenset({"end_call", "transfer", "transfer_call", "none", "stay_on_current_node"})


def with_names(document: dict[str, Any]) -> dict[str, Any]:
    """A copy of a well-formed flow in which every path has an id, and every AI path a tool name.

    A path's id is unique among its step's paths and the global ones, as is its tool name.
    """
    document = copy_of(document)
    shared = document.get("global_paths") or []
    own = {step["id"]: step.get("paths") or [] for step in document["steps"]}
    everywhere = [*shared, *(path for paths in own.values() for path in paths)]
    ids = {path.get("id") for path in everywhere}
    tools = {tool["name"] for tool in document.get("tools") or []}

    for owner, paths in [("", shared), *own.items()]:
        taken = tools | {path.get("tool_name") for path in ([*shared, *paths] if owner else everywhere)}
        for path in paths:
            if not path.get("id"):
                path["id"] = unused(f"{owner or 'global'}_to_{path['to']}"[:120], ids)
                ids.add(path["id"])
            if path["when"] == "ai" and not path.get("tool_name"):
                path["tool_name"] = unused(f"go_to_{path['to']}"[:58], taken)
                taken.add(path["tool_name"])
    return document


def copy_of(document: dict[str, Any]) -> dict[str, Any]:
    """Several times sooner than `deepcopy`."""
    return json.loads(json.dumps(document))


def unused(name: str, taken: Collection[Any], joiner: str = "_") -> str:
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name}{joiner}{number}"
    return candidate
