"""Who may do what: users, workspaces, and the roles that one holds in the other."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth import admin as auth
from django.contrib.auth.models import Group, User
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest
from unfold.admin import ModelAdmin, TabularInline
from unfold.forms import AdminPasswordChangeForm, UserChangeForm, UserCreationForm
from unfold.widgets import (
    UnfoldAdminCheckboxSelectMultipleWidget,
    UnfoldAdminPasswordWidget,
    UnfoldAdminTextInputWidget,
)

from flows.admin.base import ProtectedAdmin, WorkspaceAdmin, only_workspace
from flows.models import Membership, Workspace
from flows.roles import ROLES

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


class RolesForm(forms.ModelForm):
    roles = forms.MultipleChoiceField(
        choices=[(name, f"{role.title}: {role.about}") for name, role in ROLES.items()],
        initial=["viewer"],
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
    )


class RolesInline(TabularInline):
    model, form, extra = Membership, RolesForm, 0
    verbose_name, verbose_name_plural = "role", "roles"


@admin.register(User)
class UserAdmin(auth.UserAdmin, ForSuperusers):
    form, add_form, change_password_form = UserChangeForm, UserCreationForm, AdminPasswordChangeForm
    list_display = ["username", "email", "is_active", "is_superuser", "last_login"]
    list_filter = ["is_active"]

    def get_inlines(self, request: HttpRequest, obj: Any = None) -> Any:
        return [RolesInline] if obj else []

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        if obj is None:
            return super().get_fieldsets(request, obj)
        return [
            (None, {"fields": ["username", "password", "first_name", "last_name", "email"]}),
            ("Access", {"fields": ["is_active", "is_staff", "is_superuser"]}),
        ]

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        # The admin is all that a user is for.
        obj.is_staff |= not change
        super().save_model(request, obj, form, change)
        if not change and (workspace := only_workspace(request)):
            Membership.objects.create(workspace=workspace, user=obj, roles=["viewer"])


@admin.register(Workspace)
class WorkspacesAdmin(ForSuperusers, ProtectedAdmin):
    fields = ["name", "timezone", "single_calls_keep_hours"]
    list_display = ["name", "timezone"]
    actions = None

    @property
    def sidebar(self) -> tuple[str, str, str] | None:
        return ("Access", "Workspaces", "domain") if Workspace.objects.count() > 1 else None

    def has_delete_permission(self, request: Any, obj: Any = None) -> bool:
        return request.user.is_superuser and Workspace.objects.count() > 1


class NewMemberForm(RolesForm):
    username = forms.CharField(
        max_length=150, validators=[User.username_validator], widget=UnfoldAdminTextInputWidget
    )
    password = forms.CharField(
        label="First password",
        required=False,
        strip=False,
        help_text="Leave it empty for someone who can log in already.",
        widget=UnfoldAdminPasswordWidget({"autocomplete": "new-password"}),
    )

    def clean(self) -> None:
        name, password = self.cleaned_data.get("username"), self.cleaned_data.get("password")
        if not name:
            return
        if (user := User.objects.filter(username__iexact=name).first()) is None:
            if not password:
                raise forms.ValidationError({"password": "Nobody has that username yet, so give a password."})
            user = User(username=name, is_staff=True)
            validate_password(password, user)
            user.set_password(password)
        elif password:
            raise forms.ValidationError(
                {"password": "That username is taken. To add them, leave this empty."}
            )
        elif user.memberships.filter(workspace=self.instance.workspace_id).exists():
            raise forms.ValidationError({"username": "They are a member already."})
        self.user = user


@admin.register(Membership)
class MemberAdmin(WorkspaceAdmin):
    sidebar = ("Access", "Members", "group")
    form = RolesForm
    list_display = ["user", "role_titles", "user__last_login"]
    list_select_related = ["user", "workspace"]
    search_fields = ["user__username", "user__email"]
    ordering = ["user__username"]
    actions = None

    @admin.display(description="Roles")
    def role_titles(self, member: Membership) -> str:
        titles = ", ".join(role.title for name, role in ROLES.items() if name in member.roles)
        return "Superuser" if member.user.is_superuser else titles or "None"

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        if obj is None:
            return ["username", "password", "roles"]
        return ["roles" if self.has_change_permission(request, obj) else "role_titles"]

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        return super().get_form(request, obj, change, **kwargs, form=RolesForm if obj else NewMemberForm)

    def has_change_permission(self, request: Any, obj: Any = None) -> bool:
        return super().has_change_permission(request, obj) and not _is_own(request, obj)

    def has_delete_permission(self, request: Any, obj: Any = None) -> bool:
        return super().has_delete_permission(request, obj) and not _is_own(request, obj)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if not change:
            if form.user.pk is None:
                form.user.save()
            obj.user = form.user
        obj.save()

    def construct_change_message(self, request: HttpRequest, form: Any, *args: Any, **kwargs: Any) -> Any:
        return f"Roles: {self.role_titles(form.instance)}."


def _is_own(request: Any, member: Membership | None) -> bool:
    """Admins can't change their own roles, so the last of them can't lock everyone out."""
    return member is not None and member.user_id == request.user.pk and not request.user.is_superuser
