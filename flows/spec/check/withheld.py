"""Words for a model that name a value which it won't be shown."""

from collections.abc import Iterator
from typing import Any

from flows.spec.check.finding import Finding
from flows.spec.flow import Flow
from flows.spec.graph import exits
from flows.spec.masks import MASK, is_under
from flows.spec.names import names_in
from flows.spec.paths import AiPath, RulePath
from flows.spec.steps import ReplyStep, Step
from flows.spec.withheld import checks_of


def withheld_warnings(flow: Flow) -> Iterator[Finding]:
    yield from _private_warnings(flow)
    for name in dict.fromkeys(name.removeprefix("recipient_data.") for name, _ in checks_of(flow)):
        why = (
            f"A model reads {MASK} for {{{name}}} in {{}}, as an eq or neq rule checks an answer by it. "
            "If the caller may hear it, say it first in a say step, or compare with gte or lte. "
            "If it proves who they are, take it out of these words."
        )
        steps = _before_it_is_said(flow, name)
        if steps and _names(flow.briefing, name):
            yield Finding(None, why.replace("{}", "the briefing"))
        for step in steps:
            if isinstance(step, ReplyStep) and _names(step.instructions, name):
                yield Finding(step.id, why.replace("{}", "its instructions"))
            if _names([path.condition for path in step.paths if isinstance(path, AiPath)], name):
                yield Finding(step.id, why.replace("{}", "a path's condition"))


def _private_warnings(flow: Flow) -> Iterator[Finding]:
    for_models: list[tuple[str | None, Any]] = [(None, [flow.briefing, flow.guidance])]
    for_models += [(s.id, [s.instructions, s.samples]) for s in flow.steps if isinstance(s, ReplyStep)]
    for_models += [(step, path.condition) for step, path in flow.all_paths() if isinstance(path, AiPath)]
    for step_id, words in for_models if flow.private_names else ():
        for name in dict.fromkeys(names_in(words)):
            if any(is_under(full, flow.private_names) for full in (name, f"recipient_data.{name}")):
                yield Finding(
                    step_id,
                    f"A model reads {MASK} for {{{name}}}, which is private. Use a fixed line.",
                )


def _before_it_is_said(flow: Flow, name: str) -> list[Step]:
    """The steps that a call can reach with no line that says the value, and no rule that has checked it."""
    found: dict[str, Step] = {}
    waiting = [] if _names(flow.welcome, name) else [flow.first]
    while waiting:
        step = flow.by_id[waiting.pop()]
        if step.id in found or _names(step.own_words, name):
            continue
        found[step.id] = step
        rules = [rule for path in step.paths if isinstance(path, RulePath) for rule in path.rules]
        if not _names([[rule.value, f"{{{rule.field}}}"] for rule in rules if rule in flow.equalities], name):
            waiting += [*exits(flow, step), *(path.to for path in flow.global_paths)]
    return [step for step in found.values() if "." not in step.id]


def _names(words: Any, name: str) -> bool:
    return any(each.removeprefix("recipient_data.") == name for each in names_in(words))
