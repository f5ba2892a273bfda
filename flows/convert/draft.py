"""The flow being built, in plain JSON, with what can only be settled once every node is read."""

import re
from collections import defaultdict
from typing import Any

from flows.convert.secrets import holds_secret
from flows.convert.source import ConvertError, Notes, Source, is_empty
from flows.convert.source_text import Dialect, identifier, language_code, value_name
from flows.languages import by_language
from flows.languages.parts.imports import SampleWriter
from flows.spec import limits
from flows.spec.names import VARIABLE
from flows.spec.path_names import unused
from flows.spec.text import map_texts

Json = dict[str, Any]

LISTENS = ("reply", "line")
LABEL_LENGTH = 60
KEY_TERMS = 100
HANGS_UP = "hung_up_inside"  # what a part returns when its source ended the whole call


def tidy(**parts: Any) -> Json:
    return {key: value for key, value in parts.items() if not is_empty(value)}


def always(label: str = "") -> Json:
    return tidy(when="always", label=label)


def on_failure(label: str = "It failed") -> Json:
    return {"when": "rule", "label": label, "rules": [{"field": "_result", "op": "eq", "value": "error"}]}


def describe(path: Json) -> str:
    rules = (" ".join(str(part) for part in rule.values()) for rule in path.get("rules", []))
    words = [path.get("condition"), path.get("label"), path.get("event"), *rules]
    return "; ".join(filter(None, words)) or path["when"]


