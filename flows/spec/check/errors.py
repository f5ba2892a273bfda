"""What stops a well-formed flow from being saved."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter

from flows.spec.check.answers import answer_errors
from flows.spec.check.fallbacks import fallback_errors
from flows.spec.check.finding import Finding, Place, places
from flows.spec.check.parts import part_errors
from flows.spec.check.schedules import schedule_errors
from flows.spec.check.tools import TOOL_NAME, tool_errors
from flows.spec.check.variables import default_faults
from flows.spec.code_shape import pattern_fault
from flows.spec.fields import Field, is_reserved
from flows.spec.flow import Flow
from flows.spec.graph import beyond, exits
from flows.spec.identifiers import is_region
from flows.spec.names import VARIABLE
from flows.spec.path_names import RESERVED_TOOL_NAMES
from flows.spec.paths import AiPath, AlwaysPath, EventPath, RulePath
from flows.spec.patterns import compile_pattern
from flows.spec.rules import NEEDS_NO_VALUE
from flows.spec.steps import BranchStep, Step
from flows.spec.value_types import as_text
from flows.spec.values import find_zone

STEP_ID = re.compile(r"[A-Za-z_][A-Za-z0-9_]{0,47}")
PATH_ID = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.:-]{0,127}")


def find_errors(flow: Flow) -> Iterator[Finding]:
    yield from (Finding(None, message) for message in _flow_errors(flow))
    yield from (Finding(None, message) for message in tool_errors(flow))
    yield from (
        Finding(None, f'In "after_call": {told}') for told in _field_errors(flow, flow.after_call.fields)
    )
    for name in (field.name for field in flow.after_call.fields if field.private):
        yield Finding(None, f'In "after_call": "{name}" is read after the call, so it can\'t be private.')
    for field in flow.after_call.fields:
        for key in (key for key in ("min", "max", "choices_from") if getattr(field, key) not in (None, "")):
            told = f'"{field.name}" is read after the call, so it can\'t have "{key}". Remove it.'
            yield Finding(None, f'In "after_call": {told}')
    for step_id in _repeated(step.id for step in flow.steps):
        yield Finding(step_id, f'More than one step has the id "{step_id}". Rename all but one.')
    for step in flow.steps:
        yield from (Finding(step.id, message) for message in _step_errors(flow, step))
    shared, *own = places(flow)
    for group in (shared, *own):
        for place in group:
            yield from map(place.says, _path_errors(flow, place))
        yield from _repeated_names(group, [] if group is shared else shared)
    yield from part_errors(flow)
    yield from fallback_errors(flow)
    yield from _circle(flow)


def _repeated(names: Iterable[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]


def _flow_errors(flow: Flow) -> Iterator[str]:
    if not flow.name.strip():
        yield '"name" is blank. Give the flow a name.'
    if flow.start is not None and flow.start not in flow.by_id:
        yield f'"start" names "{flow.start}", which isn\'t a step. Choose the first step.'
    for request, target in flow.on_request.items():
        if target not in flow.by_id:
            yield f'"on_request.{request}" names "{target}", which isn\'t a step. Choose one that exists.'
    if step := next((step for step in beyond(flow, flow.on_request.get("opt_out")) if step.listens), None):
        yield (
            f'"on_request.opt_out" leads to "{step.id}", which listens. Someone who has opted out '
            "is asked nothing more, so lead only to steps such as an action and an end."
        )
    for language in _repeated(flow.languages):
        yield f'"languages" lists {language} twice. Remove one.'
    if flow.settings.timezone and not find_zone(flow.settings.timezone):
        yield f'"settings.timezone" is "{flow.settings.timezone}". Use a zone\'s name, such as Asia/Kolkata.'
    if flow.settings.region and not is_region(flow.settings.region):
        yield f'"settings.region" is "{flow.settings.region}". Use a country\'s two letters, such as GB.'
    yield from default_faults(flow, ordered=True)
    yield from schedule_errors(flow)
    for section, change in flow.sop.items():
        if (change.add is None) == (change.replace is None):
            yield f'"sop.{section}" needs either "add" or "replace".'


def _step_errors(flow: Flow, step: Step) -> Iterator[str]:
    if not STEP_ID.fullmatch(step.id):
        yield f'"{step.id}" can\'t be an id. Use up to 48 letters, digits and _, not starting with a digit.'
    yield from _field_errors(flow, step.fields)
    if step.tool_name:
        yield from _use_errors(flow, step, step.tool_name)
    for name in step.stores.keys() - {field.name for field in step.fields}:
        yield from _name_errors(name)
    if step.question and not flow.wording(step.own_words, flow.languages[0]).strip():
        yield '"line" is empty. Write the question.'
    for read in step.reads_back:
        if read not in flow.by_id or not flow.by_id[read].question:
            yield f'"reads" names "{read}", which isn\'t an ask step. List only ask steps.'
    yield from step.faults()
    if step is flow.steps[-1] and step.falls_through and not isinstance(step, BranchStep):
        yield "The call could fall off the end here. Add an end step after it, or an always path."


def _use_errors(flow: Flow, step: Step, name: str) -> Iterator[str]:
    tool = flow.tools_by_name.get(name)
    if tool is None:
        yield f'There is no tool called "{name}". Add it to "tools", or choose another.'
    elif not tool.runs_on(step.id):
        yield f'The tool "{name}" is limited to other steps. Add this one to its "steps".'


def _field_errors(flow: Flow, fields: tuple[Field, ...]) -> Iterator[str]:
    for name in _repeated(field.name for field in fields):
        yield f'The field "{name}" is listed twice. Remove one.'
    for field in fields:
        yield from _name_errors(field.name)
        yield from (f'The field "{field.name}" {fault}' for fault in answer_errors(field, flow.languages[0]))
        if field.type == "choice" and not (field.options or field.choices_from):
            yield f'The field "{field.name}" is a choice with no "choices". List them.'
        if field.choices and not field.is_choice:
            yield f'The field "{field.name}" is a {field.type}, so it can\'t have "choices". Remove them.'
        if field.pattern and field.type != "code":
            yield f'The field "{field.name}" has a "pattern", but only a code can. Change its type.'
        elif field.pattern and (fault := pattern_fault(field.pattern)):
            yield f'The field "{field.name}" has a "pattern" that {fault}.'


def _name_errors(name: str) -> Iterator[str]:
    # Flows from before that name was reserved use it, so it gets a warning.
    if is_reserved(name) and name.partition(".")[0] != "workspace":
        yield f'The name "{name}" is reserved. Choose another, which doesn\'t start with _.'


def _path_errors(flow: Flow, place: Place) -> Iterator[str]:
    path = place.path
    if path.to not in flow.by_id:
        yield f'leads to "{path.to}", which isn\'t a step. Choose one that exists.'
    if path.id and not PATH_ID.fullmatch(path.id):
        yield "has an ill-formed id. Use up to 128 letters, digits, _ and -."
    if isinstance(path, AiPath | RulePath) and path.urgent and place.step is not None:
        yield "can't be urgent: only a global path can. Move it to the global paths."
    match path:
        case AiPath():
            yield from _ai_errors(flow, path)
        case RulePath():
            yield from _rule_errors(path)
        case AlwaysPath() if place.step is None:
            yield "can't be an always path. Make it a rule, ai or event path."
        case EventPath() if isinstance(flow.by_id.get(place.step or ""), BranchStep):
            yield "waits for an event, but a call never rests on a branch. Move it to a step that listens."


def _ai_errors(flow: Flow, path: AiPath) -> Iterator[str]:
    if not (path.condition.strip() or path.tool_description.strip()):
        yield "has no condition. Say what the caller has said or done when it should be taken."
    if path.tool_name and not TOOL_NAME.fullmatch(path.tool_name):
        yield f'has the tool name "{path.tool_name}". Use up to 64 letters, digits, _ and -.'
    if path.tool_name in RESERVED_TOOL_NAMES or path.tool_name in flow.tools_by_name:
        yield f'has the tool name "{path.tool_name}", which is reserved or names a tool. Choose another.'
    yield from (f"has a faulty field. {message}" for message in _field_errors(flow, path.collect))


def _rule_errors(path: RulePath) -> Iterator[str]:
    if not path.rules:
        yield "has no rules. Add one, or make it an always path."
    for rule in path.rules:
        if rule.value is None and rule.op not in NEEDS_NO_VALUE:
            yield f'has a rule on {rule.field} with no value. "{rule.op}" needs one.'
        elif rule.op == "regex":
            fault = compile_pattern(VARIABLE.sub("x", as_text(rule.value)))
            if isinstance(fault, str):
                yield f"has a bad regex ({fault}). Mend it; look-arounds and back-references can't be used."


def _repeated_names(group: list[Place], shared: list[Place]) -> Iterator[Finding]:
    for key, label in (("id", "id"), ("tool_name", "tool name")):
        seen = {getattr(place.path, key, "") for place in shared}
        for place in group:
            name = getattr(place.path, key, "")
            if name and name in seen:
                yield place.says(f'shares the {label} "{name}" with another path. Give each its own.')
            seen.add(name)


def _circle(flow: Flow) -> Iterator[Finding]:
    passing = {step.id: exits(flow, step) for step in flow.by_id.values() if step.passes}
    try:
        TopologicalSorter(passing).prepare()
    except CycleError as error:
        circle = error.args[1][::-1]
        yield Finding(
            circle[0],
            f"These steps lead round in a circle and never listen: {' → '.join(circle)}. "
            "Break it, or put a step that listens in it.",
        )
