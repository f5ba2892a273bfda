"""What is probably a mistake in a flow that can run."""

import re
from collections.abc import Iterator

from flows.languages.text import words_in
from flows.spec.base import Spoken
from flows.spec.check.actions import action_warnings
from flows.spec.check.cards import card_warnings
from flows.spec.check.check_lines import check_line_warnings
from flows.spec.check.fallbacks import fallback_warnings
from flows.spec.check.finding import Finding, Place, places
from flows.spec.check.messages import message_warnings
from flows.spec.check.numbers import extension_warnings, number_warnings
from flows.spec.check.overlap import Overlaps
from flows.spec.check.questions import question_warnings
from flows.spec.check.routes.wording import title
from flows.spec.check.schedules import unknown_schedules
from flows.spec.check.spelling import spelling_warnings
from flows.spec.check.titles import contrary_rule_warnings, contrary_step_warnings
from flows.spec.check.variables import default_faults, rule_value_warnings
from flows.spec.flow import Flow, in_order
from flows.spec.graph import exits, reachable
from flows.spec.names import names_in
from flows.spec.paths import AiPath, AlwaysPath, EventPath, RulePath
from flows.spec.rules import judge
from flows.spec.settings import VoicemailLine
from flows.spec.steps import ReplyStep, SayStep, SendStep, Step
from flows.spec.values import CLOCK_NAMES, KEPT_NAMES, Scope
from flows.spec.workspace_values import is_shadowed


def find_warnings(flow: Flow) -> Iterator[Finding]:
    yield from (Finding(None, message) for message in _flow_warnings(flow))
    if (
        flow.opening == "speak"
        and flow.has_questions
        and not isinstance(flow.by_id[flow.opening_step], SayStep)
    ):
        yield Finding(flow.first, "A guided call should open by saying who calls. Start with a say step.")
    reached = reachable(flow, [flow.first], corrections=True)
    led_from = _behind_cut_off_steps(flow, reached)
    for step in flow.steps:
        if step.id in led_from:
            before = title(led_from[step.id])
            yield Finding(step.id, f"No call gets here, since none gets to {before}. Mend that first.")
        elif step.id not in reached:
            yield Finding(step.id, "Nothing leads to this step. Add a path to it, or delete it.")
        yield from (Finding(step.id, message) for message in _step_warnings(flow, step))
    for step_id, field in flow.fields():
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", field.name):
            yield Finding(step_id, f'"{field.name}" is hard to use in text. Use letters, digits and _.')
    yield from card_warnings(flow)
    yield from fallback_warnings(flow)
    yield from spelling_warnings(flow)
    yield from check_line_warnings(flow)
    yield from question_warnings(flow)
    yield from action_warnings(flow)
    known, overlaps = _known_names(flow), Overlaps(flow)
    for step in flow.steps:
        yield from (Finding(step.id, message) for message in _read_warnings(flow, step, known))
    for group in places(flow):
        yield from _order_warnings(overlaps, group)
        for place in group:
            yield from map(place.says, _path_warnings(flow, place, known))


def _behind_cut_off_steps(flow: Flow, reached: set[str]) -> dict[str, Step]:
    """For each step that has a way in and still gets no call, the step before it that has none."""
    cut_off = [step for step in flow.steps if step.id not in reached]
    led_to = {to for step in cut_off for to in exits(flow, step) if to != step.id}
    behind: dict[str, Step] = {}
    for first in (step for step in cut_off if step.id not in led_to):
        waiting = exits(flow, first)
        while waiting:
            step = flow.by_id.get(waiting.pop())
            if step and step is not first and step.id not in reached and step.id not in behind:
                behind[step.id] = first
                waiting += exits(flow, step)
    return behind


def _flow_warnings(flow: Flow) -> Iterator[str]:
    for name in dict.fromkeys(names_in(flow.welcome)):
        bare = name.removeprefix("recipient_data.")
        declared = [flow.variables[n] for n in (name, f"recipient_data.{bare}") if n in flow.variables]
        always_there = (
            bare in CLOCK_NAMES
            or name in KEPT_NAMES
            or name.startswith(("call.", "workspace.", "_schedule."))
        )
        if not always_there and not any(v.required or v.default is not None for v in declared):
            yield f'The welcome uses {{{name}}}, which has no default. Give it one in "variables".'
    if is_shadowed(flow):
        yield (
            'The name "workspace" is reserved. This flow has a value of that name, so it can\'t read '
            "{workspace.NAME}. Choose another."
        )
    yield from default_faults(flow, ordered=False)
    yield from number_warnings("settings.handover_number", flow.settings.handover_number)
    yield from _language_warnings(flow, "The handover brief", flow.settings.handover_brief)
    yield from _language_warnings(flow, "The welcome", flow.welcome)
    if isinstance(flow.settings.voicemail, VoicemailLine):
        yield from _language_warnings(flow, "The voicemail line", flow.settings.voicemail.line)
    for name, phrase in flow.phrases.items():
        yield from _language_warnings(flow, f"The phrase {name}", phrase)
    if flow.knowledge and not _can_use_knowledge(flow):
        yield (
            f'Nothing can use the knowledge base "{flow.knowledge[0]}": no AI reply reads it, and callers\' '
            'questions aren\'t answered. Add question to "requests".'
        )
    for request in flow.on_request:
        if request not in flow.allowed_requests:
            yield f'"on_request.{request}" is never used. Add {request} to "requests".'


