"""A flow, laid out for reading on the agent's page."""

import json
from typing import Any

from flows.admin.flow_forms import WHENS
from flows.admin.parts import Document
from flows.admin.step_form import KINDS
from flows.models.agents import same
from flows.spec import Finding, Flow
from flows.spec.graph import falls_through
from flows.spec.paths import AiPath, EventPath, Path, Rule, RulePath
from flows.spec.rules import NEEDS_NO_VALUE
from flows.spec.steps import ActionStep, AskStep, ConfirmStep, EndStep, KeypadStep, ReplyStep, Step

SIGNS = {"eq": "is", "neq": "isn't", "gt": ">", "gte": "≥", "lt": "<", "lte": "≤", "regex": "matches"}
SIGNS |= {"in": "is one of", "not_in": "is none of", "not_exists": "is missing", "not_empty": "isn't empty"}
TRIED = ["event", "rule", "ai", "always"]


def outline(flow: Flow, warnings: list[Finding]) -> dict[str, Any]:
    by_step: dict[str | None, list[str]] = {}
    for finding in warnings:
        by_step.setdefault(finding.step, []).append(finding.message)
    steps = [
        {
            "step": step,
            "kind": KINDS[step.kind],
            "words": flow.wording(
                getattr(step, "instructions", "") or getattr(step, "line", ""), flow.languages[0]
            ),
            "detail": _detail(step),
            "paths": _paths(step.paths),
            "next": flow.following.get(step.id) if falls_through(step) else None,
            "warnings": by_step.get(step.id, []),
        }
        for step in flow.steps
    ]
    welcome = flow.wording(flow.welcome, flow.languages[0])
    return {"flow": flow, "steps": steps, "global_paths": _paths(flow.global_paths), "welcome": welcome}


def _detail(step: Step) -> str:
    match step:
        case AskStep():
            return f"Stores {step.answer.name} ({step.answer.type.replace('_', ' or ')})"
        case KeypadStep():
            return f"Stores {step.save_as}" + (" (secret)" if step.secret else "")
        case ConfirmStep():
            return f"Reads back {', '.join(step.reads)}"
        case ActionStep():
            return f"Calls {step.tool}"
        case ReplyStep() if step.uses:
            return f"Uses {step.uses}"
        case EndStep():
            return f"Outcome: {step.outcome}"
    return ""


def _paths(paths: tuple[Path, ...]) -> list[dict[str, Any]]:
    tried = sorted(paths, key=lambda path: (TRIED.index(path.when), path.order))
    return [{"path": path, "kind": WHENS[path.when][0], "words": _when(path)} for path in tried]


def _when(path: Path) -> str:
    match path:
        case AiPath():
            return path.condition or path.tool_description
        case RulePath():
            return (" and " if path.match == "all" else " or ").join(map(_rule, path.rules))
        case EventPath():
            return path.event
    return path.label or "Otherwise"


def _rule(rule: Rule) -> str:
    value = "" if rule.op in NEEDS_NO_VALUE else json.dumps(rule.value, ensure_ascii=False)
    return f"{rule.field} {SIGNS.get(rule.op, rule.op)} {value}".strip()


def by_message(findings: list[Finding]) -> list[tuple[str, str]]:
    """Each message once, with the steps that it is about."""
    steps: dict[str, list[str]] = {}
    for finding in findings:
        steps.setdefault(finding.message, []).extend([finding.step] if finding.step else [])
    return [(", ".join(names), message) for message, names in steps.items()]


def changes(old: Document, new: Document) -> list[str]:
    """What publishing `new` would change, in a few words each."""
    was, now = ({step["id"]: step for step in document["steps"]} for document in (old, new))
    found = [f"Step {name} is new" for name in now if name not in was]
    found += [f"Step {name} is gone" for name in was if name not in now]
    found += [f"Step {name} is changed" for name in now if name in was and not same(was[name], now[name])]
    if [name for name in was if name in now] != [name for name in now if name in was]:
        found.append("The steps are in another order")
    keys = [key for key in old | new if key != "steps" and not same(old.get(key), new.get(key))]
    return found + [f"Changed: {key.replace('_', ' ')}" for key in keys]
