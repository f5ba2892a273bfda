"""A campaign's and a contact's changes of status, each with its event in the same transaction."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from celery import current_app
from django.db import transaction
from django.utils import timezone

from calls.campaigns import goals, lanes
from calls.campaigns.models import Campaign, Contact
from calls.campaigns.serializers import CampaignSerializer, ContactSerializer, mixing
from calls.lifecycle import transitions
from calls.models import Call
from calls.phone import gate
from calls.phone.speech import speechless
from flows.base.jobs import nudge
from flows.base.prepared import update_row
from flows.web.api.errors import Conflict
from integrations.webhooks.events import emit

Status = Campaign.Status
DELETED_AT_ONCE = 500
AS_CLIENTS_SEE_IT = ContactSerializer()  # made once, for building its fields costs more than using them


class Refused(Conflict):
    """It can't be done as things stand. The message says why."""


def wake_dialer(campaign: Campaign) -> None:
    # By name, because the tasks are built on this module.
    nudge(current_app.tasks["calls.campaigns.dialer.dial"], campaign.workspace_id)


def unready(campaign: Campaign) -> str | None:
    """What keeps it from making any call."""
    if not campaign.versions():
        return f"Its agent, {campaign.agent}, isn't published. Publish it first."
    if not campaign.numbers.all():
        return "It has no number to call from. Give it one first."
    if campaign.numbers.all()[0].carrier.is_real:
        if gate.awaits_release(campaign.workspace_id):
            return f"{gate.RESTORED} {gate.HELD}"
        for version in campaign.versions():
            if why := speechless(version):
                return why
    return mixing(campaign, list(campaign.numbers.all()))


@transaction.atomic
def start(campaign_id: Any) -> Campaign:
    """Start, schedule or resume."""
    campaign = Campaign.locked(campaign_id)
    if campaign.status == Status.CANCELLED:
        raise Refused("This campaign was cancelled, so it can't be started.")
    if campaign.status in (Status.RUNNING, Status.FINISHED):
        return campaign
    if problem := unready(campaign):
        raise Refused(problem)
    _set(campaign, is_real=campaign.purpose == Call.Purpose.REAL)
    run(campaign)
    return campaign


@transaction.atomic
def settings_changed(campaign_id: Any) -> Campaign:
    keep_schedule(campaign := Campaign.locked(campaign_id))
    return campaign


@transaction.atomic
def pause(campaign_id: Any, reason: str) -> Campaign:
    """Calls under way go on. No other is dialled."""
    campaign = Campaign.locked(campaign_id)
    if campaign.status in (Status.RUNNING, Status.SCHEDULED):
        # Counted here too, so that each pause has an event of its own.
        _set(campaign, status=Status.PAUSED, pause_reason=reason, runs=campaign.runs + 1)
        _announce("campaign.paused", campaign)
    elif campaign.status != Status.PAUSED:
        raise Refused(f"This campaign isn't running: its status is {campaign.status}.")
    return campaign


def cancel(campaign_id: Any) -> Campaign:
    """For good. Phones that are ringing stop, and conversations are left to end."""
    with transaction.atomic():
        campaign = Campaign.locked(campaign_id)
        if campaign.status != Status.FINISHED:
            _set(campaign, status=Status.CANCELLED, pause_reason="")
            nudge(current_app.tasks["calls.campaigns.upkeep.look_after"], str(campaign.pk))
    stop_ringing(campaign)
    return campaign


def stop_ringing(campaign: Campaign) -> None:
    # Outside the campaign's lock, which whoever ends a call takes after the call's.
    under_way = campaign.attempts.filter(
        ended_at=None, call__status__in=[Call.Status.QUEUED, Call.Status.RINGING]
    )
    for attempt in under_way.select_related("call__version"):
        assert attempt.call
        # Where that is the flow's word, as for an order, a client would take it for the person's answer.
        is_taken = "cancelled" in goals.own_outcomes(attempt.call.version.flow)
        transitions.end_unconnected(attempt.call_id, "hung_up" if is_taken else "cancelled")


@transaction.atomic
def drop(contact: Contact) -> Contact:
    """Take one contact off the list."""
    campaign = Campaign.locked(contact.campaign_id)
    contact.refresh_from_db()
    if contact.status == Contact.Status.CALLING:
        raise Refused("This contact is being called. Try again when the call has ended.")
    if contact.status == Contact.Status.WAITING:
        finish(campaign, [contact], Contact.Reason.CANCELLED)
        finish_if_done(campaign)
    return contact


