"""The roles, as Django permissions. docs/access.md has them as a table."""

from fnmatch import fnmatchcase
from functools import cache
from typing import Any, NamedTuple

from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import Permission

from flows.models import Membership


class Role(NamedTuple):
    title: str
    about: str
    permissions: list[str]  # patterns of app_label.codename


VIEW = [
    "flows.view_agent",
    "flows.view_sop",
    "knowledge.view_*",
    "calls.view_*",
    "campaigns.view_*",
    "review.view_*",
    "reports.view_alert",
]
REVIEW = [*VIEW, "review.change_review", "review.add_agenttest"]
EDIT = [*VIEW, "flows.*_agent", "flows.*_step", "flows.*_path", "flows.*_sop", "knowledge.*", "review.*"]
RUN = [*VIEW, "campaigns.*_campaign", "calls.add_donotcall", "calls.change_call", "calls.change_takeover"]
ROLES = {
    "viewer": Role("Viewer", "reads agents, calls, campaigns and reports", VIEW),
    "reviewer": Role("Reviewer", "also reviews decisions, and saves calls as tests", REVIEW),
    "editor": Role("Editor", "also edits, tries, tests and publishes agents", EDIT),
    "campaign_manager": Role("Campaign manager", "reads, runs campaigns and steps into live calls", RUN),
    "support": Role("Support", "reads, and takes chats over", [*VIEW, "calls.change_takeover"]),
    "admin": Role("Admin", "everything, with connections, keys, members and records", ["*"]),
}
FOR_SUPERUSERS = ["auth.*", "flows.*_workspace"]


def titles(roles: list[str]) -> str:
    return ", ".join(role.title for name, role in ROLES.items() if name in roles) or "None"


def permissions_of(roles: list[str]) -> set[str]:
    every = map(".".join, Permission.objects.order_by().values_list("content_type__app_label", "codename"))
    return {name for name in every if any(_allows(role, name) for role in roles if role in ROLES)}


@cache
def _allows(role: str, name: str) -> bool:
    return _matches(name, ROLES[role].permissions) and not _matches(name, FOR_SUPERUSERS)


def _matches(name: str, patterns: list[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


class RoleBackend(ModelBackend):
    """Roles stand in for Django's groups, which would hold in every workspace at once."""

    def get_group_permissions(self, user_obj: Any, obj: Any = None) -> set[str]:
        if not user_obj.is_active or obj is not None:
            return set()
        held = Membership.in_force(user_obj)
        return permissions_of(held[0].roles) if held else set()
