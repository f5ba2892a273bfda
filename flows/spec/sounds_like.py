"""Whether a name as it was heard is the name on file.

Keys such as Metaphone drop the vowels, and so take Jane for John. So a name is respelled as its sounds, and
two are compared by how far apart those are. The first name is held closer: it tells a family apart.
"""

import re
from functools import lru_cache
from itertools import accumulate, product

import jellyfish
from anyascii import anyascii

from flows.languages import in_all, in_first
from flows.languages.en.letters import LETTERS
from flows.languages.text import VOWELS, fold, folded, words_in

FIRST_NAME, SURNAME, BOTH, FAR = 1.05, 1.5, 2.1, 9
_WORDS = in_all(lambda language: language.letters)
_TITLES = folded(*(words.titles for words in _WORDS))
_ENDINGS = folded(*(words.name_endings for words in _WORDS))
# Names are respelled as English reads them, whatever the call's language: both sides get the same.
_RESPELLINGS = [(re.compile(spelling), sound) for spelling, sound in LETTERS.respellings]
_VOWELS = f"{VOWELS}{VOWELS.upper()}@"
_UNSTRESSED = re.compile(f"(?<=[^{_VOWELS}])(?:[{VOWELS}AIO](?=[^{_VOWELS}])|[ae]$|er$)")
_NEAR = [set(pair) for pair in "pb td kg fv mn sS SC Cj Tt Tf vw bv iE uU ae aA eA".split()]  # noqa: SIM905
# Sounds that are made alike. In a short name, only the first kind may stand for one another.
_KINDS = [set("pbtdkg"), set("fvsSTCj"), set("st")]


@lru_cache(maxsize=4096)
def sounds_of(word: str) -> str:
    """A word of small Latin letters, respelled so that most that sound the same are the same."""
    for spelling, sound in _RESPELLINGS:
        word = spelling.sub(sound, word)
    stressed = re.match(f"[^{_VOWELS}]*[{_VOWELS}]*", word)
    cut = stressed.end() if stressed else 0
    return word[:cut] + _UNSTRESSED.sub("@", word[cut:])


def sounds_like(heard: str, known: str, language: str = "en") -> bool:
    """The first name and then the surname must be among the words heard. Middle names may be left out."""
    surname, comma, rest = known.partition(",")
    names = _words(f"{rest} {surname}" if comma and set(_words(rest)) - _ENDINGS else known)
    names = [name for name in names if name not in _ENDINGS] or names
    # "Geoffrey Jackson's wife" isn't him.
    said = _words(re.sub(r"(?<=\w )\w+['’]s(?= \w)", "x", heard[:300]) if "'s" not in known else heard)
    gap = apart if _is_latin(heard) == _is_latin(known) else _apart_in_two_scripts
    if len(names) < 2:
        return any(gap(word, name, True) <= FIRST_NAME for word, name in product(said, names))
    # A listener may part one name into two words, or join two.
    spans = [(a, b, "".join(said[a:b])) for a in range(len(said)) for b in (a + 1, a + 2) if b <= len(said)]
    firsts, surnames = {names[0]}, {names[-1]}
    if len(names) > 2:
        firsts.add("".join(names[:2]))
        surnames |= {
            "".join(names[-2:]),
            names[-2 if in_first(lambda each: each.letters, language).two_surnames else -1],
        }
    for (_, end, word), name in product(spans, firsts):
        if (first := gap(word, name, True)) <= FIRST_NAME:
            later = (word for start, _, word in spans if end <= start <= end + max(1, len(names) - 2))
            if any(
                gap(word, name, False) <= min(SURNAME, BOTH - first, 0.45 * len(sounds_of(name)))
                for word, name in product(later, surnames)
            ):
                return True
    return False


def _is_latin(text: str) -> bool:
    return all(ord(character) < 0x370 or not character.isalpha() for character in text)


def _words(name: str) -> list[str]:
    words = [word for word in words_in(re.sub("['’]", "", name[:300])) if fold(word) not in _TITLES]
    return [latin for word in words[:30] if (latin := re.sub("[^a-z]", "", anyascii(word).lower()))]


def _apart_in_two_scripts(word: str, name: str, first: bool) -> float:
    """Another script's short vowels and breaths don't survive being put into Latin letters."""

    def key(latin: str) -> tuple[str, str, bool]:
        plain = (
            re.sub(f"(?<=[^{VOWELS}])h", "", latin).replace("w", "v").replace("ee", "i").replace("oo", "u")
        )
        plain = re.sub(f"m(?=[^{VOWELS}])|ng", "n", plain.replace("x", "ks").replace("z", "j"))
        consonants = jellyfish.metaphone(re.sub(f"[{VOWELS}yh]", "", plain).replace("c", "x"))
        return consonants, re.sub("[^eiou]", "", plain) * first, first and plain[-1] in "aeiy"

    return 0 if key(word) == key(name) else FAR


def apart(word: str, name: str, first: bool = False) -> float:
    """The cheapest way to turn one's sounds into the other's."""
    a, b = sounds_of(word), sounds_of(name)
    # Paula isn't Paul, nor Maria Mario.
    if first and (a[-1:] in _VOWELS or b[-1:] in _VOWELS) and a[-1:] != b[-1:]:
        return FAR
    is_short = sum(sound in _VOWELS for sound in b) < 2
    row = list(accumulate((_lost(b, at, first) for at in range(len(b))), initial=0.0))
    for place, heard in enumerate(a):
        above, row = row, [row[0] + _lost(a, place, first)]
        for at, sound in enumerate(b):
            changed = above[at] + _changed(heard, sound, first, is_short)
            row.append(min(changed, above[at + 1] + _lost(a, place, first), row[at] + _lost(b, at, first)))
    return row[-1]


def _lost(sounds: str, at: int, first: bool) -> float:
    sound, before, after = sounds[at], sounds[at - 1 : at], sounds[at + 1 : at + 2]
    is_faint = sound in "hwy" or (sound == "r" and before in _VOWELS and after not in _VOWELS)
    if is_faint or (sound == "@" and (after == "r" or not first)):
        return 0.4
    if not first:
        return 0.7 if sound in "slr" else 1
    if sound in "rl" and at == 1 and before not in _VOWELS:
        return 0.6
    # A line clips the start of a word, and a last "t" or "d" is swallowed.
    is_clipped = sound not in _VOWELS and (not at or (sound in "td" and not after and before not in _VOWELS))
    return 1 if is_clipped else FAR


def _changed(a: str, b: str, first: bool, is_short: bool) -> float:
    if a == b:
        return 0
    if a in _VOWELS and b in _VOWELS:
        if "@" in (a, b) and not (first and "E" in (a, b)):
            return 0.2
        # In a first name, the vowel is most of what tells Jane from John.
        return 0.4 if {a, b} in _NEAR and not (first and is_short) else FAR if first else 0.6
    if {a, b} in _NEAR and not (first and is_short):
        return 0.4
    return 1 if not first or any({a, b} <= kind for kind in _KINDS[: 1 if is_short else None]) else FAR
