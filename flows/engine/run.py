"""The engine's working copy while it handles one input."""

from bisect import insort
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from operator import itemgetter
from typing import Any, Literal
from zoneinfo import ZoneInfo

from flows.engine import opening_hours
from flows.engine.effects import By, Decided, Effect, Message, Noted, NoteKind, Offer, Said
from flows.engine.inputs import Reading
from flows.engine.state import State
from flows.spec import limits
from flows.spec.flow import Flow
from flows.spec.steps import Step
from flows.spec.values import Scope, clock_values

EARLIER_SECRETS = 5


@lru_cache(maxsize=1024)
def _clock(minute: float, zone: str) -> dict[str, Any]:
    return clock_values(datetime.fromtimestamp(minute, ZoneInfo(zone)))


def _length(message: Message) -> int:
    return len(message.text) + (limits.weight(message.arguments) if message.arguments else 0)


class Run:
    def __init__(self, flow: Flow, state: State, now: float, played: str = "") -> None:
        self.flow = flow
        self.state = state
        self.now = now
        self.played = played
        self.effects: list[Effect] = []
        # While a reading is applied: the paths that it picked among before the step's answer was known.
        self.picked_ahead: tuple[tuple[Offer, ...], Reading] | None = None

    @property
    def step(self) -> Step:
        return self.flow.by_id[self.state.step]

    @property
    def is_chat(self) -> bool:
        return self.state.channel == "chat"

    def waits_on(self, *what: str) -> bool:
        return self.state.wait is not None and self.state.wait.on in what

    def local_time(self, moment: float) -> datetime:
        return datetime.fromtimestamp(moment, ZoneInfo(self.state.zone))

    def scope(self, reader: Literal["text", "rule", "tool"] = "text") -> Scope:
        """Only rules see the clock move, and only rules and tools see secret digits."""
        state = self.state
        moment = self.now if reader == "rule" or state.started_at is None else state.started_at
        values = {
            **({"workspace": state.workspace} if state.workspace else {}),
            **state.values,
            **({} if reader == "text" else state.secrets),
            "recipient_data": {**state.data, **_clock(moment // 60 * 60, state.zone)},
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
            "_choices": list(state.visit.offered) or None,
            "_global_from": state.global_from,
            **opening_hours.values(self.flow, state, self.now, in_words=reader not in ("rule", "tool")),
        }
        return Scope(self.flow, values, state.language)

    def store(self, name: str, value: Any, *, masked: Any = None) -> None:
        self.forget(name)
        if masked is not None and masked != value:
            self.state.secrets[name], value = value, masked
        self.state.values[name] = value

    def forget(self, name: str) -> None:
        self.state.values.pop(name, None)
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
        said = Said(**self._stamp(), speaker="caller", text=text, aside=aside)
        self.state.caller_lines += 1
        self.emit(said)
        self.remember(said.id, Message(speaker="caller", text=text))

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
