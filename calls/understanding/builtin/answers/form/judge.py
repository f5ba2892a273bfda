"""The entailment model's verdict on words that the grammar can't place. With no model, there is none."""

from collections.abc import Sequence

from anyascii import anyascii

from flows.languages.text import unmarked
from integrations.local.entailment import entail
from integrations.local.hub import ModelUnavailable

from ..speech import Speech
from .slots import Slot

# Log-odds from which the model's word is taken. It seldom goes above 0 for a word with no sentence.
_ALONE = -3.0
_A_NAME = "This is a person's name."


def _odds(pairs: Sequence[tuple[str, str]]) -> list[float] | None:
    try:
        return [float(odds) for odds in entail(pairs)]
    except ModelUnavailable:
        return None


def is_name(words: str, *, surely: bool = False) -> bool | None:
    odds = _odds([(anyascii(words).title(), _A_NAME)])
    return odds[0] > (0 if surely else _ALONE) if odds else None


def is_talk(words: str) -> bool:
    """Whether the words are surely no name."""
    odds = _odds([(words.title(), _A_NAME)]) if words.isascii() else None
    return bool(odds and odds[0] < 2 * _ALONE)


def is_place(words: str) -> bool | None:
    odds = _odds([(words, "This is a place."), (words, _A_NAME)]) if unmarked(words).isascii() else None
    return odds[0] > max(_ALONE, odds[1] + _ALONE) if odds else None


def support(said: Speech, slot: Slot, value: str) -> float | None:
    """The log-odds that the words give this as the field's value. The model knows only English."""
    odds = _odds([(said.raw, f"{slot.subject} is {value}.")]) if said.is_english else None
    return odds[0] if odds else None


def fit_as_text(pieces: Sequence[str], slot: Slot) -> list[float]:
    """The same for free text, which is judged alone: within its sentence, anything is "the message"."""
    subject = slot.subject[0].lower() + slot.subject[1:]
    return _odds([(piece, f"The speaker describes {subject}.") for piece in pieces]) or []
