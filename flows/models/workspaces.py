from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models

from flows.spec.values import find_zone


def validate_timezone(name: str) -> None:
    if not find_zone(name):
        raise ValidationError("That isn't a time zone. Use a name like Asia/Kolkata.")


class Workspace(models.Model):
    name = models.CharField(max_length=100, unique=True)
    members = models.ManyToManyField(
        settings.AUTH_USER_MODEL, through="Membership", blank=True, related_name="workspaces"
    )
    is_demo = models.BooleanField(default=False, editable=False)
    sop = models.JSONField("SOP", default=dict, blank=True)
    timezone = models.CharField(
        "time zone",
        max_length=64,
        blank=True,
        validators=[validate_timezone],
        help_text="Such as Asia/Kolkata. Leave empty for the install's.",
    )
    created_at = models.DateTimeField(auto_now_add=True)
    # When the backup that it was restored from was made, until an admin releases it.
    restored_from = models.DateTimeField(null=True, editable=False)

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
        if user.is_superuser:
            return cls.objects.all()
        return cls.objects.filter(pk__in=[held.workspace_id for held in Membership.in_force(user)])

    @staticmethod
    def id_of(row: Any) -> int | None:
        """The workspace that a row of any model belongs to, itself or through its parent."""
        if isinstance(row, Workspace):
            return row.pk
        if hasattr(row, "workspace_id") or not isinstance(row, models.Model):
            return getattr(row, "workspace_id", None)
        for field in row._meta.concrete_fields:
            parent: Any = field.related_model
            if field.many_to_one and not field.null and hasattr(parent, "workspace_id"):
                owners = parent._default_manager.filter(pk=getattr(row, field.attname))
                return owners.values_list("workspace_id", flat=True).first()
        return None

    @property
    def zone(self) -> str:
        return self.timezone or settings.TIME_ZONE


class Membership(models.Model):
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    roles = models.JSONField(default=list, blank=True)  # names from flows.web.roles

    class Meta:
        verbose_name = "member"
        constraints = [models.UniqueConstraint(fields=["workspace", "user"], name="a_member_once")]

    def __str__(self) -> str:
        return str(self.user)

    @classmethod
    def in_force(cls, user: Any) -> list["Membership"]:
        """The membership of the workspace that the user is working in, and others with the same roles.

        Django's permissions don't say where they hold. So a request sees only workspaces in which the same
        ones do, and no page can carry a role from one workspace into another.
        """
        if not hasattr(user, "memberships_in_force"):
            held = list(cls.objects.filter(user=user).order_by("workspace"))
            chosen = [one for one in held if one.workspace_id == getattr(user, "working_in", None)] or held
            user.memberships_in_force = [one for one in held if set(one.roles) == set(chosen[0].roles)]
        return user.memberships_in_force


class Sop(Workspace):
    """A workspace seen as its SOP, which has a page and permissions of its own."""

    class Meta:
        proxy = True
        verbose_name = verbose_name_plural = "SOP"
        default_permissions = ("view", "change")

    def __str__(self) -> str:
        return f"SOP of {self.name}" if Workspace.objects.count() > 1 else "Standard operating procedure"
