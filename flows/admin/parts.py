"""A form over one part of a flow. It writes back only what was changed, and keeps the rest as it was."""

import copy
from collections.abc import Iterator
from typing import Any

from django import forms

from flows.admin import inputs
from flows.spec.values import dig

Document = dict[str, Any]


class PartForm(forms.Form):
    """A field is named for its key: `answer.name` is nested, and `line@hi` is one language's wording."""

    revision = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, data: Any, document: Document, part: Document, revision: int) -> None:
        super().__init__(data, initial={"revision": revision})
        self.document, self.part = document, part
        self.languages: list[str] = document.get("languages") or ["en"]
        self.step_options = [
            (s["id"], " · ".join(filter(None, [s["id"], s.get("title")]))) for s in document["steps"]
        ]
        self.layout: list[tuple[str, bool, list[str]]] = []
        self.keys: list[str] = []
        self.bare_models: dict[str, str] = {}

    def section(self, title: str = "", *, folded: bool = False) -> None:
        self.layout.append((title, folded, []))

    def ask(self, name: str, field: forms.Field, initial: Any = None) -> None:
        """Add a field that isn't a key of the part."""
        self.fields[name], self.initial[name] = field, initial
        self.layout[-1][2].append(name)

    def key(self, name: str, field: forms.Field, default: Any = None) -> None:
        value = dig(self.part, name)
        self.ask(name, field, default if value is None else value)
        self.keys.append(name)

    def spoken(self, name: str, label: str, about: str = "", rows: int = 2) -> None:
        value = dig(self.part, name)
        if len(self.languages) == 1 and not isinstance(value, dict):
            return self.key(name, inputs.text(label, about, rows=rows))
        by_language = value if isinstance(value, dict) else {self.languages[0]: value}
        for language in dict.fromkeys([*self.languages, *by_language]):
            field = inputs.text(f"{label} ({language})", about, rows=rows)
            self.ask(f"{name}@{language}", field, by_language.get(language))
            self.keys.append(f"{name}@{language}")
            about = ""

    def model(self, name: str, label: str) -> None:
        if isinstance(alone := dig(self.part, name), str):
            self.bare_models[name] = alone
            self.part = copy.deepcopy(self.part)
            put(self.part, name, {"model": alone})
        self.section(label, folded=True)
        about = "builtin, openai, openai_decisions, or one that you added under Providers."
        self.key(f"{name}.provider", inputs.text("Provider", about))
        self.key(f"{name}.model", inputs.text("Model"))
        self.key(f"{name}.temperature", inputs.number("Temperature"))
        self.key(f"{name}.max_tokens", inputs.number("Most tokens"))
        self.key(f"{name}.effort", inputs.text("Reasoning effort"))

    def sections(self) -> Iterator[dict[str, Any]]:
        for title, folded, names in self.layout:
            in_use = any(self[name].value() or self[name].errors for name in names)
            if names:
                yield {"title": title, "open": in_use or not folded, "fields": [self[name] for name in names]}

    def edited(self) -> Document:
        part = copy.deepcopy(self.part)
        for name in (name for name in self.keys if name in self.changed_data):
            key, _, language = name.partition("@")
            put(part, key, self._wordings(key) if language else self.cleaned_data[name])
        for name, alone in self.bare_models.items():
            if dig(part, name) == {"model": alone}:
                put(part, name, alone)
        return part

    def _wordings(self, key: str) -> Any:
        given = self.cleaned_data.items()
        found = {name.partition("@")[2]: said for name, said in given if name.startswith(f"{key}@") and said}
        one_for_all = list(found) == self.languages[:1] and not isinstance(dig(self.part, key), dict)
        return found[self.languages[0]] if one_for_all else found

    def apply(self) -> Document:
        """The whole flow, with this form's changes."""
        raise NotImplementedError


def put(part: Document, name: str, value: Any) -> None:
    """Set a dotted key. An empty value removes it, and any object that it leaves empty."""
    key, _, below = name.partition(".")
    if below:
        inner = part[key] if isinstance(part.get(key), dict) else {}
        put(inner, below, value)
        value = inner
    if value is None or value is False or value in ("", [], {}):
        part.pop(key, None)
    else:
        part[key] = value


def field_rows(label: str, about: str) -> forms.Field:
    types = inputs.named(["text", "number", "yes_no", "date", "time", "choice"])
    columns = [
        inputs.Column("name", "Name"),
        inputs.Column("type", "Type", types),
        inputs.Column("meaning", "Meaning"),
        inputs.Column("choices", "Choices, with commas", typed=True),
    ]
    return inputs.Rows(label, columns, about)


def value_rows(label: str, about: str, *, typed: bool = True) -> forms.Field:
    columns = [inputs.Column("name", "Name"), inputs.Column("value", "Value", typed=typed)]
    return inputs.Keyed(label, columns, about, plain=True)
