"""Changing a contact who is waiting. No change brings a retry forward."""

from typing import Any

from django.db import transaction
from rest_framework import serializers

from calls.campaigns import control, lanes, roster
from calls.campaigns.bodies import NewContactSerializer
from calls.campaigns.models import Campaign, Contact
from calls.phone.zones import with_zone_read, zones_of
from calls.uploads.numbers import read_number
from flows.models.sealed import mask_fault, seal, unseal, with_masks_undone


class ContactEditSerializer(NewContactSerializer):
    phone = serializers.CharField(required=False, help_text="It can't change: add another contact.")
    data = serializers.DictField(
        required=False, help_text="Laid over the contact's data. A null takes its key out."
    )


@transaction.atomic
def edit(contact: Contact, given: dict[str, Any]) -> Contact:
    campaign = Campaign.locked(contact.campaign_id)
    contact = Contact.objects.get(pk=contact.pk)
    if contact.status != Contact.Status.WAITING:
        raise control.Refused(
            f"Only a contact who is waiting can be changed, and this one is {contact.status}."
        )
    if not _is_its_number(given.get("phone", contact.phone), contact, campaign):
        raise serializers.ValidationError(
            {"phone": ["A contact keeps its number. Cancel it, and add another."]}
        )
    if "external_id" in given:
        _set_id(campaign, contact, given["external_id"] or "")
    if "data" in given:
        _set_data(campaign, contact, given["data"])
    if (start := given.get("not_before", contact.not_before)) != contact.not_before:
        is_untried = not contact.reason and not contact.rings
        waits = [start] if is_untried else [start, contact.due_at]
        contact.not_before, contact.due_at = start, max(filter(None, waits), default=None)
    contact.expires_at = given.get("expires_at", contact.expires_at)
    if contact.not_before and contact.expires_at and contact.expires_at <= contact.not_before:
        raise serializers.ValidationError({"expires_at": ["It must be after not_before."]})
    contact.save()
    if campaign.status == Campaign.Status.RUNNING:
        control.wake_dialer(campaign)
    return contact


def _set_id(campaign: Campaign, contact: Contact, external_id: str) -> None:
    holders = roster.alike(campaign, [roster.Entry(contact.phone, external_id=external_id)], "external_id")
    if external_id != contact.external_id and holders:
        raise serializers.ValidationError({"external_id": [f"Contact {holders[0].pk} has this external_id."]})
    contact.external_id = external_id


def _set_data(campaign: Campaign, contact: Contact, given: dict[str, Any]) -> None:
    changed = with_masks_undone(given, contact.data)
    data = {
        key: value
        for key, value in (unseal(contact.data) | changed).items()
        if changed.get(key, ...) is not None
    }
    flows = [version.flow for version in campaign.versions()]
    try:
        data = with_zone_read(contact.phone, data)
        if problem := mask_fault(changed, contact.data) or roster.data_problem(flows, data):
            raise ValueError(problem)
    except ValueError as error:
        raise serializers.ValidationError({"data": [str(error)]}) from None
    contact.data = seal(roster.read_for(flows, data), flows)
    roster.note_columns(campaign, data)
    if (zones := zones_of(contact.phone, data)) != contact.lane.zones:
        lanes.move([contact], batch_id=None, zone_names=" ".join(zones))


def _is_its_number(typed: str, contact: Contact, campaign: Campaign) -> bool:
    """A CRM sends its whole record again, with the number as it first spelled it."""
    try:
        return read_number(typed, campaign.region or None, in_use=False)[0] == contact.phone
    except ValueError:
        return typed == contact.phone
