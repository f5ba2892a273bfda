"""Which of Retell's components can be parts.

A component shares every variable, and the whole conversation, with the flow around it. A part has its inputs
and hands its values back, so a component that leans on more than that is drawn into the flow instead.
"""

from collections.abc import Iterator
from typing import Any

from flows.convert.draft import Json
from flows.convert.source_text import value_name

READS_THE_CALL = ("extract_dynamic_variables", "function")


def stands_alone(component: Json, node: Json, flow: Json) -> bool:
    inside, others = list(_objects(component)), [c for c in _listed(flow, "components") if c is not component]
    outside = list(_objects([flow.get("nodes"), flow.get("tools"), others]))
    own_tools = {str(tool.get(key)) for tool in _listed(component, "tools") for key in ("tool_id", "name")}
    used_tools = {str(each["tool_id"]) for each in inside if "tool_id" in each}
    used_tools |= {
        str(name) for each in inside if isinstance(ids := each.get("tool_ids"), list) for name in ids
    }
    first = [each for each in _listed(component, "nodes") if each.get("id") == component.get("start_node_id")]
    onward = {str(each.get("destination_node_id")) for each in _objects(node)}
    return (
        [each.get("type") for each in first] == ["conversation"]
        and used_tools <= own_tools
        and not any(each.get("type") == "component" for each in inside)
        and sum(each.get("component_id") == node.get("component_id") for each in outside) == 1
        and not any(each.get("go_back_conditions") for each in outside)
        and not any(str(each.get("id")) in onward and each.get("type") in READS_THE_CALL for each in outside)
        and not (_set_by(inside) | _arguments(inside)) & _set_by(outside)
        and not (_arguments(inside) - _set_by(inside)) & _arguments(outside)
    )


def _set_by(objects: list[Json]) -> set[str]:
    names = [field.get("name") for each in objects for field in _listed(each, "variables")]
    return {value_name(str(name)) for name in (*names, *_keys(objects, "response_variables"))}


def _arguments(objects: list[Json]) -> set[str]:
    return {value_name(name) for name in _keys(objects, "properties")}


def _keys(objects: list[Json], key: str) -> Iterator[str]:
    return (name for each in objects if isinstance(each.get(key), dict) for name in each[key])


def _listed(owner: Json, key: str) -> list[Json]:
    items = owner.get(key)
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _objects(value: Any) -> Iterator[Json]:
    if isinstance(value, dict):
        yield value
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _objects(item)
