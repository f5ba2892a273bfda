"""One thing that was said, in the forms that the grammars read."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import accumulate

from flows.languages import base_language
from flows.languages.dates import MONTHS
from flows.languages.en import ENGLISH

from .lexicon import BY_LANGUAGE, NO_WORDS, STOPS, vocabulary
from .numerals import in_digits
from .words import MAX_CHARACTERS, Token, tokenise

# Callers mix languages, whichever one the call is in.
_SIGNS_OF = {code: vocabulary(words.signs) for code, words in BY_LANGUAGE.items()}
_WINDOW = 60
THROUGH = "through"
_TWO_ENDS = re.compile(r"\d+th \d+th |(?:[ap]m|1?\d) 1?\d(?::\d\d)? [ap]m$")


class Speech:
    """`words` is the text in plain words, and `text` the same with numbers in digits.

    Every place taken or given here is a place in `text`.
    """

    def __init__(self, raw: str, language: str = "") -> None:
        self.raw = raw[:MAX_CHARACTERS]
        self.language = base_language(language)
        self.plain = tokenise(self.raw)
        self.words = " ".join(token.text for token in self.plain)
        used = {token.text for token in self.plain}
        self.languages = frozenset(
            {self.language} | {code for code, signs in _SIGNS_OF.items() if used & signs}
        )
        self.own = BY_LANGUAGE.get(self.language, NO_WORDS)
        spoken = [words for code, words in BY_LANGUAGE.items() if code in self.languages]
        self.is_english = self.languages == {ENGLISH.code}
        self.no_negates = any(words.negator for words in spoken)
        self.decimal_comma = any(words.decimal_comma for words in spoken)

    @cached_property
    def tokens(self) -> list[Token]:
        return list(_with_ranges(in_digits(self.plain, self.languages, self.decimal_comma), self.raw))

    @cached_property
    def text(self) -> str:
        return " ".join(token.text for token in self.tokens)

    @cached_property
    def starts(self) -> list[int]:
        return [0, *accumulate(len(token.text) + 1 for token in self.tokens)][:-1]

    def raw_span(self, start: int, end: int) -> tuple[int, int]:
        first, last = bisect_right(self.starts, start) - 1, bisect_right(self.starts, end - 1) - 1
        return self.tokens[first].start, self.tokens[last].end

    def quote(self, start: int, end: int) -> str:
        """The caller's own words for a stretch of `text`."""
        return self.raw[slice(*self.raw_span(start, end))]

    def before(self, place: int) -> str:
        """The last few words of the clause up to a place."""
        words = self.text[max(0, place - _WINDOW) : place].split()[1 if place > _WINDOW else 0 :]
        stop = max((i for i, word in enumerate(words) if word in STOPS), default=-1)
        return " ".join(words[stop + 1 :])

    def after(self, place: int) -> str:
        """The next few words of the clause from a place."""
        words = self.text[place : place + _WINDOW].split()
        return " ".join(words[: next((i for i, word in enumerate(words) if word in STOPS), len(words))])


@lru_cache(maxsize=1024)
def as_asked(question: str) -> Speech:
    """Each turn is read for many questions, and they are the same from turn to turn."""
    return Speech(question)


def _with_ranges(tokens: list[Token], raw: str) -> Iterator[Token]:
    """The dash of "May 3-8", "2-4 pm" and "3rd - 8th" as a word, so that each end is a value."""
    texts = ["", *(token.text for token in tokens), ""]
    for place, token in enumerate(tokens):
        before, after = texts[place], texts[place + 2]
        if ends := re.fullmatch(r"(\d\d?(?::\d\d)?)-(\d\d?)(:\d\d)?", token.text):
            is_hours = after in ("am", "pm") and int(ends[2]) <= 12
            if is_hours or (MONTHS.keys() & {before, after} and ":" not in token.text):
                dash = token.start + len(ends[1])
                yield Token(ends[1], token.start, dash)
                yield Token(THROUGH, dash, dash + 1)
                yield Token(ends[2] + (ends[3] or ""), dash + 1, token.end)
                continue
        is_dashed = place and raw[tokens[place - 1].end : token.start].strip() == "-"
        if is_dashed and _TWO_ENDS.match(f"{before} {token.text} {after}"):
            yield Token(THROUGH, tokens[place - 1].end, token.start)
        yield token


def quoted(words: str) -> str:
    words = " ".join(words.split())
    return f"“{words if len(words) <= 40 else words[:39] + '…'}”"