class Draft:
    def __init__(self, notes: Notes, dialect: Dialect, name: str, *, is_part: bool = False) -> None:
        self.notes = notes
        self.is_part = is_part
        self.dialect = dialect
        self.flow: Json = {"format": 1, "name": name, "languages": [], "opening": "speak"}
        self.steps: dict[str, Json] = {}
        self.global_paths: list[Json] = []
        self.tools: dict[str, Json] = {}
        self.parts: dict[str, Json] = {}
        self.settings: Json = {}
        self.phrases: Json = {}
        self.defaults: Json = {}
        self.variables: dict[str, Json] = defaultdict(dict)
        # The source's name for a part of a tool's answer, and where that part is kept here.
        self.aliases: dict[str, str] = {}
        # By step: the fields that the caller's words should have filled on arrival, and which are required.
        self.wanted: dict[str, list[tuple[Json, bool]]] = defaultdict(list)
        # The reply steps whose nodes didn't wait for an answer.
        self.moves_on: list[str] = []
        self._ids: set[str] = set()

    @property
    def writer(self) -> SampleWriter | None:
        words = by_language(lambda language: language.imports).get(next(iter(self.flow["languages"]), "en"))
        return words.writer if words else None

    def note(self, step: Json, message: str) -> None:
        self.notes.add(f"Step {step['id']}", message)

    def name(self, name: str) -> None:
        self.flow["name"] = name[:200] or self.flow["name"]

    def words(self, source: Source, *keys: str) -> str:
        return self.translate(source.text(*keys), source)

    def translate(self, value: Any, source: Source) -> Any:
        return map_texts(value, lambda text: self.dialect.translate(text, source))

    def spoken(self, source: Source, key: str) -> str | dict[str, str]:
        """A text, or a text for each language."""
        if not isinstance(source.data.get(key), dict):
            return self.words(source, key)
        texts = source.child(key)
        return tidy(**{code: self.words(texts, name) for name in texts.data if (code := language_code(name))})

    def speaks(self, language: str) -> None:
        if (code := language_code(language)) and code not in self.flow["languages"]:
            self.flow["languages"].append(code)

    def set(self, **settings: Any) -> None:
        self.settings |= tidy(**settings)

    def set_defaults(self, source: Source, values: Json) -> None:
        for name, value in values.items():
            if holds_secret(value):
                source.note(
                    f"The default for {name} is a secret, so it was left out. Store it as a credential."
                )
            elif value is not None:
                self.defaults[value_name(name)] = value

    def model(self, name: str, temperature: float | None = None, max_tokens: int | None = None) -> Json:
        """Naming a model that this install lacks would break the agent, so only its settings carry over."""
        if name:
            self.notes.add(
                "", f"The model {name} wasn't set: the flow uses this install's. Choose it under Models."
            )
        return tidy(temperature=temperature, max_tokens=max_tokens)

    def knowledge(self, names: list[str]) -> list[str]:
        for name in names:
            self.notes.add("", f'An export holds no documents. Make a knowledge base called "{name[:128]}".')
        return [name[:128] for name in names]

    def favour(self, terms: list[str]) -> None:
        """Words for the listener, less a boost such as the 2 of "Fernway:2"."""
        plain = (re.sub(r":\s*-?[\d.]+$", "", term).strip()[:100] for term in terms)
        listed = list(dict.fromkeys(filter(None, (*self.flow.get("key_terms", []), *plain))))
        if len(listed) > KEY_TERMS:
            self.notes.add("", f"Only the first {KEY_TERMS} keywords were kept.")
        self.flow["key_terms"] = listed[:KEY_TERMS]

    def new_id(self, name: str) -> str:
        if len(self._ids) >= limits.STEPS:
            raise ConvertError(
                f"This would make more than {limits.STEPS:,} steps. Split it into several flows."
            )
        step_id = unused(identifier(name, "step", length=43), self._ids)
        self._ids.add(step_id)
        return step_id

    def name_nodes(self, nodes: list[Source], *keys: str) -> tuple[list[str], dict[str, str]]:
        """A step id for each node, and the ids by the name that edges use."""
        ids, by_name = [], {}
        for node in nodes:
            name = node.text(*keys)
            ids.append(self.new_id(name))
            if name in by_name:
                node.note(
                    f'Another node is also "{name}". Paths lead to the first; this one is step {ids[-1]}.'
                )
            elif name:
                by_name[name] = ids[-1]
        return ids, by_name

    def start_at(self, source: Source, name: str, ids: list[str], by_name: dict[str, str]) -> str:
        if not ids:
            raise ConvertError("This flow has no nodes, so there is nothing to convert.")
        if name and name not in by_name:
            source.note(f'The first node, "{name}", doesn\'t exist. The call starts at {ids[0]}.')
        return by_name.get(name, ids[0])

    def add(self, step_id: str, kind: str, **keys: Any) -> Json:
        self.steps[step_id] = {"id": step_id, "kind": kind, **tidy(**keys), "paths": []}
        return self.steps[step_id]

    def extra(self, name: str, kind: str, **keys: Any) -> Json:
        """A step that no node stands for."""
        return self.add(self.new_id(name), kind, **keys)

    def goodbye(self, name: str) -> Json:
        """A closing step, for a model that could hang up in words of its own."""
        return self.extra(name, "reply", instructions="Say goodbye.", uses="end_call")

    def stand_in(self, step_id: str, source: Source, what: str, advice: str = "") -> Json:
        """A step that keeps a node's place and paths, where Callpath can't do its work."""
        advice = advice or "Make it an action with a tool of your own."
        source.note(f"Callpath can't {what}, so step {step_id} only moves on. {advice}")
        return self.add(step_id, "branch")

    def link(self, step: Json | None, to: str | None, path: Json, source: Source, target: str = "") -> None:
        """Add a path to a step, or with no step a global one. `to` is None when `target` is no node."""
        if to is None:
            fault = f'leads to "{target}", which doesn\'t exist' if target else "leads nowhere"
            if step is None or step["kind"] not in LISTENS or path["when"] != "ai":
                source.note(f'The edge "{describe(path)}" {fault}, so it was left out.')
                return
            source.note(
                f'The edge "{describe(path)}" {fault}. Until you choose a step, it stays on {step["id"]}.'
            )
            to, path = step["id"], path | {"label": "Not connected"}
        if step and step["kind"] == "end":
            source.note(f'The edge "{describe(path)}" leaves a node that hangs up, so it was left out.')
            return
        if len(label := path.get("label", "")) > LABEL_LENGTH:
            source.note(f'A label was shortened. In full: "{label}"')
            path = path | {"label": f"{label[: LABEL_LENGTH - 1]}…"}
        (step["paths"] if step else self.global_paths).append({"to": to, **path})

    def position(self, step: Json, source: Source) -> None:
        x, y = (source.number(axis, -1_000_000) for axis in "xy")
        if x is not None and y is not None:
            step["position"] = {"x": round(x), "y": round(y)}

    def phone_number(self, source: Source, text: str) -> str:
        number = self.translate(text, source)
        if re.fullmatch(r"\+?[\d ().-]{3,25}", number):
            return re.sub(r"[^\d+]", "", number)
        if VARIABLE.search(number):
            return number
        given = f'"{number}" isn\'t a phone number' if number else "There is no number to transfer to"
        source.note(f"{given}. Set the step's number, or the flow's handover number.")
        return ""
