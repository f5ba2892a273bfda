"""The engine's working copy while it handles one input."""

from bisect import insort
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from operator import itemgetter
from typing import Any, Literal
from zoneinfo import ZoneInfo

from flows.engine import echoes, opening_hours, veil
from flows.engine.effects import By, Decided, Effect, Message, Noted, NoteKind, Offer, Said
from flows.engine.inputs import Reading
from flows.engine.state import State
from flows.spec import limits
from flows.spec.flow import Flow
from flows.spec.parts import depth
from flows.spec.steps import Step
from flows.spec.values import Scope, clock_values

EARLIER_SECRETS = 5
DATA = "recipient_data"
CHOICES = "_choices"
Reader = Literal["text", "line", "rule", "tool"]


@lru_cache(maxsize=1024)
def _clock(minute: float, zone: str) -> dict[str, Any]:
    return clock_values(datetime.fromtimestamp(minute, ZoneInfo(zone)))


def _length(message: Message) -> int:
    return len(message.text) + (limits.weight(message.arguments) if message.arguments else 0)


class Run:
    def __init__(self, flow: Flow, state: State, now: float, played: str = "") -> None:
        self.root = flow
        self.state = state
        self.now = now
        self.played = played
        self.effects: list[Effect] = []
        # While a reading is applied: the paths that it picked among before the step's answer was known.
        self.picked_ahead: tuple[tuple[Offer, ...], Reading] | None = None

    @property
    def flow(self) -> Flow:
        """The flow that the call is in, which may be a part."""
        return self.root.at(self.state.step) if self.state.frames else self.root

    @property
    def step(self) -> Step:
        return self.root.by_id[self.state.step]

    def toward(self, step_id: str) -> "Run":
        """The call as this step's flow sees it, for a path that leads out of a part."""
        level = depth(step_id)
        if level >= len(self.state.frames):
            return self
        state, frame = self.state.copy(), self.state.frames[level]
        state.take_over(frame)
        state.step, state.frames = frame.step, self.state.frames[:level]
        return Run(self.root, state, self.now)

    def store_toward(self, step_id: str, name: str, value: Any, *, masked: Any = None) -> None:
        there = self.toward(step_id)
        there.store(name, value, masked=masked)
        self.state.hidden = there.state.hidden

    @property
    def is_chat(self) -> bool:
        return self.state.channel == "chat"

    def waits_on(self, *what: str) -> bool:
        return self.state.wait is not None and self.state.wait.on in what

    def local_time(self, moment: float) -> datetime:
        return datetime.fromtimestamp(moment, ZoneInfo(self.state.zone))

    def scope(self, reader: Reader = "text") -> Scope:
        """Only rules see the clock move. Lines see private values; rules and tools, secret digits too."""
        state = self.state
        moment = self.now if reader == "rule" or state.started_at is None else state.started_at
        clock = _clock(moment // 60 * 60, state.zone)
        outer = self.toward(state.frames[-1].step).scope(reader) if state.frames else None
        values = {
            **({"workspace": state.workspace} if state.workspace else {}),
            **state.values,
            DATA: {**state.data, **clock},
            "call": state.call,
            "detected_language": state.language,
            "_step_turns": state.visit.step_turns,
            "_total_turns": state.total_turns,
            "_silence_repeats": state.visit.silence_repeats,
            "_message": state.message,
            "_last_event": state.last_event,
            "_result": state.result,
            "_status": state.status,
            "_error": state.error,
            CHOICES: list(state.visit.offered) or None,
            "_global_from": state.global_from and state.global_from.rpartition(".")[2],
            **opening_hours.values(self.flow, state, self.now, in_words=reader not in ("rule", "tool")),
        }
        masked = veil.shown_extras(self.flow, state) if self.root.has_private else {}
        shown = Scope(self.flow, values | masked, state.language, outer=outer)
        true = state.private if reader == "line" else state.private | state.secrets
        if CHOICES in true and not state.visit.offered:
            true = {name: value for name, value in true.items() if name != CHOICES}
        if reader == "text" or not (true or masked):
            return shown
        values |= true | {DATA: {**true.get(DATA, state.data), **clock}}
        return Scope(self.flow, values, state.language, shown, outer)

    def store(self, name: str, value: Any, *, masked: Any = None, shown: Any = None) -> None:
        """`masked` is the value without its secret digits, and `shown` is that without what is private."""
        self.forget(name)
        if masked is not None and masked != value:
            self.state.secrets[name], value = value, masked
        shown = value if shown is None else shown
        if self.root.has_private:
            shown = veil.shown_value(self.flow, self.state, name, value, shown)
        if shown != value:
            self.state.private[name] = value
        if name == DATA:
            self.state.data = shown
        else:
            self.state.values[name] = shown

    def forget(self, name: str) -> None:
        self.state.values.pop(name, None)
        self.state.private.pop(name, None)
        self.state.unseen = tuple(each for each in self.state.unseen if each != name)
        was = self.state.secrets.pop(name, None)
        if isinstance(was, str) and was.isdecimal():
            # A PIN that was refused may be the right one with a slip in it, or another account's.
            earlier = [was, *(self.state.secrets.get(f"_was_{n}") for n in range(EARLIER_SECRETS - 1))]
            self.state.secrets |= {f"_was_{n}": each for n, each in enumerate(earlier) if each}

    def update_turn(self, **changes: Any) -> None:
        if self.state.turn:
            self.state.turn = replace(self.state.turn, **changes)

    def next_id(self) -> int:
        self.state.counter += 1
        return self.state.counter

    def emit(self, effect: Effect) -> None:
        self.effects.append(effect)

    def remember(self, order: int, message: Message) -> None:
        """A speech is remembered when it ends, but in the place where it began."""
        if hidden := self.state.hidden:
            text, arguments = echoes.hide([message.text, message.arguments], hidden)
            message = replace(message, text=text, arguments=arguments)
        history = list(self.state.history)
        insort(history, (order, message), key=itemgetter(0))
        history = history[-limits.HISTORY_MESSAGES :]
        excess = sum(_length(said) for _, said in history) - limits.HISTORY_CHARACTERS
        # The oldest go first, but never the newest, nor the words that are being answered.
        asked = next((each for each in reversed(history) if each[1].speaker == "caller"), None)
        for each in history[:-1] if excess > 0 else ():
            if excess > 0 and each is not asked:
                history.remove(each)
                excess -= _length(each[1])
        self.state.history = tuple(history)

    def transcribe(self, text: str, *, aside: bool = False) -> None:
        if self.root.has_private:
            text = veil.take_line(self.root, self.state, text)
        said = Said(**self._stamp(), speaker="caller", text=text, aside=aside)
        self.state.caller_lines += 1
        self.emit(said)
        self.remember(said.id, Message(speaker="caller", text=text))

    def say_as_staff(self, name: str, text: str) -> None:
        self.emit(said := Said(**self._stamp(), speaker="staff", text=text, name=name))
        self.remember(said.id, Message(speaker="agent", text=text))

    def record(self, to: str | None, by: By, reason: str, **details: Any) -> None:
        """Record a decision, with whatever was read from the turn that led to it."""
        if turn := self.state.turn:
            details["collected"] = {**turn.collected, **details.get("collected", {})}
            details.setdefault("ms", turn.ms)
            reason = " ".join((*turn.others.values(), reason))
            if turn.answer:
                details.setdefault("model", turn.model)
                details["answer"] = turn.answer
                # Words that took a global path weren't meant as an answer.
                elsewhere = any(path.id == details.get("path") for path in self.flow.global_paths)
                if turn.answer.value is None and not elsewhere and not details.get("flag"):
                    details["flag"] = "unclear"
        self.emit(Decided(**self._stamp(), to=to, by=by, reason=reason, **details))

    def note(self, kind: NoteKind, text: str, data: dict[str, Any] | None = None) -> None:
        self.emit(Noted(**self._stamp(), kind=kind, text=text, data=data or {}))

    def _stamp(self) -> dict[str, Any]:
        return {"id": self.next_id(), "at": self.now, "step": self.state.step, "cause": self.state.cause}
