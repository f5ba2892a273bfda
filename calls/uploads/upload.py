"""An uploaded file and the work on it, which one process does at a time."""

import tempfile
import uuid
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Any, Self

from django.conf import settings
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import models
from django.db.models import Q
from django.utils import timezone

from calls.uploads import contact_file, stored_file
from calls.uploads.base import Unreadable
from flows.base import storage
from flows.base.leases import Lease, Leases
from flows.spec.limits import UNSTORABLE

LEASES = Leases(timedelta(seconds=20), "due_at", owner="owner")
# Up to this size, reading takes about a second, and the request does it.
SMALL_BYTES = 256 * 1024


class Superseded(Exception):
    """Another process has the work now, or the user has changed it."""


class Upload(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=255)
    size = models.PositiveIntegerField()  # of its text, unpacked
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    region = models.CharField(max_length=2, blank=True)
    sheet = models.TextField(blank=True)
    column = models.TextField(blank=True)  # the phone columns, with commas between, if the user chose
    percent = models.PositiveSmallIntegerField(default=0)
    counts = models.JSONField(default=dict)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    has_files = models.BooleanField(default=True)

    # When a process should next take up the work: null when there is none, and ahead while one has it.
    due_at = models.DateTimeField(null=True, default=timezone.now, db_index=True)
    owner = models.CharField(max_length=32, blank=True)
    tries = models.PositiveSmallIntegerField(default=0)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    def work(self) -> None:
        """Do all that is pending, from the start. Raises Unreadable or Superseded."""
        raise NotImplementedError

    def fail(self, message: str) -> None:
        self.rest(error=message)

    @classmethod
    def of(cls, file: UploadedFile, **fields: Any) -> Self:
        """Unsaved, with its file stored. Raises Unreadable for what can be refused at a glance."""
        upload = cls(name=UNSTORABLE.sub("", file.name or "")[:255], **fields)
        try:
            with tempfile.NamedTemporaryFile() as copy:
                copy.writelines(file.chunks())
                copy.flush()
                upload.size = contact_file.check(Path(copy.name))
            stored_file.store(upload.pk, file)
        except BaseException as error:
            with suppress(OSError):
                upload.remove_files()
            if isinstance(error, OSError):
                raise Unreadable(f"The server couldn't store the file: {error.strerror}.") from error
            raise
        return upload

    @property
    def folder(self) -> str:
        return f"uploads/{self.pk.hex}"

    @property
    def rejected_name(self) -> str:
        # Named for its writer, so that one who lost the lease can't spoil it.
        return f"{self.folder}/rejected-{self.owner}.csv"

    @property
    def is_small(self) -> bool:
        return self.size <= SMALL_BYTES

    def progress(self) -> dict[str, Any]:
        return {"done": not self.due_at, "percent": self.percent, "rows": sum(self.counts.values())}

    def forget(self) -> None:
        """Drop what is kept of the file's own words."""
        self.remove_files()
        self._row().update(has_files=False)

    def remove_files(self) -> None:
        storage.remove_folder(self.folder)
        stored_file.remove_copies(self.pk)

    def remove_original(self) -> None:
        default_storage.delete(stored_file.name_of(self.pk))

    def remove_own_files(self) -> None:
        """What this process wrote, once it has lost the work. The upload may have been erased meanwhile."""
        for name in list(storage.names_under(self.folder)):
            if self.owner and self.owner in name.rpartition("/")[2]:
                default_storage.delete(name)
        if not self._row(has_files=True).exists():
            self.remove_files()

    @property
    def lease(self) -> Lease:
        return LEASES.held(self._row(due_at__isnull=False), self.owner)

    def claim(self) -> bool:
        if won := LEASES.claim(self._row(due_at__isnull=False), tries=models.F("tries") + 1):
            self.refresh_from_db()
        return won is not None and self.owner == won.token

    def hold(self, **values: Any) -> None:
        if not self.lease.renew(**values):
            raise Superseded
        vars(self).update(values)

    def rest(self, **values: Any) -> None:
        self.hold(due_at=None, **values)

    def take_back(self, when: Q, **values: Any) -> bool:
        """Set new work, and stop whoever is on the old."""
        fresh = {"owner": "", "due_at": timezone.now(), "tries": 0, "percent": 0, "counts": {}, "error": ""}
        changed = self._row().filter(when).update(**fresh | values)
        self.refresh_from_db()
        return bool(changed)

    def _row(self, **filters: Any) -> models.QuerySet[Any]:
        return type(self)._default_manager.filter(pk=self.pk, **filters)


def remove_files(instance: Upload, **kwargs: Any) -> None:
    """A `post_delete` receiver."""
    instance.remove_files()
