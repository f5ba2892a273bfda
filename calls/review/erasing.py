"""Taking a call out of reviews, tests, replays and flows."""

import json
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from calls.review import examples
from calls.review.models import AgentTest, Example, ReplayedCall, Review
from calls.review.quotes import TELLING, unquote
from flows.models import Agent, Path, Version

AT_ONCE = 500


@transaction.atomic
def forget(call_ids: Iterable[Any]) -> None:
    """Remove what reviews, tests, replays and flows hold of these calls. Do it before deleting them."""
    ids = list(call_ids)
    for start in range(0, len(ids), AT_ONCE):
        some = ids[start : start + AT_ONCE]
        copied = Example.objects.filter(call__in=some)
        if fresh := list(copied.filter(erased_at=None).select_related("agent", "call__version")):
            _strike(fresh)
            copied.update(erased_at=timezone.now(), decision=None)
            # It reads every reason since the call, which is too long to keep live calls from writing.
            transaction.on_commit(partial(_finish, copied, even_if_in_use=True))
        for model in (AgentTest, ReplayedCall, Review):
            model._default_manager.filter(call__in=some).delete()


def finish() -> None:
    """For examples that were in use when they were erased, or whose erasure was cut short."""
    _finish(Example.objects.exclude(erased_at=None), even_if_in_use=False)


def _strike(erased: list[Example]) -> None:
    # The call's own version can't have these words from the caller, so there they are the author's.
    authored = {
        example: {
            path["id"]
            for path in examples.paths_of(example.call.version.document)
            if example.text in (path.get("examples") or []) and path["id"] != example.path
        }
        for example in erased
    }

    def goes(agent: Agent, path: str, text: str) -> bool:
        # Another agent has them if it was imported from this one, which keeps the path's id.
        # A few words on another path, such as "Not now", are likelier an author's than a copy.
        is_telling = len(text.split()) >= TELLING
        return any(
            path not in authored[one] if is_telling and one.agent_id == agent.pk else path == one.path
            for one in erased
            if one.text == text
        )

    holders = {one: set(_holding(one)) for one in erased}
    for agent in sorted(set().union(*holders.values()), key=lambda agent: agent.pk):
        if examples.strike(agent, partial(goes, agent)):
            Example.objects.bulk_create(
                Example(agent=agent, call=one.call, path=one.path, text=one.text)
                for one in erased
                if agent in holders[one] and agent != one.agent
            )


def _holding(example: Example) -> QuerySet[Agent]:
    agents = Agent.objects.filter(workspace=example.agent.workspace_id)
    written = json.dumps(example.text, ensure_ascii=False)
    drafts = Path.objects.filter(agent__in=agents, body__contains=written).values("agent")
    versions = Version.objects.filter(agent__in=agents, document__contains=written).values("agent")
    return agents.filter(Q(pk__in=drafts) | Q(pk__in=versions))


def _finish(erased: QuerySet[Example], *, even_if_in_use: bool) -> None:
    by_agent = defaultdict(list)
    for example in erased.select_related("agent", "call"):
        by_agent[example.agent].append(example)
    for agent, own in by_agent.items():
        in_use = _runs_an_old_flow(agent, max(one.erased_at for one in own if one.erased_at))
        if even_if_in_use or not in_use:
            unquote(agent, {one.text for one in own}, since=min(one.call.created_at for one in own))
        if not in_use:
            Example.objects.filter(pk__in=[example.pk for example in own]).delete()


def _runs_an_old_flow(agent: Agent, erased_at: Any) -> bool:
    """Work that is under way holds its flow in memory, so it may yet quote the example."""
    now = timezone.now()
    held = {"created_at__lt": erased_at, "lease_until__gt": now}
    calls = agent.calls.filter(**held).exclude(status="ended")
    return any(
        rows.exists() for rows in (calls, agent.replays.filter(**held), agent.tests.filter(due_at__gt=now))
    )
