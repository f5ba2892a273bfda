"""A call's result goes to its contact in the transaction that ends the call, so none is lost."""

from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.dispatch import receiver
from django.utils import timezone

from calls.campaigns import callbacks, control, refusals, retries
from calls.campaigns.models import Attempt, Campaign, Contact
from calls.lifecycle import transitions
from calls.models import Call, Note
from calls.phone.gate import Verdict
from flows.base.prepared import prepared, update_row
from integrations.telephony.base import Fate, Progress

RECENT = 20  # calls that a campaign's health is judged on
ENOUGH = 10
LONGEST_BACK_OFF = 300  # seconds
# The waits before a contact's free tries, when the network turned the call away and may yet have rung them.
FREE_TRIES = (timedelta(minutes=1), timedelta(minutes=5))
BOOKED = [
    "status", "reason", "due_at", "rings", "callbacks", "outcome", "collected_fields", "version_id",
    "finished_at", "updated_at",
]  # fmt: skip
ENDED = ["ended_at", "counts", "outcome", "failed", "fault"]
ABOUT_ONE_CALL = ("callback_at", "not_now_reason")


@prepared
def _open_attempt(call: UUID) -> QuerySet[Attempt]:
    return Attempt.objects.filter(call=call, ended_at=None)


@prepared
def _contact(pk: int) -> QuerySet[Contact]:
    return Contact.objects.filter(pk=pk).select_related("lane")


@receiver(transitions.call_ended)
def book(call: Call, **_: Any) -> None:
    if not call.campaign_id or not (attempt := _open_attempt.first(call.pk)):
        return
    campaign, now = Campaign.locked(attempt.campaign_id), timezone.now()
    contact, leg = _contact.get(attempt.contact_id), call.leg
    by_network = leg.fate == Fate.NOT_DIALLED and leg.progress == Progress.FAILED
    earlier = _turned_away_by_network(contact) if by_network else []
    is_out_of_tries = len(earlier) >= len(FREE_TRIES)
    # Only other calls getting through show that the fault is this number's, and not the account's.
    is_its_own = is_out_of_tries and refusals.got_through_since(campaign, earlier[0])
    attempt.ended_at, attempt.counts = now, leg.may_have_rung or leg.fate == Fate.REFUSED or is_its_own
    if attempt.counts:
        attempt.outcome, attempt.failed = call.outcome, call.outcome == "failed"
    elif leg.sent_at and leg.fate not in refusals.OF_A_DESTINATION:
        attempt.failed = True
    if attempt.failed is not False:
        faults = Note.objects.filter(call=call, kind=Note.Kind.FAULT).values_list("text", flat=True)
        attempt.fault = leg.fault or faults.last() or ""
    update_row(Attempt, attempt.pk, **{name: getattr(attempt, name) for name in ENDED})

    contact.rings += attempt.counts
    if contact.status != Contact.Status.CALLING:  # They rang back meanwhile, and that has settled them.
        contact.save(update_fields=["rings"])
        if call.opted_out:
            control.finish(campaign, [contact], Contact.Reason.OPTED_OUT)
            control.finish_if_done(campaign)
        return
    if attempt.counts:
        verdict = take_result(campaign, contact, call, now)
        refusals.release(contact)
    elif is_out_of_tries or leg.fate in (Fate.MISCONFIGURED, *refusals.OF_A_DESTINATION):
        verdict = refusals.hold(campaign, contact, leg, now)
    elif by_network:
        verdict = Verdict(Contact.Reason.NOT_DIALLED, now + FREE_TRIES[len(earlier)])
    else:
        verdict = Verdict(Contact.Reason.NOT_DIALLED, now + _back_off(contact))
    carry_out(
        campaign, contact, Verdict(Contact.Reason.INVALID_NUMBER) if leg.fate == Fate.REFUSED else verdict
    )
    if contact.status == Contact.Status.FINISHED:
        control.finish_if_done(campaign)
    if campaign.status != Campaign.Status.RUNNING:
        return
    words = refusals.without_number(attempt.fault, contact)
    if leg.fate == Fate.MISCONFIGURED:
        campaign = control.pause(campaign.pk, f"The carrier won't place its calls. {words}")
    elif is_out_of_tries and not is_its_own:
        why = (
            f"A contact's call was turned away {len(earlier) + 1} times, and no other has got through since."
        )
        campaign = control.pause(campaign.pk, f"{why} {words}")
    elif attempt.failed and (illness := _illness(campaign, attempt)):
        campaign = control.pause(campaign.pk, f"{illness} {words}".strip())
    elif contact.status == Contact.Status.WAITING:
        control.wake_dialer(campaign)
    refusals.look_after(campaign)


