"""Who may do what: users, roles, API keys and workspaces; and each workspace's SOP."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth import admin as auth
from django.contrib.auth.models import Group, User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from unfold.admin import ModelAdmin
from unfold.forms import AdminPasswordChangeForm, UserChangeForm, UserCreationForm
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from flows.admin import inputs
from flows.admin.base import WorkspaceAdmin, only_workspace
from flows.admin.flow_forms import SOP_SECTIONS
from flows.models import ApiKey, Sop, Workspace

admin.site.unregister([User, Group])


class ForSuperusers(ModelAdmin):
    """Whoever edits users, roles or workspaces could give themselves any workspace."""

    def has_module_permission(self, request: Any) -> bool:
        return request.user.is_superuser

    def has_view_permission(self, request: Any, obj: Any = None) -> bool:
        return request.user.is_superuser

    def has_add_permission(self, request: Any) -> bool:
        return request.user.is_superuser

    has_change_permission = has_delete_permission = has_view_permission


class MemberForm(UserChangeForm):
    workspaces = forms.ModelMultipleChoiceField(
        Workspace.objects.all(), required=False, widget=UnfoldAdminCheckboxSelectMultipleWidget
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["workspaces"] = list(self.instance.workspaces.all())


@admin.register(User)
class UserAdmin(auth.UserAdmin, ForSuperusers):
    form, add_form, change_password_form = MemberForm, UserCreationForm, AdminPasswordChangeForm
    list_display = ["username", "email", "is_active", "is_superuser", "last_login"]
    list_filter = ["is_active", "groups"]

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        if obj is None:
            return super().get_fieldsets(request, obj)
        access = ["is_active", "is_staff", "is_superuser", "groups", "user_permissions"]
        return [
            (None, {"fields": ["username", "password", "first_name", "last_name", "email"]}),
            ("Access", {"fields": access if only_workspace(request) else ["workspaces", *access]}),
        ]

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        # The admin is all that a user is for.
        obj.is_staff |= not change
        super().save_model(request, obj, form, change)
        if workspace := only_workspace(request):
            obj.workspaces.add(workspace)
        elif change:
            obj.workspaces.set(form.cleaned_data["workspaces"])


@admin.register(Group)
class RoleAdmin(auth.GroupAdmin, ForSuperusers):
    pass


@admin.register(Workspace)
class WorkspacesAdmin(ForSuperusers):
    fields = ["name", "timezone", "members"]
    filter_horizontal = ["members"]
    list_display = ["name", "timezone"]
    actions = None

    @property
    def sidebar(self) -> tuple[str, str, str] | None:
        return ("Access", "Workspaces", "domain") if Workspace.objects.count() > 1 else None

    def has_delete_permission(self, request: Any, obj: Any = None) -> bool:
        return request.user.is_superuser and Workspace.objects.count() > 1


@admin.register(ApiKey)
class ApiKeyAdmin(WorkspaceAdmin):
    fields = ["name"]
    list_display = ["name", "prefix", "created_at", "last_used_at"]

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if change:
            obj.save()
        else:
            obj.shown_once = obj.generate()

    def response_add(
        self, request: HttpRequest, obj: Any, post_url_continue: str | None = None
    ) -> HttpResponse:
        # In this answer alone: a message would put the key in a cookie or the session table.
        context = {**self.admin_site.each_context(request), "opts": self.opts, "original": obj}
        return TemplateResponse(request, "admin/flows/key.html", context | {"title": "New API key"})


class SopForm(forms.ModelForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial.update(self.instance.sop)

    def save(self, commit: bool = True) -> Any:
        self.instance.sop = {name: said for name in SOP_SECTIONS if (said := self.cleaned_data[name])}
        return super().save(commit)


@admin.register(Sop)
class SopAdmin(ModelAdmin):
    form = type(
        "SopForm", (SopForm,), {name: inputs.text(*words, rows=4) for name, words in SOP_SECTIONS.items()}
    )

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        about = "What all your agents know and follow. Each can add to or replace a section."
        fields = list(SOP_SECTIONS) if self.has_change_permission(request) else ["as_text"]
        return [(None, {"description": about, "fields": fields})]

    @admin.display(description="Sections")
    def as_text(self, sop: Sop) -> str:
        return "\n\n".join(f"{label}:\n{sop.sop.get(name, '')}" for name, (label, _) in SOP_SECTIONS.items())

    def get_queryset(self, request: HttpRequest) -> Any:
        return Sop.for_user(request.user)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if workspace := only_workspace(request):
            return redirect("admin:flows_sop_change", workspace.pk)
        return super().changelist_view(request, extra_context)
