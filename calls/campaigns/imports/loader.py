"""Reading an import's file into its batch, in transactions short enough for live calls to pass between."""

from collections.abc import Callable
from contextlib import closing
from typing import Any
from zoneinfo import ZoneInfo

from django.db import connection, transaction
from django.utils import timezone

from calls.campaigns import roster
from calls.campaigns.imports import columns, history, marked
from calls.campaigns.imports.findings import Findings
from calls.campaigns.imports.history import Had
from calls.campaigns.imports.models import AT_ONCE, ContactImport
from calls.campaigns.models import Batch, CallingRules, Contact, Lane
from calls.campaigns.roster import Entry
from calls.lifecycle.chunks import in_parts
from calls.models import DoNotCall
from calls.phone import destinations
from calls.phone.zones import zones_of
from calls.uploads import phone_columns, plans, rejected, stored_file
from calls.uploads.base import Ambiguous, Unreadable
from calls.uploads.contact_file import ContactFile, open_contacts
from calls.uploads.repeats import FirstRows
from calls.uploads.rows import Row
from flows.base.prepared import insert_rows, one_of
from flows.models.sealed import seal
from flows.spec.flow import Flow
from flows.spec.limits import DATA_BYTES
from flows.spec.masks import MASK, overlaps
from flows.spec.values import missing_variables

KINDS = ("ready", "repeated", "barred", "invalid", "lacking")
SAMPLES = 5
SHORT = DATA_BYTES // 10  # characters, which fit however JSON spells them
MOST_SHAPES = 2000
_OWN = ("lane_id", "phone", "data", "external_id", "not_before", "due_at", "expires_at")


def fill(upload: ContactImport) -> None:
    flows = [version.flow for version in upload.campaign.versions()]
    with closing(Findings(flows)) as findings:
        while not _read(upload, flows, findings):
            upload.empty()
        marked.keep(upload.marked_name, findings.marked_numbers())


def _read(upload: ContactImport, flows: list[Flow], findings: Findings) -> bool:
    try:
        with (
            stored_file.in_clear(upload.pk) as path,
            open_contacts(path, upload.sheet) as contacts,
            closing(FirstRows()) as seen,
        ):
            return _Reading(upload, flows, findings, contacts, seen).run()
    except Ambiguous as error:
        if error.about == "sheet":
            upload.hold(found={"sheets": error.choices})
        raise


