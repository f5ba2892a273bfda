"""Random flows that pass Check, and random things to happen to their calls."""

import json
import random
from dataclasses import replace
from functools import cache

from flows import engine
from flows.engine import effects, inputs
from flows.spec import check
from tests.support.stepped_call import START

KINDS = ["reply", "line", "say", "branch", "ask", "confirm", "keypad", "action", "transfer", "end"]
REQUESTS = ["opt_out", "language", "person", "not_now", "question", "repeat", "wait"]
WORDS = [
    "yes", "no", "stop", "tell me all about it please", "1 2 3 4", "I don't know", "हाँ जी", "{x}", "",
    "x" * 300, "never call me again", "state your name", "please stay on the line", "let me get him",
]  # fmt: skip
VALUES = [True, False, 3, "a", "2026-03-02", "10:30", None, [1], {"a": 1}]
TYPES = ["text", "number", "yes_no", "date", "time"]
FIELDS = ["a", "b", "pin", "_message", "_step_turns", "_silence_repeats", "_result", "found.n", "_last_event"]
OPS = ["eq", "neq", "gt", "lte", "in", "contains", "exists", "not_exists", "not_empty"]


@cache
def _checked(text):
    """Many tests draw the same flows, and checking one takes longer than playing it."""
    return check(json.loads(text))


def random_flow(rng):
    while not (report := _checked(json.dumps(_document(rng)))).flow:
        pass
    return report.flow


def random_flow_with_parts(rng):
    return _with_parts(rng, 2).flow


def _with_parts(rng, depth):
    """Some steps run a part. Its field `a`, its data and a key of its tool's answer are private."""
    parts = {"p": _with_parts(rng, depth - 1).document} if depth else {}
    while True:
        document = _document(rng) | {"parts": parts, "variables": {"a": {"private": True}}}
        for step in document["steps"]:
            if parts and step["kind"] in ("say", "branch", "keypad", "transfer"):
                kept = {"id": step["id"], "paths": step["paths"]}
                step.clear()
                step |= (
                    kept
                    | {"kind": "part", "part": "p", "inputs": {"a": "{a}"}}
                    | _some(rng, 0.7, save_as="found")
                )
            elif step["kind"] == "action":
                step["private"] = ["n"]
        if (report := _checked(json.dumps(document))).flow:
            return report


def _some(rng, chance=0.3, **keys):
    return {key: value for key, value in keys.items() if rng.random() < chance}


def _field(rng):
    return {"name": rng.choice("ab"), "type": rng.choice(TYPES)}


def _path(rng, ids, kinds):
    path = {"to": rng.choice(ids), "when": rng.choice(kinds)}
    if path["when"] == "ai":
        return path | {"condition": "It fits {a}."} | _some(rng, collect=[_field(rng)], min_confidence=0.6)
    if path["when"] == "rule":
        op = rng.choice(OPS)
        value = {} if op in OPS[-3:] else {"value": rng.choice([1, 2, "yes", "error", True, "{a}"])}
        return path | {"rules": [{"field": rng.choice(FIELDS), "op": op, **value}]}
    return path | ({"event": rng.choice(["paid", "left"])} if path["when"] == "event" else {})


def _step(rng, id, kind, ids, asks):
    step = {"id": id, "kind": kind}
    kinds = ["ai", "rule", "always"] + ([] if kind == "branch" else ["event"])
    if kind != "end":
        step["paths"] = [_path(rng, ids, kinds) for _ in range(rng.randrange(4))]
    if kind == "branch":
        return step | {"paths": [*step["paths"], {"to": rng.choice(ids), "when": "always"}]}
    step |= _some(rng, words_to_interrupt=rng.choice([0, 1, 4]))
    if kind in ("reply", "line"):
        step |= _some(rng, repeat_after_silence=4, hang_up_after_silence=rng.choice([0, 9]))
    if kind == "reply":
        uses = rng.choice(["end_call", "transfer", "save"])
        return step | {"instructions": "Talk."} | _some(rng, uses=uses, extract=[_field(rng)], samples="Hi.")
    step |= {"line": f"{id} {{a}}."} if kind == "ask" else _some(rng, 0.8, line=f"{id} {{pin}}.")
    own = {
        "ask": {"answer": _field(rng)} | _some(rng, required=True) | _some(rng, 0.5, skip_if_answered=True),
        "confirm": {"reads": asks},
        "keypad": {"save_as": "pin", "min_digits": 2, "max_digits": 4} | _some(rng, secret=True),
        "action": {"tool": "save", "save_as": "found"} | _some(rng, arguments={"a": "{a}"}),
        "transfer": _some(rng, 0.7, number="+12025550100"),
    }
    return step | own.get(kind, {})


def _document(rng):
    kinds = [*rng.choices(KINDS, k=rng.randint(1, 7)), rng.choice(["end", "line", "reply"])]
    ids = [f"s{index}" for index in range(len(kinds))]
    asks = [id for id, kind in zip(ids, kinds, strict=True) if kind == "ask"]
    shared = [_path(rng, ids, ["ai", "rule", "event"]) for _ in range(rng.randrange(3))]
    settings = _some(
        rng,
        talk_over_closing=True,
        ignore_caller_during_welcome=True,
        welcome_pause=1,
        max_seconds=40,
        hang_up_when_done=True,
        voicemail=rng.choice(["hang_up", {"line": "Ring us."}]),
        handover_number="+12025550199",
    )
    return {
        "format": 1,
        "name": "Random",
        "languages": ["en", "hi"],
        "opening": rng.choice(["wait", "speak"]),
        "steps": [_step(rng, id, kind, ids, asks) for id, kind in zip(ids, kinds, strict=True)],
        "global_paths": [
            p | (_some(rng, urgent=True) if p["when"] in ("rule", "ai") else {}) for p in shared
        ],
        "tools": [
            {"name": "save", "url": "https://shop.example/save"},
            {"name": "find", "url": "https://shop.example/find", "read_only": True},
        ],
        "settings": settings,
        **_some(rng, 0.5, welcome="Welcome.", requests=REQUESTS),
        **_some(rng, on_request={"person": rng.choice(ids), "not_now": rng.choice(ids)}),
        **_some(rng, 0.3, on_request={"opt_out": rng.choice(ids)}),
    }


