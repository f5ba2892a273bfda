from django.contrib import admin

from flows.models import WorkspaceValue
from flows.web.admin import WorkspaceAdmin


@admin.register(WorkspaceValue)
class WorkspaceValueAdmin(WorkspaceAdmin):
    fields = ["name", "value"]
    list_display = ["name", "value"]
    search_fields = ["name", "value"]