def undeletable(campaign: Campaign) -> str | None:
    if campaign.status != Status.DRAFT and not campaign.finished_at:
        return "A campaign can be deleted only before it starts or after it ends. Cancel it first."
    dials = campaign.attempts.filter(is_real=True, rang_back=False)
    if dials.filter(ended_at__gt=timezone.now() - timedelta(days=1)).exists():
        return "Its calls of the last 24 hours still count towards the daily cap. Delete it tomorrow."
    return None


def delete(campaign_id: Any) -> None:
    """With its contacts and their results. Its calls stay."""
    with transaction.atomic():
        campaign = Campaign.locked(campaign_id)
        if problem := undeletable(campaign):
            raise Refused(problem)
        _set(campaign, status=Status.CANCELLED, finished_at=timezone.now())
    while some := list(campaign.contacts.values_list("pk", flat=True)[:DELETED_AT_ONCE]):
        Contact.objects.filter(pk__in=some).only("pk").delete()
    campaign.delete()


# Whoever calls the rest holds the campaign's lock.


def keep_schedule(campaign: Campaign) -> None:
    """Its start time binds whenever it is set, even in mid-run."""
    is_ahead = bool(campaign.start_at and campaign.start_at > timezone.now())
    if campaign.status == (Status.RUNNING if is_ahead else Status.SCHEDULED):
        run(campaign)


def run(campaign: Campaign) -> None:
    """Now, or from its start time."""
    now = timezone.now()
    if campaign.start_at and campaign.start_at > now:
        return _set(campaign, status=Status.SCHEDULED, pause_reason="", finished_at=None)
    _set(
        campaign,
        status=Status.RUNNING,
        pause_reason="",
        runs=campaign.runs + 1,
        started_at=campaign.started_at or now,
        resumed_at=now,
        barred_countries={},
        finished_at=None,
    )
    wake_dialer(campaign)


def contacts_came(campaign: Campaign) -> None:
    """A client can't know that the last call has just ended, so a finished campaign runs again."""
    if campaign.status == Status.FINISHED:
        run(campaign)
    elif campaign.status == Status.RUNNING:
        wake_dialer(campaign)


def finish(campaign: Campaign, contacts: Iterable[Contact], reason: str) -> None:
    changes = {
        "status": Contact.Status.FINISHED,
        "reason": reason,
        "due_at": None,
        "finished_at": (now := timezone.now()),
        "updated_at": now,
    }
    contacts, purpose = list(contacts), campaign.purpose
    for contact in contacts:
        update_row(Contact, contact.pk, **changes)
        vars(contact).update(changes)
        emit(
            campaign.workspace_id,
            "contact.finished",
            lambda contact=contact: AS_CLIENTS_SEE_IT.to_representation(contact),
            key=contact.event_key(contact.ring_backs),
            purpose=purpose,
            agent=campaign.agent_id,
        )


def finish_if_done(campaign: Campaign) -> None:
    cancelled = campaign.status == Status.CANCELLED
    if campaign.finished_at or not (
        cancelled or (campaign.status == Status.RUNNING and not campaign.keep_open)
    ):
        return
    if any(lanes.any_holding(campaign.pk, s) for s in (Contact.Status.WAITING, Contact.Status.CALLING)):
        return
    # One that was started empty is waiting for its first contacts.
    more_coming = campaign.batches.filter(awaited=True, landed=False)
    if cancelled or (lanes.landed(campaign).exists() and not more_coming.exists()):
        _set(campaign, status=campaign.status if cancelled else Status.FINISHED, finished_at=timezone.now())
        _announce("campaign.finished", campaign)


def _set(campaign: Campaign, **values: Any) -> None:
    vars(campaign).update(values)
    campaign.save(update_fields=values)


def _announce(event: str, campaign: Campaign) -> None:
    key = f"{campaign.pk}:{campaign.runs}"
    emit(
        campaign.workspace_id,
        event,
        lambda: CampaignSerializer(campaign).data,
        key=key,
        purpose=campaign.purpose,
        agent=campaign.agent_id,
    )
