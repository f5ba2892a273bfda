"""Whether a model that reads aloud said what it was given. Spelling is free, and words and numbers aren't."""

import re
from collections.abc import Iterator
from functools import cache

from flows.languages import in_all
from flows.languages.numbers import JOINERS, SCALES, cardinals, ordinals
from flows.languages.text import fold
from flows.spec.text import Piece
from integrations.speech.saying import sentences

TOKEN = re.compile(r"\d+(?:,\d\d,\d{3}|,\d{3})*|(?:[^\W\d_]|[\u0900-\u0963])+|[%&]")


def same_words(wanted: str, said: str, language: str) -> bool:
    if _tokens(wanted) == _tokens(said):
        return True
    # A transcript writes "$12.50" or "3:30 PM" for what was given in words.
    worded = " ".join(each.said for each in sentences([Piece(said)], language))
    return _plain(wanted) in (_plain(said), _plain(worded))


def _tokens(text: str) -> list[str]:
    text = re.sub(r"(?<=\d)\.(?=\d)", " point ", text.casefold())
    text = re.sub(r"(?<=\d)(?:st|nd|rd|th|:00)\b", "", text)
    return [fold(token.replace(",", "")) or token for token in TOKEN.findall(text)]


@cache
def _short_forms() -> dict[str, str]:
    tables = (words.short_forms for words in in_all(lambda language: language.pronunciation))
    return {fold(word): fold(short) for t in tables for short, words in t.items() for word in words.split()}


def _plain(text: str) -> str:
    """With no spaces, so that "nineteen eighty-four" is 1984 and "two zero two" is 202."""
    short = _short_forms()
    return "".join(short.get(word, word) for word in _with_numerals(_tokens(text))).replace("oclock", "")


def _with_numerals(tokens: list[str]) -> Iterator[str]:
    parts: list[int] = []  # of the number under way, the largest first
    for token, following in zip(tokens, [*tokens[1:], ""], strict=False):
        worth = _worth(token)
        if token in SCALES:
            smaller = [part for part in parts if part < SCALES[token]]
            parts = [*parts[: len(parts) - len(smaller)], (sum(smaller) or 1) * SCALES[token]]
        elif parts and worth and parts[-1] >= 20 and parts[-1] % 10 ** len(str(worth)) == 0:
            parts.append(worth)
        elif not (parts and token in JOINERS and _worth(following) is not None):
            if parts:
                yield str(sum(parts))
            parts = [worth] if worth and not token.startswith("0") else []
            if not parts:
                yield "0" if worth == 0 and not token.isdecimal() else token
    if parts:
        yield str(sum(parts))


def _worth(token: str) -> int | None:
    if token.isdecimal():
        return int(token) if len(token) < 16 else None
    worth = cardinals().get(token, ordinals().get(token, 0 if token == "oh" else None))
    return int(worth) if worth is not None and worth == int(worth) else None
