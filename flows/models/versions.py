import uuid
from functools import cached_property, lru_cache
from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone

from flows.models.fields import DocumentField
from flows.spec import Flow


class Version(models.Model):
    """A frozen flow. With no `number` it is a snapshot of the draft, for the playground, and isn't listed."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    agent = models.ForeignKey("flows.Agent", models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField(null=True)
    revision = models.PositiveIntegerField()
    document = DocumentField()
    # The agents that it holds as parts, as " slug:version", so that a part's holders can be found.
    copies = models.TextField(blank=True, default="", db_default="")
    note = models.CharField(max_length=500, blank=True)
    published_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["agent", "number"], name="one_version_a_number"),
            models.UniqueConstraint(
                fields=["agent", "revision", "copies"],
                condition=models.Q(number=None),
                name="one_snapshot_a_revision",
            ),
        ]

    def __str__(self) -> str:
        return f"Version {self.number}" if self.number else "Draft"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("A version never changes. Edit the draft, and publish it.")
        super().save(*args, **kwargs)

    @cached_property
    def flow(self) -> Flow:
        """Parsed once a process, however many calls run it, and again if an erasure has taken an example."""
        slot = _slot(self.id)
        document, flow = slot[0] if slot else (None, None)
        if flow is None or document != self.document:
            flow = Flow.model_validate(self.document)
            flow.warm_up(timezone.now().year)
            slot[:] = [(self.document, flow)]
        return flow

    @cached_property
    def is_the_draft(self) -> bool:
        """Also after a restore, or an edit that was undone, which count as revisions."""
        return self.agent.is_unchanged_since(self)

    @cached_property
    def titles(self) -> dict[str, str]:
        """What each step is called, by its id."""
        return {step.id: step.title or step.id for step in self.flow.by_id.values()}


@lru_cache(maxsize=256)
def _slot(version_id: uuid.UUID) -> list[tuple[Any, Flow]]:
    return []