class _Reading:
    def __init__(
        self,
        upload: ContactImport,
        flows: list[Flow],
        findings: Findings,
        contacts: ContactFile,
        seen: FirstRows,
    ) -> None:
        self.upload, self.contacts, self.campaign = upload, contacts, upload.campaign
        self.flows, self.findings = flows, findings
        self.zone = ZoneInfo(self.campaign.workspace.zone)
        keys = [column.key for column in contacts.layout.columns]
        variables = columns.variables_of(flows)
        self.names = columns.suggest(keys, variables) | upload.names
        self.used = {*variables, *columns.OWN_FIELDS, "timezone"}
        self.used |= {name.removeprefix(columns.SENT) for flow in flows for name in flow.compared}
        self.private = {name for flow in flows for name in flow.private_names}
        self.private_keys = [key for key in keys if self._is_private(key)]
        self.counts = dict.fromkeys(KINDS, 0)
        self.samples: dict[str, list[Any]] = {kind: [] for kind in KINDS}
        self.seen = seen
        self.sound_shapes: set[tuple[str | None, ...]] = set()
        self.lanes: dict[str, int] = {}
        self.columns: dict[str, Any] = {}
        self.rules = CallingRules.of(self.campaign.workspace_id)
        self.has_others = self.campaign.contacts.landed().exists()
        self.begun_at = timezone.now()
        self.again_before = Batch.objects.get(pk=upload.batch_id).again_before
        self.again = 0  # rows that staff could choose to ring again
        self.took_a_marked_number = False
        names = [self.names.get(key, "") for key in contacts.layout.cell_keys()]
        for _, cells in contacts.head:
            findings.note_dates(dict(zip(names, cells, strict=False)))
        self.day_first = findings.day_first

    def run(self) -> bool:
        """False when the findings have changed what an earlier row should have been."""
        upload = self.upload
        found = self._describe()
        # A row that is refused here mustn't make a later one with its number a repeat.
        rows = self.contacts.rows(upload.region or None, upload.column, objection=self._objection)
        with rejected.writer(upload.rejected_name, self.contacts, self.private_keys) as reject:
            for some in in_parts(rows, AT_ONCE):
                self._store(self._sort(some, reject), self.contacts.percent(some[-1]))
        if self.took_a_marked_number or self.day_first != self.findings.day_first:
            return False
        if not any(self.counts.values()):
            raise Unreadable("This file has a header, and no rows under it.")
        if not upload.needs_confirming and not any(self.counts[k] for k in ("ready", "repeated", "barred")):
            first = (self.samples["invalid"] or self.samples["lacking"])[0]
            raise Unreadable(f"No row can be called. Row {first['row']}: {first['reason']}")
        found |= {"again": self.again, "read_at": self.begun_at.isoformat()}
        found["has_marks"] = any(self.findings.marked_numbers())
        with transaction.atomic():
            upload.hold(found=found, samples=self.samples, percent=100)
            Batch.objects.filter(pk=upload.batch_id).update(columns=list(self.columns))
        return True

    def _describe(self) -> dict[str, Any]:
        layout = self.contacts.layout
        described = [
            {
                "key": c.key,
                "title": c.title,
                "examples": [MASK if self._is_private(c.key) else e[:60] for e in c.examples],
                "name": self.names[c.key],
            }
            for c in layout.columns
        ]
        found = {"sheets": self.contacts.sheet_names, "sheet": self.contacts.sheet.name, "columns": described}
        self.upload.hold(found=found)  # Staff need these to settle what the next line may find unclear.
        found["phone"] = ",".join(column.key for column in phone_columns.to_ring(layout, self.upload.column))
        self.upload.hold(found=found)
        return found

    def _is_private(self, key: str) -> bool:
        return overlaps(columns.SENT + (self.names[key] or key), self.private)

    def _sort(self, rows: list[Row], reject: Callable[[Row, str], None]) -> list[Entry]:
        """Count the rows, and return those to store."""
        judged = [self._judge(row) for row in rows]
        entries = [entry for entry in judged if isinstance(entry, Entry)]
        had = (
            history.had(self.campaign, entries, self.again_before or self.begun_at) if self.has_others else {}
        )
        repeated = {phone: how for phone, how in had.items() if how == Had.SAME or not self.again_before}
        phones = one_of([entry.phone for entry in entries])
        barred = DoNotCall.binding(self.campaign.workspace_id).filter(phone__in=phones)
        barred_phones = set(barred.values_list("phone", flat=True))
        self.again += sum(
            how == Had.FINISHED and phone not in barred_phones for phone, how in repeated.items()
        )
        for row, verdict in zip(rows, judged, strict=True):
            if not isinstance(verdict, Entry):
                kind, reason = verdict
            elif row.phone in repeated:
                kind, reason = "repeated", repeated[row.phone].value
            elif row.phone in barred_phones:
                kind, reason = "barred", "The number is on the do-not-call list."
            else:
                kind, reason = "ready", ""
            self.counts[kind] += 1
            if reason:
                reject(row, reason)
            if len(self.samples[kind]) < SAMPLES:
                self.samples[kind].append({"row": row.number, "phone": row.phone, "reason": reason})
        # The barred are stored too, so that each has a page and a result that say why nobody rang.
        return [entry for entry in entries if entry.phone not in repeated]

    def _judge(self, row: Row) -> Entry | tuple[str, str]:
        if row.is_marked:
            self.findings.note_marked(row)
            self.took_a_marked_number |= any(map(self.seen.get, row.to_bar))
            return "barred", row.reason
        if row.reason:
            return "invalid", row.reason
        if marker := self.findings.marked_in(row.phone):
            return "barred", f"Row {marker} has its number, and is marked not to be called."
        if failed := self._failed_formula(row) or self._masked_cell(row):
            return "invalid", failed
        try:
            entry = columns.entry(row.phone, row.data, self.names, self.zone)
            self.findings.note_dates(entry.data)
            entry.data = roster.read_for(self.flows, entry.data, self.day_first)
        except ValueError as error:
            return "invalid", str(error)
        if first := self.seen.get(row.phone):
            return "repeated", f"It repeats the number in row {first}."
        if fault := self._data_fault(entry.data, row):
            return fault
        if entry.expires_at and entry.expires_at <= timezone.now():
            return "invalid", "Its expires_at has passed."
        if entry.external_id:
            if first := self.seen.get(f"id {entry.external_id}"):
                return "repeated", f"It repeats the external_id in row {first}."
            self.seen.add(f"id {entry.external_id}", row.number)
        self.seen.add(row.phone, row.number)
        return entry

    def _objection(self, phone: str) -> str:
        """The dial decides. This tells staff sooner, and asks the slow library only of unusual numbers."""
        region = plans.ordinary_region(phone)
        is_plain = region and (not self.rules.countries or region in self.rules.countries)
        return "" if is_plain else destinations.objection(self.rules, phone)

    def _failed_formula(self, row: Row) -> str:
        """Taken for an empty cell, it would get the variable's default, or the wrong path."""
        for key, error in (row.errors or {}).items():
            if (name := self.names.get(key, key)) in self.used:
                return f"Its {name} is {error}, a spreadsheet's error. Mend the formula, or empty the cell."
        return ""

    def _masked_cell(self, row: Row) -> str:
        """Results and rejected rows are uploaded again, and hold no private value."""
        for key in self.private_keys:
            if row.data.get(key) == MASK:
                return f"Its {self.names.get(key, key)} is {MASK}, which is a mask. Put the true value back."
        return ""

    def _data_fault(self, data: dict[str, Any], row: Row) -> tuple[str, str] | None:
        """Cells are storable text and never blank, so short rows with the same keys and zone fare alike."""
        shape = (data.get("timezone"), *data)
        is_short = len("".join([*data, *row.cells])) < SHORT
        if is_short and shape in self.sound_shapes:
            return None
        if problem := roster.data_problem(self.flows, data):
            lacks = any(missing_variables(flow, data) for flow in self.flows)
            return "lacking" if lacks else "invalid", problem
        if len(self.sound_shapes) < MOST_SHAPES:
            self.sound_shapes.add(shape)
        return None

    def _store(self, entries: list[Entry], percent: int) -> None:
        text = Contact._meta.get_field("data").get_prep_value
        moment = connection.ops.adapt_datetimefield_value
        rows = []
        for entry in entries:
            self.columns |= entry.data
            start, end = moment(entry.not_before), moment(entry.expires_at)
            data = text(seal(entry.data, self.flows) if self.private else entry.data)
            rows.append((self._lane(entry), entry.phone, data, entry.external_id, start, start, end))
        with transaction.atomic():
            self.upload.hold(counts=self.counts, percent=percent)
            insert_rows(Contact(campaign_id=self.campaign.pk, batch_id=self.upload.batch_id), _OWN, rows)

    def _lane(self, entry: Entry) -> int:
        if (zones := " ".join(zones_of(entry.phone, entry.data))) not in self.lanes:
            with transaction.atomic():
                self.upload.hold()
                lane = Lane.objects.create(
                    campaign=self.campaign, batch_id=self.upload.batch_id, zone_names=zones
                )
            self.lanes[zones] = lane.pk
        return self.lanes[zones]
