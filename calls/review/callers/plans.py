"""For each path and step, a call that gets there when every model and tool does as it is told."""

import threading
from collections import defaultdict, deque
from functools import cached_property
from typing import Any, NamedTuple

from calls.scenarios.routes import PlayedRoute, play_route
from flows.engine import effects
from flows.spec import Flow
from flows.spec.base import worked_out_once
from flows.spec.check.routes.outcomes import Outcomes
from flows.spec.check.routes.route import Route
from flows.spec.check.routes.slots import Slot, Slots, Test
from flows.spec.check.routes.walks import Flood, Search, Visit
from flows.spec.check.routes.ways import Move
from flows.spec.check.routes.wording import route_to, title
from flows.spec.paths import Path, Rule

MOST_ROUTES = 4  # that are played for one target
MOST_VISITS = 300  # in the search for an ending
GOES_WELL = ("passes", "succeeds", "answers", "speaks", "opens")


class Target(NamedTuple):
    kind: str  # "path" or "step"
    id: str


class NoPlan(Exception):
    """The message says why."""


def targets_of(flow: Flow) -> list[Target]:
    """A step is one too, since the call may come to it by no path."""
    paths = [Target("path", path.id) for _, path in flow.paths_with_parts()]
    return paths + [Target("step", step) for step in flow.by_id]


@worked_out_once
def _paths(flow: Flow) -> dict[str, tuple[str | None, Path]]:
    """The first of each id, with its step."""
    return {path.id: (step, path) for step, path in reversed(flow.paths_with_parts())}


def step_of(flow: Flow, target: Target) -> str | None:
    """The step itself, or the one that a path leaves. None for a global path."""
    if target.kind == "step":
        return target.id
    return _paths(flow)[target.id][0]


def name_of(flow: Flow, target: Target) -> str:
    if target.kind == "step":
        return title(flow.by_id[target.id])
    source, path = _paths(flow)[target.id]
    name = f"{title(flow.by_id[source]) if source else 'Any step'} → {title(flow.by_id[path.to])}"
    return f"{name} ({path.label})" if path.label and path.label != title(flow.by_id[path.to]) else name


class Planner:
    def __init__(self, flow: Flow, zone: str) -> None:
        self.flow, self.zone = flow, zone
        self.unread: set[tuple[str, Any]] = set()  # made-up answers that a model refused, by field
        self._planning = threading.Lock()  # So that a round never has more than one thread at this.
        self._maps: dict[bool, _Map] = {}

    def plan(self, target: Target, now: float) -> PlayedRoute:
        with self._planning:
            tried, avoid = [], frozenset(self.unread)
            for is_hopeful in (False, True):
                if is_hopeful not in self._maps:
                    self._maps[is_hopeful] = _Map(self.flow, is_hopeful)
                known = self._maps[is_hopeful]
                routes = [(route_to(known.ways, visit), visit) for visit in known.arrivals[target]]
                for route, visit in sorted(routes, key=lambda each: _cost(each[0]))[:MOST_ROUTES]:
                    tried.append(route)
                    if reaches(short := play_route(self.flow, route, now, self.zone, avoid), target):
                        route = route_to(known.ways, known.ending(visit))
                        whole = play_route(self.flow, route, now, self.zone, avoid)
                        return whole if reaches(whole, target) else short
            if tried and not self._is_cut_off(target):
                raise NoPlan(
                    f"No values were found that take a call there. The route tried: {tried[0].words}."
                )
            raise NoPlan(self._why_no_route(target, known))

    @cached_property
    def _reachable(self) -> set[str]:
        return set(Flood(Slots(self.flow)).leads)

    def _is_cut_off(self, target: Target) -> bool:
        return (step := step_of(self.flow, target)) is not None and step not in self._reachable

    def _why_no_route(self, target: Target, known: "_Map") -> str:
        if not (step := step_of(self.flow, target)):
            return "On every route that was found, it doesn't hold or another path is taken first."
        name = f"“{title(self.flow.by_id[step])}”"
        if self._is_cut_off(target):
            return f"No call can come to {name}."
        if not known.arrivals[Target("step", step)]:
            return f"No route to {name} was found."
        return f"On every route found to {name}, it doesn't hold or another path is taken first."


class _Map:
    """The ways to each target. A hopeful one has those too that Check can't be sure of: playing tells."""

    def __init__(self, flow: Flow, is_hopeful: bool) -> None:
        search = Search(_HopefulSlots(flow) if is_hopeful else Slots(flow), {})
        self.ways, self.arrivals = search.ways, defaultdict[Target, list[Visit]](list)
        if is_hopeful:
            self.ways.outcomes = _HopefulOutcomes(self.ways.slots, exact=True)
        for visit, moves in search.visits():
            if not visit.came_from:
                self.arrivals[Target("step", visit.node.step)].append(visit)
            for move in moves:
                if arrival := _after(visit, move):
                    paths = [Target("path", move.path.id)] if move.path else []
                    for target in (Target("step", arrival.node.step), *paths):
                        if len(self.arrivals[target]) < 6 * MOST_ROUTES:
                            self.arrivals[target].append(arrival)

    def ending(self, start: Visit) -> Visit:
        """On from there to the nearest end, with all going well."""
        waiting, seen = deque([start]), {start.node}
        while waiting and len(seen) < MOST_VISITS:
            visit = waiting.popleft()
            step = self.ways.flow.by_id[visit.node.step]
            if (step.ends_as and not step.returns) or step.hands_over:
                return visit
            own = {path.id for path in step.paths}
            moves = [
                move
                for move in self.ways.moves(visit.node, visit.world)
                if move.outcome.does in GOES_WELL and (not move.path or move.path.id in own)
            ]
            # A rule is mostly the exception, so a step that can go on by itself does.
            for move in [each for each in moves if each.to and not each.path] or moves:
                if (arrival := _after(visit, move)) and arrival.node not in seen:
                    seen.add(arrival.node)
                    waiting.append(arrival)
        return start


class _HopefulSlots(Slots):
    def test(self, scope: str, rule: Rule) -> Test:
        found = super().test(scope, rule)
        return found if found.is_sure else found._replace(does=found.may)


class _HopefulOutcomes(Outcomes):
    def _at_first(self, slot: Slot) -> int:
        """A call may lack a number, and a workspace a value."""
        return super()._at_first(slot) | slot.unset * slot.name.startswith(("call.", "workspace."))


def reaches(played: PlayedRoute, target: Target) -> bool:
    moves = [e for _, wanted in played.taken for e in wanted if isinstance(e, effects.Decided) and e.to]
    if target.kind == "path":
        return any(move.path == target.id for move in moves)
    return target.id in (played.first.step, *(move.to for move in moves))


def _after(visit: Visit, move: Move) -> Visit | None:
    return Visit(move.to, move.world, None, visit, move) if move.to else None


def _cost(route: Route) -> tuple[int, bool, int]:
    return sum(cue.does not in GOES_WELL for cue in route.cues), not route.is_sure, len(route.cues)
