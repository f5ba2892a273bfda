import secrets
import uuid
from datetime import timedelta
from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models, transaction
from django.utils import timezone

from flows.models.fields import DataField
from flows.models.sealed import to_store
from flows.models.tracked import Tracked

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
LIMITS = [MinValueValidator(1), MaxValueValidator(1_000_000)]


def new_key() -> str:
    return f"cpw_{secrets.token_urlsafe(18)}"


class WidgetKey(Tracked):
    """Public, and so stored as it is. All that it can do is to start a call with its agent."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    agent = models.ForeignKey("flows.Agent", models.CASCADE, related_name="widget_keys")
    key = models.CharField(max_length=32, unique=True, default=new_key, editable=False)
    origins = models.JSONField()
    visitor_limit = models.PositiveIntegerField(
        "calls an hour for each visitor", default=10, validators=LIMITS
    )
    daily_limit = models.PositiveIntegerField("calls a day", default=500, validators=LIMITS)
    data = DataField(default=dict)  # for each of its calls
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_permissions = ()
        ordering = ["created_at"]

    def __str__(self) -> str:
        return f"Widget key for {', '.join(self.origins)}"[:200]

    def save(self, **options: Any) -> None:
        version = self.agent.published
        self.data = to_store(self, version.flow if version else None)
        super().save(**options)

    @transaction.atomic
    def take_turn(self, visitor: str) -> float:
        """Count a call, and return 0; or, past a limit, the seconds to wait."""
        now = timezone.now()
        list(WidgetKey.objects.select_for_update(no_key=True).filter(pk=self.pk).values_list("pk"))
        self.starts.filter(at__lte=now - DAY).delete()
        for span, limit, whose in (
            (HOUR, self.visitor_limit, {"visitor": visitor}),
            (DAY, self.daily_limit, {}),
        ):
            recent = (
                self.starts.filter(at__gt=now - span, **whose).order_by("-at").values_list("at", flat=True)
            )
            for oldest in recent[limit - 1 : limit]:
                return (oldest + span - now).total_seconds()
        self.starts.create(visitor=visitor, at=now)
        return 0


class Start(models.Model):
    key = models.ForeignKey(WidgetKey, models.CASCADE, related_name="starts", db_index=False)
    visitor = models.CharField(max_length=64)  # a keyed hash of their address
    at = models.DateTimeField()

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["key", "at"], name="widget_starts")]

    def __str__(self) -> str:
        return str(self.at)
