import uuid
from typing import ClassVar

from django.db import models
from django.db.models.functions import Lower

from flows.models.in_use import NamedByFlows
from flows.models.tracked import Tracked, TrackedQuerySet
from flows.spec import Flow


class KnowledgeBase(NamedByFlows, Tracked):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    workspace = models.ForeignKey("flows.Workspace", models.CASCADE, related_name="knowledge_bases")
    name = models.CharField(max_length=128, help_text="A flow or a step lists this name under “knowledge”.")
    description = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(
                "workspace",
                Lower("name"),
                name="one_base_a_name",
                violation_error_message="There is already a knowledge base with this name.",
            )
        ]

    def __str__(self) -> str:
        return self.name

    def is_called(self, name: str) -> bool:
        return self.name.casefold() == name.strip().casefold()

    def is_named_by(self, flow: Flow) -> bool:
        of_steps = (name for step in flow.steps for name in getattr(step, "knowledge", ()))
        return any(map(self.is_called, (*flow.knowledge, *of_steps)))


class DocumentManager(models.Manager["Document"]):
    def get_queryset(self) -> "models.QuerySet[Document]":
        return TrackedQuerySet(self.model, using=self._db).defer("texts")


class Document(Tracked):
    """A file's text. The file itself isn't kept, so workers need no shared disk."""

    unseen = frozenset({"lease", "lease_until", "stalls"})

    class Status(models.TextChoices):
        QUEUED = "queued"
        INDEXING = "indexing"
        READY = "ready"
        FAILED = "failed"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    base = models.ForeignKey(KnowledgeBase, models.CASCADE, related_name="documents")
    name = models.CharField(max_length=255)
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED, db_index=True)
    error = models.TextField(blank=True)
    texts = models.JSONField(default=list)  # Its passages, until they all have rows
    passage_count = models.PositiveIntegerField()
    indexed_count = models.PositiveIntegerField(default=0)
    lease = models.UUIDField(null=True)
    lease_until = models.DateTimeField(null=True)
    stalls = models.PositiveSmallIntegerField(default=0)  # Claims since it last got any further
    created_at = models.DateTimeField(auto_now_add=True)

    objects: ClassVar[DocumentManager] = DocumentManager()

    class Meta:
        ordering = ["name", "created_at"]
        base_manager_name = "objects"
        default_permissions = ()

    def __str__(self) -> str:
        return self.name

    @property
    def progress(self) -> int:
        """Per cent."""
        return 100 * self.indexed_count // self.passage_count

    @property
    def is_waiting(self) -> bool:
        return self.status in (self.Status.QUEUED, self.Status.INDEXING)


class Passage(models.Model):
    # Deleting a document leaves these to `indexer.clear_orphans`: there may be thousands.
    document = models.ForeignKey(
        Document, models.DO_NOTHING, related_name="passages", db_index=False, db_constraint=False
    )
    position = models.PositiveIntegerField()
    text = models.TextField()
    vector = models.BinaryField()  # Little-endian float16
    terms = models.BinaryField()  # See index.term_codes

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["document", "position"], name="one_passage_a_place")]

    def __str__(self) -> str:
        return self.text
