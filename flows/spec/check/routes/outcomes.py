"""What can happen on each kind of step, and what that does to the values. It mirrors `flows.engine.steps`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import or_
from typing import Literal, NamedTuple

from flows.spec.check.routes.reads import fetched_names
from flows.spec.check.routes.route import Does
from flows.spec.check.routes.slots import Slot, Slots, constant
from flows.spec.fields import Field
from flows.spec.graph import exits, names_sent
from flows.spec.names import SENT, names_in
from flows.spec.parts import holder
from flows.spec.paths import AlwaysPath, RulePath
from flows.spec.steps import ActionStep, AskStep, PartStep, SendStep, SetStep, Step

OPENING, RETURNED, FAILED = "<opening>", "<returned>", "<failed>"


class Node(NamedTuple):
    step: str
    mode: str = ""  # one of the three above, or the `confirm` whose answers are being corrected


class Change(NamedTuple):
    clear: int = 0
    put: int = 0

    def then(self, other: "Change") -> "Change":
        return Change(self.clear | other.clear, self.put & ~other.clear | other.put)

    def on(self, world: int) -> int:
        return world & ~self.clear | self.put if self.clear or self.put else world


NO_CHANGE = Change()


@dataclass(frozen=True)
class Outcome:
    """`own`, `to` and `ends` are the engine's `Way`: which paths are open, and what else follows."""

    does: Does
    change: Change = NO_CHANGE
    own: Literal["all", "rules", "none"] = "all"
    to: Node | None = None
    ends: Literal["unclear", "error"] | None = None
    turn: bool = False  # the caller has spoken, so global paths are open
    needs: tuple[int, ...] = ()  # masks that a world must each have a bit of
    is_sure: bool = True


def union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


