from django.contrib import admin

from calls.sign_in.models import GroupRole, SignInRule
from flows.admin.access import RolesForm
from flows.web.admin import OnePerWorkspaceAdmin, WorkspaceAdmin
from flows.web.roles import titles

# allauth's own pages would show every workspace's accounts and second factors.
for model in [model for model in admin.site._registry if model.__module__.startswith("allauth.")]:
    admin.site.unregister(model)


@admin.register(SignInRule)
class SignInRuleAdmin(OnePerWorkspaceAdmin):
    fields = ["needs_second_factor", "idle_minutes"]
    list_display = ["needs_second_factor", "idle_minutes"]


@admin.register(GroupRole)
class GroupRoleAdmin(WorkspaceAdmin):
    form = RolesForm
    fields = ["group", "roles"]
    list_display = ["group", "role_titles"]

    @admin.display(description="Roles")
    def role_titles(self, row: GroupRole) -> str:
        return titles(row.roles)
