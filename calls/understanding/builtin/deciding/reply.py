"""A caller's words, made ready for the models."""

import re
import textwrap
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from flows.languages import LANGUAGES, base_language
from flows.languages.en import ENGLISH
from flows.languages.text import FULL_STOPS
from integrations.local import embedding

from ..clauses import clauses, joined
from ..cues import DECIDING, cue
from ..requests import spoken_language
from ..requests.plain_text import SCRIPTS
from . import reply_kinds

LONGEST = 10_000
# What the entailment model has room for, beside the question and a condition.
READ = 300
PASSAGE = 150
CLAUSES = 6

_SECOND_THOUGHT = re.compile(rf"(?<=[ ,.]){cue('second_thought')}[ ,.]+(?=\w)", re.I)
_OPENING = re.compile(rf"{cue('opening')}(?= )|[^,;{FULL_STOPS}]+(?=[,;{FULL_STOPS}]+\s*\w)", re.I)


@dataclass(frozen=True)
class PreparedReply:
    text: str
    is_english: bool
    is_excerpt: bool
    vector: np.ndarray
    kinds: dict[str, float]
    # The first clause usually holds the answer: "Perfect. Do they have parking?"
    opening_kinds: dict[str, float]
    clauses: list[str]
    clause_vectors: np.ndarray


def prepare(words: str, language: str, conditions: np.ndarray, topics: Sequence[str] = ()) -> PreparedReply:
    """`conditions` are the vectors of the paths' `topics`."""
    text = tidy(words)
    if is_excerpt := len(text) > READ:
        text = _excerpt(text, conditions)
    text = as_said = readable(text)
    is_english = _is_english(text, language)
    for known in DECIDING:
        text = known.borrowed(text, topics, embedding.common_words) if known.borrowed else text
    opening = _answer_clause(text)
    parts = [part for clause in clauses(text) if " " in (part := joined([clause]))][-CLAUSES:] or [text]
    texts = list(dict.fromkeys([text, opening, *parts]))
    vectors = dict(zip(texts, embedding.embed(texts), strict=True))
    return PreparedReply(
        as_said,
        is_english,
        is_excerpt,
        vectors[text],
        reply_kinds.shares(as_said, vectors[text]),
        reply_kinds.shares(opening, vectors[opening]),
        parts,
        np.array([vectors[part] for part in parts]),
    )


def said(text: str) -> str:
    """The words as a premise for the entailment model."""
    return f'The caller says: "{text}"'


def tidy(text: str) -> str:
    if len(text) > LONGEST:
        text = f"{text[: LONGEST // 2]} {text[-LONGEST // 2 :]}"
    text = " ".join(re.sub(r"[\x00-\x1f\u200b\ufeff]", " ", unicodedata.normalize("NFKC", text)).split())
    # The models take capitals for names, not for shouting.
    return text.lower() if text.isupper() else text


def readable(text: str) -> str:
    for words in DECIDING:
        text = words.respell(text, embedding.common_words) if words.respell else text
    return text


def _answer_clause(text: str) -> str:
    """The first clause, or the first after the caller last thinks again, as in "Yes. No, wait, no"."""
    text = _SECOND_THOUGHT.split(text)[-1]
    return found[0] if (found := _OPENING.match(text)) else text


def _is_english(text: str, language: str) -> bool:
    if any(letter in "¿¡" or (letter.isalpha() and letter > "\u024f") for letter in text):
        return False
    language = (
        spoken_language(text, language, [code for code in LANGUAGES if code not in SCRIPTS]) or language
    )
    # A language with a script of its own would be in that by now.
    return base_language(language) in (ENGLISH.code, *SCRIPTS)


def _excerpt(text: str, conditions: np.ndarray) -> str:
    """The two passages that are nearest to any condition, in the order that they were said."""
    passages = _passages(re.split(f"(?<=[{FULL_STOPS}]) ", text))
    nearness = (embedding.embed([readable(each) for each in passages]) @ conditions.T).max(axis=1)
    return " ".join(passages[index] for index in sorted(np.argsort(-nearness)[:2]))


def _passages(sentences: Sequence[str]) -> list[str]:
    passages = [""]
    for sentence in dict.fromkeys(sentences):
        for piece in textwrap.wrap(sentence, PASSAGE):
            if passages[-1] and len(passages[-1]) + len(piece) > PASSAGE // 2:
                passages.append("")
            passages[-1] = f"{passages[-1]} {piece}".lstrip()
    return passages
