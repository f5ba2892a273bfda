"""What is on a workspace's lines just now, and so how long a campaign or a carrier must wait."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from django.db.models import QuerySet

from calls.campaigns.models import Campaign
from calls.phone.models import Leg
from flows.base.prepared import prepared
from integrations.telephony.base import Fate
from integrations.telephony.models import Carrier

SOON = 0.1  # seconds, for a wait whose end can't be foreseen
# A call is reserved this long before its carrier's next turn, about what a worker needs to get to it.
LEAD = 0.2
LONGEST_WINDOW = 10  # seconds; over a longer one, the gaps between a campaign's reservations are exact enough


def _legs(workspace: int) -> QuerySet[Leg]:
    return Leg.objects.filter(carrier__in=Carrier.objects.filter(workspace=workspace).values("pk"))


@prepared
def _holding_lines(workspace: int) -> QuerySet[Any]:
    return _legs(workspace).filter(holds_line=True).values_list("carrier", "call__campaign_id", "fate")


@prepared
def _paced(workspace: int, since: datetime) -> QuerySet[Any]:
    return _legs(workspace).filter(paced_until__gt=since).values_list("call__campaign_id", "paced_until")


class Pace:
    def __init__(self, workspace_id: int, campaigns: Sequence[Campaign], now: datetime) -> None:
        self.now = now
        # Each of these counts for a carrier's id and for a campaign's.
        self.lines: Counter[Any] = Counter()
        self.unsent: Counter[Any] = Counter()
        for carrier, campaign, fate in _holding_lines(workspace_id):
            self.lines.update([carrier, campaign])
            self.unsent.update([carrier, campaign] if fate == Fate.WAITING else [])
        # Read second, so that a call which is sent meanwhile is counted twice and not never.
        self.paced: dict[Any, list[datetime]] = defaultdict(list)
        if windows := [_window(c.calls_per_second) for c in campaigns if c.calls_per_second]:
            for campaign, until in _paced(workspace_id, now - timedelta(seconds=max(windows) - 1)):
                self.paced[campaign].append(until or now)

    def campaign_wait(self, campaign: Campaign) -> float:
        """Seconds until its own limits allow another call."""
        if campaign.max_concurrent and self.lines[campaign.pk] >= campaign.max_concurrent:
            return SOON
        if not (rate := campaign.calls_per_second):
            return 0
        if gap := gap_left(campaign, self.now):
            return gap
        # Even gaps aren't enough: calls can bunch between here and the carrier.
        waits = [(until - self.now).total_seconds() + _window(rate) - 1 for until in self.paced[campaign.pk]]
        waits = [wait for wait in waits if wait > 0]
        return min([*waits, SOON]) if self.unsent[campaign.pk] + len(waits) >= math.ceil(rate) else 0

    def carrier_wait(self, carrier: Carrier) -> float:
        """The carrier's gate has the last word. This keeps calls from queueing at it, each on a thread."""
        if self.lines[carrier.pk] >= carrier.max_concurrent:
            return SOON
        if self.unsent[carrier.pk] >= min(math.ceil(carrier.calls_per_second * LEAD), 4):
            return SOON / 3
        return max(0.0, (carrier.next_dial_at - self.now).total_seconds() - LEAD)


def gap_left(campaign: Campaign, now: datetime) -> float:
    """Seconds until its next dial would be evenly spaced."""
    if not (campaign.dialled_at and campaign.calls_per_second):
        return 0
    return max(0, 1 / campaign.calls_per_second - (now - campaign.dialled_at).total_seconds())


def paced_from(campaign: Campaign, now: datetime) -> datetime:
    """A dial that is only a little late is noted as on time, so that no pace is lost."""
    if not (campaign.dialled_at and campaign.calls_per_second):
        return now
    due = campaign.dialled_at + timedelta(seconds=1 / campaign.calls_per_second)
    return min(now, max(due, now - timedelta(seconds=SOON)))


def _window(rate: float) -> float:
    """The seconds in which a whole number of calls may be made."""
    return min(math.ceil(rate) / rate, LONGEST_WINDOW)
