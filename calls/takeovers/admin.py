from django.contrib import admin

from calls.models import InboxRule
from flows.web.admin import OnePerWorkspaceAdmin


@admin.register(InboxRule)
class InboxRuleAdmin(OnePerWorkspaceAdmin):
    fields = list_display = ["taken_by", "wait_seconds"]
