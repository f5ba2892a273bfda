"""Replay is held against the plain truth: the same caller, put through the edited flow from the start."""

import random
from dataclasses import replace

from calls.review.call_replay import CannotReplay, replay
from flows import engine
from flows.engine import effects, inputs
from flows.spec import check
from tests.flows.engine.random_calls import WORDS, random_flow, random_understanding
from tests.support.stepped_call import START


class Model:
    """Any answer, but always the same one to the same question."""

    async def understand(self, effect):
        effect = effect if effect.needs_path else effect.without_path()
        # A replay keeps a reply's recorded words, so the answer mustn't hang on what the agent said.
        # Nor on `taken_anyway`, which only says how soon a streamed answer may be acted on.
        question = repr(replace(effect, id=0, now=None, question="", conversation=(), taken_anyway=()))
        got = replace(random_understanding(random.Random(question), effect.id, effect), failure="")
        return got if effect.offers else replace(got, choice=None)


async def converse(flow, channel, messages):
    """The inputs, and after each message the steps and tools so far and the outcome."""
    state, recorded, requests, route, progress = engine.begin(flow, channel=channel), [], {}, [], []
    for happened in [inputs.Connected(), *(inputs.Heard(text=text) for text in messages)]:
        while happened:
            happened = replace(happened, at=START + len(progress))
            recorded.append(engine.redact(flow, state, happened))
            state, wanted = engine.advance(flow, state, happened)
            requests |= {each.id: each for each in wanted if isinstance(each, effects.Understand)}
            route += [each.to for each in wanted if isinstance(each, effects.Decided) and each.to]
            route += [each.name for each in wanted if isinstance(each, effects.CallTool)]
            happened = await answer(state, requests)
        progress.append((tuple(route), state.outcome))
    return recorded, progress


async def answer(state, requests):
    wait, speech = state.wait, state.speech
    if speech:
        return inputs.Played(id=speech.id) if speech.pieces else inputs.Replied(id=speech.id, text="Well.")
    if waiting := min(state.screens, default=None) or (wait and wait.id in requests and wait.id):
        return await Model().understand(requests[waiting])
    if wait and wait.on == "tool":
        return inputs.ToolAnswered(id=wait.id, answer={"n": 2})
    return inputs.TransferEnded(failure="Busy.") if wait and wait.on == "transfer" else None


def edited(flow, rng):
    document = flow.model_dump(mode="json", exclude_unset=True)
    ids, step = list(flow.by_id), rng.choice(document["steps"][:3])
    paths = step.get("paths") or document.get("global_paths") or [{}]
    rng.choice(
        [
            lambda: rng.choice(paths).update(to=rng.choice(ids)),
            lambda: paths.pop(),
            lambda: paths.append({"when": "ai", "to": rng.choice(ids), "condition": "Something new."}),
            lambda: document["settings"].update(min_confidence=0.8),
            lambda: step.update(line="Other words."),
            lambda: document.update(welcome=rng.choice(["", "Good day."])),
            lambda: document.update(requests=["opt_out"]),
            lambda: document["steps"].insert(1, {"id": "new", "kind": "say", "line": "One more thing."}),
        ]
    )()
    return check(document).flow


async def test_replay_finds_just_the_calls_that_an_edit_changes():
    found = []
    for seed in range(400):
        rng = random.Random(seed)
        old = random_flow(rng)
        if not (new := edited(old, rng)) or old.settings.welcome_pause:
            continue
        channel, messages = rng.choice(["chat", "voice"]), rng.choices([w for w in WORDS if w.strip()], k=5)
        recorded, was = await converse(old, channel, messages)
        _, now = await converse(new, channel, messages)
        starts = ((flow, engine.begin(flow, channel=channel)) for flow in (old, new))
        try:
            difference = (await replay(recorded, *starts, Model())).difference
        except CannotReplay:
            continue
        assert bool(difference) == (was != now), seed
        found.append(bool(difference))
    assert 30 < sum(found) < len(found) - 30
