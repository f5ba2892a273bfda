"""Finding contacts by lane. Each look is one seek in an index, however long the list is."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery

from calls.campaigns.hours import Hours, is_open
from calls.campaigns.models import Campaign, Contact, Lane
from calls.campaigns.models.contacts import LANDED

# A dial takes a moment to become a ring, so none starts in the last seconds of the hours.
LAST_ORDERS = timedelta(seconds=5)


def landed(campaign: Campaign) -> QuerySet[Lane]:
    return Lane.objects.filter(LANDED, campaign=campaign)


def in_turn(lane: Any, status: str = Contact.Status.WAITING) -> QuerySet[Contact]:
    return Contact.objects.filter(lane=lane, status=status).order_by("due_at", "pk")


def holding(campaign: Campaign, status: str) -> QuerySet[Lane]:
    """The lanes that have a contact with this status."""
    first = Subquery(in_turn(OuterRef("pk"), status).values("pk")[:1])
    return landed(campaign).alias(first=first).filter(first__isnull=False)


def may_dial(hours: Hours | None, zones: Any, now: datetime) -> bool:
    return is_open(hours, zones, now) and is_open(hours, zones, now + LAST_ORDERS)


def next_up(campaign: Campaign, hours: Hours | None, now: datetime) -> int | datetime | None:
    """The id of the contact to ring now; or when one within its hours falls due; or None."""
    timed = in_turn(OuterRef("pk")).filter(due_at__isnull=False)
    heads = landed(campaign).values_list(
        "zone_names",
        Subquery(timed.values("due_at")[:1]),
        Subquery(timed.values("pk")[:1]),
        Subquery(in_turn(OuterRef("pk")).filter(due_at=None).values("pk")[:1]),
    )
    awake = [head for names, *head in heads if any(head) and may_dial(hours, names.split(), now)]
    due_at, first_timed = min(((at, pk) for at, pk, _ in awake if pk), default=(None, None))
    if due_at and due_at <= now:
        return first_timed
    return min((pk for _, _, pk in awake if pk), default=due_at)
