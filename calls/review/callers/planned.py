"""A caller made from the flow itself. It says its plan's meaning in words, and the real models read them."""

import asyncio
import copy
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import reduce
from typing import Any, cast

from calls.review.callers.conversation import CONNECT, Conversation, PlayedRun, PlayedTurn, Stage, Transcriber
from calls.review.callers.plans import NoPlan, Planner, Target, name_of
from calls.review.callers.wordings import picked, wordings
from calls.scenarios.format import Assume
from calls.scenarios.player import refusals
from calls.scenarios.routes import PlayedRoute
from calls.scenarios.world import World
from flows.engine import effects, inputs
from flows.spec import Flow
from flows.spec.check.routes.wording import title
from flows.spec.names import SENT
from flows.spec.phrases import built_in
from flows.spec.values import dig

MOST_PLANS = 3
MOST_CHECKS = 2  # in one turn


@dataclass
class PlannedTurn:
    """One turn of a plan."""

    act: dict[str, Any]
    readings: list[tuple[effects.Understand, inputs.Reading]] = field(default_factory=list)
    assume: dict[str, Any] = field(default_factory=dict)  # what tools and transfers do
    moves: list[effects.Decided] = field(default_factory=list)
    ends: bool = False

    def is_misread(self, act: dict[str, Any], turns: list[PlayedTurn]) -> bool:
        """Whether these words are an example of its path, which should have been enough to take it."""
        if not (pick := picked(self.readings)) or pick[0].collect or act.get("say") not in pick[0].examples:
            return False
        return all(move.path != pick[0].id for turn in turns for move in turn.moves)

    @property
    def answers(self) -> set[tuple[str, Any]]:
        given = [
            (asked.answer, got.answer.value) for asked, got in self.readings if asked.answer and got.answer
        ]
        return {(field.name, value) for field, value in given if value is not None and not field.answers}


async def play(stage: Stage, planner: Planner, target: Target, now: float) -> PlayedRun:
    """A made-up answer may be one that nobody would give, such as a birth next year. Then others follow."""
    run = None
    for _ in range(MOST_PLANS):
        try:
            plan = await asyncio.to_thread(planner.plan, target, int(now))
        except NoPlan as error:
            return run or PlayedRun("no_caller", str(error))
        avoided = set(planner.unread)
        run, unread = await _follow(stage, plan, target)
        planner.unread |= unread
        if unread <= avoided:
            break
    return cast(PlayedRun, run)


async def _follow(stage: Stage, plan: PlayedRoute, target: Target) -> tuple[PlayedRun, set[tuple[str, Any]]]:
    """With the answers of the turn that it got stuck on."""
    setting = _setting(stage.flow, plan, target)
    if why := next(refusals(stage.flow, setting.get("data", {})), ""):
        return PlayedRun("no_caller", f"The call that was made up for it would be refused: {why}"), set()
    conversation, misread = Conversation(stage, setting), list[dict[str, Any]]()
    for cue in _cues(stage.flow, plan):
        step, length = conversation.state.step, len(conversation.turns)
        acts = _acts(stage.flow, cue)
        for number, act in enumerate(acts, 1):
            turns = await _take(conversation, act, cue)
            if fault := next((turn.fault for turn in turns if turn.fault), ""):
                return await conversation.ended("not_played", f"The agent's model failed. {fault}"), set()
            if not (why := _astray(stage.flow, cue, turns)):
                break
            if cue.is_misread(act, turns):
                misread.append({"step": step, "words": act["say"], "why": why})
            if number == len(acts):
                why = f"“{act['say']}” {why}" if "say" in act else f"The call {why}"
                return replace(await conversation.ended("stuck", why, step), misread=misread), cue.answers
            conversation.go_back(length)
    return replace(await conversation.ended("finished"), misread=misread), set()


async def _take(conversation: Conversation, act: dict[str, Any], cue: PlannedTurn) -> list[PlayedTurn]:
    """With a yes to any check. One world serves both, since a tool may wait for that yes."""
    world = World(Assume.model_validate(cue.assume), conversation.stage.mind)
    turns = [await conversation.take(act, world)]
    while conversation.state.awaits_yes_or_no and len(turns) <= MOST_CHECKS:
        turns.append(await conversation.take({"say": built_in("yes", conversation.state.language)}, world))
    return turns


