from typing import Any
from zoneinfo import ZoneInfo

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string
from django.template.response import TemplateResponse
from django.urls import path
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from calls.campaigns import control, explain, goals, progress, results
from calls.campaigns.admin.charts import charts
from calls.campaigns.admin.forms import HOURS_FIELDS, RETRIABLE, CampaignForm, ContactFinder
from calls.campaigns.imports import left_out
from calls.campaigns.models import CallingRules, Campaign
from calls.campaigns.serializers import set_split
from calls.lifecycle import outcomes
from flows.models import Version
from flows.spec.hours import is_open
from flows.web.admin import WorkspaceAdmin
from flows.web.pages import admin_page, own_row

PAGE = 50
SETTINGS = [
    "name", "region", "has_own_hours", "hours", "max_concurrent", "calls_per_second", "max_attempts",
    "delays", "max_callbacks", "goal", "send_timezone", "keep_open", "start_at",
]  # fmt: skip


@admin.register(Campaign)
class CampaignAdmin(WorkspaceAdmin):
    """A campaign opens on its progress. Django's own form is its Settings page."""

    list_display = ["name", "state", "agent", "done", "created_at"]
    list_filter = ["status", "agent"]
    list_per_page = 25
    search_fields = ["name"]
    actions = None

    class Media:
        css = {"all": ["campaigns/campaigns.css"]}

    @admin.display(description="Status", ordering="status")
    def state(self, campaign: Campaign) -> str:
        return render_to_string("campaigns/status.html", {"campaign": campaign})

    @admin.display(description="Finished")
    def done(self, campaign: Campaign) -> str:
        return "{finished:,} of {total:,}".format(**progress.counts(campaign))

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        waits = [f"after_{outcome}" for outcome in RETRIABLE]
        shares = [f"share_{version.number}" for version in _offered(obj)]
        split = (
            "Give two versions a share each, such as 50 and 50. With none, calls use the published version."
        )
        later = "To compare versions of the agent, save the campaign and then open its Settings."
        first = [
            *(["workspace"] if self._names_workspace(request) else []),
            "name",
            "agent",
            "numbers",
            "region",
        ]
        return [
            (None, {"fields": first}),
            ("When", {"fields": [*HOURS_FIELDS, "start_at", "send_timezone", "keep_open"]}),
            ("Limits", {"fields": [("max_concurrent", "calls_per_second")]}),
            (
                "Retries",
                {"fields": [("max_attempts", "max_callbacks"), *zip(waits[::2], waits[1::2], strict=True)]},
            ),
            ("Goal and A/B split", {"fields": ["goal", *shares], "description": split if shares else later}),
        ]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return [*super().get_readonly_fields(request, obj), *(["agent"] if obj else [])]

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        return super().get_form(request, obj, change, form=CampaignForm.offering(_offered(obj)), **kwargs)

    def formfield_for_dbfield(self, db_field: Any, request: Any, **kwargs: Any) -> Any:
        if db_field.name == "numbers":
            kwargs["widget"] = UnfoldAdminCheckboxSelectMultipleWidget
        field = super().formfield_for_dbfield(db_field, request, **kwargs)
        if db_field.name == "numbers":
            field.queryset = field.queryset.prefetch_related("carrier")
        if db_field.name in ("agent", "numbers"):
            field.widget = field.widget.widget  # without the buttons that edit the related row
        return field

    def save_model(self, request: HttpRequest, obj: Campaign, form: Any, change: bool) -> None:
        # Only the settings, for the dialer may have changed the rest since it was read.
        obj.save(update_fields=SETTINGS if change else None)
        set_split(obj, form.weights())
        control.settings_changed(obj.pk)

    def response_post_save_add(self, request: HttpRequest, obj: Campaign) -> Any:
        return redirect("admin:campaigns_campaign_change", obj.pk)

    response_post_save_change = response_post_save_add

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return super().has_delete_permission(request, obj) and not (obj and control.undeletable(obj))

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list each of a million contacts."""
        contacts = sum(progress.counts(campaign)["total"] for campaign in objs)
        return [str(campaign) for campaign in objs], {"contacts, with their results": contacts}, set(), []

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        # Django's own wraps it all in one transaction, which a long list would hold for minutes.
        return self._delete_view(request, object_id, extra_context)

    def delete_model(self, request: HttpRequest, obj: Campaign) -> None:
        control.delete(obj.pk)

    def get_urls(self) -> list[Any]:
        def page(route: str, view: Any, name: str, only: Any = require_safe) -> Any:
            return path(f"<uuid:pk>/{route}", self.admin_site.admin_view(only(view)), name=f"campaign-{name}")

        return [
            page("settings/", self.settings_view, "settings", lambda view: view),
            page("live/", self.live_view, "live"),
            page("results.csv", self.results_view, "results"),
            page("contacts/", self.contacts_view, "contacts"),
            page("contacts/<int:contact_id>/", self.contact_view, "contact"),
            page("contacts/<int:contact_id>/cancel/", self.drop_view, "drop", require_POST),
            page("control/", self.control_view, "control", require_POST),
            *super().get_urls(),
        ]

    def settings_view(self, request: HttpRequest, pk: Any) -> HttpResponse:
        self._campaign(request, pk, to_change=True)
        return super().change_view(request, str(pk))

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        campaign = self._campaign(request, object_id)
        return campaign_page(
            request, "campaigns/campaign.html", campaign, **_live(campaign), **_facts(campaign)
        )

    def live_view(self, request: HttpRequest, pk: Any) -> HttpResponse:
        return TemplateResponse(request, "campaigns/live.html", _live(self._campaign(request, pk)))

    def control_view(self, request: HttpRequest, pk: Any) -> HttpResponse:
        campaign = self._campaign(request, pk, to_change=True)
        try:
            match request.POST.get("do"):
                case "start":
                    campaign = control.start(pk)
                case "pause":
                    campaign = control.pause(pk, f"It was paused by {request.user.get_username()}.")
                case "cancel":
                    campaign = control.cancel(pk)
                case _:
                    raise Http404
            self.log_change(request, campaign, f"{campaign.get_status_display()}.")
        except control.Refused as refusal:
            messages.error(request, str(refusal))
        return redirect("admin:campaigns_campaign_change", pk)

    def results_view(self, request: HttpRequest, pk: Any) -> HttpResponseBase:
        return results.download(request, self._campaign(request, pk))

    def contacts_view(self, request: HttpRequest, pk: Any) -> HttpResponse:
        campaign, finder = self._campaign(request, pk), ContactFinder(request.GET)
        found = finder.found(campaign, PAGE + 1)
        last = found[PAGE - 1].pk if found[PAGE:] else None
        words = finder.cleaned_data.get("q", "") if self.has_change_permission(request) else ""
        shown = {"contacts": found[:PAGE], "last": last, "rejected": left_out.rows_with(campaign, words)}
        return campaign_page(request, "campaigns/contacts.html", campaign, finder=finder, **shown)

    def contact_view(self, request: HttpRequest, pk: Any, contact_id: int) -> HttpResponse:
        campaign, now = self._campaign(request, pk), timezone.now()
        contact, hours = get_object_or_404(campaign.contacts.landed(), pk=contact_id), campaign.calling_hours
        context = {
            "contact": contact,
            "heading": explain.times_called(contact),
            "why": explain.about_contact(contact),
            "attempts": contact.attempts.order_by("pk"),
            "hours": hours,
            "clocks": [
                (zone, f"{now.astimezone(ZoneInfo(zone)):%a %H:%M}", is_open(hours, [zone], now))
                for zone in contact.lane.zones
            ],
            "version": contact.version or campaign.version_for(contact.phone),
        }
        return campaign_page(request, "campaigns/contact.html", campaign, **context)

    def drop_view(self, request: HttpRequest, pk: Any, contact_id: int) -> HttpResponse:
        campaign = self._campaign(request, pk, to_change=True)
        try:
            contact = control.drop(get_object_or_404(campaign.contacts.landed(), pk=contact_id))
            self.log_change(request, campaign, f"Took contact {contact.pk} off the list.")
        except control.Refused as refusal:
            messages.error(request, str(refusal))
        return redirect("admin:campaign-contact", pk, contact_id)

    def _campaign(self, request: HttpRequest, pk: Any, to_change: bool = False) -> Campaign:
        if not (self.has_change_permission(request) if to_change else self.has_view_permission(request)):
            raise PermissionDenied
        return own_row(request, Campaign, pk)


def campaign_page(request: HttpRequest, template: str, campaign: Campaign, /, **context: Any) -> HttpResponse:
    shared = {"opts": Campaign._meta, "title": campaign.name, "original": campaign, "campaign": campaign}
    return admin_page(request, template, **shared | context)


def _offered(campaign: Campaign | None) -> list[Version]:
    if campaign is None:
        return []
    versions = {
        *campaign.agent.published_versions()[: goals.RECENT_VERSIONS],
        *(a.version for a in campaign.arms.all()),
    }
    return sorted(versions, key=lambda version: -(version.number or 0))


def _live(campaign: Campaign) -> dict[str, Any]:
    counts = progress.counts(campaign)
    latest = campaign.attempts.filter(ended_at__isnull=False).order_by("-ended_at")[:8]
    return {
        "campaign": campaign,
        "counts": counts,
        "doing": explain.about_campaign(campaign, counts),
        "warning": explain.warning(campaign),
        "is_rehearsal": campaign.purpose == "rehearsal",
        "is_ahead": campaign.start_at and campaign.start_at > timezone.now(),
        "latest": sorted(latest, key=lambda attempt: attempt.created_at, reverse=True),
        **charts(progress.Tally(campaign)),
    }


def _facts(campaign: Campaign) -> dict[str, Any]:
    return {
        "hours": campaign.calling_hours,
        "cap": CallingRules.of(campaign.workspace_id).daily_cap,
        "waits": [(outcomes.named(name).title, explain.span(wait)) for name, wait in campaign.delays.items()],
        "can_delete": not control.undeletable(campaign),
    }
