"""The admin and the API for what flows name, which stays for as long as they use it."""

from functools import cache
from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from rest_framework import mixins

from flows.models.in_use import NamedByFlows, versions_in_use
from flows.web.admin import WorkspaceAdmin
from flows.web.api.errors import Conflict


class NamedByFlowsAdmin(WorkspaceAdmin):
    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        return [*super().get_fields(request, obj), *["used_by"] * bool(obj)]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return [*super().get_readonly_fields(request, obj), "used_by"]

    @admin.display(description="Used by")
    def used_by(self, row: NamedByFlows) -> str:
        return ", ".join(row.users()) or "No published agent names it"

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        versions = cache(versions_in_use)
        users = [
            f"The agent {user}, which uses “{row.name}”"
            for row in objs
            for user in row.users(versions(row.workspace))
        ]
        return ([], {}, set(), users) if users else super().get_deleted_objects(objs, request)


class StaysWhileUsed(mixins.DestroyModelMixin):
    def perform_destroy(self, instance: Any) -> None:
        if why := instance.why_it_stays("deleted"):
            raise Conflict(why)
        instance.delete()
