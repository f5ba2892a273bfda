from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import QuerySet

from flows.base.prepared import prepared
from flows.spec.hours import Hours
from flows.spec.values import WEEKDAYS


def safe_hours() -> dict[str, Any]:
    return {"start": "10:00", "end": "20:00", "days": list(WEEKDAYS[:6])}


class CallingRules(models.Model):
    """What binds all of a workspace's calls. Its row is also the lock that their dials take in turn."""

    workspace = models.OneToOneField("flows.Workspace", models.CASCADE, related_name="+")
    hours = models.JSONField(default=safe_hours, null=True, blank=True)
    daily_cap = models.PositiveSmallIntegerField(
        "most attempts to a number in 24 hours",
        default=3,
        validators=[MinValueValidator(1), MaxValueValidator(1000)],
        help_text="Counted across all campaigns. A contact over the cap waits.",
    )
    allows_premium_rate = models.BooleanField(
        "allow premium-rate numbers",
        default=False,
        help_text="Whoever owns such a number is paid for each minute that you stay on the line.",
    )
    countries = models.JSONField(default=list, blank=True)  # such as US; with none, any may be rung
    dialer_until = models.DateTimeField(null=True, editable=False)  # the running dialer's lease

    class Meta:
        app_label = "campaigns"  # Its table, its permissions and its page keep their names.
        verbose_name = verbose_name_plural = "calling rules"
        default_permissions = ("view", "change")

    def __str__(self) -> str:
        return "Calling rules"

    @classmethod
    def of(cls, workspace_id: int) -> "CallingRules":
        return _rules.first(workspace_id) or cls.objects.get_or_create(workspace_id=workspace_id)[0]

    @classmethod
    def locked(cls, workspace_id: int) -> "CallingRules":
        """Taken before a campaign's lock, and that before a carrier's."""
        if found := _locked_rules.first(workspace_id):
            return found
        return cls.objects.select_for_update(no_key=True).get_or_create(workspace_id=workspace_id)[0]

    @property
    def calling_hours(self) -> Hours | None:
        return None if self.hours is None else Hours.read(self.hours)


@prepared
def _rules(workspace: int) -> QuerySet[CallingRules]:
    return CallingRules.objects.filter(workspace=workspace)


@prepared
def _locked_rules(workspace: int) -> QuerySet[CallingRules]:
    return CallingRules.objects.select_for_update(no_key=True).filter(workspace=workspace)
