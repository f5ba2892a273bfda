"""Form fields whose values are pieces of a flow's JSON. An empty one gives None: the key is left out."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django import forms
from django.template.loader import render_to_string
from unfold import widgets

from flows.files import FileError, parse_json

Options = Sequence[tuple[str, str]]


def text(
    label: str, about: str = "", *, rows: int = 0, required: bool = False, hint: str = ""
) -> forms.Field:
    attrs = {"placeholder": hint}
    widget = (
        widgets.UnfoldAdminTextareaWidget(attrs | {"rows": rows})
        if rows
        else widgets.UnfoldAdminTextInputWidget(attrs)
    )
    return Text(label=label, help_text=about, required=required, widget=widget)


def number(label: str, about: str = "", *, hint: Any = "") -> forms.Field:
    widget = widgets.UnfoldAdminDecimalFieldWidget({"placeholder": str(hint)})
    return Number(label=label, help_text=about, required=False, widget=widget)


def flag(label: str, about: str = "") -> forms.Field:
    return forms.BooleanField(
        label=label, help_text=about, required=False, widget=widgets.UnfoldBooleanSwitchWidget
    )


def choice(label: str, options: Options, about: str = "", *, required: bool = False) -> forms.Field:
    widget = widgets.UnfoldAdminSelectWidget
    return forms.ChoiceField(label=label, help_text=about, choices=options, required=required, widget=widget)


def several(label: str, options: Options, about: str = "") -> forms.Field:
    widget = widgets.UnfoldAdminCheckboxSelectMultipleWidget
    return forms.MultipleChoiceField(
        label=label, help_text=about, choices=options, required=False, widget=widget
    )


def named(names: Sequence[str]) -> list[tuple[str, str]]:
    return [(name, name) for name in names]


class Text(forms.CharField):
    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")

    def has_changed(self, initial: Any, data: Any) -> bool:
        return self.to_python(initial) != self.to_python(data)


class Number(forms.FloatField):
    def clean(self, value: Any) -> float | None:
        found = super().clean(value)
        return int(found) if found is not None and found.is_integer() else found


class Shown(Text):
    """A value that is edited as text. Subclasses say how it is written out and read back."""

    def __init__(self, label: str, about: str = "", rows: int = 3) -> None:
        widget = (
            widgets.UnfoldAdminTextareaWidget({"rows": rows}) if rows else widgets.UnfoldAdminTextInputWidget
        )
        super().__init__(label=label, help_text=about, required=False, widget=widget)

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(self.prepare_value(initial), data)


class Lines(Shown):
    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return [line.strip() for line in super().clean(value).splitlines() if line.strip()]


class Commas(Shown):
    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return [item.strip() for item in super().clean(value).split(",") if item.strip()]


class Json(Shown):
    def __init__(self, label: str, about: str = "", rows: int = 4) -> None:
        super().__init__(label, about, rows)
        self.widget.attrs |= {"class": self.widget.attrs["class"] + " cp-code", "spellcheck": "false"}

    def prepare_value(self, value: Any) -> Any:
        return pretty(value) if isinstance(value, dict | list) else value

    def clean(self, value: Any) -> Any:
        try:
            return parse_json(written, "This") if (written := super().clean(value)) else None
        except FileError as error:
            raise forms.ValidationError(str(error)) from None


def pretty(value: Any) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)


def read_value(written: str) -> Any:
    """50, true and ["a", "b"] are what they look like. Anything else is text."""
    try:
        return parse_json(written, "")
    except FileError:
        return written


def show_value(value: Any) -> str:
    plain = isinstance(value, str) and value and value == value.strip() == read_value(value)
    return value if plain and "\n" not in value else json.dumps(value, ensure_ascii=False)


class Column(NamedTuple):
    key: str
    label: str
    options: Options = ()
    # Holds any JSON value, not only text.
    typed: bool = False


class Table(forms.Widget):
    def __init__(self, columns: Sequence[Column]) -> None:
        super().__init__()
        self.columns = columns

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[list[str]]:
        cells = [data.getlist(f"{name}-{column.key}") for column in self.columns]
        return [[cell.strip() for cell in row] for row in zip(*cells, strict=False)]

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> Any:
        rows = [list(zip(self.columns, row, strict=True)) for row in [*value, [""] * len(self.columns)]]
        return render_to_string(
            "admin/flows/table.html", {"name": name, "columns": self.columns, "rows": rows}
        )


class Rows(forms.Field):
    """A list of objects, edited as a table. A row with nothing typed in it is dropped."""

    def __init__(self, label: str, columns: Sequence[Column], about: str = "") -> None:
        super().__init__(label=label, help_text=about, required=False, widget=Table(columns))
        self.columns = columns

    def prepare_value(self, value: Any) -> list[list[str]]:
        rows = [self._cells(row) if isinstance(row, dict) else row for row in value or []]
        return [
            row
            for row in rows
            if any(c and not col.options for c, col in zip(row, self.columns, strict=True))
        ]

    def has_changed(self, initial: Any, data: Any) -> bool:
        return self.prepare_value(initial) != self.prepare_value(data)

    def clean(self, value: Any) -> Any:
        return [
            {
                c.key: read_value(cell) if c.typed else cell
                for c, cell in zip(self.columns, row, strict=True)
                if cell
            }
            for row in self.prepare_value(value)
        ]

    def _cells(self, row: Mapping[str, Any]) -> list[str]:
        def cell(column: Column) -> str:
            value = row.get(column.key)
            if value is None:
                return column.options[0][0] if column.options else ""
            return show_value(value) if column.typed else value

        return [cell(column) for column in self.columns]


class Keyed(Rows):
    """An object, edited as a table whose first column is the key. With `plain`, each key has one value."""

    def __init__(
        self, label: str, columns: Sequence[Column], about: str = "", *, plain: bool = False
    ) -> None:
        super().__init__(label, columns, about)
        self.plain = plain

    def prepare_value(self, value: Any) -> list[list[str]]:
        if isinstance(value, dict):
            value = [
                {"name": key, **({"value": item} if self.plain else item)} for key, item in value.items()
            ]
        return super().prepare_value(value)

    def clean(self, value: Any) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for row in super().clean(value):
            if not (name := row.pop("name", "")) or name in found:
                raise forms.ValidationError("Give each row a name of its own.")
            found[name] = row.get("value", "") if self.plain else row
        return found
