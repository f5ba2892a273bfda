"""The retry rule: what becomes of a contact after a call that may have rung. It does no I/O."""

from datetime import datetime, timedelta, tzinfo
from typing import Any, NamedTuple

from calls.campaigns.models import Campaign, Contact
from calls.models import Call

Reason = Contact.Reason
NEVER_RETRIED = ("opted_out", "wrong_number")
SOONEST_CALLBACK = timedelta(minutes=1)  # for a time that has passed by the call's end
LATEST_CALLBACK = timedelta(days=367)


class Verdict(NamedTuple):
    reason: str
    due_at: datetime | None = None  # None: the contact is finished


def has_attempts_left(campaign: Campaign, contact: Contact) -> bool:
    return contact.rings < campaign.max_attempts + contact.callbacks


def after_call(campaign: Campaign, contact: Contact, call: Call, now: datetime, zone: tzinfo) -> Verdict:
    """`contact.rings` includes this call. A callback time with no offset is in `zone`."""
    if call.opted_out or call.outcome == "opted_out":
        return Verdict(Reason.OPTED_OUT)
    if "wrong_number" in (call.outcome, call.collected_fields.get("not_now_reason")):
        return Verdict(Reason.WRONG_NUMBER)
    if call.outcome in (campaign.goal, "transferred"):
        return Verdict(Reason.CALLED)
    asked_for = _callback_time(call.collected_fields.get("callback_at"), now, zone)
    if asked_for and contact.callbacks < campaign.max_callbacks:
        return Verdict(Reason.CALLBACK, asked_for)
    if (delay := campaign.delays.get(call.outcome)) is None:
        return Verdict(Reason.CALLED)
    if not has_attempts_left(campaign, contact):
        return Verdict(Reason.OUT_OF_ATTEMPTS)
    return Verdict(Reason.RETRY, asked_for or now + timedelta(seconds=delay))


def _callback_time(given: Any, now: datetime, zone: tzinfo) -> datetime | None:
    try:
        moment = datetime.fromisoformat(given)
    except (TypeError, ValueError):
        return None
    moment = moment if moment.tzinfo else moment.replace(tzinfo=zone)
    if moment > now + LATEST_CALLBACK:
        return None
    return moment if moment > now else now + SOONEST_CALLBACK
