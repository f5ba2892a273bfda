"""The one gate that every ring passes: rehearsal or real, destination, do-not-call, hours and repeats.

A call passes `admit` as it is reserved, and `check` again as its request leaves for the carrier.
"""

from datetime import datetime, timedelta
from typing import Any, NamedTuple, Protocol

from django.db.models import QuerySet
from django.utils import timezone

from calls.lifecycle.transitions import CallRefused
from calls.models import Call, DoNotCall
from calls.phone import destinations, hours
from calls.phone.calling_rules import CallingRules
from calls.phone.zones import zones_of
from flows.base.prepared import prepared
from flows.models import Workspace
from flows.spec.hours import Hours, closing
from integrations.telephony.models import Carrier

LONGEST_CALL = timedelta(days=1)  # It bounds the search, for a number that has had many.
LOOK_AGAIN = timedelta(seconds=10)
ASK_AGAIN = timedelta(minutes=5)  # A chat's question may stay open for a day.
RESTORED = "It was restored from a backup, which doesn't know who was rung or opted out since."
HELD = "Nobody is rung until an admin has released it, on the home page."


class Verdict(NamedTuple):
    reason: str
    due_at: datetime | None = None  # None: the contact is finished


class Refusal(CallRefused):
    """`verdict` is what it means for a campaign's contact. With none, they keep their place."""

    def __init__(self, message: str, verdict: Verdict | None = None) -> None:
        super().__init__(message)
        self.verdict = verdict


class OutOfHours(Refusal):
    """The one refusal that a single call can be let past."""


class DueContact(Protocol):
    """A campaign's contact whose turn has come. Its campaign has a say, and may raise a Refusal."""

    call_fields: dict[str, object]
    send_timezone: bool

    def terms(
        self, rules: CallingRules, carrier: Carrier, now: datetime
    ) -> tuple[Hours | None, tuple[str, ...], datetime | None]:
        """The hours, the zones that they must hold in, and when the contact expires."""

    def check_repeat(self, daily_cap: int, now: datetime) -> None: ...


def admit(
    call: Call,
    carrier: Carrier,
    rules: CallingRules,
    contact: DueContact | None,
    *,
    ignore_hours: bool = False,
) -> datetime | None:
    """`check`, and then whether the call is a repeat. The caller holds the lock on `rules`, and stores the
    call under it, so no other call to the number can come between this and the dial."""
    deadline, now = check(call, carrier, rules, contact, ignore_hours=ignore_hours), timezone.now()
    if carrier.is_real and awaits_release(call.workspace_id):
        raise Refusal(f"This workspace was restored from a backup. {HELD}")
    if contact:
        contact.check_repeat(rules.daily_cap, now)
    if other := _call_under_way(call, now):
        raise Refusal(
            f"{call.to_number} is being called already, in call {other}. Try again when that has ended.",
            Verdict("on_another_call", now + LOOK_AGAIN),
        )
    return deadline


def check(
    call: Call,
    carrier: Carrier,
    rules: CallingRules,
    contact: DueContact | None,
    *,
    ignore_hours: bool = False,
) -> datetime | None:
    """Raises a Refusal, or gives the time by which the call must have been dialled."""
    now, phone = timezone.now(), call.to_number
    if carrier.is_real != (call.purpose == Call.Purpose.REAL):
        raise Refusal("A rehearsal can't use a real carrier, nor a real call a rehearsal's.")
    if call.campaign_id and not contact:
        raise Refusal("The campaign stopped before this call was dialled.")
    terms = contact.terms(rules, carrier, now) if contact else None
    if why := destinations.objection(rules, phone):
        raise Refusal(why, Verdict("not_allowed"))
    if _opted_out(call.workspace_id, phone):
        raise Refusal(f"{phone} is on the do-not-call list.", Verdict("do_not_call"))
    if contact and _has_rung_in(call, now):
        raise Refusal(f"{phone} is on a call that they made.", Verdict("on_another_call", now + LOOK_AGAIN))
    if _may_have_opted_out(call.workspace_id, phone):
        raise Refusal(
            f"{phone} may have opted out, and is being asked on another call or chat.",
            Verdict("on_another_call", now + ASK_AGAIN),
        )
    if terms:
        allowed, zones, expires_at = terms
        return min(filter(None, [_check_hours(allowed, phone, zones, now), expires_at]), default=None)
    if ignore_hours or not carrier.is_real:
        return None
    return _check_hours(rules.calling_hours, phone, zones_of(phone, call.data), now)


def check_transfer(call: Call, number: str) -> None:
    """Before a carrier is asked to put a call through. Whoever is rung expects it, so no hours apply."""
    if call.purpose != Call.Purpose.REAL:
        raise Refusal("A rehearsal puts nobody through.")
    if why := destinations.objection(CallingRules.of(call.workspace_id), number):
        raise Refusal(why)


def _check_hours(allowed: Hours | None, phone: str, zones: tuple[str, ...], now: datetime) -> datetime | None:
    if not hours.may_dial(allowed, zones, now):
        raise OutOfHours(hours.objection(allowed, phone, zones, now))
    closes = closing(allowed, zones, now)
    return closes and closes - hours.LAST_ORDERS / 2


@prepared
def awaits_release(workspace: int) -> QuerySet[Any]:
    return Workspace.objects.filter(pk=workspace).exclude(restored_from=None).order_by().values_list("pk")


@prepared
def _opted_out(workspace: int, phone: str) -> QuerySet[Any]:
    return DoNotCall.binding(workspace).filter(phone=phone).values_list("pk")


@prepared
def _may_have_opted_out(workspace: int, phone: str) -> QuerySet[Any]:
    # The second term is what lets the database use its small index.
    return Call.objects.filter(may_opt_out=phone, may_opt_out__gt="", workspace=workspace).values_list("pk")


@prepared
def _open_calls_from(phone: str) -> QuerySet[Any]:
    theirs = Call.objects.filter(from_number=phone).exclude(status=Call.Status.ENDED).order_by()
    return theirs.values_list("created_at", "workspace", "channel", "direction")


@prepared
def _open_calls_to(phone: str, since: datetime) -> QuerySet[Any]:
    # Narrowed by whoever asks, so that the query has no index to go by but the number's.
    recent = Call.objects.filter(to_number=phone, created_at__gt=since).exclude(status=Call.Status.ENDED)
    return recent.order_by().values_list(
        "pk", "external_id", "campaign_id", "workspace", "purpose", "channel", "direction"
    )


def _has_rung_in(call: Call, now: datetime) -> bool:
    if call.purpose != Call.Purpose.REAL:
        return False
    same = (call.workspace_id, Call.Channel.PHONE, Call.Direction.INBOUND)
    rows = _open_calls_from(call.to_number)
    return any(tuple(kind) == same and began > now - LONGEST_CALL for began, *kind in rows)


def _call_under_way(call: Call, now: datetime) -> str | None:
    """Single calls that each have an id of their own are meant, as to a switchboard with many lines."""
    if call.purpose != Call.Purpose.REAL:
        return None
    same = (call.workspace_id, Call.Purpose.REAL, Call.Channel.PHONE, Call.Direction.OUTBOUND)
    for pk, external_id, campaign, *kind in _open_calls_to(call.to_number, now - LONGEST_CALL):
        are_single = not (campaign or call.campaign_id)
        if tuple(kind) == same and not (are_single and len({external_id, call.external_id} - {""}) == 2):
            return str(pk)
    return None
