"""What a provider of listening or speaking has to do. Whatever of it fails raises SpeechFailed."""

import re
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from dataclasses import dataclass, field
from enum import IntEnum
from importlib.util import find_spec
from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:
    import numpy as np

    from integrations.speech.audio import Sound

NOT_INSTALLED = 'Voice needs the "voice" extra. Install Callpath again with [voice] after its name or path.'


def clean(text: str) -> str:
    """Another server's text, without what a database would refuse."""
    return " ".join(re.sub("[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]", "", text).split())


class SpeechFailed(Exception):
    """Listening or speaking didn't work. The message is fit for staff.

    An outage is a fault of the provider's that other requests would meet too, so calls skip it for a while.
    """

    def __init__(self, message: str, *, is_outage: bool = False, no_credit: bool = False) -> None:
        super().__init__(clean(message))
        self.is_outage, self.no_credit = is_outage or no_credit, no_credit
        self.was_late, self.status = False, 0

    @classmethod
    def late(cls, who: str, seconds: float) -> "SpeechFailed":
        failure = cls(f"{who} didn't answer within {seconds:g} s.", is_outage=True)
        failure.was_late = True
        return failure

    @classmethod
    def answered(cls, who: str, status: int, detail: str, *, no_credit: bool = False) -> "SpeechFailed":
        is_outage = status in (401, 402, 408, 429) or status >= 500
        failure = cls(f"{who} answered {status}. {detail}", is_outage=is_outage, no_credit=no_credit)
        failure.status = status
        return failure


class Account(NamedTuple):
    """With a provider. One with a name was typed under Providers, so its address has to pass the guard."""

    kind: str
    url: str
    key: str
    model: str = ""
    voice: str = ""
    name: str = ""

    def __repr__(self) -> str:
        return f"Account({self.name or self.kind})"


class Urgency(IntEnum):
    NOW = 0  # a caller is waiting
    SOON = 1  # the next sentence, or a glance at words still being spoken
    LATER = 2  # a line that may never be needed


@dataclass(frozen=True)
class Hint:
    """What the listener may assume about the words."""

    language: str = "en"
    expects: str | None = None  # the name of a value type
    choices: tuple[str, ...] = ()
    question: str = ""
    terms: tuple[str, ...] = ()  # names and rare words that may come up anywhere


class TurnEnd(IntEnum):
    """What a listener that follows turns makes of the words so far."""

    NO = 0  # After another, it means that the caller has gone on.
    LIKELY = 1  # A reply can be drafted.
    SURE = 2  # `final` gives the same words at once, unless more speech is added.


@dataclass(frozen=True)
class Words:
    text: str  # empty for a noise
    seconds: float  # of the sound that they were heard in
    alternatives: tuple[str, ...] = ()  # the likeliest first
    ending: TurnEnd = TurnEnd.NO


@dataclass(frozen=True)
class Voice:
    """All that decides how a text sounds."""

    language: str
    provider: str
    name: str = ""
    model: str = ""
    speed: float = 1
    account: Account | None = field(default=None, repr=False)  # Workspaces don't share cached sound.


class Session(Protocol):
    """One turn of the caller's. It is the pipeline that decides when the turn is over."""

    def add(self, frame: "np.ndarray", *, is_speech: bool) -> None:
        """32 ms at the listening rate. The middle of a pause is left out. It never waits or fails."""

    def partials(self) -> AsyncIterator[Words]:
        """The words so far, and again when their `ending` changes. It is cancelled when the turn is over."""

    async def final(self, hint: Hint) -> Words:
        """The whole turn's words, at a pause. If the caller goes on, it is cancelled, and asked again."""


class SpeechService:
    """A listener or a speaker. Each call has its own, and making one loads nothing."""

    @property
    def used(self) -> float:
        """What it is paid by, so far: a listener's seconds of sound, or a speaker's characters."""
        return 0

    def fetch(self) -> None:
        """Downloads its model, if it runs here."""

    async def load(self) -> None:
        """Does whatever would make its first use slow."""

    async def close(self) -> None:
        """The call is over."""


class Listener(SpeechService, ABC):
    follows_turns = False  # Its partials say when the turn is likely or sure to be over.
    key_terms: tuple[str, ...] = ()  # the flow's
    all_choices: tuple[str, ...] = ()  # of every step, for one that can be told only once

    @abstractmethod
    def listen(self, hint: Hint, pace: Callable[[], float]) -> Session:
        """Begins a turn, and drops the last. Partials are wanted at least every `pace()` s of speech."""


class Speaker(SpeechService, ABC):
    @abstractmethod
    def say(self, text: str, urgency: Urgency = Urgency.NOW) -> AsyncGenerator["Sound", None]:
        """One sentence, in chunks of any length at one rate. Several sentences may be under way at once."""


class SpeechProvider:
    """One that only listens, or only speaks, leaves the other part as it is here."""

    is_local = False  # Sound stays on this machine.
    account: Account | None = None  # when a flow names a row of Providers

    def listener(self, model: str, languages: tuple[str, ...]) -> Listener:
        raise SpeechFailed(f"{type(self).__name__} can't listen. Name another provider for listening.")

    def voice(self, wanted: Voice) -> Voice:
        """With what was left out filled in."""
        raise SpeechFailed(f"{type(self).__name__} can't speak. Name another provider for the voice.")

    def speaker(self, voice: Voice) -> Speaker:
        raise NotImplementedError

    def owns_voice(self, name: str) -> bool:
        """Whether a voice of this name can be no other provider's."""
        return False

    def lack(self) -> str:
        """What keeps it from working at all on this install, such as a key."""
        return ""

    def warnings(self, model: str) -> list[str]:
        """For Publish, about a flow that uses this model."""
        return []


def is_installed() -> bool:
    return all(find_spec(name) for name in ("faster_whisper", "piper"))
