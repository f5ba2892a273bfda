import hashlib
import uuid
from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import QuerySet

from calls.phone.calling_rules import CallingRules
from flows.base.prepared import prepared
from flows.models import Agent, Version
from flows.models.tracked import Tracked
from flows.spec.hours import Hours


def usual_delays() -> dict[str, int]:
    return {"busy": 900, "no_answer": 3600, "voicemail": 14400, "failed": 1800, "not_now": 14400}


class Campaign(Tracked):
    """Its status changes only through `calls.campaigns.control`."""

    class Status(models.TextChoices):
        DRAFT = "draft"
        SCHEDULED = "scheduled"
        RUNNING = "running"
        PAUSED = "paused"
        FINISHED = "finished"
        CANCELLED = "cancelled"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    workspace = models.ForeignKey("flows.Workspace", models.CASCADE, related_name="campaigns")
    name = models.CharField(max_length=200)
    agent = models.ForeignKey("flows.Agent", models.PROTECT, related_name="campaigns")
    numbers = models.ManyToManyField("telephony.Number", related_name="campaigns", verbose_name="call from")
    region = models.CharField(
        max_length=2, blank=True, help_text="The country of numbers that are given without a country code."
    )
    has_own_hours = models.BooleanField(default=False)
    hours = models.JSONField(null=True, blank=True)  # when they are its own, null is any time
    max_concurrent = models.PositiveIntegerField(
        "calls at once",
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(100_000)],
        help_text="Leave empty for as many as the carrier allows.",
    )
    calls_per_second = models.FloatField(
        "calls a second",
        null=True,
        blank=True,
        validators=[MinValueValidator(0.001), MaxValueValidator(10_000)],
        help_text="Leave empty for the carrier's own pace.",
    )
    max_attempts = models.PositiveSmallIntegerField(
        "most attempts",
        default=1,
        validators=[MinValueValidator(1), MaxValueValidator(20)],
        help_text="For each contact, the first call included. With 1, nobody is retried.",
    )
    delays = models.JSONField(default=usual_delays, blank=True)  # seconds, for each outcome that is retried
    max_callbacks = models.PositiveSmallIntegerField(
        "most callbacks",
        default=1,
        validators=[MaxValueValidator(10)],
        help_text="Calls at a time that the person asked for, on top of the attempts.",
    )
    goal = models.CharField(
        max_length=64, blank=True, help_text="The outcome that counts as a success, such as booked."
    )
    send_timezone = models.BooleanField(
        "use each contact's clock on calls",
        default=True,
        help_text='So that "call me at five" means five where they are.',
    )
    keep_open = models.BooleanField(
        default=False, help_text="Keep running when everyone has been called, and wait for more contacts."
    )
    start_at = models.DateTimeField(null=True, blank=True, help_text="Once started, it waits until then.")

    status = models.CharField(max_length=16, choices=Status, default=Status.DRAFT, editable=False)
    pause_reason = models.TextField(blank=True, editable=False)
    is_real = models.BooleanField(null=True, editable=False)  # or a rehearsal; settled when it first starts
    # For each country that the carrier won't ring, its words and when it said them. Starting forgets them.
    barred_countries = models.JSONField(default=dict, editable=False)
    runs = models.PositiveIntegerField(default=0, editable=False)  # how often it has been set going
    columns = models.JSONField(default=list, editable=False)  # the keys of its contacts' data
    collected_names = models.JSONField(default=list, editable=False)
    created_at = models.DateTimeField("created", auto_now_add=True)
    started_at = models.DateTimeField(null=True, editable=False)
    resumed_at = models.DateTimeField(null=True, editable=False)
    dialled_at = models.DateTimeField(null=True, editable=False)
    finished_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        ordering = ["-created_at"]
        indexes = [models.Index(fields=["status", "workspace"])]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def locked(cls, pk: Any) -> "Campaign":
        """Whoever changes a campaign, or one of its contacts, holds this lock."""
        return _locked.get(pk)

    @property
    def calling_hours(self) -> Hours | None:
        """None is any time."""
        if not self.has_own_hours:
            return CallingRules.of(self.workspace_id).calling_hours
        return None if self.hours is None else Hours.read(self.hours)

    def hours_under(self, rules: CallingRules) -> Hours | None:
        return self.calling_hours if self.has_own_hours else rules.calling_hours

    @property
    def purpose(self) -> str:
        """As its events and calls are marked. Until it starts, its numbers tell."""
        if (is_real := self.is_real) is None:
            is_real = all(number.carrier.is_real for number in self.numbers.all())
        return "real" if is_real else "rehearsal"

    @property
    def takes_contacts(self) -> bool:
        return self.status != self.Status.CANCELLED

    def versions(self) -> list[Version]:
        """Those that its calls may use. Empty while the agent is unpublished."""
        split = [arm.version for arm in self.arms.all()]
        return split or ([self.agent.published] if self.agent.published else [])

    def version_for(self, phone: str) -> Version | None:
        """A number always falls on the same side of the split."""
        if not (arms := _arms(self.pk)):
            return _with_published.get(self.agent_id).published
        point = self.lot(phone, "version") % sum(arm.weight for arm in arms)
        for arm in arms:
            if (point := point - arm.weight) < 0:
                break
        return arm.version

    def version_of(self, contact: Any) -> Version | None:
        """Once rung, a contact keeps its side of a split, even if the weights change."""
        is_kept = contact.version_id and self.arms.filter(version=contact.version_id)
        return contact.version if is_kept else self.version_for(contact.phone)

    def lot(self, phone: str, purpose: str) -> int:
        """A number that looks random, and is the same in every process."""
        return int.from_bytes(hashlib.sha256(f"{self.pk} {purpose} {phone}".encode()).digest()[:8])


class Arm(models.Model):
    """One side of an A/B split."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="arms")
    version = models.ForeignKey("flows.Version", models.PROTECT, related_name="+")
    weight = models.PositiveIntegerField(default=1)

    class Meta:
        default_permissions = ()
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.version} with weight {self.weight}"


@prepared
def _locked(pk: uuid.UUID) -> QuerySet[Campaign]:
    return Campaign.objects.select_for_update(no_key=True).filter(pk=pk).order_by()


@prepared
def _arms(campaign: uuid.UUID) -> QuerySet[Arm]:
    return Arm.objects.filter(campaign=campaign).select_related("version__agent")


@prepared
def _with_published(agent: uuid.UUID) -> QuerySet[Agent]:
    return Agent.objects.filter(pk=agent).select_related("published__agent").order_by()
