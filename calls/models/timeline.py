"""What happened on a call. The four kinds of row share one order, by `number`."""

from django.db import models

from calls.models.calls import Call
from calls.models.unlisted import Unlisted
from flows.models.fields import DocumentField

DOUBTFUL = 0.7


def percent(chance: float | None) -> str:
    """Only what is certain reads as 100%."""
    if chance is None:
        return "–"
    return f"{100 if chance >= 1 else min(99, round(chance * 100))}%"


class Moment(Unlisted):
    number = models.PositiveIntegerField()
    at = models.DateTimeField()
    step = models.CharField(max_length=128)

    class Meta(Unlisted.Meta):
        abstract = True
        ordering = ["number"]


class Utterance(Moment):
    """A line of the transcript. The agent's holds only what was played."""

    class Speaker(models.TextChoices):
        AGENT = "agent"
        CALLER = "caller"
        STAFF = "staff"

    call = models.ForeignKey(Call, models.CASCADE, related_name="transcript")
    speaker = models.CharField(max_length=8, choices=Speaker)
    text = models.TextField()
    name = models.CharField(max_length=150, blank=True, db_default="", default="", help_text="Of staff.")
    cut = models.BooleanField(default=False, help_text="The caller interrupted it.")
    aside = models.BooleanField(default=False, help_text="Said over the agent, and it decided nothing.")
    passages = models.JSONField(default=list, help_text="The knowledge that it was written from.")
    timings = models.JSONField(default=dict, help_text="By voice, where the wait before it went, in ms.")
    cause = models.BigIntegerField(null=True)  # the inbox item that it answers


class Decision(Moment):
    """Why the call left `step` for `to`, or stayed."""

    class By(models.TextChoices):
        REQUEST = "request"
        RULE = "rule"
        AI = "ai", "AI"
        ALWAYS = "always"
        NEXT = "next"
        EVENT = "event"
        STAY = "stay"
        STAFF = "staff"

    class Flag(models.TextChoices):
        FAILED_SAFE = "failed_safe", "Failed safe"
        UNDER_FLOOR = "under_floor", "Under its floor"
        MISSING_FIELDS = "missing_fields", "Waiting for fields"
        UNCLEAR = "unclear", "Unclear answer"
        CHECKING = "checking", "Asked first"
        CONFIRMED = "confirmed", "The caller said yes"
        DENIED = "denied", "The caller said no"
        SCREENER = "screener", "Screener or hold"

    call = models.ForeignKey(Call, models.CASCADE, related_name="decisions")
    to = models.CharField(max_length=128, blank=True)
    by = models.CharField(max_length=8, choices=By)
    path = models.TextField(blank=True)
    request = models.CharField(max_length=16, blank=True)
    reason = models.TextField()
    confidence = models.FloatField()
    measured = models.BooleanField(null=True, help_text="False when the model rated itself.")
    model = models.TextField(blank=True)
    ms = models.PositiveIntegerField(default=0)
    flag = models.CharField(max_length=16, choices=Flag, blank=True)
    doubtful = models.BooleanField(default=False)
    alternatives = models.JSONField(default=list)
    collected = DocumentField(default=dict)
    answer = models.JSONField(null=True, help_text="How the caller's typed answer was read.")

    def __str__(self) -> str:
        return f"{self.step} → {self.to or 'stay'}"

    @property
    def lowest_confidence(self) -> float:
        """A rule is only as sure as the answer that it read."""
        return min(self.confidence, self.answer["confidence"]) if self.answer else self.confidence

    def is_doubtful(self) -> bool:
        worrying = (self.Flag.FAILED_SAFE, self.Flag.UNDER_FLOOR, self.Flag.UNCLEAR, self.Flag.DENIED)
        return self.flag in worrying or self.lowest_confidence < DOUBTFUL


class ToolCall(Moment):
    """Stored before the request is sent, so that it is never sent twice."""

    class Status(models.TextChoices):
        RUNNING = "running"
        OK = "ok", "OK"
        ERROR = "error"

    call = models.ForeignKey(Call, models.CASCADE, related_name="tool_calls")
    name = models.TextField()
    arguments = DocumentField(default=dict)
    status = models.CharField(max_length=8, choices=Status, default=Status.RUNNING)
    answer = DocumentField(null=True)
    error = models.TextField(blank=True)
    ms = models.PositiveIntegerField(default=0)


class Note(Moment):
    """An event, a fault, a brief, values that were worked out, a number barred, or what staff did."""

    class Kind(models.TextChoices):
        EVENT = "event"
        FAULT = "fault"
        BRIEF = "brief"
        SET = "set"
        BARRED = "barred"
        STAFF = "staff"

    call = models.ForeignKey(Call, models.CASCADE, related_name="notes")
    kind = models.CharField(max_length=8, choices=Kind)
    text = models.TextField()
    data = DocumentField(default=dict)
