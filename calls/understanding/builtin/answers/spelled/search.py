"""The likeliest stretches of a reply that fit a shape: a beam search over its sounds, in bounded time."""

from collections import defaultdict
from heapq import nsmallest
from math import inf
from typing import NamedTuple

from flows.languages.numbers import FILLERS, JOINERS, LINKS
from flows.spec.code_shape import LONGEST, Place, Shape

from ..lexicon import CUES, FILLER, TEXT, usual
from .sounds import FAR, LIKELY, SLIP, SOUND, SURE, Sound, Sounds

BEAM = 12
WORST = 12
SWITCH = 0.4  # between letters and digits: so "oh" is a nought among digits, and an O among letters
STRAY = 1.0  # a word beside the stretch may be a character that was misheard
LEFT_OUT = 0.6  # for each character elsewhere in the reply


class Stretch(NamedTuple):
    cost: float
    characters: str
    first: int  # of its pieces
    end: int
    letters: str = ""  # those said by their names alone, which are easily misheard
    own: float = 0  # the part of its cost that is for its own characters
    bent: float = 0  # how far-fetched they are
    outside: float = 0  # the part of its cost that is for characters elsewhere
    whole: bool = False  # else it is only a start, and the reply ends with it


def search(
    sounds: Sounds, shape: Shape, *, only_digits: bool = False, is_strict: bool = False
) -> list[Stretch]:
    """The cheapest first. It drops no character that was plainly said, and makes none up.

    Sounds cost less if the shape `is_strict`, since they seldom fit one by chance.
    """
    edges = _Edges(sounds, only_digits)
    count = len(sounds.pieces)
    reached: dict[int, dict[tuple[Place, str], Stretch]] = defaultdict(dict)
    found: list[Stretch] = []

    def keep(place: Place, stretch: Stretch) -> None:
        rival = reached[stretch.end].get((place, stretch.characters))
        if stretch.cost - stretch.outside < WORST and (not rival or stretch.cost < rival.cost):
            reached[stretch.end][place, stretch.characters] = stretch

    for at in range(count + 1):
        ways = [(place, so_far) for (place, _), so_far in reached.pop(at, {}).items()]
        ways = nsmallest(BEAM, ways, key=lambda way: way[1].cost)
        if (closing := edges.closing(at)) < inf:
            after = edges.outside[count] - edges.outside[at]
            found += (
                way._replace(cost=way.cost + closing + after, outside=way.outside + after, whole=whole)
                for place, way in ways
                if (whole := shape.can_end(place)) or edges.is_last(at)
            )
        if at == count:
            break
        for end, cost in edges.skips(at):
            for place, way in ways:
                keep(place, way._replace(cost=way.cost + cost, end=end))
        if (opening := edges.opening(at)) < inf:
            ways.append(
                (shape.start, Stretch(opening + edges.outside[at], "", at, at, outside=edges.outside[at]))
            )
        for sound in edges.readings[at]:
            for place, way in ways:
                onward = shape.past(place, sound.characters)
                if onward and len(way.characters) + len(sound.characters) <= LONGEST:
                    keep(onward, _with(way, sound, is_strict))
                elif sound.way == "sign" and way.characters and sound.characters not in "@*&+":
                    is_usual = sound.characters in "- " or sounds.pieces[at].kind == "sign"
                    keep(
                        place, way._replace(cost=way.cost + (sound.cost if is_usual else SLIP), end=sound.end)
                    )
    return sorted(found)


def _with(way: Stretch, sound: Sound, is_strict: bool) -> Stretch:
    last, first = way.characters[-1:], sound.characters[0]
    switches = last.isalnum() and first.isalnum() and last.isalpha() != first.isalpha()
    cost = min(sound.cost, sound.cost / 2) if is_strict else sound.cost + SWITCH * switches
    return way._replace(
        cost=way.cost + cost,
        characters=way.characters + sound.characters,
        end=sound.end,
        letters=way.letters + sound.characters * (sound.way in ("letter", "run")),
        own=way.own + cost,
        bent=way.bent + max(0, sound.cost - SOUND),
    )


