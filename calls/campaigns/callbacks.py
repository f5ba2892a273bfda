"""The terms on which a call's person can be called back."""

from datetime import datetime, timedelta

from django.utils import timezone

from calls.campaigns import eligibility
from calls.campaigns.models import CallingRules, Campaign, Contact
from calls.models import Call
from calls.phone.zones import likeliest_zone, zones_of
from flows.base.phones import e164
from flows.engine.callbacks import CallbackTerms
from flows.spec.values import find_zone

# A call-back waits for a free line, so none is promised for a contact's last moments.
LEEWAY = timedelta(minutes=1)


def terms_for(call: Call) -> CallbackTerms:
    """Outside a campaign, calling back is up to the client, who is given `callback_at`."""
    contacts = Contact.objects.select_related("campaign")
    if call.contact_id and (contact := contacts.filter(pk=call.contact_id).first()):
        return terms_of(contact.campaign, contact, call, timezone.now())
    return CallbackTerms(zone=_own_clock(call))


def terms_of(campaign: Campaign, contact: Contact, call: Call, now: datetime) -> CallbackTerms:
    rules = CallingRules.of(campaign.workspace_id)
    hours = campaign.hours_under(rules)
    rings, promised = eligibility.rings_of(campaign, contact, now)
    capped_until = eligibility.capped_until([*rings, *promised], rules.daily_cap)
    has_some_left = contact.callbacks < campaign.max_callbacks
    return CallbackTerms(
        zone=_own_clock(call),
        is_possible=has_some_left and campaign.takes_contacts and contact.may_be_called_back,
        hours=hours.document() if hours else None,
        zones=zones_of(contact.phone, contact.data) if contact.phone else (),
        not_before=max((m.timestamp() for m in (capped_until, campaign.start_at) if m), default=None),
        not_after=(contact.expires_at - LEEWAY).timestamp() if contact.expires_at else None,
    )


def _own_clock(call: Call) -> str:
    if given := find_zone(call.data.get("timezone")):
        return given.key
    try:
        phone = e164(call.person)
    except ValueError:  # There is no number, or it was withheld.
        return ""
    return likeliest_zone(phone, call.version.flow.settings.timezone or call.workspace.zone)