def keep_answers(campaign: Campaign, contact: Contact, call: Call) -> None:
    """What an earlier call collected stays, unless this one heard it anew."""
    earlier = {k: v for k, v in (contact.collected_fields or {}).items() if k not in ABOUT_ONE_CALL}
    contact.collected_fields = earlier | call.collected_fields
    if new := [name for name in call.collected_fields if name not in campaign.collected_names]:
        campaign.collected_names += new
        campaign.save(update_fields=["collected_names"])


def take_result(campaign: Campaign, contact: Contact, call: Call, now: datetime) -> Verdict:
    keep_answers(campaign, contact, call)
    contact.outcome, contact.version_id = call.outcome, call.version_id
    terms = (
        callbacks.terms_of(campaign, contact, call, now) if "callback_at" in call.collected_fields else None
    )
    return retries.after_call(campaign, contact, call, now, terms)


def _turned_away_by_network(contact: Contact) -> list[datetime]:
    free = contact.attempts.filter(
        counts=False, call__leg__fate=Fate.NOT_DIALLED, call__leg__progress=Progress.FAILED
    )
    return list(free.order_by("created_at").values_list("created_at", flat=True))


def _back_off(contact: Contact) -> timedelta:
    turned_away = contact.attempts.filter(counts=False, failed=True).count()
    return timedelta(seconds=min(2**turned_away, LONGEST_BACK_OFF))


def carry_out(campaign: Campaign, contact: Contact, verdict: Verdict) -> None:
    if verdict.due_at and campaign.status == Campaign.Status.CANCELLED:
        verdict = Verdict(Contact.Reason.CANCELLED)
    elif verdict.due_at and contact.reason == Contact.Reason.DO_NOT_CALL:  # A file marked it during the call.
        verdict = Verdict(Contact.Reason.DO_NOT_CALL)
    elif verdict.due_at and contact.expires_at and verdict.due_at >= contact.expires_at:
        verdict = Verdict(Contact.Reason.EXPIRED)
    contact.status, contact.reason, contact.due_at = Contact.Status.WAITING, verdict.reason, verdict.due_at
    contact.callbacks += verdict.reason == Contact.Reason.CALLBACK
    contact.finished_at, contact.updated_at = None, timezone.now()
    update_row(Contact, contact.pk, **{name: getattr(contact, name) for name in BOOKED})
    if not verdict.due_at:
        control.finish(campaign, [contact], verdict.reason)


def _illness(campaign: Campaign, failure: Attempt) -> str | None:
    """Why the campaign should pause, if it should."""
    told = campaign.attempts.filter(ended_at__gte=campaign.resumed_at, failed__isnull=False)
    told = told.order_by("-ended_at")
    # One restart can fail every call under way. It is an illness only if a call made after that fails too.
    before = list(told.filter(ended_at__lte=failure.created_at).values_list("failed", flat=True)[:RECENT])
    if 2 * sum(map(bool, before)) <= len(before):
        return None
    recent = list(told.values_list("counts", "failed")[:RECENT])
    dialled = [bool(failed) for counts, failed in recent if counts]
    if len(dialled) >= ENOUGH and 2 * sum(dialled) > len(dialled):
        return f"{sum(dialled)} of its last {len(dialled)} calls failed."
    if len(recent) == RECENT and all(failed for _, failed in recent):
        return f"None of its last {RECENT} calls could be placed."
    return None
