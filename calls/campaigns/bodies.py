"""Contacts as clients send them, and the answers that only the API gives."""

from typing import Any

from rest_framework import serializers

from calls.campaigns import roster
from calls.campaigns.models import Campaign, Contact
from calls.campaigns.serializers import within_reason
from calls.phone.zones import with_zone_read
from calls.uploads.numbers import read_number
from flows.spec.flow import Flow

MOST_CONTACTS = 10_000  # in one request


class NewContactSerializer(serializers.Serializer):
    phone = serializers.CharField(max_length=64, help_text="A national number takes the campaign's region.")
    data = serializers.DictField(required=False, allow_null=True)  # type: ignore[assignment]
    external_id = serializers.CharField(max_length=255, required=False, allow_blank=True, allow_null=True)
    not_before = serializers.DateTimeField(required=False, allow_null=True, validators=[within_reason])
    expires_at = serializers.DateTimeField(required=False, allow_null=True, validators=[within_reason])


class NewContactsSerializer(serializers.Serializer):
    contacts = NewContactSerializer(many=True, max_length=MOST_CONTACTS)  # type: ignore[call-arg]


class HolderSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    phone = serializers.CharField()
    external_id = serializers.CharField(allow_null=True)
    status = serializers.ChoiceField(Contact.Status.choices)
    due_at = serializers.DateTimeField(allow_null=True)


_HOLDER = HolderSerializer()


class AddedContactSerializer(serializers.Serializer):
    index = serializers.IntegerField(help_text="Its place in the request, from 0.")
    id = serializers.IntegerField(help_text="For a repeat, the contact that it repeats.")
    phone = serializers.CharField()
    external_id = serializers.CharField(allow_null=True)
    added = serializers.BooleanField()
    held_by = HolderSerializer(required=False, help_text="For a repeat, who has its number or its id.")
    reason = serializers.CharField(required=False, help_text="For a repeat, why it wasn't added.")


class RejectedContactSerializer(serializers.Serializer):
    index = serializers.IntegerField()
    reason = serializers.CharField()


class AddedSerializer(serializers.Serializer):
    added = serializers.IntegerField()
    repeated = serializers.IntegerField()
    contacts = AddedContactSerializer(many=True)
    rejected = RejectedContactSerializer(many=True)


class SideSerializer(serializers.Serializer):
    version = serializers.UUIDField(source="version.pk")
    number = serializers.IntegerField(source="version.number")
    outcomes = serializers.DictField(child=serializers.IntegerField())


class SummarySerializer(serializers.Serializer):
    outcomes = serializers.DictField(child=serializers.IntegerField())
    never_rung = serializers.DictField(child=serializers.IntegerField(), help_text="By reason.")
    versions = SideSerializer(source="sides", many=True)


def add_contacts(campaign: Campaign, body: Any) -> dict[str, Any]:
    """One bad contact doesn't hold back the rest."""
    given = body.get("contacts")
    if not isinstance(given, list):
        raise serializers.ValidationError({"contacts": ['Give a list like [{"phone": "+12025550123"}].']})
    if len(given) > MOST_CONTACTS:
        raise serializers.ValidationError(
            {"contacts": [f"Send at most {MOST_CONTACTS:,} at once, or a file."]}
        )
    shape, flows = NewContactSerializer(), [version.flow for version in campaign.versions()]
    entries, rejected = {}, []
    for index, item in enumerate(given):
        try:
            entries[index] = _entry(shape, item, campaign.region, flows)
        except ValueError as error:
            rejected.append({"index": index, "reason": str(error)})
    stored = roster.add(campaign, list(entries.values()))
    rows = campaign.contacts.only("campaign", *_HOLDER.fields)
    holders = rows.in_bulk({pk for pk, new in stored if not new})
    contacts = [
        {
            "index": index,
            "id": pk,
            "phone": entry.phone,
            "external_id": entry.external_id or None,
            "added": new,
            **({} if new else _why_repeated(entry, holders[pk])),
        }
        for (index, entry), (pk, new) in zip(entries.items(), stored, strict=True)
    ]
    added = sum(new for _, new in stored)
    return {"added": added, "repeated": len(stored) - added, "contacts": contacts, "rejected": rejected}


def _why_repeated(entry: roster.Entry, holder: Contact) -> dict[str, Any]:
    who = f"Contact {holder.pk}" + (f" ({holder.external_id})" if holder.external_id else "")
    if entry.external_id and entry.external_id == holder.external_id:
        reason = f"{who} has this external_id."
    elif holder.status == Contact.Status.FINISHED:
        reason = f"{who} had this number. To ring it again, give a new external_id."
    else:
        reason = f"{who} holds this number. Add it under a new external_id once that contact has finished."
    held_by = _HOLDER.to_representation(holder) | {"external_id": holder.external_id or None}
    return {"held_by": held_by, "reason": reason}


def _entry(shape: NewContactSerializer, item: Any, region: str, flows: list[Flow]) -> roster.Entry:
    if not isinstance(item, dict):
        raise ValueError('A contact is an object, like {"phone": "+12025550123"}.')
    try:
        fields = {name: value for name, value in shape.run_validation(item).items() if value}
    except serializers.ValidationError as error:
        name, problems = next(iter(serializers.as_serializer_error(error).items()))
        raise ValueError(f"{name}: {problems[0]}") from None
    phone, _ = read_number(fields.pop("phone"), region or None, in_use=False)
    entry = roster.Entry(phone, **fields)
    if entry.not_before and entry.expires_at and entry.expires_at <= entry.not_before:
        raise ValueError("Its expires_at isn't after its not_before.")
    entry.data = with_zone_read(phone, entry.data)
    if problem := roster.data_problem(flows, entry.data):
        raise ValueError(problem)
    entry.data = roster.read_for(flows, entry.data)
    return entry
