"""Calling hours: when they hold, in one time zone or in several."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from flows.spec.public_holidays import holidays_in, read_closed, read_place
from flows.spec.values import WEEKDAYS

DAY = 24 * 60
# Hours repeat weekly, and a second week gets past a clock change.
HORIZON = timedelta(days=15)
KEYS = {"start", "end", "days", "holidays", "closed"}


@dataclass(frozen=True)
class Hours:
    """By the recipient's own clock. An `end` before `start` is on the next day."""

    start: int  # minutes after midnight
    end: int
    days: frozenset[int]  # Monday is 0
    holidays: str = ""  # the place whose public holidays are closed
    closed: frozenset[date] = frozenset()

    @classmethod
    def read(cls, given: Any) -> "Hours":
        """From an object with `KEYS`. Raises ValueError, with a message for the user."""
        if not isinstance(given, Mapping) or not {"start", "end"} <= set(given) <= KEYS:
            raise ValueError('Give hours like {"start": "10:00", "end": "20:00", "days": ["monday"]}.')
        start, end = _minutes(given["start"]), _minutes(given["end"])
        if start in (end, DAY):
            raise ValueError("The hours start as they end. For the whole day, use 00:00 to 24:00.")
        place, closed = given.get("holidays"), given.get("closed")
        return cls(
            start,
            end or DAY,
            _days(given.get("days")),
            "" if place in (None, "") else read_place(place),
            read_closed([] if closed is None else closed),
        )

    def document(self) -> dict[str, Any]:
        days = [WEEKDAYS[day] for day in sorted(self.days)]
        shut = {"holidays": self.holidays, "closed": sorted(map(str, self.closed))}
        weekly = {"start": _clock(self.start), "end": _clock(self.end), "days": days}
        return weekly | {key: value for key, value in shut.items() if value}

    def __str__(self) -> str:
        days = sorted(self.days)
        names = [WEEKDAYS[day].title() for day in days]
        if len(days) == len(WEEKDAYS):
            when = "every day"
        elif len(days) > 2 and days[-1] - days[0] == len(days) - 1:
            when = f"{names[0]} to {names[-1]}"
        else:
            when = ", ".join(names)
        shut = [f"{self.holidays} holidays"] if self.holidays else []
        shut += map(str, sorted(self.closed)) if len(self.closed) < 3 else [f"{len(self.closed)} closed days"]
        but = f", but not on {' or '.join(shut)}" if shut else ""
        return f"{_clock(self.start)} to {_clock(self.end)}, {when}{but}"

    def closure(self, day: date) -> str:
        """Why nobody is rung on that day, whatever the time. Empty on any other."""
        if day in self.closed:
            return "a closed day"
        name = holidays_in(self.holidays, day.year).get(day) if self.holidays else None
        return f"a holiday, {name}" if name else ""

    def hold(self, moment: datetime, zone: str) -> bool:
        local = moment.astimezone(ZoneInfo(zone))
        minute, day = local.hour * 60 + local.minute, local.weekday()
        if self.closure(local.date()):
            return False
        if self.start < self.end:
            return self.start <= minute < self.end and day in self.days
        return (minute >= self.start and day in self.days) or (
            minute < self.end and (day - 1) % 7 in self.days and not self.closure(local.date() - timedelta(1))
        )


def is_open(hours: Hours | None, zones: Sequence[str], moment: datetime) -> bool:
    return hours is None or (bool(zones) and all(hours.hold(moment, zone) for zone in zones))


def next_moment(hours: Hours | None, zones: Sequence[str], after: datetime) -> datetime | None:
    """The first moment, from `after` on, that is within the hours in all the zones. None if there is none."""
    if hours is None or is_open(hours, zones, after):
        return after
    edges = (edge for start in _searched(hours, zones, after) for edge in _edges(hours, zones, start))
    return next((edge for edge in edges if is_open(hours, zones, edge)), None)


def closing(hours: Hours | None, zones: Sequence[str], after: datetime) -> datetime | None:
    """The first moment, from `after` on, that is outside the hours in any of the zones."""
    if hours is None:
        return None
    if not is_open(hours, zones, after):
        return after
    return next((edge for edge in _edges(hours, zones, after) if not is_open(hours, zones, edge)), None)


def _searched(hours: Hours, zones: Sequence[str], after: datetime) -> Iterator[datetime]:
    """The start of each stretch to look in. One with no closed day in it shows all that later ones could."""
    while zones:
        yield after
        days = (after.date() + timedelta(days=n) for n in range(-2, HORIZON.days + 2))
        if not any(map(hours.closure, days)):
            return
        after += HORIZON - timedelta(days=2)


def _edges(hours: Hours, zones: Sequence[str], after: datetime) -> list[datetime]:
    """Every moment at which the hours might open or close, in order."""
    edges = set()
    for zone in map(ZoneInfo, zones):
        today = datetime.combine(after.astimezone(zone).date(), time(), zone)
        for midnight in (today + timedelta(days=day) for day in range(HORIZON.days)):
            for minutes in (0, hours.start, hours.end):
                local = midnight + timedelta(minutes=minutes)
                edges |= {local.astimezone(UTC), local.replace(fold=1).astimezone(UTC)}
            if midnight.utcoffset() != (midnight + timedelta(days=1, hours=2)).utcoffset():
                # The clock change itself can jump into the hours, or out of them.
                edges |= {midnight.astimezone(UTC) + timedelta(minutes=15 * n) for n in range(4 * 27)}
    return sorted(edge for edge in edges if edge > after)


def _minutes(given: Any) -> int:
    found = (
        re.fullmatch(r"([0-9]{1,2}):([0-5][0-9])(:[0-5][0-9])?", given) if isinstance(given, str) else None
    )
    if not found or (minutes := int(found[1]) * 60 + int(found[2])) > DAY:
        raise ValueError("Give times on the 24-hour clock, like 09:30 or 20:00.")
    return minutes


def _clock(minutes: int) -> str:
    return f"{minutes // 60:02}:{minutes % 60:02}"


def _days(given: Any) -> frozenset[int]:
    # Calendars disagree on which day is 0 or 1, so numbers will do only when they name the whole week.
    if given in (None, list(range(7)), list(range(1, 8))):
        return frozenset(range(7))
    names = {name[:length]: day for day, name in enumerate(WEEKDAYS) for length in range(3, 10)}
    days = [names.get(str(name).strip().lower()) for name in given] if isinstance(given, list) else []
    if not days or None in days:
        raise ValueError('Give at least one day, by name, like ["monday", "tuesday"].')
    return frozenset(day for day in days if day is not None)
