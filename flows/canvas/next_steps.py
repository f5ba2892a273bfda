"""A step with no always path goes on to the next in the list, so merging two lists could send it anywhere."""

from itertools import zip_longest

from flows.canvas.parts import Document
from flows.spec.path_names import unused
from flows.spec.steps import STEP_KINDS

LOOSE = "?"  # as the canvas writes a path that leads nowhere yet


def next_steps(flow: Document) -> dict[str, str]:
    """Where the list takes each step that it takes anywhere."""
    return {
        step["id"]: after["id"] if after else LOOSE
        for step, after in zip_longest(flow["steps"], flow["steps"][1:])
        if STEP_KINDS[step["kind"]].moves_on
        and step["kind"] != "branch"
        and all(path["when"] != "always" for path in step.get("paths") or [])
    }


def keep_next_steps(merged: Document, base: Document, mine: Document, theirs: Document) -> None:
    """A step that would go where neither side sent it gets a path to where one did, or a loose end."""
    was, own, other = map(next_steps, (base, mine, theirs))
    steps = {step["id"]: step for step in merged["steps"]}
    # Where both put a step into the same arrow, the call goes through both.
    inserted = {*own.values(), *other.values()} - {step["id"] for step in base["steps"]} - {LOOSE}
    for name, after in next_steps(merged).items():
        meant = [side[name] for side in (own, other) if name in side]
        if after in meant or (after in inserted and meant and LOOSE not in meant):
            continue
        to = next((to for to in sorted(meant, key=lambda to: to == was.get(name)) if to in steps), LOOSE)
        paths = steps[name].get("paths") or []
        path_id = unused(f"{name}_to_next", {path.get("id") for path in paths})
        steps[name]["paths"] = [*paths, {"id": path_id, "to": to, "when": "always"}]
