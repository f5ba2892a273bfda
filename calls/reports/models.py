from django.core.validators import MaxValueValidator, MinValueValidator, validate_email
from django.db import models
from django.db.models import Q

from calls.models.unlisted import Unlisted


class Summary(Unlisted):
    """An ended call's marks, such as `fault` or `path:yes`, by which a figure finds the calls behind it."""

    call = models.OneToOneField("calls.Call", models.CASCADE, primary_key=True, related_name="summary")
    ended_at = models.DateTimeField(db_index=True)
    counted = models.BooleanField(default=False)
    marks = models.TextField(blank=True)  # each between two line breaks

    class Meta(Unlisted.Meta):
        indexes = [models.Index(fields=["counted"], condition=Q(counted=False), name="calls_to_count")]


class Day(Unlisted):
    """The sums over one version's calls of one day, so that reports needn't read the calls."""

    agent = models.ForeignKey("flows.Agent", models.CASCADE, related_name="+")
    version = models.ForeignKey("flows.Version", models.CASCADE, related_name="+")
    purpose = models.CharField(max_length=16)
    day = models.DateField()
    figures = models.JSONField(default=dict)
    traffic = models.JSONField(default=dict)

    class Meta(Unlisted.Meta):
        constraints = [models.UniqueConstraint(fields=["version", "day", "purpose"], name="one_row_a_day")]


def split_addresses(text: str) -> list[str]:
    return text.replace(",", " ").replace(";", " ").split()


def validate_addresses(text: str) -> None:
    for address in split_addresses(text):
        validate_email(address)


class AlertRule(models.Model):
    workspace = models.OneToOneField("flows.Workspace", models.CASCADE, related_name="+")
    enabled = models.BooleanField(
        default=True, help_text="An alert shows on the home page, and goes to webhooks as alert.raised."
    )
    emails = models.CharField(
        "also e-mail",
        max_length=1000,
        blank=True,
        validators=[validate_addresses],
        help_text="Addresses, with commas between them.",
    )
    fewest = models.PositiveIntegerField(
        "fewest calls",
        default=5,
        validators=[MinValueValidator(1), MaxValueValidator(100_000)],
        help_text="How many of one agent's calls must have gone wrong in 15 minutes.",
    )
    percent = models.PositiveIntegerField(
        "smallest share, in %",
        default=20,
        validators=[MinValueValidator(1), MaxValueValidator(100)],
        help_text="They must also be this share of its calls, and well above its share in the week before.",
    )

    class Meta:
        verbose_name = verbose_name_plural = "alert settings"
        default_permissions = ("view", "change")

    def __str__(self) -> str:
        return "Alert settings"


class Alert(models.Model):
    """One spell of trouble. It is announced once, and stays open until the trouble is over."""

    class Kind(models.TextChoices):
        FAULT = "fault", "Failures"
        DOUBTFUL = "doubtful", "Doubtful decisions"
        PROVIDER = "provider", "A provider is down"

    workspace = models.ForeignKey("flows.Workspace", models.CASCADE, related_name="+")
    agent = models.ForeignKey("flows.Agent", models.CASCADE, related_name="+", null=True)
    kind = models.CharField(max_length=16, choices=Kind)
    provider = models.CharField(max_length=128, blank=True)
    cause = models.TextField(blank=True)
    count = models.PositiveIntegerField(default=0)
    calls = models.PositiveIntegerField(default=0)
    usual = models.FloatField(null=True)
    created_at = models.DateTimeField("raised", auto_now_add=True)
    cleared_at = models.DateTimeField("cleared", null=True)
    email_due_at = models.DateTimeField(null=True)
    email_error = models.TextField("e-mail fault", blank=True)

    class Meta:
        default_permissions = ("view",)
        ordering = ["-created_at"]
        constraints = [
            models.UniqueConstraint(
                fields=["agent", "kind"], condition=Q(cleared_at=None), name="one_open_alert"
            ),
            models.UniqueConstraint(
                fields=["workspace", "provider"],
                condition=Q(cleared_at=None, kind="provider"),
                name="one_open_outage",
            ),
        ]

    def __str__(self) -> str:
        if self.provider:
            return f"{self.headline}. {self.cause.rstrip('.')}"
        usual = "" if self.usual is None else f", against {self.usual:.0%} in the week before"
        return f"{self.headline}: {self.count} of {self.calls} calls{usual}"

    @property
    def headline(self) -> str:
        if self.provider:
            return f"The provider {self.provider} keeps failing, so calls skip it"
        return f"{self.get_kind_display()} jumped on {self.agent}"
