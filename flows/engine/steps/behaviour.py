"""What the engine asks of a kind of step."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from flows.engine.inputs import Answer, ToolAnswered
from flows.engine.run import Run
from flows.engine.state import CallerTurn, Wait
from flows.spec.step_traits import BaseStep

S = TypeVar("S", bound=BaseStep)


@dataclass(frozen=True)
class Behaviour(Generic[S]):
    # The call has arrived, or the step is to speak again.
    speak: Callable[[Run, S], None]
    # For a step that `asks`.
    answered: Callable[[Run, S, Answer], None] | None = None
    # For one that calls a tool itself.
    tool_answered: Callable[[Run, S, Wait, ToolAnswered], None] | None = None
    # For one with `digit_counts`: a key, or None when no more came. It gives a turn once the entry is whole.
    pressed: Callable[[Run, S, str | None], CallerTurn | None] | None = None
