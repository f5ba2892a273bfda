"""Playing a scenario. It dials nobody, calls no real tool and stores nothing."""

import json
import time
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC
from typing import Any

from calls.scenarios.format import Scenario, ScenarioTurn
from calls.scenarios.world import World
from calls.understanding.mind import Mind
from flows import engine
from flows.engine import State, effects, inputs
from flows.engine.timers import SLACK
from flows.spec import Flow
from flows.spec.limits import data_fault
from flows.spec.parts import holder
from flows.spec.values import UnreadableValue, dig, missing_variables, read_data
from flows.spec.workspace_values import names_in_origin

# A step may repeat every second for as long as a silence lasts.
MOST_TIMERS = 10_000


@dataclass
class Result:
    name: str
    turns: list[dict[str, Any]] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    notes: list[effects.Note] = field(default_factory=list)  # the transcript and the decisions

    @property
    def passed(self) -> bool:
        return not self.failures


@dataclass(frozen=True)
class Playhead:
    """All that the player knows, so that it can go back to where a line began."""

    state: State
    now: float
    said: tuple[str, ...] = ()
    tools: tuple[dict[str, Any], ...] = ()
    brief: str | None = None
    decisions: int = 0
    notes: tuple[effects.Note, ...] = ()
    fed: tuple[inputs.Input, ...] = ()


async def play(
    flow: Flow,
    scenario: Scenario,
    mind: Mind | None = None,
    *,
    zone: str = "UTC",
    workspace: dict[str, str] | None = None,
) -> Result:
    """With no `mind`, no model runs: what isn't assumed is no path, no answer and no request."""
    result = Result(
        scenario.name, failures=[f"The call is refused: {why}" for why in refusals(flow, scenario.data)]
    )
    if result.failures:
        return result

    player = begin(flow, scenario, zone, workspace)
    for number, turn in enumerate(scenario.turns, 1):
        talked_over = number < len(scenario.turns) and scenario.turns[number].over
        await player.take(turn, World(turn.assume, mind), talked_over and scenario.channel == "voice")
        observed = player.observed()
        result.turns.append(observed)
        result.notes += player.moment.notes
        misses = _misses(turn.expect, observed, player.moment.notes)
        result.failures += [f"Turn {number}: {miss}" for miss in misses]
    return result


def refusals(flow: Flow, data: dict[str, Any]) -> Iterator[str]:
    """Why no call could start with this data."""
    if fault := data_fault(data):
        yield f"its data {fault}."
    if missing := missing_variables(flow, data):
        yield f"its data lacks {', '.join(missing)}."
    try:
        read_data(flow, data)
    except UnreadableValue as error:
        yield str(error)


def begin(flow: Flow, scenario: Scenario, zone: str, workspace: dict[str, str] | None) -> "Player":
    call = {"id": "scenario", "direction": scenario.phone or "inbound", "attempt": 1}
    # No tool is called, so a scenario needn't say where one is.
    tools = (tool for each in flow.flows.values() for tool in each.tools)
    hosts = {name: "nowhere" for tool in tools for name in names_in_origin(tool.url)}
    named = {**hosts, **(workspace or {}), **scenario.workspace}
    state = engine.begin(
        flow,
        channel=scenario.channel,
        data=read_data(flow, scenario.data),
        call=call | scenario.call,
        workspace={name: value for name, value in named.items() if value is not None},
        zone=zone,
        rang_us=scenario.phone == "inbound",
    )
    start = scenario.now.replace(tzinfo=scenario.now.tzinfo or UTC).timestamp() if scenario.now else None
    return Player(flow, Playhead(state, start or int(time.time())), scenario.earlier)


