"""The playground's forms: the data that a trial call starts with, and what is sent into it."""

from typing import Any

from django import forms

from flows.spec import Flow
from flows.spec.limits import TURN_CHARACTERS
from flows.spec.settings import Variable
from flows.spec.value_types import VALUE_TYPES
from flows.spec.values import Scope, UnreadableValue, read_data
from flows.web.inputs import JsonObject, read_value, show_value

YES_NO = [("", "Not set"), ("true", "Yes"), ("false", "No")]


class AnyValue(forms.CharField):
    """For a variable with no type, whose default shows that it isn't text."""

    def prepare_value(self, value: Any) -> Any:
        return value if isinstance(value, str) else show_value(value)

    def clean(self, value: Any) -> Any:
        written = super().clean(value)
        return read_value(written) if written else None


def _field(variable: Variable, default: Any) -> forms.Field:
    if variable.type and VALUE_TYPES[variable.type].json == "boolean":
        initial = str(default).lower() if isinstance(default, bool) else ""
        return forms.TypedChoiceField(choices=YES_NO, coerce="true".__eq__, initial=initial)
    if variable.type in ("date", "time"):
        return forms.CharField(initial=default, widget=forms.TextInput({"type": variable.type}))
    if variable.type is None and not isinstance(default, str | None):
        return AnyValue(initial=default)
    return forms.CharField(initial=default)


class CallDataForm(forms.Form):
    def __init__(self, flow: Flow, given: Any = None) -> None:
        super().__init__(given, label_suffix="")
        self.flow = flow
        collected = flow.answer_names | {field.name for _, field in flow.fields()}
        for full_name, variable in flow.variables.items():
            if full_name in collected and not variable.required:
                continue
            name = full_name.removeprefix("recipient_data.")
            field = self.fields[f"data.{name}"] = _field(variable, Scope(flow, {}).exact(full_name))
            field.label, field.required = name, variable.required
            field.error_messages["required"] = "The agent requires this."
            field.widget.attrs["class"] = "cp-input"
        self.fields["more"] = JsonObject("Other data, as JSON", '{"timezone": "Asia/Kolkata"}')

    def clean(self) -> None:
        # A required value may be given in the JSON, where it can be a list or an object.
        for name in self.cleaned_data.get("more", {}):
            if self.has_error(f"data.{name}", "required"):
                del self.errors[f"data.{name}"]
        for key, value in list(self.cleaned_data.items()):
            name = key.removeprefix("data.")
            # A default is left to the flow if it can't be sent, as "soon" can't for a date.
            untouched = key != "more" and value == self.fields[key].initial
            try:
                read = read_data(self.flow, value if key == "more" else {name: value})
                self.cleaned_data[key] = read if key == "more" else read[name]
            except UnreadableValue as error:
                if untouched:
                    del self.cleaned_data[key]
                else:
                    self.add_error(key, str(error))

    def call_data(self) -> dict[str, Any]:
        given = dict(self.cleaned_data)
        more = given.pop("more")
        return {name.removeprefix("data."): v for name, v in given.items() if v not in (None, "")} | more


class MessageForm(forms.Form):
    text = forms.CharField(label="Message", max_length=TURN_CHARACTERS)


class EventForm(forms.Form):
    event = forms.CharField(
        max_length=128, widget=forms.TextInput({"class": "cp-input", "list": "events", "autocomplete": "off"})
    )
    data = JsonObject("Its data, as JSON", '{"paid": true}')  # type: ignore[assignment]
