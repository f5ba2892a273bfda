"""Placing a call. Every outbound call goes through `reserve` and then `send`, and each asks the gate."""

import math
import threading
import time
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from celery import shared_task
from django.db import transaction
from django.db.models import Count, QuerySet
from django.utils import timezone

from calls.lifecycle.transitions import CallRefused, create_call
from calls.models import Call
from calls.phone import carrier_status, gate
from calls.phone.calling_rules import CallingRules
from calls.phone.models import Leg
from calls.phone.speech import speechless
from calls.phone.zones import with_timezone, with_zone_read
from flows.base.jobs import nudge
from flows.base.phones import e164
from flows.base.prepared import insert_row, prepared, update_row
from flows.base.wiring import wired
from flows.models import Version
from integrations.telephony.base import CarrierError, Fate
from integrations.telephony.models import Carrier, Number

SINGLE_CALL_BACKLOG = 10  # seconds' worth of dials that may be waiting their turn
SINGLE_CALL_TRIES = 3
CATCH_UP = timedelta(seconds=0.25)
BACK_OFF = timedelta(seconds=2)
# The longest that a request is taken to need to reach the carrier.
IN_FLIGHT = timedelta(seconds=2)

_queues: dict[Any, threading.Lock] = {}


class CarrierFull(CallRefused):
    """The carrier is at one of its limits. Try again shortly."""


def place_call(
    version: Version,
    *,
    to_number: str,
    from_number: str | None = None,
    data: dict[str, Any] | None = None,
    external_id: str = "",
    ignore_hours: bool = False,
) -> Call:
    """One call, queued. A worker dials it as soon as this transaction commits."""
    number = _own_number(version.agent.workspace_id, from_number)
    if number.carrier.is_real and (why := speechless(version)):
        raise CallRefused(why)
    with transaction.atomic():
        call = reserve(
            version,
            number,
            to_number,
            data=data,
            external_id=external_id,
            ignore_hours=ignore_hours,
            backlog=SINGLE_CALL_BACKLOG,
            tries=SINGLE_CALL_TRIES,
        )
        nudge(send_call, str(call.pk))
    return call


@transaction.atomic
def reserve(
    version: Version,
    number: Number,
    to_number: str,
    *,
    data: dict[str, Any] | None = None,
    external_id: str = "",
    contact: gate.DueContact | None = None,
    ignore_hours: bool = False,
    backlog: float = 1,
    tries: int = 1,
) -> Call:
    """Take one of the carrier's lines, and store the call and the intent to dial it. Nothing is sent.

    A refusal writes nothing, and leaves the caller's transaction usable.
    """
    try:
        to_number = e164(to_number)
    except ValueError as error:
        raise CallRefused(str(error)) from None
    rules, data = CallingRules.locked(version.agent.workspace_id), with_zone_read(to_number, data or {})
    carrier = _locked_carrier.get(number.carrier_id)
    if not room(carrier, backlog):
        limits = f"{carrier.max_concurrent} at once, {carrier.calls_per_second:g} a second"
        raise CarrierFull(f"{carrier.name} is at its limit of calls ({limits}). Try again shortly.")
    fields: dict[str, Any] = {
        "to_number": to_number,
        "from_number": number.number,
        "external_id": external_id,
        "purpose": Call.Purpose.REAL if carrier.is_real else Call.Purpose.REHEARSAL,
    }
    if contact:
        fields |= contact.call_fields
    wanted = Call(workspace_id=rules.workspace_id, data=data, **fields)
    not_after = gate.admit(wanted, carrier, rules, contact, ignore_hours=ignore_hours)
    if not contact or contact.send_timezone:
        data = with_timezone(to_number, data)
    call = create_call(version, Call.Channel.PHONE, data=data, **fields)
    check_at = (
        timezone.now() + timedelta(seconds=max(backlog, 1 / carrier.calls_per_second)) + carrier_status.UNSENT
    )
    leg = Leg(
        call=call,
        carrier=carrier,
        not_after=not_after,
        tries_left=tries,
        check_at=check_at,
        ignores_hours=ignore_hours,
        handover="",
    )
    insert_row(leg)
    return call


def room(carrier: Carrier, backlog: float = 1) -> int:
    """How many more calls `reserve` would take just now."""
    held = dict(_lines_held(carrier.pk))
    may_wait = math.ceil(carrier.calls_per_second * backlog)
    return int(max(0, min(carrier.max_concurrent - sum(held.values()), may_wait - held.get(Fate.WAITING, 0))))


@prepared
def _locked_carrier(pk: UUID) -> QuerySet[Carrier]:
    return Carrier.objects.select_for_update(no_key=True).filter(pk=pk).order_by()


@prepared
def _version(pk: UUID) -> QuerySet[Version]:
    return Version.objects.filter(pk=pk).only("document")


@prepared
def _lines_held(carrier: UUID) -> QuerySet[Any]:
    return Leg.objects.filter(carrier=carrier, holds_line=True).values_list("fate").annotate(Count("pk"))


@prepared
def _waiting_for(call: UUID) -> QuerySet[Carrier]:
    waiting = Carrier.objects.filter(legs=call, legs__fate=Fate.WAITING)
    return waiting.only("next_dial_at", "calls_per_second").order_by()


@prepared
def _paced(carrier: UUID, now: datetime) -> QuerySet[Any]:
    return (
        Leg.objects.filter(carrier=carrier, paced_until__gt=now).values_list("carrier").annotate(Count("pk"))
    )


