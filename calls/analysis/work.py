"""Filling in the analyses that wait. Each is stored with its `call.analysed` event, once."""

import asyncio
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cache, cached_property
from typing import Any
from zoneinfo import ZoneInfo

from asgiref.sync import async_to_sync
from django.db import transaction

from calls.analysis import built_in, by_llm
from calls.analysis.cost import Spent, cost_of
from calls.analysis.plain_summary import summarise
from calls.lifecycle import transitions
from calls.lifecycle.answers import answers_of
from calls.lifecycle.serializers import with_timeline
from calls.models import Analysis, Call, Utterance
from calls.understanding import local
from calls.understanding.failover import cause_of
from calls.understanding.providers import Providers
from flows.base.leases import Lease, Leases
from flows.spec.fields import Field
from flows.spec.text import fill_field
from flows.spec.values import Scope, find_zone
from integrations.llm import Llm

LEASES = Leases(timedelta(seconds=4 * by_llm.SECONDS))
AT_ONCE = 20
LEAST_TOKENS = 1000


@dataclass
class Job:
    call: Call
    providers: Providers
    summary: str = ""
    found: dict[str, Any] = field(default_factory=dict)
    model: str = ""
    fault: str = ""
    spent: list[Spent] = field(default_factory=list)

    @cached_property
    def fields(self) -> list[Field]:
        flow = self.call.version.flow
        scope = Scope(flow, {**self.call.collected_fields, "recipient_data": self.call.data})
        return [fill_field(each, scope) for each in flow.after_call.fields]

    @property
    def replies(self) -> list[str]:
        return [line.text for line in self.call.transcript.all() if line.speaker == Utterance.Speaker.CALLER]

    @property
    def began(self) -> datetime:
        call = self.call
        zone = find_zone(call.data.get("timezone")) or find_zone(call.version.flow.settings.timezone)
        return call.created_at.astimezone(zone or ZoneInfo(call.workspace.zone))

    @property
    def llms(self) -> list[tuple[str, Llm]]:
        """As many as a lease has time for. A call in which nobody spoke has nothing for them to read."""
        flow = self.call.version.flow
        choice = flow.after_call.model.over(flow.models.reply)
        return [
            (each.name, replace(each.llm, temperature=0, max_tokens=max(each.llm.max_tokens, LEAST_TOKENS)))
            for each in (self.providers.candidates(choice, "reply")[:3] if self.replies else ())
        ]


def analyse_some() -> bool:
    """False when there is nothing to do. One worker does it at a time, so a slow model holds up only one."""
    waiting = Analysis.objects.filter(status=Analysis.Status.WAITING)
    ids = list(waiting.order_by("created_at").values_list("pk", flat=True)[:AT_ONCE])
    some = waiting.filter(pk__in=ids)
    if not ids or some.exclude(LEASES.free()).exists() or not (lease := LEASES.claim(some)):
        return False
    providers_of = cache(Providers.of)
    calls = with_timeline(Call.objects.filter(pk__in=lease.rows.values("pk"))).select_related("workspace")
    jobs = [Job(call, providers_of(call.workspace)) for call in calls]
    for job in jobs:
        job.summary, job.found = summarise(job.call), dict.fromkeys(each.name for each in job.fields)
    if asked := [(job, llms) for job in jobs if (llms := job.llms)]:
        async_to_sync(_ask_all)(asked)
    for job in jobs:
        if not job.model:
            _read_locally(job)
        _store(job, lease)
    return True


async def _ask_all(asked: list[tuple[Job, list[tuple[str, Llm]]]]) -> None:
    async def in_order(job: Job, llms: list[tuple[str, Llm]]) -> None:
        for each in llms:
            if not job.model:
                await _ask(job, *each)

    await asyncio.gather(*(in_order(*each) for each in asked))


async def _ask(job: Job, provider: str, llm: Llm) -> None:
    lines = [(line.speaker, line.text) for line in job.call.transcript.all()]
    try:
        job.summary, job.found, usage = await by_llm.analyse(llm, lines, job.summary, job.fields, job.began)
    except Exception as error:
        job.fault = cause_of(error)
    else:
        job.model, job.spent = llm.model, [(provider, usage.input_tokens, usage.output_tokens)]


def _read_locally(job: Job) -> None:
    if not (job.found and job.replies):
        return
    try:
        known, language = answers_of(job.call), job.call.language
        job.found, job.model = (
            built_in.read_fields(job.fields, job.replies, known, language, job.began),
            local.MODEL,
        )
    except Exception as error:  # Left waiting, it would hold up every later call's.
        job.fault = job.fault or cause_of(error)


def _store(job: Job, lease: Lease) -> None:
    few = (each.name for each in job.fields if each.answers and job.found[each.name] is not None)
    made = {
        "summary": job.summary,
        "found": job.found,
        "marks": "".join(f"\n{Analysis.mark(name, job.found[name])}" for name in few) + "\n",
        "model": job.model,
        "fault": job.fault,
        "cost": cost_of(job.call, job.providers, job.spent),
    }
    with transaction.atomic():
        # An erasure takes the row from us.
        if lease.rows.filter(pk=job.call.pk).update(status=Analysis.Status.MADE, lease_until=None, **made):
            transitions.analysed(job.call)
