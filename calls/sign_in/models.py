from typing import Any, NamedTuple

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from flows.models import Workspace

IDLE_MINUTES = 8 * 60


class Rules(NamedTuple):
    needs_second_factor: bool
    idle_minutes: int


class SignInRule(models.Model):
    workspace = models.OneToOneField(Workspace, models.CASCADE, related_name="sign_in")
    needs_second_factor = models.BooleanField(
        "require a second factor",
        default=False,
        help_text="Members, and superusers, must set up an authenticator app before they see any page.",
    )
    idle_minutes = models.PositiveIntegerField(
        "log out after idle minutes",
        default=IDLE_MINUTES,
        validators=[MinValueValidator(5), MaxValueValidator(14 * 24 * 60)],
        help_text="A page that only refreshes itself counts as idle.",
    )

    class Meta:
        verbose_name = verbose_name_plural = "sign-in"
        default_permissions = ("view", "change")

    def __str__(self) -> str:
        return f"Sign-in for {self.workspace}"

    @staticmethod
    def of(user: Any) -> Rules:
        """One login opens all of their workspaces, so the strictest holds."""
        theirs = Workspace.objects.all() if user.is_superuser else user.workspaces.all()
        rows = theirs.order_by().values_list("sign_in__needs_second_factor", "sign_in__idle_minutes")
        minutes = min((idle or IDLE_MINUTES for _, idle in rows), default=IDLE_MINUTES)
        return Rules(any(needs for needs, _ in rows), minutes)


class GroupRole(models.Model):
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+")
    group = models.CharField(
        max_length=255, help_text="Just as your identity provider names it in its tokens."
    )
    roles = models.JSONField(default=list)

    class Meta:
        verbose_name = "sign-in group"
        ordering = ["group"]
        constraints = [
            models.UniqueConstraint(
                fields=["workspace", "group"],
                name="a_group_once",
                violation_error_message="This group is listed already.",
            )
        ]

    def __str__(self) -> str:
        return self.group
