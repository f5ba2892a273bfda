"""Random calls through random parts, with private values."""

import copy
import json
import os

import pytest

from flows import engine
from flows.engine import State, effects, inputs
from tests.flows.engine.random_calls import random_call, random_flow_with_parts

CALLS = int(os.environ.get("RANDOM_CALLS", 100))
PRIVATE = "Quetzalcoatl"


@pytest.fixture(scope="module")
def calls():
    return {seed: random_call(seed, random_flow_with_parts, {"a": PRIVATE}) for seed in range(CALLS)}


def test_a_call_has_the_values_of_the_flow_that_it_is_in_and_comes_to_rest(calls):
    assert {len(state.frames) for _, steps in calls.values() for _, _, state, _ in steps} == {0, 1, 2}
    for seed, (_, steps) in calls.items():
        assert not steps[-1][2].is_busy, seed
        for _, _, state, _ in steps:
            assert len(state.frames) == (0 if state.outcome else state.step.count(".")), seed
            assert state.outcome or state.is_busy or state.has_floor or state.listening_since, seed


def test_a_call_carries_on_from_its_stored_state_and_leaves_that_as_it_was(calls):
    for seed, (flow, steps) in calls.items():
        for happened, before, after, wanted in steps:
            stored = State.from_json(json.loads(json.dumps(before.to_json())))
            untouched = copy.deepcopy(stored) if seed % 5 == 0 else stored
            assert (engine.advance(flow, stored, happened), stored) == ((after, wanted), untouched), seed


def test_a_private_value_is_only_spoken_or_sent_to_a_tool(calls):
    spoken = 0
    for seed, (flow, steps) in calls.items():
        for happened, before, state, wanted in steps:
            spoken += PRIVATE in str([each.pieces for each in wanted if isinstance(each, effects.Speak)])
            shown = [each.text if isinstance(each, effects.Speak) else each for each in wanted]
            stored = inputs.to_json(engine.redact(flow, before, happened))
            assert PRIVATE not in str([shown, stored, state.collected, state.data]), seed
            assert not state.outcome or PRIVATE not in str(state), seed
    assert spoken
