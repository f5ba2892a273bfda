"""Two walks over a flow: one for all that any call may hold at each step, and one for routes to play."""

from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from heapq import heappop, heappush
from typing import Literal, NamedTuple

from flows.spec.check.routes.outcomes import Node, Outcome, spread_back, union
from flows.spec.check.routes.slots import Slot, Slots, Test, has_default
from flows.spec.check.routes.ways import Move, Ways, reroutes
from flows.spec.names import names_in
from flows.spec.parts import holder
from flows.spec.paths import AiPath, AlwaysPath, RulePath
from flows.spec.steps import Step

MOST_MOVES = 40_000  # that the search tries, shared out among the steps
MOST_VISITS = 24  # to one step, each with other values
Certainty = Literal["surely", "perhaps", "never"]


class Flood:
    """Every call's values are within the world that this finds for its step."""

    def __init__(self, slots: Slots) -> None:
        self.slots, self.flow, self.ways = slots, slots.flow, Ways(slots, exact=False)
        self.arriving: dict[Node, int] = {}
        self.anywhere = dict.fromkeys(self.flow.flows, 0)
        self.leads: dict[str, set[str]] = {}  # by the step's own paths that can be taken
        self._order = {step: index for index, step in enumerate(self.flow.by_id)}
        self._waiting: list[tuple[int, int, Node]] = []
        self._queued: set[Node] = set()
        self._now = 0, -1
        self._reach(self.ways.outcomes.first, self.ways.outcomes.start("").put)
        while self._waiting:
            known = dict(self.anywhere)
            while self._waiting:
                sweep, index, node = heappop(self._waiting)
                self._now = sweep, index
                self._queued.remove(node)
                self._visit(node)
            for scope, world in self.anywhere.items():
                for move in self.ways.from_anywhere(scope, world) if world != known[scope] else ():
                    self._reach(move.to, move.world)

    def at(self, step_id: str) -> int:
        return self._by_step.get(step_id, 0)

    def certainty(self, step_id: str, name: str) -> Certainty:
        """Of a name that the step's flow sets, as the call comes to the step."""
        slot, world = self.slots.of(holder(step_id), name), self.at(step_id)
        return "never" if not world & slot.present else "perhaps" if world & slot.missing else "surely"

    def while_on(self, node: Node) -> int:
        world = self.arriving[node]
        return world | world >> self.slots.size if self.flow.by_id[node.step].listens else world

    def _visit(self, node: Node) -> None:
        step, world, ways = self.flow.by_id[node.step], self.while_on(node), self.ways
        moves = list(ways.moves(node, world))
        during = world | union(outcome.change.on(world) for outcome in ways.outcomes.at(node))
        if reroutes(step):
            # By then, a later step may have lost what was set before this one.
            answer = next(each for each in ways.outcomes.at(Node(step.id)) if each.does == "answers")
            moves += ways.route(step, answer, answer.change.on(world | self._lost_ahead[step.id]))
        moves += (ways.by_event(step.id, path, during) for path in ways.own[step.id].events)
        self.anywhere[holder(step.id)] |= during
        leads = self.leads.setdefault(step.id, set())
        for move in moves:
            if move.to:
                leads.add(move.to.step)
                self._reach(move.to, move.world)

    def _reach(self, node: Node | None, world: int) -> None:
        known = self.arriving.get(node, 0) if node else 0
        if not node or (world := world | known | self.ways.any_time) == known:
            return
        self.arriving[node] = world
        if node not in self._queued:
            # In sweeps down the list, so that a step has heard from all above it before it is visited.
            sweep, index = self._now[0], self._order[node.step]
            heappush(self._waiting, (sweep + (index <= self._now[1]), index, node))
            self._queued.add(node)

    @cached_property
    def _by_step(self) -> dict[str, int]:
        found: dict[str, int] = {}
        for node, world in self.arriving.items():
            found[node.step] = found.get(node.step, 0) | world
        return found

    @cached_property
    def _lost_ahead(self) -> dict[str, int]:
        outcomes, missing = self.ways.outcomes, union(slot.missing for slot in self.slots.all.values())
        own = {
            step: missing
            & union(each.change.put for each in outcomes.at(Node(step)) if _goes_on(self.ways, step, each))
            for step in self.flow.by_id
        }
        return spread_back(all_leads(self.ways), own)


def _goes_on(ways: Ways, step: str, outcome: Outcome) -> bool:
    """Whether the call may listen again after this."""
    shared = ways.flow.at(step)
    return not outcome.ends or bool(
        ways.own[step].rules or shared.global_paths or shared.on_request or "." in step
    )


def all_leads(ways: Ways) -> dict[str, set[str]]:
    """With global paths, requests and corrections. Each flow's shared ones are under one more key."""
    found = {step: {*leads, f"{holder(step)}:"} for step, leads in ways.outcomes.leads.items()}
    for step in ways.flow.by_id.values():
        for read in step.reads_back:
            found[step.id].add(read)
    for scope, flow in ways.flow.flows.items():
        found[f"{scope}:"] = {*(path.to for path in flow.global_paths), *flow.on_request.values()}
        found[f"{scope}:"] |= {scope} if scope else set()
    return found


class Mishap(NamedTuple):
    """What a tool that writes shouldn't follow: a step's failure, or its going without an answer."""

    step: str
    slot: Slot | None = None
    lasts: bool = False  # past a step that listens


