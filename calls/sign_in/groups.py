"""The roles that someone's groups at the identity provider give them, settled at each sign-in."""

from collections import defaultdict
from typing import Any

from django.conf import settings
from django.db import transaction

from calls.records.models import AuditEntry
from calls.sign_in.models import GroupRole
from flows.models import Membership
from flows.spec.values import dig
from flows.web.roles import titles


def roles_in(claims: dict[str, Any]) -> dict[int, set[str]]:
    """By workspace. Some providers put groups in the ID token, and some in the user's details."""
    found = [
        dig(claims.get(place) or {}, settings.CALLPATH_OIDC_GROUPS_CLAIM)
        for place in ("id_token", "userinfo")
    ]
    theirs = {str(name) for some in found if some for name in (some if isinstance(some, list) else [some])}
    roles = defaultdict(set)
    for row in GroupRole.objects.all():
        if row.group in theirs:
            roles[row.workspace_id].update(row.roles)
    return roles


@transaction.atomic
def give(user: Any, roles: dict[int, set[str]]) -> None:
    """In a workspace that lists any group, the groups decide. Other memberships stay as they are."""
    held = {one.workspace_id: set(one.roles) for one in user.memberships.all()}
    for workspace in set(GroupRole.objects.values_list("workspace", flat=True)):
        if (due := roles.get(workspace, set())) == held.get(workspace, set()):
            continue
        if due:
            Membership.objects.update_or_create({"roles": sorted(due)}, workspace_id=workspace, user=user)
        else:
            user.memberships.filter(workspace=workspace).delete()
        about = {"kind": "member", "subject": user.get_username(), "detail": f"Roles: {titles(sorted(due))}."}
        AuditEntry.objects.create(workspace_id=workspace, actor="Sign-in groups", action="changed", **about)
