"""The request that a tool's Test button makes: a call's, with typed values in place of the call's own."""

from typing import Any

from flows.engine import tools
from flows.engine.effects import CallTool
from flows.spec import load
from flows.spec.values import Scope


def trial_request(
    written: dict[str, Any],
    workspace: dict[str, str],
    variables: dict[str, Any],
    arguments: dict[str, Any],
    values: dict[str, Any],
) -> CallTool:
    """Raises a ValueError fit to show. Only the tool is checked, so the rest of the draft may have errors."""
    alone = {"format": 1, "name": "Test", "variables": variables, "steps": [{"id": "test", "kind": "end"}]}
    flow = load(alone | {"tools": [written | {"steps": []}]})
    typed = {name: value for name, value in values.items() if not name.startswith("workspace.")}
    tool, scope = flow.tools[0], Scope(flow, typed | {"workspace": workspace})
    if lacking := tools.lacking(tool, scope, arguments):
        where = " under Values" if lacking[0].startswith("workspace.") else ""
        raise ValueError(f"Give a value for {', '.join(lacking)}{where}. Nothing was sent.")
    return tools.request(tool, scope, arguments, id=0, step="test")
