"""Check's account of the routes, held against the engine on random flows."""

import os
import random
from collections import Counter

import pytest

from calls.scenarios.routes import play_route
from flows.engine import effects, inputs, machine
from flows.spec import check
from flows.spec.check.routes.findings import route_warnings
from flows.spec.check.routes.slots import Slots
from flows.spec.check.routes.walks import Flood
from flows.spec.parts import holder
from tests.flows.engine.random_calls import random_call, random_flow, random_flow_with_parts
from tests.support.stepped_call import START

FLOWS = int(os.environ.get("RANDOM_CALLS", 300))
NAMES = ("a", "b", "c", "pin", "found")


def guided_flow(rng):
    """Mostly one step after another, so that much is surely set."""
    while True:
        document = random_flow(rng).model_dump(mode="json", exclude_unset=True)
        steps = [{"id": "first", "kind": "ask", "line": "Well?", "answer": {"name": "b"}, "required": True}]
        for step in document["steps"]:
            steps.append(step | ({"paths": step["paths"][:1]} if step["kind"] == "ask" else {}))
            if rng.random() < 0.3:
                values = {"c": rng.choice(["1", "a", "b if exists(b) else 2"])}
                steps.append({"id": f"set{len(steps)}", "kind": "set", "values": values})
        steps.append({"id": "last", "kind": "end", "line": "{b} {c} {found.n}"})
        if flow := check(document | {"steps": steps, "global_paths": [], "on_request": {}}).flow:
            return flow


MAKERS = pytest.mark.parametrize(
    ("make", "count"), [(random_flow, FLOWS), (guided_flow, FLOWS), (random_flow_with_parts, FLOWS // 6)]
)


@MAKERS
def test_what_is_surely_set_is_never_missing(make, count, monkeypatch):
    entered, enter, claims = [], machine.NEXT["enter"], Counter()

    def watch(run):
        entered.append((run.now, run.state.step, set(run.state.values)))
        enter(run)

    monkeypatch.setitem(machine.NEXT, "enter", watch)
    for seed in range(count):
        entered.clear()
        flow, steps = random_call(seed, make)
        flood = Flood(Slots(flow))
        # A flow with no event path is taken to be sent no events.
        stray = [each.at for each, *_ in steps if isinstance(each, inputs.Event) and not flow.events]
        for at, step, held in entered:
            for name in NAMES if at < min(stray, default=at + 1) else ():
                slot = flood.slots.get(holder(step), name)
                if slot and slot.origin == "own":
                    claims[certainty := flood.certainty(step, name)] += 1
                    assert certainty != "surely" or name in held, (seed, step, name)
                    assert flood.at(step), (seed, step)
    assert min(claims[each] for each in ("surely", "perhaps", "never")) > 0


@MAKERS
def test_a_findings_route_plays(make, count):
    arrivals = Counter()
    for seed in range(count):
        flow = make(random.Random(seed))
        for found in (found for found in route_warnings(flow, []) if found.route):
            played = play_route(flow, found.route, START)
            arrivals[played.has_arrived] += 1
            assert played.has_arrived or not found.route.is_sure, (seed, found.message)
            if played.has_arrived and found.message.startswith("It says {"):
                [name] = [each for each in NAMES if found.message.startswith(f"It says {{{each}")]
                wanted = [effect for _, some in played.taken for effect in some]
                said = [e.text for e in wanted if isinstance(e, effects.Speak)]
                gap = f"{found.step.rpartition('.')[2]} ."
                assert found.step == "last" or gap in said, (seed, name, said)
    assert arrivals[True] > count / 4
    assert arrivals[False] < arrivals[True] / 20
