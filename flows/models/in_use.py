"""Flows name credentials, providers, values and knowledge, so one that calls need can't lose its name."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.text import get_text_list

from flows.models.versions import Version
from flows.spec import Flow


class NamedByFlows(models.Model):
    name: Any
    workspace: Any

    class Meta:
        abstract = True

    def is_named_by(self, flow: Flow) -> bool:
        raise NotImplementedError

    def users(self, versions: list[Version] | None = None) -> list[str]:
        """The agents that name it in one of its workspace's `versions_in_use`."""
        found: dict[str, None] = {}
        for version in versions_in_use(self.workspace) if versions is None else versions:
            if any(map(self.is_named_by, version.flow.flows.values())):
                is_older = version.pk != version.agent.published_id
                older = f" (version {version.number}, which a number, a campaign or a call still runs)"
                found[f"“{version.agent.name}”{older * is_older}"] = None
        return list(found)

    def why_it_stays(self, change: str) -> str:
        if not (users := self.users()):
            return ""
        return (
            f"“{self.name}” can't be {change} while it is used by {get_text_list(list(users), 'and')}. "
            "Publish a version that doesn't use it first."
        )

    def why_not_renamed(self, name: str) -> str:
        return "" if self.is_called(name) else self.why_it_stays("renamed")

    def clean(self) -> None:
        stored = type(self)._default_manager.filter(pk=self.pk).first()
        if stored and self.name and (why := stored.why_not_renamed(self.name)):
            raise ValidationError({"name": why})

    def is_called(self, name: str) -> bool:
        return bool(self.name == name)


def versions_in_use(workspace: Any) -> list[Version]:
    """Those that are published, or that a number, a campaign or a call still runs."""
    versions = Version.objects.filter(agent__workspace=workspace).select_related("agent")
    in_use = models.Q(agent__published=models.F("pk")) | models.Q(pk__in=_still_run(workspace))
    in_use |= models.Q(pk__in=versions.filter(agent__numbers__version=models.F("number")).values("pk"))
    return list(versions.filter(in_use).order_by("agent__name", "-number"))


def _still_run(workspace: Any) -> set[Any]:
    """The versions of all calls under way, and of the splits of its campaigns that aren't over."""
    call, campaign = workspace.calls.model, workspace.campaigns.model
    # By status alone: given the workspace too, SQLite reads every call that the workspace ever had.
    calls = call.objects.filter(status__in=set(call.Status) - {call.Status.ENDED}, purpose=call.Purpose.REAL)
    campaigns = workspace.campaigns.exclude(status__in=(campaign.Status.FINISHED, campaign.Status.CANCELLED))
    of_calls = calls.order_by().values_list("version", flat=True).distinct()
    return {*of_calls, *campaigns.values_list("arms__version", flat=True)} - {None}
