"""Sealing the data that was stored before its agent marked a variable private."""

from typing import Any

from celery import shared_task
from django.db import transaction
from django.db.models.signals import post_save
from django.dispatch import receiver

from calls.campaigns.models import Campaign, Contact
from calls.lifecycle.chunks import in_turns
from flows.base.jobs import nudge
from flows.models import Version
from flows.models.sealed import seal, unseal
from flows.spec.names import SENT

AT_ONCE = 200


@receiver(post_save, sender=Version)
def published(sender: Any, instance: Version, created: bool, raw: bool, **_: Any) -> None:
    if created and not raw and instance.number and (names := _private_data(instance)):
        before = instance.agent.published
        if not before or not names <= _private_data(before):
            nudge(seal_contacts, str(instance.pk))


@shared_task
def seal_contacts(version_id: str) -> None:
    version = Version.objects.filter(pk=version_id).first()
    with transaction.atomic():
        for rows in (version.agent.numbers, version.agent.widget_keys) if version else ():
            for row in rows.select_for_update():
                row.save(update_fields=["data"])
    for campaign in Campaign.objects.filter(agent=version.agent_id) if version else ():
        flows = [each.flow for each in (version, *campaign.versions()) if each]
        for some in in_turns(list(campaign.contacts.values_list("pk", flat=True)), AT_ONCE):
            # Under their locks, so that data which has just been erased doesn't come back.
            with transaction.atomic():
                for pk, data in (
                    Contact.objects.filter(pk__in=some).select_for_update().values_list("pk", "data")
                ):
                    if (sealed := seal(unseal(data), flows)) != data and sealed != unseal(data):
                        Contact.objects.filter(pk=pk).update(data=sealed)


def _private_data(version: Version) -> set[str]:
    return {name for name in version.flow.private_names if name.startswith(SENT)}
