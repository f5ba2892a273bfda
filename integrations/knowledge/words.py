"""The words of a text that say what it is about, in English, Spanish and Hindi."""

import unicodedata
from functools import lru_cache

import regex

WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*")
LATIN_ACCENT = regex.compile(r"[\u0300-\u036f]")
ENDING = regex.compile(r"(?<=...)(?:ing|ies|ed|es|s|e|y)$")
STEM_LETTERS = 6

_COMMON_WORDS = {
    "en": """
        a about am an and any are as at be been but by can could d did do does don for from get go going got
        had has have how i if in is it its just know like ll long m many may me much must my need no not of oh
        ok okay on or our please re s should so sorry t tell that the their them then there they this to uh um
        us ve wait want was we well were what when where which who why will with would yes you your
    """,
    "es": """
        a al como con cual cuando cuanto de del donde el en es esta estan hay la las le lo los me mi mis no o
        para por puede puedo que quien se si su sus tiene tienen tu un una y
    """,
    "hi": """
        आप आपका आपकी आपके इस एक और कब कर कहाँ का कितना कितनी कितने की के कैसे को कौन क्या तक तो पर मुझे में मेरा मेरी
        मैं यह सकता सकती सकते से हम हूँ है हैं
    """,
    "hi-Latn": """
        aap aapka aapki aur hai hain ho hoon hum ka kab kahan kaise kar kaun ke ki kitna kitne kitni ko kya
        mein mera meri mujhe sakta sakte sakti se tak
    """,
}
COMMON = {language: frozenset(words.split()) for language, words in _COMMON_WORDS.items()}
ALL_COMMON = frozenset().union(*COMMON.values())


def terms(text: str) -> list[str]:
    """Without case, Latin accents or endings, so that "Deliveries" meets "delivery"."""
    return [_stem(word) for word in _words(text) if word not in ALL_COMMON]


def language(text: str) -> str:
    """The one whose common words it has most of. With none, English, unless the script is another."""
    words = _words(text)
    counts = {name: sum(word in common for word in words) for name, common in COMMON.items()}
    counts["es"] += "¿" in text
    if not any(counts.values()) and not any(word.isascii() for word in words):
        return "other"
    return max(counts, key=counts.__getitem__)


def _words(text: str) -> list[str]:
    return WORD.findall(LATIN_ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold()))


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    # A code such as "AX200417" has to match whole.
    return ENDING.sub("", word)[:STEM_LETTERS] if word.isascii() and word.isalpha() else word
