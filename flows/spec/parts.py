"""Parts: flows that run inside another, each with its own values, tools and knowledge.

Each `part` step gets a flow of its own, whose steps are named `who.STEP`. The engine runs it as
it runs any flow. So a step's id says which flow it belongs to, and a path belongs to the flow of its target.
"""

import re
from typing import Any

from flows.spec.base import Part
from flows.spec.path_names import unused
from flows.spec.paths import AiPath, Path
from flows.spec.steps import EndStep, ReplyStep, Step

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


def step_at(step: Step, at: str, taken: set[str]) -> Step:
    keys: dict[str, Any] = {"id": at + step.id, "paths": tuple(path_at(p, at, taken) for p in step.paths)}
    if step.reads_back:
        keys["reads"] = tuple(at + read for read in step.reads_back)
    if step.ends_as:
        last = LastReply if isinstance(step, ReplyStep) else LastLine
        return last.model_construct(step.model_fields_set, **dict(step) | keys | {"paths": ()})
    return changed(step, **keys)


def path_at(path: Path, at: str, taken: set[str]) -> Path:
    keys = {"id": at + path.id, "to": at + path.to}
    if isinstance(path, AiPath) and path.tool_name in taken:
        keys["tool_name"] = unused(f"{path.tool_name[:56]}_here", taken)
    return changed(path, **keys)


def inherited(words: Any) -> Any:
    if isinstance(words, Part):
        return changed(words, **{key: inherited(value) for key, value in words})
    if isinstance(words, dict):
        return {key: inherited(value) for key, value in words.items()}
    return _OPENS_A_NAME.sub("{" + OUTER, words) if isinstance(words, str) else words


def changed(original: Part, **changes: Any) -> Any:
    """Unlike `model_copy`, it leaves behind what the original has worked out and kept."""
    keys = {name: getattr(original, name) for name in type(original).model_fields} | changes
    return type(original).model_construct(original.model_fields_set | set(changes), **keys)
