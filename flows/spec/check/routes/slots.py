"""All that a call may hold at one moment, as one integer: a *world*.

Each name has a slot of bits in it: two for being missing, and one for each sample value. A rule is a mask,
following it is an AND, and two routes meet in an OR.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from flows.spec.answer_limits import broken
from flows.spec.check.routes import samples
from flows.spec.check.routes.reads import WISHES, Read, names_set, reads
from flows.spec.expressions import Expression
from flows.spec.fields import Field
from flows.spec.flow import Flow
from flows.spec.names import SENT, VARIABLE, names_in
from flows.spec.parts import holder
from flows.spec.paths import AiPath, Rule, RulePath
from flows.spec.rules import NEEDS_NO_VALUE, ORDERINGS, judge
from flows.spec.steps import PartStep, Step
from flows.spec.value_types import as_number, as_text
from flows.spec.values import CLOCK_NAMES, KEPT_NAMES, Scope

MOST_SAMPLES = 48
MOST_RULINGS = 12_000  # Past this, a rule is taken to go either way.
ANY_WORDS = "Okay."
EQUALITIES = ("eq", "neq", "in", "not_in")
# What the engine itself gives these names, before any that their rules name.
KEPT_SAMPLES: dict[str, tuple[Any, ...]] = {
    "_result": ("ok", "error", "unclear"),
    "_message": (ANY_WORDS, ""),
    "_step_turns": (0, 1, 2),
    "_silence_repeats": (0, 1),
    "_status": (200, 500),
}

# A step sets it; it is a key of such a value; it comes with the call; the engine keeps it; nothing sets it.
Origin = Literal["own", "key", "sent", "kept", "unknown"]


@dataclass(eq=False)
class Slot:
    flow: Flow
    scope: str  # the part step whose flow it belongs to
    name: str
    origin: Origin
    root: "Slot | None" = None
    keys: list["Slot"] = field(default_factory=list)
    fields: list[Field] = field(default_factory=list)
    rules: list[Rule] = field(default_factory=list)
    others: list["Slot"] = field(default_factory=list)  # those that rules hold it against
    samples: list[Any] = field(default_factory=list)
    is_whole: bool = True  # no sample was left out
    unset: int = 0  # it was never given
    lost: int = 0  # it was asked for or fetched, and didn't come
    missing: int = 0
    present: int = 0
    every: int = 0

    def where(self, wanted: Iterable[Any]) -> int:
        """The bits of the samples for which `wanted` is true."""
        return sum(self.lost << index for index, is_wanted in enumerate(wanted, 1) if is_wanted)

    def only(self, *values: Any) -> int:
        return self.where(any(_same(sample, value) for value in values) for sample in self.samples)

    def values_in(self, world: int) -> list[Any]:
        found = [sample for index, sample in enumerate(self.samples, 1) if world & self.lost << index]
        return found + [None] * bool(world & self.missing)

    @property
    def kinds(self) -> list[str | None]:
        own: list[str | None] = [each.type_name for each in self.fields]
        return list(dict.fromkeys(own or [self.flow.type_of(self.name)]))


class Test(NamedTuple):
    """A rule as masks of its slot. Each pair is for failing, then for holding."""

    rule: Rule
    slot: Slot
    may: tuple[int, int]  # for some value that the sample stands for
    does: tuple[int, int]  # for the sample itself
    others: tuple[Slot, ...]  # the values that it is held against, unless a default stands in
    is_sure: bool  # so a call with the sample does go that way


class Slots:
    def __init__(self, flow: Flow) -> None:
        self.flow = flow
        self.all: dict[tuple[str, str], Slot] = {}
        self._own = {scope: names_set(each) for scope, each in flow.flows.items()}
        self.setters = {scope: _setters(each) for scope, each in flow.flows.items()}
        self._parts = {scope: _parts_by_name(each, self.setters[scope]) for scope, each in flow.flows.items()}
        self._tests: dict[tuple[str, str, str, str], Test] = {}
        self._rulings_left = MOST_RULINGS
        self.reads: dict[str, list[Read]] = {}
        for scope, each in flow.flows.items():
            self._register(scope, each)
        self.size = 0
        for slot in self.all.values():
            self._lay_out(slot)

    def of(self, scope: str, name: str) -> Slot:
        """What a rule's field reads."""
        scope, name = self._home(scope, name)
        if not (slot := self.all.get((scope, name))):
            root = self._root(scope, name)
            slot = self.all[scope, name] = Slot(
                self.flow.flows[scope], scope, name, self._origin(scope, name)
            )
            if root and root != name:
                slot.root = self.of(scope, root)
                slot.root.keys.append(slot)
        return slot

    def in_text(self, scope: str, name: str) -> Slot:
        """What `{name}` reads."""
        return self.of(scope, SENT + name if self._origin(scope, name) == "unknown" else name)

    def get(self, scope: str, name: str) -> Slot | None:
        return self.all.get(self._home(scope, name))

    def has_stand_in(self, scope: str, name: str) -> bool:
        """Whether `{name}` reads a default or the call's data when the flow hasn't set it."""
        flow = self.flow.flows[scope]
        own, step = flow.variables.get(name), flow.held_by[1] if flow.held_by else None
        roots = (name, name.partition(".")[0])
        return bool(
            (own and (own.required or own.default is not None))
            or any(SENT + each in flow.variables or (step and each in step.inputs) for each in roots)
        )

    def answers(self, slot: Slot, asked: Field) -> int:
        """The samples that this field would take."""
        if asked.source or any(names_in(asked.choices)):
            return slot.where(isinstance(sample, str) and sample for sample in slot.samples)
        is_fixed = not any(names_in([asked.min, asked.max]))
        scope = Scope(slot.flow, {})
        found = slot.where(
            _same(asked.accept(sample), sample) and not (is_fixed and broken(asked, sample, scope))
            for sample in slot.samples
        )
        return found or slot.present

    def test(self, scope: str, rule: Rule) -> Test:
        key = scope, rule.field, rule.op, repr(rule.value)
        if key not in self._tests:
            self._tests[key] = self._test(scope, rule)
        return self._tests[key]

    def _test(self, scope: str, rule: Rule) -> Test:
        flow, slot = self.flow.flows[scope], self.of(scope, rule.field)
        named = [] if rule.op in NEEDS_NO_VALUE else list(dict.fromkeys(names_in(rule.value)))
        named = [name for name in named if name != rule.field]
        others = tuple(self.in_text(scope, name) for name in named if not self.has_stand_in(scope, name))
        # The first of each, then the second, and so on.
        theirs = [self.in_text(scope, name).samples for name in named]
        settings = [dict(zip(named, row, strict=True)) for row in zip(*theirs, strict=False)][:6] or [{}]
        self._rulings_left -= len(settings) * len(slot.samples)
        judged = slot.samples if self._rulings_left > 0 else []
        rulings = [
            {judge(rule, Scope(flow, each | {rule.field: value})).holds for each in settings}
            for value in (None, *judged)
        ]
        fails, holds = (
            (slot.missing if way in rulings[0] else 0)
            | (slot.where(way in ruling for ruling in rulings[1:]) if judged else slot.present)
            for way in (False, True)
        )
        if judged and not named and self._is_exact(slot, rule):
            may = fails, holds
        elif named and has_default(flow, rule.field):
            may = slot.every, slot.every
        else:
            may = fails | slot.present, holds | slot.present
        is_chosen = any(each.source or any(names_in(each.choices)) for each in slot.fields)
        if is_blind := rule.op == "regex" and not holds & slot.present and may[1] != holds:
            holds |= slot.present  # No sample was found that fits it.
        is_sure = bool(judged) and not (named or is_blind or (is_chosen and rule.op not in NEEDS_NO_VALUE))
        return Test(rule, slot, may, (fails, holds), others, is_sure)

    def _is_exact(self, slot: Slot, rule: Rule) -> bool:
        """Whether every value that the name can hold goes the way of one of its samples."""
        if rule.op in ("exists", "not_exists"):
            return True
        if not slot.is_whole or len(slot.kinds) > 1:
            return False
        if slot.fields and all(each.answers and not any(names_in(each.choices)) for each in slot.fields):
            return True
        if slot.fields and (kind := slot.kinds[0]) in ("date", "time") and rule.op in ORDERINGS:
            # An answer is a whole day or minute, and those on each side of the rule's are samples.
            edge = samples.as_kind(rule.value, kind, slot.flow.languages[0])
            return slot.fields[0].accept(edge) is not None
        if slot.kinds[0] not in (None, "text", "number", "money", "yes_no"):
            return False
        is_a_number = as_number(rule.value, slot.flow.languages[0]) is not None and slot.kinds[0] != "text"
        return rule.op in (*EQUALITIES, "not_empty") or (rule.op in ORDERINGS and is_a_number)

    def _register(self, scope: str, flow: Flow) -> None:
        for name in sorted(self._own[scope]):
            self.of(scope, name)
        for step in flow.steps:
            self.reads[step.id] = list(dict.fromkeys(reads(flow, step)))
            for name, use in self.reads[step.id]:
                self.of(scope, name) if use == "sum" else self.in_text(scope, name)
                if self.has_stand_in(scope, name) and self._origin(scope, name) in ("own", "key"):
                    self.of(scope, SENT + name)
            for name in (name for each in step.expressions.values() for name in each.reads):
                self.of(scope, name)
            for asked in step.fields:
                self.of(scope, asked.name).fields.append(asked)
        for _, path in flow.all_paths():
            if holder(path.to) != scope:
                continue
            for asked in path.collect if isinstance(path, AiPath) else ():
                self.of(scope, asked.name).fields.append(asked)
            for rule in path.rules if isinstance(path, RulePath) else ():
                slot = self.of(scope, rule.field)
                slot.rules.append(rule)
                for other in (self.in_text(scope, name) for name in names_in(rule.value)):
                    slot.others.append(other)
                    other.others.append(slot)
        required = (name for name, variable in flow.variables.items() if variable.required)
        for name in required:
            self.of(scope, SENT + name.removeprefix(SENT))
        for name in names_in(flow.welcome):
            self.in_text(scope, name)

    def _lay_out(self, slot: Slot) -> None:
        kinds = slot.kinds
        if kinds == [None]:
            kinds = [next((kind for other in slot.others for kind in other.kinds if kind), None)]
        found = [*KEPT_SAMPLES.get(slot.name, ()), *(s for f in slot.fields for s in samples.for_field(f))]
        if slot.origin == "own" and not slot.fields:
            found += _set_by(self.setters[slot.scope].get(slot.name, []), slot.name)
        if slot.name == "_last_event":
            found += slot.flow.events
        if slot.name == "_result":
            found += [step.returns for step in self.flow.by_id.values() if step.returns]
        if not slot.fields and slot.name not in KEPT_SAMPLES:
            found += samples.ORDINARY[kinds[0]][: None if slot.rules or slot.others else 1]
        found += samples.for_rules(slot.rules, kinds, slot.flow.languages[0])
        if slot.name in ("_message", "_result", "_last_event"):
            found = [as_text(each) for each in found if each != []]
        unique = list({repr(each): each for each in found if each is not None}.values())
        slot.samples, slot.is_whole = unique[:MOST_SAMPLES], len(unique) <= MOST_SAMPLES
        slot.unset, slot.lost = 1 << self.size, 2 << self.size
        slot.missing, slot.present = slot.unset | slot.lost, slot.where(True for _ in slot.samples)
        slot.every = slot.missing | slot.present
        self.size += 2 + len(slot.samples)

    def _home(self, scope: str, name: str) -> tuple[str, str]:
        """A part's value and its name outside the part are one slot, as are an input and its source."""
        root, _, rest = name.partition(".")
        if name in WISHES:
            return "", name
        if rest and (inner := self._parts[scope].get(root)) and self._root(inner, rest):
            return self._home(inner, rest)
        if root + "." == SENT and (held_by := self.flow.flows[scope].held_by):
            given, outer = held_by[1].inputs.get(rest), holder(scope)
            whole = VARIABLE.fullmatch(given) if isinstance(given, str) else None
            if whole and not self.has_stand_in(outer, whole[1].removeprefix(SENT)):
                is_data = self._origin(outer, whole[1]) == "unknown"
                return self._home(outer, SENT + whole[1] if is_data else whole[1])
        return scope, name

    def _root(self, scope: str, name: str) -> str:
        while name and name not in self._own[scope]:
            name = name.rpartition(".")[0]
        return name

    def _origin(self, scope: str, name: str) -> Origin:
        if root := self._root(scope, name):
            return "own" if root == name else "key"
        first = name.partition(".")[0]
        if first in (*KEPT_NAMES, "call", "workspace") or name.removeprefix(SENT) in CLOCK_NAMES:
            return "kept"
        return "sent" if first + "." == SENT else "unknown"


