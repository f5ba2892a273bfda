"""Bring typed and recognised speech to the one form that the patterns are written for."""

import re

from flows.languages import by_language
from flows.languages.text import FULL_STOPS, LETTER, fold, straight, tokeniser, unmarked

MAX_CHARACTERS = 10_000
LONGEST_WORD = 30

WORDS = by_language(lambda language: language.requests)
#: The letters of each language that has a script of its own.
SCRIPTS = {code: re.compile(f"[{words.script}]") for code, words in WORDS.items() if words.script}

# Digits stay in their word, as in "5pm".
_TOKEN = tokeniser(word=rf"(?:{LETTER}|\d)(?:{LETTER}|[\d'])*", stop=f"[{FULL_STOPS},;:¿¡\n…—]")
_SPELLINGS = by_language(lambda language: language.spellings)
_USUAL_SPELLING = {word: usual for s in _SPELLINGS.values() for word, usual in s.usual(s.in_requests).items()}
_IN_SCRIPT = {code: s.in_own_script(f"{s.in_requests};{s.borrowed}") for code, s in _SPELLINGS.items()}
_CONTRACTIONS = [(re.compile(long), short) for w in WORDS.values() for long, short in w.contractions.items()]


def plain(text: str) -> str:
    """Lower-case words in their usual spelling, with a comma for punctuation and at both ends."""
    tokens = [","]
    for found in _TOKEN.finditer(unmarked(straight(text[:MAX_CHARACTERS]))[: 2 * MAX_CHARACTERS] + ","):
        if word := fold((found["word"] or "")[:LONGEST_WORD]):
            tokens.append(_USUAL_SPELLING.get(word, word))
        elif tokens[-1] != ",":
            tokens.append(",")
    text = " ".join(tokens)
    for long, short in _CONTRACTIONS:
        text = long.sub(short, text)
    return text


def in_own_script(text: str, language: str) -> str:
    """A reply typed in Latin letters, with the words that we know put back in its language's script."""
    if language not in SCRIPTS or not text.isascii():
        return text
    spellings = _IN_SCRIPT.get(language, {})
    return " ".join(spellings.get(word, word) for word in plain(text).strip(", ").split())


def words_of(text: str) -> list[str]:
    """The words of a `plain()` text."""
    return [token for token in text.split() if token != ","]
