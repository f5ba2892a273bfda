"""Running a past call against another flow, beside the flow that it ran on, until the two part.

It dials nobody, calls no tool and stores nothing. A reply keeps its recorded words, since those are what the
caller answered. Any other model answer is reused when its request is unchanged, and asked for again if not.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from calls.understanding.mind import Mind
from flows import engine
from flows.engine import State, effects, inputs
from flows.engine.secrets import is_masked
from flows.spec import Flow
from flows.spec.masks import MASK

# Far more lines and answers than one turn can need, given the limit on moves.
MOST_STEPS = 500
SECRET = "It holds secret digits or private values, which aren't kept."


class CannotReplay(Exception):
    """The message names the cause."""


@dataclass(frozen=True)
class Went:
    """Where a call went from `step`: `to` another, or to an `outcome`, or with neither, nowhere."""

    step: str
    to: str | None
    by: str | None
    reason: str
    outcome: str | None = None


@dataclass(frozen=True)
class Difference:
    turn: int  # counting from 1; 0 is before the caller's first words
    words: str
    was: Went
    now: Went


@dataclass(frozen=True)
class Replayed:
    difference: Difference | None
    asked: int  # model requests that had changed


class Track:
    """One flow's run through the call."""

    def __init__(self, flow: Flow, state: State) -> None:
        self.flow = flow
        self.state = state
        self.requests: dict[int, effects.Understand] = {}
        self.moves: list[tuple[int, str, Went]] = []
        self.last_stay: Went | None = None

    def give(self, happened: inputs.Input) -> None:
        turns = self.state.total_turns
        self.state, wanted = engine.advance(self.flow, self.state, happened)
        if self.state.total_turns != turns:
            self.last_stay = None
        for effect in wanted:
            if isinstance(effect, effects.Understand):
                self.requests[effect.id] = effect
            elif isinstance(effect, effects.Decided):
                went = Went(effect.step, effect.to, effect.by, effect.reason)
                self.last_stay = None if effect.to else went
                if effect.to:
                    self.moves.append((self.state.total_turns, self.state.message, went))

    @property
    def awaited(self) -> int | None:
        wait = self.state.wait
        return wait.id if wait and wait.on in ("read", "decision") else None

    def went(self, index: int) -> Went:
        """Its move with this index, or what it did instead."""
        if index < len(self.moves):
            return self.moves[index][2]
        outcome = self.state.outcome or self.state.end.planned
        plain = Went(
            self.state.step, None, None, f"The call ends as {outcome}." if outcome else "The call stays."
        )
        return replace(self.last_stay or plain, outcome=outcome)


def refuse_secrets(recorded: Sequence[inputs.Input]) -> None:
    # Only the caller's own: an agent may well say "the card ending ****".
    said = (each.text for each in recorded if isinstance(each, inputs.Heard | inputs.Talking))
    keys = (each.key for each in recorded if isinstance(each, inputs.Pressed))
    if any(map(is_masked, (*said, *keys))):
        raise CannotReplay(SECRET)


def _refuse_private(recorded: Sequence[inputs.Input], began: State, *flows: Flow) -> None:
    """A private value that was sent or looked up is gone, which matters only if the route turns on it."""
    if not flows[0].has_private:
        return
    given = [each.answer for each in recorded if isinstance(each, inputs.ToolAnswered)]
    given += [each.data for each in recorded if isinstance(each, inputs.Event)]
    if MASK in str([began.data, given]) and any(_steers(flow, flows[0]) for flow in flows):
        raise CannotReplay(SECRET)


def _steers(flow: Flow, as_called: Flow) -> bool:
    """Whether anything but a line or a tool's request reads a value that was private on a call."""
    private = {
        name for each in (flow, as_called) for inner in each.flows.values() for name in inner.private_names
    }
    # By the last key alone, since a value has other names in a part and under its `save_as`.
    keys = {name.rpartition(".")[2] for name in private}
    read = [
        [[r.field, r.value] for r in inner.rules()]
        + [getattr(step, "values", None) for step in inner.steps]
        + [
            field.model_dump(exclude={"name", "meaning"}, exclude_defaults=True)
            for _, field in inner.fields()
        ]
        for inner in flow.flows.values()
    ]
    return not keys.isdisjoint(re.findall(r"\w+", str(read)))


async def replay(
    recorded: Sequence[inputs.Input], old: tuple[Flow, State], new: tuple[Flow, State], mind: Mind
) -> Replayed:
    """`old` and `new` are each a flow, and the state that the call would begin with on it."""
    refuse_secrets(recorded)
    _refuse_private(recorded, old[1], old[0], new[0])
    replayer = Replayer(Track(*old), Track(*new), mind)
    for happened in recorded:
        await replayer.take(happened)
        if (difference := replayer.difference()) or replayer.was.state.end.line_closed:
            return Replayed(difference, replayer.asked)
    return Replayed(None, replayer.asked)


