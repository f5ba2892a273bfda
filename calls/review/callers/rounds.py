"""A round of callers as background work: a row for each, played in short stretches under a lease."""

import asyncio
import time
from collections.abc import Iterator
from dataclasses import asdict
from datetime import timedelta
from typing import Any, cast

from asgiref.sync import async_to_sync, sync_to_async
from celery import shared_task
from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from calls.models import Call
from calls.review import agent_tests
from calls.review.callers import described, report
from calls.review.callers.cast import Cast
from calls.review.callers.conversation import PlayedRun, Stage
from calls.review.callers.described import Persona
from calls.review.callers.plans import Target, targets_of
from calls.review.models import AgentTest, CallerRound, CallerRun
from calls.scenarios.player import refusals
from calls.understanding.mind import Mind
from calls.understanding.providers import Providers
from flows.base.jobs import STRETCH, nudge, sweep
from flows.base.leases import Lease, Leases
from flows.models import Agent, WorkspaceValue

KEPT = 20  # finished rounds of each agent
MOST_ROUNDS = 2  # at work in the whole install, so that the worker's other threads stay free
LEASES = Leases(timedelta(seconds=15), owner="owner")
LOOK_SECONDS = 1  # for a stop, and for live calls
REST_SECONDS = 0.25  # between any two turns of a round, while a call is live
NO_TEST = "This caller can't become a test, since its conversation can't be played again."

Status, Result = CallerRound.Status, CallerRun.Result


class CannotStart(Exception):
    """The message names the cause."""


class AlreadyRunning(CannotStart):
    pass


def start(agent: Agent, persona: Persona | None = None, count: int = 0, by: Any = None) -> CallerRound:
    """`count` callers as described, or with no description one for each path and step."""
    draft = agent.snapshot()
    if persona and not described.llm_for(draft.flow, Providers.of(agent.workspace)):
        raise CannotStart(described.NO_LLM)
    if persona and (why := next(refusals(draft.flow, persona.data), "")):
        raise CannotStart(f"The call would be refused: {why}")
    targets = [Target("", "")] * count if persona else targets_of(draft.flow)
    try:
        with transaction.atomic():
            made = agent.caller_rounds.create(
                workspace_id=agent.workspace_id,
                version=draft,
                persona=persona and asdict(persona),
                started_by=by,
            )
            CallerRun.objects.bulk_create(
                CallerRun(round=made, number=number, target_kind=target.kind, target=target.id)
                for number, target in enumerate(targets, 1)
            )
    except IntegrityError:
        raise AlreadyRunning(
            "This agent's test callers are running already. Wait for them, or stop them."
        ) from None
    old = agent.caller_rounds.exclude(status=Status.RUNNING).values_list("pk", flat=True)[KEPT:]
    CallerRound.objects.filter(pk__in=list(old)).delete()
    nudge(run_callers, str(made.pk))
    return made


def stop(rounds: QuerySet[CallerRound], why: str) -> bool:
    """It takes the lease away, so whoever is playing them drops what is under way."""
    ended = {"status": Status.STOPPED, "why_stopped": why, "finished_at": timezone.now()}
    return bool(rounds.filter(status=Status.RUNNING).update(**ended, owner="", lease_until=None))


def summed(round: CallerRound) -> dict[str, Any]:
    """The report, with the runs that had a conversation."""
    rows = list(round.runs.defer("story", "scenario"))
    done = [row for row in rows if row.result != Result.WAITING]
    found = report.summed(round.version.flow, [(_target(row), cast(PlayedRun, row)) for row in done])
    runs = [row for row in done if row.result not in (Result.COVERED, Result.NO_CALLER)]
    found["unreached"] = [] if round.status == Status.RUNNING else found["unreached"]
    return found | {"total": len(rows), "done": len(done), "runs": runs}


