import uuid

from django.conf import settings
from django.db import models

from flows.models.fields import DocumentField
from flows.models.tracked import Tracked


class CallerRound(Tracked):
    """Test callers, played against `version`: the draft as it stood when they began."""

    unseen = frozenset({"owner", "lease_until"})

    class Status(models.TextChoices):
        RUNNING = "running"
        DONE = "done"
        STOPPED = "stopped"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    workspace = models.ForeignKey("flows.Workspace", models.CASCADE, related_name="+")
    agent = models.ForeignKey("flows.Agent", models.CASCADE, related_name="caller_rounds")
    version = models.ForeignKey("flows.Version", models.CASCADE, related_name="+")
    persona = DocumentField(null=True, help_text="Whom an LLM plays. With none, callers try every path.")
    status = models.CharField(max_length=8, choices=Status, default=Status.RUNNING, db_index=True)
    why_stopped = models.TextField(blank=True)
    started_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)
    owner = models.CharField(max_length=32, blank=True)
    lease_until = models.DateTimeField(null=True)

    class Meta:
        verbose_name = "round of test callers"
        verbose_name_plural = "rounds of test callers"
        default_permissions = ("view", "add")
        ordering = ["-created_at"]
        constraints = [
            models.UniqueConstraint(
                fields=["agent"], condition=models.Q(status="running"), name="one_round_of_callers_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return f"Test callers {str(self.id)[:8]}"


class CallerRun(models.Model):
    """One caller. A made-up one has a target: a path or a step."""

    class Result(models.TextChoices):
        WAITING = "waiting"
        FINISHED = "finished"
        STUCK = "stuck"
        NOT_PLAYED = "not_played", "Not played"
        NO_CALLER = "no_caller"
        COVERED = "covered"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    round = models.ForeignKey(CallerRound, models.CASCADE, related_name="runs")
    number = models.PositiveIntegerField()
    target_kind = models.CharField(max_length=4, blank=True)
    target = models.TextField(blank=True)
    result = models.CharField(max_length=10, choices=Result, default=Result.WAITING)
    why = models.TextField(blank=True)
    stuck_at = models.TextField(blank=True)
    outcome = models.TextField(blank=True)
    goal_met = models.BooleanField(null=True)
    route = models.JSONField(default=list)
    paths = models.JSONField(default=list)
    misread = models.JSONField(default=list)
    story = models.JSONField(default=list)
    scenario = DocumentField(null=True)
    test = models.OneToOneField("review.AgentTest", models.SET_NULL, null=True, related_name="+")

    class Meta:
        verbose_name = "test caller"
        default_permissions = ()
        ordering = ["number"]

    def __str__(self) -> str:
        return f"Caller {self.number}"
