import copy
import json
import os
from collections import Counter

import pytest

from flows import engine
from flows.engine import State, effects, inputs
from flows.spec.graph import exits
from flows.spec.steps import AskStep, ConfirmStep
from tests.flows.engine.random_calls import random_call

CALLS = int(os.environ.get("RANDOM_CALLS", 600))


@pytest.fixture(scope="module")
def calls():
    return {seed: random_call(seed) for seed in range(CALLS)}


def effects_of(steps, kind):
    return [effect for *_, wanted in steps for effect in wanted if isinstance(effect, kind)]


def test_the_random_calls_reach_every_way_of_deciding_and_ending(calls):
    decisions = Counter(d.by for _, steps in calls.values() for d in effects_of(steps, effects.Decided))
    outcomes = {steps[-1][2].outcome for _, steps in calls.values()}
    assert set(decisions) == {"request", "rule", "ai", "always", "next", "event", "stay"}
    assert outcomes >= {
        "completed", "transferred", "needs_person", "opted_out", "not_now", "no_response", "unclear",
        "time_limit", "voicemail", "hung_up", "failed",
    }  # fmt: skip


def test_a_call_always_comes_to_rest(calls):
    for seed, (_, steps) in calls.items():
        assert not steps[-1][2].is_busy, seed


def test_a_call_is_never_left_waiting_for_nothing(calls):
    for seed, (_, steps) in calls.items():
        for _, _, state, _ in steps:
            assert state.outcome or state.is_busy or state.has_floor or state.listening_since, seed


def test_the_call_moves_only_along_paths_that_are_there(calls):
    for seed, (flow, steps) in calls.items():
        at = flow.first
        for _, before, state, wanted in steps:
            for move in (e for e in wanted if isinstance(e, effects.Decided) and e.to):
                assert move.step in (at, before.check and before.check.step), seed
                at = move.step
                assert move.to in ways_out(flow, flow.by_id[at], move), seed
                at = move.to
            # A check that a branch raised waits on the step that last listened.
            if state.check and state.step != at:
                assert flow.by_id[state.step].listens, seed
                at = state.step
            assert state.step in (at, before.check and before.check.step), seed
            at = state.step


def ways_out(flow, step, move):
    if move.by == "request":
        return [flow.on_request[move.request]]
    if move.by == "rule" and not move.path:
        return [to for changed in flow.steps if changed.question for to in exits(flow, changed)]
    if move.by != "next":
        return [p.to for p in (*step.paths, *flow.global_paths) if p.id == move.path and p.when == move.by]
    confirms = [s.id for s in flow.steps if isinstance(s, ConfirmStep) and step.id in s.reads]
    corrections = (
        step.reads if isinstance(step, ConfirmStep) else confirms if isinstance(step, AskStep) else ()
    )
    return [flow.following.get(step.id), *corrections] if step.moves_on else []


def test_it_acts_the_same_when_state_and_inputs_go_through_json(calls):
    def through_json(document):
        return json.loads(json.dumps(document))

    for seed, (flow, steps) in calls.items():
        state = steps[0][1]
        for happened, _, after, wanted in steps:
            state = State.from_json(through_json(state.to_json()))
            state, again = engine.advance(
                flow, state, inputs.from_json(through_json(inputs.to_json(happened)))
            )
            assert (state, again) == (after, wanted), seed


def test_the_state_that_is_passed_in_is_left_as_it_was(calls):
    for seed, (flow, steps) in list(calls.items())[:100]:
        for happened, before, *_ in steps:
            untouched = copy.deepcopy(before)
            engine.advance(flow, before, happened)
            assert before == untouched, seed


def test_a_call_ends_once_and_then_does_nothing(calls):
    for seed, (_, steps) in calls.items():
        assert len(effects_of(steps, effects.Ended)) == bool(steps[-1][2].outcome), seed
        for _, before, after, wanted in steps:
            if before.outcome:
                assert after == before and all(isinstance(e, effects.Receipt) for e in wanted), seed


def test_the_agent_never_speaks_over_itself(calls):
    for seed, (_, steps) in calls.items():
        speaking = None
        for happened, _, _, wanted in steps:
            over = isinstance(happened, inputs.Played | inputs.Replied) and happened.id == speaking
            if isinstance(happened, inputs.Resumed) or (over and not getattr(happened, "text", "").strip()):
                speaking = None
            for effect in wanted:
                if isinstance(effect, effects.Drop) and effect.id == speaking:
                    speaking = None
                elif isinstance(effect, effects.Speak | effects.Reply):
                    assert speaking is None, seed
                    speaking = effect.id


def test_all_words_are_looked_at_for_an_opt_out_before_the_call_ends(calls):
    for seed, (_, steps) in calls.items():
        last = steps[-1][2]
        if last.opted_out or last.outcome in (None, "voicemail"):
            continue
        asked = {e.id: e for e in effects_of(steps, effects.Understand) if "opt_out" in e.requests}
        words = [s for s in effects_of(steps, effects.Said) if s.text == "never call me again"]
        answered = [asked[h.id] for h, *_ in steps if isinstance(h, inputs.Reading) and h.id in asked]
        for said in words:
            assert any(e.id > said.id and said.text in e.text for e in answered), seed


def test_a_doubtful_opt_out_stands_unless_the_caller_said_no(calls):
    for seed, (_, steps) in calls.items():
        for _, before, after, wanted in steps:
            if before.doubt and not after.doubt and not after.opted_out:
                assert any(getattr(effect, "flag", None) == "denied" for effect in wanted), seed
            assert not (after.outcome and after.doubt), seed
