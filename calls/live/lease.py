"""The right to run a call. One process has it at a time, and loses it by falling silent."""

import json
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from calls.live.states import state_of
from calls.models import Call, InboxItem
from flows.base.leases import Lease, Leases
from flows.base.prepared import prepared
from flows.engine import State, inputs

LEASE = timedelta(seconds=8)
LEASES = Leases(LEASE, owner="owner")


@prepared
def whole_call(pk: UUID) -> QuerySet[Call]:
    return Call.objects.defer(None).select_related("version", "workspace").filter(pk=pk)


@prepared
def _waiting(call: UUID) -> QuerySet[InboxItem]:
    return InboxItem.objects.filter(call=call, status=InboxItem.Status.WAITING)


class LeaseLost(Exception):
    """Another process has the call now, so this one may write nothing more."""


@dataclass
class HeldCall:
    call: Call
    state: State
    lease: Lease
    until: datetime
    _fetched: set[int] = field(default_factory=set)

    @classmethod
    def claim(cls, call_id: Any) -> "HeldCall | None":
        now = timezone.now()
        if not (won := LEASES.claim(Call.objects.filter(pk=call_id), ~Q(status=Call.Status.ENDED))):
            return None
        call = whole_call.get(call_id)
        return cls(call, state_of(call), won, now + LEASE)

    @property
    def was_interrupted(self) -> bool:
        """Its last owner stopped without letting go."""
        return self.state.started_at is not None and (self.state.is_busy or self.state.channel == "voice")

    def renew(self) -> None:
        now = timezone.now()
        if self.until - now < LEASE * 0.75:
            if not self.lease.renew():
                raise LeaseLost
            self.until = now + LEASE

    def fetch(self) -> list[inputs.Input]:
        """What has come into the inbox since the last look."""
        items = [item for item in _waiting(self.call.pk) if item.pk not in self._fetched]
        self._fetched.update(item.pk for item in items)
        return [replace(inputs.from_json(json.loads(item.body)), ref=item.pk) for item in items]

    def abandon(self) -> None:
        """Leave it run out, so that the next owner needn't wait and the sweep knows since when."""
        self.lease.renew(lease_until=timezone.now())


def renew_all(calls: list[HeldCall]) -> list[bool]:
    """In three queries, however many. True for each that was renewed and has nothing in its inbox."""
    now, ids = timezone.now(), [held.call.pk for held in calls]
    until = now + LEASE
    with transaction.atomic():
        # One that has run out may have been let go of since it asked.
        ours = Call.objects.filter(
            pk__in=ids, owner__in=[held.lease.token for held in calls], lease_until__gt=now
        )
        # One call that is being written mustn't keep the others waiting.
        renewed = set(ours.select_for_update(skip_locked=True).values_list("owner", flat=True))
        ours.filter(owner__in=renewed).update(lease_until=until)
    unread = InboxItem.objects.filter(call__in=ids, status=InboxItem.Status.WAITING)
    has_news = set(unread.values_list("call", flat=True))
    for held in calls:
        if held.lease.token in renewed:
            held.until = until
    return [held.lease.token in renewed and held.call.pk not in has_news for held in calls]
