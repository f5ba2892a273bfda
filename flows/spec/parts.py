"""Parts: flows that run inside another, each with its own values, tools and knowledge.

Each `part` step gets a flow of its own, made here, whose steps are named `who.STEP`. The engine runs it as
it runs any flow. So a step's id says which flow it belongs to, and a path belongs to the flow of its target.
"""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from flows.spec.base import Part
from flows.spec.path_names import unused
from flows.spec.paths import AiPath, EventPath, Path
from flows.spec.steps import EndStep, PartStep, ReplyStep, Step

if TYPE_CHECKING:
    from flows.spec.flow import Flow

# Before a name in the words that a part has from the flow around it, which keep their own values.
OUTER = "_outer."
OFFICE = "_outer"  # in a part, the hours in which the flow around it offers a person
OWN_KEYS = ("name", "variables", "parts")
# What the part's author set for its own questions. Any other setting is about the whole call.
OWN_SETTINGS = {"min_confidence", "check_below", "region", "words_to_interrupt"}
_OPENS_A_NAME = re.compile(r"\{(?=[^\s{}\"]+\})")


class LastLine(EndStep):
    """An `end` in a part, which returns and doesn't hang up."""

    moves_on = True

    @property
    def ends_as(self) -> None:  # type: ignore[override]
        return None

    @property
    def returns(self) -> str:
        return self.outcome

    @property
    def irreversible(self) -> bool:
        return self.do_not_call


class LastReply(ReplyStep):
    """The same for a `reply` that uses `end_call`."""

    listens, moves_on = False, True

    @property
    def ends_as(self) -> None:
        return None

    @property
    def tool_name(self) -> None:
        return None

    @property
    def returns(self) -> str:
        return self.outcome


def holder(step_id: str) -> str:
    """The `part` step that a step is inside. It is empty for the outermost flow's own steps."""
    return step_id.rpartition(".")[0]


def depth(step_id: str) -> int:
    return step_id.count(".")


def outermost(step_id: str) -> str:
    """The step on the canvas that is, or holds, this one."""
    return step_id.partition(".")[0]


def flows_in(flow: "Flow") -> Iterator[tuple[str, "Flow"]]:
    """The flow of each `part` step, at any depth, by that step's id."""
    for step in flow.steps:
        source = flow.parts.get(step.part) if isinstance(step, PartStep) else None
        if isinstance(step, PartStep) and source and source.parsed:
            inner = _inside(flow, step, source.parsed)
            yield step.id, inner
            yield from flows_in(inner)


def _inside(outer: "Flow", step: PartStep, part: "Flow") -> "Flow":
    at = f"{step.id}."
    # A global path is never offered on the step that it leads to.
    shared = [path for path in outer.global_paths if path.to != step.id or isinstance(path, EventPath)]
    shared = [*(path for path in step.paths if isinstance(path, EventPath)), *shared]
    taken = {path.tool_name for path in shared if isinstance(path, AiPath)}
    requests = (*outer.allowed_requests, *(part.allowed_requests if outer.requests is None else ()))
    handled_here = {request for request, to in outer.on_request.items() if to == step.id} - {"opt_out"}
    keys = {name: _inherited(getattr(outer, name)) for name in ("briefing", "guidance", "sop", "phrases")}
    keys |= {name: getattr(part, name) for name in ("briefing", "guidance") if getattr(part, name)}
    keys |= {name: getattr(part, name) for name in OWN_KEYS}
    office = outer.settings.handover_schedule or ""
    inner = _changed(
        outer,
        **keys
        | {
            "sop": keys["sop"] | part.sop,
            "welcome": "",
            "schedules": part.schedules
            | ({OFFICE: outer.schedules[office]} if office in outer.schedules else {}),
            "opening": "speak",
            "start": at + part.first,
            "steps": tuple(_step(each, at, taken) for each in part.steps),
            "global_paths": (*shared, *(_path(path, at, taken) for path in part.global_paths)),
            "tools": tuple(_changed(tool, steps=tuple(at + id for id in tool.steps)) for tool in part.tools),
            "knowledge": tuple(dict.fromkeys((*part.knowledge, *outer.knowledge))),
            "settings": _settings(outer, part),
            "models": _changed(
                outer.models,
                reply=part.models.reply.over(outer.models.reply),
                decision=part.models.decision.over(outer.models.decision),
            ),
        },
    )
    vars(inner)["allowed_requests"] = tuple(
        each for each in dict.fromkeys(requests) if each not in handled_here
    )
    vars(inner)["held_by"] = outer, step
    return inner


def _settings(outer: "Flow", part: "Flow") -> Any:
    own = {name: getattr(part.settings, name) for name in part.settings.model_fields_set & OWN_SETTINGS}
    handover = {
        name: _inherited(value) or getattr(part.settings, name)
        for name, value in outer.settings
        if name in ("handover_number", "handover_brief")
    }
    handover["handover_schedule"] = (
        OFFICE if outer.settings.handover_schedule else part.settings.handover_schedule
    )
    return _changed(outer.settings, **own, **handover, hang_up_when_done=False)


def _step(step: Step, at: str, taken: set[str]) -> Step:
    keys: dict[str, Any] = {"id": at + step.id, "paths": tuple(_path(p, at, taken) for p in step.paths)}
    if step.reads_back:
        keys["reads"] = tuple(at + read for read in step.reads_back)
    if step.ends_as:
        last = LastReply if isinstance(step, ReplyStep) else LastLine
        return last.model_construct(step.model_fields_set, **dict(step) | keys | {"paths": ()})
    return _changed(step, **keys)


def _path(path: Path, at: str, taken: set[str]) -> Path:
    keys = {"id": at + path.id, "to": at + path.to}
    if isinstance(path, AiPath) and path.tool_name in taken:
        keys["tool_name"] = unused(f"{path.tool_name[:56]}_here", taken)
    return _changed(path, **keys)


def _inherited(words: Any) -> Any:
    if isinstance(words, Part):
        return _changed(words, **{key: _inherited(value) for key, value in words})
    if isinstance(words, dict):
        return {key: _inherited(value) for key, value in words.items()}
    return _OPENS_A_NAME.sub("{" + OUTER, words) if isinstance(words, str) else words


def _changed(original: Part, **changes: Any) -> Any:
    """Unlike `model_copy`, it leaves behind what the original has worked out and kept."""
    keys = {name: getattr(original, name) for name in type(original).model_fields} | changes
    return type(original).model_construct(original.model_fields_set | set(changes), **keys)
