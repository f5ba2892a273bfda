"""Finding each part's flow and checking it, so that a flow and its parts become one document."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from flows.spec import limits
from flows.spec.check.finding import Finding, places
from flows.spec.check.report import CheckReport
from flows.spec.flow import Flow, PartSource
from flows.spec.names import SENT
from flows.spec.part_copies import Copy, Document, Finder, NoCopy, is_in_place
from flows.spec.steps import PartStep

DEEPEST = 3
MOST_COPIES = 100
MOST_STEPS = 5 * limits.STEPS
LONGEST_ID = 128  # a timeline's column


@dataclass(frozen=True)
class Search:
    """Where a flow stands among the parts that hold it."""

    find: Finder | None
    slugs: tuple[str, ...] = ()
    depth: int = 0
    found: list[str] = field(default_factory=list)  # shared by the whole search


@dataclass
class Frozen:
    parts: Document = field(default_factory=dict)
    errors: list[Finding] = field(default_factory=list)
    warnings: list[Finding] = field(default_factory=list)


def freeze(
    flow: Flow, document: Document, search: Search, check: Callable[[Any, Search], CheckReport]
) -> Frozen:
    frozen = Frozen()
    if flow.slug and flow.slug not in search.slugs:
        search = replace(search, slugs=(*search.slugs, flow.slug))
    for name, source in flow.parts.items():
        step = next((s.id for s in flow.steps if isinstance(s, PartStep) and s.part == name), None)
        try:
            copy = _copy_of(source, search)
        except NoCopy as why:
            frozen.errors.append(Finding(step, f'The part "{name}" {why}'))
            continue
        slugs = (*search.slugs, *filter(None, [source.agent]))
        find = None if copy.version else search.find
        whole = copy.flow if source.agent else {"format": 1, "name": name} | copy.flow
        report = check(whole, replace(search, find=find, slugs=slugs, depth=search.depth + 1))
        frozen.errors += (_inside(found, name, step) for found in report.errors)
        if not source.agent:  # Another agent's warnings are shown on that agent.
            frozen.warnings += (_inside(found, name, step) for found in report.warnings)
        if not step:
            frozen.warnings.append(Finding(None, f'No step runs the part "{name}". Add one, or remove it.'))
        named = {key: value for key, value in (("agent", source.agent), ("version", copy.version)) if value}
        in_place = is_in_place(document["parts"][name])
        frozen.parts[name] = report.frozen if in_place else named | {"flow": report.frozen}
    return frozen


def _copy_of(source: PartSource, search: Search) -> Copy:
    if source.agent in search.slugs:
        circle = " → ".join((*search.slugs[search.slugs.index(source.agent) :], source.agent))
        raise NoCopy(f"leads round in a circle: {circle}. A part can't hold itself.")
    if search.depth >= DEEPEST:
        raise NoCopy(f"is nested more than {DEEPEST} deep. Move its steps into the flow that holds it.")
    search.found.append(source.agent or "")
    if len(search.found) > MOST_COPIES:
        raise NoCopy(f"is one too many: a flow can hold {MOST_COPIES} parts, with those inside them.")
    if source.agent and search.find:
        try:
            return search.find(source.agent)
        except NoCopy:
            if not source.flow:
                raise
    if source.flow:
        return Copy(source.flow, source.version)
    if source.agent:
        raise NoCopy(f'names the agent "{source.agent}", which can\'t be looked up here. Write it in place.')
    raise NoCopy('is empty. Give it an "agent", by its slug, or write a whole flow in its place.')


def _inside(found: Finding, name: str, step: str | None) -> Finding:
    if not step:
        return Finding(None, f'In the part "{name}": {found}')
    place = f"{step}.{found.step}" if found.step else step
    return Finding(place, f'In the part "{name}": {found.message}')


def size_errors(flow: Flow, document: Document) -> Iterator[Finding]:
    """Before the parts are laid out, since each step that runs one takes a copy of all its steps."""
    if _step_count(flow) > MOST_STEPS:
        yield Finding(None, f"With its parts, the flow has more than {MOST_STEPS:,} steps. Run fewer parts.")
    elif limits.weight(document) > 2 * limits.FLOW_BYTES:
        yield Finding(None, f"With its parts, the flow is larger than {limits.size(2 * limits.FLOW_BYTES)}.")


def _step_count(flow: Flow) -> int:
    sizes = {name: _step_count(source.parsed) for name, source in flow.parts.items() if source.parsed}
    return sum(1 + sizes.get(step.part, 0) if isinstance(step, PartStep) else 1 for step in flow.steps)


def part_errors(flow: Flow) -> Iterator[Finding]:
    for step in flow.steps:
        if isinstance(step, PartStep):
            yield from (Finding(step.id, message) for message in _step_errors(flow, step))
    own = {step.id for step in flow.steps}
    inner = flow.by_id.keys() - own
    for place in (place for group in places(flow) for place in group if place.path.to in inner):
        yield place.says("leads to a step inside a part. Lead to the part's own step instead.")
    named: list[tuple[str | None, str | None]] = [
        (None, to) for to in (flow.start, *flow.on_request.values())
    ]
    named += [(step.id, read) for step in flow.steps for read in step.reads_back]
    for step_id, name in named:
        if name in inner:
            yield Finding(step_id, f'"{name}" is inside a part, so only that part can name it.')
    if long := next((name for name in flow.by_id if len(name) > LONGEST_ID and name in inner), None):
        yield Finding(long, f"This name is longer than {LONGEST_ID} characters. Shorten the ids in it.")


def _step_errors(flow: Flow, step: PartStep) -> Iterator[str]:
    if step.part not in flow.parts:
        yield f'There is no part called "{step.part}". Add it to "parts", or choose another.'
    elif part := flow.parts[step.part].parsed:
        for name, variable in part.variables.items():
            sent = name.removeprefix(SENT)
            if variable.required and sent not in step.inputs and sent.partition(".")[0] not in step.inputs:
                yield f'The part "{step.part}" requires {sent}. Add it to "inputs".'


def part_warnings(flow: Flow) -> Iterator[Finding]:
    for step in flow.steps:
        part = flow.parts[step.part].parsed if isinstance(step, PartStep) else None
        if part and (silent := [language for language in flow.languages if language not in part.languages]):
            yield Finding(
                step.id, f"Its part doesn't speak {', '.join(silent)}, so another language would play."
            )