class Player:
    def __init__(self, flow: Flow, moment: Playhead, earlier: dict[str, Any]) -> None:
        self._earlier = earlier
        self.flow = flow
        self.moment = moment
        self._last_line: Playhead | None = None
        self._before_doubt: World | None = None

    async def take(self, turn: ScenarioTurn, world: World, talked_over: bool) -> None:
        self.moment = Playhead(self.moment.state, self.moment.now)
        self._world, self._last_line = world, None
        if not self.moment.state.doubt:
            self._before_doubt = World(world.assume, world.mind)
        if turn.connect:
            await self._feed(inputs.Connected(earlier=self._earlier))
            # The pause before the welcome is no silence of the caller's.
            if (wait := self.moment.state.wait) and wait.until:
                await self._wait(wait.until - self.moment.now)
        elif turn.say is not None:
            await self._feed(inputs.Heard(text=turn.say, alternatives=turn.alternatives))
        elif turn.silence is not None:
            await self._feed(inputs.TimePassed())
            await self._wait(turn.silence)
        elif turn.event is not None:
            await self._feed(inputs.Event(name=turn.event, data=turn.data))
        elif turn.hang_up:
            await self._feed(inputs.HungUp())
        for key in turn.keys or "":
            await self._feed(inputs.Pressed(key=key))
        if talked_over and self._last_line:
            self.moment = self._last_line

    def observed(self) -> dict[str, Any]:
        moment, state = self.moment, self.moment.state
        return {
            "step": state.step,
            "said": list(moment.said),
            "outcome": state.outcome,
            "values": state.collected,
            "decisions": moment.decisions,
            "tools": list(moment.tools),
            "language": state.language,
            "brief": moment.brief,
            "checking": state.check.move.to if state.check else None,
            "transferred_to": state.end.transferred_to,
        }

    async def _wait(self, seconds: float) -> None:
        until = self.moment.now + seconds
        for _ in range(MOST_TIMERS):
            if (due := self.moment.state.wake_at) is None or due > until + SLACK:
                break
            self.moment = replace(self.moment, now=max(due, self.moment.now))
            await self._feed(inputs.TimePassed())
        self.moment = replace(self.moment, now=until)

    async def _feed(self, first: inputs.Input) -> None:
        """Models and tools answer at once. Then each line is heard to its end."""
        waiting = deque([first])
        while waiting:
            happened = replace(waiting.popleft(), at=self.moment.now)
            state, wanted = engine.advance(self.flow, self.moment.state, happened)
            # A pick that came with the step's answer is a decision only if the call came to use it.
            wait = self.moment.state.wait
            ahead = wait and wait.on == "read" and any(getattr(e, "weighed_paths", False) for e in wanted)
            decisions, fed = self.moment.decisions + bool(ahead), (*self.moment.fed, happened)
            self.moment = replace(self.moment, state=state, decisions=decisions, fed=fed)
            for effect in wanted:
                if answer := await self._answer(effect):
                    waiting.append(answer)
            if not waiting and state.speech:
                self._last_line = self.moment
                waiting.append(inputs.Played(id=state.speech.id))

    async def _answer(self, effect: effects.Effect) -> inputs.Input | None:
        moment, world = self.moment, self._world
        match effect:
            case effects.Speak():
                self.moment = replace(moment, said=(*moment.said, effect.text))
            case effects.Reply():
                replied = await world.reply(effect)
                if replied.text and not replied.failure:
                    self.moment = replace(moment, said=(*moment.said, replied.text))
                return replied
            case effects.Understand():
                self.moment = replace(moment, decisions=moment.decisions + effect.needs_path)
                # Words that were no opt-out after all are read again, as their own turn assumed them.
                is_again = moment.state.answering and effect.text == moment.state.no_opt_out
                return await (self._before_doubt if is_again and self._before_doubt else world).understand(
                    effect
                )
            case effects.CallTool():
                called = {"name": effect.name, "arguments": effect.arguments}
                self.moment = replace(moment, tools=(*moment.tools, called))
                return await world.call_tool(effect)
            case effects.Transfer():
                self.moment = replace(moment, brief=effect.shown or None)
                return world.transfer()
            case effects.Note():
                self.moment = replace(moment, notes=(*moment.notes, effect))
        return None


def _misses(expect: dict[Any, Any], observed: dict[str, Any], notes: Sequence[effects.Note]) -> list[str]:
    moves = [note for note in reversed(notes) if isinstance(note, effects.Decided) and note.to]
    # A part's step is left twice: into the part, and on from it.
    routes = expect.get("moves", {})
    went = {m.step: m.to for m in moves if holder(m.to or "") != m.step or routes.get(m.step) == m.to}
    pairs = [(key, wanted, observed[key]) for key, wanted in expect.items() if key not in ("values", "moves")]
    pairs += [
        (name, wanted, dig(observed["values"], name)) for name, wanted in expect.get("values", {}).items()
    ]
    return [
        f"{name} should be {_shown(wanted)}, but is {_shown(got)}."
        for name, wanted, got in pairs
        if not _same(wanted, got)
    ] + [
        f"the call should {f'go from {step} to {to}' if to else f'stay on {step}'}, "
        f"but it {f'goes to {went[step]}' if step in went else 'does not leave that step'}."
        for step, to in expect.get("moves", {}).items()
        if went.get(step) != to
    ]


def _shown(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _same(wanted: Any, got: Any) -> bool:
    """As JSON sees it: 4 is 4.0, but 1 isn't true."""
    if isinstance(wanted, dict) and isinstance(got, dict):
        return wanted.keys() == got.keys() and all(_same(wanted[key], got[key]) for key in wanted)
    if isinstance(wanted, list) and isinstance(got, list):
        return len(wanted) == len(got) and all(map(_same, wanted, got))
    return bool(wanted == got) and isinstance(wanted, bool) == isinstance(got, bool)
