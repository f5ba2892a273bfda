"""Turning the visits that led somewhere into a route, in words and as cues."""

from flows.spec.check.routes.route import Cue, Does, Hop, Options, Route
from flows.spec.check.routes.slots import Slot
from flows.spec.check.routes.walks import Visit
from flows.spec.check.routes.ways import Move, Ways
from flows.spec.paths import AiPath, EventPath
from flows.spec.steps import Step

MOST_WORDS = 9  # steps and happenings in a message
WORDS: dict[Does, str] = {
    "gives_up": "the caller doesn't know",
    "corrects": "the caller says that it is wrong",
    "is_silent": "the caller says nothing",
    "has_no_choices": "there is nothing to choose from",
    "fails": "{step} fails",
    "part_fails": "{step} fails",
    "cannot_work_out": "{step} fails",
    "transfer_fails": "nobody takes the call",
    "person": "the caller asks for a person",
    "not_now": "the caller can't talk now",
    "opt_out": "the caller asks for no more calls",
}
# Names that a played route gives a value to. The engine's others come as they will.
STEERED = ("_result", "_message", "_step_turns", "_silence_repeats", "_last_event", "_status")


def title(step: Step) -> str:
    return step.title.strip() or step.id


def route_to(
    ways: Ways, visit: Visit, *, world: int = 0, last: Move | None = None, cause: Slot | None = None
) -> Route:
    """`world` narrows the visit's own. With `last`, the route goes on by that move."""
    if last and last.to:
        visit = Visit(last.to, last.world, None, visit, last)
    narrow, end = world or visit.world, visit.node.step
    hops, cues, is_sure, since = [Hop(end)], [], True, 0
    slots = ways.slots.all.values()
    while visit.came_from and (move := visit.move):
        before, step = visit.came_from, ways.flow.by_id[visit.came_from.node.step]
        touched = move.change.clear | move.change.put
        stored = [slot for slot in slots if touched & slot.every] if touched else []
        options = {slot.name: slot.values_in(narrow & (move.change.put | slot.missing)) for slot in stored}
        cues.append(
            Cue(step.id, move.outcome.does, visit.node.step, move.path.id if move.path else None, options)
        )
        is_sure = is_sure and _is_sure(ways, step, move)
        if step.id != visit.node.step or move.path:
            hops.append(_hop(ways, step, move, options))
            if cause and not since and move.change.put & cause.lost:
                since = len(hops)
        for slot in stored:
            # What was stored here owes nothing to the steps before, unless it may have been left as it was.
            if move.change.clear & slot.every or narrow & move.change.put & slot.present:
                narrow = narrow & ~slot.every | before.world & slot.every
        visit = before
    data = {s.name: s.values_in(narrow) for s in slots if not s.scope and s.origin in ("sent", "kept")}
    hops.reverse()
    return Route(tuple(hops), _in_words(ways, hops, since), tuple(reversed(cues)), data, is_sure)


def _is_sure(ways: Ways, step: Step, move: Move) -> bool:
    shared = ways.shared[step.id.rpartition(".")[0]].rules if move.outcome.turn else []
    tests = (test for path in (*shared, *ways.own[step.id].rules) for test in ways.tests(path))
    return move.outcome.is_sure and all(
        test.is_sure and (test.slot.origin != "kept" or test.slot.name in STEERED) for test in tests
    )


def _hop(ways: Ways, step: Step, move: Move, options: Options) -> Hop:
    path, words = move.path, WORDS.get(move.outcome.does, "").format(step=title(step))
    if isinstance(path, EventPath):
        words = f"the event {path.event} comes"
    elif isinstance(path, AiPath) and not words:
        told = " ".join((path.label or path.condition or path.tool_description).split()).rstrip(".")
        words = f"“{told if len(told) <= 48 else told[:47].rstrip() + '…'}”"
    elif move.outcome.does == "answers" and step.question and step.question.answers:
        left = options[step.question.name]
        if len(left) == 1:
            words = f"the caller says {({True: 'yes', False: 'no'}).get(left[0], left[0])}"
    if not path:
        return Hop(step.id, words=words)
    is_global = not any(each is path for each in step.paths)
    among = ways.flow.at(path.to).global_paths if is_global else step.paths
    index = next((at for at, each in enumerate(among) if each is path), None)
    return Hop(step.id, path.id, index, is_global, words)


def _in_words(ways: Ways, hops: list[Hop], since: int) -> str:
    """From where the value was lost, if it was."""
    told: list[str] = []
    for hop in hops[-since:]:
        name = title(ways.flow.by_id[hop.step])
        is_named = hop.words.startswith(f"{name} ") or (since and hop.words and not told)
        told += filter(None, ("" if is_named else name, hop.words))
    return " → ".join(told if len(told) <= MOST_WORDS else [*told[:3], "…", *told[4 - MOST_WORDS :]])
