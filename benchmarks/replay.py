"""How long 1,000 calls take to replay: python -m benchmarks.replay

It works in a home of its own. With DATABASE_URL it fills that database, so give it an empty one.
"""

import os
import random
import tempfile
import time
from collections.abc import Callable
from typing import Any

CALLS, STEPS = 1000, 8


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
            happened = inputs.Reading(id=state.wait.id, choice=inputs.Choice(path=path), at=at)
        else:
            happened = inputs.Heard(text="Yes, I think that's fine.", at=at)
        state, _ = engine.advance(agent.published.flow, state, happened)
        stored.append(inputs.to_json(happened))
    return stored


def store_calls(agent: Any, count: int = CALLS) -> None:
    from django.utils import timezone

    from calls.lifecycle.transitions import create_call
    from calls.models import CallInput

    recordings = [recording(agent, random.Random(seed)) for seed in range(50)]
    for number in range(count):
        data = {"name": f"Caller {number}"}
        call = create_call(agent.published, "web", data=data, started_at=timezone.now())
        bodies = enumerate(recordings[number % len(recordings)])
        CallInput.objects.bulk_create(CallInput(call=call, number=n, body=body) for n, body in bodies)


def timed(work: Callable[[], Any]) -> tuple[float, float]:
    """Seconds on the clock, and of this process's CPU."""
    began, cpu = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - began, time.process_time() - cpu


def main() -> None:
    from django.core.management import call_command
    from django.db import transaction

    from calls.review import replays
    from flows.models import Agent, Workspace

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


if __name__ == "__main__":
    import django

    with tempfile.TemporaryDirectory() as home:
        os.environ.update(CALLPATH_HOME=home, DJANGO_SETTINGS_MODULE="config.settings")
        django.setup()
        main()
