from datetime import timedelta

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from calls.models.calls import Call

LAPSES_AFTER = timedelta(seconds=45)


class Takeover(models.Model):
    """A chat that is in the inbox now. It mirrors the chat's state, and goes when the take-over ends."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        CLAIMED = "claimed"

    class Reason(models.TextChoices):
        REQUEST = "request", "Asked for a person"
        STEP = "step", "Reached a transfer"
        STAFF = "staff", "Taken by staff"

    call = models.OneToOneField(Call, models.CASCADE, primary_key=True, related_name="takeover")
    workspace = models.ForeignKey("flows.Workspace", models.CASCADE, related_name="+")
    status = models.CharField(max_length=8, choices=Status)
    reason = models.CharField(max_length=8, choices=Reason)
    name = models.CharField(max_length=150, blank=True, help_text="Of the person who has it.")
    holder = models.CharField(max_length=200, blank=True)  # "user 3", or "key 7 Asha"
    until = models.DateTimeField(help_text="When the wait ends, or a claimed chat closes if nobody writes.")
    created_at = models.DateTimeField(auto_now_add=True)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        default_permissions = ("view", "change")

    def __str__(self) -> str:
        return f"Take-over of chat {str(self.pk)[:8]}"


class Presence(models.Model):
    """A member of staff's own switch, and when they last had a page open."""

    workspace = models.ForeignKey("flows.Workspace", models.CASCADE, related_name="+")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    available = models.BooleanField(default=False)
    seen_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["workspace", "user"], name="present_once")]

    def __str__(self) -> str:
        return f"Presence of {self.user}"

    @classmethod
    def of_the_available(cls) -> "models.QuerySet[Presence]":
        return cls.objects.filter(available=True, seen_at__gt=timezone.now() - LAPSES_AFTER)


class InboxRule(models.Model):
    class TakenBy(models.TextChoices):
        STAFF = "staff", "Staff who are available, in the inbox"
        HELP_DESK = "help_desk", "A help desk, through the API: chats wait though no staff are available"
        OWN_SYSTEM = "own_system", "Our own system: a transfer step ends the chat as transferred"

    workspace = models.OneToOneField("flows.Workspace", models.CASCADE, related_name="+")
    taken_by = models.CharField(
        "chats are taken over by", max_length=16, choices=TakenBy, default=TakenBy.STAFF
    )
    wait_seconds = models.PositiveIntegerField(
        "seconds to wait",
        default=120,
        validators=[MinValueValidator(5), MaxValueValidator(86_400)],
        help_text="If nobody has claimed a chat by then, the customer is told so.",
    )

    class Meta:
        verbose_name = verbose_name_plural = "inbox settings"
        default_permissions = ("view", "change")

    def __str__(self) -> str:
        return "Inbox settings"

    @classmethod
    def of(cls, workspace_id: int) -> "InboxRule":
        return cls.objects.filter(workspace=workspace_id).first() or cls(workspace_id=workspace_id)
