"""The one normaliser and the one tokeniser. They know scripts, and no language's words."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

APOSTROPHES = "'\u2018\u2019\u201a\u201b\u02bc\u02b9\u2032\u00b4\uff07`"
# Python's `\w` would split a Devanagari word at its vowel signs.
LETTER = r"(?:[^\W\d_]|[\u0300-\u036f\u0900-\u0963\u200b-\u200d\u00ad])"
VOWELS = "aeiou"
FULL_STOPS = ".!?\u0964\u0965"

_STRAIGHT = str.maketrans(dict.fromkeys(APOSTROPHES, "'"))
# Latin accents, the nukta and invisible characters: writers differ on all of them.
_MARKS = re.compile("[\u0300-\u036f\u093c\u200b-\u200f\ufeff\u00ad]")
_NASAL = re.compile("ँ|[ङञणनम]्(?=[क-घच-झट-ढत-धप-भ])")
_KINDS = {"digits": r"\d+", "word": rf"{LETTER}+(?:'{LETTER}+)*", "stop": rf"[{FULL_STOPS},;\n…—–]"}


def straight(text: str) -> str:
    """With one kind of apostrophe, and each character in its place."""
    return text.translate(_STRAIGHT)


def unmarked(text: str) -> str:
    """Without accents, and with one way to write a nasal. Case is kept, so it serves for patterns too."""
    return text if text.isascii() else _NASAL.sub("ं", _MARKS.sub("", unicodedata.normalize("NFKD", text)))


@lru_cache(maxsize=4096)
def fold(word: str) -> str:
    """A word as the grammars compare it: unmarked, in lower case and without apostrophes."""
    return unmarked(straight(word).replace("'", "")).casefold()


def tokeniser(**own: str) -> re.Pattern[str]:
    """Finds each `digits`, `word` and `stop` of `straight` text, as the match's `lastgroup`.

    A grammar's own kinds of token are tried first, and replace those of the same name.
    """
    kinds = own | {kind: pattern for kind, pattern in _KINDS.items() if kind not in own}
    return re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in kinds.items()), re.IGNORECASE)


def either(patterns: Iterable[str]) -> str:
    """A group of these patterns. Empty ones are left out, and with none it matches nothing."""
    return f"(?:{'|'.join(filter(None, patterns)) or '(?!)'})"


def words_in(text: str) -> list[str]:
    """The words of any script, in lower case. They keep their accents, and are parted at an apostrophe."""
    letters = unicodedata.normalize("NFC", straight(text))
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in letters).casefold().split()


def folded(*lists: str) -> frozenset[str]:
    return frozenset(fold(word) for words in lists for word in words.split())


def numbered(*lists: str, first: int = 0) -> dict[str, int]:
    """Folded words by their place in a list, in which a comma ends each place's words."""
    places = (place for words in lists for place in enumerate(words.split(","), first))
    return {fold(word): number for number, words in places for word in words.split()}
