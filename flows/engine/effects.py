"""What the engine wants done, and what it wants recorded.

An effect for a model holds all that its request depends on, so two that are equal have the same answer.
"""

from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Literal
from zoneinfo import ZoneInfo

from flows.engine.inputs import Answer, Passage
from flows.spec.base import Model
from flows.spec.fields import Field
from flows.spec.flow import Request
from flows.spec.settings import SopChange, SopSection
from flows.spec.text import Piece, shown

Purpose = Literal["reply", "closing", "handover", "read_back", "answer"]


@dataclass(frozen=True, kw_only=True)
class Message:
    """One thing in the conversation. A tool's `text` is its answer, as JSON."""

    speaker: Literal["agent", "caller", "tool"]
    text: str
    tool: str = ""
    arguments: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Speak:
    """Say this, and answer with `Played`. Only one speech is under way at a time."""

    id: int
    pieces: tuple[Piece, ...]
    language: str

    @property
    def text(self) -> str:
        """As it may be shown, with its private values masked."""
        return shown(self.pieces).strip()


@dataclass(frozen=True, kw_only=True)
class ToolOffer:
    name: str
    description: str
    parameters: dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Reply:
    """Write what the agent says next, speaking it as it comes. Answer with `Replied`, then `Played`.

    `reply` follows a step's instructions; `closing` and `handover` do too, as its last words.
    `read_back` checks `answers` with the caller. `answer` answers their off-path question, and no more.
    """

    id: int = field(compare=False)
    step: str
    purpose: Purpose
    model: Model
    language: str
    briefing: str = ""
    instructions: str
    sample: tuple[Piece, ...] = ()  # an example for an LLM; with none, the words themselves
    sop: dict[SopSection, SopChange] = field(default_factory=dict)
    conversation: tuple[Message, ...]
    latest: str  # the caller's latest words
    silent: bool = False  # the caller has gone quiet
    again: bool = False  # the step has spoken already, and the call stayed
    knowledge: tuple[str, ...] = ()
    tools: tuple[ToolOffer, ...] = ()
    answers: tuple[tuple[Field, str], ...] = ()


@dataclass(frozen=True, kw_only=True)
class Offer:
    """An AI path, with its variables filled in."""

    id: str
    to: str
    name: str
    condition: str
    examples: tuple[str, ...] = ()
    collect: tuple[Field, ...] = ()
    is_global: bool = False
    urgent: bool = False
    asks: tuple[str, ...] = ()  # the `ask` steps that it leads to, before the next choice among AI paths


@dataclass(frozen=True, kw_only=True)
class OtherQuestion:
    """An `ask` step besides the open one, which the caller may answer early or, given a `value`, change."""

    step: str
    field: Field
    question: str
    value: Any = None


@dataclass(frozen=True, kw_only=True)
class Understand:
    """Answer with a `Reading` of `text`: any of `requests` that it makes, its values, and its path."""

    id: int = field(default=0, compare=False)
    step: str = ""
    model: Model = field(default_factory=Model)
    text: str
    alternatives: tuple[str, ...] = ()  # the listener's other guesses at it, best first
    typed: bool = False  # in a chat, so that nothing was misheard
    question: str = ""  # what the agent said before it
    conversation: tuple[Message, ...] = ()  # since the call reached the step
    requests: tuple[Request, ...] = ()
    language: str
    languages: tuple[str, ...]
    now: datetime = field(compare=False)  # in the call's zone; a moment later, the answer is the same
    their_zone: str = field(default="", compare=False)  # the caller's own, where it is known

    # The values: a typed `answer`, a yes or no to the read-back of `reads`, or `extract` fields.
    answer: Field | None = None
    reads: dict[str, tuple[Field, str]] = field(default_factory=dict)  # by step: its field and question
    extract: tuple[Field, ...] = ()
    others: tuple[OtherQuestion, ...] = ()
    offered: tuple[str, ...] = ()  # those of the answer's choices that were said last, in order
    so_far: str = ""  # the start of the answer, from the turns before
    region: str = ""  # the country of a phone number that is said without one

    # The path: one of `offers`, or none.
    offers: tuple[Offer, ...] = ()
    goal: str = ""  # the step's instructions, or its title
    guidance: str = ""
    values: dict[str, Any] = field(default_factory=dict)
    default: str | None = None  # the step that the call goes to when none fits; None when it stays
    silent: bool = False
    # A rule on the answer may yet settle it, so a reader that would pay twice may leave the path until asked.
    has_no_path: bool = False  # the step will only say its line again, whatever the words are
    path_can_wait: bool = False
    # The offers that no floor or check could hold back, so that a pick needn't wait for its confidence.
    taken_anyway: tuple[str, ...] = field(default=(), compare=False)

    @property
    def their_now(self) -> datetime:
        return self.now.astimezone(ZoneInfo(self.their_zone)) if self.their_zone else self.now

    @property
    def wants_values(self) -> bool:
        return bool(self.answer or self.reads or self.extract or self.others)

    @property
    def needs_path(self) -> bool:
        return bool(self.offers) and not self.path_can_wait

    def without_path(self) -> "Understand":
        return replace(
            self, offers=(), goal="", guidance="", values={}, default=None, silent=False, path_can_wait=False
        )


