"""A name or an address as its parts: words, and runs of letters that may spell one of those words."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from anyascii import anyascii

from flows.languages.text import VOWELS
from flows.spec.sounds_like import sounds_of

from ..lexicon import WORDS
from .sounds import LIKELY, SOUND, Sound, Sounds

_SOFT = str.maketrans("TC", "tk")  # The H of Anthony and of Nicholas may be silent.


class Part(NamedTuple):
    kind: str  # word, letters, digits or sign
    text: str
    first: int  # of its pieces
    end: int


def letters_at(sounds: Sounds, at: int, signs: str = "") -> Part | None:
    """The run of letters that starts here. A word such as Mike is a letter only among others like it."""
    run: list[tuple[int, Sound]] = []
    place = at
    while place < len(sounds.pieces):
        start = max(place, sounds.past("asides", place))
        if run and sounds.said.plain and sounds.is_hesitation(start):
            start += 1
        heard = [
            sound
            for sound in sounds.at[min(start, len(sounds.pieces))]
            if sound.characters.isalpha() or (run and sound.characters in signs)
            if sound.cost <= (0.4 if sound.way != "run" else -1) or _is_between(sounds, sound, bool(run))
        ]
        if not heard or sounds.is_compact(start):
            break
        sound = min(heard, key=lambda sound: (-sound.end, sound.cost))
        run.append((start, sound))
        place = sound.end

    def is_bare(start: int, sound: Sound) -> bool:
        return len(sounds.word(start)) == 1 or sound.end - start > 1

    def ends_badly(start: int, sound: Sound) -> bool:
        goes_on = not sounds.paused(sound.end) and sounds.paused(start) and sounds.is_common(start)
        return not sound.characters.isalpha() or sound.cost >= SOUND or (goes_on and len(run) > 2)

    while run and ends_badly(*run[-1]):
        run.pop()
    bare = sum(is_bare(*each) for each in run)
    if not run or (not is_bare(*run[0]) and (len(run) < 3 or bare > len(run) / 2)):
        return None
    if len(run) == 1 and run[0][1].end - run[0][0] == 1:
        return None
    if len(run) == 2 and bare < 2:
        return None
    return Part("letters", "".join(sound.characters for _, sound in run), at, run[-1][1].end)


def _is_between(sounds: Sounds, sound: Sound, begun: bool) -> bool:
    """Among letters, "are" is an R, and a listener writes some of them together."""
    if sound.way == "run":
        piece = sounds.pieces[sound.end - 1]
        is_short = len(piece.text) <= 3 and sound.cost <= LIKELY + 0.3 and not piece.raw.istitle()
        return is_short and (begun or len(sounds.word(sound.end)) == 1)
    followed = len(sounds.word(sound.end)) == 1 and not sounds.paused(sound.end)
    return begun and followed and sound.cost <= SOUND and not sounds.paused(sound.end - 1)


def likeness(word: str, letters: str) -> float:
    spoken, spelled = anyascii(word).lower(), anyascii(letters).lower()
    return max(
        SequenceMatcher(None, spoken, spelled).ratio(),
        SequenceMatcher(None, sounds_of(spoken), sounds_of(spelled)).ratio() - 0.05,
    )


def respelled(words: list[str], letters: str) -> list[str] | None:
    """The words, with the letters in place of those that they spell. None if they spell none."""
    spans = [(a, b) for a in range(len(words)) for b in range(a + 1, min(a + 4, len(words)) + 1)]
    alike, first, end = max(
        ((likeness("".join(words[a:b]), letters), a, -b) for a, b in spans), default=(0.0, 0, 0)
    )
    end = -end
    if alike < 0.55 or len(letters) < 2:
        return None
    if end - first == 1 and len(letters) <= len(words[first]) - 3 and letters[0] == words[first][0].upper():
        # Only its start was spelled.
        return [*words[:first], letters + words[first][len(letters) :].upper(), *words[end:]]
    spelled = []
    for at in range(first, end - 1):
        rest = "".join(words[at + 1 : end])
        cut = max(
            range(1, max(2, len(letters))),
            key=lambda cut: likeness(words[at], letters[:cut]) + likeness(rest, letters[cut:]),
        )
        spelled.append(letters[:cut])
        letters = letters[cut:]
    return [*words[:first], *filter(None, [*spelled, letters]), *words[end:]]


def hint_at(sounds: Sounds, at: int) -> Part | None:
    """ "With an H", or "without the H". Its kind is the name of the list that it opens with."""
    for name in ("without", "with_"):
        for start in range(sounds.past(name, at), at, -1) if at else ():
            letters, end = "", start
            while heard := [s for s in sounds.at[end] if s.characters.isalpha() and s.cost <= 0.6]:
                sound = max(heard, key=lambda sound: sound.end)
                letters, end = letters + sound.characters, sound.end
            # The "a" of "with a view" is no letter.
            is_article = end == at + 2 and sounds.word(start) in WORDS.a and end < len(sounds.pieces)
            if 0 < len(letters) <= 2 and not (is_article and not sounds.paused(end)):
                return Part(name, letters, at, end)
    return None


def hinted(words: list[str], letters: str, wanted: bool) -> list[str] | None:
    """The least change that gives a word these letters, or takes them out, and sounds the same."""
    ways = [
        (cost, at, new)
        for at, word in enumerate(map(str.lower, words))
        for cost, new in _changes(word, letters, wanted)
        if new and sounds_of(new).translate(_SOFT) == sounds_of(word).translate(_SOFT)
    ]
    if not ways:
        return None if wanted else words
    _, at, word = min(ways)
    return [*words[:at], word.upper(), *words[at + 1 :]]


def _changes(word: str, letters: str, wanted: bool) -> Iterator[tuple[float, str]]:
    if wanted and letters in word:
        # "Catherine with a C" is as it stands, though "Steven with an E" may not be.
        yield 0 if len(letters) > 1 or letters in (word[0], word[-1]) else 1.4, word
    for start in range(min(len(word), 30) + 1):
        for end in range(start, min(start + 2, len(word)) + 1):
            new = word[:start] + letters * wanted + word[end:]
            if new != word and (wanted or word[start:end] == letters):
                cost = 2 - likeness(word, new) + 0.3 * (start == end) + 2 * (wanted and letters in word)
                if wanted and letters == "h":  # It follows a vowel, as in Sarah, or makes a pair: Thomas.
                    before = word[start - 1 : start] or "^"
                    cost += 0 if before in "tc" else 0.2 if before in VOWELS else 1
                yield cost - 0.4 * (start == 0 < end or end == len(word)), new