class Outcomes:
    """With `exact`, only what a route can be played with. Without, all that could happen to any call."""

    def __init__(self, slots: Slots, *, exact: bool) -> None:
        self.slots, self.flow, self.exact = slots, slots.flow, exact
        self._found: dict[Node, list[Outcome]] = {}
        self._sent: dict[str, dict[str, int]] = {}

    def at(self, node: Node) -> list[Outcome]:
        if node not in self._found:
            self._found[node] = list(self._at(self.flow.by_id[node.step], node.mode))
        return self._found[node]

    @cached_property
    def first(self) -> Node:
        return Node(self.flow.first, OPENING if self.flow.opening == "wait" and self.exact else "")

    def start(self, scope: str) -> Change:
        """A call begins, or enters a part."""
        inside = [s for s in self.slots.all.values() if s.scope == scope or s.scope.startswith(scope + ".")]
        slots = inside if scope else list(self.slots.all.values())
        return Change(self._both(union(s.every for s in slots)), union(map(self._at_first, slots)))

    def _at_first(self, slot: Slot) -> int:
        if slot.origin == "kept":
            if slot.name in ("_result", "_status", "_last_event") or slot.name.startswith("_error"):
                return slot.unset
            is_counted = slot.name in ("_step_turns", "_silence_repeats", "_message")
            return slot.only(0, "") if is_counted else slot.present | slot.unset * (not self.exact)
        if slot.origin != "sent":
            return slot.unset
        name = slot.name.removeprefix(SENT)
        if slot.flow.held_by and name.partition(".")[0] not in slot.flow.held_by[1].inputs:
            return slot.unset
        required = any(v.required for key, v in slot.flow.variables.items() if key in (name, slot.name))
        return slot.present | slot.unset * (not required)

    def given(self, slot: Slot, values: int) -> Change:
        """Any of a value's keys may be there. Only a list's item, of the answers, has keys."""
        has_keys = not slot.fields or any(each.source for each in slot.fields) or not self.exact
        keys = union(key.unset | key.present * has_keys for key in slot.keys)
        return Change(self._both(self._family(slot)), values | keys)

    def lost(self, slots: Iterable[Slot]) -> Change:
        family = [each for slot in slots for each in (slot, *slot.keys)]
        return Change(self._both(union(s.every for s in family)), union(s.lost for s in family))

    def answered(self, scope: str, field: Field) -> Change:
        slot = self.slots.of(scope, field.name)
        return self.given(slot, self.slots.answers(slot, field))

    def kept(self, scope: str, name: str, *values: object, but: bool = False) -> Change:
        """One of the engine's own names takes one of these values or, with `but`, any other."""
        if not (slot := self.slots.get(scope, name)) or not (self.exact or name == "_result"):
            return Change()  # Any call may hold any value of the others.
        return Change(slot.every, slot.present & ~slot.only(*values) if but else slot.only(*values))

    def _family(self, slot: Slot) -> int:
        return union(each.every for each in (slot, *slot.keys))

    def _both(self, mask: int) -> int:
        """Above a world's own bits, a second set holds what the caller could yet change an answer to."""
        return mask if self.exact else mask | mask << self.slots.size

    def _at(self, step: Step, mode: str) -> Iterator[Outcome]:
        scope = holder(step.id)
        after = self.flow.following.get(step.id)
        on = Outcome("passes", self.kept(scope, "_step_turns", 0), to=Node(after) if after else None)
        on = replace(on, change=on.change.then(self.kept(scope, "_silence_repeats", 0)))
        heard = on.change.then(self.kept(scope, "_step_turns", 1)).then(
            self.kept(scope, "_message", "", but=True)
        )
        turn = replace(on, does="speaks", change=heard, turn=True)
        if mode == OPENING:
            own: Literal["all", "none"] = "all" if step.stays or step.sorts else "none"
            change = heard.then(self._extracted(step)) if step.stays else heard
            yield replace(turn, does="opens", change=change, own=own, to=Node(step.id))
        elif isinstance(step, PartStep):
            yield from self._part(step, mode, on)
        elif step.returns:
            result = self.kept(holder(scope), "_result", step.returns)
            back = Node(scope, FAILED if step.returns in ("unclear", "error") else RETURNED)
            yield Outcome("passes", result, "none", back)
        elif step.hands_over:
            yield self._failure(on, scope, "transfer_fails", Change())
        elif step.ends_as:
            return
        elif step.stays:
            yield from self._staying(step, replace(turn, to=None))
        elif step.asks:
            yield from self._asking(step, mode, turn, on)
        elif isinstance(step, ActionStep | SendStep):
            yield from self._tool(step, on)
        elif isinstance(step, SetStep):
            yield from self._set(step, on)
        else:
            yield on

    def _extracted(self, step: Step) -> Change:
        scope = holder(step.id)
        put = union(self.answered(scope, field).put for field in step.fields)
        if step.by_model:
            fetched = [self.slots.of(scope, name) for name in fetched_names(self.flow.at(step.id))]
            put |= union(
                self.given(slot, slot.present | slot.unset * (not self.exact)).put for slot in fetched
            )
        return Change(0, put)

    def _staying(self, step: Step, turn: Outcome) -> Iterator[Outcome]:
        scope = holder(step.id)
        turn = replace(turn, change=turn.change.then(self._extracted(step)))
        yield turn
        if not self.exact or any(isinstance(path, AlwaysPath) for path in step.paths):
            return
        counted = {rule.field for path in step.paths if isinstance(path, RulePath) for rule in path.rules}
        again = replace(turn, own="rules", is_sure=False)
        if "_step_turns" in counted:
            yield replace(again, change=turn.change.then(self.kept(scope, "_step_turns", 0, 1, but=True)))
        if "_silence_repeats" in counted and getattr(step, "repeat_after_silence", False):
            change = self.kept(scope, "_silence_repeats", 0, but=True).then(self.kept(scope, "_message", ""))
            yield replace(again, does="is_silent", change=change)

    def _asking(self, step: Step, confirm: str, turn: Outcome, on: Outcome) -> Iterator[Outcome]:
        scope = holder(step.id)
        asked = [self.flow.by_id[read] for read in step.reads_back] or [step]
        slots = [self.slots.of(scope, name) for each in asked for name in each.stores]
        answer, back = Change(), Node(confirm, confirm)
        if step.question:
            answer = self.answered(scope, step.question)
            if not self.exact and not _has_rule_on(step, step.question.name):
                answer = answer._replace(put=answer.put | (answer.put & slots[0].present) << self.slots.size)
        elif step.digit_counts:
            fit = (
                isinstance(s, str) and s.isdecimal() and len(s) in step.digit_counts for s in slots[0].samples
            )
            answer = self.given(slots[0], slots[0].where(fit) if self.exact else slots[0].present)

        is_correcting = bool(confirm) and confirm != step.id
        good = replace(turn, does="answers", change=turn.change.then(answer))
        # Keys are their own words, so a rule on those can't be steered.
        good = replace(good, is_sure=not (step.digit_counts and self.slots.get(scope, "_message")))
        needs = self._present(step, "limit")
        bad = replace(turn, does="gives_up", change=turn.change.then(self.lost(slots)))
        if step.digit_counts and self.slots.get(scope, "_message"):
            bad = replace(bad, is_sure=False)
        if getattr(step, "required", False) or self._is_needed(step):
            bad = replace(bad, own="rules", to=None, ends="unclear")
        elif is_correcting:
            bad = replace(bad, own="rules", to=back)

        if step.reads_back and self.exact and not self.flow.wording(step.own_words, "").strip():
            yield replace(on, needs=tuple(slot.missing for slot in slots))
            needs = (union(slot.present for slot in slots),)
        if isinstance(step, AskStep) and step.answer.source:
            yield from self._empty_list(step, bad, on, is_correcting)
            needs += self._has_items(step)
        yield replace(good, own="none", to=back, needs=needs) if is_correcting else replace(good, needs=needs)
        needs = () if step.question and not step.question.source else needs
        yield replace(bad, needs=needs)
        if self.exact:
            # Words that are no answer: with one try they are the last, and with more the step stays.
            change = bad.change if step.most_tries == 1 else turn.change
            yield replace(turn, change=change, own="none", to=None, needs=needs)
        if confirm != step.id or not self.exact:
            for read in step.reads_back:
                yield replace(turn, does="corrects", own="none", to=Node(read, step.id), needs=needs)

    def _has_items(self, step: AskStep) -> tuple[int, ...]:
        source = self.slots.in_text(holder(step.id), step.answer.source)
        return (source.present & ~source.only([]),) if self.exact else ()

    def _empty_list(self, step: AskStep, bad: Outcome, on: Outcome, is_correcting: bool) -> Iterator[Outcome]:
        source = self.slots.in_text(holder(step.id), step.answer.source)
        empty = replace(bad, does="has_no_choices", turn=False)
        if not (step.required or is_correcting):
            empty = replace(empty, own="all", to=on.to, ends=None)
        if not self.exact:
            yield empty
        elif source.root and not self._is_screened(source):
            yield replace(empty, needs=(source.missing | source.only([]),))

    def _is_screened(self, source: Slot) -> bool:
        """A rule on another key, or on the result, may be how the flow tells that a list is empty."""
        result = self.slots.get(source.scope, "_result")
        keys = source.root.keys if source.root else []
        is_summed = any(source.name in e.reads for s in source.flow.steps for e in s.expressions.values())
        by_key = any(key.rules for key in keys if key is not source)
        return is_summed or by_key or bool(result and any(rule.value != "error" for rule in result.rules))

    def _tool(self, step: ActionStep | SendStep, on: Outcome) -> Iterator[Outcome]:
        scope, is_action = holder(step.id), isinstance(step, ActionStep)
        slots = [self.slots.of(scope, name) for name in step.stores]
        # A tool's own "result" may be "error" too.
        result = self.kept(scope, "_result", *("error",) * self.exact, but=True)
        result = result if is_action else self.kept(scope, "_result", "ok")
        if self.exact and is_action and (slot := self.slots.get(scope, "_result")):
            result = result._replace(
                put=result.put & slot.where(isinstance(s, str) and s for s in slot.samples)
            )
        change = on.change.then(result).then(self.kept(scope, "_status", 200))
        for slot in slots:
            # An answer with no body stores nothing.
            change = change.then(self.given(slot, slot.present | slot.unset * (not self.exact)))
        errors = [s for s in self.slots.all.values() if s.name.startswith("_error") and s.scope == scope]
        every = union(slot.every for slot in errors)
        needs = self._present(step, "tool" if is_action else "message")
        change = change.then(Change(every, union(slot.unset for slot in errors)))
        yield replace(on, does="succeeds", change=change, needs=needs)
        failure = self.lost(slots).then(self.kept(scope, "_status", 200, but=True)).then(Change(every, every))
        yield replace(self._failure(on, scope, "fails", failure), needs=needs if is_action else ())

    def _set(self, step: SetStep, on: Outcome) -> Iterator[Outcome]:
        scope, change = holder(step.id), on.change
        slots = [self.slots.of(scope, name) for name in step.expressions]
        is_fixed = True
        for slot, expression in zip(slots, step.expressions.values(), strict=True):
            known = slot.only(*constant(expression))
            is_fixed = is_fixed and bool(known)
            change = change.then(self.given(slot, known or slot.present))
        yield replace(on, change=change, needs=self._present(step, "sum"), is_sure=is_fixed)
        if is_fixed:
            return
        failure = self._failure(on, scope, "cannot_work_out", self.lost(slots))
        if not self.exact:
            # Those before the one that failed are stored.
            yield replace(failure, change=failure.change._replace(put=failure.change.put | change.put))
        elif read := [self.slots.of(scope, name) for name, _ in self.slots.reads[step.id]]:
            unsure = (s for s in read if not self.slots.has_stand_in(scope, s.name) and s.origin == "own")
            yield from (replace(failure, needs=(slot.missing,), is_sure=len(slots) == 1) for slot in unsure)

    def _part(self, step: PartStep, mode: str, on: Outcome) -> Iterator[Outcome]:
        scope = holder(step.id)
        if mode == RETURNED:
            yield on
        elif mode == FAILED:
            # The flow around a part within a part is told of either failure.
            yield replace(on, does="part_fails", own="rules", to=None, ends="error")
        else:
            inner = self.flow.flows[step.id]
            required = [name.removeprefix(SENT) for name, v in inner.variables.items() if v.required]
            needs = self._present(step, "input", set(names_in([step.inputs.get(name) for name in required])))
            is_sure = not any(
                s.rules for s in self.slots.all.values() if (s.scope, s.origin) == (step.id, "sent")
            )
            yield Outcome(
                "passes", self.start(step.id), "none", Node(inner.first), needs=needs, is_sure=is_sure
            )
            if not self.exact:
                yield Outcome("passes", self.kept(scope, "_result", "error"), "none", Node(step.id, FAILED))

    def _failure(self, on: Outcome, scope: str, does: Does, change: Change) -> Outcome:
        change = on.change.then(change).then(self.kept(scope, "_result", "error"))
        return Outcome(does, change, "rules", None, "error")

    def _present(self, step: Step, use: str, among: set[str] | None = None) -> tuple[int, ...]:
        """Without these, the step can't do its work."""
        scope = holder(step.id)
        names = [n for n, u in self.slots.reads[step.id] if u == use and (among is None or n in among)]
        find = self.slots.of if use == "sum" else self.slots.in_text
        needed = (name for name in names if self.exact and not self.slots.has_stand_in(scope, name))
        return tuple(find(scope, name).present for name in needed)

    def _is_needed(self, step: Step) -> bool:
        """`graph.action_needing`, for every step in one pass."""
        sent = self._sent_ahead(holder(step.id))
        flow = self.flow.at(step.id)
        shared = [*(path.to for path in flow.global_paths), *flow.on_request.values()]
        ahead = union(sent.get(each, 0) for each in (*exits(flow, step), *shared))
        if step.reads_back:
            return bool(ahead)
        return bool(ahead & self.slots.of(holder(step.id), next(iter(step.stores))).lost)

    def _sent_ahead(self, scope: str) -> dict[str, int]:
        if scope not in self._sent:
            self._sent[scope] = spread_back(self.leads, dict(self._senders(scope)))
        return self._sent[scope]

    def _senders(self, scope: str) -> Iterator[tuple[str, int]]:
        flow = self.flow.flows[scope]
        for step in flow.steps:
            if isinstance(step, ActionStep | SendStep):
                slots = (self.slots.get(scope, name) for name in names_sent(flow, step))
                yield step.id, 1 | union((slot.root or slot).lost for slot in slots if slot)

    @cached_property
    def leads(self) -> dict[str, set[str]]:
        """Where each step's own paths lead. A part can return from any step."""
        found = {}
        for step in self.flow.by_id.values():
            found[step.id] = set(exits(self.flow, step))
            if inner := self.flow.flows.get(step.id):
                found[step.id] |= {path.to for path in (*step.paths, *inner.global_paths)}
                found[step.id] |= {self.flow.following[step.id]} if step.falls_through else set()
        return found


def spread_back(leads: dict[str, set[str]], own: dict[str, int]) -> dict[str, int]:
    """For each step, the bits that it or any step beyond it has."""
    found, is_growing = {step: own.get(step, 0) for step in leads}, bool(own)
    order = list(leads)
    while is_growing:
        is_growing = False
        order.reverse()  # Paths may run up the list as well as down.
        for step in order:
            bits = found[step]
            for each in leads[step]:
                bits |= found[each]
            if bits != found[step]:
                found[step], is_growing = bits, True
    return found


def _has_rule_on(step: Step, name: str) -> bool:
    return any(rule.field == name for path in step.paths if isinstance(path, RulePath) for rule in path.rules)
