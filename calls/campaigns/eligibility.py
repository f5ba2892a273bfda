"""The gate's questions about a campaign's contact: whether this ring would be one too many."""

from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from calls.campaigns.models import Attempt, Campaign, Contact
from calls.campaigns.retries import has_attempts_left
from calls.models import Call
from calls.phone.calling_rules import CallingRules
from calls.phone.gate import Refusal, Verdict
from calls.phone.zones import zones_of
from flows.base.prepared import prepared
from flows.spec.hours import Hours
from integrations.telephony.models import Carrier

Reason = Contact.Reason
# A request leaves a little before it rings.
CAP_WINDOW = timedelta(hours=24, minutes=1)


class ContactEntry:
    """A contact, as the gate asks after it."""

    def __init__(self, contact: Contact) -> None:
        self.contact, self.campaign = contact, contact.campaign
        self.send_timezone = self.campaign.send_timezone
        self.call_fields: dict[str, object] = {
            "campaign_id": contact.campaign_id,
            "contact_id": contact.pk,
            "attempt": contact.rings + 1,
        }

    def terms(
        self, rules: CallingRules, carrier: Carrier, now: datetime
    ) -> tuple[Hours | None, tuple[str, ...], datetime | None]:
        campaign, contact = self.campaign, self.contact
        if campaign.status != Campaign.Status.RUNNING or (campaign.start_at or now) > now:
            raise Refusal("The campaign stopped before this call was dialled.")
        if campaign.is_real not in (None, carrier.is_real):
            raise Refusal("A campaign is all real or all rehearsal, and this number's carrier isn't.")
        return campaign.hours_under(rules), zones_of(contact.phone, contact.data), contact.expires_at

    def check_repeat(self, daily_cap: int, now: datetime) -> None:
        if verdict := objection(self.campaign, self.contact, daily_cap, now):
            raise Refusal(Reason(verdict.reason).label, verdict)


def entry_of(call: Call) -> ContactEntry | None:
    contact = _with_campaign.first(call.contact_id) if call.contact_id else None
    if contact and contact.status != Contact.Status.CALLING:
        raise Refusal("They rang back before this call was dialled.")
    return ContactEntry(contact) if contact else None


def objection(campaign: Campaign, contact: Contact, cap: int, now: datetime) -> Verdict | None:
    if contact.expires_at and contact.expires_at <= now:
        return Verdict(Reason.EXPIRED)
    is_promised = contact.reason == Reason.CALLBACK
    if not (is_promised or has_attempts_left(campaign, contact)):
        return Verdict(Reason.OUT_OF_ATTEMPTS)
    if not contact.rings and _has_twin(campaign, contact):
        return Verdict(Reason.REPEATED)
    rings, promised = rings_of(campaign, contact, now)
    if not is_promised:  # Others leave room under the cap for what was promised.
        rings += [due_at for due_at in promised if due_at < now + CAP_WINDOW]
    if until := capped_until(rings, cap):
        return Verdict(Reason.CAPPED, until)
    return None


def rings_of(campaign: Campaign, contact: Contact, now: datetime) -> tuple[list[datetime], list[datetime]]:
    """When the number was rung in the last day, and when its other contacts are to be called back."""
    is_real, since = campaign.is_real is not False, now - CAP_WINDOW
    rings, promised = [], {}
    for rung_at, real, its_campaign, workspace, its_contact, reason, due_at in _attempts_on(contact.phone):
        # A rehearsal uses up nobody's cap, and is held back by nobody's.
        if real != is_real or (workspace != campaign.workspace_id if real else its_campaign != campaign.pk):
            continue
        if rung_at > since:
            rings.append(rung_at)
        if reason == Reason.CALLBACK and due_at and due_at > since and its_contact != contact.pk:
            promised[its_contact] = due_at
    return rings, list(promised.values())


def capped_until(rings: list[datetime], cap: int) -> datetime | None:
    return sorted(rings)[-cap] + CAP_WINDOW if len(rings) >= cap else None


def _has_twin(campaign: Campaign, contact: Contact) -> bool:
    """An import is checked before it lands, so the same contact can come another way in between."""

    def is_ahead(other: Contact) -> bool:
        if other.rings or other.outcome or other.status == Contact.Status.CALLING:
            return not other.can_come_again
        # One that a client sent goes before a file's, which it could otherwise follow under its own id.
        return bool(contact.batch_id and not other.batch_id and other.status == Contact.Status.WAITING)

    def ahead(same: list[Contact]) -> list[Contact]:
        return [other for other in same if other.pk != contact.pk and is_ahead(other)]

    if contact.external_id and ahead(_with_id(campaign.pk, contact.external_id)):
        return True
    return not all(_may_follow(contact, other) for other in ahead(_with_phone(campaign.pk, contact.phone)))


def _may_follow(contact: Contact, earlier: Contact) -> bool:
    """A client's new id means a new reason to ring. A file's ids may be row numbers, so staff must say."""
    if not earlier.finished_at:
        return False
    if not contact.batch:
        return bool(contact.external_id)
    return bool(contact.batch.again_before and earlier.finished_at <= contact.batch.again_before)


@prepared
def _with_campaign(contact: int) -> QuerySet[Contact]:
    return Contact.objects.select_related("campaign").filter(pk=contact)


@prepared
def _attempts_on(phone: str) -> QuerySet[Any]:
    left_at = Coalesce("call__leg__sent_at", "created_at")  # A reserved call can wait for its worker.
    return Attempt.objects.filter(phone=phone, counts=True).values_list(
        left_at, "is_real", "campaign", "campaign__workspace", "contact", "contact__reason",
        "contact__due_at",
    )  # fmt: skip


@prepared
def _with_id(campaign: UUID, external_id: str) -> QuerySet[Contact]:
    return Contact.objects.filter(campaign=campaign, external_id=external_id).defer(
        "data", "collected_fields"
    )


@prepared
def _with_phone(campaign: UUID, phone: str) -> QuerySet[Contact]:
    return Contact.objects.filter(campaign=campaign, phone=phone).defer("data", "collected_fields")
