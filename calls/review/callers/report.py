"""What a round of callers found, for its page, the API and the command."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from calls.review.callers.conversation import PlayedRun
from calls.review.callers.plans import Target, name_of, targets_of
from flows.spec import Flow
from flows.spec.check.routes.wording import title

PLAYED = ("finished", "stuck")
NOT_TRIED = "The round ended before a caller was made for it."


def reached_by(runs: Iterable[PlayedRun]) -> set[Target]:
    played = [run for run in runs if run.result in PLAYED]
    paths = {Target("path", path) for run in played for path in run.paths}
    return paths | {Target("step", step) for run in played for step in run.route}


def summed(flow: Flow, runs: list[tuple[Target | None, PlayedRun]]) -> dict[str, Any]:
    """Each run comes with what it was made to reach. A described caller has no such aim."""
    played = [run for _, run in runs if run.result in PLAYED]
    reached, targets = reached_by(played), targets_of(flow)
    reasons = {target: run.why for target, run in runs if target}
    sources = {path.id: step for step, path in flow.paths_with_parts()}
    misread = {(each["step"], each["words"]): each for run in played for each in run.misread}

    def named(step: str) -> dict[str, str]:
        return {"step": step, "title": title(flow.by_id[step])}

    def missed(target: Target) -> dict[str, Any]:
        where = (
            {"path": target.id, "step": sources[target.id]} if target.kind == "path" else {"step": target.id}
        )
        why = (reasons.get(target) or NOT_TRIED) if reasons else ""
        return {"path": None} | where | {"title": name_of(flow, target), "why": why}

    def counted(values: Iterable[Any]) -> list[tuple[Any, int]]:
        return Counter(values).most_common()

    return {
        "played": len(played),
        "goals_met": sum(run.goal_met is True for run in played),
        "outcomes": [{"outcome": o or None, "callers": n} for o, n in counted(run.outcome for run in played)],
        "routes": [
            {"steps": [named(step) for step in route], "callers": n}
            for route, n in counted(tuple(run.route) for run in played)
        ],
        "stuck": [
            named(step) | {"callers": n}
            for step, n in counted(r.stuck_at for r in played if r.result == "stuck")
        ],
        "misread": [each | named(each["step"]) for each in misread.values()],
        "faults": [
            {"why": why, "callers": n}
            for why, n in counted(r.why for _, r in runs if r.result == "not_played")
        ],
        "paths": len(sources),
        "paths_reached": sum(target.kind == "path" for target in reached),
        "steps": len(flow.by_id),
        "steps_reached": sum(target.kind == "step" for target in reached),
        "unreached": [missed(target) for target in targets if target not in reached],
    }
