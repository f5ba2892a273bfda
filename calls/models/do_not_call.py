from collections.abc import Iterable

from django.db import models
from django.db.models import Q

from flows.base.prepared import insert_rows


class DoNotCall(models.Model):
    """A number that is never rung. With no workspace, the entry binds the whole install."""

    class Source(models.TextChoices):
        CALL = "call", "Opted out on a call"
        API = "api", "API"
        STAFF = "staff", "Added by staff"
        IMPORT = "import", "Imported"

    workspace = models.ForeignKey("flows.Workspace", models.CASCADE, null=True, blank=True, related_name="+")
    phone = models.CharField(max_length=64, db_index=True)
    source = models.CharField(max_length=8, choices=Source)
    note = models.CharField(max_length=255, blank=True)
    call = models.ForeignKey("calls.Call", models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name = "do-not-call entry"
        verbose_name_plural = "do-not-call list"
        constraints = [
            models.UniqueConstraint(fields=["workspace", "phone"], name="barred_once_a_workspace"),
            models.UniqueConstraint(
                fields=["phone"], condition=Q(workspace=None), name="barred_once_for_all"
            ),
        ]

    def __str__(self) -> str:
        return self.phone

    @classmethod
    def binding(cls, workspace_id: int) -> "models.QuerySet[DoNotCall]":
        """The workspace's entries and the install's."""
        return cls.objects.filter(Q(workspace_id=workspace_id) | Q(workspace=None))

    @classmethod
    def bar(cls, workspace_id: int | None, phones: Iterable[str], source: str, note: str = "") -> int:
        """Gives how many are new. A number that is there already keeps the entry that first barred it."""
        like = cls(workspace_id=workspace_id, source=source, note=note[:255])
        return insert_rows(like, ["phone"], zip(phones), or_skip=True)
