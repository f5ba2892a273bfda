import uuid
from typing import ClassVar

from django.db import models

from calls.models.unlisted import Unlisted
from flows.base.encryption import EncryptedField
from flows.models.fields import DataField, DocumentField
from flows.models.tracked import Tracked, TrackedQuerySet


class CallManager(models.Manager["Call"]):
    def get_queryset(self) -> "models.QuerySet[Call]":
        # Only the call's own loop needs its state, and reading it means decrypting it.
        return TrackedQuerySet(self.model, using=self._db).defer("state")


class Call(Tracked):
    """A phone call, a browser call or a chat. Make one with `calls.lifecycle.transitions.create_call`."""

    class Channel(models.TextChoices):
        CHAT = "chat"
        WEB = "web"
        PHONE = "phone"

    class Direction(models.TextChoices):
        INBOUND = "inbound"
        OUTBOUND = "outbound"

    class Status(models.TextChoices):
        QUEUED = "queued"
        RINGING = "ringing"
        LIVE = "live"
        ENDED = "ended"

    class Purpose(models.TextChoices):
        REAL = "real"
        PLAYGROUND = "playground"
        REHEARSAL = "rehearsal"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    workspace = models.ForeignKey("flows.Workspace", models.PROTECT, related_name="calls")
    agent = models.ForeignKey("flows.Agent", models.PROTECT, related_name="calls")
    version = models.ForeignKey("flows.Version", models.PROTECT, related_name="calls")
    purpose = models.CharField(max_length=16, choices=Purpose, default=Purpose.REAL)
    channel = models.CharField(max_length=8, choices=Channel)
    direction = models.CharField(max_length=8, choices=Direction)
    from_number = models.CharField("from", max_length=64, blank=True)
    to_number = models.CharField("to", max_length=64, blank=True)
    external_id = models.CharField(max_length=255, blank=True, db_index=True)
    data = DataField(default=dict)
    # Plain ids, because campaigns are built on calls and not the other way round.
    campaign_id = models.UUIDField(null=True, blank=True, db_index=True)
    contact_id = models.BigIntegerField(null=True, blank=True, db_index=True)
    attempt = models.PositiveIntegerField(default=1)

    status = models.CharField(max_length=8, choices=Status, default=Status.QUEUED)
    step = models.CharField(max_length=128, blank=True)
    language = models.CharField(max_length=32, blank=True)
    outcome = models.CharField(max_length=64, blank=True)
    collected_fields = DocumentField(default=dict)
    opted_out = models.BooleanField(default=False)
    # The person's number, while they are asked whether they meant to opt out. Nobody dials it meanwhile.
    may_opt_out = models.CharField(max_length=64, blank=True, db_default="", default="", editable=False)
    transferred_to = models.CharField(max_length=64, blank=True)
    ended_by = models.CharField(max_length=150, blank=True, db_default="", default="", editable=False)
    lowest_confidence = models.FloatField(null=True, blank=True)
    doubts = models.PositiveIntegerField("doubtful decisions", default=0)
    input_tokens = models.PositiveBigIntegerField(default=0)
    output_tokens = models.PositiveBigIntegerField(default=0)
    draft_hits = models.PositiveIntegerField(default=0)
    draft_misses = models.PositiveIntegerField(default=0)
    draft_tokens = models.PositiveBigIntegerField(
        default=0, help_text="Spent on unused drafts; partly estimated."
    )
    recording = models.FileField(upload_to="recordings/%Y/%m/", blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    started_at = models.DateTimeField(null=True, blank=True)
    ended_at = models.DateTimeField(null=True, blank=True)

    # What another process needs to carry the call on. The state is encrypted for its secret digits.
    state = EncryptedField(blank=True, editable=False)
    inputs_taken = models.PositiveIntegerField(default=0, editable=False)
    owner = models.CharField(max_length=32, blank=True, editable=False)
    lease_until = models.DateTimeField(null=True, editable=False)
    wake_at = models.DateTimeField(null=True, editable=False)

    objects: ClassVar[CallManager] = CallManager()
    unseen = frozenset({"owner", "lease_until", "wake_at"})

    class Meta:
        indexes = [
            models.Index(fields=["-created_at"], name="calls_newest_first"),
            models.Index(fields=["workspace", "-created_at"]),
            models.Index(fields=["workspace", "updated_at"], name="calls_by_change"),
            models.Index(fields=["agent", "-created_at"]),
            models.Index(fields=["status", "wake_at"]),
            models.Index(fields=["to_number", "-created_at"]),
            models.Index(fields=["from_number"], name="calls_by_caller"),
            models.Index(
                fields=["may_opt_out"], condition=models.Q(may_opt_out__gt=""), name="opt_outs_in_doubt"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.get_channel_display()} call {str(self.id)[:8]}"

    @property
    def person(self) -> str:
        """The number of whoever the agent talks to."""
        return self.to_number if self.direction == self.Direction.OUTBOUND else self.from_number

    @property
    def has_ended(self) -> bool:
        return self.status == self.Status.ENDED


class CallInput(Unlisted):
    """One input, in the order that the engine took it, with secret digits masked."""

    call = models.ForeignKey(Call, models.CASCADE, related_name="inputs")
    number = models.PositiveIntegerField()
    body = DocumentField()

    class Meta(Unlisted.Meta):
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["call", "number"], name="one_input_a_number")]


class InboxItem(Unlisted):
    """An input from outside the call's own process. Whoever holds the call's lease takes it."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        TAKEN = "taken"
        ANSWERED = "answered"  # all that it set off is over
        TOO_LATE = "too_late"

    call = models.ForeignKey(Call, models.CASCADE, related_name="inbox")
    # Encrypted, and wiped once taken: a message may be secret digits.
    body = EncryptedField(blank=True)
    status = models.CharField(max_length=8, choices=Status, default=Status.WAITING, db_index=True)
    receipt = models.CharField(max_length=8, blank=True)
    # The sender's own id for a message, so that one sent again is stored once.
    message_id = models.CharField(max_length=64, blank=True, db_default="")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta(Unlisted.Meta):
        ordering = ["pk"]
