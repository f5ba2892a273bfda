import hashlib
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Q

from calls.models import Call
from calls.models.unlisted import Unlisted
from flows.models import Agent
from flows.models.tracked import Tracked
from flows.spec.letters import comparable

WAITING = Q(reviewed_at=None)


class Review(Tracked):
    """A decision that waits in the queue, or has been looked at.

    It repeats what it needs of the decision and the call, so that neither the queue nor the figures read
    those far larger tables.
    """

    class Why(models.TextChoices):
        FAILED_SAFE = "failed_safe", "Failed safe"
        UNCLEAR = "unclear", "Unclear answer"
        DENIED = "denied", "No to a check"
        NEAR_TIE = "near_tie", "Near tie"
        LOW_CONFIDENCE = "low_confidence", "Low confidence"
        REPEATED_STAY = "repeated_stay", "Repeated stay"

    decision = models.OneToOneField("calls.Decision", models.CASCADE, primary_key=True, related_name="review")
    workspace = models.ForeignKey("flows.Workspace", models.CASCADE, related_name="+")
    agent = models.ForeignKey("flows.Agent", models.CASCADE, related_name="reviews")
    call = models.ForeignKey(Call, models.CASCADE, related_name="reviews")
    purpose = models.CharField(max_length=16, choices=Call.Purpose)
    why = models.CharField(max_length=16, choices=Why, blank=True)
    sampled = models.BooleanField(default=False, help_text="Drawn at random, doubtful or not.")
    confidence = models.FloatField(null=True, help_text="Empty when no model gave one.")
    pick = models.TextField(blank=True, help_text="The AI path that the model picked, taken or not.")

    reviewed_at = models.DateTimeField(null=True)
    reviewer = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    to = models.CharField(max_length=128, blank=True, help_text="Where the call should have gone.")
    right = models.BooleanField(null=True, help_text="The call went there.")
    model_right = models.BooleanField(null=True, help_text="The model's pick led there, whatever its floor.")

    class Meta:
        default_permissions = ("view", "change")
        indexes = [
            models.Index(
                fields=["purpose", "-decision", "workspace", "agent", "why", "sampled"],
                condition=WAITING,
                name="review_queue",
            ),
            models.Index(fields=["agent", "-reviewed_at"], condition=~WAITING, name="review_done"),
        ]

    def __str__(self) -> str:
        return f"Review of decision {self.pk}"


class Example(Unlisted):
    """A caller's words that were copied into the draft, so that erasing the call can take them out again."""

    agent = models.ForeignKey("flows.Agent", models.CASCADE, related_name="+")
    call = models.ForeignKey(Call, models.CASCADE, related_name="+")
    decision = models.OneToOneField("calls.Decision", models.SET_NULL, null=True, related_name="+")
    path = models.TextField()
    text = models.TextField()
    erased_at = models.DateTimeField(null=True, help_text="The row goes once no reason quotes the words.")


class ErasedExample(Unlisted):
    """A hash of an example that was erased, by which a draft refuses it. It doesn't say whose it was."""

    workspace = models.ForeignKey("flows.Workspace", models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64)
    # Any agent's path of this id: one that was imported from another keeps its ids.
    path = models.TextField()
    # And every path of this agent, but those where its author had written the same.
    agent = models.ForeignKey(Agent, models.SET_NULL, null=True, related_name="+")
    authored = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"Erased example {self.pk}"

    @staticmethod
    def digest_of(text: str) -> str:
        return hashlib.sha256(comparable(text).encode(errors="replace")).hexdigest()

    def bars(self, agent: Agent, path_id: Any) -> bool:
        return path_id == self.path or (agent.pk == self.agent_id and path_id not in self.authored)
