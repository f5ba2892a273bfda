from django.contrib import admin

from flows.models import WorkspaceValue
from flows.web.in_use import NamedByFlowsAdmin


@admin.register(WorkspaceValue)
class WorkspaceValueAdmin(NamedByFlowsAdmin):
    fields = ["name", "value"]
    list_display = ["name", "value"]
    search_fields = ["name", "value"]
