"""Who may do what: users, workspaces, and the roles that one holds in the other."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth import admin as auth
from django.contrib.auth.models import Group, User
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from unfold.admin import TabularInline
from unfold.forms import AdminPasswordChangeForm, UserChangeForm, UserCreationForm
from unfold.widgets import (
    UnfoldAdminCheckboxSelectMultipleWidget,
    UnfoldAdminPasswordWidget,
    UnfoldAdminTextInputWidget,
)

from flows.models import Membership, Workspace
from flows.web.admin import ProtectedAdmin, WorkspaceAdmin
from flows.web.forms.workspaces import only_workspace
from flows.web.roles import ROLES, titles
from flows.web.stale_pages import RefusesStaleSaves

admin.site.unregister([User, Group])


class ForSuperusers(RefusesStaleSaves):
    """Whoever edits users, roles or workspaces could give themselves any workspace."""

    def has_module_permission(self, request: Any) -> bool:
        return request.user.is_superuser

    def has_view_permission(self, request: Any, obj: Any = None) -> bool:
        return request.user.is_superuser

    has_add_permission = has_module_permission
    has_change_permission = has_delete_permission = has_view_permission


class RolesForm(forms.ModelForm):
    roles = forms.MultipleChoiceField(
        choices=[(name, f"{role.title}: {role.about}") for name, role in ROLES.items()],
        initial=["viewer"],
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
    )


class RolesFormSet(forms.BaseInlineFormSet):
    def clean(self) -> None:
        if any("id" in form.errors for form in self.initial_forms):  # A hidden field shows no error.
            raise forms.ValidationError("One of these roles has since been removed. Open the page again.")
        super().clean()


class RolesInline(TabularInline):
    model, form, formset, extra = Membership, RolesForm, RolesFormSet, 0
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
    fields = ["name", "timezone"]
    list_display = ["name", "timezone"]
    actions = None

    def has_delete_permission(self, request: Any, obj: Any = None) -> bool:
        return request.user.is_superuser and Workspace.objects.count() > 1

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        if not all(map(_is_only_a_demo, objs)):
            return super().get_deleted_objects(objs, request)
        counts = {"agents": sum(one.agents.count() for one in objs)}
        counts["calls"] = sum(one.calls.count() for one in objs)
        return [f"{one}, with all that it holds" for one in objs], counts, set(), []

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        if _is_only_a_demo(obj):
            for agent in obj.agents.all():
                agent.campaigns.all().delete()
            obj.calls.all().delete()
        obj.delete()


def _is_only_a_demo(workspace: Any) -> bool:
    """Its calls are no record of anyone, unless it has since been given a real carrier."""
    return workspace.is_demo and not workspace.calls.filter(channel="phone", purpose="real").exists()


class NewMemberForm(RolesForm):
    """It makes an account. A name that is taken may be a stranger's, so it never adds that one."""

    username = forms.CharField(
        max_length=150, validators=[User.username_validator], widget=UnfoldAdminTextInputWidget
    )
    email = forms.EmailField(
        label="E-mail",
        required=False,
        help_text="For a forgotten password.",
        widget=UnfoldAdminTextInputWidget,
    )
    password = forms.CharField(
        label="First password",
        strip=False,
        widget=UnfoldAdminPasswordWidget({"autocomplete": "new-password"}),
    )

    def clean_username(self) -> str:
        # As the login form reads it.
        return User.normalize_username(self.cleaned_data["username"])

    def clean(self) -> None:
        name, password = self.cleaned_data.get("username"), self.cleaned_data.get("password")
        if not name:
            return
        if (user := User.objects.filter(username__iexact=name).first()) is None:
            self.user = User(username=name, email=self.cleaned_data.get("email", ""), is_staff=True)
            if password:
                validate_password(password, self.user)
                self.user.set_password(password)
            elif "password" not in self.errors:
                self.add_error("password", "Nobody has that username yet, so give a password.")
        elif user.memberships.filter(workspace=self.instance.workspace_id).exists():
            self.add_error("username", "That username is taken by one of your members.")
        elif password or self.fields["password"].required:
            self.add_error("username", "That username is taken. Choose another.")
        else:
            self.user = user


class AnyMemberForm(NewMemberForm):
    """A superuser sees every account, and may add one as it is."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password"].required = False
        self.fields["password"].help_text = "Leave it empty to add an account from Users."


@admin.register(Membership)
class MemberAdmin(WorkspaceAdmin):
    form = RolesForm
    list_display = ["user", "role_titles", "status", "user__last_login"]
    list_select_related = ["user", "workspace"]
    search_fields = ["user__username", "user__email"]
    ordering = ["user__username"]
    actions = None

    @admin.display(description="Status", ordering="user__is_active")
    def status(self, member: Membership) -> str:
        can_sign_in = member.user.is_active and member.user.is_staff
        tone, words = ("good", "Active") if can_sign_in else ("bad", "Deactivated")
        return format_html('<span class="cp-tag cp-{}">{}</span>', tone, words)

    @admin.display(description="Roles")
    def role_titles(self, member: Membership) -> str:
        return "Superuser" if member.user.is_superuser else titles(member.roles)

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        if obj is None:
            return ["username", "email", "password", "roles"]
        return ["roles" if self.has_change_permission(request, obj) else "role_titles"]

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        fieldsets = super().get_fieldsets(request, obj)
        if obj is None:
            fieldsets[0][1]["description"] = format_html(
                "This makes a new account. Give someone who has one "
                '<a class="cp-link" href="{}">a link to join by</a>.',
                reverse("admin:flows_invitation_add"),
            )
        return fieldsets

    def get_form(self, request: Any, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form = RolesForm if obj else AnyMemberForm if request.user.is_superuser else NewMemberForm
        return super().get_form(request, obj, change, **kwargs, form=form)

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
