from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html, format_html_join
from unfold.paginator import InfinitePaginator

from calls.lifecycle.chunks import in_parts
from calls.lifecycle.people import WhoIsIt, number_of
from calls.models import Call
from calls.records.erasures import StillOnACall, ToErase
from calls.records.models import AuditEntry, Erasure, Retention
from calls.review.models import AgentTest, Example
from flows.base.phones import e164
from flows.models import Workspace
from flows.web.admin import OnePerWorkspaceAdmin, WorkspaceAdmin, never, visible
from flows.web.forms.workspaces import only_workspace
from flows.web.pages import admin_page

LISTED = 10


class Record(WorkspaceAdmin):
    """Nobody edits the record, not even a superuser."""

    ordering = ["-created_at"]
    actions = None
    has_change_permission = has_delete_permission = never


@admin.register(AuditEntry)
class AuditAdmin(Record):
    list_display = ["created_at", "actor", "action", "kind", "subject", "detail"]
    fields = [*list_display, "subject_id", "address"]
    list_filter = ["action"]
    list_select_related = ["workspace"]
    search_fields = ["actor", "kind", "subject", "detail", "=subject_id"]
    paginator, show_full_result_count = InfinitePaginator, False
    has_add_permission = never


def _made_from(workspace: int, **calls: Any) -> str:
    """The tests and examples that would go with these calls, in words."""
    # By their agent's workspace, or SQLite would start from every call in it.
    which = {"agent__workspace": workspace, "call__isnull": False}
    which |= {f"call__{name}": value for name, value in calls.items()}
    tests = AgentTest.objects.filter(**which).count()
    examples = Example.objects.filter(**which, erased_at=None).count()
    words = f"{tests:,} test{pluralize(tests)} and {examples:,} path example{pluralize(examples)}"
    return words if tests or examples else ""


class RetentionForm(forms.ModelForm):
    warned = forms.CharField(widget=forms.HiddenInput, required=False)

    def clean(self) -> Any:
        warned, days = self.cleaned_data.pop("warned", ""), self.cleaned_data.get("call_days")
        if days and "call_days" in self.changed_data and warned != str(days):
            before = timezone.now() - timedelta(days)
            if going := _made_from(workspace=self.instance.workspace_id, created_at__lt=before):
                self.data = self.data.copy()  # type: ignore[attr-defined]
                self.data["warned"] = str(days)
                self.add_error(
                    None,
                    f"Nothing was saved yet. {going} came from calls older than that, and would be erased "
                    "with them for good, even from published versions. Save again to go ahead.",
                )
        return super().clean()


@admin.register(Retention)
class RetentionAdmin(OnePerWorkspaceAdmin):
    form = RetentionForm
    list_display = ["recording_days", "call_days"]
    about = "A path's example that came from a review goes with its call, even from a published version."
    fieldsets: list[Any] = [(None, {"fields": list_display, "description": about})]

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        fieldsets = super().get_fieldsets(request, obj)
        if self.has_change_permission(request, obj):
            fieldsets[0][1]["fields"].append("warned")
        if obj and (made := _made_from(workspace=obj.workspace_id)):
            fieldsets[0][1]["description"] += f" So far {made} came from calls."
        return fieldsets

    def construct_change_message(self, request: HttpRequest, form: Any, *args: Any, **kwargs: Any) -> Any:
        days = {name: f"{value} days" if value else "no limit" for name, value in form.cleaned_data.items()}
        return f"Recordings: {days['recording_days']}. Calls: {days['call_days']}."


class PersonForm(forms.Form):
    phone = forms.CharField(label="Phone number", max_length=64, required=False)
    external_id = forms.CharField(
        max_length=255, required=False, help_text="Your own id for them, if you don't have their number."
    )
    call = forms.ModelChoiceField(
        Call.objects.none(),
        required=False,
        widget=forms.HiddenInput,
        error_messages={"invalid_choice": "There is no such call in this workspace."},
    )
    reference = forms.CharField(
        max_length=100, required=False, help_text=Erasure._meta.get_field("reference").help_text
    )

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.POST or None, label_suffix="")
        self.own = only_workspace(request)
        self.fields["call"].queryset = visible(Call.objects.all(), request)  # type: ignore[attr-defined]
        if not (self.own or request.POST.get("call")):
            self.fields["workspace"] = forms.ModelChoiceField(Workspace.for_user(request.user))
        for field in self.fields.values():
            field.widget.attrs["class"] = "cp-input"

    def clean_phone(self) -> str:
        try:
            return e164(phone) if (phone := self.cleaned_data["phone"]) else ""
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None

    def clean(self) -> None:
        if self.errors:
            return
        given = self.cleaned_data
        if not (given["phone"] or given["external_id"] or given["call"]):
            raise forms.ValidationError("Give a phone number or an external id.")
        own = given["call"].workspace if given["call"] else self.own or given["workspace"]
        try:
            found = ToErase.of(own.pk, given["phone"], given["external_id"], given["call"])
        except WhoIsIt as error:
            raise forms.ValidationError(str(error)) from None
        given.update(workspace=own, found=found)


@admin.register(Erasure)
class ErasureAdmin(Record):
    fields = list_display = ["created_at", "reference", "calls", "contacts"]

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        """The first post shows what would go, and the second erases it."""
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = PersonForm(request)
        context: dict[str, Any] = {"title": "Erase a person", "opts": self.opts, "form": form}
        if form.is_valid():
            if "erase" in request.POST and self._erase(request, form.cleaned_data):
                return redirect("admin:records_erasure_changelist")
            context |= _preview(form.cleaned_data["found"], form.cleaned_data["call"])
        return admin_page(request, "records/erase.html", **context)

    def _erase(self, request: HttpRequest, given: dict[str, Any]) -> bool:
        found = given["found"]
        if request.POST.get("previewed", found.digest) != found.digest:
            messages.error(request, "What there is has changed since you looked, so nothing was erased.")
            return False
        try:
            done = found.erase(given["reference"])
        except StillOnACall as error:
            pages = [[reverse("admin:calls_call_change", args=[pk])] for pk in found.open_calls()[:LISTED]]
            links = format_html_join(" ", '<a class="underline" href="{}">Open the call</a>', pages)
            messages.error(request, format_html("{} {}", error, links))
            return False
        words = f"Calls erased: {done.calls}. Contacts erased: {done.contacts}."
        self.log_addition(request, done, words)
        messages.success(request, words)
        return True


def _preview(found: ToErase, call: Call | None) -> dict[str, Any]:
    def newest(ids: set[Any]) -> list[Call]:
        rows = Call.objects.select_related("agent").order_by("-created_at")
        some = [call for part in in_parts(ids) for call in rows.filter(pk__in=part)[:LISTED]]
        return sorted(some, key=lambda call: call.created_at, reverse=True)[:LISTED]

    shown = {"found": found, "going": newest(found.calls), "staying": newest(found.left)}
    if call:
        shown |= {"title": "Erase a call", "call": call, "their_number": number_of(call)}
    return shown
