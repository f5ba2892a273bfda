"""Opening hours: whether a place is open, and when it next opens."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from functools import cached_property
from typing import Literal, get_args

import pydantic

from flows.spec.base import Part
from flows.spec.public_holidays import holidays_in, read_closed, read_place

Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_DAYS: tuple[Weekday, ...] = get_args(Weekday)
_RANGE = re.compile(r"\s*([01]?[0-9]|2[0-3]):([0-5][0-9])\s*[-–—]\s*([01]?[0-9]|2[0-4]):([0-5][0-9])\s*")
DAY = 24 * 60
MOST_RANGES = 24
SEARCHED = 420  # days, which is past the most that can be listed as closed


class Schedule(Part):
    timezone: str = pydantic.Field("", title="Time zone", description="Without one, the flow's.")
    hours: dict[Weekday, tuple[str, ...] | str] = pydantic.Field(
        title="Hours", description="For each day that it opens, ranges such as 09:00-17:00."
    )
    holidays: str = pydantic.Field(
        "", title="Holidays", description="Closed on the public holidays of this place, such as US or US-CA."
    )
    closed: tuple[str, ...] = pydantic.Field(
        (), title="Closed on", description="Other days on which it is closed, such as 2027-12-24."
    )

    @pydantic.field_validator("hours", mode="before")
    @classmethod
    def _any_case(cls, hours: object) -> object:
        if not isinstance(hours, dict):
            return hours
        tidy = {str(day).strip().lower(): ranges or () for day, ranges in hours.items()}
        return tidy if len(tidy) == len(hours) else hours

    def __hash__(self) -> int:
        """What is worked out from a schedule is cached, and `hours` has no hash of its own."""
        return hash((self.timezone, self.holidays, *self.hours.items()))

    @cached_property
    def place(self) -> str:
        return read_place(self.holidays) if self.holidays.strip() else ""

    @cached_property
    def _closed(self) -> frozenset[date]:
        return read_closed(self.closed)

    @cached_property
    def _week(self) -> list[list[tuple[int, int]]]:
        return [sorted(map(_minutes, self._written(day))) for day in _DAYS]

    def faults(self) -> Iterator[tuple[str, str]]:
        """Each key that can't be read, and how to mend it."""
        for day in self.hours:
            if len(self._written(day)) > MOST_RANGES:
                yield f"hours.{day}", f"Give up to {MOST_RANGES} ranges."
            for written in self._written(day)[:MOST_RANGES]:
                try:
                    _minutes(written)
                except ValueError as error:
                    yield f"hours.{day}", str(error)
        for key, kept in (("holidays", "place"), ("closed", "_closed")):
            try:
                getattr(self, kept)
            except ValueError as error:
                yield key, str(error)

    def is_open(self, local: datetime) -> bool:
        return not self._is_shut(local.date()) and self._covers(local.date(), local.hour * 60 + local.minute)

    def next_open(self, local: datetime) -> datetime | None:
        """When it next goes from closed to open."""
        zone, now = local.tzinfo, local.astimezone(UTC)
        can_shut = self.place or self._closed
        for day in (local.date() + timedelta(days=n) for n in range(SEARCHED if can_shut else 15)):
            for start, end in self._week[day.weekday()]:
                if self._covers(day, start - 1):
                    continue  # It joins the range before.
                opens = _first_moment(datetime.combine(day, time(), zone) + timedelta(minutes=start))
                is_whole = opens.hour * 60 + opens.minute < end  # A clock change can skip it all.
                if opens.astimezone(UTC) > now and is_whole and not self._is_shut(day):
                    return opens
        return None

    def _covers(self, day: date, minute: int) -> bool:
        """By one of the day's own ranges, or by one that runs on from the night before."""
        if any(start <= minute < end for start, end in self._week[day.weekday()]):
            return True
        before = day - timedelta(days=1)
        runs_on = any(minute + DAY < end for _, end in self._week[before.weekday()])
        return runs_on and not self._is_shut(before)

    def _is_shut(self, day: date) -> bool:
        return day in self._closed or bool(self.place and day in holidays_in(self.place, day.year))

    def _written(self, day: Weekday) -> tuple[str, ...]:
        ranges = self.hours.get(day, ())
        return tuple(ranges.split(",")) if isinstance(ranges, str) else ranges


def _minutes(written: str) -> tuple[int, int]:
    """After midnight. An end before its start is on the next day."""
    found = _RANGE.fullmatch(written)
    start, end = (int(found[n]) * 60 + int(found[n + 1]) for n in (1, 3)) if found else (0, 0)
    if not found or start == end or end > DAY:
        raise ValueError(
            f'"{written[:40]}" isn\'t a range. Write one such as 09:00-17:00, or 00:00-24:00 for all day.'
        )
    if end < start <= 12 * 60 + 59 and len(found[3]) == 1 and end:
        raise ValueError(
            f'"{written}" would run through the night. Use the 24-hour clock, as in 09:00-17:00.'
        )
    return start, end if end > start else end + DAY


def _first_moment(local: datetime) -> datetime:
    """That time, or the end of the hour that a clock change skips if it is in one."""
    zone = local.tzinfo
    while local.astimezone(UTC).astimezone(zone).time() != local.time():
        local += timedelta(minutes=1)
    return local
