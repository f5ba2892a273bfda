"""Bolna's tools: a list that the model sees, and beside it how each is called."""

import re
from dataclasses import dataclass
from typing import Any

from flows.convert.draft import Draft, Json, tidy
from flows.convert.source import Source
from flows.convert.tools import add_tool, allow
from flows.spec.fields import is_reserved
from flows.spec.names import VARIABLE, names_in

PLACEHOLDER = re.compile(r"%\((\w+)\)[sdf]")


@dataclass
class BolnaTool:
    source: Source
    description: str
    nodes: list[str] | None
    line: str | dict[str, str]
    tool: Json | None = None
    number: str = ""
    used: bool = False


class BolnaTools:
    def __init__(self, draft: Draft, source: Source) -> None:
        self.draft = draft
        self.offers: dict[str, BolnaTool] = {}
        calls = source.child("tools_params")
        for item in source.children("tools", "Tool"):
            item.skip("type")
            declared = item.child("function") or item
            declared.skip("strict")
            name = declared.text("name")
            self._read(name, declared, calls.child(name), item.text("key"))

    def _read(self, name: str, declared: Source, call: Source, key: str) -> None:
        draft = self.draft
        schema = declared.mapping("parameters")
        offer = BolnaTool(
            declared,
            draft.words(declared, "description"),
            call.texts("nodes") if call.text("scope") == "node" else None,
            draft.spoken(call, "pre_call_message") or draft.spoken(declared, "pre_call_message"),
        )
        if key == "end_call" or name == "end_call":
            draft.set(hang_up_when_done=True)
            return
        self.offers[name] = offer
        if key == "transfer_call" or name.startswith("transfer_call"):
            call.skip("method")
            call.child("param").skip("call_sid")
            offer.number = draft.phone_number(declared, call.child("param").text("call_transfer_number"))
            return
        schema, fixed = self._body(declared, schema, call.mapping("param"))
        url = draft.translate(_braces(call.text("url")), call)
        offer.tool = add_tool(
            draft,
            declared,
            name,
            url=url,
            description=offer.description,
            method=call.text("method"),
            headers={k: draft.translate(_braces(v), call) for k, v in call.mapping("headers").items()},
            schema=schema,
            fixed=fixed,
            signs_in=bool(call.raw("api_token")),
        )

    def _body(self, source: Source, schema: Json, template: Json) -> tuple[Json, Json]:
        """The body template renames the model's arguments, and fixes the rest."""
        properties, required = schema.get("properties"), schema.get("required")
        properties = dict(properties) if isinstance(properties, dict) else {}
        required = list(required) if isinstance(required, list) else []
        declared, fixed = dict(properties), {}
        for key, given in template.items():
            value = _braces(given)
            whole = VARIABLE.fullmatch(value) if isinstance(value, str) else None
            if whole and whole[1] in declared and not is_reserved(self._ours(whole[1], source)):
                properties.pop(whole[1], None)
                properties[key] = declared[whole[1]]
                required += [key] if whole[1] in required else []
                continue
            fixed[key] = self.draft.translate(value, source)
            properties.pop(key, None)
            if not whole and (inside := [name for name in names_in(value) if name in declared]):
                source.note(f"{key} is now filled from the call's values. Collect {', '.join(inside)} first.")
        return {"properties": properties, "required": required}, fixed

    def _ours(self, name: str, source: Source) -> str:
        return self.draft.dialect.variable(name, source).strip("{}")

    def use(self, step: Json, node: Source) -> None:
        """Carry over the tool that a node must call."""
        for name in re.findall(r"(?<![\w.])@(\w+_\w+)", step.get("instructions", "")):
            if name not in self.offers and name != "end_call":
                node.note(f"Its prompt mentions the tool {name}, which the source doesn't define.")
        if not (name := node.text("function_call")):
            return
        offer = self.offers.get(name)
        if name == "end_call" and step["kind"] == "line":
            step["kind"] = "end"
            step.pop("repeat_after_silence", None)
        elif step["kind"] == "line":
            node.note(f"A fixed line can't call {name}. Add a step that does.")
        elif name == "end_call":
            step["uses"] = name
        elif offer and offer.tool:
            step["uses"] = offer.tool["name"]
            if offer.nodes is not None:
                allow(offer.tool, step)
        elif offer:
            offer.used = True
            step |= tidy(uses="transfer", number=offer.number, samples=step.get("samples") or offer.line)
        elif name.startswith("transfer_call"):
            step |= tidy(uses="transfer", number=self.draft.phone_number(node, ""))
        else:
            node.note(f"It calls the tool {name}, which the source doesn't define.")

    def offer(self, by_name: dict[str, str]) -> None:
        """Put each tool within reach of the steps whose nodes could call it."""
        draft = self.draft
        for name, offer in self.offers.items():
            if missing := [node for node in offer.nodes or [] if node not in by_name]:
                offer.source.note(f"It is limited to nodes that don't exist: {', '.join(missing)}.")
            steps = [draft.steps[by_name[node]] for node in offer.nodes or [] if node in by_name]
            if offer.tool:
                if offer.nodes is not None:
                    offer.tool.setdefault("steps", [])
                for step in steps:
                    allow(offer.tool, step)
                if offer.line:
                    offer.source.note("Its holding line wasn't carried over: only an action step has one.")
            elif not offer.used:
                transfer = draft.extra(name, "transfer", line=offer.line, number=offer.number)
                path = {"when": "ai", "condition": offer.description or "The caller asks for a person"}
                for owner in [None] if offer.nodes is None else steps:
                    draft.link(owner, transfer["id"], path, offer.source)


def _braces(value: Any) -> Any:
    """%(name)s and {"$var": "name"} as {name}."""
    if isinstance(value, dict):
        return f"{{{value['$var']}}}" if "$var" in value else {k: _braces(v) for k, v in value.items()}
    if isinstance(value, list):
        return [_braces(item) for item in value]
    return PLACEHOLDER.sub(r"{\1}", value) if isinstance(value, str) else value
