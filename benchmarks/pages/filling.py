"""A full database, made by copying a few made-up rows in SQL. They are here for their number alone."""

import json
import uuid
from datetime import timedelta
from typing import Any

from django.core.management.color import no_style
from django.db import connection, transaction
from django.utils import timezone

from calls.campaigns import roster
from calls.campaigns.models import Attempt, Campaign, Contact
from calls.lifecycle.serializers import CallSerializer
from calls.lifecycle.transitions import create_call
from calls.models import Call, Decision, Takeover, Utterance
from calls.phone.models import Leg
from calls.reports.daily_sums import catch_up, note_ending
from calls.reports.models import Day, Summary
from calls.review.models import AgentTest, Replay, ReplayedCall, Review
from calls.review.replays import KEPT, MOST_CALLS, USUAL_CALLS
from config.runtime.sqlite.base import close_idle
from integrations.webhooks import models as webhooks

TURNS, PATTERNS, DAYS, TESTS = 10, 10, 90, 200
OUTCOMES = ["kept", "dropped", "hung_up"]
IN_THE_INBOX = 400
FIRST = 1000  # of the copied contacts' ids


def fill(rows: dict[str, Any], decisions: int) -> None:
    """Adds to `world.build`'s rows. For each call there are 10 decisions, 10 lines and 10 contacts."""
    with transaction.atomic():
        if connection.vendor == "sqlite":
            _sql("PRAGMA cache_size = -800000")
        calls = [_pattern(rows, kind) for kind in range(PATTERNS)]
        catch_up()
        _list_copies(calls, decisions // TURNS)
        _campaign(rows, calls)
        _calls(rows, calls)
        _deliveries(rows, calls[0])
        for row, when in ((rows["auditentry"], {}), (rows["donotcall"], {"phone": "c.phone || '0'"})):
            _copy([row], created_at="c.at", **when)
        _reviews(rows)
        _replays(rows)
        _inbox(rows)
    if connection.vendor == "postgresql":
        _sql("VACUUM ANALYZE")  # as autovacuum would have
    connection.close()
    close_idle()  # Back to the usual cache.


def _sql(statement: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(statement)


def _pattern(rows: dict[str, Any], kind: int) -> Call:
    now, campaign = timezone.now(), rows["campaign"]
    about = {"status": "ended", "outcome": OUTCOMES[kind % 3], "started_at": now, "ended_at": now}
    about |= {"campaign_id": campaign.pk, "data": {"name": "Asha Rao", "order": "A-1042"}, "doubts": 1}
    call = create_call(rows["agent"].published, "phone", to_number=f"+1202555010{kind}", **about)
    for turn in range(TURNS):
        at, sure = {"at": now, "step": "ask"}, 1 if turn else 0.6
        call.transcript.create(**at, number=2 * turn, speaker="caller", text="Yes, I would still like it.")
        made = {"to": "kept", "by": "rule", "path": "yes", "reason": "The answer was yes."}
        call.decisions.create(**at, **made, number=2 * turn + 1, confidence=sure, doubtful=sure < 1)
    Leg.objects.create(call=call, carrier=rows["carrier"], fate="dialled", holds_line=False)
    note_ending(call)
    return call


def _list_copies(calls: list[Call], count: int) -> None:
    """The table `copies`: a line for each call to be made, evenly spread over the days."""
    key, when, now = Call._meta.pk, Call._meta.get_field("created_at"), timezone.now()
    ids, at = key.db_type(connection), when.db_type(connection)
    _sql(
        f"CREATE TEMPORARY TABLE copies (n bigint, id {ids}, twin {ids}, pattern {ids}, at {at}, phone text)"
    )
    lines = (
        (
            FIRST + n,
            *(key.get_db_prep_value(pk, connection) for pk in (uuid.uuid4(), uuid.uuid4())),
            key.get_db_prep_value(calls[n % PATTERNS].pk, connection),
            when.get_db_prep_value(now - timedelta(DAYS * (1 - n / count)), connection),
            f"+9198{n * 7919 % 10**7:07}",
        )
        for n in range(count)
    )
    with connection.cursor() as cursor:
        cursor.executemany("INSERT INTO copies VALUES (%s, %s, %s, %s, %s, %s)", list(lines))


def _copy(patterns: Any, where: str = "true", /, **swapped: str) -> None:
    """A copy of each pattern `t` for each line `c` of `copies`, with these columns swapped for SQL."""
    meta, quoted = patterns[0]._meta, connection.ops.quote_name
    columns = [f.column for f in meta.concrete_fields if f.column in swapped or not f.auto_created]
    values = [swapped.get(column, f"t.{quoted(column)}") for column in columns]
    keys = ", ".join(f"'{meta.pk.get_db_prep_value(row.pk, connection)}'" for row in patterns)
    _sql(f"CREATE TEMPORARY TABLE t AS SELECT * FROM {meta.db_table} WHERE {meta.pk.column} IN ({keys})")
    _sql(
        f"INSERT INTO {meta.db_table} ({', '.join(map(quoted, columns))}) "
        f"SELECT {', '.join(values)} FROM copies c CROSS JOIN t WHERE {where} ORDER BY c.n"
    )
    _sql("DROP TABLE t")


def _calls(rows: dict[str, Any], calls: list[Call]) -> None:
    own = {"to_number": "c.phone || '9'", "external_id": "'order-' || c.n", "contact_id": "c.n"}
    _copy(calls, "t.id = c.pattern", id="c.id", created_at="c.at", **own)
    for model, swapped in ((Summary, {"ended_at": "c.at"}), (Leg, {}), (Utterance, {}), (Decision, {})):
        _copy(model.objects.filter(call__in=calls), "t.call_id = c.pattern", call_id="c.id", **swapped)
    day = Day.objects.get(purpose="real", version=calls[0].version)
    for _ in range(DAYS):
        day.pk, day.day = None, day.day - timedelta(1)
        day.save()


def _campaign(rows: dict[str, Any], calls: list[Call]) -> None:
    """It has rung a tenth of its list."""
    campaign, now = rows["campaign"], timezone.now()
    entries = [roster.Entry(f"+1202555011{n}", calls[0].data, str(n)) for n in range(PATTERNS)]
    *waiting, rung = Contact.objects.filter(pk__in=[pk for pk, _ in roster.add(campaign, entries)])
    ended = {"status": "finished", "reason": "called", "outcome": "kept", "rings": 1, "finished_at": now}
    Contact.objects.filter(pk=rung.pk).update(**ended, version=calls[0].version, collected_fields={"a": 1})
    own = {"phone": "c.phone || t.external_id", "external_id": "'order-' || c.n || '-' || t.external_id"}
    _copy([rung], id="c.n", finished_at="c.at", **own)
    for statement in connection.ops.sequence_reset_sql(no_style(), [Contact]):
        _sql(statement)
    _copy(waiting, **own)
    attempt = Attempt.objects.create(contact=rung, campaign=campaign, ended_at=now, outcome="kept")
    own = {"contact_id": "c.n", "call_id": "c.id", "phone": "c.phone || '9'"}
    _copy([attempt], created_at="c.at", ended_at="c.at", **own)
    Campaign.objects.filter(pk=campaign.pk).update(status="running", started_at=now, resumed_at=now)


def _deliveries(rows: dict[str, Any], call: Call) -> None:
    """Two for each call, of which one in a hundred failed."""
    delivery, ended = rows["delivery"], CallSerializer(call).data
    started = ended | {"transcript": [], "decisions": []}
    attempt = webhooks.Attempt.objects.create(delivery=delivery, status_code=200, ms=40)
    for kind, data, pk in (("call.started", started, "c.twin"), ("call.ended", ended, "c.id")):
        body = json.dumps({"type": kind, "data": data}, default=str)
        event = webhooks.Event.objects.create(workspace=call.workspace, type=kind, body=body)
        _copy([event], id=pk, key="CAST(c.id AS text)", created_at="c.at")
        status = "CASE WHEN c.n % 100 = 0 THEN 'failed' ELSE 'delivered' END"
        _copy([delivery], id=pk, event_id=pk, created_at="c.at", status=status, next_attempt_at="NULL")
        _copy([attempt], delivery_id=pk, at="c.at")


def _reviews(rows: dict[str, Any]) -> None:
    """A tenth of the decisions are in the queue, and a tenth of those have been reviewed."""
    agent, now = rows["agent"], timezone.now()
    queued = {"workspace_id": agent.workspace_id, "agent_id": agent.pk, "purpose": "real", "confidence": 0.6}
    doubts = Decision.objects.filter(doubtful=True, review=None).values_list("pk", "call")
    reviewed = {"reviewed_at": now, "to": "kept", "right": True, "model_right": True}
    Review.objects.bulk_create(
        Review(pk=pk, call_id=call, why="low_confidence", **queued, **({} if n % 10 else reviewed))
        for n, (pk, call) in enumerate(doubts)
    )
    AgentTest.objects.bulk_create(
        AgentTest(agent=agent, scenario=rows["test"].scenario, revision=agent.revision) for _ in range(TESTS)
    )


def _inbox(rows: dict[str, Any]) -> None:
    """A bad day's, with half of its chats claimed."""
    for n, call in enumerate(Call.objects.order_by("-created_at")[:IN_THE_INBOX]):
        held = (
            {"status": "claimed", "name": "Asha", "holder": "key 1 Asha"} if n % 2 else {"status": "waiting"}
        )
        Takeover.objects.create(
            call=call, workspace=rows["workspace"], reason="request", until=timezone.now(), **held
        )


def _replays(rows: dict[str, Any]) -> None:
    """As many as are kept. The one that is opened is as large as can be, and a tenth of it changed."""
    replay, row = rows["replay"], rows["replayedcall"]
    went = {"from": "ask", "to": "kept", "by": "rule", "reason": "The answer was yes.", "outcome": None}
    row.pk, row.turn, row.was, row.now = None, 1, went, went | {"to": "dropped"}
    row.save()
    result = "CASE WHEN c.n % 10 = 0 THEN 'changed' ELSE 'same' END"
    _copy([row], f"c.n < {FIRST + MOST_CALLS}", call_id="c.id", result=result)
    for _ in range(KEPT - 1):
        row.replay = Replay.objects.create(
            workspace=replay.workspace, agent=replay.agent, version=replay.version, status="done"
        )
        ReplayedCall.objects.filter(pk=row.pk).update(replay=row.replay)
        _copy([row], f"c.n < {FIRST + USUAL_CALLS}", call_id="c.id", result=result)
