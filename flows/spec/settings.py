"""What a flow says of itself beside its steps: its variables, its SOP, its models and its settings."""

from typing import Annotated, Literal

import pydantic
from pydantic import JsonValue

from flows.spec.base import Chance, Count, Flag, Model, Part, Private, Seconds, Spoken
from flows.spec.fields import Field
from flows.spec.value_types import VariableType

SopSection = Literal["identity", "facts", "style", "questions", "handover", "never"]


class Variable(Part):
    type: VariableType | None = None
    default: JsonValue = None
    required: Flag = False
    private: Private = False


class SopChange(Part):
    add: str | None = None
    replace: str | None = None


class Models(Part):
    reply: Model = Model()
    decision: Model = Model()
    listen: Model = Model()
    voices: dict[str, str | dict[str, JsonValue]] = {}


class VoicemailLine(Part):
    line: Spoken


class Settings(Part):
    words_to_interrupt: Count = 2
    talk_over_closing: Flag = False
    ignore_caller_during_welcome: Flag = False
    welcome_pause: Seconds = 0
    still_there_after: Seconds = 8
    hang_up_after_silence: Seconds = 30
    max_seconds: Seconds = 600
    max_turns: Count = 200
    hang_up_when_done: Flag = False
    voicemail: Literal["off", "hang_up"] | VoicemailLine = "off"
    handover_number: str = ""
    handover_schedule: str = pydantic.Field(
        default="", title="Hand-over hours", description="The schedule outside which nobody is offered."
    )
    handover_brief: Spoken = pydantic.Field(
        default="",
        title="Handover brief",
        description="Said only to whoever picks up when a caller asks for a person, who presses 1 to accept.",
    )
    min_confidence: Chance = 0
    check_below: Chance = pydantic.Field(
        default=0.8,
        title="Check below",
        description="Under this confidence, the agent asks before a move that can't be undone. 0 is never.",
    )
    timezone: str = ""
    region: Annotated[
        str,
        pydantic.AfterValidator(lambda region: region.strip().upper()),
        pydantic.Field(
            title="Country of phone numbers",
            description="Two letters, such as GB, for a number that a caller gives with no country code.",
        ),
    ] = ""
    record: Flag = False


class AfterCall(Part):
    """What is read from the whole transcript once a call is over. The model is laid over `models.reply`."""

    fields: Annotated[tuple[Field, ...], pydantic.Field(max_length=30)] = ()
    model: Model = Model()
