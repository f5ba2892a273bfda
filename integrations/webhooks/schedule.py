"""When to try again."""

import random
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

MINUTE, HOUR = 60, 3600
# The Standard Webhooks schedule: ten attempts over a little more than three days.
DELAYS = (5, 5 * MINUTE, 30 * MINUTE, 2 * HOUR, 5 * HOUR, 10 * HOUR, 14 * HOUR, 20 * HOUR, 24 * HOUR)
JITTER = 0.1
OVERLOADED = {429, 502, 504}
PAUSE = timedelta(seconds=1)
LONGEST_PAUSE = timedelta(minutes=5)


def delay_after(failures: int, asked: timedelta) -> timedelta | None:
    """None once the schedule has run out."""
    if failures > len(DELAYS):
        return None
    return max(asked, timedelta(seconds=DELAYS[failures - 1] * random.uniform(1, 1 + JITTER)))


def pause_after(status: int | None, asked: timedelta) -> timedelta:
    """How long the webhook's other deliveries hold back."""
    return min(asked, LONGEST_PAUSE) or (PAUSE if status in OVERLOADED else timedelta())


def retry_after(header: str, now: datetime) -> timedelta:
    """What a Retry-After header asks for, in seconds or as a date, up to the schedule's longest delay."""
    try:
        if header.isdecimal():
            seconds = float(header)
        else:
            date = parsedate_to_datetime(header)
            seconds = (date.replace(tzinfo=date.tzinfo or UTC) - now).total_seconds()
    except (ValueError, OverflowError):
        return timedelta()
    return timedelta(seconds=min(max(seconds, 0), DELAYS[-1]))
