"""Rules that can never hold, and those that always do."""

from collections.abc import Iterable, Iterator

from flows.spec.check.finding import Place
from flows.spec.check.routes.outcomes import Node
from flows.spec.check.routes.slots import Test
from flows.spec.check.routes.walks import Flood
from flows.spec.paths import RulePath
from flows.spec.rules import NEEDS_NO_VALUE, WORDING
from flows.spec.value_types import as_text


def rule_findings(flood: Flood, places: Iterable[Place]) -> Iterator[tuple[Place, str]]:
    nodes: dict[str | None, list[Node]] = {}
    for node in flood.arriving:
        nodes.setdefault(node.step, []).append(node)
    worlds: dict[str | None, int] = {None: flood.anywhere[""]}
    for place in places:
        if not isinstance(path := place.path, RulePath):
            continue
        if place.step not in worlds:
            worlds[place.step] = _when_judged(flood, nodes.get(place.step, []))
        if not (world := worlds[place.step]):
            continue
        tests = flood.ways.tests(path)
        # A part is sent other inputs by other flows.
        if any(
            t.slot.origin == "unknown" or ("." in (place.step or "") and "recipient_data" in t.rule.field)
            for t in tests
        ):
            continue
        if never := next((test for test in tests if not world & test.may[True]), None):
            if not _is_a_safeguard(flood, place, never):
                yield (
                    place,
                    f"has a rule that can never hold: {_why_not(never, world)}. Change it, or delete it.",
                )
        elif path.match == "all" and not _can_all(tests, world, True):
            yield place, "can never be taken: its rules can't all hold at once. Change one, or match any."
        elif place.step and not _can_fail(path, tests, world) and _hides_something(flood, place):
            told = (
                " or ".join(map(_in_words, tests))
                if path.match == "any"
                else " and ".join(map(_in_words, tests))
            )
            yield place, f"always holds: {told} on every route here, so nothing after it is taken. Change it."


def _when_judged(flood: Flood, nodes: list[Node]) -> int:
    found = 0
    for node in nodes:
        for outcome in flood.ways.outcomes.at(node):
            found |= outcome.change.on(flood.while_on(node)) if outcome.own != "none" else 0
    return found


def _can_all(tests: list[Test], world: int, holds: bool) -> bool:
    for test in tests:
        if not (left := world & test.may[holds]):
            return False
        world = world & ~test.slot.every | left
    return True


def _can_fail(path: RulePath, tests: list[Test], world: int) -> bool:
    if path.match == "any":
        return _can_all(tests, world, False)
    return any(world & test.may[False] for test in tests)


def _is_a_safeguard(flood: Flood, place: Place, test: Test) -> bool:
    """A `set` step can fail on its size alone."""
    return (
        test.slot.name == "_result" and bool(place.step) and flood.flow.by_id[place.step or ""].kind == "set"
    )


def _hides_something(flood: Flood, place: Place) -> bool:
    """The last of several rules that cover every case does no harm, unless it was meant to sort calls."""
    step = flood.flow.by_id[place.step or ""]
    onward = [flood.flow.following.get(step.id)] if step.falls_through else []
    return not step.hands_over and any(to != place.path.to for to in (*(p.to for p in step.paths), *onward))


def _in_words(test: Test) -> str:
    rule = test.rule
    value = "" if rule.op in NEEDS_NO_VALUE else f" {as_text(rule.value)[:60]}"
    return f"{rule.field} {WORDING[rule.op][1]}{value}"


def _why_not(test: Test, world: int) -> str:
    slot = test.slot
    if not world & slot.present:
        return f"{test.rule.field} has no value on any route here"
    told = f"on no route here is it so that {_in_words(test)}"
    if slot.fields and all(field.answers for field in slot.fields) and test.rule.op not in NEEDS_NO_VALUE:
        held = [as_text(value) for value in slot.values_in(world & slot.present)]
        return f"{told}. It can be {', '.join(held[:8])}{', …' * (len(held) > 8)}"
    return told
