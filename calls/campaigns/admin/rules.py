from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from calls.campaigns.admin.forms import HOURS_FIELDS, RulesForm
from calls.campaigns.models import CallingRules
from flows.admin.base import WorkspaceAdmin
from flows.models import Workspace


@admin.register(CallingRules)
class CallingRulesAdmin(WorkspaceAdmin):
    sidebar = ("Operate", "Calling rules", "schedule")
    form = RulesForm
    fields = [*HOURS_FIELDS, "daily_cap"]
    list_display = ["hours_in_words", "daily_cap"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return self.fields if self.has_change_permission(request) else self.list_display

    @admin.display(description="Calling hours")
    def hours_in_words(self, rules: CallingRules) -> str:
        return str(rules.calling_hours or "Any time")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        rules = [CallingRules.of(workspace.pk) for workspace in Workspace.for_user(request.user)]
        if len(rules) == 1:
            return redirect("admin:campaigns_callingrules_change", rules[0].pk)
        return super().changelist_view(request, extra_context)

    def save_model(self, request: HttpRequest, obj: CallingRules, form: Any, change: bool) -> None:
        obj.save(update_fields=["hours", "daily_cap"])
