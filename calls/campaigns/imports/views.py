"""The admin's pages for adding contacts from a file."""

from uuid import UUID

from django.contrib import messages
from django.contrib.admin.models import CHANGE, LogEntry
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from calls.campaigns import control
from calls.campaigns.admin.campaigns import campaign_page
from calls.campaigns.imports import columns, preview
from calls.campaigns.imports.forms import MappingForm
from calls.campaigns.imports.intake import receive
from calls.campaigns.imports.models import ContactImport
from calls.campaigns.models import Campaign
from calls.uploads import rejected, work
from calls.uploads.base import MAX_ROWS, Unreadable
from calls.uploads.fields import FileForm
from flows.web.pages import own_row

CAMPAIGN_PAGE = "admin:campaigns_campaign_change"
IMPORT_PAGE = "contact-import"


def choose_file(request: HttpRequest, campaign_id: UUID) -> HttpResponse:
    campaign = _campaign(request, campaign_id)
    form = FileForm(request.POST or None, request.FILES or None, initial={"region": campaign.region})
    if form.is_valid():
        try:
            upload = receive(campaign, by=request.user, **form.cleaned_data)
        except (Unreadable, control.Refused) as error:
            form.add_error("file", str(error))
        else:
            return redirect(IMPORT_PAGE, campaign.pk, upload.pk)
    flows = [version.flow for version in campaign.versions()]
    required = [n.removeprefix(columns.SENT) for f in flows for n, v in f.variables.items() if v.required]
    context = {"form": form, "required": sorted(set(required)), "most_rows": MAX_ROWS}
    return campaign_page(request, "imports/choose.html", campaign, title="Add contacts", **context)


def show(request: HttpRequest, campaign_id: UUID, pk: UUID) -> HttpResponse:
    upload = _import(request, campaign_id, pk)
    campaign = upload.campaign
    form = MappingForm(upload, request.POST if request.method == "POST" else None)
    if form.is_valid():
        if upload.read_again(**form.choices()):
            work.begin(upload)
        return redirect(IMPORT_PAGE, campaign_id, pk)
    variables = columns.variables_of(version.flow for version in campaign.versions())
    context = {
        "upload": upload,
        "form": form,
        "counts": preview.counts(upload),
        "barred_too": preview.barred_too(upload),
        "samples": preview.samples(upload) if upload.status == upload.Status.PREVIEW else [],
        "variables": [*variables, *columns.OWN_FIELDS, "timezone", "language"],
    }
    return campaign_page(request, "imports/import.html", campaign, title=upload.name, **context)


def progress(request: HttpRequest, campaign_id: UUID, pk: UUID) -> JsonResponse:
    return JsonResponse(_import(request, campaign_id, pk).progress())


@require_POST
def confirm(request: HttpRequest, campaign_id: UUID, pk: UUID) -> HttpResponse:
    upload = _import(request, campaign_id, pk)
    reading = request.POST.get("reading", "")
    try:
        if request.POST.get("again") and upload.again and upload.confirm_with_repeats(reading):
            return _ring_again(request, upload)
        if upload.confirm(reading):
            _tell(request, upload, f"Added {_contacts(upload.counts['ready'])} from {upload.name}.")
        elif upload.is_awaited:
            return redirect(IMPORT_PAGE, campaign_id, pk)
        elif upload.status != upload.Status.ADDED:
            messages.warning(
                request, "Nothing was added, because this preview has changed. Look at it again."
            )
            return redirect(IMPORT_PAGE, campaign_id, pk)
    except control.Refused as error:
        messages.error(request, str(error))
    return redirect(CAMPAIGN_PAGE, campaign_id)


def _ring_again(request: HttpRequest, upload: ContactImport) -> HttpResponse:
    work.begin(upload)
    again = "and chose to ring again the numbers that this campaign had finished with"
    if upload.status == upload.Status.ADDED:
        _tell(request, upload, f"Added {_contacts(upload.counts['ready'])} from {upload.name}, {again}.")
        return redirect(CAMPAIGN_PAGE, upload.campaign_id)
    if upload.is_awaited:
        _tell(request, upload, f"Confirmed {upload.name}, {again}.")
    return redirect(IMPORT_PAGE, upload.campaign_id, upload.pk)


def _tell(request: HttpRequest, upload: ContactImport, told: str) -> None:
    LogEntry.objects.log_actions(request.user.pk or 0, [upload.campaign], CHANGE, told)
    messages.success(request, f"{told} {preview.barred_too(upload)}".strip())


def _contacts(count: int) -> str:
    return f"{count:,} contact{pluralize(count)}"


@require_POST
def discard(request: HttpRequest, campaign_id: UUID, pk: UUID) -> HttpResponse:
    upload = _import(request, campaign_id, pk)
    if upload.discard():
        work.begin(upload)
        messages.success(request, f"Discarded {upload.name}. No contact was added.")
    elif upload.status == upload.Status.ADDED:
        messages.error(request, f"{upload.name} has been added, so it can't be discarded.")
    return redirect(CAMPAIGN_PAGE, campaign_id)


def rejected_rows(request: HttpRequest, campaign_id: UUID, pk: UUID) -> HttpResponseBase:
    return rejected.download(request, _import(request, campaign_id, pk))


def _campaign(request: HttpRequest, pk: UUID) -> Campaign:
    return own_row(request, Campaign, pk, "campaigns.change_campaign")


def _import(request: HttpRequest, campaign_id: UUID, pk: UUID) -> ContactImport:
    return get_object_or_404(_campaign(request, campaign_id).imports, pk=pk)
