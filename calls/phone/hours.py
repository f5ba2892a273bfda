"""The calling hours, as they bear on a single call. A campaign's dialer keeps its own."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django.utils import timezone

from calls.campaigns.hours import Hours, closing, is_open, next_moment, zones_of
from calls.campaigns.models import CallingRules
from calls.lifecycle import CallRefused
from calls.models import Call
from flows.models import Workspace


class OutOfHours(CallRefused):
    """The workspace holds single calls to its calling hours, and the recipient is outside them."""


@dataclass(frozen=True)
class Window:
    """A workspace's hours, on one recipient's clock."""

    phone: str
    hours: Hours | None
    zones: tuple[str, ...]

    @classmethod
    def of(cls, workspace_id: int, phone: str, data: Mapping[str, Any]) -> "Window":
        rules = CallingRules.objects.filter(workspace_id=workspace_id).first() or CallingRules()
        return cls(phone, rules.calling_hours, zones_of(phone, data))

    def objection(self, now: datetime) -> str:
        """Why this is no time to ring; empty when it is."""
        if is_open(self.hours, self.zones, now):
            return ""
        if not self.zones:
            return (
                f"{self.phone} has no known time zone, so it may be outside the calling hours "
                f"({self.hours}). Give a timezone in the call's data."
            )
        zone = next(zone for zone in self.zones if not is_open(self.hours, [zone], now))
        where = "is" if len(self.zones) == 1 else "may be"
        said = (
            f"It is {_clock(now, zone)} in {zone}, where {self.phone} {where}. "
            f"That is outside the calling hours ({self.hours})."
        )
        if opens := next_moment(self.hours, self.zones, now):
            return f"{said} It can be rung from {_clock(opens, zone)} there."
        return f"{said} Give a timezone in the call's data."


def hold(call: Call) -> datetime | None:
    """Raises OutOfHours, or gives the time by which a call that is held to the hours must be dialled."""
    if call.campaign_id or call.purpose == Call.Purpose.REHEARSAL:
        return None
    if not Workspace.objects.filter(pk=call.workspace_id, single_calls_keep_hours=True).exists():
        return None
    window, now = Window.of(call.workspace_id, call.to_number, call.data), timezone.now()
    if objection := window.objection(now):
        raise OutOfHours(objection)
    return closing(window.hours, window.zones, now)


def _clock(moment: datetime, zone: str) -> str:
    return f"{moment.astimezone(ZoneInfo(zone)):%H:%M on %A}"
