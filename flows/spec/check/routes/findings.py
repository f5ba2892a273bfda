"""The warnings that come of following every route."""

from collections.abc import Iterator
from typing import NamedTuple

from flows.spec.check.finding import Finding, Place, places
from flows.spec.check.routes.outcomes import OPENING, Outcome, spread_back, union
from flows.spec.check.routes.reads import Use, fetched_names
from flows.spec.check.routes.route import Route
from flows.spec.check.routes.rule_findings import rule_findings
from flows.spec.check.routes.slots import Slot, Slots
from flows.spec.check.routes.unheeded import Unheeded
from flows.spec.check.routes.walks import Flood, Search, Visit
from flows.spec.check.routes.ways import Move
from flows.spec.check.routes.wording import route_to, title
from flows.spec.flow import Flow
from flows.spec.names import SENT
from flows.spec.parts import holder
from flows.spec.paths import AiPath, Path, RulePath
from flows.spec.steps import LineStep, SendStep, Step

MOST_FINDINGS = 50
HARMS: dict[Use, str] = {
    "words": "It says {{{name}}}, which {has} no value here, so the caller would hear a gap.",
    "tool": "Its tool needs {{{name}}}, which {has} no value here, so the call would end as unclear.",
    "message": "Its message needs {{{name}}}, which {has} no value here, so nothing would be sent.",
    "number": "It dials {{{name}}}, which {has} no value here, so the transfer would fail.",
    "sum": "It works with {name}, which {has} no value here, so the step would fail.",
    "limit": "Its limit is {{{name}}}, which {has} no value here, so no answer would count.",
    "input": "Its part needs {{{name}}}, which {has} no value here.",
    "notes": "It uses {{{name}}}, which {has} no value here.",
}
GOES_WELL = ("passes", "succeeds", "answers")


class Suspect(NamedTuple):
    name: str
    use: Use
    slot: Slot  # the value, or the one that it is a key of
    sent: Slot | None  # the call's data of the same name, which text falls back on
    is_never_set: bool


def route_warnings(flow: Flow, told: list[Finding]) -> list[Finding]:
    """For a flow whose paths are named. A path in `told` has a finding already."""
    return _Findings(
        flow, {(each.step, each.path_index) for each in told if each.path_index is not None}
    ).all()


