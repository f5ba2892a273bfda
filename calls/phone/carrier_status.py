"""Keeping a call and its carrier in step: by what the carrier reports and, when it is silent, by asking."""

import logging
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from celery import shared_task
from django.db import transaction
from django.dispatch import receiver
from django.utils import timezone

from calls.lifecycle import transitions, watchers
from calls.models import Call
from calls.phone.models import Leg
from flows.base.jobs import nudge
from flows.base.prepared import update_row
from integrations.telephony.base import RING_SECONDS, CarrierError, Fate, Progress, Report
from integrations.telephony.driver import Driver

logger = logging.getLogger(__name__)

UNSENT = timedelta(seconds=10)  # an intent this long past its turn has lost its sender
UNANSWERED = timedelta(seconds=15)  # longer than a request to dial may take
ASK_EVERY = timedelta(seconds=15)
STALE = timedelta(minutes=5)  # a single call that couldn't leave in this time is no longer expected
SURELY_ABSENT = timedelta(seconds=40)  # a carrier's list of calls lags behind
LONGEST_RING = timedelta(seconds=RING_SECONDS + 90)
NO_STREAM = timedelta(seconds=30)
UNREACHABLE = timedelta(minutes=10)
PROBABLY_RANG = timedelta(seconds=10)  # a trunk turns a call away sooner
FORBIDDEN = 403  # the account's, unless other calls get through: a far network may be blocking this one
LATELY = timedelta(minutes=10)
DEAD_AIR = 5  # seconds on the line with no stream. Whoever hangs up sooner may just have been quick
NO_SOUND = (
    "The call was answered, but its sound never reached us. "
    "Test the carrier, and check that CALLPATH_PUBLIC_URL passes WebSockets."
)

OUTCOMES = {Progress.BUSY: "busy", Progress.NO_ANSWER: "no_answer", Progress.COMPLETED: "hung_up"}


@transaction.atomic
def take_report(call_id: Any, report: Report) -> None:
    """A call only ever moves forward, so a report that is late or repeated changes nothing."""
    leg, now = Leg.locked(call_id), timezone.now()
    if leg.reference and leg.reference != report.reference:
        return
    with leg.saving():
        _move(leg, report, now)
    if not leg.holds_line:
        if not leg.streams:
            _end_as_reported(leg)
    elif leg.call.has_ended:
        if not leg.streams:
            nudge(settle_call, str(call_id))
    elif leg.call.status == Call.Status.QUEUED:
        update_row(Call, call_id, status=Call.Status.RINGING)
        transaction.on_commit(lambda: watchers.tell_now(call_id), robust=True)


def _move(leg: Leg, report: Report, now: datetime) -> None:
    if leg.fate != Fate.DIALLED and not Progress(leg.progress).is_final:
        # Even a call that was given up for lost holds a line again, until it has been hung up.
        leg.fate, leg.fault, leg.holds_line, leg.check_at = report.fate, "", True, now + ASK_EVERY
        if leg.not_after and report.progress == Progress.QUEUED:
            leg.check_at = min(now + ASK_EVERY, leg.not_after)
    leg.reference = report.reference
    if moved := report.progress.rank > Progress(leg.progress).rank:
        report = _in_context(report, leg, now)
        # A ring that is only presumed has no time.
        leg.progress, leg.progressed_at = report.progress, None if report.is_presumed else now
    elif report.progress == leg.progress == Progress.RINGING and not report.is_presumed:
        leg.progressed_at = leg.progressed_at or now
    if moved and report.progress.is_final:
        leg.fate, leg.fault, leg.holds_line = report.fate, report.fault, False
        # A stream ends its own call, once it has heard the caller's last words.
        leg.check_at = now + NO_STREAM if leg.streams and not leg.call.has_ended else None


def _in_context(report: Report, leg: Leg, now: datetime) -> Report:
    """Some reports mean another thing, given what else is known."""
    if report.progress == Progress.COMPLETED and not leg.streams and report.seconds >= DEAD_AIR:
        return replace(report, progress=Progress.FAILED, fault=NO_SOUND)
    if leg.progress == Progress.ANSWERED:
        return replace(report, fate=Fate.DIALLED)
    if report.fate == Fate.REFUSED:
        return report
    # Some networks answer 403 or 503 for a phone that has rung. Trying it again for free would pester.
    was_slow = report.sip_status and now - (leg.sent_at or now) > PROBABLY_RANG
    if leg.progress == Progress.RINGING and (leg.progressed_at or was_slow):
        return replace(report, fate=Fate.DIALLED)
    if report.sip_status == FORBIDDEN and _last_call_got_through(leg):
        return replace(report, fate=Fate.NOT_DIALLED)
    return report


def _last_call_got_through(leg: Leg) -> bool:
    dials = Leg.objects.filter(carrier=leg.carrier_id, paced_until__gt=timezone.now() - LATELY)
    last = dials.exclude(progress__in=[Progress.QUEUED, Progress.RINGING]).order_by("paced_until").last()
    return last is not None and last.progress != Progress.FAILED


