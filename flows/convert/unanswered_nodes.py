"""Nodes that speak in a model's words, and move on without waiting for an answer.

A reply step always listens, so such a node's prompt goes to the step that speaks next.
"""

import copy

from flows.convert.draft import Draft, Json, tidy
from flows.convert.samples import sample_for
from flows.convert.tools import allow
from flows.convert.values import all_paths
from flows.spec.phrases import built_in

CLOSES = {"end": "end_call", "transfer": "transfer"}


def move_on(draft: Draft) -> None:
    waiting = [draft.steps[step_id] for step_id in draft.moves_on if _onward(draft.steps[step_id])]
    while waiting:
        # The last of a chain goes first, so that the prompts end up in their order.
        ids = {step["id"] for step in waiting}
        step = next((step for step in waiting if _next_to_speak(draft, step)[1]["id"] not in ids), None)
        if step is None or any(step["id"] in tool.get("steps", []) for tool in draft.tools.values()):
            step = step or waiting[0]
            draft.note(step, "Its node moved on unanswered, but with tools or in a circle it has to listen.")
        else:
            _pass_on(draft, step)
        waiting.remove(step)


def _onward(step: Json) -> Json:
    return next((path for path in step["paths"] if path["when"] == "always"), {})


def _next_to_speak(draft: Draft, step: Json) -> tuple[list[Json], Json]:
    """The paths to the first step that does more than lead on, and that step."""
    paths = [_onward(step)]
    while True:
        to = draft.steps[paths[-1]["to"]]
        only_leads_on = to["kind"] == "branch" and to["paths"] == [_onward(to)]
        if not only_leads_on or draft.wanted.get(to["id"]) or any(_onward(to) is path for path in paths):
            return paths, to
        paths.append(_onward(to))


def _pass_on(draft: Draft, step: Json) -> None:
    prompt = step.get("instructions", "")
    words = sample_for(draft, step) or (draft.writer.statement(prompt) if draft.writer else "")
    paths, to = _next_to_speak(draft, step)
    takes_prompt = to["kind"] in ("reply", "line", *CLOSES) and isinstance(to.get("line", ""), str)
    takes_prompt = takes_prompt and not (to.get("brief") or to.get("extension"))  # A reply has neither.
    has_fixed_words = bool(to.get("line"))

    spoken = {key: step.pop(key) for key in list(step) if key not in ("id", "title", "position", "paths")}
    if takes_prompt and prompt and not (words and has_fixed_words):
        step["kind"] = "branch"
        to = _own(draft, paths, to)
        _begin_with(draft, to, spoken, words)
        draft.note(step, f"Its node spoke and moved on, so its prompt now opens the step {to['id']}.")
    elif words:
        step |= {"kind": "say", "line": words}
        draft.note(step, f'Its node spoke and moved on, so it now has fixed words for "{prompt}".')
    else:
        step["kind"] = "branch"
        draft.note(step, f'Its node spoke and moved on. Make it a say step, with fixed words for "{prompt}".')


def _own(draft: Draft, paths: list[Json], to: Json) -> Json:
    """The step, or a copy where calls also reach it another way."""
    passed = {path["to"] for path in paths}
    if draft.flow["start"] not in passed and sum(p["to"] in passed for p in all_paths(draft)) == len(paths):
        return to
    twin = draft.extra(to["id"], to["kind"])
    twin |= copy.deepcopy({key: value for key, value in to.items() if key not in ("id", "position")})
    paths[0]["to"] = twin["id"]
    for tool in draft.tools.values():
        if to["id"] in tool.get("steps", []):
            allow(tool, twin)
    return twin


def _begin_with(draft: Draft, to: Json, spoken: Json, words: str) -> None:
    if to["kind"] != "reply":
        line = to.pop("line", "")
        to |= tidy(
            kind="reply",
            uses=CLOSES.get(to["kind"]),
            instructions=line and f'Say exactly: "{line}"',
            samples=line,
        )
    then, sample = to.get("instructions"), sample_for(draft, to)
    if words and not sample and to.get("uses") == "end_call":
        sample = built_in("goodbye", *draft.flow["languages"][:1], "en")
    prompt = spoken["instructions"]
    to |= tidy(
        instructions=f"First, and only once: {prompt}\n\nThen: {then}" if then else prompt,
        samples=f"{words} {sample}".strip() if isinstance(sample, str) else sample,
        knowledge=list(dict.fromkeys([*spoken.get("knowledge", []), *to.get("knowledge", [])])),
        model=to.get("model") or spoken.get("model"),
    )
