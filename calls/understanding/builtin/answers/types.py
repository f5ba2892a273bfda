"""What a step wants from the caller, and what was made of the reply."""

from dataclasses import dataclass

from flows.spec.value_types import Value


@dataclass(frozen=True)
class Wanted:
    name: str
    type: str  # One of the format's `FIELD_TYPES`.
    meaning: str = ""
    choices: tuple[str, ...] = ()
    question: str = ""
    pattern: str = ""  # of a code
    region: str = ""  # of a phone number
    offered: tuple[str, ...] = ()  # the choices that the agent has just named
    typed: bool = False  # in a chat, so that nothing is misheard


@dataclass(frozen=True)
class Evidence:
    """What a reader saw that bears on whether its value is right."""

    strain: float = 0  # how much was passed over that may have been part of it
    bent: float = 0  # how far words were taken by their sound
    rivalry: float = 0  # the share of the chance that went to other readings of them
    # How many of these a listener had to get right.
    letters: str = ""
    digits: int = 0
    names: int = 0
    slack: bool = False  # a letter could have been lost, and the rest would still fit
    measured: bool = False  # the reader's own confidence comes from a fit, which no other may raise


@dataclass(frozen=True)
class Parsed:
    # None is unclear. A date is YYYY-MM-DD, a time HH:MM, and a choice exactly as it was listed.
    value: Value | None
    # The chance that this reading is right, an unclear one included.
    confidence: float
    reason: str
    # A plain "I don't know" or "I'd rather not say".
    declined: bool = False
    # On a read-back: the step whose answer is being corrected.
    about: str | None = None
    # The words are only the start of an answer.
    partial: bool = False
    # They give a time, but not its half of the day.
    either_half: bool = False
    evidence: Evidence = Evidence()
