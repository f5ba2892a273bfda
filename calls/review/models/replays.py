import uuid

from django.conf import settings
from django.db import models

from calls.models.unlisted import Unlisted
from flows.models.tracked import Tracked


class Replay(Tracked):
    """Past calls, run against `version`: the draft as it stood when the replay began."""

    unseen = frozenset({"owner", "lease_until"})

    class Status(models.TextChoices):
        RUNNING = "running"
        DONE = "done"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    workspace = models.ForeignKey("flows.Workspace", models.CASCADE, related_name="+")
    agent = models.ForeignKey("flows.Agent", models.CASCADE, related_name="replays")
    version = models.ForeignKey("flows.Version", models.CASCADE, related_name="+")
    status = models.CharField(max_length=8, choices=Status, default=Status.RUNNING, db_index=True)
    started_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)
    owner = models.CharField(max_length=32, blank=True)
    lease_until = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ("view", "add")
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return f"Replay {str(self.id)[:8]}"

    def tally(self) -> dict[str, int]:
        """How many calls have each result, and the sums of them."""
        counts = {
            result: models.Count("pk", filter=models.Q(result=result))
            for result in ReplayedCall.Result.values
        }
        found = self.rows.aggregate(
            **counts, calls=models.Count("pk"), model_requests=models.Sum("asked", default=0)
        )
        return found | {"done": found["calls"] - found["waiting"]}


class ReplayedCall(Unlisted):
    class Result(models.TextChoices):
        WAITING = "waiting"
        SAME = "same"
        CHANGED = "changed"
        SKIPPED = "skipped"

    replay = models.ForeignKey(Replay, models.CASCADE, related_name="rows")
    call = models.ForeignKey("calls.Call", models.CASCADE, related_name="+")
    result = models.CharField(max_length=8, choices=Result, default=Result.WAITING)
    asked = models.PositiveIntegerField(default=0)
    turn = models.PositiveIntegerField(null=True)
    words = models.TextField(blank=True)
    was = models.JSONField(null=True)
    now = models.JSONField(null=True)
    reason = models.TextField(blank=True, help_text="Why it was skipped.")

    class Meta(Unlisted.Meta):
        ordering = ["pk"]
