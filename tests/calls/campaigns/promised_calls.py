"""A callback that is asked for, and when it rings."""

from datetime import datetime

from django.utils import timezone

from calls.campaigns.callbacks import terms_for
from calls.models import Call
from tests.calls.campaigns.driven_campaign import NEW_YORK


def ask_for(driven, asked):
    """On a Tuesday at 11:00 in New York. Gives what may be promised."""
    driven.set_clock("2027-01-05T11:00-05:00")
    assert driven.dial() == [NEW_YORK]
    terms = terms_for(Call.objects.latest("created_at"))
    driven.end("not_now", callback_at=f"2027-01-{asked}-05:00")
    return terms.kept_at(datetime.fromisoformat(f"2027-01-{asked}-05:00"), timezone.now())


def is_rung_at(driven, moment):
    driven.set_clock(moment.isoformat())
    driven.wait(seconds=-30)
    early = driven.dial()
    driven.wait(seconds=31)
    return (early, driven.dial()) == ([], [NEW_YORK])
