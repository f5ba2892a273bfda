"""Playing the route of one of Check's findings on the engine. No model runs, and no tool is called."""

import random
from collections import deque
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

from flows import engine
from flows.engine import State, effects, inputs
from flows.engine.run import Run
from flows.spec import Flow
from flows.spec.answer_limits import broken
from flows.spec.check.routes.route import Cue, Options, Route
from flows.spec.check.routes.samples import ORDINARY, as_kind, for_field
from flows.spec.check.routes.slots import ANY_WORDS
from flows.spec.check.spelling import misspelt_names
from flows.spec.fields import Field
from flows.spec.names import SENT, names_in
from flows.spec.steps import AskStep, Step
from flows.spec.value_types import as_text
from flows.spec.values import CLOCK_NAMES, UnreadableValue, read_data

ATTEMPTS = 40
MATCHING = 0.6  # the share of answers that are given as the value that they are held against
MOST_TURNS = 12  # on one step
MODEL = "the route"
FAILURE = "The route assumes a failure."
REPLY = "(The AI's reply.)"
WEEK = 7 * 24 * 3600
WORDS = {
    "opens": "Hello?",
    "gives_up": "I don't know.",
    "corrects": "No, that's wrong.",
    "person": "Let me talk to a person.",
    "not_now": "I can't talk now.",
    "opt_out": "Stop calling me.",
}


@dataclass
class PlayedRoute:
    """A call that went as far along the route as it could be taken."""

    data: dict[str, Any]
    first: State
    state: State
    taken: list[tuple[inputs.Input, list[effects.Effect]]] = field(default_factory=list)
    followed: int = 0  # cues
    has_arrived: bool = False


def channel_for(route: Route) -> str:
    """A chat has no silences, and no transfer that fails."""
    return "voice" if any(cue.does in ("is_silent", "transfer_fails") for cue in route.cues) else "chat"


def play_route(
    flow: Flow, route: Route, now: float, zone: str = "UTC", avoid: Collection[tuple[str, Any]] = ()
) -> PlayedRoute:
    """Where a route hangs on a sum, the clock or two values together, other values and hours are tried.

    `avoid` has answers that the caller isn't to give, each with its field's name.
    """
    # A made-up value for a misspelt name would hide the gap that a real caller hears.
    gaps = {each for name in misspelt_names(flow) for each in (name, SENT + name)}
    route = replace(route, data={name: each for name, each in route.data.items() if name not in gaps})
    best = _Caller(flow, route, None, now, zone, avoid).play()
    for seed in range(ATTEMPTS):
        if best.has_arrived:
            break
        rng = random.Random(seed)
        is_timed = any(
            name.startswith("_schedule") or name.removeprefix(SENT) in CLOCK_NAMES for name in route.data
        )
        played = _Caller(flow, route, rng, now - is_timed * rng.randrange(WEEK), zone, avoid).play()
        best = max(best, played, key=lambda each: (each.has_arrived, each.followed))
    return best


