"""The ten kinds of step. What each does on a call is in `flows.engine.steps`."""

from typing import Annotated, Literal

import pydantic
from pydantic import JsonValue

from flows.spec.base import WHOLE, Count, Flag, Model, Name, Outcome, Part, Seconds, Spoken
from flows.spec.fields import Field
from flows.spec.paths import Path


class BaseStep(Part):
    id: str
    title: str = ""
    paths: tuple[Path, ...] = ()
    position: dict[str, float] | tuple[float, float] | None = None
    decision_model: Model = Model()


class SpeakingStep(BaseStep):
    words_to_interrupt: Count | None = None


class StayingStep(SpeakingStep):
    """A step that keeps the call until one of its paths is taken."""

    repeat_after_silence: Seconds = 0
    hang_up_after_silence: Seconds | None = None


class ReplyStep(StayingStep):
    kind: Literal["reply"]
    instructions: str = ""
    samples: Spoken = ""
    model: Model = Model()
    knowledge: tuple[Name, ...] = ()
    uses: Name | None = None
    extract: tuple[Field, ...] = ()
    outcome: Outcome = "completed"
    number: str = ""


class LineStep(StayingStep):
    kind: Literal["line"]
    line: Spoken = ""


class SayStep(SpeakingStep):
    kind: Literal["say"]
    line: Spoken = ""


class BranchStep(BaseStep):
    kind: Literal["branch"]


class AskStep(SpeakingStep):
    kind: Literal["ask"]
    line: Spoken
    answer: Field
    required: Flag = False


class ConfirmStep(SpeakingStep):
    kind: Literal["confirm"]
    reads: Annotated[tuple[str, ...], pydantic.Field(min_length=1)]
    line: Spoken = ""


class KeypadStep(SpeakingStep):
    kind: Literal["keypad"]
    line: Spoken = ""
    save_as: Name
    min_digits: Annotated[int, pydantic.Field(strict=True, ge=1, le=200), WHOLE] = 1
    max_digits: Annotated[int, pydantic.Field(strict=True, ge=1, le=200), WHOLE] = 20
    finish_key: Annotated[str, pydantic.Field(pattern=r"^[0-9#*]?$")] = "#"
    secret: Flag = False


class ActionStep(SpeakingStep):
    kind: Literal["action"]
    line: Spoken = ""
    tool: Name
    arguments: dict[str, JsonValue] = {}
    save_as: Name | None = None


class TransferStep(SpeakingStep):
    kind: Literal["transfer"]
    line: Spoken = ""
    number: str = ""


class EndStep(SpeakingStep):
    kind: Literal["end"]
    line: Spoken = ""
    outcome: Outcome = "completed"


Step = Annotated[
    ReplyStep
    | LineStep
    | SayStep
    | BranchStep
    | AskStep
    | ConfirmStep
    | KeypadStep
    | ActionStep
    | TransferStep
    | EndStep,
    pydantic.Field(discriminator="kind"),
]

# These go to the next step in the list when none of their paths is taken.
MOVES_ON = (SayStep, BranchStep, AskStep, ConfirmStep, KeypadStep, ActionStep)


def is_closing(step: Step) -> bool:
    return isinstance(step, EndStep) or (isinstance(step, ReplyStep) and step.uses == "end_call")


def hands_over(step: Step) -> bool:
    return isinstance(step, TransferStep) or (isinstance(step, ReplyStep) and step.uses == "transfer")