class _Findings:
    def __init__(self, flow: Flow, told: set[tuple[str | None, int]]) -> None:
        self.flow, self.slots, self.told = flow, Slots(flow), told
        self.flood = Flood(self.slots)
        # Another agent's own mistakes are shown on that agent.
        self.steps = {step.id: step for step in flow.by_id.values() if _is_written_here(flow, step.id)}
        self.suspects = {step.id: list(self._suspects(step)) for step in self.steps.values()}
        wanted = {key: union(each.slot.missing for each in found) for key, found in self.suspects.items()}
        self.search = Search(self.slots, wanted)
        self.unheeded = Unheeded(self.search.ways)
        self.first: dict[str, Visit] = {}
        self.found: dict[tuple[str, object], Finding] = {}
        self.smooth: dict[str, set[tuple[str, bool]]] = {}  # where all goes well, and whether by a rule
        self.after_failure: dict[tuple[str, str], Visit] = {}

    def all(self) -> list[Finding]:
        for visit, moves in self.search.visits():
            step = self.flow.by_id[visit.node.step]
            if self._is_full:
                break
            self.first.setdefault(step.id, visit)
            smooth = self.smooth.setdefault(step.id, set())
            well = (move for move in moves if move.outcome.does in GOES_WELL)
            smooth.update((move.to.step, _is_an_exception(move)) for move in well if move.to)
            if step.id in self.steps and visit.node.mode != OPENING:
                self._missing_values(step, visit)
                self._guesses(step, visit, moves)
                self._writes(step, visit)
                self._held_by_rules(step, visit, moves)
                if (step.id, "unheeded") not in self.found and (slip := self.unheeded.at(step, visit, moves)):
                    self._add(step, "unheeded", *slip)
        self._writes_after_failures()
        self._dead_ends()
        for place, message in rule_findings(self.flood, self._places()):
            if not self._is_full:
                first = self.first.get(place.step or "")
                route = route_to(self.search.ways, first) if first else None
                self.found[place.step or "", place.path.id] = place.says(message).along(route)
        order = {step: index for index, step in enumerate(self.flow.by_id)}
        found = sorted(self.found.values(), key=lambda each: order.get(each.step or "", -1))
        more = f"Check shows the first {MOST_FINDINGS} findings on routes. Mend them to see any others."
        return found + [Finding(None, more)] * self._is_full

    @property
    def _is_full(self) -> bool:
        return len(self.found) >= MOST_FINDINGS

    def _add(self, step: Step, key: object, message: str, route: Route | None) -> None:
        if not self._is_full:
            self.found[step.id, key] = Finding(step.id, message).along(route)

    def _places(self) -> Iterator[Place]:
        inner = (step for step in self.steps.values() if holder(step.id))
        groups = [*places(self.flow), *([Place(s.id, i, p) for i, p in enumerate(s.paths)] for s in inner)]
        return (place for group in groups for place in group if (place.step, place.index) not in self.told)

    def _suspects(self, step: Step) -> Iterator[Suspect]:
        scope, world = holder(step.id), self.flood.at(step.id)
        for name, use in self.slots.reads[step.id]:
            slot = self.slots.of(scope, name) if use == "sum" else self.slots.in_text(scope, name)
            root = slot.root or slot
            if root.origin != "own" or not world & root.missing or self.slots.has_stand_in(scope, name):
                continue
            if name.startswith(SENT) or self._is_a_models(root):
                continue
            is_never_set = not world & root.present
            is_handled = use in ("sum", "message") and self._handles(step, root)
            if is_never_set or not (use == "notes" or is_handled):
                sent = None if use == "sum" else self.slots.get(scope, SENT + name)
                yield Suspect(name, use, root, sent, is_never_set)

    def _is_a_models(self, slot: Slot) -> bool:
        """A tool that a model calls. Only its instructions say when."""
        return slot.name not in self.slots.setters[slot.scope] and slot.name in fetched_names(slot.flow)

    def _handles(self, step: Step, slot: Slot) -> bool:
        tests = (test for path in self.flood.ways.own[step.id].rules for test in self.flood.ways.tests(path))
        return any(
            test.slot is slot or (test.slot.name == "_result" and step.kind == "set") for test in tests
        )

    def _missing_values(self, step: Step, visit: Visit) -> None:
        if visit.node.mode.startswith("<"):
            return  # The call is on its way out of a part.
        for name, use, slot, sent, is_never_set in self.suspects[step.id]:
            world = visit.world & ~slot.present & ~(sent.present if sent else 0)
            is_met = world & slot.missing and (not sent or world & sent.missing)
            if not is_met or (step.id, slot) in self.found or self._is_full or self._was_weighed(visit, slot):
                continue
            if use == "words" and not any(all(world & m for m in each.needs) for each in self._spoken(visit)):
                continue
            harm = HARMS[use].format(name=name, has="has" if is_never_set else "may have")
            route = route_to(self.search.ways, visit, world=world, cause=slot)
            self._add(step, slot, f"{harm} {_advice(name, slot, world)}", route)

    def _spoken(self, visit: Visit) -> list[Outcome]:
        """A tool that lacks a value isn't called, and a list with nothing in it isn't offered."""
        outcomes = self.search.ways.outcomes.at(visit.node)
        step = self.flow.by_id[visit.node.step]
        wanted = "succeeds" if step.calls_tool else "gives_up"
        return [each for each in outcomes if each.does == wanted] or [Outcome("passes")]

    def _was_weighed(self, visit: Visit | None, slot: Slot) -> bool:
        """A rule may guard a value by way of a `set` step's `exists`, which no world follows."""
        while visit := visit and visit.came_from:
            step = self.flow.by_id[visit.node.step]
            sure = {name for name, _ in self.slots.reads[step.id]}
            guarded = (name for each in step.expressions.values() for name in each.reads if name not in sure)
            if any(name.partition(".")[0] == slot.name for name in guarded):
                return True
        return False

    def _guesses(self, step: Step, visit: Visit, moves: list[Move]) -> None:
        for move in moves if self.search.ways.own[step.id].rules else ():
            for slot, path in self.search.guessed(step, move):
                if (step.id, slot) in self.found or self._is_a_models(slot) or self._was_weighed(visit, slot):
                    continue
                name = next(
                    (r.field for r in path.rules if self.slots.of(holder(step.id), r.field) is slot),
                    slot.name,
                )
                if name in step.stores and step.asks:
                    message = (
                        "A caller who gives no answer would be treated as if they had given one. "
                        f"{'Make it required, or add' if step.question else 'Add'} "
                        f"a rule path for {name} not_exists."
                    )
                elif not self.flood.at(step.id) & slot.present and not move.change.put & slot.present:
                    continue  # Its rule never holds, and is told of as that.
                else:
                    message = (
                        f"Its rules test {name}, which may have no value here, and the call would go on "
                        f"as if it had one. Add a rule path for {name} not_exists."
                    )
                world = move.world & ~slot.present
                self._add(
                    step, slot, message, route_to(self.search.ways, visit, world=world, last=move, cause=slot)
                )

    def _writes(self, step: Step, visit: Visit) -> None:
        tool = self.flow.at(step.id).tools_by_name.get(step.tool_name or "") if step.calls_tool else None
        if not (mishap := visit.mishap) or not (isinstance(step, SendStep) or (tool and not tool.read_only)):
            return
        if not (slot := mishap.slot):
            self.after_failure.setdefault((mishap.step, step.id), visit)
        elif (step.id, slot) not in self.found and not self._is_full:
            message = (
                f"{_writer(step)} though the caller gave no answer for {slot.name}. "
                f"Make that question required, or add a rule path for {slot.name} not_exists."
            )
            self._add(step, slot, message, route_to(self.search.ways, visit, cause=slot))

    def _writes_after_failures(self) -> None:
        """A step that only a failure leads to is there to deal with it, as is one that is told of it."""
        for (failed, writer), visit in self.after_failure.items():
            step = self.flow.by_id[writer]
            is_told = any(
                name.startswith(("_result", "_error", "_status")) for name, _ in self.slots.reads[writer]
            )
            if self._is_full or (writer, "failure") in self.found or failed == writer or is_told:
                continue
            # Where the failure's own rule leads straight to it, it is a mistake only on the main road.
            is_direct = bool(visit.came_from and visit.came_from.node.step == failed)
            if writer in self._after_success(failed, by_rules=not is_direct):
                message = (
                    f"{_writer(step)} after {title(self.flow.by_id[failed])} has failed, "
                    "just as if it hadn't. Lead the failure elsewhere."
                )
                self._add(step, "failure", message, route_to(self.search.ways, visit))

    def _after_success(self, start: str, *, by_rules: bool) -> set[str]:
        waiting, seen = [start], {start}
        while waiting:
            onward = self.smooth.get(waiting.pop(), set())
            fresh = {to for to, by_rule in onward if by_rules or not by_rule} - seen
            seen |= fresh
            waiting += fresh
        return seen

    def _held_by_rules(self, step: Step, visit: Visit, moves: list[Move]) -> None:
        """A fixed line that only rules lead on from, on values that nothing there can change."""
        ways = self.search.ways
        if not isinstance(step, LineStep) or (step.id, "stuck") in self.found or self._has_shared_way(step):
            return
        rules = ways.own[step.id].rules
        if not rules or len(rules) < len(step.paths):
            return
        tests = [test for path in rules for test in ways.tests(path)]
        if any(slot.origin in ("kept", "unknown") for test in tests for slot in (test.slot, *test.others)):
            return
        if stays := next((move for move in moves if not move.to), None):
            message = (
                "The caller can be stuck here, hearing the same words: none of its rules may hold, "
                "and nothing that they say changes that. Add an always path, or one that the AI decides."
            )
            self._add(step, "stuck", message, route_to(ways, visit, world=stays.world))

    def _has_shared_way(self, step: Step) -> bool:
        return any(path.to != step.id for path in self.flow.at(step.id).global_paths if not _is_aside(path))

    def _dead_ends(self) -> None:
        """Steps with fixed words from which no path leads to an end, a person or an AI reply."""
        steps = self.flow.by_id
        leads = {key: set(self.flood.leads.get(key, ())) for key in steps}
        for step in steps.values():
            shared = self.flow.at(step.id).global_paths if step.listens else ()
            leads[step.id] |= {path.to for path in shared if not _is_aside(path)}
        ends = {key: 1 for key, step in steps.items() if step.ends_as or step.hands_over or step.by_model}
        ends |= {step: 1 for step, _ in self.told if step in steps}  # Mending that path may be the way on.
        free = spread_back(leads, ends)
        trapped = [key for key in self.first if not free[key] and steps[key].listens and key in self.steps]
        bits = {key: 1 << index for index, key in enumerate(trapped)}
        ahead, told = spread_back(leads, bits), 0
        for key in trapped:
            # The trap itself, and not the steps that lead to it.
            is_inside = all(ahead[other] & bits[key] for other in trapped if ahead[key] & bits[other])
            if not is_inside or told & bits[key] or (key, "stuck") in self.found or self._is_full:
                continue
            told |= ahead[key]
            why = (
                "It has no paths"
                if not steps[key].paths and steps[key].stays
                else "No path from it leads to an end"
            )
            message = (
                f"The caller is stuck here, hearing the same words. {why}. "
                "Add a path that leads on, or make it an end step."
            )
            self._add(steps[key], "stuck", message, route_to(self.search.ways, self.first[key]))


