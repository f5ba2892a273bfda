"""A replay as background work: a row for each call, worked through in short stretches under a lease."""

import asyncio
import logging
import time
from dataclasses import asdict, replace
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from asgiref.sync import async_to_sync, sync_to_async
from celery import shared_task
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from calls.live.states import first_state
from calls.models import Call
from calls.review import call_replay
from calls.review.call_replay import CannotReplay, Difference, Replayed, Went, refuse_secrets
from calls.review.models import Replay, ReplayedCall
from calls.review.stored_inputs import ERASED, stored_inputs
from calls.understanding.mind import Mind
from flows.base.jobs import STRETCH, nudge, sweep
from flows.base.leases import Lease, Leases
from flows.base.prepared import insert_rows
from flows.engine import inputs
from flows.models import Agent, Version
from flows.models.agents import same
from flows.spec.values import missing_variables

logger = logging.getLogger(__name__)

USUAL_CALLS, MOST_CALLS = 1000, 10_000
KEPT = 20  # finished replays of each agent
LEASES = Leases(timedelta(seconds=15), owner="owner")
BATCH = 50
BATCH_SECONDS = 2  # so that progress shows, and a worker that dies loses little
AT_ONCE_ON_AN_LLM = 4

Result = ReplayedCall.Result


@transaction.atomic
def start(
    agent: Agent,
    *,
    limit: int = USUAL_CALLS,
    since: datetime | None = None,
    playground: bool = False,
    by: Any = None,
) -> Replay:
    """Replay the agent's latest calls that connected, ended or not, against its draft as it is now."""
    purposes = [Call.Purpose.REAL, *([Call.Purpose.PLAYGROUND] if playground else [])]
    calls = agent.calls.filter(purpose__in=purposes).exclude(started_at=None).order_by("-created_at")
    ids = (calls.filter(created_at__gte=since) if since else calls).values_list("pk", flat=True)[:limit]
    replay = agent.replays.create(workspace_id=agent.workspace_id, version=agent.snapshot(), started_by=by)
    as_stored = partial(Call._meta.pk.get_db_prep_value, connection=transaction.get_connection())
    insert_rows(ReplayedCall(replay=replay), ["call_id"], zip(map(as_stored, ids)))
    old = agent.replays.filter(status=Replay.Status.DONE).values_list("pk", flat=True)[KEPT:]
    Replay.objects.filter(pk__in=list(old)).delete()
    nudge(run_replay, str(replay.pk))
    return replay


def unattended() -> QuerySet[Replay]:
    return Replay.objects.filter(LEASES.free(), status=Replay.Status.RUNNING)


def work_on(replay_id: Any, seconds: float) -> bool:
    """Replay calls for about this long, if nobody else is. True when this should be called again."""
    lease = LEASES.claim(Replay.objects.filter(pk=replay_id), Q(status=Replay.Status.RUNNING))
    if not (lease and (replay := lease.rows.select_related("version", "workspace").first())):
        return False
    mind, until = Mind.for_workspace(replay.workspace).alone(), time.monotonic() + seconds
    waiting = replay.rows.filter(result=Result.WAITING)
    while rows := list(waiting.prefetch_related("call__version", "call__workspace")[:BATCH]):
        async_to_sync(ReplayBatch(rows, replay.version, mind).run)(lease)
        if not _store(rows, lease):
            return False
        if time.monotonic() > until:
            return lease.release()
    lease.release(status=Replay.Status.DONE, finished_at=timezone.now())
    return False


@transaction.atomic
def _store(rows: list[ReplayedCall], lease: Lease) -> bool:
    if not lease.renew():
        return False
    plain = {row.pk for row in rows if row.result == Result.SAME and not row.asked}
    ReplayedCall.objects.filter(pk__in=plain).update(result=Result.SAME)
    for row in rows:
        if row.result != Result.WAITING and row.pk not in plain:
            columns = ("result", "asked", "turn", "words", "was", "now", "reason")
            # An update, since a row whose call has just been erased must not come back.
            ReplayedCall.objects.filter(pk=row.pk).update(**{name: getattr(row, name) for name in columns})
    return True


class ReplayBatch:
    """Some rows, with all that they need from the database. `run` fills in their results."""

    def __init__(self, rows: list[ReplayedCall], draft: Version, mind: Mind) -> None:
        self.rows = rows
        self.draft = draft.flow
        self.mind = mind
        self.inputs = stored_inputs(row.call_id for row in rows)
        versions = {row.call.version for row in rows}
        self.unedited = {version.pk for version in versions if same(version.document, draft.document)}

    async def run(self, lease: Lease) -> None:
        left, until = iter(self.rows), time.monotonic() + BATCH_SECONDS

        async def work() -> None:
            for row in left:
                await self._fill_in(row)
                if time.monotonic() > until:
                    return

        # The built-in model shares its threads with live calls, so it is asked one thing at a time.
        at_once = (
            AT_ONCE_ON_AN_LLM if self.mind.providers.llm_for(self.draft.models.decision, "decision") else 1
        )
        working = asyncio.gather(*(work() for _ in range(at_once)))
        while (await asyncio.wait([working], timeout=LEASES.length.total_seconds() / 3))[1]:
            await sync_to_async(lease.renew)()
        working.result()

    async def _fill_in(self, row: ReplayedCall) -> None:
        try:
            replayed = await self._replay(row.call)
        except CannotReplay as error:
            row.result, row.reason = Result.SKIPPED, str(error)
        except Exception:  # One call must not hold up the rest.
            logger.exception("Call %s couldn't be replayed.", row.call_id)
            row.result, row.reason = Result.SKIPPED, "Replaying it failed. The server's log has the cause."
        else:
            row.result, row.asked = Result.SAME, replayed.asked
            if found := replayed.difference:
                row.result, row.turn, row.words = Result.CHANGED, found.turn, found.words
                row.was, row.now = _as_json(found.was), _as_json(found.now)

    async def _replay(self, call: Call) -> Replayed:
        if not (recorded := [inputs.from_json(each) for each in self.inputs[call.pk]]):
            raise CannotReplay(ERASED)
        refuse_secrets(recorded)
        if call.version_id in self.unedited:
            return Replayed(None, 0)  # The engine is pure: one flow and one recording go one way.
        flow, draft = call.version.flow, self.draft
        began = Went(flow.first, None, None, "The call begins here.")
        if lacking := missing_variables(draft, call.data):
            now = Went(draft.first, None, None, f"It is refused: its data lacks {', '.join(lacking)}.")
            return Replayed(Difference(0, "", began, now), 0)
        if draft.first != flow.first:
            return Replayed(Difference(0, "", began, replace(began, step=draft.first)), 0)
        old, new = (flow, first_state(call)), (draft, first_state(call, draft))
        return await call_replay.replay(recorded, old, new, self.mind)


def _as_json(went: Went) -> dict[str, Any]:
    fields = asdict(went)
    return {"from": fields.pop("step"), **fields}


@shared_task
def run_replay(replay_id: str) -> None:
    if work_on(replay_id, STRETCH):
        nudge(run_replay, replay_id)


@sweep
def resume_replays() -> None:
    for pk in unattended().values_list("pk", flat=True):
        nudge(run_replay, str(pk))
