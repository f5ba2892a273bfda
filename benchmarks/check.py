"""How long Check takes on flows of 500 steps, and how much of that is following their routes.

    python -m benchmarks.check

Times are processor time, the best of three. It exits 1 if a flow takes a second or more.
"""

import json
import random
import sys
import time
from pathlib import Path

from flows.spec import check
from flows.spec.check.routes.findings import route_warnings

STEPS = 500
EXAMPLE = Path(__file__).resolve().parent.parent / "flows/examples/demo-booking.json"


def made_up(paths: int, *, required: bool) -> dict:
    """Questions, branches, actions and lines in turn. Beyond one each, paths lead anywhere."""
    rng, steps = random.Random(1), []
    for n in range(0, STEPS - 1, 4):
        name, later = f"answer{n}", [f"s{at}" for at in range(0, STEPS - 1, 4)]
        earlier = f"answer{rng.randrange(0, n + 1, 4)}"
        more = paths - 1
        rules = [
            {
                "when": "rule",
                "to": rng.choice(later),
                "order": at,
                "rules": [{"field": earlier, "op": "eq", "value": at}],
            }
            for at in range(more)
        ]
        picks = [{"when": "ai", "to": rng.choice(later), "condition": f"Topic {at}."} for at in range(more)]
        failed = {
            "when": "rule",
            "to": "end",
            "order": paths,
            "rules": [{"field": "_result", "op": "eq", "value": "error"}],
        }
        onward = {"when": "always", "to": f"s{n + 4}" if n + 4 < STEPS - 1 else "end"}
        answer = {"name": name, "type": "number"}
        steps += [
            {
                "id": f"s{n}",
                "kind": "ask",
                "line": "How many?",
                "answer": answer,
                "required": required,
                "paths": picks,
            },
            {"id": f"s{n + 1}", "kind": "branch", "paths": [*rules, {"when": "always", "to": f"s{n + 2}"}]},
            {
                "id": f"s{n + 2}",
                "kind": "action",
                "tool": "save",
                "save_as": f"saved{n}",
                "paths": [*rules, failed],
            },
            {
                "id": f"s{n + 3}",
                "kind": "line",
                "line": f"{{{earlier}}} {{saved{n}.id}}",
                "paths": [*picks, onward],
            },
        ]
    tools = [{"name": "save", "url": "https://shop.example/save"}]
    return {"format": 1, "name": "Large", "tools": tools, "steps": [*steps, {"id": "end", "kind": "end"}]}


def seconds(work) -> float:
    times = []
    for _ in range(3):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return min(times)


def measure(name: str, document: dict) -> float:
    report = check(document)
    whole, routes = seconds(lambda: check(document)), seconds(lambda: route_warnings(report.flow, []))
    paths = sum(len(step.paths) for step in report.flow.steps)
    print(
        f"{name:<28}{len(document['steps']):>6}{paths:>7}{len(report.warnings):>10}"
        f"{whole * 1000:>9.0f}{routes / whole:>8.0%}"
    )
    return whole


if __name__ == "__main__":
    print(f"{'':<28}{'Steps':>6}{'Paths':>7}{'Warnings':>10}{'ms':>9}{'Routes':>8}")
    flows = {
        "An example": json.loads(EXAMPLE.read_text()),
        "One after another, sound": made_up(1, required=True),
        "One after another, faulty": made_up(1, required=False),
        "Densely linked": made_up(10, required=True),
        "Densely linked, faulty": made_up(10, required=False),
    }
    sys.exit(max(measure(name, document) for name, document in flows.items()) >= 1)
