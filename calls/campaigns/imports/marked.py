"""A file's Do Not Call marks also stop the contacts that the campaign already has with those numbers."""

import time
from collections.abc import Iterable
from typing import Any

from django.core.files.storage import default_storage
from django.db import transaction

from calls.campaigns import control
from calls.campaigns.models import Campaign, Contact
from calls.lifecycle.chunks import in_parts
from flows.base import storage

AT_ONCE = 100  # numbers in one transaction


def keep(name: str, phones: Iterable[str]) -> None:
    """Until the file lands, since a preview changes nothing."""
    with storage.to_write(name) as path, path.open("w") as file:
        file.writelines(f"{phone}\n" for phone in phones)


def stop_contacts(campaign_id: Any, name: str) -> None:
    """Just before the landing, in short transactions. After a crash, too many stopped is the safe side."""
    if not default_storage.exists(name):
        return
    unfinished = Contact.objects.landed().filter(campaign=campaign_id).exclude(status=Contact.Status.FINISHED)
    with storage.to_read(name) as path, path.open() as file:
        for phones in in_parts(map(str.strip, file), AT_ONCE):
            if not (found := unfinished.filter(phone__in=phones)).exists():
                continue
            with transaction.atomic():
                campaign, reason = Campaign.locked(campaign_id), Contact.Reason.DO_NOT_CALL
                control.finish(campaign, found.filter(status=Contact.Status.WAITING), reason)
                found.filter(status=Contact.Status.CALLING).update(reason=reason)  # They end with their call.
            time.sleep(0.01)  # SQLite has one writer, and live calls need their turn.
