"""Whether a move leads to what can't be undone before the caller is next heard."""

from flows.engine.run import Run
from flows.spec.flow import Flow, in_order
from flows.spec.graph import exits, is_irreversible, otherwise
from flows.spec.parts import holder
from flows.spec.paths import AiPath, RulePath
from flows.spec.rules import judge_path
from flows.spec.steps import AskStep, Step
from flows.spec.values import Scope


def is_final(run: Run, to: str, *, values_known: bool = True) -> bool:
    """Rules on the way are followed, until a step may have changed what they read. Then any way counts."""
    waiting, seen = [(to, values_known)], set()
    while waiting:
        if (place := waiting.pop()) in seen:
            continue
        seen.add(place)
        step, known = run.flow.by_id[place[0]], place[1]
        if is_irreversible(run.flow, step):
            return True
        if step.listens and not _is_answered(run, step):
            continue
        if step.returns:
            waiting += ((each, False) for each in _after_return(run.flow, step))
            continue
        known = known and (step.listens or not (step.calls_tool or step.stores or step.id in run.flow.flows))
        waiting += ((each, known) for each in (_ways_on(run, step) if known else exits(run.flow, step)))
    return False


def _is_answered(run: Run, step: Step) -> bool:
    if not isinstance(step, AskStep) or not step.skip_if_answered:
        return False
    is_here = holder(step.id) == holder(run.state.step)
    given = run.state.given.get(step.answer.name) if is_here else run.state.ahead.get(step.id)
    return bool(given and not given.used)


def _after_return(flow: Flow, last: Step) -> list[str]:
    """What a part returns is known, so a rule on that alone can be followed."""
    scope, ways = Scope(flow, {"_result": last.returns}), exits(flow, last)
    for path in in_order(flow.by_id[holder(last.id)].paths, RulePath):
        if any(rule.field != "_result" for rule in path.rules):
            break
        if judge_path(path, scope).holds:
            return [path.to]
        ways.remove(path.to)
    return ways


def _ways_on(run: Run, step: Step) -> list[str]:
    scope = run.toward(step.id).scope("rule")
    rules = in_order(step.paths, RulePath)
    # These count from the move itself.
    if any(rule.field.startswith("_") and rule.field != "_message" for path in rules for rule in path.rules):
        return exits(run.flow, step)
    if held := next((path for path in rules if judge_path(path, scope, run.state.secrets).holds), None):
        return [held.to]
    return [*(path.to for path in in_order(step.paths, AiPath)), *filter(None, [otherwise(run.flow, step)])]
