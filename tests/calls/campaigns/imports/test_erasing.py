from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.utils import timezone

from calls.campaigns.imports import erasure
from calls.campaigns.imports.intake import receive
from tests.calls.campaigns.imports.uploader import file, many

# The last row is rejected, and too far down to be a sample.
CONTENT = many(20) + "".join(f"981111111{n},\n" for n in range(9)) + "98765-432 10,\n"


@pytest.mark.parametrize(
    ("phone", "previewed", "status", "kept"),
    [
        ("+919876543210", False, "added", False),
        ("+919800000001", False, "added", False),
        ("+919123456780", False, "added", True),
        ("+919800000020", True, "discarded", False),
        ("+919123456780", True, "preview", True),
    ],
)
def test_erasure_drops_what_names_the_number(
    campaign, django_capture_on_commit_callbacks, phone, previewed, status, kept
):
    upload = receive(campaign, file(CONTENT), needs_confirming=previewed)
    with django_capture_on_commit_callbacks(execute=True):
        erasure.forget(campaign.workspace_id, phone)
    upload.refresh_from_db()
    assert (upload.status, default_storage.exists(upload.folder), bool(upload.samples)) == (
        status,
        kept,
        kept,
    )


def test_retention_drops_old_files_and_keeps_the_contacts(campaign):
    upload = receive(campaign, file(CONTENT), needs_confirming=False)
    erasure.expire(campaign.workspace_id, timezone.now() - timedelta(days=1))
    assert default_storage.exists(upload.folder)
    erasure.expire(campaign.workspace_id, timezone.now())
    assert (default_storage.exists(upload.folder), campaign.contacts.landed().count()) == (False, 20)
