"""A page sends every field, so one that was left open would undo a later change in silence."""

from typing import Any

from django import forms
from django.http import HttpRequest
from unfold.admin import ModelAdmin

from flows.web.api.idempotency import fingerprint

CHANGED = (
    "These settings were changed after you opened this page, so nothing was saved. "
    "Open the page again to see them, or save again to replace them with yours."
)


class _AsShown(forms.ModelForm):
    inline_rows: list[Any]

    @property
    def shown(self) -> str:
        """Keyed, since a stored secret is among the values."""
        return fingerprint([repr(self.initial.get(name)) for name in self.fields] + self.inline_rows)

    def clean(self) -> Any:
        if self.data.get("shown", "") not in ("", self.shown):
            self.add_error(None, CHANGED)
        return super().clean()


class RefusesStaleSaves(ModelAdmin):
    change_form_after_template = "admin/flows/shown.html"

    def get_form(self, request: HttpRequest, obj: Any = None, *args: Any, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, *args, **kwargs)
        if not obj:
            return form
        inlines = (
            formset(instance=obj).get_queryset()
            for formset, _ in self.get_formsets_with_inlines(request, obj)
        )
        rows = [repr(row) for rows in inlines for row in rows.values()]
        return type(form.__name__, (_AsShown, form), {"inline_rows": rows})
