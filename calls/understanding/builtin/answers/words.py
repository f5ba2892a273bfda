"""Typed or recognised speech as plain words."""

import re
import unicodedata
from typing import NamedTuple

from flows.languages.stems import stem
from flows.languages.text import LETTER, straight, tokeniser

from .lexicon import BY_LANGUAGE, NUMERAL, SMALL_WORDS, STOPS, usual

MAX_CHARACTERS = 10_000

_TOKEN = tokeniser(
    meridiem=r"\b[ap] ?\. ?m\b(?: ?\.)?|(?<=\d)[ap]\.m\b\.?|\b[ap] m\b",
    oclock=str(NUMERAL.oclock),
    ordinal=rf"\d{{1,4}}(?:{NUMERAL.ordinal_ending}|\.?[º°ª])",
    digits=r"\d{1,2} ?: ?\d\d(?![\d:])|(?:(?<![\w.])\.)?\d+(?:[.,:/-]\d+)*[¼½¾]?",
    minus=r"(?<!\S)-(?=\d)(?<!\d -)",
    word=rf"{LETTER}+(?:'{LETTER}+)*|[$€£₹%&@👍👌👎]",
)
_REWRITES = dict.fromkeys("€£₹", "$") | {
    written: read for words in BY_LANGUAGE.values() for written, read in words.rewrites.items()
}


class Token(NamedTuple):
    text: str
    # Where it stands in the words as they came.
    start: int
    end: int


def tokenise(text: str) -> list[Token]:
    """Lower-case words in their usual spelling; "?" stays, and any other pause is one ","."""
    tokens: list[Token] = []
    for found in _TOKEN.finditer(straight(text[:MAX_CHARACTERS])):
        word, last = _spell(found), tokens[-1].text if tokens else ","
        if not word or (word == "," and last in STOPS):
            continue
        # As it was written too, since both halves of "mm-hmm" are spelt as a filler.
        written = text[tokens[-1].start : found.end()].lower().replace("-", " ") if tokens else ""
        if joined := _REWRITES.get(f"{last} {word}") or _REWRITES.get(written):
            tokens[-1] = Token(joined, tokens[-1].start, found.end())
        else:
            tokens.append(Token(word, *found.span()))
    return tokens


def _spell(found: re.Match[str]) -> str:
    text = found[0]
    match found.lastgroup:
        case "meridiem":
            return text[0].lower() + "m"
        case "ordinal":
            return f"{int(''.join(filter(str.isdecimal, text)))}th"
        case "digits":
            return "".join(str(int(c)) if c.isdecimal() else c for c in text if c != " ")
        case "stop":
            return "?" if text == "?" else ","
        case "word":
            return _REWRITES.get(unicodedata.normalize("NFC", text.lower())) or usual(text)
    return found.lastgroup or ""


def topics(text: str) -> frozenset[str]:
    """The stems of the words that say what a text is about."""
    return frozenset(stem(token.text) for token in tokenise(text) if token.text not in SMALL_WORDS)
