"""A route to a finding: its steps and paths, and all that it takes to play it."""

from dataclasses import dataclass, field
from typing import Any, Literal

Does = Literal[
    "passes", "opens", "speaks", "is_silent", "answers", "gives_up", "corrects", "has_no_choices",
    "succeeds", "fails", "transfer_fails", "cannot_work_out", "part_fails",
    "person", "not_now", "opt_out", "event",
]  # fmt: skip
# By name, the values that would keep a call on the route. None is no value.
Options = dict[str, list[Any]]


@dataclass(frozen=True)
class Hop:
    """A step, and how the call leaves it. With no path, it goes on by itself or by a request."""

    step: str
    path: str | None = None
    path_index: int | None = None
    is_global: bool = False
    words: str = ""


@dataclass(frozen=True)
class Cue:
    """What the caller or a tool does on a step."""

    step: str
    does: Does
    to: str
    path: str | None
    options: Options


@dataclass(frozen=True)
class Route:
    hops: tuple[Hop, ...]
    words: str
    cues: tuple[Cue, ...] = field(compare=False)
    data: Options = field(compare=False)
    # False when it hangs on what Check can't steer, such as the clock or a sum.
    is_sure: bool = field(compare=False)
