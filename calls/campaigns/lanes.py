"""Finding contacts by lane. Each look is one seek in an index, however long the list is."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import OuterRef, QuerySet, Subquery

from calls.campaigns.models import Campaign, Contact, Lane
from calls.campaigns.models.contacts import LANDED
from calls.phone.hours import may_dial
from flows.base.prepared import prepared
from flows.spec.hours import Hours

_TOLD_APART_BY = ("campaign_id", "batch_id", "zone_names", "country", "refusals")


def landed(campaign: Campaign | UUID) -> QuerySet[Lane]:
    return Lane.objects.filter(LANDED, campaign=campaign)


def unbarred(campaign: Campaign) -> QuerySet[Lane]:
    return landed(campaign).exclude(country__in=list(campaign.barred_countries))


def in_turn(lane: Any, status: str = Contact.Status.WAITING) -> QuerySet[Contact]:
    return Contact.objects.filter(lane=lane, status=status).order_by("due_at", "pk")


def holding(campaign: Campaign | UUID, status: str) -> QuerySet[Lane]:
    """The lanes that have a contact with this status."""
    first = Subquery(in_turn(OuterRef("pk"), status).values("pk")[:1])
    return landed(campaign).alias(first=first).filter(first__isnull=False)


@prepared
def any_holding(campaign: UUID, status: str) -> QuerySet[Any]:
    return holding(campaign, status).order_by().values_list("pk")[:1]


@prepared
def _heads(campaign: UUID) -> QuerySet[Any]:
    timed = in_turn(OuterRef("pk")).filter(due_at__isnull=False)
    return landed(campaign).values_list(
        "country",
        "zone_names",
        "refusals",
        Subquery(timed.values("due_at")[:1]),
        Subquery(timed.values("pk")[:1]),
        Subquery(in_turn(OuterRef("pk")).filter(due_at=None).values("pk")[:1]),
    )


def next_up(campaign: Campaign, hours: Hours | None, now: datetime) -> int | datetime | None:
    """The id of the contact to ring now; or when one within its hours falls due; or None."""
    ready, later = [], []
    for country, names, refusals, due_at, first_timed, first in _heads(campaign.pk):
        if country in campaign.barred_countries:
            continue
        if not (first_timed or first) or not may_dial(hours, names.split(), now):
            continue
        if first_timed and due_at <= now:
            ready.append((refusals, due_at, first_timed))
        elif first:
            ready.append((refusals, now, first))
        else:
            later.append(due_at)
    return min(ready)[-1] if ready else min(later, default=None)


def move(contacts: Sequence[Contact], **changes: Any) -> None:
    """From the lane that they share to one that differs from it so."""
    kept = {name: getattr(contacts[0].lane, name) for name in _TOLD_APART_BY} | changes
    lane = Lane.objects.filter(**kept).first() or Lane.objects.create(**kept)
    Contact.objects.filter(pk__in=[contact.pk for contact in contacts]).update(lane=lane)
    for contact in contacts:
        contact.lane = lane
