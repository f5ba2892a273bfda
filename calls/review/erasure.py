"""Taking a call out of reviews, tests, replays and flows."""

import json
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from calls.lifecycle.chunks import each_of, in_parts, in_turns, taking_turns
from calls.review import examples
from calls.review.erased_examples import ErasedExamples, with_examples
from calls.review.models import AgentTest, ErasedExample, Example, ReplayedCall, Review
from calls.review.quotes import TELLING, unquote
from flows.models import Agent, Path, Version

AT_ONCE = 100


def forget(call_ids: Iterable[Any]) -> None:
    """Remove what reviews, tests, replays and flows hold of these calls. Do it before deleting them.

    Call it with no transaction open. If it is cut short, call it again.
    """
    parts, struck = list(in_parts(call_ids)), []
    for ids in parts:
        copied = Example.objects.filter(call__in=ids)
        if fresh := list(copied.filter(erased_at=None).select_related("agent", "call__version")):
            _strike(fresh)
            copied.update(erased_at=timezone.now(), decision=None)
            struck += [example.call_id for example in fresh]
        for model in (AgentTest, ReplayedCall, Review):
            rows: Any = model._default_manager
            for some in in_turns(list(rows.filter(call__in=ids).values_list("pk", flat=True)), AT_ONCE):
                rows.filter(pk__in=some).delete()
    for ids in in_parts(struck):
        _finish(Example.objects.filter(call__in=ids).exclude(erased_at=None), even_if_in_use=True)


def finish() -> None:
    """For examples that were in use when they were erased, or whose erasure was cut short."""
    _finish(Example.objects.exclude(erased_at=None), even_if_in_use=False)


def _strike(erased: list[Example]) -> None:
    # These first: from here on no draft takes the words, so no new version has them.
    for example in erased:
        _remember(example)
    holders = {one: {one.agent, *_holding(one)} for one in erased}
    for agent in set().union(*holders.values()):
        strike = ErasedExamples(agent).strike
        copies = [one for one in erased if agent in holders[one] and agent != one.agent]
        struck = [examples.edit_draft(agent, strike)]
        # Nothing else changes a published version. Its steps and paths stay, so its calls go on.
        holding = [version.pk for version in each_of(agent.versions.all(), 20) if strike(version.document)]
        for pk in holding:
            with taking_turns(), transaction.atomic():
                row = Version.objects.filter(pk=pk)
                for document in row.select_for_update(no_key=True).values_list("document", flat=True):
                    struck.append(strike(document))
                    row.update(document=document)
        if any(struck):
            # So that the quotes in this agent's own calls are found too.
            Example.objects.bulk_create(
                Example(agent=agent, call=one.call, path=one.path, text=one.text) for one in copies
            )


def _remember(example: Example) -> None:
    digest = ErasedExample.digest_of(example.text)
    # The call's own version can't have these words from the caller, so there they are the author's.
    authored = [
        path["id"]
        for path in with_examples(example.call.version.document)
        if digest in map(ErasedExample.digest_of, path["examples"])
    ]
    # A few words on another path, such as "Not now", are likelier an author's than a copy.
    is_telling = len(example.text.split()) >= TELLING
    erased: dict[str, Any] = {"path": example.path, "agent": example.agent if is_telling else None}
    if not ErasedExample.objects.filter(
        workspace=example.agent.workspace_id, digest=digest, **erased
    ).exists():
        ErasedExample.objects.create(
            workspace_id=example.agent.workspace_id, digest=digest, authored=authored, **erased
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
    # Test callers go on saying the example between their leases too.
    callers = agent.caller_rounds.filter(created_at__lt=erased_at, status="running")
    work = (calls, callers, agent.replays.filter(**held), agent.tests.filter(due_at__gt=now))
    return any(rows.exists() for rows in work)
