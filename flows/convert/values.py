"""Making sure that each value is gathered in time, and read under its name here."""

from collections import defaultdict
from typing import Any

from flows.convert.draft import LISTENS, Draft, Json, always
from flows.convert.fields import add_extract, merged
from flows.spec.fields import is_reserved
from flows.spec.text import VARIABLE, names_in
from flows.spec.values import CLOCK_NAMES


def all_paths(draft: Draft) -> list[Json]:
    return [*draft.global_paths, *(path for step in draft.steps.values() for path in step["paths"])]


def own_names(draft: Draft) -> set[str]:
    """The names that the flow itself sets."""
    fields = [field for path in all_paths(draft) for field in path.get("collect", [])]
    fields += [field for step in draft.steps.values() for field in step.get("extract", [])]
    return {field["name"] for field in fields} | set(draft.tools)


def gather_wanted(draft: Draft) -> None:
    """Only a caller's turn can fill a field, so fields move back to the steps that listen."""
    arrivals = defaultdict(list)
    for step in draft.steps.values():
        for path in step["paths"]:
            arrivals[path["to"]].append((step, path))
    # Extraction first, so that an action doesn't gather again what is already gathered.
    for step_id in sorted(draft.wanted, key=lambda step_id: draft.steps[step_id]["kind"] == "action"):
        wanted = draft.wanted[step_id]
        if draft.steps[step_id]["kind"] == "action":
            known = _set_before(draft, step_id, arrivals) | set(draft.aliases) | set(draft.defaults)
            wanted = [(field, required) for field, required in wanted if field["name"] not in known]
        if wanted:
            _gather(draft, step_id, wanted, arrivals)


def _set_before(draft: Draft, step_id: str, arrivals: dict[str, list[tuple[Json, Json]]]) -> set[str]:
    """Names extracted on the way to a step. Another tool's arguments don't count: its `date` isn't ours."""
    names, seen, waiting = set(), {step_id}, [step_id]
    while waiting:
        for step, _ in arrivals[waiting.pop()]:
            names |= {field["name"] for field in step.get("extract", [])}
            if step["id"] not in seen:
                seen.add(step["id"])
                waiting.append(step["id"])
    return names


def _gather(
    draft: Draft, step_id: str, wanted: list[tuple[Json, bool]], arrivals: dict[str, list[tuple[Json, Json]]]
) -> None:
    required = merged([field for field, needed in wanted if needed])
    direct = [path for _, path in arrivals[step_id]] + [p for p in draft.global_paths if p["to"] == step_id]
    if required and direct and all(path["when"] == "ai" for path in direct):
        for path in direct:
            path["collect"] = merged(path.get("collect", []), required)
        wanted = [(field, needed) for field, needed in wanted if not needed]
    if not (fields := merged([field for field, _ in wanted])):
        return

    entries = {draft.flow.get("start"), *(path["to"] for path in draft.global_paths)}
    seen, waiting, covered = {step_id}, [step_id], True
    while waiting:
        covered &= waiting[-1] not in entries and bool(arrivals[waiting[-1]])
        for step, _ in arrivals[waiting.pop()]:
            if step["kind"] == "reply":
                add_extract(step, fields)
            elif step["kind"] in LISTENS:
                covered = False
            elif step["id"] not in seen:
                seen.add(step["id"])
                waiting.append(step["id"])
    if not covered:
        _gather_on_arrival(draft, step_id, [f for f, needed in wanted if needed] or fields, direct)


def _gather_on_arrival(draft: Draft, step_id: str, fields: list[Json], direct: list[Json]) -> None:
    names = ", ".join(field["name"] for field in fields)
    branch = draft.extra(f"gather_{step_id}", "branch", title=f"Gather {names}")
    condition = f"The caller has given: {names.replace('_', ' ')}."
    branch["paths"] = [
        {"to": step_id, "when": "ai", "condition": condition, "collect": merged(fields)},
        {"to": step_id, **always("Not given")},
    ]
    for path in direct:
        path["to"] = branch["id"]
    if draft.flow.get("start") == step_id:
        draft.flow["start"] = branch["id"]
    draft.note(branch, f"Added to gather {names} for {step_id}. It keeps them only when all were given.")


def settle_names(draft: Draft, *, one_namespace: bool) -> None:
    """With `one_namespace`, the source doesn't tell what a call is sent from what it collects."""
    own = own_names(draft)
    for name in sorted(own & set(draft.aliases)):
        if (place := draft.aliases.pop(name)) != name:
            draft.notes.add(
                "", f"{name} is set in two ways. Write {{{place}}} where you mean the tool's answer."
            )
    for part in (draft.flow, draft.phrases, draft.settings, *draft.steps.values(), *draft.tools.values()):
        part.update(_renamed(part, draft.aliases))
    draft.global_paths = _renamed(draft.global_paths, draft.aliases)

    rules = [rule for path in all_paths(draft) for rule in path.get("rules", [])]
    for rule in rules:
        name = rule["field"] = _full_name(rule["field"], draft.aliases)
        if one_namespace and not is_reserved(name) and not {name, name.partition(".")[0]} & own:
            rule["field"] = f"recipient_data.{name}"
            if name not in draft.defaults and name not in CLOCK_NAMES:
                draft.notes.add("", f"A rule tests {name}, which no step sets. Send it with the call's data.")
    for name, default in draft.defaults.items():
        full = name if name in own else draft.aliases.get(name, f"recipient_data.{name}")
        draft.variables[full]["default"] = default
    _send_blanks(draft, {rule["field"] for rule in rules})


def _send_blanks(draft: Draft, tested: set[str]) -> None:
    """An action with a missing value ends the call, where the source sent the rest and went on."""
    required = {field["name"] for wanted in draft.wanted.values() for field, needed in wanted if needed}
    for step in draft.steps.values():
        if step["kind"] != "action":
            continue
        for name in dict.fromkeys(names_in([step.get("arguments"), draft.tools[step["tool"]].get("fixed")])):
            full = f"recipient_data.{name}"
            given = name in draft.defaults or name in CLOCK_NAMES or is_reserved(name)
            if not given and name not in required and full not in tested:
                draft.variables[full].setdefault("default", "")
                draft.note(step, f"When the call has no {name}, the tool is sent an empty text.")


def _full_name(name: str, aliases: dict[str, str]) -> str:
    head, dot, rest = name.partition(".")
    return aliases.get(name) or f"{aliases.get(head, head)}{dot}{rest}"


def _renamed(value: Any, aliases: dict[str, str]) -> Any:
    if isinstance(value, dict):
        return {key: _renamed(item, aliases) for key, item in value.items()}
    if isinstance(value, list):
        return [_renamed(item, aliases) for item in value]
    if isinstance(value, str):
        return VARIABLE.sub(lambda found: f"{{{_full_name(found[1], aliases)}}}", value)
    return value
