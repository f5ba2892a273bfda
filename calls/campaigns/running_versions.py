"""The versions that calls may yet run, besides those that are published."""

from typing import Any

from calls.campaigns.models import Arm, Campaign
from calls.models import Call


def of_workspace(workspace_id: int) -> set[Any]:
    over = (Campaign.Status.FINISHED, Campaign.Status.CANCELLED)
    arms = Arm.objects.filter(campaign__workspace=workspace_id).exclude(campaign__status__in=over)
    under_way = [status for status in Call.Status if status != Call.Status.ENDED]
    calls = Call.objects.filter(workspace=workspace_id, status__in=under_way, purpose=Call.Purpose.REAL)
    return {
        *arms.values_list("version", flat=True),
        *calls.order_by().values_list("version", flat=True).distinct(),
    }
