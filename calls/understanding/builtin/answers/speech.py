"""One thing that was said, in the forms that the grammars read."""

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from flows.spec.base import base_language

from .numerals import in_digits
from .words import MAX_CHARACTERS, STOPS, Token, tokenise, vocabulary

# Callers mix languages, whichever one the call is in.
_SIGNS_OF = {
    "hi": vocabulary(
        """hai haan nahi ji baje chahiye mujhe mera meri kal aaj parso theek hoon log rupees sau hazar hazaar
        tareekh subah shaam raat din baad mein ko ke sirf bas saadhe sava paune hafte mahine ghante"""
    ),
    "es": vocabulary(
        """el las los del quiero somos por para gracias favor manana tarde noche personas dos tres cuatro
        cinco seis siete ocho nueve diez veinte necesito que es"""
    ),
}
_WINDOW = 60


class Speech:
    """`words` is the text in plain words, and `text` the same with numbers in digits.

    Every place taken or given here is a place in `text`.
    """

    def __init__(self, raw: str, language: str) -> None:
        self.raw = raw[:MAX_CHARACTERS]
        self.language = base_language(language)
        self.plain = tokenise(self.raw)
        self.words = " ".join(token.text for token in self.plain)
        used = {token.text for token in self.plain}
        self.languages = frozenset(
            {self.language} | {code for code, signs in _SIGNS_OF.items() if used & signs}
        )

    @cached_property
    def tokens(self) -> list[Token]:
        return in_digits(self.plain, self.languages)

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


def quoted(words: str) -> str:
    words = " ".join(words.split())
    return f"“{words if len(words) <= 40 else words[:39] + '…'}”"
