from typing import Any

from django.conf import settings
from django.contrib import admin, messages
from django.http import HttpRequest
from django.utils.html import format_html

from calls.phone.messages import NO_MAIL_SERVER
from calls.reports.alerts import calls_behind
from calls.reports.models import Alert, AlertRule
from flows.web.admin import OnePerWorkspaceAdmin, WorkspaceAdmin, never


@admin.register(Alert)
class AlertAdmin(WorkspaceAdmin):
    change_list_template = "reports/alerts.html"
    fields = list_display = ["created_at", "what", "cleared_at", "email_error"]
    list_select_related = ["agent", "workspace"]
    actions = None
    has_add_permission = has_change_permission = has_delete_permission = never

    @admin.display(description="What")
    def what(self, alert: Alert) -> str:
        return format_html('<a class="cp-link" href="{}">{}</a>', calls_behind(alert), alert)


@admin.register(AlertRule)
class AlertRuleAdmin(OnePerWorkspaceAdmin):
    fields = list_display = ["enabled", "emails", "fewest", "percent"]

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        obj.save()
        if obj.emails and not settings.CALLPATH_SENDS_EMAIL:
            messages.warning(request, NO_MAIL_SERVER)
