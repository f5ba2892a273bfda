"""Making a test of a call. Each is first played on the call's own flow, to see that it is faithful."""

import json
import re
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, NamedTuple, cast

from asgiref.sync import async_to_sync

from calls.live.states import first_state
from calls.models import Call, Decision
from calls.review.call_replay import SECRET
from calls.review.scenario_turns import RecordedTurn, Script
from calls.review.stored_inputs import ERASED, stored_inputs
from calls.scenarios import Result, ScenarioError, play, read_scenario
from calls.understanding.mind import Mind
from flows.engine import effects, inputs

UNSAYABLE = "It turned on something that a scenario can't hold, such as exact timing."


class CannotSave(Exception):
    """The message names the cause."""


class Saved(NamedTuple):
    scenario: dict[str, Any]
    cut_short: str = ""  # why it stops before the call did


def of_call(call: Call, name: str, *, assume_models: bool) -> Saved:
    script = _script(call)
    turns = _before_secrets(script.turns)
    tries = [_faithful_part(call, script, each) for each in _ways_to_tell(turns)]
    told, observed, whole = next((t for t in tries if t[2]), max(tries, key=lambda t: len(t[0])))
    why = UNSAYABLE if not whole else SECRET if len(turns) < len(script.turns) else ""
    if why and len(told) < 2:
        raise CannotSave(why)
    written = []
    for turn, expect in zip(told, expectations(observed), strict=True):
        assumed = assume_models or "failure" in turn.understood.get("choices", ())
        written.append(as_written(turn, assumed) | {"expect": expect})
    return Saved(_scenario(call, script, name, written), why)


def expectations(observed: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """For each turn, its step, its outcome and the one-word values that it stored."""
    known: dict[str, Any] = {}
    for seen in observed:
        # A model may word free text differently next time.
        fresh = {
            key: value
            for key, value in seen["values"].items()
            if known.get(key) != value and not isinstance(value, dict | list) and " " not in str(value)
        }
        known = seen["values"]
        yield {key: seen[key] for key in ("step", "outcome") if seen[key]} | (
            {"values": fresh} if fresh else {}
        )


def of_correction(decision: Decision, to: str, name: str) -> dict[str, Any]:
    """The turns before go as they went. The corrected one is left to the real models and rules."""
    call = decision.call
    script = _script(call)
    turns = _before_secrets(script.turns)
    found = (i for i, turn in enumerate(turns) if any(made.id == decision.number for made in turn.decided))
    if (index := next(found, None)) is None:
        raise CannotSave(SECRET if len(turns) < len(script.turns) else UNSAYABLE)
    turns = turns[: index + 1]
    for way in _ways_to_tell(turns):
        told, observed, whole = _faithful_part(call, script, way, until=decision.number)
        if whole:
            written = [
                as_written(turn, True) | {"expect": {"step": seen["step"]}}
                for turn, seen in zip(told[:-1], observed, strict=False)
            ]
            expect = {"moves": {decision.step: to or None}} | ({} if to else {"step": decision.step})
            return _scenario(call, script, name, [*written, as_written(told[-1], False) | {"expect": expect}])
    raise CannotSave(UNSAYABLE)


def _script(call: Call) -> Script:
    if not call.started_at:
        raise CannotSave("It never connected.")
    if not (stored := stored_inputs([call.pk])[call.pk]):
        raise CannotSave(ERASED)
    return Script(call.version.flow, first_state(call), [inputs.from_json(each) for each in stored])


def _before_secrets(turns: list[RecordedTurn]) -> list[RecordedTurn]:
    return turns[: next((index for index, turn in enumerate(turns) if turn.is_secret), len(turns))]


def _ways_to_tell(turns: list[RecordedTurn]) -> Iterator[list[RecordedTurn]]:
    """A scenario can only talk over the agent's last line, so an earlier interruption is told another way."""
    yield turns
    if any(turn.over for turn in turns):
        needed = [turn for turn in turns[:-1] if not (turn.over and turn.came_to_nothing)] + turns[-1:]
        for some in (turns, needed):
            yield [replace(turn, over=False) for turn in some]


def _faithful_part(
    call: Call, script: Script, turns: list[RecordedTurn], until: int | None = None
) -> tuple[list[RecordedTurn], list[dict[str, Any]], bool]:
    """The turns that go as the call went, what each observed, and whether that is all of them."""
    made = [d for turn in turns for d in turn.decided if until is None or d.id <= until]
    route = _route(sorted(made, key=lambda decided: decided.id))
    for length in range(len(turns), 0, -1):
        told = turns[:length]
        result = _play(script, _scenario(call, script, "", [as_written(turn, True) for turn in told]))
        went = _route(result.notes)
        # One may run on past the other: a turn is played to its end, and a caller can hang up in the middle.
        if result.passed and went[: len(route)] == route[: len(went)]:
            return told, result.turns, length == len(turns) and len(went) >= len(route)
    return [], [], False


def _route(notes: list[Any]) -> list[tuple[str, str]]:
    return [(note.step, note.to) for note in notes if isinstance(note, effects.Decided) and note.to]


def _play(script: Script, scenario: dict[str, Any]) -> Result:
    try:
        return async_to_sync(play)(
            script.flow,
            read_scenario(scenario),
            cast(Mind, Recorded(script)),
            zone=script.state.zone,
            workspace=script.state.workspace,
        )
    except ScenarioError as error:
        raise CannotSave(str(error)) from None


class Recorded:
    """Stands in for the models with the call's own replies, since a reply may call a tool or end the call."""

    def __init__(self, script: Script) -> None:
        self.replies: dict[str, deque[inputs.Replied]] = defaultdict(deque)
        for step, replied in script.replies:
            self.replies[step].append(replied)

    async def understand(self, effect: effects.Understand) -> inputs.Reading:
        return inputs.Reading(id=effect.id, choice=inputs.Choice())

    async def reply(self, effect: effects.Reply, say: Any) -> inputs.Replied:
        left = self.replies[effect.step]
        return replace(left.popleft(), id=effect.id) if left else inputs.Replied(id=effect.id, text="…")


def as_written(turn: RecordedTurn, assume_models: bool) -> dict[str, Any]:
    assume = (turn.understood if assume_models else {}) | turn.world
    return turn.act | ({"over": True} if turn.over else {}) | ({"assume": assume} if assume else {})


def _scenario(call: Call, script: Script, name: str, turns: list[dict[str, Any]]) -> dict[str, Any]:
    state = script.state
    now = datetime.fromtimestamp(int(state.started_at or 0), UTC).isoformat()
    phone = {"phone": call.direction} if call.channel == Call.Channel.PHONE and state.edition > 1 else {}
    earlier = {"earlier": script.earlier} if script.earlier else {}
    # Only those that the flow reads, so that a test holds nobody's number in vain.
    read = set(re.findall(r"\bcall\.(\w+)", json.dumps(call.version.document)))
    read |= {"from", "to", "direction"} if read & {"person", "own_number"} else set()
    details = {
        key: state.call[key] for key in ("from", "to", "direction", "attempt") if key in read & {*state.call}
    }
    return {
        "name": name,
        "channel": state.channel,
        **phone,
        "now": now,
        "data": call.data,
        **({"call": details} if details else {}),
        **earlier,
        "turns": turns,
    }
