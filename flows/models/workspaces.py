from typing import Any
from zoneinfo import ZoneInfo

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models


def validate_timezone(name: str) -> None:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValidationError("That isn't a time zone. Use a name like Asia/Kolkata.") from None


class Workspace(models.Model):
    name = models.CharField(max_length=100, unique=True)
    members = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True, related_name="workspaces")
    sop = models.JSONField("SOP", default=dict, blank=True)
    timezone = models.CharField(
        "time zone",
        max_length=64,
        blank=True,
        validators=[validate_timezone],
        help_text="Such as Asia/Kolkata. Leave empty for the install's.",
    )
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def default(cls) -> "Workspace":
        return cls.objects.first() or cls.objects.get_or_create(name="Default")[0]

    @classmethod
    def for_user(cls, user: Any) -> "models.QuerySet[Workspace]":
        """The workspaces that this member of staff may see."""
        if not (user.is_active and user.is_staff):
            return cls.objects.none()
        return cls.objects.all() if user.is_superuser else cls.objects.filter(members=user)

    @property
    def zone(self) -> str:
        return self.timezone or settings.TIME_ZONE


class Sop(Workspace):
    """A workspace seen as its SOP, which has a page and permissions of its own."""

    class Meta:
        proxy = True
        verbose_name = verbose_name_plural = "SOP"
        default_permissions = ("view", "change")

    def __str__(self) -> str:
        return f"SOP of {self.name}" if Workspace.objects.count() > 1 else "Standard operating procedure"