@transaction.atomic
def save_as_test(run: CallerRun) -> tuple[AgentTest | None, bool]:
    """Its test, and whether that is new. A run has one at most, however often it is asked."""
    row = CallerRun.objects.select_for_update().get(pk=run.pk)
    if row.test or not row.scenario:
        return row.test, False
    row.test = AgentTest.objects.create(agent_id=run.round.agent_id, scenario=row.scenario, from_caller=True)
    row.save(update_fields=["test"])
    agent_tests.queue(AgentTest.objects.filter(pk=row.test.pk))
    return row.test, True


def work_on(round_id: Any, seconds: float) -> bool:
    """Begin callers for about this long, and see them out. True when this should be called again."""
    running = CallerRound.objects.filter(status=Status.RUNNING)
    if running.exclude(LEASES.free()).count() >= MOST_ROUNDS:
        return False
    lease = LEASES.claim(CallerRound.objects.filter(pk=round_id), Q(status=Status.RUNNING))
    if not (lease and (round := lease.rows.select_related("version", "workspace").first())):
        return False
    stretch = RoundStretch(round, lease)
    async_to_sync(stretch.run)(time.monotonic() + seconds)
    if not round.runs.filter(result=Result.WAITING).exists():
        lease.release(status=Status.DONE, finished_at=timezone.now())
        return False
    if why := stretch.cast.why_to_stop:
        stop(lease.rows, why)
    # With others waiting, the sweep picks who is next.
    return lease.release() and running.count() <= MOST_ROUNDS


class RoundStretch:
    def __init__(self, round: CallerRound, lease: Lease) -> None:
        workspace, rows = round.workspace, list(round.runs.defer("story", "scenario"))
        # Alone, so that its failures never take a provider out of use for live calls.
        mind = Mind.for_workspace(workspace).alone()
        stage = Stage(round.version.flow, mind, workspace.zone, WorkspaceValue.of(workspace.pk), self._rest)
        persona = Persona(**round.persona) if round.persona else None
        self.cast = Cast(stage, persona, [cast(PlayedRun, row) for row in rows])
        self.lease, self.left = lease, [row for row in rows if row.result == Result.WAITING]
        self.calls_are_live = _calls_are_live()
        self._resting = asyncio.Lock()

    async def run(self, until: float) -> None:
        left = iter(self.left)
        working = asyncio.gather(*(self._work(left, until) for _ in range(self.cast.at_once)))
        while (await asyncio.wait([working], timeout=LOOK_SECONDS))[1]:
            if not await sync_to_async(self._look)():
                working.cancel()
                await asyncio.gather(working, return_exceptions=True)
                return
        working.result()

    async def _work(self, left: Iterator[CallerRun], until: float) -> None:
        for row in left:
            began = time.monotonic()
            run = await self.cast.play(row.number, _target(row))
            if not await sync_to_async(self._store)(row, run):
                return
            if self.calls_are_live and run.result == "no_caller":
                await asyncio.sleep(time.monotonic() - began)  # It was all search, with no turn to rest at.
            if time.monotonic() > until or self.cast.why_to_stop:
                return

    async def _rest(self) -> None:
        if self.calls_are_live:
            async with self._resting:
                await asyncio.sleep(REST_SECONDS)

    def _look(self) -> bool:
        self.calls_are_live = _calls_are_live()
        return self.lease.renew()

    @transaction.atomic
    def _store(self, row: CallerRun, run: PlayedRun) -> bool:
        return self.lease.renew() and bool(CallerRun.objects.filter(pk=row.pk).update(**asdict(run)))


def _target(row: CallerRun) -> Target | None:
    return Target(row.target_kind, row.target) if row.target_kind else None


def _calls_are_live() -> bool:
    """An idle chat has no owner, and needs nothing."""
    return Call.objects.filter(status=Call.Status.LIVE, lease_until__gt=timezone.now()).exists()


@shared_task
def run_callers(round_id: str) -> None:
    if work_on(round_id, STRETCH):
        nudge(run_callers, round_id)


@sweep
def resume_callers() -> None:
    waiting = CallerRound.objects.filter(LEASES.free(), status=Status.RUNNING)
    for pk in waiting.order_by("?").values_list("pk", flat=True)[:MOST_ROUNDS]:
        nudge(run_callers, str(pk))