class Replayer:
    def __init__(self, was: Track, now: Track, mind: Mind) -> None:
        self.was = was
        self.now = now
        self.asked = 0
        self._mind = mind
        self._answers: list[tuple[effects.Understand, inputs.Reading]] = []

    async def take(self, happened: inputs.Input) -> None:
        before, now = self.was.state, self.now
        # A timer that the new flow sets earlier goes off first.
        for _ in range(MOST_STEPS):
            due = now.state.wake_at
            if due is None or due >= happened.at or (before.wake_at or happened.at) <= due:
                break
            now.give(inputs.TimePassed(at=due))
            await self._settle(due)
        self.was.give(happened)
        await self._pass_on(happened, before)
        if self._was_at_rest:
            await self._settle(happened.at)

    @property
    def _was_at_rest(self) -> bool:
        state = self.was.state
        return not state.is_busy and not state.has_floor

    def difference(self) -> Difference | None:
        was, now = self.was, self.now
        shared = min(len(was.moves), len(now.moves))
        index = next((i for i in range(shared) if was.went(i).to != now.went(i).to), shared)
        if index == shared:
            endings = was.state.outcome or was.state.end.planned, now.state.outcome or now.state.end.planned
            alike = len(was.moves) == len(now.moves) and endings[0] == endings[1]
            if not self._is_stuck() and (alike or not self._was_at_rest or was.state.outcome == "hung_up"):
                return None
        first = next((track.moves[index] for track in (was, now) if index < len(track.moves)), None)
        turn, words = first[:2] if first else (was.state.total_turns, was.state.message)
        went = now.went(index)
        if index == len(now.moves) and self._is_stuck() and (wait := now.state.wait):
            doing = f"transfer to {wait.name}" if wait.on == "transfer" else f"call the tool {wait.name}"
            went = Went(now.state.step, None, None, f"The call would {doing}, which it didn't do here.")
        return Difference(turn, words, was.went(index), went)

    def _is_stuck(self) -> bool:
        """The new flow waits for a tool or a transfer that the recording has no answer to."""
        wait = self.now.state.wait
        return self._was_at_rest and wait is not None and wait.on in ("tool", "transfer")

    async def _pass_on(self, happened: inputs.Input, before: State) -> None:
        """Give the new flow what the old one was given, under its own ids. What was stale stays so."""
        now = self.now
        match happened:
            case inputs.Reading():
                if request := self.was.requests.get(happened.id):
                    self._answers.append((request, happened))
                    screens = list(now.state.screens)
                    if happened.id in before.screens and screens:
                        same = (each for each in screens if now.requests[each] == request)
                        await self._answer(next(same, screens[0]), happened)
                    elif before.wait and before.wait.id == happened.id and now.awaited:
                        await self._answer(now.awaited, happened)
            case inputs.Replied() | inputs.Played():
                if before.speech and before.speech.id == happened.id:
                    await self._settle(happened.at, until="speech")
                    if speech := now.state.speech:
                        if isinstance(happened, inputs.Played) and before.speech.pieces and not speech.pieces:
                            text = "".join(piece.text for piece in before.speech.pieces)
                            now.give(inputs.Replied(id=speech.id, text=text, at=happened.at))
                        now.give(replace(happened, id=speech.id))
            case inputs.ToolAnswered():
                if before.wait and before.wait.id == happened.id:
                    await self._settle(happened.at, until="tool")
                    wait = now.state.wait
                    if wait and (wait.on, wait.name) == ("tool", before.wait.name):
                        now.give(replace(happened, id=wait.id))
            case inputs.TransferEnded():
                if before.wait and before.wait.on == "transfer":
                    await self._settle(happened.at, until="transfer")
                    if now.state.wait and now.state.wait.name == before.wait.name:
                        now.give(happened)
            case _:
                now.give(happened)

    async def _settle(self, at: float, *, until: str = "") -> None:
        """Let the new flow do what the recording has no counterpart for."""
        now, moment = self.now, inputs.Happening(at=at)
        for _ in range(MOST_STEPS):
            state = now.state
            if (state.wait and state.wait.on == until) or (state.speech and until == "speech"):
                return
            if waiting := now.awaited or next(iter(state.screens), None):
                await self._answer(waiting, moment)
            elif state.speech and state.speech.pieces:
                now.give(inputs.Played(id=state.speech.id, at=at))
            elif state.speech:
                now.give(inputs.Replied(id=state.speech.id, text=f"[{state.step}]", at=at))
            else:
                return

    async def _answer(self, request_id: int, when: inputs.Happening) -> None:
        request = self.now.requests[request_id]
        answer = self._recorded(request)
        if answer is None:
            self.asked += 1
            answer = await self._mind.understand(request)
            if failure := answer.failure or (answer.choice and answer.choice.failure):
                raise CannotReplay(f"A model had to be asked again, and failed: {failure}")
        self.now.give(replace(answer, id=request_id, at=when.at, played=when.played))

    def _recorded(self, request: effects.Understand) -> inputs.Reading | None:
        """Where only the paths have changed, the values stand, and the path is left to be asked for."""
        for asked, given in reversed(self._answers):
            if asked == request:
                return given
            if (
                not (asked.needs_path or request.needs_path)
                and asked.without_path() == request.without_path()
            ):
                return replace(given, choice=None)
        return None
