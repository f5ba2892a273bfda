"""What the engine remembers, by how long it lasts: the call, a visit, a turn, the ending."""

from dataclasses import dataclass, field, fields
from typing import Any, Literal, NamedTuple, TypeVar

import pydantic

from flows.engine.callbacks import CallbackTerms
from flows.engine.effects import By, Message, Purpose
from flows.engine.inputs import Answer, Choice, Event, Passage, Reading
from flows.spec.text import Piece

T = TypeVar("T")
WISHES = ("not_now_reason", "callback_at")
Machine = Literal["greeting", "beep", "fax"]
# What the call does next, once nothing is being said or waited for. `machine.NEXT` carries each out.
Then = Literal[
    "welcome", "open", "enter", "greet", "speak", "listen", "move_on", "finish_action", "reply", "answer",
    "transfer", "leave_message", "goodbye", "unclear", "trouble", "end", "hang_up", "go_on", "no_person",
    "hold", "nobody", "reopen", "leave_part", "stand_by",
]  # fmt: skip


@dataclass(frozen=True, kw_only=True)
class Speech:
    """What the agent is saying. A model's reply has a `purpose`, and no text until it is written."""

    id: int
    at: float
    cause: int | None
    words_to_interrupt: int
    pieces: tuple[Piece, ...] = ()
    purpose: Purpose | None = None
    is_the_steps: bool = False  # the step's own line, as against a phrase or an off-path answer
    passages: tuple[Passage, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Way:
    """Which of the step's own paths to check, and what to do when no path is taken, and why."""

    own: Literal["all", "rules", "none"]
    reason: str
    to: str | None = None
    by: Literal["next", "rule"] = "next"
    then: Then = "speak"
    correcting: str | None = None  # the correction that goes along with the move


@dataclass(frozen=True, kw_only=True)
class Wait:
    """An answer that the call can't go on without."""

    on: Literal["read", "decision", "tool", "transfer", "pause", "beep", "last_words", "hold"]
    id: int = 0
    way: Way | None = None  # of a decision
    name: str = ""  # the tool, or the number of a transfer
    arguments: dict[str, Any] = field(default_factory=dict)
    until: float | None = None
    unseen: bool = False  # the tool was called before the caller's first words


@dataclass(frozen=True, kw_only=True)
class CallerTurn:
    """The caller turn being handled, until the call moves or speaks."""

    text: str
    alternatives: tuple[str, ...] = ()
    silent: bool = False
    early: bool = False  # said before the step spoke, so it can't answer the step's question
    screened: bool = False  # it has been looked at for requests
    earlier: bool = False  # it is over, and only its answer to this step is being used
    late: str = ""  # a word or two that came while it was being decided
    digits: str | None = None
    answer: Answer | None = None
    collected: dict[str, Any] = field(default_factory=dict)
    others: dict[str, str] = field(default_factory=dict)  # what it did to other answers, in words, by step
    model: str = ""
    ms: int = 0


@dataclass(frozen=True, kw_only=True)
class Given:
    """An answer to an `ask` step, and the words that gave it."""

    step: str
    answer: Answer
    words: str
    visit: int | None = None  # the visit whose open question it answered
    asked: bool = False  # the call has been through the step
    used: bool = False  # the step's paths have been checked with this value
    awaited: bool = False  # the call is going back to the step, to check this change
    changes: int = 0


class Leads(NamedTuple):
    """Where a changed answer's rules lead."""

    name: str
    to: str
    reason: str


class Beside(NamedTuple):
    """A question that is being answered first, and what the call does then."""

    question: str
    then: Then


@dataclass(frozen=True, kw_only=True)
class HeldWords:
    """Words that are in the transcript, and are yet to be screened or taken as a turn."""

    text: str
    ref: int | None
    early: bool = False
    urgent: Choice | None = None  # the pick of an urgent `ai` path
    alternatives: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Worked:
    """How a `set` came by one value, so that it can be worked out again."""

    step: str
    name: str
    value: Any = None  # None for a list or an object
    follows: tuple[str, ...] = ()  # the names that it read, and that still hold what it read
    read: dict[str, Any] = field(default_factory=dict)  # what they held, but for lists and objects
    hidden: tuple[str, ...] = ()  # those of them that are masked


class LooseKeys(NamedTuple):
    """Keys in a row, on steps that take them one by one, that were no step's answer."""

    digits: str
    until: float
    hidden: bool  # one of them may have been meant for a secret step


@dataclass(kw_only=True)
class Visit:
    """The call's stay on one step. Each move makes a new one, even a move to the same step."""

    arrived: int = 0  # the counter when the call reached the step
    entered: bool = False
    heard: bool = False  # the step's own line has been heard to its end
    talked_over: bool = False
    returning: str | None = None  # what the part is about to return, where a call would have ended
    returned: bool = False  # the step's part has run
    step_turns: int = 0
    silence_repeats: int = 0
    unclear: int = 0
    repeats_asked: int = 0
    failures: int = 0
    tool_rounds: int = 0
    keys: str = ""
    waited: Literal["moment", "someone"] | None = None  # what the caller asked the agent to wait for
    so_far: str = ""  # the start of an answer
    parts: int = 0
    leads: Leads | None = None
    beside: Beside | None = None
    first_offered: int = 0  # where in its choices the step has got to
    offered: tuple[str, ...] = ()  # those that it said last
    # Why it is about to ask again.
    again: Literal["unclear", "invalid", "none_left", "either_half"] | None = None
    broken: tuple[Piece, ...] = ()  # the words that name the limit which the last answer broke
    correcting: str | None = None  # the `confirm` step whose one correction is being made, or read back


@dataclass(kw_only=True)
class Ending:
    """The call on its way out. Until the line has closed, a move calls it off."""

    planned: str | None = None  # the outcome that the call will have once its last line has played
    transferring: Literal["step", "request"] | None = None
    transferred_to: str | None = None
    line_closed: bool = False
    opting_out: bool = False  # the call is on the steps of `on_request.opt_out`, and no move calls it off


@dataclass(frozen=True, kw_only=True)
class Move:
    """A move that has been chosen, with what it would store."""

    to: str
    by: By
    reason: str
    path: str | None = None
    collected: dict[str, Any] = field(default_factory=dict)
    correcting: str | None = None


class Listened(NamedTuple):
    step: str
    visit: Visit


@dataclass(frozen=True, kw_only=True)
class Check:
    """A move that waits for the caller's yes, and the call as it was when the doubt arose."""

    move: Move
    question: tuple[Piece, ...]
    given: Given | None = None  # the answer in doubt, which isn't stored meanwhile
    reading: Reading | None = None  # for a change in doubt, that of its turn, which goes on after the reply
    asked: bool = False
    step: str
    visit: Visit
    way: Way
    turn: CallerTurn | None
    message: str
    answering: str
    held: tuple[HeldWords, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Doubt:
    """Words that may be an opt-out, and what the call goes back to if they aren't."""

    words: str
    asked: bool = False
    turn: CallerTurn | None = None  # None for words that made no turn
    reading: Reading | None = None
    way: Way | None = None
    answering: str = ""
    then: Then | None = None
    end: Ending = field(default_factory=Ending)
    held: tuple[HeldWords, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Hold:
    """The wait for a person. Once it is `over`, the steps in `lines` say theirs again, and `then` follows."""

    lines: tuple[str, ...]
    then: Then
    outcome: str  # if nobody comes
    until: float = 0
    over: bool = False


@dataclass(frozen=True, kw_only=True)
class Takeover:
    """A chat in the staff's inbox. It waits until it has a `holder`."""

    reason: str  # "request", "step" or "staff"
    until: float
    name: str = ""
    holder: str = ""
    has_written: bool = False  # so the step's question is no longer the last thing asked
    lines: int = 0  # of the customer's


@dataclass(kw_only=True)
class Values:
    """What one flow knows. A part starts with none of it."""

    data: dict[str, Any] = field(default_factory=dict)
    values: dict[str, Any] = field(default_factory=dict)
    # The true values of those that are masked: as a fixed line may say them, and as rules and tools get them.
    private: dict[str, Any] = field(default_factory=dict)
    secrets: dict[str, Any] = field(default_factory=dict)
    given: dict[str, Given] = field(default_factory=dict)  # by the value's name; replaced, never changed
    sent: tuple[str, ...] = ()  # the answers that an action has used
    refused: tuple[Given, ...] = ()  # changes that came too late
    unseen: tuple[str, ...] = ()  # the values that were looked up before the caller's first words
    looked_up: tuple[str, ...] = ()  # the tools that did so
    result: str | None = None
    status: int | None = None  # of the last tool's answer
    error: Any = None  # its JSON, if it was a failure
    worked: tuple[Worked, ...] = ()
    global_from: str | None = None

    def whole(self, name: str) -> Any:
        return self.secrets.get(name, self.private.get(name, self.values.get(name)))

    def take_over(self, other: "Values") -> None:
        vars(self).update({each.name: getattr(other, each.name) for each in fields(Values)})


@dataclass(kw_only=True)
class Frame(Values):
    """A flow that waits on one of its steps for a part to return."""

    step: str
    save_as: str | None = None
    since: int = 0  # the counter when the call entered the part

    def with_part(self, values: dict[str, Any]) -> dict[str, Any]:
        """Its values, if the part were to return these."""
        # A wish to be rung later is the call's, wherever it was said.
        wishes = {name: values[name] for name in WISHES if name in values}
        own = {name: value for name, value in values.items() if name not in WISHES}
        return self.values | wishes | ({self.save_as: own} if self.save_as else {})


@dataclass(kw_only=True)
class State(Values):
    """The call. What lasts less long is in `visit`, `turn` and `end`."""

    version: Literal[2] = 2
    channel: Literal["voice", "chat"]
    call: dict[str, Any]
    workspace: dict[str, str] = field(default_factory=dict)  # as they were when the call began
    zone: str
    language: str
    reaches_phones: bool = True  # a browser's call doesn't
    rang_us: bool = False  # it is an inbound phone call
    callbacks: CallbackTerms = field(default_factory=CallbackTerms)
    edition: int = 1  # see `Connected`
    inbox_seconds: int = 0
    started_at: float | None = None
    counter: int = 0
    cause: int | None = None

    step: str
    visit: Visit = field(default_factory=Visit)
    turn: CallerTurn | None = None
    end: Ending = field(default_factory=Ending)
    takeover: Takeover | None = None
    opted_out: bool = False
    outcome: str | None = None

    frames: tuple[Frame, ...] = ()  # the flows around the part that it is in, outermost first
    ahead: dict[str, Given] = field(default_factory=dict)  # early answers for other flows, by step; replaced
    hidden: tuple[str | int | float, ...] = ()  # the private values that are masked wherever they come again
    private_words: tuple[str, ...] = ()  # the caller's, which a reason may yet quote

    history: tuple[tuple[int, Message], ...] = ()
    message: str = ""
    last_event: str | None = None
    total_turns: int = 0
    moves: int = 0  # since the call last listened
    caller_lines: int = 0  # in the transcript, whether or not they made a turn

    then: Then | None = None
    question: str = ""  # the caller's own, to be answered before that
    owed: tuple[Piece, ...] = ()  # other words to say first
    speech: Speech | None = None
    wait: Wait | None = None
    screens: dict[int, HeldWords] = field(default_factory=dict)  # being checked for an opt-out
    held_words: tuple[HeldWords, ...] = ()
    held_events: tuple[Event, ...] = ()
    unmatched_events: tuple[Event, ...] = ()  # stored, but with no path on the step that held them

    check: Check | None = None
    checked: Literal["yes", "no"] | None = None  # what the caller said to a check of this turn
    ruled_out: str | None = None  # the path that they said no to
    answering: str = ""  # the question that this turn answers, when a check has come between
    listened: Listened | None = None  # where a check waits, when a step that doesn't listen raises it
    doubt: Doubt | None = None
    no_opt_out: str = ""  # words that looked like one, and aren't to be asked about

    talking: str | None = None  # the caller's words so far, while they speak
    has_floor: bool = False  # those words have stopped the agent
    last_words_to_interrupt: int = 0
    listening_since: float | None = None
    quiet: float = 0  # seconds of silence before `listening_since`, since the caller's last input
    patience: float = 0
    asked_still_there: bool = False
    wake_at: float | None = None

    spare_key: str = ""
    loose_keys: LooseKeys | None = None
    gathered_keys: str = ""  # those of them that are yet to be taken as a turn
    pieces: tuple[str, ...] = ()  # the digits that the caller's last lines ended with
    pieces_at: tuple[float, ...] = ()
    missed_secret: tuple[str, int] | None = None  # the secret step that gave up, and on which turn

    person: Literal["spoke", "keyed"] | None = None  # what shows that this is no mailbox
    replies: int = 0  # until then, the turns that waited for the agent to finish
    guessed: Machine | None = None  # by the carrier, and not yet acted on
    screener: Literal["prompt", "hold"] | None = None  # the most that one has said
    hold: Hold | None = None
    answered: bool = False  # someone has answered a question
    opening: tuple[str, ...] = ()  # until then, the steps that have spoken

    @property
    def awaits_yes_or_no(self) -> bool:
        return bool((self.check and self.check.asked) or (self.doubt and self.doubt.asked))

    @property
    def is_busy(self) -> bool:
        return bool(self.speech or self.wait or self.screens)

    @property
    def collected(self) -> dict[str, Any]:
        """The call's values as the outermost flow names them."""
        values = self.values
        for frame in reversed(self.frames):
            values = frame.with_part(values)
        return values

    def copy(self) -> "State":
        """Only these are changed in place."""
        new = _copied(self)
        new.visit, new.end = _copied(self.visit), _copied(self.end)
        new.screens, new.frames = dict(self.screens), tuple(map(_copied, self.frames))
        for each in (new, *new.frames):
            each.values, each.private, each.secrets = (
                dict(each.values),
                dict(each.private),
                dict(each.secrets),
            )
        return new

    def to_json(self) -> dict[str, Any]:
        """It may hold secret digits, so store it encrypted."""
        return {**_json.dump_python(self, mode="json", exclude_defaults=True), "version": self.version}

    @staticmethod
    def from_json(stored: dict[str, Any]) -> "State":
        return _json.validate_python(stored if stored["version"] > 1 else _from_version_1(stored))


def _copied(original: T) -> T:
    """Every input copies the state, and `replace` would be a quarter of the engine's time."""
    new = object.__new__(type(original))
    new.__dict__ = vars(original).copy()
    return new


def _from_version_1(flat: dict[str, Any]) -> dict[str, Any]:
    """It had the visit's and the ending's fields beside the call's. Each group ignores the others'."""
    return flat | {"version": 2, "visit": flat, "end": flat | {"planned": flat.get("ending")}}


_json = pydantic.TypeAdapter(State)
