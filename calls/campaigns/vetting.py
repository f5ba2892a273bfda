"""Whether a contact whose turn has come may really be rung."""

from datetime import datetime, timedelta

from calls.campaigns.models import Attempt, Campaign, Contact
from calls.campaigns.retries import Verdict, has_attempts_left

Reason = Contact.Reason
# An attempt is noted a little before it rings.
CAP_WINDOW = timedelta(hours=24, minutes=1)
LOOK_AGAIN = timedelta(seconds=10)


def objection(campaign: Campaign, contact: Contact, cap: int, is_real: bool, now: datetime) -> Verdict | None:
    if contact.expires_at and contact.expires_at <= now:
        return Verdict(Reason.EXPIRED)
    if not has_attempts_left(campaign, contact):
        return Verdict(Reason.OUT_OF_ATTEMPTS)
    if not contact.rings and _has_twin(campaign, contact):
        return Verdict(Reason.REPEATED)
    rows = Attempt.objects.filter(phone=contact.phone, created_at__gt=now - CAP_WINDOW, counts=True)
    # A rehearsal uses up nobody's cap, and is held back by nobody's.
    recent = [
        (created_at, ended_at)
        for created_at, ended_at, real, its_campaign, workspace in rows.order_by("-created_at").values_list(
            "created_at", "ended_at", "is_real", "campaign", "campaign__workspace"
        )
        if real == is_real and (workspace == campaign.workspace_id if real else its_campaign == campaign.pk)
    ]
    if any(ended_at is None for _, ended_at in recent):
        return Verdict(Reason.ON_ANOTHER_CALL, now + LOOK_AGAIN)
    if len(recent) >= cap:
        return Verdict(Reason.CAPPED, recent[cap - 1][0] + CAP_WINDOW)
    return None


def _has_twin(campaign: Campaign, contact: Contact) -> bool:
    """An import is checked before it lands, so the same contact can come another way in between."""

    def begun(**same: str) -> list[str]:
        rows = campaign.contacts.filter(**same).values_list("pk", "status", "rings")
        return [s for pk, s, rings in rows if pk != contact.pk and (rings or s == Contact.Status.CALLING)]

    same_number = begun(phone=contact.phone)
    if not contact.external_id:
        return bool(same_number)
    return bool(begun(external_id=contact.external_id) or set(same_number) - {Contact.Status.FINISHED})
