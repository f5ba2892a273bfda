"""What a campaign does when the carrier's account, and not the number, is at fault. Nobody loses an attempt.

Whoever calls these holds the campaign's lock.
"""

from datetime import datetime, timedelta

from django.utils import timezone

from calls.campaigns import control, lanes
from calls.campaigns.models import Campaign, Contact
from calls.phone.destinations import country_name, country_of
from calls.phone.gate import Verdict
from calls.phone.models import Leg
from integrations.telephony.base import Fate

Reason, WAITING = Contact.Reason, Contact.Status.WAITING
AT_ONCE = 100  # contacts looked at in one transaction
TRY_AGAIN = timedelta(hours=1)  # for a barred country, while the campaign runs
NO_COUNTRY = "ZZ"
SINGLE_NUMBERS = "XX"  # Numbers that are blocked one by one wait together, as a barred country's do.
# With how many numbers of one country it takes to bar it.
OF_A_DESTINATION = {Fate.COUNTRY_BARRED: 1, Fate.BLOCKED: 3}


def hold(campaign: Campaign, contact: Contact, leg: Leg, now: datetime) -> Verdict:
    """The refusal may yet be about this one number, so it goes last and can't keep stopping the others."""
    if leg.fate not in OF_A_DESTINATION:
        lanes.move([contact], refusals=contact.lane.refusals + 1)
        return Verdict(Reason.NOT_DIALLED, now)
    country = _country(contact) if _is_the_countrys(campaign, contact, leg, now) else SINGLE_NUMBERS
    lanes.move([contact], refusals=contact.lane.refusals + 1, country=country)
    campaign.barred_countries[country] = {"words": without_number(leg.fault, contact), "at": now.timestamp()}
    campaign.save(update_fields=["barred_countries"])
    return Verdict(Reason.NOT_DIALLED if country == SINGLE_NUMBERS else Reason.COUNTRY_BARRED, now)


def release(contact: Contact) -> None:
    """Its call was placed, so another number's block mustn't hold up its next one."""
    if contact.lane.country == SINGLE_NUMBERS:
        lanes.move([contact], country="")


def got_through_since(campaign: Campaign, moment: datetime) -> bool:
    return campaign.attempts.filter(ended_at__gte=moment, created_at__gte=moment, failed=False).exists()


def _is_the_countrys(campaign: Campaign, contact: Contact, leg: Leg, now: datetime) -> bool:
    """Not while other calls to that country are being placed."""
    if contact.lane.country == SINGLE_NUMBERS:
        return False
    under_way = campaign.attempts.filter(ended_at=None).values_list("phone", "call__leg__fate")
    ended = campaign.attempts.filter(ended_at__gt=now - TRY_AGAIN, rang_back=False).order_by("-ended_at")
    lately = [*under_way[:AT_ONCE], *ended.values_list("phone", "call__leg__fate")[:AT_ONCE]]
    country = country_of(contact.phone)
    there = [(phone, fate) for phone, fate in lately if country_of(phone) == country]
    refused = {phone for phone, fate in there if fate in OF_A_DESTINATION}
    return len(refused) >= OF_A_DESTINATION[Fate(leg.fate)] and all(fate != Fate.DIALLED for _, fate in there)


def set_aside_if_barred(campaign: Campaign, contact: Contact) -> bool:
    """With those behind it in the same country, so that a long list of them doesn't hold up the rest."""
    if not campaign.barred_countries or (country := _country(contact)) not in campaign.barred_countries:
        return False
    behind = lanes.in_turn(contact.lane).filter(due_at=None).only("phone")[:AT_ONCE]
    aside = [contact, *(other for other in behind if _country(other) == country)]
    lanes.move(aside, country=country)
    Contact.objects.filter(pk__in=[c.pk for c in aside], reason="").update(reason=Reason.COUNTRY_BARRED)
    look_after(campaign)
    return True


def look_after(campaign: Campaign) -> None:
    """Pause when only barred countries are left. Until then, try each again from time to time."""
    if not campaign.barred_countries or campaign.status != Campaign.Status.RUNNING:
        return
    if _is_stuck(campaign):
        control.pause(campaign.pk, in_words(campaign))
        return
    since = (timezone.now() - TRY_AGAIN).timestamp()
    fresh = {country: bar for country, bar in campaign.barred_countries.items() if bar["at"] > since}
    if fresh != campaign.barred_countries:
        campaign.barred_countries = fresh
        campaign.save(update_fields=["barred_countries"])


def without_number(fault: str, contact: Contact) -> str:
    """For words that are kept on the campaign, where an erasure wouldn't find them."""
    return fault.replace(contact.phone, "a contact's number") if contact.phone else fault


def in_words(campaign: Campaign) -> str:
    return " ".join(
        f"The carrier has blocked one or more of the campaign's numbers. {bar['words']}"
        if country == SINGLE_NUMBERS
        else f"The carrier won't ring numbers in {country_name(country)}. {bar['words']}"
        for country, bar in campaign.barred_countries.items()
    )


def _is_stuck(campaign: Campaign) -> bool:
    countries = set(lanes.holding(campaign, WAITING).values_list("country", flat=True))
    if not countries or countries - set(campaign.barred_countries):
        return False
    if lanes.holding(campaign, Contact.Status.CALLING).exists():
        return False
    # One that is kept open, and has been ringing others, expects more of them.
    rung = campaign.attempts.filter(counts=True, ended_at__gte=campaign.resumed_at)
    return not (campaign.keep_open and rung.exists())


def _country(contact: Contact) -> str:
    return country_of(contact.phone) or NO_COUNTRY
