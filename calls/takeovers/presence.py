"""Who is available. The switch holds only while its owner has a page of the admin open."""

from typing import Any

from django.utils import timezone

from calls.models import Presence, Takeover
from calls.models.takeovers import LAPSES_AFTER
from flows.models import Workspace

MAY_TAKE = "calls.change_takeover"


def holder(user: Any) -> str:
    return f"user {user.pk}"


def switch(user: Any, available: bool) -> None:
    Presence.objects.filter(user=user).update(available=False)
    for workspace in Workspace.for_user(user):
        now = {"available": available, "seen_at": timezone.now()}
        Presence.objects.update_or_create(user=user, workspace=workspace, defaults=now)


def seen(user: Any, workspaces: list[int]) -> None:
    """A switch that has lapsed stays off."""
    now, own = timezone.now(), Presence.objects.filter(user=user, workspace__in=workspaces)
    if own.filter(seen_at__lt=now - LAPSES_AFTER / 5).exists():
        own.filter(seen_at__lte=now - LAPSES_AFTER).update(available=False)
        own.update(seen_at=now)


def is_on_duty(user: Any) -> bool:
    is_available = Presence.of_the_available().filter(user=user).exists()
    return is_available or Takeover.objects.filter(holder=holder(user)).exists()


def signed_out(user: Any, **signal: Any) -> None:
    if user:
        Presence.objects.filter(user=user).update(available=False)
