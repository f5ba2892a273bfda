"""A name or an address as its parts: words, and runs of letters that may spell one of those words."""

from difflib import SequenceMatcher
from typing import NamedTuple

from anyascii import anyascii

from flows.spec.sounds_like import sounds_of

from .sounds import LIKELY, SOUND, Sound, Sounds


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
