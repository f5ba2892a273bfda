"""The dialer: it picks whose turn it is, and reserves the call. Workers then send it.

Any number of dialers may run at once, and die at any line. A dial is decided under the workspace's lock and
stored in one transaction. The lease only saves them from queueing for that lock.
"""

import logging
import time
from datetime import timedelta
from typing import Any, NamedTuple
from uuid import UUID

from celery import shared_task
from django.db import OperationalError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from calls.campaigns import control, lanes, refusals
from calls.campaigns.eligibility import ContactEntry
from calls.campaigns.models import Attempt, CallingRules, Campaign, Contact
from calls.campaigns.pace import Pace, gap_left, paced_from
from calls.lifecycle.transitions import CallRefused
from calls.models import Call
from calls.phone import gate, outbound
from calls.phone.zones import zones_of
from flows.base.jobs import SWEEP_SECONDS, nudge
from flows.base.leases import Leases
from flows.base.prepared import insert_row, prepared, update_row
from flows.models.sealed import unseal
from integrations.telephony.models import Number

logger = logging.getLogger(__name__)

STINT = 2.0  # seconds that one task dials for, so that a worker can stop promptly
LEASES = Leases(timedelta(seconds=2 * STINT), "dialer_until")
LONGEST_NAP = 0.25
IDLE = float("inf")


class NextUp(NamedTuple):
    campaign: Campaign
    contact_id: int
    numbers: list[Number]  # those whose carrier has room


@shared_task
def dial(workspace_id: int) -> None:
    if not (lease := LEASES.claim(CallingRules.objects.filter(pk=CallingRules.of(workspace_id).pk))):
        return
    try:
        end = time.monotonic() + STINT
        while time.monotonic() < end and (wait := step(workspace_id)) <= SWEEP_SECONDS:
            time.sleep(min(wait, LONGEST_NAP))
    finally:
        lease.release()
    # Looked at after letting go, for a nudge that came meanwhile was turned away.
    if isinstance(turn := _whose_turn(workspace_id), NextUp) or turn <= SWEEP_SECONDS:
        nudge(dial, workspace_id)


def step(workspace_id: int) -> float:
    """Deal with one contact, if any is due. Gives the seconds until the next step is worth taking."""
    if not isinstance(turn := _whose_turn(workspace_id), NextUp):
        return turn
    try:
        return _take(turn)
    except OperationalError:
        raise
    except Exception:  # Left running, it would be first in line at every step, and stop the other campaigns.
        logger.exception("Contact %s couldn't be dialled", turn.contact_id)
        control.pause(turn.campaign.pk, f"Contact {turn.contact_id} met a fault. The server's log has it.")
        return 0


def _whose_turn(workspace_id: int) -> NextUp | float:
    if not (campaigns := _running(workspace_id)):
        return IDLE
    now = timezone.now()
    if gap := min(gap_left(campaign, now) for campaign in campaigns):
        return gap  # As after each dial of a lone campaign, and known with no more queries.
    pace, waits = Pace(workspace_id, campaigns, now), [IDLE]
    # A free line goes to the campaign that holds the fewest, and then to the one that has waited longest.
    for campaign in sorted(campaigns, key=lambda c: (pace.lines[c.pk], c.dialled_at or c.created_at)):
        if wait := pace.campaign_wait(campaign):
            waits.append(wait)
            continue
        lines = {number: pace.carrier_wait(number.carrier) for number in _numbers(campaign.pk)}
        if wait := min(lines.values(), default=IDLE):
            waits.append(wait)
        elif isinstance(found := lanes.next_up(campaign, campaign.calling_hours, now), int):
            return NextUp(campaign, found, [number for number, wait in lines.items() if not wait])
        elif found:
            waits.append((found - now).total_seconds())
    return min(waits)


@prepared
def _running(workspace: int) -> QuerySet[Campaign]:
    return Campaign.objects.filter(workspace=workspace, status=Campaign.Status.RUNNING).order_by()


@prepared
def _numbers(campaign: UUID) -> QuerySet[Number]:
    return Number.objects.filter(campaigns=campaign).select_related("carrier").defer("carrier__secrets")


@prepared
def _contact(campaign: UUID, pk: int) -> QuerySet[Contact]:
    return Contact.objects.filter(campaign=campaign, pk=pk).select_related("lane", "version", "batch")


@transaction.atomic
def _take(turn: NextUp) -> float:
    """All that was seen without the locks is looked at again under them."""
    CallingRules.locked(turn.campaign.workspace_id)
    campaign, now = Campaign.locked(turn.campaign.pk), timezone.now()
    contact = _contact.get(campaign.pk, turn.contact_id)
    contact.campaign = campaign
    is_due = contact.status == Contact.Status.WAITING and (contact.due_at or now) <= now
    control.keep_schedule(campaign)
    if campaign.status != Campaign.Status.RUNNING or not is_due:
        return 0
    # The room that was seen within its limits is still there, unless another dialer has used it.
    if _pace(campaign) != _pace(turn.campaign):
        return 0
    # What is known of a number's zones can change between its import and its turn.
    if (zones := zones_of(contact.phone, contact.data)) != contact.lane.zones:
        lanes.move([contact], zone_names=" ".join(zones))
        return 0
    if refusals.set_aside_if_barred(campaign, contact):
        return 0

    try:
        _reserve(campaign, contact, turn.numbers[campaign.lot(contact.phone, "number") % len(turn.numbers)])
        return 0
    except outbound.CarrierFull:
        return LONGEST_NAP
    except gate.Refusal as refusal:
        verdict = refusal.verdict
    except CallRefused:
        verdict = gate.Verdict(Contact.Reason.BAD_DATA)
    if not verdict:
        if problem := control.unready(campaign):
            control.pause(campaign.pk, problem)
        return LONGEST_NAP
    if verdict.due_at:
        # One that was promised stays so, for others leave it room under the cap.
        reason = contact.reason if contact.reason == Contact.Reason.CALLBACK else verdict.reason
        Contact.objects.filter(pk=contact.pk).update(reason=reason, due_at=verdict.due_at)
    else:
        control.finish(campaign, [contact], verdict.reason)
        control.finish_if_done(campaign)
    return 0


def _pace(campaign: Campaign) -> tuple[Any, ...]:
    return campaign.dialled_at, campaign.max_concurrent, campaign.calls_per_second


def _reserve(campaign: Campaign, contact: Contact, number: Number) -> None:
    if not (version := campaign.version_of(contact)):
        raise gate.Refusal("Its agent isn't published.")
    now = timezone.now()
    call = outbound.reserve(
        version,
        number,
        contact.phone,
        data=unseal(contact.data),
        external_id=contact.external_id,
        contact=ContactEntry(contact),
    )
    is_real = call.purpose == Call.Purpose.REAL
    about = {"phone": contact.phone, "is_real": is_real, "created_at": now}
    insert_row(Attempt(contact=contact, campaign=campaign, call=call, **about))
    update_row(Contact, contact.pk, status=Contact.Status.CALLING, reason="", due_at=None)
    update_row(Campaign, campaign.pk, dialled_at=paced_from(campaign, now), is_real=is_real)
    nudge(outbound.send_call, str(call.pk))
