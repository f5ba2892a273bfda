"""Everything that can happen to a call. A call's inputs, in order, are enough to run it again."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

import pydantic

from flows.engine.callbacks import CallbackTerms
from flows.spec.flow import Request

VERSION = 2


@dataclass(frozen=True, kw_only=True)
class Happening:
    """The call's loop fills in `at` and `played` as it hands an input to the engine."""

    at: float = 0  # Unix time
    played: str = ""  # what the caller has heard so far of the speech under way
    ref: int | None = None  # the sender's own number, which comes back as the `cause` of what follows


@dataclass(frozen=True, kw_only=True)
class FromTheLine(Happening):
    """By voice, it carries what listeners and voices have done since the last of its kind."""

    stood_in: str = ""  # who listened or spoke in place of the flow's first choice, and why
    speech_used: dict[str, int] = field(default_factory=dict)  # seconds or characters, by provider


@dataclass(frozen=True, kw_only=True)
class Connected(Happening):
    kind: Literal["connected"] = "connected"
    callbacks: CallbackTerms = field(default_factory=CallbackTerms)
    earlier: dict[str, Any] = field(default_factory=dict)  # what they answered on earlier calls, by name
    # A call keeps the order of a turn that it began with, or its stored inputs would name the wrong requests.
    edition: int = VERSION
    inbox_seconds: int = 0  # that a chat may wait for a person; 0 where none can join it


@dataclass(frozen=True, kw_only=True)
class Talking(Happening):
    """The caller has begun to speak, and these are their words so far. A `Heard` must follow."""

    kind: Literal["talking"] = "talking"
    text: str = ""


@dataclass(frozen=True, kw_only=True)
class Heard(FromTheLine):
    """The caller's words. No words means that the sound was only noise.

    A transcript comes late, so `timing` says when they were spoken, against the agent's latest speech:
    `before` it began, `during` it, or at its `end` (in its last second). None means just now.
    """

    kind: Literal["heard"] = "heard"
    text: str
    timing: Literal["before", "during", "end"] | None = None
    alternatives: tuple[str, ...] = ()  # the listener's other guesses, best first


@dataclass(frozen=True, kw_only=True)
class Pressed(Happening):
    kind: Literal["pressed"] = "pressed"
    key: str


@dataclass(frozen=True, kw_only=True)
class Event(Happening):
    kind: Literal["event"] = "event"
    name: str
    data: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class TimePassed(Happening):
    kind: Literal["time_passed"] = "time_passed"


@dataclass(frozen=True, kw_only=True)
class Played(FromTheLine):
    """The caller has heard a `Speak` or a `Reply` to its end."""

    kind: Literal["played"] = "played"
    id: int


@dataclass(frozen=True, kw_only=True)
class ModelAnswer(Happening):
    id: int
    failure: str = ""  # why the model gave nothing usable
    model: str = ""
    provider: str = ""  # whose tokens they are
    ms: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    stood_in: str = ""  # who answered in place of the flow's first choice, and why
    remark: str = ""  # a fault that didn't stop the answer
    also_spent: tuple[tuple[str, int, int], ...] = ()  # a provider and its tokens, on an answer that failed


@dataclass(frozen=True, kw_only=True)
class Asked:
    """A request that the caller made."""

    request: Request
    confidence: float = 1
    reason: str = ""
    measured: bool = True
    wrong_number: bool = False
    callback_at: str | None = None
    doubtful: bool = False  # an opt-out that may be something else
    goes_on: bool = False  # the same words also carry on the call's business


@dataclass(frozen=True, kw_only=True)
class Answer:
    """A typed answer, which is None when unclear. On a read-back, `about` is the `ask` step to correct."""

    value: Any = None
    confidence: float = 1
    reason: str = ""
    measured: bool = True
    declined: bool = False
    about: str | None = None
    partial: bool = False  # the words are only the start of an answer
    either_half: bool = False  # they give a time, but not its half of the day
    words: str = ""  # those that gave an early answer, which the engine adds when it uses one
    more: bool = False  # the caller asks for other choices than those on offer


@dataclass(frozen=True, kw_only=True)
class Choice:
    """The id of the path that a model picked, or None. In `chances`, the empty id stands for none."""

    path: str | None = None
    confidence: float = 1
    reason: str = ""
    measured: bool = True  # False when the confidence is the model's opinion of itself
    chances: dict[str, float] = field(default_factory=dict)
    fields: dict[str, Any] = field(default_factory=dict)
    failure: str = ""  # why there is no pick, of a path that could have waited


