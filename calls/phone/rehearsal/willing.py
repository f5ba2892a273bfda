"""A caller who goes along with any flow: the words for `[agree]`, made from the question that is open."""

import time
from datetime import timedelta

from flows.engine import State
from flows.engine.run import Run
from flows.spec import Flow
from flows.spec.answer_limits import limits_of
from flows.spec.fields import Field
from flows.spec.paths import AiPath, RulePath
from flows.spec.text import fill, fill_field
from flows.spec.values import Scope

YES = "Yes."


def words_for(flow: Flow, state: State) -> str:
    run = Run(flow, state, time.time())
    step, scope = run.step, run.scope("rule")
    if state.check and state.check.asked:
        return YES
    if step.digit_counts:
        return next(filter(None, (_on_file(name, scope) for name in step.stores)), "1" * step.digit_counts[0])
    if step.question:
        return _answer(run, step.question, scope)
    # Authors list first the path that they hope for.
    if step.stays and (path := next((path for path in step.paths if isinstance(path, AiPath)), None)):
        return next(iter(path.examples), " ".join(_answer(run, f, scope) for f in path.collect) or YES)
    return YES


def _answer(run: Run, field: Field, scope: Scope) -> str:
    if field.type == "yes_no":
        return YES
    if field.is_choice:
        return next(iter(fill_field(field, scope).options), YES)
    fitting = {"text": "12 Park Road", "date": f"{run.local_time(run.now) + timedelta(days=1):%Y-%m-%d}"}
    limit = next((str(each.compared) for each in limits_of(field, scope) if each.compared is not None), "")
    return _on_file(field.name, scope) or limit or fitting.get(field.type, str(field.value_type.examples[0]))


def _on_file(name: str, scope: Scope) -> str:
    """What a rule holds the answer against, such as a date of birth."""
    paths = (path for step in scope.flow.steps for path in step.paths if isinstance(path, RulePath))
    for rule in (rule for path in paths for rule in path.rules):
        if rule.field == name and rule.op in ("eq", "neq", "sounds_like") and "{" in str(rule.value):
            return fill(str(rule.value), scope)
    return ""
