from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from unfold.paginator import InfinitePaginator

from calls.phones import e164
from calls.records.erasing import Person, StillOnACall
from calls.records.models import AuditEntry, Erasure, Retention
from calls.review.models import Example
from flows.admin.base import OnePerWorkspaceAdmin, WorkspaceAdmin, only_workspace
from flows.models import Workspace


class Record(WorkspaceAdmin):
    """Nobody edits the record, not even a superuser."""

    ordering = ["-created_at"]
    actions = None

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(AuditEntry)
class AuditAdmin(Record):
    sidebar = ("Access", "Audit log", "history")
    list_display = ["created_at", "actor", "action", "kind", "subject", "detail"]
    fields = [*list_display, "subject_id", "address"]
    list_filter = ["action"]
    list_select_related = ["workspace"]
    search_fields = ["actor", "subject", "=subject_id"]
    paginator, show_full_result_count = InfinitePaginator, False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False


@admin.register(Retention)
class RetentionAdmin(OnePerWorkspaceAdmin):
    sidebar = ("Access", "Retention", "auto_delete")
    list_display = ["recording_days", "call_days"]
    about = "A path's example that came from a review goes with its call, even from a published version."
    fieldsets: list[Any] = [(None, {"fields": list_display, "description": about})]

    def construct_change_message(self, request: HttpRequest, form: Any, *args: Any, **kwargs: Any) -> Any:
        days = {name: f"{value} days" if value else "no limit" for name, value in form.cleaned_data.items()}
        return f"Recordings: {days['recording_days']}. Calls: {days['call_days']}."


class PersonForm(forms.Form):
    phone = forms.CharField(label="Phone number", max_length=64, required=False)
    external_id = forms.CharField(
        max_length=255,
        required=False,
        help_text="For someone whose chats have your id for them, and no number.",
    )
    reference = forms.CharField(
        max_length=100, required=False, help_text=Erasure._meta.get_field("reference").help_text
    )

    def clean_phone(self) -> str:
        try:
            return e164(phone) if (phone := self.cleaned_data["phone"]) else ""
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None

    def clean(self) -> None:
        if not (self.errors or self.cleaned_data["phone"] or self.cleaned_data["external_id"]):
            raise forms.ValidationError("Give a phone number or an external id.")


@admin.register(Erasure)
class ErasureAdmin(Record):
    sidebar = ("Access", "Erasures", "person_remove")
    fields = list_display = ["created_at", "reference", "calls", "contacts"]

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        """The first post shows what would go, and the second erases it."""
        if not self.has_add_permission(request):
            raise PermissionDenied
        form, found = PersonForm(request.POST or None, label_suffix=""), None
        if not (own := only_workspace(request)):
            form.fields["workspace"] = forms.ModelChoiceField(Workspace.for_user(request.user))
        for field in form.fields.values():
            field.widget.attrs["class"] = "cp-input"
        if form.is_valid():
            given = form.cleaned_data
            person = Person((own or given["workspace"]).pk, given["phone"], given["external_id"])
            found = {"calls": person.calls.count(), "contacts": person.contacts.count()}
            found["examples"] = Example.objects.filter(call__in=person.calls, erased_at=None).count()
            if "erase" in request.POST:
                try:
                    done = person.erase(given["reference"])
                except StillOnACall as error:
                    messages.error(request, str(error))
                else:
                    words = f"Calls erased: {done.calls}. Contacts erased: {done.contacts}."
                    self.log_addition(request, done, words)
                    messages.success(request, words)
                    return redirect("admin:records_erasure_changelist")
        context = {"title": "Erase a person", "opts": self.opts, "form": form, "found": found}
        return TemplateResponse(
            request, "records/erase.html", self.admin_site.each_context(request) | context
        )