class _Caller:
    """The caller, the models and the tools, each doing what the cue for the step says."""

    def __init__(
        self,
        flow: Flow,
        route: Route,
        rng: random.Random | None,
        now: float,
        zone: str,
        avoid: Collection[tuple[str, Any]],
    ) -> None:
        self.avoid = avoid
        self.flow, self.route, self.rng, self.now = flow, route, rng, now
        self.values = [self._pick(cue.options) for cue in route.cues]
        given = self._pick(route.data)
        data = {k: v for k, v in _nested(given, SENT).items() if k not in CLOCK_NAMES}
        for name, variable in flow.variables.items():
            sent = SENT + name.removeprefix(SENT)
            is_ruled = any(rule.field == sent for rule in flow.rules())
            is_free = not is_ruled and len(route.data.get(sent, ())) <= 2
            if variable.default is not None and is_free and not (rng and rng.random() < 0.5):
                data.pop(name.removeprefix(SENT), None)  # No rule reads it, so its default will do.
        try:
            data = read_data(flow, data)
        except UnreadableValue:
            data = {}
        call = _nested(given, "call.")
        state = engine.begin(
            flow,
            channel="voice" if channel_for(route) == "voice" else "chat",
            data=data,
            call={"from": call.get("person"), "to": call.get("own_number")} | call,
            workspace={name: as_text(value) for name, value in _nested(given, "workspace.").items()},
            zone=zone,
        )
        self.played = PlayedRoute(data, state, state)
        self.has_strayed = False

    def play(self) -> PlayedRoute:
        played, turns = self.played, 0
        self._feed(inputs.Connected())
        while (cue := self._cue) and not self.has_strayed and not played.state.outcome and turns < MOST_TURNS:
            before = played.followed
            self._take_turn(cue)
            turns = turns + 1 if played.followed == before else 0
        if not self._cue and not played.state.visit.entered and not played.state.outcome:
            self._feed(inputs.Heard(text=WORDS["opens"]))
        played.has_arrived = played.followed == len(self.route.cues)
        if not played.state.outcome:
            self._feed(inputs.HungUp())
        return played

    @property
    def _cue(self) -> Cue | None:
        at = self.played.followed
        return self.route.cues[at] if at < len(self.route.cues) and not self.has_strayed else None

    @property
    def _picked(self) -> dict[str, Any]:
        return self.values[self.played.followed] if self._cue else {}

    def _pick(self, options: Options) -> dict[str, Any]:
        picked = {
            name: self.rng.choice(each) if self.rng else each[0] for name, each in options.items() if each
        }
        # An answer that is avoided may have to match the call's data or a tool's, so they change with it.
        words = [value for _, value in self.avoid if isinstance(value, str)]
        others = {one: other for one, other, *_ in ORDINARY.values() if one in words}
        return {name: others.get(v, v) if isinstance(v, str) else v for name, v in picked.items()}

    def _take_turn(self, cue: Cue) -> None:
        step, state = self.flow.by_id[cue.step], self.played.state
        picked = self._picked
        for _, asked in self.flow.at(step.id).fields():
            if picked.get(asked.name) is not None and not asked.is_choice:
                picked[asked.name] = self._suited(asked, picked[asked.name])
        if cue.does == "event":
            path = next(p for p in (*step.paths, *self.flow.at(step.id).global_paths) if p.id == cue.path)
            given = {name: value for name, value in picked.items() if not name.startswith("_")}
            self._feed(inputs.Event(name=getattr(path, "event", ""), data=_nested(given, "")))
        elif cue.does == "is_silent":
            self._feed(inputs.TimePassed())
        elif cue.does == "answers" and step.digit_counts and state.visit.entered:
            digits = as_text(picked.get(next(iter(step.stores)))) or "1" * step.digit_counts[0]
            for key in digits + getattr(step, "finish_key", "") * (len(digits) < step.digit_counts[-1]):
                self._feed(inputs.Pressed(key=key))
            if self.played.state.visit.keys:
                self._feed(inputs.TimePassed())
        else:
            self._feed(inputs.Heard(text=picked.get("_message") or self._words(cue, step)))

    def _suited(self, asked: Field, value: Any) -> Any:
        """Only the call knows what a limit comes to, and what a rule will hold the answer against."""
        run = Run(self.flow, self.played.state, self.now)
        scope, rules = run.scope("rule"), (rule for rule in run.flow.rules() if rule.field == asked.name)
        others = (scope.resolve(name)[0] for rule in rules for name in names_in(rule.value))
        held = [as_kind(each, asked.type, "en") for each in others if each is not None]
        if held and self.rng and self.rng.random() < MATCHING:
            value = self.rng.choice(held)
        if (asked.name, value) in self.avoid:
            value = next((each for each in for_field(asked) if (asked.name, each) not in self.avoid), value)
        if (limit := broken(asked, value, scope)) and limit.compared is not None:
            return as_kind(str(limit.compared), asked.type, "en")
        return value

    def _words(self, cue: Cue, step: Step) -> str:
        if cue.does == "answers":
            value = self._answer(step, step.question.options if step.question else ())
            return as_text(value, self.played.state.language)
        paths = (*step.paths, *self.flow.at(step.id).global_paths)
        examples = next((getattr(path, "examples", ()) for path in paths if path.id == cue.path), ())
        return examples[0] if examples else WORDS.get(cue.does, ANY_WORDS)

    def _answer(self, step: Step, choices: tuple[str, ...]) -> Any:
        if not isinstance(step, AskStep):
            return True
        value = self._picked.get(step.answer.name)
        choices = self.played.state.visit.offered or choices
        return choices[0] if choices and value not in choices and step.answer.source else value

    def _feed(self, first: inputs.Input) -> None:
        waiting, played = deque([first]), self.played
        while waiting:
            happened = waiting.popleft()
            if isinstance(happened, inputs.TimePassed):
                self.now = max(self.now, played.state.wake_at or 0)
            happened = replace(happened, at=self.now)
            played.state, wanted = engine.advance(self.flow, played.state, happened)
            played.taken.append((happened, wanted))
            for effect in wanted:
                if answer := self._meet(effect):
                    waiting.append(answer)
            state = played.state
            if (cue := self._cue) and cue.does == "opens" and state.visit.entered and cue.to == cue.step:
                played.followed += not cue.path
            if not waiting and state.speech:
                waiting.append(inputs.Played(id=state.speech.id))
            elif not waiting and state.wait and state.wait.until:
                waiting.append(inputs.TimePassed())

    def _meet(self, effect: effects.Effect) -> inputs.Input | None:
        cue = self._cue
        match effect:
            case effects.Decided() if effect.to and cue:
                if (effect.step, effect.to, effect.path) == (cue.step, cue.to, cue.path):
                    self.played.followed += 1
                elif cue.does == "opens" and not cue.path and effect.step == cue.step == cue.to:
                    self.played.followed += 1  # The step began, and moved on at once.
                    return self._meet(effect)
                else:
                    self.has_strayed = True
            case effects.Understand():
                self._open(cue)
                return self._reading(effect)
            case effects.Reply():
                return inputs.Replied(id=effect.id, text="".join(p.text for p in effect.sample) or REPLY)
            case effects.CallTool():
                self._open(cue)
                return self._tool_answer(effect)
            case effects.Transfer():
                return inputs.TransferEnded(failure=FAILURE if cue else "")
        return None

    def _open(self, cue: Cue | None) -> None:
        if cue and cue.does == "opens" and not cue.path and self.played.state.visit.entered:
            self.played.followed += 1

    def _reading(self, effect: effects.Understand) -> inputs.Reading:
        reading = inputs.Reading(id=effect.id, model=MODEL, choice=inputs.Choice() if effect.offers else None)
        if not (cue := self._cue):
            return reading
        if cue.does in ("person", "not_now", "opt_out"):
            return replace(reading, asked=inputs.Asked(request=cue.does))
        if offer := next((offer for offer in effect.offers if offer.id == cue.path), None):
            fields = {each.name: self._fitted(each) for each in offer.collect}
            reading = replace(reading, choice=inputs.Choice(path=offer.id, fields=fields))
        answer = inputs.Answer(declined=cue.does == "gives_up")
        if cue.does == "corrects":
            answer = inputs.Answer(value=False, about=cue.to)
        elif cue.does == "answers":
            answer = inputs.Answer(value=self._fitted(effect.answer) if effect.answer else True)
        extracted = {each.name: self._picked.get(each.name) for each in effect.extract}
        return replace(reading, answer=answer if effect.answer or effect.reads else None, extracted=extracted)

    def _fitted(self, asked: Any) -> Any:
        value = self._picked.get(asked.name)
        return asked.options[0] if asked.options and value not in asked.options else value

    def _tool_answer(self, effect: effects.CallTool) -> inputs.ToolAnswered:
        cue, picked, step = self._cue, self._picked, self.flow.by_id[effect.step]
        if cue and cue.does == "fails":
            error = _nested(picked, "_error.") or picked.get("_error")
            return inputs.ToolAnswered(
                id=effect.id, failure=FAILURE, status=picked.get("_status"), answer=error
            )
        root = next(iter(step.stores), "")
        answer = _nested(picked | self._lists(step, picked), f"{root}.") if root else {}
        if picked.get("_result", "ok") != "ok":
            answer["result"] = picked["_result"]
        whole = picked.get(root, answer)
        return inputs.ToolAnswered(
            id=effect.id, answer=answer or (whole if whole != "example" else {}), status=200
        )

    def _lists(self, step: Step, picked: dict[str, Any]) -> dict[str, Any]:
        """An item for each list that a question chooses from."""
        found = {}
        for asked in (each for _, each in self.flow.at(step.id).fields() if each.source):
            if picked.get(asked.source):
                used = [*names_in(asked.label), *(name for cue in self.route.cues for name in cue.options)]
                keys = {n.partition(".")[2] for n in used if n.startswith(("item.", f"{asked.name}."))}
                found[asked.source] = [_nested(dict.fromkeys(sorted(keys), "example"), "") or "example"]
        return found


def _nested(values: dict[str, Any], prefix: str) -> dict[str, Any]:
    """The dotted names under a prefix, as the object that holds them."""
    found: dict[str, Any] = {}
    for name in sorted(
        name for name, value in values.items() if name.startswith(prefix) and value is not None
    ):
        *outer, last = name.removeprefix(prefix).split(".")
        place = found
        for key in outer:
            if not isinstance(place.get(key), dict):
                place[key] = {}
            place = place[key]
        place[last] = values[name]
    return found
