"""Where a call can go from a step, with what it holds. It mirrors `flows.engine.path_choice`."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from flows.spec.check.routes.outcomes import FAILED, OPENING, Change, Node, Outcome, Outcomes, union
from flows.spec.check.routes.slots import Slot, Slots, Test
from flows.spec.flow import in_order
from flows.spec.parts import holder
from flows.spec.paths import AiPath, AlwaysPath, EventPath, Path, RulePath
from flows.spec.steps import AskStep, Step

SPLITS = 4  # ways in which the rules before a path may have failed


class Move(NamedTuple):
    outcome: Outcome
    path: Path | None
    to: Node | None  # None when the call stays, or ends
    world: int
    change: Change  # all that was stored on the way
    before: int  # the world just before a path's own fields were stored


class Paths(NamedTuple):
    rules: list[RulePath]
    ai: list[AiPath]
    always: list[AlwaysPath]
    events: list[EventPath]


def _sorted(paths: tuple[Path, ...]) -> Paths:
    rules = sorted(in_order(paths, RulePath), key=lambda path: not path.urgent)
    return Paths(rules, in_order(paths, AiPath), in_order(paths, AlwaysPath)[:1], in_order(paths, EventPath))


class Ways:
    def __init__(self, slots: Slots, *, exact: bool) -> None:
        self.slots, self.flow, self.exact = slots, slots.flow, exact
        self.outcomes = Outcomes(slots, exact=exact)
        self.own = {step.id: _sorted(step.paths) for step in self.flow.by_id.values()}
        self.shared = {scope: _sorted(flow.global_paths) for scope, flow in self.flow.flows.items()}
        self._tests: dict[int, list[Test]] = {}
        self._collected: dict[int, Change] = {}
        self._left: dict[tuple[str, str], Change] = {}

    def moves(self, node: Node, world: int) -> Iterator[Move]:
        step = self.flow.by_id[node.step]
        for outcome in self.outcomes.at(node):
            if (able := self._narrowed(world, outcome.needs)) is not None:
                yield from self.route(step, outcome, outcome.change.on(able))
                if self.exact and outcome.does in ("speaks", "opens") and outcome.is_sure:
                    yield from self._requests(step, outcome, able)
        is_open = step.listens and not (step.ends_as or step.hands_over or node.mode == OPENING)
        if self.exact and is_open and self._rests(node, world):
            paths = (*self.own[step.id].events, *self.shared[holder(step.id)].events)
            for path in {path.event: path for path in reversed(paths)}.values():
                yield self.by_event(step.id, path, world)

    def route(self, step: Step, outcome: Outcome, world: int) -> Iterator[Move]:
        own, shared = self.own[step.id], self.shared[holder(step.id)]
        is_shared = self.exact and outcome.turn
        rules = [path for path in shared.rules if path.to != step.id] if is_shared else []
        worlds = [world]
        for path in rules + own.rules if outcome.own != "none" else rules:
            for each in worlds:
                for held in self.judged(path, each, True):
                    yield self._move(step.id, outcome, path, Node(path.to), held)
            if not (worlds := [w for each in worlds for w in self.judged(path, each, False)][:SPLITS]):
                return
        offers = own.ai if outcome.own == "all" else []
        if is_shared and outcome.does in ("speaks", "opens") and outcome.is_sure:
            offers = offers + [path for path in shared.ai if path.to != step.id]
        for each in worlds:
            for offer in offers:
                yield self._move(step.id, outcome, offer, Node(offer.to), each)
            if outcome.own == "all" and own.always:
                yield self._move(step.id, outcome, own.always[0], Node(own.always[0].to), each)
            elif outcome.ends and (part := holder(step.id)):
                yield self.out_of_part(step.id, part, outcome, each)
            else:
                yield self._move(step.id, outcome, None, outcome.to, each)

    def out_of_part(self, at: str, part: str, outcome: Outcome, world: int) -> Move:
        results = ("error", "unclear") if not self.exact else (outcome.ends,)
        result = self.outcomes.kept(holder(part), "_result", *results)
        return self._move(at, outcome, None, Node(part, FAILED), world, result)

    def from_anywhere(self, scope: str, world: int) -> Iterator[Move]:
        """Global paths and requests, which any step can be cut short for."""
        flow, at, cut = self.flow.flows[scope], f"{scope}." if scope else "", Outcome("speaks")
        for path in flow.global_paths:
            if isinstance(path, EventPath):
                yield self.by_event(at, path, world)
            elif isinstance(path, RulePath):
                # A part that is left stores its values after the rule was judged.
                held = self.judged(path, world, True) if holder(path.to) == scope else [world]
                yield from (self._move(at, cut, path, Node(path.to), each) for each in held)
            else:
                yield self._move(at, cut, path, Node(path.to), world)
        for to in flow.on_request.values():
            yield self._move(at, cut, None, Node(to), world)
        if scope:
            yield self.out_of_part(at, scope, cut, world)

    def by_event(self, at: str, path: EventPath, world: int) -> Move:
        change = self.outcomes.kept(holder(path.to), "_last_event", path.event)
        change = change.then(Change(0, union(slot.present for slot in self._unknown)))
        return self._move(at, Outcome("event"), path, Node(path.to), world, change)

    def judged(self, path: RulePath, world: int, holds: bool) -> list[int]:
        """The worlds in which the path holds, or those in which it fails."""
        tests = self.tests(path)
        if (path.match == "all") == holds or len(tests) == 1:
            for test in tests:
                if not (world := self.refined(test, world, holds)):
                    return []
            return [world]
        found = [each for test in tests if (each := self.refined(test, world, holds))]
        return found if self.exact or not found else [union(found)]

    def tests(self, path: RulePath) -> list[Test]:
        if id(path) not in self._tests:
            self._tests[id(path)] = [self.slots.test(holder(path.to), rule) for rule in path.rules]
        return self._tests[id(path)]

    def refined(self, test: Test, world: int, holds: bool) -> int:
        """0 when the rule can't go that way."""
        slot, mask = test.slot, (test.does if self.exact else test.may)[holds]
        if self.exact and test.others:
            if not holds and any(not world & other.present for other in test.others):
                return world
            if not (world := self._narrowed(world, [other.present for other in test.others]) or 0):
                return 0
        left = world & mask
        if not self.exact and slot.fields and world & slot.present and not left & slot.present:
            left |= mask & slot.present  # The caller may have changed the answer since.
        if not left:
            return 0
        world = world & ~slot.every | left
        if slot.root and not left & slot.missing:
            return world & ~slot.root.missing if world & slot.root.present else 0
        return world

    def _narrowed(self, world: int, needs: "tuple[int, ...] | list[int]") -> int | None:
        for mask in needs:
            if not world & mask:
                return None
            if slot := self._owners.get(mask):
                world &= ~slot.every | mask
        return world

    def _rests(self, node: Node, world: int) -> bool:
        listening = (outcome for outcome in self.outcomes.at(node) if outcome.turn)
        return any(all(world & mask for mask in outcome.needs) for outcome in listening)

    def _requests(self, step: Step, outcome: Outcome, world: int) -> Iterator[Move]:
        flow = self.flow.at(step.id)
        heard = self.outcomes.kept(holder(step.id), "_step_turns", 1)
        heard = heard.then(self.outcomes.kept(holder(step.id), "_message", "", but=True))
        worlds = [heard.on(world)] if flow.on_request else []
        for path in self.shared[holder(step.id)].rules:
            if path.urgent and path.to != step.id:
                worlds = [w for each in worlds for w in self.judged(path, each, False)][:1]
        for request, to in flow.on_request.items():
            if worlds and request in flow.allowed_requests and to != step.id:
                wishes = self._wishes if request == "not_now" else Change()
                yield self._move(
                    step.id, Outcome(request, heard, turn=True), None, Node(to), worlds[0], wishes
                )

    def _move(
        self,
        at: str,
        outcome: Outcome,
        path: Path | None,
        to: Node | None,
        world: int,
        more: Change | None = None,
    ) -> Move:
        if isinstance(path, AiPath) and path.collect:
            more = self._collects(path)
        if to and "." in at and (left := self._leaving(holder(at), holder(to.step))).put:
            more = left.then(more) if more else left
        if not more:
            return Move(outcome, path, to, world, outcome.change, world)
        return Move(outcome, path, to, more.on(world), outcome.change.then(more), world)

    def _collects(self, path: AiPath) -> Change:
        if id(path) not in self._collected:
            change = Change()
            for field in path.collect:
                change = change.then(self.outcomes.answered(holder(path.to), field))
            self._collected[id(path)] = change
        return self._collected[id(path)]

    def _leaving(self, scope: str, outer: str) -> Change:
        """Each part that is left stores its values."""
        if (scope, outer) not in self._left:
            change, part = Change(), scope
            while part and not f"{outer}.".startswith(f"{part}."):
                for name in self.flow.by_id[part].stores:
                    slot = self.slots.of(holder(part), name)
                    change = change.then(self.outcomes.given(slot, slot.present))
                part = holder(part)
            self._left[scope, outer] = change
        return self._left[scope, outer]

    @cached_property
    def _wishes(self) -> Change:
        reason, when = self.slots.of("", "not_now_reason"), self.slots.of("", "callback_at")
        return Change(reason.every, reason.present | when.present)

    @cached_property
    def _unknown(self) -> list[Slot]:
        return [slot for slot in self.slots.all.values() if slot.origin == "unknown"]

    @cached_property
    def _owners(self) -> dict[int, Slot]:
        """By each mask that an outcome may need of one slot."""
        slots = self.slots.all.values()
        empty = {slot: slot.only([]) for slot in slots}
        masks = ((s, (s.present, s.missing, s.present & ~empty[s], s.missing | empty[s])) for s in slots)
        return {mask: slot for slot, own in masks for mask in own}

    @cached_property
    def any_time(self) -> int:
        """What may come to be set on any step: early answers, events' data, and the engine's own counts."""
        steps = self.flow.early_steps
        found = (
            union(self.outcomes.answered(holder(step.id), step.answer).put for step in steps)
            | self._wishes.put
        )
        for slot in self.slots.all.values():
            is_the_callers = (slot.root or slot).name in slot.flow.answer_names
            if slot.origin == "kept" and slot.name != "_result":
                found |= slot.unset | slot.present
            elif self._has_events and slot.origin in ("own", "key", "unknown") and not is_the_callers:
                found |= slot.present
        return found

    @cached_property
    def _has_events(self) -> bool:
        return bool(self.flow.events)


def reroutes(step: Step) -> bool:
    """A change to its answer, however late, has its rules followed again."""
    return isinstance(step, AskStep) and any(isinstance(path, RulePath) for path in step.paths)
