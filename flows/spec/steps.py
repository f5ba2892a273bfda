"""The kinds of step, with their keys and traits. What each does on a call is in `flows.engine.steps`."""

from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, Literal, get_args

import pydantic
from pydantic import JsonValue

from flows.spec.base import WHOLE, Count, Flag, Model, Name, Outcome, Seconds, Spoken
from flows.spec.expressions import Expression, faults_in, parse
from flows.spec.fields import Field
from flows.spec.step_traits import BaseStep, Label

Digits = Annotated[int, pydantic.Field(strict=True, ge=1, le=200), WHOLE]


class SpeakingStep(BaseStep):
    speaks = True

    words_to_interrupt: Count | None = None


class StayingStep(SpeakingStep):
    """A step that keeps the call until one of its paths is taken."""

    listens, moves_on = True, False

    repeat_after_silence: Seconds = 0
    hang_up_after_silence: Seconds | None = None


class ReplyStep(StayingStep):
    label = Label("AI reply", "auto_awesome", "The AI talks from your instructions, then listens")
    by_model = True

    kind: Literal["reply"]
    instructions: str = ""
    samples: Spoken = ""
    model: Model = Model()
    knowledge: tuple[Name, ...] = ()
    uses: Name | None = None
    extract: tuple[Field, ...] = ()
    outcome: Outcome = "completed"
    number: str = ""

    @property
    def fields(self) -> tuple[Field, ...]:
        return self.extract

    @property
    def tool_name(self) -> str | None:
        return None if self.ends_as or self.hands_over else self.uses

    @property
    def ends_as(self) -> str | None:
        return self.outcome if self.uses == "end_call" else None

    @property
    def hands_over(self) -> bool:
        return self.uses == "transfer"


class LineStep(StayingStep):
    label = Label("Fixed line", "chat_bubble", "Says your exact words, then listens")

    kind: Literal["line"]
    line: Spoken = ""


class SayStep(SpeakingStep):
    label = Label("Say", "campaign", "Says your exact words, and moves on")
    listens, moves_on = False, True

    kind: Literal["say"]
    line: Spoken = ""


class AskStep(SpeakingStep):
    label = Label("Ask", "help", "Asks one question, and keeps the answer")
    listens, moves_on = True, True

    kind: Literal["ask"]
    line: Spoken
    answer: Field
    required: Flag = False
    tries: Annotated[int, pydantic.Field(strict=True, ge=1, le=5), WHOLE] = pydantic.Field(
        2, title="Tries", description="How many answers that are unclear or outside the limits it takes."
    )
    retry_line: Spoken = pydantic.Field(
        "", title="After an unclear answer", description="Said in place of the question."
    )
    invalid_line: Spoken = pydantic.Field(
        "", title="After an answer outside the limits", description="Said alone, so it should ask again."
    )
    skip_if_answered: Annotated[
        Flag,
        pydantic.Field(
            title="Skip if answered",
            description="The answer may come in any earlier turn, and the question isn't asked if it has.",
        ),
    ] = False

    @property
    def question(self) -> Field:
        return self.answer

    @property
    def most_tries(self) -> int:
        return self.tries

    def faults(self) -> Iterator[str]:
        if self.skip_if_answered and self.answer.type == "yes_no":
            yield 'A yes or no is always asked for, since it may be consent. Turn "skip_if_answered" off.'


class ConfirmStep(SpeakingStep):
    label = Label("Confirm", "task_alt", "Reads answers back, and waits for a yes")
    listens, moves_on = True, True

    kind: Literal["confirm"]
    reads: Annotated[tuple[str, ...], pydantic.Field(min_length=1)]
    line: Spoken = ""

    @property
    def expects(self) -> str:
        return "yes_no"

    @property
    def reads_back(self) -> tuple[str, ...]:
        return self.reads


class KeypadStep(SpeakingStep):
    label = Label("Keypad", "dialpad", "Collects digits, such as an order number")
    listens, moves_on = True, True

    kind: Literal["keypad"]
    line: Spoken = ""
    save_as: Name
    min_digits: Digits = 1
    max_digits: Digits = 20
    finish_key: Annotated[str, pydantic.Field(pattern=r"^[0-9#*]?$")] = "#"
    secret: Flag = False

    @property
    def stores(self) -> dict[str, str | None]:
        return {self.save_as: self.expects}

    @property
    def expects(self) -> str:
        return "digits"

    @property
    def digit_counts(self) -> range:
        return range(self.min_digits, self.max_digits + 1)

    @property
    def is_secret(self) -> bool:
        return self.secret

    def faults(self) -> Iterator[str]:
        if self.min_digits > self.max_digits:
            yield '"min_digits" is more than "max_digits", so no entry could count. Change one.'


class BranchStep(BaseStep):
    label = Label("Branch", "call_split", "Sorts calls without saying anything")
    listens, moves_on = False, True
    sorts = True

    kind: Literal["branch"]

    def faults(self) -> Iterator[str]:
        if self.falls_through:
            yield "A branch needs an always path, so that the call can move on. Add one."


class SetStep(BaseStep):
    label = Label("Set", "calculate", "Works values out, without saying anything")
    listens, moves_on = False, True

    kind: Literal["set"]
    values: dict[str, str | Flag | pydantic.StrictInt | pydantic.StrictFloat] = pydantic.Field(
        {}, title="Values", description="For each name, an expression. They are worked out in this order."
    )

    @property
    def stores(self) -> dict[str, str | None]:
        return dict.fromkeys(self.values)

    @cached_property
    def expressions(self) -> dict[str, Expression]:
        return {name: parse(written) for name, written in self.values.items()}

    def faults(self) -> Iterator[str]:
        return faults_in(self.values)


