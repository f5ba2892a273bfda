"""What callers say whatever the topic: a yes, a no, a question back.

Such replies share no words with a condition, and the entailment model reads only English. So a reply is
matched to a kind, in any language, and the kind's plain English wording is read against the condition.
"""

import re
from functools import cache
from typing import get_args

import numpy as np

from flows.languages.parts.deciding import ReplyKind
from flows.languages.text import APOSTROPHES, FULL_STOPS
from integrations.local import embedding

from ..cues import DECIDING, has_cue

_WORDINGS: dict[str, list[str]] = {
    kind: [each for words in DECIDING if kind in words.examples for each in words.examples[kind].split(" | ")]
    for kind in get_args(ReplyKind)
}
# What the entailment model is given in a reply's place, whatever its language.
YES, NO, APPROVAL, GAVE_IN = "Yes.", "No.", "Yes, that's good.", "Yes, go ahead."
ANSWERS = {"yes": YES, "no": NO, "change": "No, change that.", "other": "What else do you have?"}
STALLS = {
    "repeat": "Can you repeat that?",
    "wait": "Hold on a moment.",
    "unsure": "I don't know.",
    "greeting": "Hello.",
}
DESCRIPTIONS = {
    "yes": "a yes",
    "no": "a no",
    "change": "a correction",
    "other": "a request for another option",
    "question": "a question",
    "repeat": "a request to repeat",
    "wait": "a request to wait",
    "unsure": "hesitation",
    "greeting": "a greeting",
}
SHARPNESS = 12
# A reply that is no nearer than this to any wording is probably of no kind.
NEAR = 0.55
PLAINLY = 0.8
# A smaller share of a kind isn't worth the model's time.
SLIGHT = 0.1


def listed(text: str) -> str | None:
    """The kind of a text that is one of the wordings. Embeddings blur such short texts together."""
    return _kinds_by_letters().get(letters(text))


def letters(text: str) -> str:
    return re.sub(rf'[\s,¿¡;:"{FULL_STOPS}{APOSTROPHES}-]', "", text.casefold()) or text


def shares(text: str, vector: np.ndarray) -> dict[str, float]:
    """How much a text is of each kind. What is short of 1 is of none."""
    if kind := listed(text):
        return {each: float(each == kind) for each in _WORDINGS}
    odds = np.exp(SHARPNESS * (_nearness(vector) - NEAR))
    found = dict(zip(_WORDINGS, (odds / (1 + odds.sum())).tolist(), strict=True))
    # To an embedding, "better not" is nearly "better".
    return found | {"yes": 0.0} if has_cue("negation", text) else found


def describe(vector: np.ndarray) -> str | None:
    """The kind that a text plainly is, if any, in words."""
    nearness = _nearness(vector)
    return DESCRIPTIONS[list(_WORDINGS)[nearness.argmax()]] if nearness.max() >= PLAINLY else None


def _nearness(vector: np.ndarray) -> np.ndarray:
    return np.array([(wordings @ vector).max() for wordings in _vectors()])


@cache
def _vectors() -> list[np.ndarray]:
    return [embedding.embed(wordings) for wordings in _WORDINGS.values()]


@cache
def _kinds_by_letters() -> dict[str, str]:
    return {letters(wording): kind for kind, wordings in _WORDINGS.items() for wording in wordings}
