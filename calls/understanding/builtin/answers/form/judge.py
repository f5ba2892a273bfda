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


def _odds(pairs: Sequence[tuple[str, str]]) -> list[float] | None:
    try:
        return [float(odds) for odds in entail(pairs)]
    except ModelUnavailable:
        return None


def is_name(words: str, *, surely: bool = False) -> bool | None:
    odds = _odds([(anyascii(words).title(), "This is a person's name.")])
    return odds[0] > (0 if surely else _ALONE) if odds else None


def is_place(words: str) -> bool | None:
    odds = _odds([(words, "This is a place.")]) if unmarked(words).isascii() else None
    return odds[0] > _ALONE if odds else None


def support(said: Speech, slot: Slot, values: Sequence[str]) -> list[float] | None:
    """For each, the log-odds that the words give it as this field's value. The model knows only English."""
    return _odds([(said.raw, f"{slot.subject} is {value}.") for value in values]) if said.is_english else None
