"""A campaign's results in figures."""

import math
from collections import Counter
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from django.db.models import Count, Func, IntegerField, QuerySet

from calls.campaigns import lanes
from calls.campaigns.models import Campaign, Contact
from calls.web.shares import Share
from flows.base.prepared import prepared
from flows.models import Version

FEWEST_TO_COMPARE = 30  # contacts on each side


def counts(campaign: Campaign) -> dict[str, int]:
    """Read from an index alone, and a status at a time, since grouping would sort the whole list."""
    found = {status: _count.get(campaign.pk, status) for status in Contact.Status.values}
    return {"total": sum(found.values()), **found}


@prepared
def _count(campaign: UUID, status: str) -> QuerySet[Any, Any]:
    contacts = Contact.objects.filter(lane__in=lanes.landed(campaign), status=status).order_by()
    return contacts.values_list(Func(template="COUNT(*)", output_field=IntegerField()), flat=True)


@dataclass
class Side:
    """The contacts who were rung with one version, by their latest outcome."""

    version: Version
    goal: str
    outcomes: Counter[str] = field(default_factory=Counter)

    @property
    def total(self) -> int:
        return self.outcomes.total()

    @property
    def successes(self) -> int:
        return self.outcomes[self.goal]

    @property
    def rate(self) -> float:
        return Share(self.successes, self.total).value

    @property
    def interval(self) -> tuple[float, float]:
        return Share(self.successes, self.total).bounds


class Tally:
    def __init__(self, campaign: Campaign) -> None:
        begun = Contact.objects.filter(lane__in=lanes.landed(campaign))
        keys = ("version", "outcome", "reason")
        # Leaving out those whose turn hasn't come keeps this quick while most of a long list is ahead.
        rows: list[Any] = [
            *begun.filter(status__in=["calling", "finished"]).values_list(*keys).annotate(Count("pk")),
            *begun.filter(status="waiting", due_at__isnull=False, version__isnull=False)
            .values_list(*keys)
            .annotate(Count("pk")),
        ]
        used = {version for version, *_ in rows if version} | {arm.version_id for arm in campaign.arms.all()}
        versions = Version.objects.filter(pk__in=used).defer("document").order_by("number")
        sides = {version.pk: Side(version, campaign.goal) for version in versions}
        self.sides = list(sides.values())
        self.outcomes: Counter[str] = Counter()
        self.never_rung: Counter[str] = Counter()
        for version, outcome, reason, count in rows:
            if outcome:
                self.outcomes[outcome] += count
                sides[version].outcomes[outcome] += count
            elif reason:
                self.never_rung[reason] += count

    @property
    def leader(self) -> Side | None:
        """The side that is ahead of each other by more than chance would explain."""
        if len(self.sides) < 2 or min(side.total for side in self.sides) < FEWEST_TO_COMPARE:
            return None
        best, *rest = sorted(self.sides, key=lambda side: -side.rate)
        return best if all(_is_ahead(best, other) for other in rest) else None


def _is_ahead(one: Side, other: Side) -> bool:
    # Newcombe's interval for the difference of two rates.
    return one.rate - other.rate > math.hypot(one.rate - one.interval[0], other.interval[1] - other.rate)
