"""The list of agents. Opening one leads to its canvas."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import path, reverse
from django.utils.html import format_html

from flows.admin import new_agent, publish_page, versions
from flows.canvas import views as canvas
from flows.models import Agent
from flows.web.admin import WorkspaceAdmin

PAGES: list[tuple[str, Callable[..., HttpResponse], str]] = [
    ("publish/", publish_page.publish, "publish"),
    ("import/", new_agent.import_over, "import"),
    ("export/", versions.export, "export"),
    ("versions/", versions.listing, "versions"),
    ("versions/<key>/export/", versions.export, "export"),
    ("versions/<key>/restore/", versions.restore, "restore"),
    ("versions/<key>/use/", versions.use, "use"),
]


@admin.register(Agent)
class AgentAdmin(WorkspaceAdmin):
    list_display = ["name", "slug", "status", "updated_at", "more"]
    list_select_related = ["published", "workspace"]
    search_fields = ["name", "slug"]

    @admin.display(description="Published")
    def status(self, agent: Agent) -> str:
        if agent.published is None:
            return format_html('<span class="cp-tag">{}</span>', "Not published")
        newer = "" if agent.is_unchanged_since(agent.published) else "The draft has been edited since"
        return format_html(
            '<span class="cp-tag cp-good">{}</span> <span class="cp-quiet">{}</span>', agent.published, newer
        )

    @admin.display(description="")
    def more(self, agent: Agent) -> str:
        urls = (reverse(name, args=[agent.pk]) for name in ("admin:flows_agent_versions", "widget-keys"))
        return format_html(
            '<a class="cp-link" href="{}">Versions</a> · <a class="cp-link" href="{}">Widget</a>', *urls
        )

    def get_urls(self) -> list[Any]:
        wrap = self.admin_site.admin_view
        own = [
            path(f"<uuid:pk>/{route}", wrap(view), name=f"flows_agent_{name}") for route, view, name in PAGES
        ]
        return own + super().get_urls()

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        return new_agent.new_agent(request)

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        return canvas.page(request, object_id)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        # Trials in the playground go with the agent, so it is judged as it will be without them.
        with transaction.atomic():
            for agent in objs:
                agent.forget_trials()
            deleted, counts, _, protected = super().get_deleted_objects(objs, request)
            transaction.set_rollback(True)
        # Its steps, versions and tests are part of it, and take no permission of their own.
        return deleted, counts, set(), protected

    @transaction.atomic
    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Agent]) -> None:
        for agent in queryset:
            agent.delete()
