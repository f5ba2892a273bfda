"""One test caller's conversation, turn by turn, and the scenario that plays it again."""

import re
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, cast

from calls.review.agent_tests import as_told
from calls.review.scenario_turns import RecordedTurn, Script
from calls.review.test_from_call import Recorded, as_written, expectations
from calls.scenarios import play, read_scenario
from calls.scenarios.format import ScenarioTurn
from calls.scenarios.player import Playhead, begin
from calls.scenarios.world import World
from calls.understanding.mind import Mind
from calls.understanding.providers import choices_in
from flows import engine
from flows.engine import State, effects, inputs
from flows.spec import Flow

CONNECT = {"connect": True}
FICTIONAL = {"from": "+12025550123", "to": "+12025550100"}
# Not played: a model failed. No caller: none could be made. Covered: another caller had been there.
Result = Literal["finished", "stuck", "not_played", "no_caller", "covered"]


async def no_rest() -> None:
    """Nothing else is running."""


@dataclass(frozen=True)
class Stage:
    """What every caller of one round talks to."""

    flow: Flow
    mind: Mind
    zone: str = "UTC"
    workspace: dict[str, str] = field(default_factory=dict)
    rest: Callable[[], Awaitable[None]] = no_rest  # between turns, to make way for live calls

    @cached_property
    def reads_with_an_llm(self) -> bool:
        choices = (choice for _, choice, job in choices_in(self.flow) if job == "decision")
        return any(self.mind.providers.candidates(choice, "decision") for choice in choices)


@dataclass
class PlayedRun:
    """How it went. These are a `CallerRun`'s columns too."""

    result: Result
    why: str = ""
    stuck_at: str = ""
    outcome: str = ""
    goal_met: bool | None = None
    route: list[str] = field(default_factory=list)  # of steps
    paths: list[str] = field(default_factory=list)
    misread: list[dict[str, Any]] = field(default_factory=list)
    story: list[dict[str, Any]] = field(default_factory=list)
    scenario: dict[str, Any] | None = None


class Transcriber(Script):
    """For turns whose words are known. With `redacts`, a tool's answer is kept as a call would store it."""

    redacts = False

    def turn(self, fed: Sequence[inputs.Input]) -> RecordedTurn:
        self._turn = RecordedTurn({})
        for happened in fed:
            self._take(happened)
        return self._turn

    def _begin(self, happened: inputs.Input, before: State, decides: bool) -> bool:
        return True

    def _assume(self, happened: inputs.Input, before: State, decided: list[effects.Decided]) -> None:
        if self.redacts and isinstance(happened, inputs.ToolAnswered):
            happened = engine.redact(self.flow, before, happened)
        super()._assume(happened, before, decided)


@dataclass(frozen=True)
class PlayedTurn:
    act: dict[str, Any]
    before: Playhead
    after: Playhead
    observed: dict[str, Any]

    @property
    def moves(self) -> list[effects.Decided]:
        return [note for note in self.after.notes if isinstance(note, effects.Decided) and note.to]

    @property
    def fault(self) -> str:
        """Why one of the agent's own models gave nothing."""
        answers = (each for each in self.after.fed if isinstance(each, inputs.ModelAnswer))
        return next((each.failure for each in answers if each.failure), "")


class Conversation:
    def __init__(self, stage: Stage, setting: dict[str, Any], *, has_real_tools: bool = False) -> None:
        """`setting` is a scenario without its turns."""
        self.stage, self.setting, self.turns = stage, setting, list[PlayedTurn]()
        scenario = read_scenario(setting | {"turns": [CONNECT]})
        self._player = begin(stage.flow, scenario, stage.zone, stage.workspace)
        self._script = Transcriber(stage.flow, self.state, ())
        self._script.redacts = has_real_tools

    @property
    def state(self) -> State:
        return self._player.moment.state

    @property
    def now(self) -> float:
        return self._player.moment.now

    async def take(self, act: dict[str, Any], world: World) -> PlayedTurn:
        await self.stage.rest()
        before = self._player.moment
        await self._player.take(ScenarioTurn.model_validate(act), world, False)
        self.turns.append(turn := PlayedTurn(act, before, self._player.moment, self._player.observed()))
        return turn

    def go_back(self, length: int) -> None:
        """As though only so many turns had been taken."""
        self._player.moment = self.turns[length].before
        del self.turns[length:]

    async def ended(self, result: Result, why: str = "", stuck_at: str = "") -> PlayedRun:
        moves = [move for turn in self.turns for move in turn.moves]
        return PlayedRun(
            result,
            why,
            stuck_at,
            outcome=self.state.outcome or "",
            route=[self.stage.flow.first, *(move.to for move in moves if move.to)],
            paths=sorted({move.path for move in moves if move.path}),
            story=[told for turn in self.turns for told in self._told(turn)],
            scenario=None if result == "not_played" else await self._scenario(),
        )

    def _told(self, turn: PlayedTurn) -> Iterator[dict[str, Any]]:
        found = [(note.id, told) for note in turn.after.notes if (told := as_told(note))]
        answers = (each for each in turn.after.fed if isinstance(each, inputs.ToolAnswered))
        for called, answer in zip(turn.after.tools, answers, strict=False):
            # Only a real request takes time.
            how = "was called, and" if answer.ms else "wasn't called. It is taken to have"
            text = f"{called['name']} {how} {'failed' if answer.failure else 'worked'}."
            found.append((answer.id, {"kind": "tool", "text": text}))
        if "silence" in turn.act or "event" in turn.act:
            text = f"The event {turn.act['event']} comes." if "event" in turn.act else "The caller is silent."
            found.append((0, {"kind": "happening", "text": text}))
        return (told for _, told in sorted(found, key=lambda each: each[0]))

    async def _scenario(self) -> dict[str, Any] | None:
        """As much of it as passes. An LLM may read the same words otherwise, so its readings are assumed."""
        stage, assumes = self.stage, self.stage.reads_with_an_llm
        recorded = [self._script.turn(turn.after.fed) for turn in self.turns]
        expected = expectations([turn.observed for turn in self.turns])
        turns = [
            as_written(RecordedTurn(turn.act, understood=told.understood, world=told.world), assumes)
            | {"expect": expect}
            for turn, told, expect in zip(self.turns, recorded, expected, strict=True)
        ]
        if assumes or (self._script.redacts and any(told.world for told in recorded)):
            mind = cast(Mind, Recorded(self._script)) if assumes else stage.mind
            scenario = read_scenario(self.setting | {"turns": turns})
            result = await play(stage.flow, scenario, mind, zone=stage.zone, workspace=stage.workspace)
            if result.failures:
                del turns[int(re.findall(r"\d+", result.failures[0])[0]) - 1 :]
        return self.setting | {"turns": turns} if turns else None
