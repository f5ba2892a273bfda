"""The admin's first page."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone

from calls.backups import release_page
from calls.campaigns import progress
from calls.campaigns.models import Campaign
from calls.models import Call
from calls.reports.alerts import calls_behind
from calls.reports.figures import Figures
from calls.reports.models import Alert
from calls.reports.periods import Selection, calls_url
from calls.review.models import AgentTest, Review
from flows.models import Agent, Workspace
from integrations.webhooks.models import Delivery, Webhook

MANY = 1000  # where counting stops
CAMPAIGNS = 6
AGENTS = 9  # those last edited, each one click from a trial chat


def context(request: Any, context: dict[str, Any]) -> dict[str, Any]:
    user, own = request.user, Workspace.for_user(request.user)
    # One at a time, so that the demo's calls never mix with real ones.
    if (workspace := own.filter(pk=user.working_in).first() or own.first()) is None:
        return context | {"title": "Home"}
    everywhere = Workspace.objects.all() if user.is_superuser else user.workspaces.all()
    page = admin.site.get_model_admin(Agent)
    edited = Agent.objects.filter(workspace=workspace).select_related("published").order_by("-updated_at")
    context = context | {
        "title": "Home",
        "workspace": workspace,
        "workspaces": everywhere,
        "agents": edited[:AGENTS] if page.has_view_permission(request) else [],
        "can_add": page.has_add_permission(request),
    }
    if not user.has_perm("calls.view_call"):
        return context
    agents = Agent.objects.filter(workspace=workspace).only("name").order_by("name")
    choice = forms.ModelChoiceField(agents, label="Agent", empty_label="All agents", required=False)
    selection = Selection(request.GET, agent=choice)
    if len(everywhere) > 1:
        selection.chosen["workspace"] = workspace
    shown = [agent] if (agent := selection.chosen["agent"]) else list(agents)
    return context | {
        "selection": selection,
        "has_calls": Call.objects.filter(workspace=workspace).exists(),
        "figures": Figures(selection, shown),
        "troubles": list(_troubles(user, workspace, shown)),
        "campaigns": list(_campaigns(shown)) if user.has_perm("campaigns.view_campaign") else [],
    }


def _campaigns(agents: list[Agent]) -> Iterator[dict[str, Any]]:
    going = Campaign.objects.filter(agent__in=agents, status__in=["running", "scheduled"])
    for campaign in going[:CAMPAIGNS]:
        yield {"campaign": campaign, "calls": calls_url(campaign=campaign.pk), **progress.counts(campaign)}


def _troubles(user: Any, workspace: Workspace, agents: list[Agent]) -> Iterator[tuple[str, str, str]]:
    """What wants a look now, whatever the period: its tone, its words and its link."""
    if workspace.restored_from:
        link = reverse("release", args=[workspace.pk]) if user.has_perm(release_page.PERMISSION) else "#"
        yield (
            "bad",
            "This is a restored backup. Calls and webhooks are held until an admin releases them.",
            link,
        )
    own = Q(agent__in=agents) | Q(workspace=workspace, agent=None)
    for alert in Alert.objects.filter(own, cleared_at=None).select_related("agent"):
        yield "bad", f"{alert}.", calls_behind(alert)
    if user.has_perm("campaigns.view_campaign"):
        for campaign in Campaign.objects.filter(agent__in=agents, status="paused")[:CAMPAIGNS]:
            link = reverse("admin:campaigns_campaign_change", args=[campaign.pk])
            yield "warn", f"{campaign} is paused. {campaign.pause_reason}", link
    if user.has_perm("webhooks.view_delivery"):
        webhooks = Webhook.objects.filter(workspace=workspace)
        for webhook in webhooks.exclude(disabled_reason=""):
            link = reverse("admin:webhooks_webhook_change", args=[webhook.pk])
            yield "bad", f"The webhook {webhook} is off. {webhook.disabled_reason}", link
        week_ago = (timezone.now() - timedelta(7)).isoformat(timespec="seconds")
        for words, which in (
            (
                "being retried",
                {"status__exact": "pending", "next_attempt_at__isnull": False, "failures__gt": 0},
            ),
            ("given up this week", {"status__exact": "failed", "created_at__gt": week_ago}),
        ):
            if count := _up_to_many(Delivery.objects.filter(webhook__in=webhooks, **which)):
                query: dict[str, Any] = {**which, "webhook__workspace": workspace.pk}
                link = reverse("admin:webhooks_delivery_changelist", query=query)
                yield "bad", f"Webhook deliveries {words}: {count}.", link
    if user.has_perm("review.view_agenttest"):
        failing = AgentTest.objects.filter(agent__in=agents, revision=F("agent__revision")).exclude(
            failures=[]
        )
        for pk, name in failing.order_by().values_list("agent", "agent__name").distinct():
            yield "warn", f"The draft of {name} fails its tests.", reverse("review-tests", args=[pk])
    if user.has_perm("review.view_review"):
        queue = Review.objects.filter(agent__in=agents, reviewed_at=None, purpose=Call.Purpose.REAL)
        if count := _up_to_many(queue):
            one = f"?agent={agents[0].pk}" if len(agents) == 1 else f"?workspace={workspace.pk}"
            yield (
                "",
                f"Decisions waiting for review: {count}.",
                reverse("admin:review_review_changelist") + one,
            )


def _up_to_many(rows: Any) -> str:
    count = rows.order_by()[: MANY + 1].count()
    return f"over {MANY:,}" if count > MANY else f"{count or ''}"
