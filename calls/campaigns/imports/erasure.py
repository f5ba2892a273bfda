"""An import keeps some of its file for a while, so erasure and retention have to reach it."""

import re
from datetime import datetime

from django.db import transaction

from calls.campaigns.imports.models import ContactImport
from flows.base import storage

Status = ContactImport.Status
# Whatever its prefix, every spelling of a number ends in these.
LAST_DIGITS = 7


def forget(workspace_id: int, phone: str) -> None:
    """Drop what imports keep of this number. It reads files, so it waits for the caller's commit."""

    def search() -> None:
        for upload in _kept(workspace_id):
            if _may_hold(upload, phone):
                _drop(upload)

    transaction.on_commit(search)


def expire(workspace_id: int, before: datetime) -> None:
    for upload in _kept(workspace_id):
        if upload.created_at < before:
            _drop(upload)


def _kept(workspace_id: int) -> list[ContactImport]:
    uploads = ContactImport.objects.filter(campaign__workspace_id=workspace_id, has_files=True)
    return list(uploads.filter(due_at=None))


def _may_hold(upload: ContactImport, phone: str) -> bool:
    # A file that failed is kept whole, and nothing is known of its rows.
    if upload.status == Status.FAILED or phone in str(upload.samples):
        return True
    batches = upload.campaign.contacts.filter(phone=phone).values_list("batch", flat=True)
    if upload.status == Status.PREVIEW and upload.batch_id in batches:
        return True
    spelt = re.compile(r"\W{0,3}".join(phone[-LAST_DIGITS:]))
    try:
        with storage.to_read(upload.rejected_name) as path, path.open(encoding="utf-8") as rows:
            return any(map(spelt.search, rows))
    except FileNotFoundError:
        return False


def _drop(upload: ContactImport) -> None:
    upload.discard()  # If it hasn't landed. The sweep then takes its rows out.
    upload.forget()
