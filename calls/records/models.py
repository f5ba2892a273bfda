from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from calls.models.unlisted import Unlisted
from flows.base.encryption import EncryptedField

DAYS = [MinValueValidator(1), MaxValueValidator(36_500)]


class AuditEntry(models.Model):
    """Names are copied in, so that an entry outlives whoever and whatever it is about."""

    class Action(models.TextChoices):
        ADDED = "added"
        CHANGED = "changed"
        DELETED = "deleted"
        PUBLISHED = "published"
        EXPORTED = "exported"
        LISTENED = "listened"
        READ = "read"
        ERASED = "erased"

    # With none, it is about the install, and only superusers see it.
    workspace = models.ForeignKey("flows.Workspace", models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField("when", default=timezone.now)
    actor = models.CharField("who", max_length=200)
    address = models.CharField(max_length=64, blank=True)
    action = models.CharField(max_length=16, choices=Action)
    kind = models.CharField(max_length=100, blank=True)
    subject = models.CharField("what", max_length=200, blank=True)
    subject_id = models.CharField("id", max_length=64, blank=True)
    detail = models.TextField(blank=True)
    log_entry = models.BigIntegerField(null=True, unique=True)  # Django's own note of the same change

    class Meta:
        verbose_name, verbose_name_plural = "audit entry", "audit log"
        default_permissions = ("view",)
        indexes = [models.Index(fields=["workspace", "-created_at"])]

    def __str__(self) -> str:
        return f"{self.actor} {self.action} {self.subject}"


class LoginAttempt(Unlisted):
    """Stored before the password is checked, and deleted if it was right."""

    username = models.CharField(max_length=64, db_index=True)  # a hash: people type passwords here by mistake
    address = models.CharField(max_length=64, db_index=True)
    created_at = models.DateTimeField(default=timezone.now)


class Retention(models.Model):
    workspace = models.OneToOneField("flows.Workspace", models.CASCADE, related_name="+")
    recording_days = models.PositiveIntegerField(
        "days to keep recordings",
        null=True,
        blank=True,
        validators=DAYS,
        help_text="Leave empty to keep each for as long as its call.",
    )
    call_days = models.PositiveIntegerField(
        "days to keep calls",
        null=True,
        blank=True,
        validators=DAYS,
        help_text="Then a call's words, numbers and data are erased for good, with the tests made from it "
        "and finished contacts' data. Its outcome and route stay in the reports. "
        "Leave empty to keep everything.",
    )

    class Meta:
        verbose_name = verbose_name_plural = "retention"
        default_permissions = ("view", "change")

    def __str__(self) -> str:
        return "Retention"


class Erasure(models.Model):
    """The receipt for erasing one person. It doesn't say who they were."""

    workspace = models.ForeignKey("flows.Workspace", models.CASCADE, related_name="+")
    reference = models.CharField(
        max_length=100,
        blank=True,
        help_text="Your own, such as a ticket's number. It is kept, so name nobody.",
    )
    calls = models.PositiveIntegerField(default=0, editable=False)
    contacts = models.PositiveIntegerField(default=0, editable=False)
    created_at = models.DateTimeField("when", auto_now_add=True)
    # Their number, calls and contacts, until all of it has gone.
    plan = EncryptedField(blank=True, editable=False, db_default="")

    class Meta:
        default_permissions = ("view", "add")

    def __str__(self) -> str:
        return self.reference or f"Erasure {self.pk}"


class ErasedCall(Unlisted):
    call = models.OneToOneField("calls.Call", models.CASCADE, primary_key=True, related_name="erased")
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)
