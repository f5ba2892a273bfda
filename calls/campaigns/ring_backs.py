"""People who ring back: which contact an inbound call is from, and what it does to them."""

from datetime import UTC, datetime, timedelta
from typing import Any

from django.db.models import Max, Q
from django.dispatch import receiver
from django.utils import timezone

from calls.campaigns import control
from calls.campaigns.attempt_results import carry_out, keep_answers, take_result
from calls.campaigns.models import Attempt, Campaign, Contact
from calls.lifecycle import transitions
from calls.models import Call, Utterance
from calls.phone.gate import Verdict
from calls.phone.zones import with_timezone, with_zone_read
from flows.models.sealed import unseal
from flows.spec.values import without_blanks
from integrations.telephony.models import Number

Reason, Status = Contact.Reason, Contact.Status
REMEMBERED = timedelta(days=30)
# Whoever has this number isn't the contact, or is better known as another.
NOT_THEIRS = (Reason.WRONG_NUMBER, Reason.REPEATED)
# These say how a call broke off, and nothing of what the person wants.
BROKEN_OFF = ("hung_up", "no_response", "unclear", "time_limit", "voicemail", "busy", "no_answer", "failed")


def answer(number: Number, phone: str, **fields: Any) -> Call | None:
    """The call, if this is a contact who rings back. Call it in a transaction."""
    for found in _contacts(number, phone):
        # Under its lock, so that the dialer either has reserved their call or will see this one.
        campaign = Campaign.locked(found.campaign_id)
        contact = campaign.contacts.filter(pk=found.pk, phone=phone).first()
        if not contact or not (version := campaign.version_of(contact)):
            continue
        try:
            data = with_zone_read(phone, unseal(number.data) | without_blanks(unseal(contact.data)))
            return transitions.create_call(
                version,
                Call.Channel.PHONE,
                data=with_timezone(phone, data) if campaign.send_timezone else data,
                external_id=contact.external_id,
                campaign_id=campaign.pk,
                contact_id=contact.pk,
                attempt=max(1, contact.rings),
                **fields,
            )
        except transitions.CallRefused:
            continue  # Their data is unusable or has been erased, so they are a caller like any other.
    return None


def _contacts(number: Number, phone: str) -> list[Contact]:
    """The likeliest first: a call that they missed, then one that is to come, then the latest."""
    campaigns = list(number.campaigns.exclude(is_real=False).values_list("pk", flat=True)) if phone else []
    recent = Q(finished_at=None) | Q(finished_at__gt=timezone.now() - REMEMBERED)
    found = Contact.objects.landed().filter(recent, campaign__in=campaigns, phone=phone)
    found = found.exclude(reason__in=NOT_THEIRS).select_related("campaign")
    last = Max("attempts__created_at", default=datetime.fromtimestamp(0, UTC))

    def likelihood(contact: Any) -> tuple[Any, ...]:
        is_open = contact.status != Status.FINISHED and contact.campaign.status != Campaign.Status.DRAFT
        was_missed = contact.status == Status.CALLING or contact.reason == Reason.OUT_OF_ATTEMPTS
        return was_missed or (is_open and contact.rings > 0), is_open, contact.last_call, contact.pk

    return sorted(found.annotate(last_call=last), key=likelihood, reverse=True)


@receiver(transitions.call_ended)
def book(call: Call, **_: Any) -> None:
    if call.direction != Call.Direction.INBOUND or not call.contact_id:
        return
    # Either may have been deleted or erased during the call.
    campaign = Campaign.objects.select_for_update(no_key=True).filter(pk__in=[call.campaign_id]).first()
    if not campaign or not (
        contact := campaign.contacts.filter(pk=call.contact_id).exclude(phone="").first()
    ):
        return
    now = timezone.now()
    Attempt.objects.create(
        contact=contact,
        campaign=campaign,
        call=call,
        phone=contact.phone,
        rang_back=True,
        counts=False,
        created_at=call.created_at,
        ended_at=now,
        outcome=call.outcome,
    )
    contact.ring_backs += 1
    contact.save(update_fields=["ring_backs"])
    if _came_to_nothing(call):
        if contact.status != Status.FINISHED and call.outcome == "failed" and call.collected_fields:
            # What they did answer needn't be asked again, and a call-back that they were promised stands.
            before = contact.collected_fields or {}
            keep_answers(campaign, contact, call)
            contact.collected_fields = before | contact.collected_fields
            contact.save(update_fields=["collected_fields"])
        return
    was_finished = contact.status == Status.FINISHED
    if verdict := _verdict(campaign, contact, call, now):
        carry_out(campaign, contact, verdict)
        if contact.status == Status.FINISHED:
            control.finish_if_done(campaign)
        elif was_finished:
            control.contacts_came(campaign)
        elif campaign.status == Campaign.Status.RUNNING:
            control.wake_dialer(campaign)


def _came_to_nothing(call: Call) -> bool:
    if call.opted_out or call.outcome not in BROKEN_OFF:
        return False
    return call.outcome == "failed" or not call.transcript.filter(speaker=Utterance.Speaker.CALLER).exists()


def _verdict(campaign: Campaign, contact: Contact, call: Call, now: datetime) -> Verdict | None:
    """As after an attempt. None leaves the contact as they were, whatever has been set on `contact`."""
    verdict = take_result(campaign, contact, call, now)
    if contact.status != Status.FINISHED:
        if verdict.due_at and verdict.reason == Reason.RETRY and contact.not_before:
            return Verdict(Reason.RETRY, max(verdict.due_at, contact.not_before))
        return verdict
    if verdict.reason in (Reason.OPTED_OUT, Reason.WRONG_NUMBER):
        return verdict
    # Only a call-back that they were promised puts a finished contact back on the list.
    if verdict.reason == Reason.CALLBACK and contact.may_be_called_back:
        return verdict
    if verdict.reason != Reason.CALLED or call.outcome in (*BROKEN_OFF, "not_now"):
        return None
    is_barred = contact.reason in (Reason.OPTED_OUT, Reason.DO_NOT_CALL, Reason.CANCELLED)
    return Verdict(contact.reason) if is_barred else verdict
