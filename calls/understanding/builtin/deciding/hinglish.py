"""Hindi typed in Latin letters, put into Devanagari, which is the only Hindi that the models can read.

There is no dictionary to keep: the embedding model's vocabulary holds some thousands of Hindi words with
their frequencies, and a typed word becomes the commonest one that sounds like it.
"""

import re
import unicodedata
from functools import cache

from integrations.local import embedding

# Common in Hindi, and not words of English or Spanish.
_MARKERS = re.compile(
    r"\b(haan|namaste|shukriya|baat|ghar|kal|baje|kuch|bhi|aur|toh|yaar|hanji|ji|nahi+n?|nhi|hai|hain|hoon|mujhe|mer[ai]|aap\w*|kya|kyun?|kab|kaun|kaise|kahan|kitn[aei]"
    r"|chahiye|th(ee|i)k|ac+h+a|bilkul|bahut|abhi|mein|kar(o|na|ke|te)?|rah[aei]|gay[ai]|tha|\w{2,}(iye|unga|ungi))\b"
)
# Spellings that the sounds below can't settle.
_FIXED = dict(
    pair.split(":")
    for pair in (  # noqa: SIM905
        "main:मैं mai:मैं mein:में me:में hoon:हूँ hu:हूँ hun:हूँ haan:हाँ han:हाँ ha:हाँ hanji:हाँ nahi:नहीं nhi:नहीं "
        "aa:आ abhi:अभी hum:हम accha:अच्छा acha:अच्छा namaste:नमस्ते shukriya:धन्यवाद "
        "nai:नहीं h:है ki:की ye:यह yeh:यह wo:वह woh:वह kyun:क्यों kyu:क्यों pe:पर"
    ).split()
)
_VERB_ENDINGS = {
    "iye": "िए", "unga": "ूँगा", "ungi": "ूँगी", "yega": "ेगा", "yegi": "ेगी", "ega": "ेगा", "egi": "ेगी",
    "enge": "ेंगे",
}  # fmt: skip
_LETTERS = {"ि": "इ", "ू": "ऊ", "े": "ए"}
_CONSONANTS = dict(
    zip(
        "कखगघचछजझटठडढणतथदधनपफबभमयरलवशषसह",
        "k kh g gh ch chh j jh t th d dh n t th d dh n p f b bh m y r l v sh sh s h".split(),  # noqa: SIM905
        strict=True,
    )
)
_VOWELS = {
    letter: sound
    for letters, sound in [
        ("अआा", "a"), ("इईिी", "i"), ("उऊुू", "u"), ("एे", "e"), ("ऐै", "ai"), ("ओोऑॉ", "o"), ("औौ", "au"),
        ("ऋृ", "ri"), ("ंँ", "n"), ("्", ""),
    ]
    for letter in letters
}  # fmt: skip
# Ways of typing one sound.
_SAME = [("ee", "i"), ("oo", "u"), ("ph", "f"), ("w", "v"), ("z", "j"), ("q", "k"), ("c+h+", "ch"),
         (r"(?<=[ai])ye", "e"), (r"(?<=a)yi", "i"), (r"(.)\1", r"\1"), ("(?<=[^aeiou])eh(?=[^aeiou])", "ah")]  # fmt: skip


def is_hinglish(text: str) -> bool:
    return len(_MARKERS.findall(text.lower())) * 6 >= max(len(text.split()), 1)


def to_devanagari(text: str) -> str:
    """English words mostly sound like no Hindi one, and stay as they are."""
    return re.sub("[A-Za-z]+", lambda word: _word(word[0].lower()) or word[0], text)


def _word(typed: str) -> str | None:
    if known := _FIXED.get(typed) or _words_by_sound().get(_loose(typed)):
        return known
    for ending, written in _VERB_ENDINGS.items():
        if typed.endswith(ending) and (stem := _word(typed.removesuffix(ending))):
            # After a vowel, a vowel is a whole letter rather than a mark.
            return stem + (written if stem[-1] in _CONSONANTS else _LETTERS[written[0]] + written[1:])
    return None


def _loose(latin: str) -> str:
    for spelling, sound in _SAME:
        latin = re.sub(spelling, sound, latin)
    return latin


@cache
def _words_by_sound() -> dict[str, str]:
    words: dict[str, str] = {}
    for word in embedding.common_words():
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
