"""The right to run a call. One process has it at a time, and loses it by falling silent."""

import json
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from calls.models import Call, InboxItem
from flows import engine
from flows.base import leases
from flows.base.leases import Leases
from flows.base.prepared import prepared
from flows.engine import State, inputs
from flows.models import WorkspaceValue
from flows.models.sealed import unseal
from flows.spec import Flow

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
class Lease:
    call: Call
    state: State
    interrupted: bool  # its last owner stopped without letting go
    until: datetime
    _fetched: set[int] = field(default_factory=set)

    @classmethod
    def claim(cls, call_id: Any) -> "Lease | None":
        now = timezone.now()
        if not (won := LEASES.claim(Call.objects.filter(pk=call_id), ~Q(status=Call.Status.ENDED))):
            return None
        call = whole_call.get(call_id)
        call.owner = won.token
        state = State.from_json(json.loads(call.state)) if call.state else first_state(call)
        interrupted = state.started_at is not None and (state.is_busy or state.channel == "voice")
        return cls(call, state, interrupted, now + LEASE)

    @cached_property
    def held(self) -> leases.Lease:
        return LEASES.held(Call.objects.filter(pk=self.call.pk), self.call.owner)

    def renew(self) -> None:
        now = timezone.now()
        if self.until - now < LEASE * 0.75:
            if not self.held.renew():
                raise LeaseLost
            self.until = now + LEASE

    def fetch(self) -> list[inputs.Input]:
        """What has come into the inbox since the last look."""
        items = [item for item in _waiting(self.call.pk) if item.pk not in self._fetched]
        self._fetched.update(item.pk for item in items)
        return [replace(inputs.from_json(json.loads(item.body)), ref=item.pk) for item in items]

    def release(self) -> None:
        self.held.release()

    def abandon(self) -> None:
        """Leave it run out, so that the next owner needn't wait and the sweep knows since when."""
        self.held.renew(lease_until=timezone.now())


def renew_all(leases: list[Lease]) -> list[bool]:
    """In three queries, however many. True for each that was renewed and has nothing in its inbox."""
    now, ids = timezone.now(), [lease.call.pk for lease in leases]
    until = now + LEASE
    with transaction.atomic():
        # One that has run out may have been let go of since it asked.
        ours = Call.objects.filter(
            pk__in=ids, owner__in=[one.call.owner for one in leases], lease_until__gt=now
        )
        # One call that is being written mustn't keep the others waiting.
        held = set(ours.select_for_update(skip_locked=True).values_list("owner", flat=True))
        ours.filter(owner__in=held).update(lease_until=until)
    unread = InboxItem.objects.filter(call__in=ids, status=InboxItem.Status.WAITING)
    has_news = set(unread.values_list("call", flat=True))
    for lease in leases:
        if lease.call.owner in held:
            lease.until = until
    return [lease.call.owner in held and lease.call.pk not in has_news for lease in leases]


def first_state(call: Call, flow: Flow | None = None) -> State:
    """The call before its first input; with `flow`, as it would have been on that one."""
    flow = flow or call.version.flow
    return engine.begin(
        flow,
        channel="chat" if call.channel == Call.Channel.CHAT else "voice",
        data=unseal(call.data),
        call={
            "id": str(call.pk),
            "from": call.from_number,
            "to": call.to_number,
            "direction": call.direction,
            "attempt": call.attempt,
        },
        workspace=WorkspaceValue.for_flow(call.workspace_id, flow),
        zone=call.workspace.zone,
        reaches_phones=call.channel != Call.Channel.WEB,
        rang_us=call.channel == Call.Channel.PHONE and call.direction == Call.Direction.INBOUND,
    )