def _acts(flow: Flow, cue: PlannedTurn) -> list[dict[str, Any]]:
    if "say" not in cue.act:
        return [cue.act]
    taken = {move.path for move in cue.moves}
    rules = (
        rule for _, path in flow.paths_with_parts() if path.id in taken for rule in getattr(path, "rules", ())
    )
    is_ruled = any(rule.field == "_message" for rule in rules)
    return [{"say": words} for words in wordings(cue.readings, cue.act["say"], is_ruled=is_ruled)]


def _astray(flow: Flow, cue: PlannedTurn, turns: list[PlayedTurn]) -> str:
    """How the call left its plan, as the end of a sentence."""
    went = [move for turn in turns for move in turn.moves]
    for index in range(max(len(went), len(cue.moves))):
        got, meant = (moves[index] if index < len(moves) else None for moves in (went, cue.moves))
        if got and meant and (got.to, got.path) == (meant.to, meant.path):
            continue
        to, wanted = (f"“{title(flow.by_id[move.to])}”" if move and move.to else "" for move in (got, meant))
        if not got:
            return f"didn't lead to {wanted}."
        if not meant:
            return f"led to {to}, where the call should have stayed."
        return f"led to {to} by another path." if got.to == meant.to else f"led to {to}, not to {wanted}."
    outcome = turns[-1].after.state.outcome
    return f"ended the call as {outcome}." if outcome and not (went or cue.ends) else ""


def _cues(flow: Flow, plan: PlayedRoute) -> list[PlannedTurn]:
    script, cues = Transcriber(flow, plan.first, ()), list[PlannedTurn]()
    asked: dict[int, effects.Understand] = {}
    before = plan.taken[0][0].at
    for happened, wanted in plan.taken:
        is_pause = script.state.wait and script.state.wait.until
        match happened:
            case inputs.Connected():
                cues.append(PlannedTurn(dict(CONNECT)))
            case inputs.Heard():
                cues.append(PlannedTurn({"say": happened.text}))
            case inputs.Pressed() if script.state.visit.keys and "keys" in cues[-1].act:
                cues[-1].act["keys"] += happened.key
            case inputs.Pressed():
                cues.append(PlannedTurn({"keys": happened.key}))
            case inputs.TimePassed() if not is_pause:
                cues.append(PlannedTurn({"silence": round(happened.at - before, 4)}))
            case inputs.Event():
                cues.append(
                    PlannedTurn({"event": happened.name} | ({"data": happened.data} if happened.data else {}))
                )
            case inputs.HungUp():
                cues.append(PlannedTurn({"hang_up": True}))
            case inputs.Reading() if happened.id in asked:
                cues[-1].readings.append((asked[happened.id], happened))
        cue, world, before = cues[-1], script.turn([happened]).world, happened.at
        cue.assume |= world | {"tools": [*cue.assume.get("tools", ()), *world.get("tools", ())]}
        cue.moves += [each for each in wanted if isinstance(each, effects.Decided) and each.to]
        cue.ends = bool(script.state.outcome)
        asked |= {each.id: each for each in wanted if isinstance(each, effects.Understand)}
    return cues


def _setting(flow: Flow, plan: PlayedRoute, target: Target) -> dict[str, Any]:
    first = plan.first
    call = {key: value for key, value in first.call.items() if key not in ("person", "own_number")}
    # So that the real workspace's value doesn't fill in for one that the plan goes without.
    ruled = (rule.field for each in flow.flows.values() for rule in each.rules())
    unset = {name.partition(".")[2]: None for name in ruled if name.startswith("workspace.")}
    # A plan may lean on a default, but a required variable must still be sent.
    data = copy.deepcopy(plan.data)
    for name, variable in flow.variables.items():
        if variable.required and dig(data, name := name.removeprefix(SENT)) is None:
            *outer, last = name.split(".")
            reduce(lambda place, key: place.setdefault(key, {}), outer, data)[last] = variable.default
    given = {"data": data, "call": call, "workspace": unset | first.workspace}
    return {
        "name": f"{'Takes' if target.kind == 'path' else 'Comes to'} {name_of(flow, target)}",
        "channel": first.channel,
        "now": datetime.fromtimestamp(plan.taken[0][0].at, UTC).isoformat(),
        **{key: value for key, value in given.items() if value},
    }
