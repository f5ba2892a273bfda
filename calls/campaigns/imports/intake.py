from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from calls.campaigns import roster
from calls.campaigns.imports.models import ContactImport
from calls.campaigns.models import Batch, Campaign
from calls.uploads import work


def receive(campaign: Campaign, file: UploadedFile, **fields: Any) -> ContactImport:
    """Store the file and begin to read it. Raises Unreadable or Refused."""
    roster.check_open(campaign)
    upload = ContactImport.of(file, campaign=campaign, **{"region": campaign.region} | fields)
    with transaction.atomic():
        upload.batch = Batch.objects.create(campaign=campaign, awaited=upload.is_awaited)
        upload.save()
    work.begin(upload)
    return upload
