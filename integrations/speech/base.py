"""What a provider of listening or speaking has to do. Whatever of it fails raises SpeechFailed."""

from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from dataclasses import dataclass
from enum import IntEnum
from importlib.util import find_spec
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    import numpy as np

    from integrations.speech.audio import Sound

NOT_INSTALLED = 'Voice needs the "voice" extra. Install Callpath again with [voice] after its name or path.'


class SpeechFailed(Exception):
    """Listening or speaking didn't work. The message is fit for staff."""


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


class Ending(IntEnum):
    """What a listener that follows turns makes of the words so far."""

    NO = 0  # After another, it means that the caller has gone on.
    LIKELY = 1  # A reply can be drafted.
    SURE = 2  # `final` gives the same words at once, unless more speech is added.


@dataclass(frozen=True)
class Words:
    text: str  # empty for a noise
    seconds: float  # of the sound that they were heard in
    alternatives: tuple[str, ...] = ()  # the likeliest first
    ending: Ending = Ending.NO


@dataclass(frozen=True)
class Voice:
    """All that decides how a text sounds."""

    language: str
    provider: str
    name: str = ""
    model: str = ""
    speed: float = 1


class Session(Protocol):
    """One turn of the caller's. It is the pipeline that decides when the turn is over."""

    def add(self, frame: "np.ndarray", *, is_speech: bool) -> None:
        """32 ms at the listening rate. The middle of a pause is left out. It never waits or fails."""

    def partials(self) -> AsyncIterator[Words]:
        """The words so far, and again when their `ending` changes. It is cancelled when the turn is over."""

    async def final(self, hint: Hint) -> Words:
        """The whole turn's words, at a pause. If the caller goes on, it is cancelled, and asked again."""


class Service:
    """A listener or a speaker. Each call has its own, and making one loads nothing."""

    def fetch(self) -> None:
        """Downloads its model, if it runs here."""

    async def load(self) -> None:
        """Does whatever would make its first use slow."""

    async def close(self) -> None:
        """The call is over."""


class Listener(Service, ABC):
    follows_turns = False  # Its partials say when the turn is likely or sure to be over.
    key_terms: tuple[str, ...] = ()  # the flow's
    all_choices: tuple[str, ...] = ()  # of every step, for one that can be told only once

    @abstractmethod
    def listen(self, hint: Hint, pace: Callable[[], float]) -> Session:
        """Begins a turn, and drops the last. Partials are wanted at least every `pace()` s of speech."""


class Speaker(Service, ABC):
    @abstractmethod
    def say(self, text: str, urgency: Urgency = Urgency.NOW) -> AsyncGenerator["Sound", None]:
        """One sentence, in chunks of any length at one rate. Several sentences may be under way at once."""


class SpeechProvider:
    """One that only listens, or only speaks, leaves the other part as it is here."""

    is_local = False  # Sound stays on this machine.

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