class _Edges:
    """What it costs to pass over a piece, and to start or stop at one."""

    def __init__(self, sounds: Sounds, only_digits: bool) -> None:
        self.sounds = sounds
        self.readings = [
            [sound for sound in here if not only_digits or sound.way in ("number", "sign")]
            for here in sounds.at
        ]
        # The least that it costs to read each piece as part of a character.
        self.least = [inf] * len(sounds.pieces)
        for at, here in enumerate(self.readings):
            for sound in here:
                for place in range(at, sound.end) if sound.way != "sign" else ():
                    self.least[place] = min(self.least[place], sound.cost)
        self.plain = [self._is_plain(at) for at in range(len(sounds.pieces))]
        self.outside = [0.0]
        for piece, plain in zip(sounds.pieces, self.plain, strict=True):
            size = len(piece.text) if piece.kind == "digits" else 1
            self.outside.append(self.outside[-1] + LEFT_OUT * size * plain)

    def _is_plain(self, at: int) -> bool:
        """Whether it can only be a character."""
        sounds = self.sounds
        if self.least[at] > LIKELY:
            return False
        if any(sound.way == "number" and sound.cost <= LIKELY for sound in sounds.at[at]):
            # But for the "oh" of "Oh, it's 12".
            following = self.least[at + 1 : at + 2]
            return not sounds.is_common(at) or (not sounds.paused(at + 1) and following <= [SOUND])
        return not sounds.is_common(at)

    def _is_empty(self, at: int) -> bool:
        """A hesitation, or a sign that is only written."""
        piece = self.sounds.pieces[at]
        if piece.kind == "sign":
            return piece.text not in "&+"
        return self.sounds.is_hesitation(at)

    def skips(self, at: int) -> list[tuple[int, float]]:
        sounds = self.sounds
        found = [(end, SURE)] if (end := sounds.past("asides", at)) else []
        if self.plain[at] or sounds.pieces[at].kind == "sign":
            return found
        if self._is_empty(at):
            return [*found, (at + 1, SURE)]
        word = sounds.word(at)
        if word in JOINERS and len(word) == 1 and not sounds.said.is_english:
            return [*found, (at + 1, 1.5 * LIKELY)]
        if word in LINKS and len(word) > 1:
            return [*found, (at + 1, LIKELY if self.least[at] > SOUND else 1.0)]
        if sounds.is_common(at) and len(word) > 1 and not CUES.correction.search(usual(word)):
            return [*found, (at + 1, SLIP + 1)]
        return [*found, (at + 1, FAR + 2)] if len(word) > 1 and self.least[at] > SOUND else found

    def opening(self, at: int) -> float:
        before = next((place for place in reversed(range(at)) if not self._is_empty(place)), None)
        if self.sounds.word(at - 1) == "*":  # What follows is left of a card's number.
            return inf
        return SURE if before is None else self._beside(before, self.sounds.paused(before + 1), -1)

    def closing(self, at: int) -> float:
        after = next((place for place in range(at, len(self.plain)) if not self._is_empty(place)), None)
        return SURE if after is None else self._beside(after, self.sounds.paused(after), 1)

    def is_last(self, at: int) -> bool:
        return all(usual(piece.text) in FILLER or piece.text in LINKS for piece in self.sounds.pieces[at:])

    def _beside(self, at: int, paused: bool, away: int) -> float:
        """Of leaving out the piece that stands next to the stretch."""
        sounds, beyond = self.sounds, at + away
        goes_on = 0 <= beyond < len(self.plain) and not sounds.paused(max(at, beyond))
        # In "1234, 2 of them" and "AB12 I think", it belongs to the words beyond.
        in_a_phrase = goes_on and not self.plain[beyond] and usual(sounds.word(beyond)) not in FILLER
        if self.plain[at]:
            return SLIP if paused and in_a_phrase and away > 0 and not sounds.is_compact(at) else inf
        if any(sound.characters in ("+", "&") for sound in sounds.at[at]):
            return SLIP
        if self.least[at] <= LIKELY:
            return SURE if in_a_phrase and (away > 0 or paused) else LIKELY if paused else FAR
        if paused or (in_a_phrase and away > 0 and sounds.is_common(at)):
            return SURE
        if self.least[at] <= SOUND:
            return (LIKELY if in_a_phrase else STRAY) if sounds.is_common(at) and away < 0 else SLIP
        is_label = any(cue.search(sounds.word(at)) for cue in TEXT.sorts.values())
        if (
            is_label
            or sounds.past("asides", at)
            or sounds.is_listed("lead_in", at)
            or sounds.word(at) in FILLERS
        ):
            return SURE
        return STRAY / 2 if sounds.is_common(at) else STRAY