def _is_an_exception(move: Move) -> bool:
    """A rule, unless it only asks whether all went well."""
    rules = move.path.rules if isinstance(move.path, RulePath) else ()
    return any(
        rule.op not in ("exists", "not_empty")
        and rule.value not in (True, "yes", "ok")
        and (rule.field, rule.op) != ("_result", "neq")
        for rule in rules
    )


def _is_aside(path: Path) -> bool:
    """An emergency is no way for an ordinary caller to go on."""
    return isinstance(path, AiPath | RulePath) and path.urgent


def _is_written_here(flow: Flow, step_id: str) -> bool:
    while part := holder(step_id):
        if flow.at(part).parts[getattr(flow.by_id[part], "part", "")].agent:
            return False
        step_id = part
    return True


def _writer(step: Step) -> str:
    return (
        "Its message can be sent"
        if isinstance(step, SendStep)
        else f"Its tool {step.tool_name} writes, and can run"
    )


def _advice(name: str, slot: Slot, world: int) -> str:
    if not world & slot.lost:
        return 'Set it on this route, or give it a default in "variables".'
    asks = [step for step in slot.flow.steps if step.question and step.question.name == slot.name]
    confirm = next((step for step in slot.flow.steps for ask in asks if ask.id in step.reads_back), None)
    if confirm and all(getattr(ask, "required", False) for ask in asks):
        return f"It is dropped if {title(confirm)} gets no yes. There, add a rule path for {name} not_exists."
    if slot.name in slot.flow.answer_names:
        return f"Make its question required, or add a rule path for {name} not_exists."
    return "Lead the failure elsewhere, or give it a default."
