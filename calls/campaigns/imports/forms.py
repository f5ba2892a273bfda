from typing import Any

from django import forms

from calls.campaigns.imports.models import ContactImport
from calls.uploads.fields import STYLED, region_field
from flows.spec.names import VARIABLE


class MappingForm(forms.Form):
    region = region_field()

    def __init__(self, upload: ContactImport, data: Any = None) -> None:
        self.found = found = upload.found
        self.columns = found.get("columns", [])
        self.chosen, self.order = upload.column, [key for key in found.get("phone", "").split(",") if key]
        # One more than are in use, so that staff can add a column.
        places = min(len(self.order) + 1, len(self.columns))
        self.places = [f"column_{place + 1}" if place else "column" for place in range(places)]
        initial = {"region": upload.region, "sheet": found.get("sheet")}
        initial |= dict(zip(self.places, self.order, strict=False))
        super().__init__(data, initial=initial)
        if len(sheets := found.get("sheets", [])) > 1:
            self._choice("sheet", "Sheet", [(name, name) for name in sheets])
        for name in self.places:
            titles = [(column["key"], column["title"]) for column in self.columns]
            if name == "column":
                self._choice(name, "Phone column", titles)
            else:
                self._choice(name, "Or else", titles, none="No other column")
        for at, column in enumerate(self.columns):
            attributes = {
                "list": "variables",
                "placeholder": "Left out",
                "aria-label": f"{column['title']} is",
            }
            self.fields[f"name_{at}"] = forms.CharField(
                required=False,
                max_length=200,
                initial=column["name"],
                widget=forms.TextInput(STYLED | attributes),
            )

    def _choice(self, name: str, label: str, choices: list[tuple[str, str]], none: str = "") -> None:
        options = choices if self.initial.get(name) and not none else [("", none or "Choose…"), *choices]
        self.fields[name] = forms.ChoiceField(
            label=label, choices=options, required=False, widget=forms.Select(STYLED)
        )

    def settings(self) -> list[forms.BoundField]:
        return [self[name] for name in ("sheet", "region") if name in self.fields]

    def phones(self) -> list[forms.BoundField]:
        return [self[name] for name in self.places]

    def rows(self) -> list[tuple[dict[str, Any], forms.BoundField]]:
        return [(column, self[f"name_{at}"]) for at, column in enumerate(self.columns)]

    def clean(self) -> None:
        taken = set()
        for column, field in self.rows():
            name = self.cleaned_data.get(field.name, "")
            if not name or column["key"] == self.cleaned_data.get("column"):
                continue
            if name != column["key"] and not VARIABLE.fullmatch(f"{{{name}}}"):
                self.add_error(field.name, "Use letters, digits and _, like first_name.")
            elif name in taken:
                self.add_error(field.name, "Another column has this name.")
            taken.add(name)

    def choices(self) -> dict[str, Any]:
        given = self.cleaned_data
        chosen = {"region": given["region"], "sheet": given.get("sheet", "")}
        if chosen["sheet"] not in ("", self.found.get("sheet")):  # The columns were another sheet's.
            return chosen | {"column": "", "names": {}}
        names = {column["key"]: given[field.name] for column, field in self.rows()}
        order = list(dict.fromkeys(given[name] for name in self.places if given[name]))
        return chosen | {"column": self.chosen if order == self.order else ",".join(order), "names": names}
