"""Hindi typed in Latin letters, put into Devanagari, which is the only Hindi that the models can read.

There is no dictionary to keep: the embedding model's vocabulary holds some thousands of Hindi words with
their frequencies, and a typed word becomes the commonest one that sounds like it.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

from flows.languages.parts.deciding import Vocabulary

from .spellings import SPELLINGS

# Common in Hindi, and not words of English or Spanish.
_MARKERS = (
    r"\b(haan|hanji|ji|nahi+n?|nhi|hai|hain|hoon|mujhe|mer[ai]|aap\w*|kya|kyun?|kab|kaun|kaise|kahan"
    r"|kitn[aei]|th(ee|i)k|ac+h+a|bilkul|bahut|abhi|mein|kar(o|na|ke|te)?|rah[aei]|gay[ai]|tha|namaste"
    r"|shukriya|baat|ghar|kal|baje|kuch|bhi|aur|toh|yaar"
    r"|kisi|kiya|nikal|[a-z]{2,12}(iye|unga|ungi))\b"
)
LONGEST_WORD = 30


def _table(pairs: str) -> dict[str, str]:
    return dict(pair.split(":") for pair in pairs.split())


# Spellings that the sounds below can't settle. The readers can't have these few, which other languages use.
_FIXED = SPELLINGS.in_own_script("") | _table(
    "mai:मैं me:में han:हाँ ha:हाँ hanji:हाँ h:है wo:वह woh:वह aa:आ hum:हम accha:अच्छा acha:अच्छा shukriya:धन्यवाद"
    " dikkat:दिक्कत"
)
# Longest first. A vowel is its letter, then the mark that it becomes after a consonant.
_TYPED_VOWELS = _table("aa:आा ai:ऐै au:औौ ee:ईी oo:ऊू a:अ e:एे i:इि o:ओो u:उु")
_TYPED_CONSONANTS = _table("""
    chh:छ kh:ख gh:घ ch:च jh:झ th:थ dh:ध ph:फ bh:भ sh:श k:क g:ग j:ज t:त d:द n:न p:प f:फ b:ब m:म y:य r:र
    l:ल v:व w:व s:स h:ह z:ज c:क q:क x:क्स
""")
_VERB_ENDINGS = _table("iye:िए unga:ूँगा ungi:ूँगी yega:ेगा yegi:ेगी ega:ेगा egi:ेगी enge:ेंगे")
_LETTERS = {"ि": "इ", "ू": "ऊ", "े": "ए"}
_CONSONANTS = _table("""
    क:k ख:kh ग:g घ:gh च:ch छ:chh ज:j झ:jh ट:t ठ:th ड:d ढ:dh ण:n त:t थ:th द:d ध:dh न:n प:p फ:f ब:b भ:bh
    म:m य:y र:r ल:l व:v श:sh ष:sh स:s ह:h
""")
_VOWELS = _table("""
    अ:a आ:a ा:a इ:i ई:i ि:i ी:i उ:u ऊ:u ु:u ू:u ए:e े:e ऐ:ai ै:ai ओ:o ो:o ऑ:o ॉ:o औ:au ौ:au ऋ:ri ृ:ri
    ं:n ँ:n ्:
