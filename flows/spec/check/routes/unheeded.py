"""A no, a choice or a failure after which the call goes on as if it hadn't come."""

from functools import cached_property

from flows.spec.check.questions import asks_to_go_ahead
from flows.spec.check.routes.route import Route
from flows.spec.check.routes.slots import Slot
from flows.spec.check.routes.walks import Visit, is_the_rest
from flows.spec.check.routes.ways import Move, Ways
from flows.spec.check.routes.wording import route_to, title
from flows.spec.fields import Field
from flows.spec.graph import beyond, exits, is_irreversible, names_sent
from flows.spec.names import names_in
from flows.spec.parts import holder
from flows.spec.steps import ActionStep, LineStep, Step
from flows.spec.value_types import as_text

Slip = tuple[str, Route]


class Unheeded:
    """An answer may rightly be only stored, so each of these needs a sign that it was meant to matter."""

    def __init__(self, ways: Ways) -> None:
        self.ways, self.flow, self.slots = ways, ways.flow, ways.slots

    def at(self, step: Step, visit: Visit, moves: list[Move]) -> Slip | None:
        # A caller who corrects an answer goes back to the read-back, whatever they say.
        if step.question and step.question.answers and not visit.node.mode:
            return self._answer(step, step.question, visit, moves)
        if isinstance(step, ActionStep):
            return self._failure(step, visit, moves)
        if step.ends_as:
            return self._skipped(step, visit)
        if (step.sorts or isinstance(step, LineStep)) and len({path.to for path in step.paths}) == 1:
            return self._one_way(step, visit, moves)
        return None

    def _answer(self, step: Step, field: Field, visit: Visit, moves: list[Move]) -> Slip | None:
        slot, paths = self.slots.of(holder(step.id), field.name), self.ways.own[step.id]
        own = {id(path) for path in (None, *step.paths)}
        moves = [m for m in moves if m.outcome.does == "answers" and id(m.path) in own]
        rest = next((move for move in moves if is_the_rest(move)), None)
        tests = [test for path in paths.rules for test in self.ways.tests(path) if test.slot is slot]
        if not rest or not (target := self._mattering(rest)) or len(slot.rules) > len(tests):
            return None
        is_sorted = any(test.rule.op not in ("exists", "not_exists", "not_empty") for test in tests)
        left = rest.world & slot.present
        if field.type != "yes_no":
            # An always path says where the others are meant to go. The next step in the list doesn't.
            if not is_sorted or rest.path or not any(m.path and m.to == rest.to for m in moves):
                return None
            named = ", ".join(map(as_text, slot.values_in(left)[:8]))
            told = f"No path is for {named}, so that caller goes on to {target}, as for another choice."
            advice = "Add a rule path for it, or an always path."
        elif any(move.to != rest.to for move in moves) or not (
            is_sorted or paths.ai or (slot not in self._used and asks_to_go_ahead(self.flow, step))
        ):
            return None
        else:
            left = left & slot.only(False) or left
            ignored, other = ("no", "yes") if left & slot.only(False) else ("yes", "no")
            told = f"A caller who says {ignored} goes on to {target}, just like one who says {other}."
            advice = f"Add a rule path where {field.name} is {ignored}."
        world = rest.world & ~slot.every | left
        return f"{told} {advice}", route_to(self.ways, visit, world=world, last=rest)

    def _one_way(self, step: Step, visit: Visit, moves: list[Move]) -> Slip | None:
        rest = next((move for move in moves if move.to and is_the_rest(move)), None)
        if not rest or not (target := self._mattering(rest)):
            return None
        if step.sorts and len(step.paths) > 1:
            told = f"It sorts nothing: every path leads to {target}. Lead one elsewhere."
        elif step.listens and asks_to_go_ahead(self.flow, step) and not self.ways.shared[holder(step.id)].ai:
            told = f"Even a caller who says no goes on to {target}. Add a path for a no."
        else:
            return None
        return told, route_to(self.ways, visit, last=rest)

    def _failure(self, step: ActionStep, visit: Visit, moves: list[Move]) -> Slip | None:
        """A tool that only keeps a record may fail in silence, but not the one that the caller agreed to."""
        # The last is the failure that no narrower rule, such as one on a status, has caught.
        failed = next((move for move in reversed(moves) if move.outcome.does == "fails"), None)
        if not failed or not is_irreversible(self.flow, step) or not self._agreed_at(visit):
            return None
        well = [move for move in moves if move.outcome.does == "succeeds"]
        # What no rule catches may be the refusals, unless the caller then hears what was sent.
        sent = set(names_in(step.arguments))
        rest = next((move for move in well if move.to and is_the_rest(move)), None)
        if rest and rest.to and not sent.isdisjoint(names_in(self.flow.by_id[rest.to.step].own_words)):
            well = [rest]
        if any(move.to != failed.to for move in well):
            outcomes = {move.to and self.flow.by_id[move.to.step].ends_as for move in (failed, *well)}
            if len(outcomes) > 1 or (outcome := outcomes.pop()) in (None, "completed"):
                return None
            told = f"The call's outcome is {outcome} even if {step.tool} fails. Give the failure its own."
            return told, route_to(self.ways, visit, last=failed)
        results = (self.slots.get(holder(step.id), name) for name in ("_result", "_status", *step.stores))
        onward = self.flow.by_id[failed.to.step] if failed.to else step
        is_tested = any(
            (test.slot.root or test.slot) is result
            for result in results
            for path in self.ways.own[onward.id].rules
            for test in self.ways.tests(path)
        )
        if is_tested or not (target := self._mattering(failed)):
            return None
        told = (
            f"The caller has agreed to this, and if {step.tool} fails they go on to {target}, "
            "just as if it had worked. Lead the failure elsewhere."
        )
        return told, route_to(self.ways, visit, last=failed)

    def _skipped(self, end: Step, visit: Visit) -> Slip | None:
        """The ending that follows a tool's work is reached by a caller who agreed, but around the tool."""
        if (
            not (action := self._writers_before.get(end.id))
            or not visit.move
            or not self._mattering(visit.move)
        ):
            return None
        asked = self._agreed_at(visit)
        is_due = asked and any(
            each is action for to in exits(self.flow, asked) for each in beyond(self.flow, to)
        )
        # Or it sends what was read back, whatever has been asked since.
        sent, earlier = set(names_sent(self.flow.at(end.id), action)), visit.came_from
        while earlier and not is_due and not (step := self.flow.by_id[earlier.node.step]).calls_tool:
            read = [name for each in step.reads_back for name in self.flow.by_id[each].stores]
            is_due, earlier = 2 * len(sent.intersection(read)) > len(read), earlier.came_from
        told = f"A call can end here without {action.tool} having run. Lead it through {title(action)}."
        return (told, route_to(self.ways, visit)) if is_due else None

    def _agreed_at(self, visit: Visit) -> Step | None:
        """The read-back or the offer that the caller has just answered."""
        while visit.came_from and visit.move:
            step = self.flow.by_id[visit.came_from.node.step]
            if not step.passes:
                is_answer = visit.move.outcome.does in ("answers", "speaks")
                return step if is_answer and (step.reads_back or asks_to_go_ahead(self.flow, step)) else None
            visit = visit.came_from
        return None

    def _mattering(self, move: Move) -> str:
        """The title of the step that it leads to, unless that is a plain goodbye, which suits anyone."""
        if not move.to:
            return ""
        step = self.flow.by_id[move.to.step]
        is_plain = "completed" in (step.ends_as, step.returns) and not any(names_in(step.own_words))
        return "" if is_plain and not getattr(step, "do_not_call", False) else title(step)

    @cached_property
    def _used(self) -> set[Slot]:
        """What is said, sent, read back or worked with."""
        found = set()
        for step in self.flow.by_id.values():
            scope = holder(step.id)
            names = [name for name, _ in self.slots.reads[step.id]]
            names += [name for each in step.expressions.values() for name in each.reads]
            found |= {self.slots.get(scope, name) for name in names}
        return {slot for slot in found if slot}

    @cached_property
    def _writers_before(self) -> dict[str, ActionStep]:
        """By the step that each goes on to when all is well."""
        actions = (step for step in self.flow.by_id.values() if isinstance(step, ActionStep))
        writers = (step for step in actions if step.falls_through and is_irreversible(self.flow, step))
        return {self.flow.following.get(step.id, ""): step for step in writers}
