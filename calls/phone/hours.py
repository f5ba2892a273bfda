"""Whether this is a time to ring a number and, in plain words, when it will be."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from flows.spec.hours import Hours, is_open, next_moment

# A dial takes a moment to become a ring, so none starts in the last seconds of the hours.
LAST_ORDERS = timedelta(seconds=5)


def may_dial(hours: Hours | None, zones: Sequence[str], now: datetime) -> bool:
    return is_open(hours, zones, now) and is_open(hours, zones, now + LAST_ORDERS)


def objection(hours: Hours | None, phone: str, zones: tuple[str, ...], now: datetime) -> str:
    """For a call whose ring, a moment from now, or whose dial, would be outside the hours."""
    if not zones:
        return (
            f"{phone} has no known time zone, so it may be outside the calling hours ({hours}). "
            "Give a timezone in the call's data."
        )
    moment = now + LAST_ORDERS if is_open(hours, zones, now) else now
    zone = next(zone for zone in zones if not is_open(hours, [zone], moment))
    where = "is" if len(zones) == 1 else "may be"
    closure = closure_in(hours, [zone], moment)
    said = (
        f"It is {_clock(moment, zone)} in {zone}, where {phone} {where}. "
        f"That is {f'{closure}, and so ' if closure else ''}outside the calling hours ({hours})."
    )
    if opens := next_moment(hours, zones, moment):
        day = f" {opens.astimezone(ZoneInfo(zone)):%Y-%m-%d}" if opens - moment > timedelta(days=6) else ""
        return f"{said} It can be rung from {_clock(opens, zone)}{day} there."
    return f"{said} Give a timezone in the call's data."


def closure_in(hours: Hours | None, zones: Sequence[str], moment: datetime) -> str:
    """Why that is a day without calls in one of the zones, if it is."""
    days = (moment.astimezone(ZoneInfo(zone)).date() for zone in zones)
    return next(filter(None, map(hours.closure, days)), "") if hours else ""


def _clock(moment: datetime, zone: str) -> str:
    return f"{moment.astimezone(ZoneInfo(zone)):%H:%M on %A}"
