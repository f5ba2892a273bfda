"""Putting contacts on a campaign's list."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone

from calls.campaigns import control
from calls.campaigns.models import Batch, Campaign, Contact, Lane
from calls.lifecycle.chunks import in_parts
from calls.phone.zones import zones_of
from flows.base.prepared import one_of
from flows.models.sealed import seal
from flows.spec.flow import Flow
from flows.spec.limits import data_fault
from flows.spec.values import UnreadableValue, find_zone, missing_variables, read_data, without_blanks

AT_ONCE = 500  # entries in one transaction


@dataclass(slots=True)
class Entry:
    phone: str  # in E.164
    data: dict[str, Any] = field(default_factory=dict)
    external_id: str = ""
    not_before: datetime | None = None
    expires_at: datetime | None = None


def read_for(flows: Iterable[Flow], data: dict[str, Any], day_first: bool | None = None) -> dict[str, Any]:
    """With its typed values read. Raises UnreadableValue."""
    for flow in flows:
        data = read_data(flow, data, day_first=day_first)
    return data


def data_problem(flows: Sequence[Flow], data: dict[str, Any]) -> str | None:
    """Why no call could be made with this data."""
    if fault := data_fault(data):
        return f"Its data {fault}."
    if missing := dict.fromkeys(name for flow in flows for name in missing_variables(flow, data)):
        return f"It lacks {', '.join(missing)}, which the agent requires."
    try:
        read_for(flows, data)
    except UnreadableValue as error:
        return str(error)
    if (zone := without_blanks(data).get("timezone")) is not None and not find_zone(zone):
        return "Its timezone isn't a time zone. Use a name like Asia/Kolkata."
    return None


def alike(campaign: Campaign, entries: Sequence[Entry], same: str) -> list[Contact]:
    """Landed contacts with the same `phone`, or `external_id`, as an entry, but those that can come again."""
    wanted = [value for entry in entries if (value := getattr(entry, same))]
    rows = campaign.contacts.landed().filter(**{f"{same}__in": one_of(wanted)})
    found = rows.only("campaign", "phone", "external_id", "status", "reason", "rings", "finished_at")
    return [contact for contact in found if not contact.can_come_again]


def repeats(campaign: Campaign, entries: Sequence[Entry]) -> list[int | None]:
    """For each of up to a few thousand entries, the id of the landed contact that it repeats.

    A number comes again only under a new `external_id`, and once its earlier contact has finished.
    """
    by_id = {c.external_id: c.pk for c in alike(campaign, entries, "external_id")}
    by_phone = alike(campaign, entries, "phone")
    ever = {c.phone: c.pk for c in by_phone}
    unfinished = {c.phone: c.pk for c in by_phone if c.status != Contact.Status.FINISHED}
    return [by_id.get(e.external_id) or (unfinished if e.external_id else ever).get(e.phone) for e in entries]


def add(campaign: Campaign, entries: Sequence[Entry]) -> list[tuple[int, bool]]:
    """For each entry, its contact's id and whether that is new. Raises Refused."""
    answers = []
    for part in in_parts(entries, AT_ONCE):
        answers += _add(campaign.pk, part, [" ".join(zones_of(entry.phone, entry.data)) for entry in part])
    return answers


@transaction.atomic
def _add(campaign_id: Any, entries: Sequence[Entry], zones: list[str]) -> list[tuple[int, bool]]:
    check_open(campaign := Campaign.locked(campaign_id))
    known = repeats(campaign, entries)
    by_id: dict[str, int] = {}
    by_phone: dict[str, int] = {}
    firsts = []  # for each entry, the place of the first like it
    for place, entry in enumerate(entries):
        first = place if known[place] else by_id.get(entry.external_id, by_phone.get(entry.phone, place))
        firsts.append(first)
        if first == place and not known[place]:
            by_phone[entry.phone] = place
            if entry.external_id:
                by_id[entry.external_id] = place
    new = list(by_phone.values())
    made = _insert(campaign, [entries[place] for place in new], [zones[place] for place in new])
    ids = {place: contact.pk for place, contact in zip(new, made, strict=True)}
    if made:
        control.contacts_came(campaign)
    return [(known[place] or ids[first], place in ids) for place, first in enumerate(firsts)]


@transaction.atomic
def land(batch: Batch) -> None:
    """Show all of a batch at once. Raises Refused."""
    check_open(campaign := Campaign.locked(batch.campaign_id))
    Batch.objects.filter(pk=batch.pk).update(landed=True, landed_at=timezone.now())
    batch.landed = True
    note_columns(campaign, Batch.objects.get(pk=batch.pk).columns)
    control.contacts_came(campaign)


def check_open(campaign: Campaign) -> None:
    if not campaign.takes_contacts:
        raise control.Refused("This campaign was cancelled, so it takes no more contacts.")


def _insert(campaign: Campaign, entries: Sequence[Entry], zones: Sequence[str]) -> list[Contact]:
    lanes = dict(campaign.lanes.filter(batch=None, country="", refusals=0).values_list("zone_names", "pk"))
    for names in dict.fromkeys(zones):
        if names not in lanes:
            lanes[names] = Lane.objects.create(campaign=campaign, zone_names=names).pk
    note_columns(campaign, (key for entry in entries for key in entry.data))
    flows = [version.flow for version in campaign.versions()]
    return Contact.objects.bulk_create(
        Contact(
            campaign_id=campaign.pk,
            lane_id=lanes[names],
            phone=entry.phone,
            data=seal(entry.data, flows),
            external_id=entry.external_id,
            not_before=entry.not_before,
            due_at=entry.not_before,
            expires_at=entry.expires_at,
        )
        for entry, names in zip(entries, zones, strict=True)
    )


def note_columns(campaign: Campaign, keys: Iterable[str]) -> None:
    if (columns := list(dict.fromkeys([*campaign.columns, *keys]))) != campaign.columns:
        campaign.columns = columns
        campaign.save(update_fields=["columns"])
