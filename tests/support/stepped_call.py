"""A call driven by hand, one input at a time, for the moments that a scenario can't reach."""

import json
from dataclasses import replace
from typing import get_args

from flows import engine
from flows.engine import State, effects, inputs
from flows.spec import load
from flows.spec.phrases import Phrase

START = 1_772_445_600  # Monday 2 March 2026, 10:00 UTC
PHRASES = {name: f"<{name}>" for name in get_args(Phrase)}


def flow_of(*steps, **keys):
    return {"format": 1, "name": "Test", "opening": "speak", "phrases": PHRASES, "steps": list(steps), **keys}


def line(id, text=None, *paths, **keys):
    return {"id": id, "kind": "line", "line": text or f"{id}.", "paths": list(paths), **keys}


def reply(id, *paths, **keys):
    return {"id": id, "kind": "reply", "instructions": f"Handle {id}.", "paths": list(paths), **keys}


def ask(id, type="yes_no", *paths, **keys):
    answer = {"name": id, "type": type}
    return {"id": id, "kind": "ask", "line": f"{id}?", "answer": answer, "paths": list(paths), **keys}


def end(id="bye", **keys):
    return {"id": id, "kind": "end", "line": f"{id}.", **keys}


def ai(to, condition="The caller agrees.", **keys):
    return {"to": to, "id": f"ai_{to}", "when": "ai", "condition": condition, **keys}


def rule(to, field, op, value=None, **keys):
    return {"to": to, "when": "rule", "rules": [{"field": field, "op": op, "value": value}], **keys}


def always(to):
    return {"to": to, "when": "always"}


def on(event, to):
    return {"to": to, "when": "event", "event": event}


def tool(name, **keys):
    return {"name": name, "url": f"https://shop.example/{name}", **keys}


class Phone:
    """Nothing happens by itself: a test plays each line, and answers each model and tool."""

    def __init__(self, document, channel="voice", data=None, **keys):
        self.flow = load(document)
        self.state = engine.begin(self.flow, channel=channel, data=data, **keys)
        self.now = START
        self.effects, self.stored = [], []
        self.send(inputs.Connected())

    def send(self, happened):
        happened = replace(happened, at=self.now)
        self.stored.append(inputs.to_json(engine.redact(self.flow, self.state, happened)))
        state, wanted = engine.advance(self.flow, self.state, happened)
        self.state = State.from_json(json.loads(json.dumps(state.to_json())))
        self.effects += wanted
        return self

    def all(self, kind):
        return [effect for effect in self.effects if isinstance(effect, kind)]

    def last(self, kind):
        return self.all(kind)[-1]

    @property
    def decisions(self):
        """The requests that had paths on offer."""
        return [effect for effect in self.all(effects.Understand) if effect.offers]

    def hears(self, text, **keys):
        return self.send(inputs.Heard(text=text, **keys))

    def press(self, keys):
        for key in keys:
            self.send(inputs.Pressed(key=key))
        return self

    def event(self, name, **data):
        return self.send(inputs.Event(name=name, data=data))

    def play(self):
        """Find no opt-out in words that were set aside, write each reply as [step], and hear all out."""
        while self.state.screens or self.state.speech:
            if self.state.screens:
                self.screened()
                continue
            if not self.state.speech.pieces:
                self.writes(f"[{self.state.step}]")
            self.send(inputs.Played(id=self.state.speech.id))
        return self

    def screened(self, request=None):
        asked = request and inputs.Asked(request=request)
        return self.send(inputs.Reading(id=min(self.state.screens), asked=asked))

    def understands(self, answer=None, path=None, request=None, about=None, confidence=1, **keys):
        understood = inputs.Reading(
            id=self.state.wait.id,
            answer=inputs.Answer(value=answer, about=about),
            choice=inputs.Choice(path=path, confidence=confidence, fields=keys.pop("fields", {})),
            asked=request and inputs.Asked(request=request),
            **keys,
        )
        return self.send(understood)

    def reads(self, answer=None, **keys):
        """As the built-in reader does, which leaves the path until it is asked for."""
        return self.send(inputs.Reading(id=self.state.wait.id, answer=inputs.Answer(value=answer), **keys))

    def turn(self, text, *answer, **keys):
        return self.hears(text).understands(*answer, **keys).play()

    def writes(self, text="", **keys):
        return self.send(inputs.Replied(id=self.last(effects.Reply).id, text=text, **keys))

    def wants(self, name, **arguments):
        return self.writes(tool=inputs.ToolWanted(name=name, arguments=arguments))

    def tool_answers(self, answer=None, **keys):
        return self.send(inputs.ToolAnswered(id=self.last(effects.CallTool).id, answer=answer, **keys))

    def wait(self, seconds):
        until = self.now + seconds
        while self.state.wake_at is not None and self.state.wake_at <= until:
            self.now = max(self.now, self.state.wake_at)
            self.send(inputs.TimePassed()).play()
        self.now = until
        return self

    def spoke(self, speaker):
        lines = sorted(self.all(effects.Said), key=lambda said: said.id)
        return [said.text for said in lines if said.speaker == speaker]

    @property
    def heard(self):
        """What the caller heard."""
        return self.spoke("agent")

    @property
    def moves(self):
        return [(decided.to, decided.by) for decided in self.all(effects.Decided) if decided.to]

    @property
    def outcome(self):
        return self.state.outcome