class ActionStep(SpeakingStep):
    label = Label("Action", "bolt", "Calls one of your systems, and moves on")
    listens, moves_on = False, True

    kind: Literal["action"]
    line: Spoken = ""
    tool: Name
    arguments: dict[str, JsonValue] = {}
    optional: Annotated[
        tuple[str, ...],
        pydantic.Field(title="Optional", description="Arguments that are left out when they have no value."),
    ] = ()
    save_as: Name | None = None
    keep: Annotated[
        tuple[Name, ...] | None,
        pydantic.Field(title="Keep", description="The only keys of the tool's answer that are stored."),
    ] = None
    private: Annotated[
        tuple[Name, ...],
        pydantic.Field(title="Private", description="Keys of the answer, such as notes.diagnosis."),
    ] = ()

    @property
    def stores(self) -> dict[str, str | None]:
        return {self.save_as: None} if self.save_as else {}

    @property
    def tool_name(self) -> str:
        return self.tool

    @property
    def needed(self) -> dict[str, JsonValue]:
        return {name: value for name, value in self.arguments.items() if name not in self.optional}

    def faults(self) -> Iterator[str]:
        for name in self.optional:
            if name not in self.arguments:
                yield f'"optional" names "{name}", which isn\'t one of its arguments. Add it, or remove it.'


class SendStep(SpeakingStep):
    label = Label("Send", "send", "Sends a text message or an e-mail, and moves on")
    listens, moves_on = False, True
    model_config = pydantic.ConfigDict(serialize_by_alias=True)

    kind: Literal["send"]
    by: Literal["sms", "email"] = pydantic.Field("sms", title="By", description="Text message or e-mail.")
    to: str = pydantic.Field(title="To", description="A number, such as {call.person}, or an e-mail address.")
    subject: Spoken = pydantic.Field("", title="Subject", description="An e-mail's subject.")
    text: Spoken = pydantic.Field(title="Text", description="The message.")
    sender: str = pydantic.Field(
        "",
        alias="from",
        title="From",
        description="One of your Twilio numbers, if not the call's own. For an e-mail, where replies go.",
    )
    line: Spoken = pydantic.Field("", title="Line", description="Said while the message is sent.")

    @property
    def calls_tool(self) -> bool:
        return True

    @property
    def irreversible(self) -> bool:
        return True

    @property
    def message(self) -> dict[str, Spoken]:
        """Its keys that make up what is sent, as they are written."""
        subject = self.subject if self.by == "email" else ""
        keys = {"by": self.by, "to": self.to, "from": self.sender, "subject": subject, "text": self.text}
        return {key: written for key, written in keys.items() if written}

    def faults(self) -> Iterator[str]:
        for key in ("to", "text", "subject") if self.by == "email" else ("to", "text"):
            written = self.message.get(key, "")
            if not "".join(written.values() if isinstance(written, dict) else written).strip():
                yield f'"{key}" is empty, so nothing could be sent. Fill it in.'


class PartStep(BaseStep):
    label = Label("Part", "extension", "Runs a flow that agents share, and moves on")
    listens, moves_on = False, True
    speaks = True  # through its steps

    kind: Literal["part"]
    part: Annotated[Name, pydantic.Field(title="Part", description='One of the flow\'s "parts", by name.')]
    inputs: Annotated[
        dict[str, JsonValue],
        pydantic.Field(title="Inputs", description="What the part is sent, as its recipient_data."),
    ] = {}
    save_as: Annotated[
        Name | None, pydantic.Field(title="Save as", description="The name that its values go under.")
    ] = None

    @property
    def stores(self) -> dict[str, str | None]:
        return {self.save_as: None} if self.save_as else {}


class TransferStep(SpeakingStep):
    label = Label("Transfer", "phone_forwarded", "Hands the call to a person")
    listens, moves_on = False, False

    kind: Literal["transfer"]
    line: Spoken = ""
    number: str = ""
    extension: str = pydantic.Field(
        "",
        coerce_numbers_to_str=True,
        title="Extension",
        description="Keyed once the number answers: digits, * and #. A comma waits a second.",
    )
    brief: Spoken = pydantic.Field(
        "", title="Brief", description="Said only to whoever picks up, who presses 1 to take the call."
    )

    @property
    def hands_over(self) -> bool:
        return True


class EndStep(SpeakingStep):
    label = Label("End", "call_end", "Says goodbye, and hangs up")
    listens, moves_on = False, False

    kind: Literal["end"]
    line: Spoken = ""
    outcome: Outcome = "completed"
    do_not_call: Flag = pydantic.Field(
        False, title="Never call again", description="Puts the caller's number on the do-not-call list."
    )

    @property
    def ends_as(self) -> str:
        return self.outcome

    def faults(self) -> Iterator[str]:
        if self.paths:
            yield "An end step hangs up, so it can't have paths. Remove them, or make it a line step."


# In the order that the canvas offers them.
Step = Annotated[
    ReplyStep
    | LineStep
    | SayStep
    | AskStep
    | ConfirmStep
    | KeypadStep
    | BranchStep
    | SetStep
    | ActionStep
    | SendStep
    | PartStep
    | TransferStep
    | EndStep,
    pydantic.Field(discriminator="kind"),
]
STEP_KINDS: dict[str, type[BaseStep]] = {
    get_args(spec.model_fields["kind"].annotation)[0]: spec for spec in get_args(get_args(Step)[0])
}