@dataclass(frozen=True, kw_only=True)
class Reading(ModelAnswer):
    """All that a model found in a turn. A request that was spotted counts even with a `failure`."""

    kind: Literal["understood"] = "understood"
    asked: Asked | None = None
    language: str | None = None  # the one asked for, or else the one spoken
    answer: Answer | None = None
    others: dict[str, Answer] = field(default_factory=dict)  # early answers and changes, by step
    extracted: dict[str, Any] = field(default_factory=dict)
    question: str = ""  # the caller's own, beside an answer or a path
    choice: Choice | None = None  # None leaves a path that can wait to be asked for
    judged: bool = False  # an LLM gave a verdict on requests, even if that was none


@dataclass(frozen=True, kw_only=True)
class ToolWanted:
    name: str
    arguments: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Passage:
    text: str
    source: str


@dataclass(frozen=True, kw_only=True)
class Replied(ModelAnswer):
    """A `Reply` has been written. If it has text and no failure, a `Played` follows."""

    kind: Literal["replied"] = "replied"
    text: str = ""
    tool: ToolWanted | None = None
    no_answer: bool = False  # there was nothing true to say
    passages: tuple[Passage, ...] = ()


@dataclass(frozen=True, kw_only=True)
class ToolAnswered(Happening):
    kind: Literal["tool_answered"] = "tool_answered"
    id: int
    answer: Any = None  # with a failure, the JSON that came with it
    failure: str = ""
    status: int | None = None  # None when no HTTP answer came
    ms: int = 0


@dataclass(frozen=True, kw_only=True)
class TransferEnded(Happening):
    """The person picked up, or a chat may wait for one, or `failure` says why not."""

    kind: Literal["transfer_ended"] = "transfer_ended"
    failure: str = ""
    dialled: str = ""  # the number as it was rung, which may not be as it was written


@dataclass(frozen=True, kw_only=True)
class MachineAnswered(Happening):
    """A mailbox took the call. Send it again with `ready` once its greeting is over."""

    kind: Literal["machine_answered"] = "machine_answered"
    ready: bool = False
    guess: bool = False  # the carrier's, and not from the greeting's own words
    fax: bool = False


@dataclass(frozen=True, kw_only=True)
class HandedOver(Happening):
    """Staff want a person to take the call."""

    kind: Literal["handed_over"] = "handed_over"


@dataclass(frozen=True, kw_only=True)
class HungUp(FromTheLine):
    kind: Literal["hung_up"] = "hung_up"
    by: str = ""  # the member of staff who ended it


@dataclass(frozen=True, kw_only=True)
class StaffActed(Happening):
    """A person does something to a chat. Answered with a `Receipt`."""

    kind: Literal["staff_acted"] = "staff_acted"
    action: Literal["claim", "write", "leave", "close", "hand_back"]
    name: str  # as the customer sees it
    holder: str  # tells one person from another
    text: str = ""
    step: str = ""


@dataclass(frozen=True, kw_only=True)
class Faulted(FromTheLine):
    """Listening or speaking failed; it stands in for a `Played`. After a fatal one nothing is said."""

    kind: Literal["faulted"] = "faulted"
    message: str
    fatal: bool = False


@dataclass(frozen=True, kw_only=True)
class Resumed(Happening):
    """Another process has taken the call over, and whatever was under way is lost."""

    kind: Literal["resumed"] = "resumed"


Input = (
    Connected | Talking | Heard | Pressed | Event | TimePassed | Played | Reading | Replied
    | ToolAnswered | TransferEnded | MachineAnswered | HandedOver | HungUp | Faulted | Resumed | StaffActed
)  # fmt: skip

_json: pydantic.TypeAdapter[Input] = pydantic.TypeAdapter(
    Annotated[Input, pydantic.Field(discriminator="kind")]
)


def to_json(happened: Input) -> dict[str, Any]:
    fields = _json.dump_python(happened, mode="json", exclude_defaults=True)
    return {"version": VERSION, "kind": happened.kind, **fields}


def from_json(stored: dict[str, Any]) -> Input:
    return _json.validate_python({"edition": stored.get("version", VERSION), **stored})
