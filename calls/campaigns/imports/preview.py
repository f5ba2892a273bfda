"""What will happen to an import's first rows, worked out when the page is opened."""

from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from django.utils import timezone

from calls.campaigns.imports.models import ContactImport
from calls.campaigns.models import Campaign, Contact
from calls.phone.zones import with_timezone
from flows import engine
from flows.engine import effects, inputs
from flows.engine.run import Run
from flows.models import WorkspaceValue
from flows.spec.hours import next_moment
from flows.spec.text import missing_in

COUNTS = {
    "ready": ("Ready", "good"),
    "repeated": ("Repeated", "warn"),
    "barred": ("Do not call", "warn"),
    "invalid": ("Invalid", "bad"),
    "lacking": ("Lack a required variable", "bad"),
}


@dataclass
class Sample:
    row: int
    phone: str
    first_dial: str  # empty when it is never within the hours
    zone: str
    opening: str
    unfilled: list[str]


def counts(upload: ContactImport) -> list[tuple[str, str, int]]:
    return [(title, tone, upload.counts.get(kind, 0)) for kind, (title, tone) in COUNTS.items()]


def barred_too(upload: ContactImport) -> str:
    """Why the campaign grows by more than the rows that are ready."""
    if not upload.counts.get("barred") or upload.status not in (upload.Status.PREVIEW, upload.Status.ADDED):
        return ""
    if (more := Contact.objects.filter(batch=upload.batch_id).count() - upload.counts["ready"]) <= 0:
        return ""
    return (
        f"The campaign also lists {more:,} on the do-not-call list, who {'is' if more == 1 else 'are'} "
        "never rung, so that its results say why."
    )


def samples(upload: ContactImport) -> list[Sample]:
    campaign = upload.campaign
    rows = {sample["phone"]: sample["row"] for sample in upload.samples.get("ready", [])}
    contacts = campaign.contacts.filter(phone__in=rows).select_related("lane")
    mine = [contact for contact in contacts if contact.batch_id == upload.batch_id]
    return sorted((_sample(campaign, c, rows[c.phone]) for c in mine), key=lambda sample: sample.row)


def _sample(campaign: Campaign, contact: Contact, row: int) -> Sample:
    now, zones = timezone.now(), contact.lane.zones
    earliest = max(filter(None, [now, campaign.start_at, contact.not_before]))
    moment = next_moment(campaign.calling_hours, zones, earliest)
    zone = zones[0] if zones else "UTC"
    first_dial = ""
    if moment and not (contact.expires_at and contact.expires_at <= moment):
        local = moment.astimezone(ZoneInfo(zone))
        first_dial = f"{local:%a} {local.day} {local:%b, %H:%M}"
    where = f"{zone} and {len(zones) - 1} more" if len(zones) > 1 else zone
    return Sample(row, contact.phone, first_dial, where, *_opening(campaign, contact, moment or now))


def _opening(campaign: Campaign, contact: Contact, moment: datetime) -> tuple[str, list[str]]:
    """What the engine says before the caller's first turn, and the welcome's variables that are empty."""
    if (version := campaign.version_for(contact.phone)) is None:
        return "", []
    flow, call = version.flow, {"to": contact.phone, "direction": "outbound", "attempt": 1}
    data = with_timezone(contact.phone, contact.data) if campaign.send_timezone else contact.data
    workspace = WorkspaceValue.for_flow(campaign.workspace_id, flow)
    state = engine.begin(
        flow, channel="voice", data=data, call=call, workspace=workspace, zone=campaign.workspace.zone
    )
    at, said = moment.timestamp(), []
    happened: inputs.Input = inputs.Connected(at=at)
    for _ in range(4):
        state, done = engine.advance(flow, state, happened)
        if speech := next((effect for effect in done if isinstance(effect, effects.Speak)), None):
            said.append(speech.text)
            happened = inputs.Played(id=speech.id, at=at)
        elif not said:
            happened = inputs.TimePassed(at=(at := at + flow.settings.welcome_pause))
        else:
            break
    scope = Run(flow, state, at, "").scope()
    return " ".join(said), missing_in(flow.wording(flow.welcome, state.language), scope)
