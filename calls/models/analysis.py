from decimal import Decimal

from django.db import models
from django.db.models import Q

from calls.models.calls import Call
from calls.models.unlisted import Unlisted
from flows.models.fields import DocumentField


class Analysis(Unlisted):
    """Made when its call ends, and filled in by `calls.analysis`."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        MADE = "made"
        COUNTED = "counted"  # in its day's sums too

    call = models.OneToOneField(Call, models.CASCADE, primary_key=True, related_name="analysis")
    status = models.CharField(max_length=8, choices=Status, default=Status.WAITING)
    summary = models.TextField(blank=True)
    found = DocumentField(default=dict)  # each of the flow's `after_call` fields, or null
    marks = models.TextField(blank=True)  # a line of `name=value` for each choice and yes or no, to filter by
    model = models.TextField(blank=True)
    fault = models.TextField(blank=True)  # why an LLM didn't write it
    cost = models.DecimalField(max_digits=18, decimal_places=6, null=True)
    created_at = models.DateTimeField(auto_now_add=True)
    lease_until = models.DateTimeField(null=True)

    class Meta(Unlisted.Meta):
        indexes = [
            models.Index(
                fields=["status", "created_at"],
                condition=Q(status="waiting") | Q(status="made"),
                name="analyses_under_way",
            )
        ]

    @property
    def is_made(self) -> bool:
        return self.status != self.Status.WAITING

    @staticmethod
    def mark(name: str, value: str | bool) -> str:
        words = value if isinstance(value, str) else "yes" if value else "no"
        return f"{name}={' '.join(words.split())}"

    @staticmethod
    def amount(cost: Decimal | float) -> str:
        """One call may cost a small part of a cent."""
        return f"{cost:,.2f}" if cost >= 1 or not cost else f"{cost:.4f}"
