import time
from datetime import datetime
from typing import Any

from django.db import models, transaction
from django.db.models import Q
from django.db.models.signals import post_delete

from calls.campaigns import control, roster
from calls.campaigns.imports import marked
from calls.campaigns.models import Batch, Campaign, Contact, Lane
from calls.uploads.upload import Upload, remove_files
from flows.base.wiring import wired
from flows.models.tracked import Tracked

AT_ONCE = 300  # rows in one transaction


class ContactImport(Upload, Tracked):
    """A file's rows are stored in a batch that nothing sees, and confirming it flips one flag."""

    unseen = frozenset({"owner", "due_at", "tries"})

    class Status(models.TextChoices):
        READING = "reading", "Being read"
        PREVIEW = "preview", "Waits for you"
        FAILED = "failed", "Not read"
        ADDED = "added", "Added"
        DISCARDED = "discarded", "Discarded"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="imports")
    batch = models.OneToOneField(Batch, models.CASCADE, related_name="+")
    status = models.CharField(max_length=16, choices=Status, default=Status.READING)
    needs_confirming = models.BooleanField(default=True)
    names = models.JSONField(default=dict)  # the user's name for a column's key; "" leaves the column out
    found = models.JSONField(default=dict)  # the file's sheets and columns
    samples = models.JSONField(default=dict)

    class Meta:
        default_permissions = ()
        ordering = ["-created_at"]

    @property
    def is_open(self) -> bool:
        return self.status not in (self.Status.ADDED, self.Status.DISCARDED)

    @property
    def is_awaited(self) -> bool:
        return self.status == self.Status.READING and not self.needs_confirming

    @property
    def rejected(self) -> int:
        return sum(count for kind, count in self.counts.items() if kind != "ready")

    @property
    def again(self) -> int:
        """How many of the repeated rows staff may choose to ring again."""
        return self.found.get("again", 0) if self.status == self.Status.PREVIEW else 0

    @property
    def first_rejected(self) -> list[dict[str, Any]]:
        rows = [row for kind, rows in self.samples.items() if kind != "ready" for row in rows]
        return sorted(rows, key=lambda row: row["row"])

    @property
    def has_marks(self) -> bool:
        """Then it is worth confirming even with nobody to add."""
        return self.status == self.Status.PREVIEW and self.found.get("has_marks", False)

    @property
    def marked_name(self) -> str:
        return f"{self.folder}/marked-{self.owner}.txt"

    def work(self) -> None:
        self.empty()
        if self.status != self.Status.READING:
            self.forget()
            self.rest()
            return
        wired("read_contacts")(self)
        if self.needs_confirming:
            self.rest(status=self.Status.PREVIEW)
            return
        marked.stop_contacts(self.campaign_id, self.marked_name)
        try:
            with transaction.atomic():
                self.rest(status=self.Status.ADDED, found={})
                self._land()
        except control.Refused as error:
            self.fail(str(error))
        else:
            self.remove_original()

    def _land(self) -> None:
        roster.land(self.batch)
        control.finish_if_done(Campaign.locked(self.campaign_id))  # Its marks may have stopped the last ones.

    def empty(self) -> None:
        """Take out whatever an earlier reading left."""
        contacts = Contact.objects.filter(batch_id=self.batch_id, batch__landed=False)
        while some := list(contacts.values_list("pk", flat=True)[:AT_ONCE]):
            with transaction.atomic():
                self.hold()
                Contact.objects.filter(pk__in=some).only("pk").delete()
            time.sleep(0.01)  # SQLite has one writer, and live calls need their turn.
        with transaction.atomic():
            self.hold()
            Lane.objects.filter(batch_id=self.batch_id, batch__landed=False).delete()

    def forget(self) -> None:
        super().forget()
        self._row().update(found={}, samples={})

    def fail(self, message: str) -> None:
        self.empty()
        with transaction.atomic():
            status = self.status if self.status == self.Status.DISCARDED else self.Status.FAILED
            self.rest(status=status, error=message, counts={}, samples={})
            Batch.objects.filter(pk=self.batch_id).update(awaited=False)

    def confirm(self, reading: str) -> bool:
        """Land the rows, if they are still those of the reading that was previewed. Raises Refused."""
        previewed = self._row(status=self.Status.PREVIEW, owner=reading)
        if current := previewed.first():
            marked.stop_contacts(self.campaign_id, current.marked_name)
        with transaction.atomic():
            if not previewed.update(status=self.Status.ADDED, found={}):
                return False
            self._land()
        self.status = self.Status.ADDED
        self.remove_original()
        return True

    def confirm_with_repeats(self, reading: str) -> bool:
        """Read it again and land it, with the finished numbers that this preview offered."""
        shown_at = datetime.fromisoformat(self.found["read_at"])
        previewed = Q(status=self.Status.PREVIEW, owner=reading)
        with transaction.atomic():
            if changed := self.take_back(
                previewed, status=self.Status.READING, needs_confirming=False, samples={}
            ):
                Batch.objects.filter(pk=self.batch_id).update(awaited=True, again_before=shown_at)
        return changed

    def read_again(self, **choices: object) -> bool:
        """With other choices, it is previewed even if it came by the API."""
        return self._reopen(status=self.Status.READING, needs_confirming=True, **choices)

    def discard(self) -> bool:
        return self._reopen(status=self.Status.DISCARDED)

    @transaction.atomic
    def _reopen(self, **values: object) -> bool:
        is_open = ~Q(status__in=[self.Status.ADDED, self.Status.DISCARDED])
        if changed := self.take_back(is_open, samples={}, **values):
            Batch.objects.filter(pk=self.batch_id).update(awaited=False, again_before=None)
        return changed


post_delete.connect(remove_files, ContactImport)
