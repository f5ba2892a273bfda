"""Form fields for the words and values that staff type."""

import json
from typing import Any

from django import forms

from flows.base.files import FileError, parse_json


class LongText(forms.CharField):
    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")

    def has_changed(self, initial: Any, data: Any) -> bool:
        return self.to_python(initial) != self.to_python(data)


class JsonObject(forms.CharField):
    def __init__(self, label: str, example: str, help_text: str = "") -> None:
        widget = forms.Textarea({"rows": 2, "placeholder": example, "class": "cp-input cp-code"})
        super().__init__(label=label, required=False, widget=widget, help_text=help_text)

    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        return json.dumps(value, ensure_ascii=False) if value else ""

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(self.prepare_value(initial), data)

    def clean(self, value: Any) -> dict[str, Any]:
        try:
            found = parse_json(super().clean(value) or "{}", "This")
        except FileError as error:
            raise forms.ValidationError(str(error)) from None
        if not isinstance(found, dict):
            raise forms.ValidationError('This must be a JSON object, such as {"name": "Asha"}.')
        return found


def read_value(written: str) -> Any:
    """50, true and ["a", "b"] are what they look like. Anything else is text."""
    try:
        return parse_json(written, "")
    except FileError:
        return written


def show_value(value: Any) -> str:
    plain = isinstance(value, str) and value and value == value.strip() == read_value(value)
    return value if plain and "\n" not in value else json.dumps(value, ensure_ascii=False)
