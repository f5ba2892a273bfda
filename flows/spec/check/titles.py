"""What an author called a path, a step or an outcome says what it is for. These go against that."""

from collections.abc import Iterator

from flows.spec.check.questions import asks_to_go_ahead, has, last_question
from flows.spec.flow import Flow
from flows.spec.graph import otherwise
from flows.spec.paths import RulePath
from flows.spec.rules import WORDING
from flows.spec.steps import EndStep, Step
from flows.spec.text import as_truth, names_in
from flows.spec.value_types import as_text


def contrary_rule_warnings(flow: Flow, step_id: str | None, path: RulePath) -> Iterator[str]:
    if len(path.rules) != 1 or any(names_in((rule := path.rules[0]).value)):
        return
    target, step = flow.by_id[path.to], flow.by_id.get(step_id or "")
    name, called = path.label or target.title or target.id, _called(target, path.label)
    is_many, is_few = has("many", called), has("few", called)
    if is_many != is_few and rule.op in (("lt", "lte") if is_many else ("gt", "gte")):
        told = f"{rule.field} {WORDING[rule.op][1]} {as_text(rule.value)}"
        yield f"is called “{name}”, but is taken when {told}. See whether the rule is the wrong way round."
    if not step:
        return
    is_a_yes = rule.op in ("eq", "neq") and as_truth(rule.value) == (rule.op == "eq")
    is_turned_down = is_a_yes and rule.field in step.stores and has("refusal", called)
    if is_turned_down and asks_to_go_ahead(flow, step) and not has("refusal", last_question(flow, step)):
        yield f"takes a caller who says yes to “{name}”. See whether it was meant for a no."
    if (rule.field, rule.op, rule.value) == ("_result", "eq", "error") and _is_a_success(called):
        rest = flow.by_id.get(otherwise(flow, step) or "")
        if rest and len(step.paths) - (not step.falls_through) == 1 and has("failure", _called(rest)):
            yield f"leads a failure to “{name}”, and a success to “{rest.title or rest.id}”. Swap them."


def contrary_step_warnings(step: Step) -> Iterator[str]:
    if isinstance(step, EndStep) and step.do_not_call and _is_a_success(step.outcome.replace("_", " ")):
        yield f"It puts everyone whose call ends as {step.outcome} on the do-not-call list. See if it should."


def _called(step: Step, label: str = "") -> str:
    return f"{label or step.title or step.id} . {step.ends_as or ''}".replace("_", " ")


def _is_a_success(called: str) -> bool:
    return has("success", called) and not has("failure", called)