@dataclass(frozen=True, slots=True)
class Visit:
    node: Node
    world: int
    mishap: Mishap | None = None
    came_from: "Visit | None" = None
    move: Move | None = None


class Search:
    """Breadth first, so the first visit to meet something has come by a shortest route.

    Routes multiply, so a step is visited again only with other values that matter beyond it, and only so
    often. A value that no visit has yet found missing there counts before any other difference.
    """

    def __init__(self, slots: Slots, wanted: dict[str, int]) -> None:
        """`wanted` has, by step, the bits for missing values that would do harm there."""
        self.flow, self.ways = slots.flow, Ways(slots, exact=True)
        self._wanted = union(wanted.values())
        leads = all_leads(self.ways)
        self._matters = spread_back(leads, {key: wanted.get(key, 0) | self._tested(key) for key in leads})
        paths = sum(2 + len(s.paths) + len(self.flow.at(s.id).global_paths) for s in self.flow.by_id.values())
        self._most = max(1, min(MOST_VISITS, MOST_MOVES // (3 * paths)))

    def _tested(self, key: str) -> int:
        paths = self.ways.shared[key[:-1]] if key.endswith(":") else self.ways.own[key]
        tests = [test for path in paths.rules for test in self.ways.tests(path)]
        return union(slot.every for test in tests for slot in (test.slot, *test.others))

    def visits(self) -> Iterator[tuple[Visit, list[Move]]]:
        outcomes = self.ways.outcomes
        waiting = deque([Visit(outcomes.first, outcomes.start("").put)])
        seen: set[tuple[Node, int, Mishap | None]] = set()
        bits: dict[Node, int] = {}
        counts: Counter[Node] = Counter()
        while waiting:
            visit = waiting.popleft()
            moves = list(self.ways.moves(visit.node, visit.world))
            yield visit, moves
            step = self.flow.by_id[visit.node.step]
            for move in moves:
                if not (to := move.to) or (count := counts[to]) >= 2 * self._most:
                    continue
                world, mishap = move.world & self._matters[to.step], self._mishap(step, visit, move)
                new = world & ~bits.get(to, 0)
                is_due = count < self._most // 2 or ((new or mishap) and count < self._most)
                if (not count or is_due or new & self._wanted) and (to, world, mishap) not in seen:
                    seen.add((to, world, mishap))
                    bits[to], counts[to] = bits.get(to, 0) | world, count + 1
                    waiting.append(Visit(to, move.world, mishap, visit, move))

    def guessed(self, step: Step, move: Move) -> Iterator[tuple[Slot, RulePath]]:
        """The missing values that the step's rules let through, to where some real value goes too."""
        rules = self.ways.own[step.id].rules
        if not rules or not move.to or move.outcome.own != "all" or not is_the_rest(move):
            return
        tests = [(test, path) for path in rules for test in self.ways.tests(path)]
        for test, path in tests:
            for slot in (test.slot, *test.others):
                root = slot.root or slot
                if root.origin != "own" or not move.world & root.missing or has_default(slot.flow, slot.name):
                    continue
                own = [each for each, _ in tests if (each.slot.root or each.slot) is root]
                if any(each.rule.op == "not_exists" for each in own):
                    continue
                if slot is test.slot and _is_rightly_false(step, test, bool(move.world & root.lost)):
                    continue
                real = union(self.ways.slots.answers(slot, field) for field in slot.fields) or slot.present
                if slot is not test.slot or move.to in self._leads_with(step, move, slot, real):
                    yield root, path

    def _leads_with(self, step: Step, move: Move, slot: Slot, values: int) -> set[Node | None]:
        world = move.before & ~slot.every | values | (slot.root.present if slot.root else 0)
        moves = self.ways.route(step, replace(move.outcome, turn=False), world)
        return {each.to for each in moves if not isinstance(each.path, AiPath)}

    def _mishap(self, step: Step, visit: Visit, move: Move) -> Mishap | None:
        does, old = move.outcome.does, visit.mishap
        if does in ("fails", "cannot_work_out", "part_fails") and step.kind != "send":
            return Mishap(step.id)
        for slot, _ in self.guessed(step, move) if self.ways.own[step.id].rules else ():
            is_a_no = slot.kinds == ["yes_no"] and move.to in self._leads_with(
                step, move, slot, slot.only(False)
            )
            if slot.fields and move.world & slot.lost and not is_a_no:
                return Mishap(step.id, slot, lasts=True)
        if does == "gives_up" and step.expects == "yes_no" and is_the_rest(move) and step.question:
            slot = self.ways.slots.of(holder(step.id), step.question.name)
            if not slot.rules:
                return Mishap(step.id, slot)
        if old and ((old.slot and not move.world & old.slot.lost) or (move.outcome.turn and not old.lasts)):
            return None
        return old


def is_the_rest(move: Move) -> bool:
    """No rule held, and no model picked."""
    return isinstance(move.path, AlwaysPath) or (not move.path and move.to == move.outcome.to)


def _is_rightly_false(step: Step, test: Test, was_asked: bool) -> bool:
    """Whether the rule rightly fails on a missing value, which isn't the one on file either."""
    rule, slot = test.rule, test.slot
    if rule.op in ("exists", "not_empty") or not (was_asked or (slot.root or slot).fields):
        return True
    if rule.op not in ("eq", "in", "contains", "regex", "sounds_like"):
        return False
    is_one_of_few = any(field.answers for field in slot.fields) or slot.name in step.stores
    return not was_asked or not is_one_of_few or any(names_in(rule.value))
