"""How long every admin page and API read takes on a full database: python -m benchmarks.pages [DECISIONS]

It works in a home of its own. With DATABASE_URL it fills that database, so give it an empty one.
The rows are copies of a few made-up calls, spread over 90 days: they are here for their number alone.
"""

import os
import sys
import tempfile
import time
import uuid
from datetime import timedelta
from typing import Any

LIMIT_MS = 500
TURNS, PATTERNS, DAYS = 10, 10, 90


def copy_rows(model: Any, joined_on: str, swapped: dict[str, str]) -> None:
    """One copy of each pattern's rows for each line of `copies`."""
    from django.db import connection

    fields = [f for f in model._meta.concrete_fields if f.column in swapped or not f.auto_created]
    names = [connection.ops.quote_name(field.column) for field in fields]
    values = [swapped.get(field.column, f"t.{name}") for field, name in zip(fields, names, strict=True)]
    table = model._meta.db_table
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {table} ({', '.join(names)}) SELECT {', '.join(values)} "
            f"FROM copies c CROSS JOIN patterns_{table} t WHERE t.{joined_on} = c.pattern"
        )


def make_patterns(agent: Any) -> list[Any]:
    from django.utils import timezone

    from calls.lifecycle import create_call
    from calls.reports.counting import catch_up, note_ending

    now, calls = timezone.now(), []
    for kind in range(PATTERNS):
        ended = {"status": "ended", "outcome": ["kept", "dropped", "hung_up"][kind % 3], "ended_at": now}
        call = create_call(agent.published, "phone", to_number=f"+1202555010{kind}", started_at=now, **ended)
        for turn in range(TURNS):
            at, doubtful = {"at": now, "step": "ask"}, kind == turn == 0
            call.transcript.create(
                **at, number=2 * turn, speaker="caller", text="Yes, I would still like it."
            )
            made = {"to": "kept", "by": "rule", "path": "yes", "reason": "The answer was yes."}
            call.decisions.create(**at, **made, number=2 * turn + 1, confidence=1, doubtful=doubtful)
        call.doubts = int(kind == 0)
        call.save(update_fields=["doubts"])
        note_ending(call)
        calls.append(call)
    catch_up()
    return calls


def fill(agent: Any, decisions: int) -> None:
    from django.db import connection, transaction
    from django.utils import timezone

    from calls.models import Call, Decision, Utterance
    from calls.reports.models import Day, Summary
    from calls.review.models import Review

    patterns, count, now = make_patterns(agent), decisions // TURNS, timezone.now()
    pk, when = Call._meta.pk, Call._meta.get_field("created_at")
    lines = [
        (
            pk.get_db_prep_value(uuid.uuid4(), connection),
            pk.get_db_prep_value(patterns[n % PATTERNS].pk, connection),
            when.get_db_prep_value(now - timedelta(DAYS * (1 - n / count)), connection),
        )
        for n in range(count)
    ]
    tables = [
        (Call, "id", {"id": "c.id", "created_at": "c.at"}),
        (Summary, "call_id", {"call_id": "c.id", "ended_at": "c.at"}),
        (Utterance, "call_id", {"call_id": "c.id"}),
        (Decision, "call_id", {"call_id": "c.id"}),
    ]
    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("PRAGMA cache_size = -400000")
        key, moment = pk.db_type(connection), when.db_type(connection)
        cursor.execute(f"CREATE TEMPORARY TABLE copies (id {key}, pattern {key}, at {moment})")
        cursor.executemany("INSERT INTO copies VALUES (%s, %s, %s)", lines)
        for model, joined_on, swapped in tables:
            table = model._meta.db_table
            cursor.execute(f"CREATE TEMPORARY TABLE patterns_{table} AS SELECT * FROM {table}")
            copy_rows(model, joined_on, swapped)
        queued = {"workspace": agent.workspace, "agent": agent, "purpose": "real", "why": "low_confidence"}
        doubts = Decision.objects.filter(doubtful=True, review=None).values_list("pk", "call")
        Review.objects.bulk_create(Review(pk=pk, call_id=call, **queued) for pk, call in doubts)
        today = Day.objects.get(purpose="real")
        for _ in range(DAYS):
            today.pk, today.day = None, today.day - timedelta(1)
            today.save()
    if connection.vendor == "postgresql":
        connection.cursor().execute("ANALYZE")  # as autovacuum would have
    connection.close()  # Back to the usual cache.
    print(f"{connection.vendor}: {Decision.objects.count():,} decisions in {Call.objects.count():,} calls")


def addresses(rows: dict[str, Any]) -> list[str]:
    from tests.config import world

    own = [route for route in world.routes() if "get" in route.methods or route.pattern.startswith("admin/")]
    urls = [route.url(rows) for route in own if not route.name.endswith("/")]
    agent, calls = rows["agent"].pk, "/admin/calls/call/"
    filters = ["outcome=failed", "outcome=live", "purpose=playground", "doubtful=1", "confidence=0.5"]
    filters += [
        "mark=fault",
        "mark=path:yes",
        f"agent={agent}&mark=stuck:ask",
        f"campaign={rows['campaign'].pk}",
    ]
    filters += ["q=still", "q=nobody+said+this", "q=2025550177"]
    return [
        *urls,
        "/admin/?days=90&purpose=all",
        f"/admin/flows/agent/{agent}/traffic/?days=90",
        *(f"{calls}?{one}" for one in filters),
        *(f"/api/v1/calls/?{one}" for one in ("outcome=failed", "status=live", "confidence_under=0.5")),
    ]


def main(decisions: int) -> None:
    from django.contrib.auth.models import User
    from django.test import Client

    from flows import setup
    from flows.models import ApiKey, Membership, Workspace
    from tests.config import world

    setup.migrate()
    rows = world.build(workspace := Workspace.default())
    fill(rows["agent"], decisions)
    user = User.objects.create_user("benchmark", is_staff=True)
    Membership.objects.create(workspace=workspace, user=user, roles=["admin"])
    key = ApiKey.issue(workspace, "Benchmark")
    client = Client(
        raise_request_exception=False, headers={"Host": "localhost", "Authorization": f"Bearer {key}"}
    )
    client.force_login(user)

    times = []
    for url in addresses(rows):
        if (status := client.get(url).status_code) >= 500:
            print(f"{url} answered {status}.")
        elif status == 200:
            wall, cpu = time.perf_counter(), time.process_time()
            client.get(url)
            times.append((1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - cpu), url))
    times.sort(reverse=True)
    over = sum(ms > LIMIT_MS for ms, _, _ in times)
    print(f"{len(times)} addresses, each opened twice and timed the second time; {over} over {LIMIT_MS} ms.")
    print(f"The median is {times[len(times) // 2][0]:.0f} ms, at load {os.getloadavg()[0]:.1f}. The slowest:")
    for wall, cpu, url in times[:15]:
        print(f"{wall:7.0f} ms ({cpu:.0f} ms of this process's CPU)  {url}")


if __name__ == "__main__":
    import django

    with tempfile.TemporaryDirectory() as home:
        os.environ.update(CALLPATH_HOME=home, DJANGO_SETTINGS_MODULE="config.settings")
        django.setup()
        main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