def send(call_id: Any) -> Fate:
    """Ask the carrier to dial, once its pace allows. However often this is called, the phone rings once.

    Call it with no transaction open. A call that is surely not dialled has ended when this returns.
    """
    fate = Fate.WAITING
    while fate == Fate.WAITING:
        try:
            turn = _await_turn(call_id)
        except CallRefused as refusal:
            return carrier_status.give_up(call_id, Fate.NOT_DIALLED, str(refusal), only_if=Fate.WAITING)
        fate = _dial(turn) if isinstance(turn, Leg) else turn
    return fate


@shared_task
def send_call(call_id: str) -> None:
    send(call_id)


def _await_turn(call_id: Any) -> Leg | Fate:
    """One sender of each process watches a carrier's pace, by reading alone. A crowd of them, each
    taking the lock to look, would starve every other writer."""
    carrier = _waiting_for.first(call_id)
    queue = _queues.setdefault(carrier and carrier.pk, threading.Lock())
    had_to_queue = queue.locked()
    with queue:
        carrier = _waiting_for.first(call_id) if had_to_queue else carrier
        while True:
            if carrier and (wait := _time_to_wait(carrier, timezone.now())):
                time.sleep(min(wait, 1))
            elif turn := _take_turn(call_id):
                return turn
            carrier = _waiting_for.first(call_id)


@transaction.atomic
def _take_turn(call_id: Any) -> Leg | Fate | None:
    """The leg, marked as sent; its fate, when that is out of our hands; None when another was quicker."""
    leg = Leg.locked(call_id)
    if leg.fate != Fate.WAITING:
        return Fate(leg.fate)
    if not (carrier := leg.carrier_id and _locked_carrier.first(leg.carrier_id)):
        raise CallRefused("Its carrier was deleted.")
    now = timezone.now()
    if leg.not_after and now >= leg.not_after:
        raise CallRefused("The time for this call passed before it could be dialled.")
    if _time_to_wait(carrier, now):
        return None
    contact = wired("contact_entry")(leg.call)
    rules = CallingRules.of(leg.call.workspace_id)
    gate.check(leg.call, carrier, rules, contact, ignore_hours=leg.ignores_hours)
    gap = timedelta(seconds=1 / carrier.calls_per_second)
    # At a fast pace every sender wakes a little late, and the next may make up for that.
    due = max(carrier.next_dial_at, now - CATCH_UP) if gap < CATCH_UP else now
    update_row(Carrier, carrier.pk, next_dial_at=due + gap)
    with leg.saving():
        leg.carrier, leg.fate, leg.sent_at, leg.tries_left = carrier, Fate.UNKNOWN, now, leg.tries_left - 1
        leg.paced_until, leg.check_at = (
            now + IN_FLIGHT + timedelta(seconds=1),
            now + carrier_status.UNANSWERED,
        )
    return leg


def _time_to_wait(carrier: Carrier, now: datetime) -> float:
    """Dials are spread evenly. Requests can bunch on their way, so each also counts until a second after
    its answer: then no second, by the carrier's own clock, holds too many."""
    if carrier.next_dial_at > now:
        return (carrier.next_dial_at - now).total_seconds()
    recent = sum(count for _, count in _paced(carrier.pk, now))
    return 0.05 if recent >= math.ceil(carrier.calls_per_second) else 0.0


def _dial(leg: Leg) -> Fate:
    assert leg.carrier
    leg.call.version = _version.get(leg.call.version_id)
    try:
        try:
            report = leg.carrier.driver.dial(leg.for_carrier())
        finally:
            # Nobody else writes it while the leg is marked as sent.
            if (paced_until := timezone.now() + timedelta(seconds=1)) < (leg.paced_until or paced_until):
                update_row(Leg, leg.pk, paced_until=paced_until)
    except CarrierError as error:
        return _not_accepted(leg, error)
    carrier_status.take_report(leg.pk, report)
    return Fate.DIALLED


def _not_accepted(leg: Leg, error: CarrierError) -> Fate:
    unanswered = Leg.objects.filter(pk=leg.pk, fate=Fate.UNKNOWN)
    if error.fate == Fate.UNKNOWN:
        return Fate.UNKNOWN if unanswered.update(fault=str(error)) else Fate.DIALLED
    if error.fate == Fate.NOT_DIALLED:
        later = timezone.now() + BACK_OFF
        Carrier.objects.filter(legs=leg, next_dial_at__lt=later).update(next_dial_at=later)
        with transaction.atomic():
            if (
                leg.tries_left
                and not Leg.locked(leg.pk).call.has_ended
                and unanswered.update(fate=Fate.WAITING)
            ):
                return Fate.WAITING
    return carrier_status.give_up(leg.pk, error.fate, str(error), only_if=Fate.UNKNOWN)


def _own_number(workspace_id: int, given: str | None) -> Number:
    numbers = Number.objects.filter(workspace_id=workspace_id).select_related("carrier")
    if given:
        if number := numbers.filter(number=given).first():
            return number
        raise CallRefused(f"{given} isn't one of your numbers. Add it under Numbers first.")
    real = [number for number in numbers if number.carrier.is_real]
    if not real:
        raise CallRefused("There is no number to call from. Add a carrier and one of its numbers first.")
    if len(real) > 1:
        raise CallRefused("You have several numbers. Give the one to call from as `from`.")
    return real[0]
