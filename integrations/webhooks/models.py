import base64
import re
import secrets
import uuid
from datetime import timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone

from flows.base.encryption import EncryptedField
from flows.models.tracked import Tracked
from integrations.http import client

EVENT_TYPES = {
    "call.started": "A call or chat began",
    "call.ended": "A call or chat ended",
    "call.analysed": "A call's summary, analysis and cost are ready",
    "takeover.waiting": "A chat waits for a person",
    "takeover.changed": "A chat in the inbox was claimed, written in by the customer, or is over",
    "contact.finished": "A campaign is done with a contact, dialled or not",
    "contact.opted_out": "Someone asked not to be called",
    "campaign.paused": "A campaign was paused, or paused itself",
    "campaign.finished": "A campaign has nobody left to call",
    "alert.raised": "Failures or doubtful decisions jumped, or a provider is down",
}
OLD_SECRET_LASTS = timedelta(hours=24)
DELETED_AT_ONCE = 500


def new_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()


def validate_url(url: str) -> None:
    try:
        client.check_url(url)
    except ValueError as error:
        raise ValidationError(str(error)) from None


class Webhook(Tracked):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    workspace = models.ForeignKey("flows.Workspace", models.CASCADE, related_name="webhooks")
    url = models.CharField("URL", max_length=2000, validators=[validate_url])
    description = models.CharField(max_length=200, blank=True)
    events = models.JSONField(default=list, blank=True)  # Empty for every type
    # Ids, and no relation: one that lost its only agent would hear of them all.
    agents = models.JSONField(default=list, blank=True)  # Empty for every agent
    rehearsals = models.BooleanField(
        default=False,
        help_text="Send it the events of rehearsals too. Their answers are made up.",
    )
    enabled = models.BooleanField(
        default=True, help_text="While it is off, new events skip it and its pending deliveries wait."
    )
    disabled_reason = models.CharField(max_length=200, blank=True, editable=False)
    secret = EncryptedField(default=new_secret, editable=False)
    old_secret = EncryptedField(blank=True, editable=False)
    old_secret_until = models.DateTimeField(null=True, editable=False)
    # The receiver asked us to slow down.
    quiet_until = models.DateTimeField(null=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        # Without the query or a login, either of which may be a credential.
        return self.description or self.url.partition("?")[0].partition("://")[2].rpartition("@")[2]

    def save_changes(self, names: list[str]) -> None:
        """Saves only these fields, so that an edit can't undo a rotation that came meanwhile."""
        if {"url", "enabled"} & set(names):
            self.disabled_reason, self.quiet_until = "", None
            names = [*names, "disabled_reason", "quiet_until"]
        self.save(update_fields=names)

    def delete(self, *args: Any, **kwargs: Any) -> Any:
        """A month's deliveries in one transaction would hold up every live call."""
        while some := list(self.deliveries.order_by().values_list("pk", flat=True)[:DELETED_AT_ONCE]):
            Delivery.objects.filter(pk__in=some).only("pk").delete()
        return super().delete(*args, **kwargs)

    def rotate_secret(self) -> None:
        """Both secrets sign for a day, so that the receiver can change over without missing an event."""
        self.old_secret, self.secret = self.secret, new_secret()
        self.old_secret_until = timezone.now() + OLD_SECRET_LASTS
        self.save(update_fields=["secret", "old_secret", "old_secret_until"])

    def signing_secrets(self) -> list[str]:
        overlapping = self.old_secret_until and self.old_secret_until > timezone.now()
        return [self.secret, self.old_secret] if overlapping else [self.secret]


class Event(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    workspace = models.ForeignKey("flows.Workspace", models.CASCADE, related_name="+")
    type = models.CharField(max_length=50)
    key = models.TextField()
    body = models.TextField()  # As text, so that every attempt sends the same bytes
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["workspace", "type", "key"], name="one_event_a_key")]
        indexes = [models.Index(fields=["workspace", "type", "id"], name="events_by_type")]

    def __str__(self) -> str:
        return self.type

    @property
    def message_id(self) -> str:
        return f"msg_{self.id.hex}"

    @staticmethod
    def id_in(message_id: str) -> uuid.UUID | None:
        return uuid.UUID(message_id[4:]) if re.fullmatch("msg_[0-9a-f]{32}", message_id) else None


class Delivery(Tracked):
    """One event on its way to one webhook."""

    class Status(models.TextChoices):
        PENDING = "pending"
        DELIVERED = "delivered"
        FAILED = "failed"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    # No constraint, or a webhook deleted at the wrong moment would roll back the event's cause.
    webhook = models.ForeignKey(
        Webhook, models.CASCADE, related_name="deliveries", db_index=False, db_constraint=False
    )
    event = models.ForeignKey(Event, models.CASCADE, related_name="deliveries")
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING)
    failures = models.PositiveSmallIntegerField(default=0)  # Its place in the schedule
    # Null once it is settled. While it is leased this is when the lease ends, so a crash only delays it.
    next_attempt_at = models.DateTimeField(null=True, default=timezone.now)
    lease = models.UUIDField(null=True)
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    class Meta:
        verbose_name_plural = "deliveries"
        ordering = ["-created_at"]
        default_permissions = ("view", "change")
        indexes = [
            models.Index(fields=["webhook", "next_attempt_at"], name="deliveries_due"),
            models.Index(fields=["webhook", "-created_at", "-id"], name="deliveries_newest_first"),
            models.Index(fields=["webhook", "status", "-created_at", "-id"], name="deliveries_by_status"),
            models.Index(
                fields=["webhook", "lease"], name="deliveries_leased", condition=models.Q(lease__isnull=False)
            ),
        ]

    def __str__(self) -> str:
        return f"{self.event} to {self.webhook}"

    @property
    def is_imminent(self) -> bool:
        """An answer is about to come, so a page that shows it is worth refreshing."""
        soon = self.next_attempt_at and self.next_attempt_at < timezone.now() + timedelta(seconds=10)
        return self.webhook.enabled and bool(self.lease or soon)


class Attempt(models.Model):
    """Written before the request goes, so that one cut short by a crash is seen too."""

    delivery = models.ForeignKey(Delivery, models.CASCADE, related_name="attempts")
    at = models.DateTimeField(default=timezone.now)
    status_code = models.PositiveSmallIntegerField(null=True)
    error = models.TextField(blank=True)
    response = models.TextField(blank=True)
    ms = models.PositiveIntegerField(null=True)

    class Meta:
        ordering = ["pk"]
        default_permissions = ()

    def __str__(self) -> str:
        return self.error or (
            f"Answered {self.status_code}" if self.status_code else "Waiting for the answer"
        )
