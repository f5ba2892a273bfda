"""In plain words: what a campaign is doing, and why a contact was or wasn't called."""

from datetime import datetime
from zoneinfo import ZoneInfo

from django.utils import timezone
from django.utils.dateformat import format as format_date

from calls.campaigns import control, lanes, refusals, roster
from calls.campaigns.models import CallingRules, Campaign, Contact
from calls.lifecycle import outcomes
from calls.models import DoNotCall
from calls.phone import destinations
from calls.phone.hours import closure_in
from calls.phone.speech import speechless
from flows.base.wiring import wired
from flows.models.sealed import unseal
from flows.spec.hours import is_open, next_moment

Reason, Status = Contact.Reason, Campaign.Status
ENDINGS: dict[str, str] = {
    Reason.CALLED: "Their call's outcome was “{outcome}”, which isn't retried.",
    Reason.OUT_OF_ATTEMPTS: "Their last call's outcome was “{outcome}”, and the retry rule allows no more.",
    Reason.WRONG_NUMBER: "Whoever answered said that it is a wrong number, and those are never retried.",
    Reason.OPTED_OUT: "They asked for no more calls.",
    Reason.DO_NOT_CALL: "The number was on the do-not-call list when its turn came, "
    "or a later file marked it not to be called.",
    Reason.NOT_ALLOWED: "The calling rules didn't allow the number when its turn came.",
    Reason.INVALID_NUMBER: "The carrier refused the number, so it isn't tried again.",
    Reason.BAD_DATA: "The agent couldn't make a call with their data.",
    Reason.NO_HOURS: "No moment is within the calling hours in every time zone that the number may be in. "
    "Add them again with a timezone.",
    Reason.REPEATED: "The campaign had already called another contact with this number or external id.",
    Reason.EXPIRED: "Their time ran out before another call could be made.",
}
WAITS: dict[str, str] = {
    Reason.RETRY: "Their last call's outcome was “{outcome}”, which is retried.",
    Reason.CALLBACK: "They asked to be called back.",
    Reason.NOT_DIALLED: "The last try never rang their phone, so it doesn't count.",
    Reason.CAPPED: "The number has had its {cap} attempts in 24 hours, across all campaigns.",
    Reason.ON_ANOTHER_CALL: "The number was on another call of yours.",
    Reason.COUNTRY_BARRED: "The carrier wouldn't ring their country, so they have kept their attempt.",
}
REHEARSED_CAP = (
    "This rehearsal has tried the number {cap} times in 24 hours, and waits as a real campaign would. "
    "It uses up none of the number's real attempts."
)
HELD: dict[str, str] = {
    Status.DRAFT: "The campaign hasn't been started.",
    Status.SCHEDULED: "The campaign's start time hasn't come.",
    Status.PAUSED: "The campaign is paused.",
    Status.CANCELLED: "The campaign was cancelled, so they won't be called.",
}


def when(moment: datetime, zone: str | None = None) -> str:
    return format_date(timezone.localtime(moment, ZoneInfo(zone) if zone else None), "D j M, H:i T")


def span(seconds: int) -> str:
    units = [(86400, "day"), (3600, "hour"), (60, "minute"), (1, "second")]
    size, name = next((size, name) for size, name in units if seconds % size == 0)
    return f"{seconds // size} {name}{'' if seconds == size else 's'}" if seconds else "no wait"


def times_called(contact: Contact) -> str:
    # The carrier's refusal uses up an attempt, but rang no phone.
    if rings := max(0, contact.rings - (contact.reason == Reason.INVALID_NUMBER)):
        return "Called once" if rings == 1 else f"Called {rings} times"
    return "Never called" if contact.status == Contact.Status.FINISHED else "Not called yet"


def about_contact(contact: Contact) -> list[str]:
    campaign = contact.campaign
    if contact.status == Contact.Status.CALLING:
        return ["They are being called now."]
    rules = CallingRules.of(campaign.workspace_id)
    words = (ENDINGS | WAITS).get(contact.reason, "")
    if contact.reason == Reason.CAPPED and campaign.is_real is False:
        words = REHEARSED_CAP
    said = [words.format(outcome=outcomes.named(contact.outcome).title, cap=rules.daily_cap)]
    if contact.ring_backs:
        times = "once" if contact.ring_backs == 1 else f"{contact.ring_backs} times"
        said.insert(0, f"They rang back {times}, which uses up no attempt.")
    if contact.reason == Reason.CANCELLED:
        said.append(_cancellation(contact))
    if contact.reason == Reason.BAD_DATA:
        said.append(roster.data_problem([v.flow for v in campaign.versions()], unseal(contact.data)) or "")
    if contact.reason == Reason.NOT_ALLOWED:
        said.append(destinations.objection(rules, contact.phone))
    if contact.can_come_again:
        said.append("They were never rung, so they can be added again.")
    if contact.status == Contact.Status.WAITING:
        said.append(HELD.get(campaign.status) or _prospect(campaign, contact))
    if entry := DoNotCall.binding(campaign.workspace_id).filter(phone=contact.phone).first():
        source = entry.get_source_display()
        said.append(f"It has been on the do-not-call list since {when(entry.created_at)} ({source}).")
    return [sentence for sentence in said if sentence]