def random_input(rng, state, asked):
    """Mostly what the call is waiting for, so that calls get somewhere. `asked` holds effects by id."""
    if state.is_busy and rng.random() < 0.7:
        return random_answer(rng, state, asked)
    makers = {
        lambda: inputs.Heard(
            text=rng.choice(WORDS), timing=rng.choice([None, None, "before", "during", "end"])
        ): 30,
        lambda: inputs.Talking(text=rng.choice(WORDS)): 4,
        lambda: inputs.Pressed(key=rng.choice("0123#*")): 12,
        lambda: inputs.Event(name=rng.choice(["paid", "left"]), data={rng.choice("abc"): 1}): 6,
        lambda: inputs.TimePassed(): 14,
        lambda: inputs.Played(id=rng.randrange(state.counter + 2)): 2,
        lambda: random_understanding(rng, rng.randrange(state.counter + 2), None): 2,
        lambda: inputs.Faulted(message="The voice failed.", fatal=rng.random() < 0.1): 1,
        lambda: inputs.MachineAnswered(**{key: rng.random() < 0.4 for key in ("ready", "guess", "fax")}): 0.5,
        lambda: inputs.Resumed(): 2,
        lambda: rng.choice([inputs.HungUp(), inputs.HandedOver(), inputs.Connected()]): 1,
    }
    return rng.choices(list(makers), list(makers.values()))[0]()


def random_answer(rng, state, asked):
    wait, speech = state.wait, state.speech
    kind = rng.choice([name for name in ("screens", "wait", "speech") if getattr(state, name)])
    if kind == "screens":
        return random_understanding(rng, min(state.screens), None)
    if kind == "speech" and speech.pieces:
        return inputs.Played(id=speech.id)
    if kind == "speech":
        wanted = inputs.ToolWanted(name=rng.choice(["save", "find", "end_call", "other"]))
        keys = _some(rng, 0.15, tool=wanted, failure="It died.", no_answer=True)
        return inputs.Replied(id=speech.id, text=rng.choice(["Well then.", "Well then.", " "]), **keys)
    if wait.on == "tool":
        answer = rng.choice([{"n": 2}, {"result": "error"}, None, "1234"])
        return inputs.ToolAnswered(id=wait.id, answer=answer, **_some(rng, failure="It timed out."))
    if wait.on == "transfer":
        return inputs.TransferEnded(**_some(rng, 0.6, failure="Busy."))
    return inputs.TimePassed() if wait.until else random_understanding(rng, wait.id, asked[wait.id])


def random_understanding(rng, id, effect):
    offers = [offer.id for offer in effect.offers] if effect else []
    found = {name: rng.choice(VALUES) for name in "ab"}
    choice = inputs.Choice(path=rng.choice([None, "s0", *offers * 3]), confidence=rng.random(), fields=found)
    asked = inputs.Asked(
        request=rng.choice([*REQUESTS, "opt_out"]), doubtful=rng.random() < 0.6, goes_on=rng.random() < 0.3
    )
    steps = [other.step for other in effect.others if "." in other.step] if effect else []
    inside = {step: inputs.Answer(value=rng.choice(VALUES)) for step in steps}
    return inputs.Reading(
        id=id,
        answer=inputs.Answer(
            value=rng.choice([True, False, *VALUES]),
            about=rng.choice([None, "s0", "s1"]),
            confidence=rng.choice([1, 1, 1, 0.6, 0.3]),
            partial=rng.random() < 0.1,
        ),
        choice=None if effect and effect.path_can_wait and rng.random() < 0.5 else choice,
        extracted=found,
        others={f"s{n}": inputs.Answer(value=rng.choice(VALUES)) for n in range(7) if rng.random() < 0.7}
        | inside,
        **_some(rng, 0.15, question="Why?"),
        **_some(rng, 0.15, asked=asked, language=rng.choice(["hi", "fr"])),
        **_some(rng, 0.05, failure="It timed out."),
    )


def random_call(seed, make=random_flow, data=None):
    """The flow, and each input with the state before it, the state after it and its effects."""
    rng = random.Random(seed)
    flow = make(rng)
    state = engine.begin(
        flow, data=data, channel=rng.choice(["voice", "voice", "chat"]), rang_us=rng.random() < 0.2
    )
    now, asked, steps = START, {}, []

    def give(happened):
        nonlocal state, now
        now = state.wake_at if isinstance(happened, inputs.TimePassed) and state.wake_at else now + 0.5
        happened = replace(happened, at=now, played=rng.choice(["", "Well"]))
        before, (state, wanted) = state, engine.advance(flow, state, happened)
        asked.update({effect.id: effect for effect in wanted if isinstance(effect, effects.Understand)})
        steps.append((happened, before, state, wanted))

    give(inputs.Connected())
    while not state.outcome and len(steps) < 60:
        give(random_input(rng, state, asked))
    # Left alone with its models and tools, the call must come to rest.
    give(inputs.Heard(text=""))
    for _ in range(5_000):
        if not state.is_busy:
            break
        give(random_answer(rng, state, asked))
    return flow, steps
