"""A backup doesn't know who was rung, or opted out, after it. So a restored install waits for an admin."""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from calls.campaigns import control
from calls.campaigns.models import Campaign
from calls.phone.gate import RESTORED
from calls.phone.models import Leg
from calls.records.models import AuditEntry
from flows.models import Workspace
from integrations.telephony.base import Fate
from integrations.webhooks.models import Delivery


def stop_calling(tables: dict[str, Any]) -> None:
    """With the rows' own commit, and so by the backup's models: no crash leaves an install that rings."""
    going = tables["campaigns_campaign"]._base_manager.filter(status__in=["running", "scheduled"])
    going.update(status="paused", pause_reason=RESTORED, runs=F("runs") + 1)
    tables["phone_leg"]._base_manager.filter(fate=Fate.WAITING.value).update(check_at=None)


def begin(backed_up_at: datetime) -> None:
    Workspace.objects.update(restored_from=backed_up_at)


def campaigns(workspace: Workspace) -> QuerySet[Campaign]:
    return workspace.campaigns.filter(status=Campaign.Status.PAUSED, pause_reason__startswith=RESTORED)


def queued(workspace: Workspace) -> QuerySet[Leg]:
    return Leg.objects.filter(call__workspace=workspace, fate=Fate.WAITING, check_at=None)


def deliveries(workspace: Workspace) -> QuerySet[Delivery]:
    return Delivery.objects.filter(webhook__workspace=workspace, next_attempt_at__isnull=False)


def release(workspace: Workspace, resume: list[Campaign], by: str) -> list[str]:
    """Returns why any of these campaigns stays paused."""
    with transaction.atomic():
        Workspace.objects.filter(pk=workspace.pk).update(restored_from=None)
        queued(workspace).update(check_at=timezone.now())
    refusals = []
    for campaign in resume:
        try:
            control.start(campaign.pk)
        except control.Refused as why:
            refusals.append(f"{campaign} stays paused. {why}")
    detail = f"Released a restore. Campaigns resumed: {len(resume) - len(refusals)}."
    AuditEntry.objects.create(workspace=workspace, actor=by, action="changed", detail=detail)
    return refusals
