"""Pausing the campaigns whose LLM has run out of credit, so that nobody is rung by an agent without it."""

from django.db import transaction

from calls.campaigns import control
from calls.campaigns.models import Campaign
from calls.understanding.providers import Providers, choices_in
from integrations.outages import Outage, Service


def pause_campaigns(down: dict[Service, Outage]) -> None:
    empty = {(service.workspace_id, service.provider) for service, each in down.items() if each.no_credit}
    running = Campaign.objects.filter(workspace__in={pk for pk, _ in empty}, status=Campaign.Status.RUNNING)
    for campaign in running:
        providers = Providers.of(campaign.workspace)
        needs = (each for version in campaign.versions() for each in choices_in(version.flow))
        for _, choice, job in needs:
            names = [candidate.name for candidate in providers.candidates(choice, job)]
            if names and all((campaign.workspace_id, name) in empty for name in names):
                why = f"The provider {names[0]} has run out of credit. Add some, and then resume it."
                with transaction.atomic():
                    if Campaign.locked(campaign.pk).status == Campaign.Status.RUNNING:
                        control.pause(campaign.pk, why)
                break
