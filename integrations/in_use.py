"""Flows name credentials and knowledge bases, so one that calls depend on can't lose its name."""

from collections.abc import Callable, Iterable
from typing import Any

from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db import models
from django.http import HttpRequest
from django.utils.text import get_text_list
from rest_framework import mixins

from flows.base.wiring import wired
from flows.models import Version
from flows.spec import Flow
from flows.web.admin import WorkspaceAdmin
from flows.web.api.errors import Conflict


class NamedByFlows(models.Model):
    name: Any
    workspace_id: Any

    class Meta:
        abstract = True

    def is_named_by(self, flow: Flow) -> bool:
        raise NotImplementedError

    def users(self) -> list[str]:
        """The agents whose published version names it, or a version that a campaign or a call still runs."""
        found: dict[str, None] = {}
        versions = Version.objects.filter(agent__workspace=self.workspace_id).select_related("agent")
        is_published = models.Q(agent__published=models.F("pk"))
        is_running = models.Q(pk__in=wired("running_versions")(self.workspace_id))
        for version in versions.filter(is_published | is_running).order_by("agent__name", "-number"):
            if any(map(self.is_named_by, version.flow.flows.values())):
                is_older = version.pk != version.agent.published_id
                older = f" (version {version.number}, which a campaign or a call still runs)"
                found[f"“{version.agent.name}”{older * is_older}"] = None
        return list(found)

    def why_it_stays(self, change: str) -> str:
        if not (users := self.users()):
            return ""
        return (
            f"“{self.name}” can't be {change} while it is used by {get_text_list(list(users), 'and')}. "
            "Publish a version that doesn't use it first."
        )

    def check_new_name(self, name: str) -> None:
        stored = type(self)._default_manager.filter(pk=self.pk).only("name", "workspace").first()
        if stored and name and not stored.is_called(name) and (why := stored.why_it_stays("renamed")):
            raise ValidationError({"name": why})

    def is_called(self, name: str) -> bool:
        return bool(self.name == name)


class NamedByFlowsAdmin(WorkspaceAdmin):
    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        return [*super().get_fields(request, obj), *["used_by"] * bool(obj)]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return [*super().get_readonly_fields(request, obj), "used_by"]

    @admin.display(description="Used by")
    def used_by(self, row: NamedByFlows) -> str:
        return ", ".join(row.users()) or "No published agent"

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        users = [f"The agent {user}, which uses “{row.name}”" for row in objs for user in row.users()]
        return ([], {}, set(), users) if users else super().get_deleted_objects(objs, request)


class StaysWhileUsed(mixins.DestroyModelMixin):
    def perform_destroy(self, instance: NamedByFlows) -> None:
        if why := instance.why_it_stays("deleted"):
            raise Conflict(why)
        super().perform_destroy(instance)