def _cancellation(contact: Contact) -> str:
    campaign, who_did = contact.campaign, wired("who_did")
    path = f"POST /api/v1/campaigns/{campaign.pk}/"
    own = [f"Took contact {contact.pk} off the list.", f"{path}contacts/{contact.pk}/cancel/"]
    what, entry = "They were taken off the list", who_did(campaign, own, contact.finished_at)
    if not entry and campaign.status == Status.CANCELLED:
        what, entry = "The campaign was cancelled", who_did(campaign, ["Cancelled.", f"{path}cancel/"])
    return f"{what} by {entry.actor} on {when(entry.created_at)}." if entry else f"{what}."


def _prospect(campaign: Campaign, contact: Contact) -> str:
    now, zones = timezone.now(), contact.lane.zones
    due = max(now, contact.due_at or now)
    if DoNotCall.binding(campaign.workspace_id).filter(phone=contact.phone).exists():
        return "The number won't be rung."
    if contact.lane.country in campaign.barred_countries:
        return refusals.in_words(campaign)
    if not (moment := next_moment(campaign.calling_hours, zones, due)):
        return ENDINGS[Reason.NO_HOURS]
    if contact.expires_at and contact.expires_at <= moment:
        return f"They expire on {when(contact.expires_at)}, before they may be called."
    if moment == now:
        return "They may be called now, and are waiting for their turn."
    time = f"{when(moment, zones[0])}, their time" if len(zones) == 1 else when(moment)
    if moment > due:
        closure = closure_in(campaign.calling_hours, zones, due)
        why = f" {'Today is' if due == now else 'Their call falls on'} {closure}." if closure else ""
        return f"The calling hours hold them until {time}.{why}"
    return f"Their call is due on {time}." if contact.reason else f"They aren't to be called before {time}."


def about_campaign(campaign: Campaign, counts: dict[str, int]) -> str:
    match campaign.status:
        case Status.DRAFT if not counts["total"]:
            return "Add contacts, then press Start. Nobody is rung until you do."
        case Status.DRAFT:
            return (
                control.unready(campaign) or f"Nobody is rung until you press Start. {_next_call(campaign)}"
            )
        case Status.SCHEDULED:
            return f"It starts on {when(campaign.start_at or timezone.now())}."
        case Status.PAUSED:
            return campaign.pause_reason
        case Status.RUNNING if counts["calling"]:
            return f"{counts['calling']:,} {'call is' if counts['calling'] == 1 else 'calls are'} under way."
        case Status.RUNNING:
            return _next_call(campaign)
    return f"It ended on {when(campaign.finished_at)}." if campaign.finished_at else "It is closing its list."


def warning(campaign: Campaign) -> str:
    """What would spoil its calls, though it can start."""
    if campaign.finished_at or not any(number.carrier.is_real for number in campaign.numbers.all()):
        return ""
    if campaign.status == Status.RUNNING and campaign.barred_countries:
        return f"{refusals.in_words(campaign)} Those contacts wait, and the others are called."
    return next(filter(None, (speechless(version) for version in campaign.versions())), "")


def _next_call(campaign: Campaign) -> str:
    now, hours = timezone.now(), campaign.calling_hours
    start = max(now, campaign.start_at or now) if campaign.status == Status.DRAFT else now
    chances = {}
    for lane in lanes.holding(campaign, Contact.Status.WAITING) & lanes.unbarred(campaign):
        waiting = lanes.in_turn(lane).values_list("due_at", flat=True)
        due = start if waiting.filter(due_at=None).exists() else max(start, waiting.first() or start)
        if due == now and is_open(hours, lane.zones, now):
            return "Contacts are due now, and within their calling hours."
        chances[lane.zones, due] = next_moment(hours, lane.zones, due)
    if not chances:
        return "It is waiting for contacts."
    if not (found := [(moment, due) for (_, due), moment in chances.items() if moment]):
        return "None of the waiting contacts is ever within the calling hours."
    moment, due = min(found)
    why = ", when calling hours begin" if moment > due else ""
    closure = closure_in(hours, next(zones for (zones, _), at in chances.items() if at == moment), now)
    return f"{f'Today is {closure}. ' if closure else ''}The next call can be made on {when(moment)}{why}."
