"""How long 1,000 calls take to replay, and the queue to open: python -m benchmarks.replay [DECISIONS]

It works in a home of its own. With DATABASE_URL it fills that database, so give it an empty one.
"""

import os
import random
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from typing import Any

CALLS, STEPS = 1000, 8
QUEUED = 0.1  # of the decisions


def flow(goodbye: str) -> dict[str, Any]:
    steps = [
        {
            "id": f"s{number}",
            "kind": "line",
            "line": f"Question {number}, {{name}}?",
            "paths": [
                {
                    "id": f"on{number}",
                    "to": f"s{number + 1}",
                    "when": "ai",
                    "condition": "The caller agrees.",
                },
                {"to": f"s{STEPS}", "when": "ai", "condition": "The caller wants to stop."},
            ],
        }
        for number in range(STEPS)
    ]
    ending = {"id": f"s{STEPS}", "kind": "end", "line": goodbye}
    return {"format": 1, "name": "Survey", "opening": "speak", "steps": [*steps, ending]}


def recording(agent: Any, chance: random.Random) -> list[dict[str, Any]]:
    """A voice call through every step, with made-up model answers, of which one in five is a stay."""
    from flows import engine
    from flows.engine import inputs

    state, stored = engine.begin(agent.published.flow, channel="voice"), list[dict[str, Any]]()
    while not state.outcome:
        happened: inputs.Input
        at = 1_772_445_600 + len(stored)
        if state.started_at is None:
            happened = inputs.Connected(at=at)
        elif state.speech:
            happened = inputs.Played(id=state.speech.id, at=at)
        elif state.wait:
            path = f"on{state.step[1:]}" if chance.random() < 0.8 else None
            happened = inputs.Understood(id=state.wait.id, choice=inputs.Choice(path=path), at=at)
        else:
            happened = inputs.Heard(text="Yes, I think that's fine.", at=at)
        state, _ = engine.advance(agent.published.flow, state, happened)
        stored.append(inputs.to_json(happened))
    return stored


def store_calls(agent: Any) -> None:
    from django.utils import timezone

    from calls.lifecycle import create_call
    from calls.models import CallInput

    recordings = [recording(agent, random.Random(seed)) for seed in range(50)]
    for number in range(CALLS):
        data = {"name": f"Caller {number}"}
        call = create_call(agent.published, "web", data=data, started_at=timezone.now())
        bodies = enumerate(recordings[number % len(recordings)])
        CallInput.objects.bulk_create(CallInput(call=call, number=n, body=body) for n, body in bodies)


def store_decisions(agent: Any, count: int) -> int:
    """About that many, by doubling a first few in the database."""
    from django.db import connection
    from django.utils import timezone

    from calls.models import Decision

    calls, first, doublings = list(agent.calls.all()), count, 0
    while first > 20_000:
        first, doublings = -(-first // 2), doublings + 1
    stay = {"number": 1, "at": timezone.now(), "step": "s0", "by": "stay", "measured": True}
    Decision.objects.bulk_create(
        Decision(call=calls[n % CALLS], confidence=0.9 if n % round(1 / QUEUED) else 0.5, **stay)
        for n in range(first)
    )
    quoted = connection.ops.quote_name
    columns = ", ".join(quoted(str(f.column)) for f in Decision._meta.concrete_fields if not f.primary_key)
    with connection.cursor() as cursor:
        for _ in range(doublings):
            cursor.execute(f"INSERT INTO calls_decision ({columns}) SELECT {columns} FROM calls_decision")
        cursor.execute(
            "INSERT INTO review_review (decision_id, workspace_id, agent_id, call_id, purpose, why, sampled, "
            """confidence, pick, "to") SELECT d.id, c.workspace_id, c.agent_id, c.id, c.purpose, """
            "'low_confidence', false, d.confidence, '', '' "
            "FROM calls_decision d JOIN calls_call c ON c.id = d.call_id WHERE d.confidence < 0.7"
        )
        return cursor.rowcount


def timed(work: Callable[[], Any]) -> tuple[float, float]:
    """Seconds on the clock, and of this process's CPU."""
    began, cpu = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - began, time.process_time() - cpu


def main(decisions: int) -> None:
    from django.contrib.auth.models import User
    from django.core.management import call_command
    from django.db import transaction
    from django.test import Client

    from calls.review import replays
    from calls.review.models import Review
    from flows.models import Agent, ApiKey, Workspace

    call_command("migrate", verbosity=0)
    agent = Agent(workspace=Workspace.default())
    agent.save_flow(flow("Goodbye."))
    agent.publish()
    with transaction.atomic():
        store_calls(agent)
    print(f"{CALLS:,} voice calls of about {STEPS / 0.8:.0f} turns, replayed against:")
    for draft, goodbye in [("an unchanged draft", "Goodbye."), ("a reworded one", "Thanks, and goodbye.")]:
        agent.save_flow(flow(goodbye))
        wall, cpu = timed(lambda: replays.work_on(replays.start(agent).pk, 3600))
        tally = agent.replays.latest("created_at").tally()
        print(f"  {draft}: {wall:.1f} s ({cpu:.1f} s of CPU)", end="; ")
        print(f"{tally['same']:,} the same, {tally['model_requests']} model requests")

    print(f"With {decisions:,} decisions, {store_decisions(agent, decisions):,} of them in the queue:")
    key = ApiKey.issue(agent.workspace, "Benchmark")
    client = Client(headers={"Host": "localhost", "Authorization": f"Bearer {key}"})
    client.force_login(User.objects.create_superuser("benchmark"))
    queue = "/admin/review/review/"
    pages = {
        "the queue": queue,
        "one agent's": f"{queue}?agent={agent.pk}",
        "a reason that none has": f"{queue}?agent={agent.pk}&why=unclear",
        "those reviewed": f"{queue}?reviewed=on",
        "one decision, of a call with a thousand": f"{queue}{Review.objects.latest('pk').pk}/change/",
        "accuracy": f"/admin/flows/agent/{agent.pk}/accuracy/",
        "the API's queue": "/api/v1/reviews/?waiting=true",
    }
    for name, url in pages.items():
        if (status := client.get(url).status_code) != 200:
            sys.exit(f"{url} answered {status}.")
        print(f"  {name}: {timed(partial(client.get, url))[0] * 1000:.0f} ms")


if __name__ == "__main__":
    import django

    with tempfile.TemporaryDirectory() as home:
        os.environ.update(CALLPATH_HOME=home, DJANGO_SETTINGS_MODULE="config.settings")
        django.setup()
        main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
