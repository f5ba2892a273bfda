"""What a provider of listening or speaking has to do."""

from dataclasses import dataclass
from importlib.util import find_spec
from typing import Protocol

from integrations.speech.audio import Sound
from integrations.speech.workers import Urgency

NOT_INSTALLED = 'Voice needs the "voice" extra. Install Callpath again with [voice] after its name or path.'


class SpeechFailed(Exception):
    """Listening or speaking didn't work. The message is fit for staff."""


@dataclass(frozen=True)
class Hint:
    """What the listener may assume about the words."""

    language: str = "en"
    expects: str | None = None  # a field's type, or `digits`
    choices: tuple[str, ...] = ()
    question: str = ""


class Listener(Protocol):
    async def load(self) -> None:
        """Does whatever would make the first turn slow."""

    async def hear(self, sound: Sound, hint: Hint, urgency: Urgency = Urgency.NOW) -> str:
        """The words in a stretch of sound, which are none for a noise."""

    async def close(self) -> None: ...


class Speaker(Protocol):
    async def load(self) -> None:
        """Does whatever would make the first sentence slow."""

    async def say(self, text: str, urgency: Urgency = Urgency.NOW) -> Sound:
        """The sound of one sentence."""

    async def close(self) -> None: ...


def is_installed() -> bool:
    return all(find_spec(name) for name in ("faster_whisper", "piper"))
