from calls.campaigns.dialer import dial
from calls.campaigns.models import Campaign
from calls.campaigns.private_data import seal_contacts  # noqa: F401 (Celery looks for tasks here)
from calls.campaigns.upkeep import look_after
from flows.base.jobs import nudge, sweep


@sweep
def sweep_campaigns() -> None:
    over = (Campaign.Status.DRAFT, Campaign.Status.FINISHED)
    campaigns = Campaign.objects.filter(finished_at=None).exclude(status__in=over).only("workspace", "status")
    for workspace_id in {c.workspace_id for c in campaigns if c.status == Campaign.Status.RUNNING}:
        nudge(dial, workspace_id)
    for campaign in campaigns:
        nudge(look_after, str(campaign.pk))
