"""Which calls a report is about."""

from datetime import date, datetime, time, timedelta
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from calls.lifecycle.outcomes import UNDER_WAY
from calls.models import Call
from calls.reports.daily_sums import catch_up
from calls.reports.models import Day

PERIODS = [(1, "Today"), (7, "Last 7 days"), (30, "Last 30 days"), (90, "Last 90 days")]
PURPOSES = [
    ("real", "Real calls"),
    ("rehearsal", "Rehearsals"),
    ("playground", "Playground"),
    ("all", "All calls"),
]


def calls_url(**filters: Any) -> str:
    given = {name: value for name, value in filters.items() if value not in (None, "")}
    return f"{reverse('admin:calls_call_changelist')}?{urlencode(given)}"


class Selection(forms.Form):
    """A choice that isn't on offer, as in an old link, falls back to the usual one."""

    days = forms.TypedChoiceField(label="Period", choices=PERIODS, coerce=int, initial=7)
    purpose = forms.ChoiceField(label="Calls", choices=PURPOSES, initial="real")

    def __init__(self, given: Any, **more: forms.Field) -> None:
        super().__init__()
        self.fields = more | self.fields
        self.chosen: dict[str, Any] = {}
        for name, field in self.fields.items():
            field.widget.attrs |= {"aria-label": field.label, "class": "cp-input"}
            try:
                self.chosen[name] = field.clean(given.get(name, field.initial))
            except forms.ValidationError:
                self.chosen[name] = field.clean(field.initial)
        self.initial = self.chosen
        today = timezone.localdate()
        self.dates: list[date] = [today - timedelta(back) for back in reversed(range(self.chosen["days"]))]
        self.purpose_filter = {} if self.chosen["purpose"] == "all" else {"purpose": self.chosen["purpose"]}

    def sums(self, **where: Any) -> QuerySet[Day]:
        catch_up()
        return Day.objects.filter(day__gte=self.dates[0], **self.purpose_filter, **where)

    def under_way(self, **where: Any) -> QuerySet[Call]:
        since = timezone.make_aware(datetime.combine(self.dates[0], time.min))
        # By id, so that the database starts from the few calls that haven't ended.
        unended = Call.objects.filter(status__in=UNDER_WAY).values("pk")
        return Call.objects.filter(pk__in=unended, created_at__gte=since, **self.purpose_filter, **where)

    def link(self, **filters: Any) -> str:
        """The list of the calls behind a figure."""
        chosen = {
            name: getattr(self.chosen.get(name), "pk", None) for name in ("workspace", "agent", "version")
        }
        return calls_url(**chosen | self.purpose_filter | {"since": self.dates[0]} | filters)
