from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from flows.admin.agents import agent_links
from flows.admin.base import visible
from flows.models import Agent


def context(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    """The first page: the agents last edited, each one click from a trial chat."""
    page = admin.site.get_model_admin(Agent)
    rows = visible(Agent.objects.select_related("published"), request).order_by("-updated_at")
    agents = rows[:9] if page.has_view_permission(request) else []
    return context | {
        "title": "Home",
        "agents": [(agent, agent_links(agent)) for agent in agents],
        "can_add": page.has_add_permission(request),
    }
