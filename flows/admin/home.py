from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from flows.models import Agent, Workspace


def context(request: HttpRequest, context: dict[str, Any], workspace: Workspace) -> dict[str, Any]:
    """The home page's agents: those last edited, each one click from a trial chat."""
    page = admin.site.get_model_admin(Agent)
    rows = Agent.objects.filter(workspace=workspace).select_related("published").order_by("-updated_at")
    agents = rows[:9] if page.has_view_permission(request) else []
    return context | {
        "title": "Home",
        "agents": agents,
        "can_add": page.has_add_permission(request),
    }
