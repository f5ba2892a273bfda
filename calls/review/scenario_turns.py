"""A past call's inputs, as the turns of a scenario that assume whatever the outside world did."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from calls.scenarios.world import as_assumed
from flows import engine
from flows.engine import State, effects, inputs
from flows.engine.checks import READ_BACK_BELOW
from flows.engine.secrets import is_masked
from flows.engine.timers import SLACK
from flows.spec import Flow
from flows.spec.masks import MASK


@dataclass
class RecordedTurn:
    act: dict[str, Any]
    over: bool = False  # it began before the agent had finished
    understood: dict[str, Any] = field(default_factory=dict)  # what the models made of it
    world: dict[str, Any] = field(default_factory=dict)  # what tools and transfers did
    decided: list[effects.Decided] = field(default_factory=list)

    @property
    def is_secret(self) -> bool:
        return any(is_masked(self.act.get(act, "")) for act in ("say", "keys"))

    @property
    def came_to_nothing(self) -> bool:
        return all(made.by == "stay" and not made.collected for made in self.decided)


class Script:
    def __init__(self, flow: Flow, state: State, recorded: Sequence[inputs.Input]) -> None:
        self.flow = flow
        self.state = state
        self.turns = [RecordedTurn({"connect": True})]
        self.earlier = next((each.earlier for each in recorded if isinstance(each, inputs.Connected)), {})
        self.replies: list[tuple[str, inputs.Replied]] = []  # each with its step
        self._turn = self.turns[0]
        self._requests: dict[int, effects.Understand] = {}
        self._cut = False
        self._doubted: RecordedTurn | None = None
        self._listening_from = 0.0
        for happened in recorded:
            # A test has no staff, so it goes as far as the chat's asking for a person, or being taken.
            if isinstance(happened, inputs.StaffActed):
                break
            self._take(
                replace(happened, inbox_seconds=0) if isinstance(happened, inputs.Connected) else happened
            )

    def _take(self, happened: inputs.Input) -> None:
        before = self.state
        self.state, wanted = engine.advance(self.flow, before, happened)
        if self.state is before:
            return
        decided = [effect for effect in wanted if isinstance(effect, effects.Decided)]
        self._requests |= {e.id: e for e in wanted if isinstance(e, effects.Understand)}
        self._cut |= any(isinstance(effect, effects.Said) and effect.cut for effect in wanted)

        began = self._begin(happened, before, bool(decided))
        self._assume(happened, before, decided)
        self._turn.decided += decided
        if self.state.total_turns > before.total_turns and not began:
            # Words that had to wait have their turn now.
            self._add({"say": self.state.message}, over=bool(self.state.turn and self.state.turn.early))
        elif "say" in self._turn.act and self.state.turn and not self.state.answering:
            self._turn.act["say"] = self.state.message
        if self.state.listening_since != before.listening_since:
            self._listening_from = happened.at

    def _add(self, act: dict[str, Any], *, over: bool = False) -> None:
        self._turn = RecordedTurn(act, over or self._cut)
        self.turns.append(self._turn)
        self._cut = False

    def _begin(self, happened: inputs.Input, before: State, decides: bool) -> bool:
        """Start a turn, if this input is one."""
        is_turn = self.state.total_turns > before.total_turns
        match happened:
            case inputs.Pressed() if self.flow.by_id[before.step].digit_counts:
                if before.visit.keys and "keys" in self._turn.act:
                    self._turn.act["keys"] += happened.key
                elif is_turn or self.state.visit.keys or happened.key == MASK:
                    self._add({"keys": happened.key})
            case inputs.Heard() | inputs.Pressed() if is_turn:
                self._add({"say": self.state.message}, over=bool(self.state.turn and self.state.turn.early))
            case inputs.TimePassed() if before.listening_since and before.wake_at:
                if before.wake_at <= happened.at + SLACK:
                    self._add({"silence": round(max(0, before.wake_at - self._listening_from), 4)})
            case inputs.Event() if self.state.last_event == happened.name or self.state.held_events:
                under_way = self._turn
                self._add({"event": happened.name} | ({"data": happened.data} if happened.data else {}))
                if before.is_busy and not decides:
                    self._turn = under_way
            case inputs.HungUp() if not before.end.planned:
                self._add({"hang_up": True})
            case inputs.Reading() if happened.id in before.screens and decides:
                self._add({"say": before.screens[happened.id].text}, over=True)
                self._turn.understood |= {"request": "opt_out"} | _manner(happened.asked)
            case inputs.Reading() if happened.id in before.screens and self.state.given != before.given:
                self._add({"say": before.screens[happened.id].text}, over=True)
                early = self.state.given.keys() - before.given.keys()
                self._turn.understood["extract"] = {
                    name: self.state.given[name].answer.value for name in early
                }
            case _:
                return False
        return True

    def _assume(self, happened: inputs.Input, before: State, decided: list[effects.Decided]) -> None:
        wait, world = before.wait, self._turn.world
        match happened:
            case inputs.Reading() if wait and wait.id == happened.id and happened.id in self._requests:
                self._assume_understood(self._requests[happened.id], happened, decided)
            case inputs.ToolAnswered() if wait and wait.id == happened.id:
                world.setdefault("tools", []).append(as_assumed(happened))
            case inputs.TransferEnded() if happened.failure:
                world["transfer"] = "failure"
            case inputs.Replied() if before.speech and before.speech.id == happened.id:
                self.replies.append((before.step, happened))

    def _assume_understood(
        self, request: effects.Understand, got: inputs.Reading, decided: list[effects.Decided]
    ) -> None:
        assume = self._turn.understood
        if request.text == self.state.no_opt_out and "opt_out" not in request.requests and self._doubted:
            # Words that were no opt-out are read again, and this reading is the one that counted.
            assume, request = self._doubted.understood, replace(request, requests=())
        elif self.state.doubt:
            self._doubted = self._turn
            decided = []
        if request.requests:
            asked = None if got.asked and got.asked.request == "not_now" and got.asked.goes_on else got.asked
            assume["request"] = asked.request if asked else "question" if got.question else None
            assume |= _manner(asked)
            if got.language and got.language != request.language:
                assume["language"] = got.language
            if asked and asked.request == "not_now":
                assume |= {"wrong_number": asked.wrong_number, "callback_at": asked.callback_at}
            # A scenario plays as a phone call, which could be put through.
            if got.asked and got.asked.request == "person" and not self.state.reaches_phones:
                self._turn.world["transfer"] = "failure"
        if decided and (request.needs_path or decided[0].weighed_paths):
            assume.setdefault("choices", []).append(_choice(request, decided[0], got.choice))
        if request.answer or request.reads:
            # The call took nothing but the question, where a scenario would take both.
            answer = None if got.asked and got.asked.request == "question" else got.answer
            assume["answer"] = answer.value if answer else None
            if answer and answer.value is not None and self._was_in_doubt(answer):
                assume["confidence"] = answer.confidence
            if answer and answer.about:
                assume["about"] = answer.about
            if answer and answer.partial:
                assume["partial"] = True
        if request.extract or (request.others and got.others):
            others = {o.field.name: got.others[o.step].value for o in request.others if o.step in got.others}
            assume["extract"] = others | got.extracted

    def _was_in_doubt(self, answer: inputs.Answer) -> bool:
        return self.state.edition > 1 and answer.confidence < max(
            self.flow.settings.check_below, READ_BACK_BELOW
        )


def _manner(asked: inputs.Asked | None) -> dict[str, bool]:
    return {key: True for key in ("doubtful", "goes_on") if getattr(asked, key, False)}


def _choice(request: effects.Understand, made: effects.Decided, got: inputs.Choice | None) -> Any:
    """What the call did, with no confidence but a check's, so that a new floor doesn't unsettle the test."""
    if made.flag == "checking" and any(offer.id == made.path for offer in request.offers):
        fields = got.fields if got else {}
        return {"path": made.path, "confidence": made.confidence} | ({"fields": fields} if fields else {})
    if made.by != "ai":
        return "failure" if made.flag == "failed_safe" else "none"
    leading = [offer for offer in request.offers if offer.to == made.to]
    offer = next(offer for offer in leading if offer.id == made.path)
    fields = {wanted.name: made.collected[wanted.name] for wanted in offer.collect}
    return ({"to": made.to} if len(leading) == 1 else {"path": made.path}) | (
        {"fields": fields} if fields else {}
    )