@dataclass(frozen=True, kw_only=True)
class CallTool:
    """Store the intent, send the request once, and answer with `ToolAnswered`.

    `url`, `headers` and `arguments` may hold secret digits. Only `shown` may be kept or logged.
    """

    id: int
    step: str
    name: str
    method: str
    url: str = field(repr=False)
    headers: dict[str, str] = field(repr=False)
    arguments: dict[str, Any] = field(repr=False)
    shown: dict[str, Any]
    timeout: float
    credential: str | None
    secrets: tuple[str, ...] = field(repr=False)

    @property
    def is_message(self) -> bool:
        """It is a `send` step's, and its arguments are the message."""
        return self.method == "SEND"


@dataclass(frozen=True)
class Drop:
    """Stop the speech or the model request with this id; its answer is no longer wanted."""

    id: int


@dataclass(frozen=True)
class Expect:
    """What the caller is about to be asked for, as a hint to the listener."""

    type: str | None  # a field's type, `digits`, or None for anything
    choices: tuple[str, ...]
    language: str
    secret: bool  # keep the caller's sound out of recordings and away from remote listeners
    pattern: str = ""  # of a code
    region: str = ""  # of a phone number
    private: bool = False  # keep it away from remote listeners, though its words are needed


@dataclass(frozen=True)
class SetTimer:
    """Send `TimePassed` at this time, in place of any timer before."""

    at: float | None


@dataclass(frozen=True)
class Transfer:
    """Hand the call to this number, and answer with `TransferEnded`.

    `extension` is keyed once it answers. With a `brief`, whoever picks up hears that and then `prompt`, and
    has the call only if they press 1. Only `shown` may be kept or logged.
    """

    number: str
    extension: str = ""
    brief: tuple[Piece, ...] = field(default=(), repr=False)
    shown: str = ""
    prompt: str = ""
    language: str = ""


@dataclass(frozen=True)
class OptOut:
    """Put the caller on the do-not-call list, before carrying out any later effect."""

    words: str


@dataclass(frozen=True)
class Unsay:
    """Mask these digits in what has been stored since this time: they have turned out to be secret."""

    digits: tuple[str, ...] = field(repr=False)
    since: float
    values: tuple[str | int | float, ...] = field(default=(), repr=False)  # private ones, in any form
    lines: tuple[str, ...] = field(default=(), repr=False)  # the caller's latest, which go whole


@dataclass(frozen=True)
class Receipt:
    ref: int | None
    result: Literal["moved", "stored", "pending", "refused"]
    reason: str = ""


@dataclass(frozen=True)
class Ended:
    """Hang up. No input changes the call after this."""

    outcome: str
    transferred_to: str | None = None


@dataclass(frozen=True, kw_only=True)
class Note:
    """Something for the call's timeline. Notes and tool calls share one order, by `id`."""

    id: int
    at: float
    step: str
    cause: int | None


@dataclass(frozen=True, kw_only=True)
class Said(Note):
    """A line of the transcript. The agent's holds only what was played."""

    speaker: Literal["agent", "caller", "staff"]
    text: str
    name: str = ""  # of the member of staff
    cut: bool = False  # the agent was interrupted
    aside: bool = False  # the caller spoke over the agent, and it decided nothing
    passages: tuple[Passage, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Alternative:
    """A path that was looked at: an AI path with its chance, or a rule path with why it failed."""

    path: str | None
    to: str | None
    text: str
    chance: float | None = None


By = Literal["request", "rule", "ai", "always", "next", "event", "stay", "staff"]
NoteKind = Literal["event", "fault", "brief", "set", "barred", "staff"]
Flag = Literal[
    "failed_safe", "under_floor", "missing_fields", "unclear", "checking", "confirmed", "denied", "screener"
]


@dataclass(frozen=True, kw_only=True)
class Decided(Note):
    """Why the call left `step`, or stayed (`to` is None). The confidence is 1 when code decided."""

    to: str | None
    by: By
    reason: str
    path: str | None = None
    request: Request | None = None
    confidence: float = 1
    measured: bool | None = None  # None when no model had a say
    model: str = ""
    ms: int = 0
    flag: Flag | None = None
    alternatives: tuple[Alternative, ...] = ()
    collected: dict[str, Any] = field(default_factory=dict)
    answer: Answer | None = None

    @property
    def weighed_paths(self) -> bool:
        return self.by != "request" and (self.measured is not None or self.flag == "failed_safe")


@dataclass(frozen=True, kw_only=True)
class Noted(Note):
    """An event that arrived, a fault, or the brief for whoever takes the call over."""

    kind: NoteKind
    text: str
    data: dict[str, Any] = field(default_factory=dict)


Effect = (
    Speak | Reply | Understand | CallTool | Drop | Expect | SetTimer | Transfer | OptOut | Receipt
    | Unsay | Ended | Said | Decided | Noted
)  # fmt: skip
