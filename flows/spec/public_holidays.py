"""Days on which a place is closed: its public holidays, and dates that a user lists."""

import re
import warnings
from datetime import date
from functools import lru_cache
from typing import Any

from flows.spec.value_types import read_date

MOST_CLOSED = 400


def read_place(given: Any) -> str:
    """A country or a subdivision, as `US` or `US-CA`. Raises ValueError, with a message for the user."""
    place = re.sub(r"\s*[-_–]\s*", "-", given.strip().upper()) if isinstance(given, str) else ""
    if not re.fullmatch(r"[A-Z]{2,3}(-\w[\w ]{0,39})?", place) or not _is_known(place):
        raise ValueError(
            "No holidays are known for that place. Give a country's code, such as US or IN, "
            "or one with a subdivision, such as US-CA."
        )
    return place


def read_closed(given: Any) -> frozenset[date]:
    days = [read_date(str(day).strip()) for day in given] if isinstance(given, list | tuple) else [None]
    if None in days or len(days) > MOST_CLOSED:
        raise ValueError(f"Give the closed days as a list of up to {MOST_CLOSED} dates, like 2027-12-24.")
    return frozenset(day for day in days if day)


@lru_cache(maxsize=1024)
def holidays_in(place: str, year: int) -> dict[date, str]:
    """Each by its name. The first look-up is slow, so see `look_ahead`."""
    import holidays  # Only what names a place pays for it.

    country, _, subdivision = place.partition("-")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of years for which a lunar calendar isn't known
        found = holidays.country_holidays(country, subdivision or None, year, language="en_US")
    return dict(found)


def look_ahead(place: str, year: int) -> None:
    """Load what a call in this year can ask for, so that no turn waits for it."""
    for each in (year - 1, year, year + 1) if place else ():
        holidays_in(place, each)


def _is_known(place: str) -> bool:
    try:
        holidays_in(place, 2027)
    except (NotImplementedError, TypeError):  # the second for its other names in capitals, such as MON
        return False
    return True
