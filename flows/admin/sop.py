from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from unfold.widgets import UnfoldAdminTextareaWidget

from flows.models import Sop
from flows.web.admin import never
from flows.web.forms.workspaces import only_workspace
from flows.web.inputs import LongText
from flows.web.stale_pages import RefusesStaleSaves

SOP_SECTIONS = {
    "identity": ("Who we are", "The business, and whom the agent says it calls for."),
    "facts": ("Facts", "What the agent may tell callers: hours, prices, policies."),
    "style": ("How we speak", "Tone, length and forms of address."),
    "questions": ("Callers' questions", "How to answer those that are off the path."),
    "handover": ("Handing over", "When a person should take the call."),
    "never": ("Never", "What the agent must not say or promise."),
}


def _section(label: str, about: str) -> forms.Field:
    return LongText(
        label=label, help_text=about, required=False, widget=UnfoldAdminTextareaWidget({"rows": 4})
    )


class SopForm(forms.ModelForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial.update(self.instance.sop)

    def save(self, commit: bool = True) -> Any:
        self.instance.sop = {name: said for name in SOP_SECTIONS if (said := self.cleaned_data[name])}
        return super().save(commit)


@admin.register(Sop)
class SopAdmin(RefusesStaleSaves):
    form = type("SopForm", (SopForm,), {name: _section(*words) for name, words in SOP_SECTIONS.items()})
    has_add_permission = has_delete_permission = never

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        about = "What all your agents know and follow. Each can add to or replace a section."
        fields = list(SOP_SECTIONS) if self.has_change_permission(request) else ["as_text"]
        return [(None, {"description": about, "fields": fields})]

    @admin.display(description="Sections")
    def as_text(self, sop: Sop) -> str:
        return "\n\n".join(f"{label}:\n{sop.sop.get(name, '')}" for name, (label, _) in SOP_SECTIONS.items())

    def get_queryset(self, request: HttpRequest) -> Any:
        return Sop.for_user(request.user)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if workspace := only_workspace(request):
            return redirect("admin:flows_sop_change", workspace.pk)
        return super().changelist_view(request, extra_context)
