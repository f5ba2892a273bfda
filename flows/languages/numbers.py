"""What each number word is worth, in every language at once. Words are as `fold` leaves them."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cache
from typing import TypeVar

from unicode_rbnf import FormatPurpose, RbnfEngine

from flows.languages import by_language
from flows.languages.text import fold, folded, numbered

Worth = TypeVar("Worth")


def _by_word(tables: Iterable[Mapping[Worth, str]]) -> dict[str, Worth]:
    return {word: worth for table in tables for worth, words in table.items() for word in folded(words)}


_WORDS = by_language(lambda language: language.numbers)
_ALL = _WORDS.values()

SCALES = _by_word(words.scales for words in _ALL)
# Those that may follow a written amount, as spelt and as folded. Writers differ on the larger ones.
LARGE_SCALES = {
    spelt: worth
    for words in _ALL
    for worth, names in words.scales.items()
    for name in names.split()
    for spelt in (name, fold(name))
    if 1000 <= worth <= 10**9
}
SHORT_SCALES = folded(*(words.short_scales for words in _ALL))
ONLY_IN = _by_word({code: words.only_here} for code, words in _WORDS.items())
REPEATS = _by_word(words.repeats for words in _ALL)
DIGIT_SCALES = {word: n for word, n in SCALES.items() if n in (100, 1000) and word not in SHORT_SCALES}
TENS = folded(*(words.tens for words in _ALL))
JOINERS = folded(*(words.joiner for words in _ALL))
HOMONYMS = folded(*(words.homonyms for words in _ALL))
LINKS = folded(*(words.links for words in _ALL))
FILLERS = folded(*(words.fillers for words in _ALL))

_engine = cache(RbnfEngine.for_language)


def _standard(code: str, numbers: Iterable[int], purpose: FormatPurpose, *, forms: bool) -> dict[str, int]:
    """`forms` adds each gender and case to a number's plain name."""
    spelled = {number: _engine(code).format_number(number, purpose) for number in numbers}
    return {
        fold(word): number
        for number, names in spelled.items()
        for word in (names.text_by_ruleset.values() if forms else [names.text])
        if " " not in word and "-" not in word
    }


@cache
def _cardinals(code: str, *, forms: bool) -> dict[str, Fraction]:
    words = _WORDS[code]
    standard = _standard(code, words.standard, FormatPurpose.CARDINAL, forms=forms)
    found = {**numbered(words.cardinals), **_by_word([words.others]), **standard}
    return {word: Fraction(worth) for word, worth in found.items()}


@cache
def cardinals() -> dict[str, Fraction]:
    return {word: worth for code in _WORDS for word, worth in _cardinals(code, forms=True).items()}


@cache
def foreign_cardinals(code: str) -> frozenset[str]:
    """The number words that neither this language nor English has."""
    own = (_cardinals(each, forms=True) for each in {code, "en"} & _WORDS.keys())
    return frozenset(cardinals()).difference(*own)


@cache
def digit_words() -> dict[str, int]:
    """Those in which digits are given. Other forms are left out, since one is often the word for "a"."""
    found = numbered(*(words.digits for words in _ALL))
    for code in _WORDS:
        found |= {word: int(n) for word, n in _cardinals(code, forms=False).items() if n.denominator == 1}
    return found


@cache
def ordinals() -> dict[str, int]:
    found = numbered(*(words.ordinals for words in _ALL), first=1)
    for code, words in _WORDS.items():
        found |= _standard(code, words.standard_ordinals, FormatPurpose.ORDINAL, forms=True)
    others = folded(*(words.not_ordinals for words in _ALL))
    return {word: place for word, place in found.items() if word not in others}


def respelled(word: str, languages: Iterable[str]) -> Fraction | None:
    """The worth of a number word that is spelt in a way that none of these languages lists."""
    for code in languages:
        roughly = _WORDS[code].roughly if code in _WORDS else None
        if roughly and 4 <= len(word) <= 15 and (worth := _rough(code).get(roughly(word))) is not None:
            return worth
    return None


@cache
def _rough(code: str) -> dict[str, Fraction]:
    roughly = _WORDS[code].roughly or str
    # A short word is too easily another.
    return {roughly(word): n for word, n in _cardinals(code, forms=True).items() if len(word) >= 5}
