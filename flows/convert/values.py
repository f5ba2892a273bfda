"""Reading each of the source's variables under its name here."""

from functools import partial
from typing import Any

from flows.convert.draft import Draft, Json
from flows.spec.fields import is_reserved
from flows.spec.names import VARIABLE, names_in
from flows.spec.text import map_texts
from flows.spec.values import CLOCK_NAMES


def all_paths(draft: Draft) -> list[Json]:
    return [*draft.global_paths, *(path for step in draft.steps.values() for path in step["paths"])]


def own_names(draft: Draft) -> set[str]:
    """The names that the flow itself sets."""
    fields = [field for path in all_paths(draft) for field in path.get("collect", [])]
    fields += [field for step in draft.steps.values() for field in step.get("extract", [])]
    return {field["name"] for field in fields} | set(draft.tools) | set(draft.parts)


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
    """An action with a missing `fixed` value ends the call, where the source sent the rest and went on."""
    required = {field["name"] for wanted in draft.wanted.values() for field, needed in wanted if needed}
    for step in draft.steps.values():
        if step["kind"] != "action":
            continue
        for name in dict.fromkeys(names_in(draft.tools[step["tool"]].get("fixed"))):
            full = f"recipient_data.{name}"
            given = name in draft.defaults or name in CLOCK_NAMES or is_reserved(name)
            if not given and name not in required and full not in tested:
                draft.variables[full].setdefault("default", "")
                draft.note(step, f"When the call has no {name}, the tool is sent an empty text.")


def _full_name(name: str, aliases: dict[str, str]) -> str:
    head, dot, rest = name.partition(".")
    return aliases.get(name) or f"{aliases.get(head, head)}{dot}{rest}"


def _renamed(value: Any, aliases: dict[str, str]) -> Any:
    return map_texts(value, partial(VARIABLE.sub, lambda found: f"{{{_full_name(found[1], aliases)}}}"))
