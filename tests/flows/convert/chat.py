"""A converted flow in the real engine, with the test standing in for models and tools."""

from flows.convert import convert
from flows.engine import advance, begin, effects, inputs
from flows.spec import load


class Chat:
    def __init__(self, source, channel="chat", call=None, **data):
        self.flow = load(convert(source).flow)
        self.state = begin(self.flow, channel=channel, data=data, call={"id": "c1"} | (call or {}))
        self.requests, self.transfers, self.briefs = [], [], []
        self.opening = self._run(inputs.Connected())

    def say(self, text, *, takes=(), fields=None, tool=None):
        """What the agent says back. `takes` are the conditions that hold; with no `tool` answer, it fails."""
        return self._run(inputs.Heard(text=text), takes, fields or {}, tool)

    def event(self, name):
        return self._run(inputs.Event(name=name))

    def _run(self, first, takes=(), fields=None, tool=None):
        said, waiting = [], [first]
        while waiting:
            self.state, done = advance(self.flow, self.state, waiting.pop(0))
            for effect in done:
                match effect:
                    case effects.Speak():
                        said.append(effect.text)
                        waiting.append(inputs.Played(id=effect.id))
                    case effects.Reply():
                        said.append("".join(piece.text for piece in effect.sample) or f"[{effect.step}]")
                        waiting += [inputs.Replied(id=effect.id, text=said[-1]), inputs.Played(id=effect.id)]
                    case effects.Understand():
                        path = next((offer.id for offer in effect.offers if offer.condition in takes), None)
                        choice = inputs.Choice(path=path, fields=fields or {})
                        waiting.append(inputs.Reading(id=effect.id, choice=choice, extracted=fields or {}))
                    case effects.Transfer():
                        self.transfers.append(effect.number)
                        self.briefs.append((effect.extension, effect.shown))
                    case effects.CallTool():
                        self.requests.append((effect.url, effect.arguments))
                        failure = "down" if tool is None else ""
                        waiting.append(inputs.ToolAnswered(id=effect.id, answer=tool, failure=failure))
        return said


def steps_of(converted):
    return {step["id"]: step for step in converted.flow["steps"]}


def noted(converted, *words):
    return any(all(word in note for word in words) for note in converted.notes)