@transaction.atomic
def give_up(call_id: Any, fate: Fate, fault: str, *, only_if: Fate) -> Fate:
    """End a call that the carrier doesn't have, unless word of it came meanwhile."""
    leg = Leg.locked(call_id)
    if leg.fate == only_if:
        leg.fate, leg.fault, leg.holds_line, leg.check_at = fate, fault, False, None
        leg.save()
        transitions.end_unconnected(call_id, "failed", fault)
    return Fate(leg.fate)


@receiver(transitions.call_ended)
def let_go_of_line(call: Call, **_: Any) -> None:
    if call.channel != Call.Channel.PHONE or not (leg := Leg.of(call.pk)):
        return
    with leg.saving():
        if leg.fate == Fate.WAITING:
            leg.fate, leg.holds_line = Fate.NOT_DIALLED, False
        leg.handover = ""
        if not leg.holds_line:
            leg.check_at = None
        elif leg.streams:  # Its stream hangs up. This is in case that process has gone.
            leg.check_at = timezone.now() + timedelta(seconds=5)
        elif leg.reference:
            nudge(settle_call, str(call.pk))
    call.leg = leg


@shared_task
def settle_call(call_id: Any) -> None:
    """Ask the carrier about a call that it has been silent on, and hang up one that has ended here."""
    if not (leg := Leg.objects.select_related("call", "carrier").filter(pk=call_id).first()):
        return
    if leg.fate == Fate.WAITING:
        give_up(
            call_id,
            Fate.NOT_DIALLED,
            "The server stopped, or was too busy, before it dialled.",
            only_if=Fate.WAITING,
        )
    elif not leg.holds_line:
        _end_as_reported(leg)
    elif not leg.carrier:
        give_up(call_id, Fate(leg.fate), "Its carrier was deleted.", only_if=Fate(leg.fate))
    elif leg.call.status != Call.Status.LIVE:
        try:
            _settle(leg, leg.carrier.driver)
        except CarrierError as error:
            logger.warning("Call %s can't be settled yet: %s", call_id, error)
            if timezone.now() - (leg.call.ended_at or leg.sent_at or leg.call.created_at) > UNREACHABLE:
                fault = f"The carrier never said what became of the call. {error}"
                give_up(call_id, Fate(leg.fate), fault, only_if=Fate(leg.fate))


def hang_up(call_id: Any) -> None:
    """End the call at its carrier, and free the line, unless a person has taken it. Raises CarrierError."""
    leg = Leg.objects.select_related("call", "carrier").get(pk=call_id)
    if leg.holds_line and leg.carrier and not leg.is_transferred:
        leg.carrier.driver.hang_up(leg.for_carrier())
        take_report(call_id, Report(leg.reference, Progress.COMPLETED))


def _settle(leg: Leg, driver: Driver) -> None:
    if leg.reference and leg.call.has_ended and not leg.is_transferred:
        return hang_up(leg.pk)
    reports = driver.look_up(leg.for_carrier())
    others = Leg.objects.filter(carrier=leg.carrier, reference__in=[r.reference for r in reports])
    taken = set(others.exclude(pk=leg.pk).values_list("reference", flat=True))
    if report := next((report for report in reports if report.reference not in taken), None):
        take_report(leg.pk, report)
        _end_if_stuck(leg.pk)
    elif timezone.now() - (leg.sent_at or leg.call.created_at) > SURELY_ABSENT:
        fault = f"The carrier has no record of the call. {leg.fault}".strip()
        give_up(leg.pk, Fate.DIALLED if leg.reference else Fate.NOT_DIALLED, fault, only_if=Fate(leg.fate))


@transaction.atomic
def _end_if_stuck(call_id: Any) -> None:
    leg, now = Leg.locked(call_id), timezone.now()
    waited = now - (leg.progressed_at or leg.sent_at or leg.call.created_at)
    if leg.progress == Progress.ANSWERED and waited > NO_STREAM * (4 if leg.streams else 1):
        transitions.end_unconnected(call_id, "failed", NO_SOUND)
    elif leg.progress == Progress.RINGING and waited > LONGEST_RING:
        transitions.end_unconnected(call_id, "no_answer")
    elif leg.progress == Progress.QUEUED and (waited > LONGEST_RING or now > (leg.not_after or now)):
        # Left in the carrier's own queue, it could ring at any hour.
        transitions.end_unconnected(
            call_id, "failed", "The carrier kept the call waiting, so it was cancelled."
        )


def _end_as_reported(leg: Leg) -> None:
    if not transitions.end_unconnected(leg.pk, OUTCOMES.get(Progress(leg.progress), "failed"), leg.fault):
        Leg.objects.filter(pk=leg.pk).update(check_at=None)
