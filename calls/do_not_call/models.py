from django.db import models, transaction
from django.db.models.signals import post_delete

from calls.lifecycle.chunks import in_parts
from calls.models import DoNotCall
from calls.uploads import phone_columns, rejected, stored_file
from calls.uploads.base import Unreadable
from calls.uploads.contact_file import open_contacts
from calls.uploads.upload import Upload, remove_files

AT_ONCE = 400  # rows in one transaction


class Removal(models.Model):
    """A number was taken off the list: the entry as it stood, and who did it, and why."""

    workspace = models.ForeignKey("flows.Workspace", models.CASCADE, null=True, related_name="+")
    phone = models.CharField(max_length=64, db_index=True)
    source = models.CharField("had come from", max_length=8, choices=DoNotCall.Source)
    note = models.CharField(max_length=255, blank=True)
    added_at = models.DateTimeField("added")
    by = models.CharField("removed by", max_length=255)
    reason = models.CharField(max_length=255)
    created_at = models.DateTimeField("removed", auto_now_add=True)

    class Meta:
        default_permissions = ()
        ordering = ["-created_at"]
        verbose_name = "removed number"

    def __str__(self) -> str:
        return self.phone


class ListImport(Upload):
    """Numbers are barred as they are read: after a fault, too many barred is the safe side."""

    workspace = models.ForeignKey("flows.Workspace", models.CASCADE, null=True, related_name="+")
    note = models.CharField(max_length=255, blank=True)
    columns = models.JSONField(default=list)  # the headings of those that were read

    class Meta:
        default_permissions = ()

    def work(self) -> None:
        counts = dict.fromkeys(("added", "known", "invalid"), 0)
        with stored_file.in_clear(self.pk) as path, open_contacts(path, self.sheet) as contacts:
            columns = phone_columns.to_bar(contacts.layout, self.region or None, self.column)
            self.hold(columns=[column.title for column in columns])
            rows = contacts.rows_to_bar(self.region or None, self.column)
            with rejected.writer(self.rejected_name, contacts) as reject:
                for some in in_parts(rows, AT_ONCE):
                    for row in some:
                        if row.reason:
                            counts["invalid"] += 1
                            reject(row, row.reason)
                    phones = [phone for row in some for phone in row.to_bar]
                    self._bar(phones, counts, contacts.percent(some[-1]))
        if not any(counts.values()):
            raise Unreadable("This file has a header, and no rows under it.")
        self.rest(percent=100)
        self.remove_original()

    @transaction.atomic
    def _bar(self, phones: list[str], counts: dict[str, int], percent: int) -> None:
        note = f"{self.name}: {self.note}" if self.note else self.name
        added = DoNotCall.bar(self.workspace_id, phones, DoNotCall.Source.IMPORT, note)
        counts["added"] += added
        counts["known"] += len(phones) - added
        self.hold(counts=counts, percent=percent)


post_delete.connect(remove_files, ListImport)
