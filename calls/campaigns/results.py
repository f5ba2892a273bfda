"""results.csv: a row for each contact, streamed, and safe to open in a spreadsheet."""

from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.http import HttpRequest, StreamingHttpResponse
from django.utils.text import slugify

from calls.campaigns.models import Campaign
from calls.models import Analysis
from calls.uploads.downloads import csv_lines, csv_response, pages
from flows.base.prepared import one_of
from flows.models import Version

FIXED = {
    "contact": "pk",
    "phone": "phone",
    "external_id": "external_id",
    "status": "status",
    "outcome": "outcome",
    "reason": "reason",
    "attempts": "rings",
    "version": "version__number",
    "finished_at": "finished_at",
}


def download(request: HttpRequest, campaign: Campaign) -> StreamingHttpResponse:
    name = f"{slugify(campaign.name) or 'campaign'}-results.csv"
    return csv_response(request, _parts(campaign), name)


def _parts(campaign: Campaign) -> Iterator[bytes]:
    collected, sent = campaign.collected_names, campaign.columns
    header = [*FIXED, *(f"collected.{name}" if name in FIXED else name for name in collected)]
    header += [f"data.{name}" if name in header else name for name in sent]
    analysed = _analysis_names(campaign)
    header += [f"call.{name}" if name in header else name for name in ("summary", "cost")]
    header += [f"analysis.{name}" for name in analysed]
    yield BOM_UTF8 + csv_lines([header])  # Without the mark, Excel doesn't read UTF-8.
    for rows in pages(campaign.contacts.landed(), *FIXED.values(), "collected_fields", "data"):
        after = _after_calls([row[0] for row in rows], analysed)
        yield csv_lines(
            [*fixed, *map((found or {}).get, collected), *map(data.get, sent), *after[fixed[0]]]
            for *fixed, found, data in rows
        )


def _analysis_names(campaign: Campaign) -> list[str]:
    versions = Version.objects.filter(pk__in=campaign.contacts.values("version")).order_by("created_at")
    return list(dict.fromkeys(field.name for one in versions for field in one.flow.after_call.fields))


def _after_calls(contacts: list[int], names: list[str]) -> dict[int, list[Any]]:
    """For each contact: the summary of their last call that connected, what all cost, and the fields."""
    cells: dict[int, list[Any]] = defaultdict(lambda: [None] * (2 + len(names)))
    connected: set[int] = set()
    made = Analysis.objects.filter(call__contact_id__in=one_of(contacts)).order_by("call__created_at")
    columns = ("call__contact_id", "call__started_at", "summary", "cost", "found")
    for contact, started, summary, cost, found in made.values_list(*columns):
        row = cells[contact]
        if started or contact not in connected:
            row[0] = summary
        if started:
            connected.add(contact)
        if cost is not None:
            row[1] = round((row[1] or 0) + float(cost), 6)
        row[2:] = [
            was if found.get(name) is None else found[name] for name, was in zip(names, row[2:], strict=True)
        ]
    return cells