def constant(expression: Expression) -> list[Any]:
    """The value of an expression that is nothing else, or no value."""
    if expression.size != 1 or not expression.constants:
        return []
    [value] = expression.constants.values()
    return [value if isinstance(value, str | bool) else samples.as_kind(str(value), "number", "en")]


def digits_for(step: Step) -> str:
    return ("1234567890" * 20)[: step.digit_counts[0]]


def _setters(flow: Flow) -> dict[str, list[Step]]:
    found: dict[str, list[Step]] = {}
    for step in flow.steps:
        for name in step.stores:
            found.setdefault(name, []).append(step)
    return found


def _set_by(steps: list[Step], name: str) -> list[Any]:
    found: list[Any] = []
    for step in steps:
        if step.digit_counts:
            found.append(digits_for(step))
        elif name in step.expressions:
            found += constant(step.expressions[name])
    return found


def _parts_by_name(flow: Flow, setters: dict[str, list[Step]]) -> dict[str, str]:
    """The part steps that alone set their `save_as`."""
    collected = {each.name for _, each in flow.fields()}
    return {
        name: steps[0].id
        for name, steps in setters.items()
        if len(steps) == 1 and isinstance(steps[0], PartStep) and name not in collected
    }


def has_default(flow: Flow, name: str) -> bool:
    return name in flow.variables and flow.variables[name].default is not None


def _same(one: Any, other: Any) -> bool:
    return bool(one == other) and isinstance(one, bool) == isinstance(other, bool)