""")
# Ways of typing one sound.
_SAME = {
    "ee": "i", "oo": "u", "ph": "f", "w": "v", "z": "j", "q": "k", "c+h+": "ch", "(?<=[ai])ye": "e",
    "(?<=a)yi": "i", r"(.)\1": r"\1", "(?<=[^aeiou])eh(?=[^aeiou])": "ah",
}  # fmt: skip


def to_devanagari(text: str, known: Vocabulary) -> str:
    """Text with too little Hindi in it stays as it is."""
    if len(re.findall(_MARKERS, text.lower())) * 6 < max(len(text.split()), 1):
        return text
    return re.sub("[A-Za-z]+", lambda word: _written(word[0], known), text)


def loanwords_in_english(text: str, english: Sequence[str], known: Vocabulary) -> str:
    """The models read "cancel", and not "कैंसिल". A word that sounds like one in `english` becomes it."""
    if text.isascii():
        return text
    by_sound = {_consonants(word): word for word in re.findall("[a-z]{4,}", " ".join(english).lower())}

    def in_english(word: re.Match[str]) -> str:
        spellings = _spellings(word[0]) if len(word[0]) < LONGEST_WORD // 2 else []
        sound = _consonants(spellings[0]) if spellings else ""
        # Many Hindi words share a few consonants with an English one.
        least = 4 if spellings and _loose(spellings[0]) in _words_by_sound(known) else 3
        return by_sound.get(sound, word[0]) if len(sound) >= least else word[0]

    return re.sub("[\u0900-\u0963]+", in_english, text)


def _consonants(word: str) -> str:
    import jellyfish  # Here, because every command imports the languages.

    return re.sub("(?<=.)[HWY]", "", jellyfish.metaphone(word))


def _written(typed: str, known: Vocabulary) -> str:
    """English words mostly sound like no Hindi one, and stay as they are."""
    word = typed.lower()
    if len(word) > LONGEST_WORD:
        return typed
    return _word(word, known) or (typed if word in _latin_words(known) else _sounded_out(word))


def _sounded_out(typed: str) -> str:
    """A guess for a rare word. Even misspelt, it shares pieces with the right one."""
    sounds = re.findall(
        "|".join([*_TYPED_VOWELS, *_TYPED_CONSONANTS]), re.sub("a$", "aa", re.sub("(?<!a)i$", "ee", typed))
    )
    written = ""
    for before, sound, after in zip(["", *sounds], sounds, [*sounds[1:], ""], strict=False):
        if sound in _TYPED_VOWELS:
            letter, mark = _TYPED_VOWELS[sound][0], _TYPED_VOWELS[sound][1:]
            written += mark if before in _TYPED_CONSONANTS else letter
        else:
            is_nasal = sound == "n" and before and after in _TYPED_CONSONANTS
            written += "ं" if is_nasal else _TYPED_CONSONANTS[sound]
    return written


@cache
def _latin_words(known: Vocabulary) -> frozenset[str]:
    return frozenset(word.lower() for word in known() if word.isascii())


def _word(typed: str, known: Vocabulary) -> str | None:
    if found := _FIXED.get(typed) or _words_by_sound(known).get(_loose(typed)):
        return found
    for ending, written in _VERB_ENDINGS.items():
        if typed.endswith(ending) and (stem := _word(typed.removesuffix(ending), known)):
            # After a vowel, a vowel is a whole letter rather than a mark.
            return stem + (written if stem[-1] in _CONSONANTS else _LETTERS[written[0]] + written[1:])
    return None


def _loose(latin: str) -> str:
    for spelling, sound in _SAME.items():
        latin = re.sub(spelling, sound, latin)
    return latin


@cache
def _words_by_sound(known: Vocabulary) -> dict[str, str]:
    words: dict[str, str] = {}
    for word in known():
        if "\u0900" <= word[0] <= "\u097f":
            for spelling in _spellings(word):
                words.setdefault(_loose(spelling), word)
    return words


def _spellings(word: str) -> list[str]:
    """The ways to type a word: the vowel that Devanagari leaves unwritten may be typed or not."""
    letters = unicodedata.normalize("NFD", word).replace("\u093c", "")
    spellings = [""]
    for index, (letter, following) in enumerate(zip(letters, [*letters[1:], ""], strict=True)):
        if letter in _VOWELS:
            sounds = [_VOWELS[letter]]
            if letter in "ंँ" and not following:
                sounds.append("")
        elif letter in _CONSONANTS:
            sound = _CONSONANTS[letter]
            if not following or "\u093e" <= following <= "\u094d":
                sounds = [sound]
            else:
                sounds = [f"{sound}a", sound] if index and following in _CONSONANTS else [f"{sound}a"]
        else:
            return []
        spellings = [start + sound for start in spellings for sound in sounds]
    return spellings