def _language_warnings(flow: Flow, what: str, spoken: Spoken) -> Iterator[str]:
    if not (isinstance(spoken, dict) and spoken):
        return
    if missing := [language for language in flow.languages if not spoken.get(language)]:
        yield f"{what} is missing in {', '.join(missing)}, so another language would play. Add it."


def _step_warnings(flow: Flow, step: Step) -> Iterator[str]:
    yield from _language_warnings(flow, "The line", step.own_words)
    yield from contrary_step_warnings(step)
    for key in ("retry_line", "invalid_line"):
        yield from _language_warnings(flow, f'"{key}"', getattr(step, key, ""))
    has_own_model = step.decision_model.model_dump(exclude_none=True)
    if has_own_model and not in_order((*step.paths, *flow.global_paths), AiPath):
        yield 'Its "decision_model" is never used, since it has no ai path. Remove it, or add one.'
    if step.hands_over and not (getattr(step, "number", "") or flow.settings.handover_number):
        yield 'It has no "number" to transfer to, so a voice call would fail here. Add one.'
    yield from number_warnings("number", getattr(step, "number", ""))
    yield from extension_warnings(getattr(step, "extension", ""))
    for key in ("brief", "subject", "text"):
        yield from _language_warnings(flow, f"The {key}", getattr(step, key, ""))
    if isinstance(step, SendStep):
        yield from message_warnings(step)
    if step.ends_as and step.paths and step.id != flow.first:
        yield "It ends the call, so its paths are never taken. Remove them."
    if step.calls_tool and not _handles_error(flow, step):
        what = "tool" if step.tool_name else "message"
        yield (
            f'No path handles a failed {what}, so the call would end. Add a rule path for _result eq "error".'
        )
    if isinstance(step, SayStep) and not flow.wording(step.line, flow.languages[0]).strip():
        yield "It has nothing to say. Write its line, or delete the step."


def _can_use_knowledge(flow: Flow) -> bool:
    """An AI reply with none of its own does, and so does the answer to a caller's question."""
    for each in flow.flows.values():
        for step in each.steps:
            is_asked = step.listens and not step.by_model and "question" in each.allowed_requests
            if is_asked or (isinstance(step, ReplyStep) and not step.knowledge):
                return True
    return False


def _handles_error(flow: Flow, step: Step) -> bool:
    failed = Scope(flow, {"_result": "error"})
    rules = (rule for path in in_order(step.paths, RulePath) for rule in path.rules)
    return any(judge(rule, failed).holds for rule in rules)


def _known_names(flow: Flow) -> set[str] | None:
    """The first part of every name that something sets; None when an event could set any."""
    if any(isinstance(path, EventPath) for _, path in flow.all_paths()):
        return None
    names = {"recipient_data", "call", "workspace", "callback_at", "not_now_reason", *KEPT_NAMES}
    names |= {name for name, variable in flow.variables.items() if variable.default is not None}
    names |= {field.name for _, field in flow.fields()}
    names |= {name for step in flow.steps for name in step.stores}
    if any(step.by_model for step in flow.steps):
        names |= set(flow.tools_by_name)
    return {name.partition(".")[0] for name in names}


def _read_warnings(flow: Flow, step: Step, known: set[str] | None) -> Iterator[str]:
    yield from unknown_schedules(flow, names_in(step.own_words))
    for name, expression in step.expressions.items():
        yield from unknown_schedules(flow, expression.reads)
        for read in expression.reads if known is not None else ():
            if read.partition(".")[0] not in (known or ()):
                yield (
                    f'"values.{name}" reads {read}, which nothing sets. '
                    f"For call data, write recipient_data.{read}; for text, put it in quotes."
                )


def _path_warnings(flow: Flow, place: Place, known: set[str] | None) -> Iterator[str]:
    path = place.path
    if isinstance(path, AiPath) and path.tool_description and not path.tool_name:
        yield "has a tool description but no tool name. Give it a name that fits the description."
    if isinstance(path, RulePath):
        yield from rule_value_warnings(flow, path)
        yield from contrary_rule_warnings(flow, place.step, path)
        yield from (
            f"has a rule in which {slip}" for slip in unknown_schedules(flow, (r.field for r in path.rules))
        )
        for name in dict.fromkeys(rule.field for rule in path.rules):
            if known is not None and name.partition(".")[0] not in known:
                yield f"tests {name}, which nothing sets. For call data, write recipient_data.{name}."


def _order_warnings(overlaps: Overlaps, group: list[Place]) -> Iterator[Finding]:
    ranked = sorted(group, key=lambda place: place.path.order)
    always = [place for place in ranked if isinstance(place.path, AlwaysPath)]
    for place in always[1:]:
        tie = ", and their order is a tie" if place.path.order == always[0].path.order else ""
        yield place.says(f"is never taken: another always path comes first{tie}. Delete one.")
    conditions: dict[tuple[str, ...], str] = {}
    for place in ranked:
        if isinstance(ai := place.path, AiPath) and not ai.examples and not ai.collect:
            other = conditions.setdefault(tuple(words_in(ai.tool_description or ai.condition)), ai.to)
            if other != ai.to:
                yield place.says(f"has the same condition as the path to {other}. Say how they differ.")
    earlier: list[RulePath] = []
    for place in ranked:
        if not isinstance(path := place.path, RulePath):
            continue
        rivals = [other for other in earlier if other.urgent == path.urgent]
        if rivals and rivals[-1].order == path.order:
            yield place.says(f"ties with another rule path at order {path.order}. Give each its own order.")
        if cover := overlaps.hiding(path, rivals):
            yield place.says(f"is never taken: the path to {cover.to} holds whenever it does. Reorder them.")
        earlier.append(path)
