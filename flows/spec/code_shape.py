"""A code's `pattern` as a machine that takes one character at a time, so that a reader can try sounds on it.

RE2 says only whether a whole text fits. So the pattern's groups and repeats are followed here, and RE2 is
asked which characters each of its classes holds.
"""

import re
from functools import lru_cache
from string import ascii_uppercase, digits
from typing import Any

from flows.spec.patterns import compile_pattern

LONGEST = 64
SIGNS = "-/._#*+:&@(),= "
CHARACTERS = digits + ascii_uppercase + SIGNS

_PIECE = re.compile(
    r"(?P<nothing>\(\?[imsU-]*\)|[$^]|\\[AzbB])|(?P<open>\((?:\?(?:P?<\w+>|[imsU-]*:))?)|(?P<close>\))|(?P<bar>\|)"
    r"|(?P<repeat>[*+?]|\{\d+(?:,\d*)?\})\??|\\Q(?P<quoted>.*?)(?:\\E|\Z)"
    r"|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*\]|\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\[0-7]{1,3}|\\?.",
    re.DOTALL,
)
_REPEATS = {"*": "0,", "+": "1,", "?": "0,1"}
_MOST_STATES = 4000
_DEEPEST = 30

# Where in the pattern the characters so far may have led. It is empty when they don't fit.
Place = frozenset[int]


class TooLarge(ValueError):
    pass


class Shape:
    def __init__(self, pattern: str) -> None:
        self.pattern = pattern
        # A state takes one of its characters or, with None, nothing. State 0 is the end.
        self._states: list[tuple[frozenset[str] | None, list[int]]] = [(frozenset(), [])]
        self.start = self._spread([self._build(_parse(pattern), 0)])
        self.after = lru_cache(maxsize=8192)(self._after)
        self.signed = lru_cache(maxsize=1024)(self._signed)
        self.fixed_sign = lru_cache(maxsize=1024)(self._fixed_signs)

    def _add(self, takes: frozenset[str] | None, *onward: int) -> int:
        if len(self._states) > _MOST_STATES:
            raise TooLarge
        self._states.append((takes, list(onward)))
        return len(self._states) - 1

    def _build(self, part: Any, then: int) -> int:
        if isinstance(part, frozenset):
            return self._add(part, then)
        if isinstance(part, list):
            starts = []
            for row in part:
                at = then
                for each in reversed(row):
                    at = self._build(each, at)
                starts.append(at)
            return self._add(None, *starts)
        inner, least, most = part
        at = self._add(None, then)
        if most is None or most > LONGEST:
            self._states[at][1].append(self._build(inner, at))
        else:
            for _ in range(most - least):
                at = self._add(None, then, self._build(inner, at))
        for _ in range(least):
            at = self._build(inner, at)
        return at

    def _spread(self, states: list[int]) -> Place:
        seen: set[int] = set()
        while states:
            if (state := states.pop()) not in seen:
                seen.add(state)
                takes, onward = self._states[state]
                states += onward if takes is None else ()
        return frozenset(state for state in seen if self._states[state][0] is not None)

    def _after(self, place: Place, character: str) -> Place:
        states = (self._states[state] for state in place)
        return self._spread([onward[0] for takes, onward in states if takes and character in takes])

    def _fixed_signs(self, place: Place) -> str:
        """The signs that the pattern itself may put here, which nobody need say."""
        classes = (self._states[state][0] or frozenset() for state in place)
        signs = {min(takes, key=SIGNS.index) for takes in classes if takes and takes <= set(SIGNS)}
        return "".join(sorted(signs, key=SIGNS.index))

    def _signed(self, place: Place) -> Place:
        return frozenset().union(*self._with_signs({place: ""}))

    def past(self, place: Place, characters: str) -> Place:
        """Where these characters lead, with any of the pattern's own signs left unsaid between them."""
        for character in characters:
            if not (place := self.after(self.signed(place), character)):
                break
        return place

    def can_end(self, place: Place) -> bool:
        return 0 in self.signed(place)

    def fit(self, code: str) -> str | None:
        """The code as it is stored, with the pattern's signs in place of any others, or None."""
        if compile_pattern(self.pattern).fullmatch(code):
            return code
        bare = "".join(filter(str.isalnum, code))
        for characters in (code, bare):
            ways = {self.start: ""}
            for character in characters:
                ways = {
                    reached: written + character
                    for place, written in self._with_signs(ways).items()
                    if (reached := self.after(place, character))
                }
            for place, written in self._with_signs(ways).items():
                if 0 in place and compile_pattern(self.pattern).fullmatch(written):
                    return written.replace(" ", "")
        return None

    def _with_signs(self, ways: dict[Place, str]) -> dict[Place, str]:
        ways = dict(ways)
        for _ in range(3):
            for place, written in list(ways.items())[:50]:
                for sign in self.fixed_sign(place):
                    ways.setdefault(self.after(place, sign), written + sign)
        return ways

    def can_be_met(self) -> bool:
        reached, edge = set(self.start), self.start
        for _ in range(LONGEST):
            states = (self._states[state] for state in edge)
            edge = self._spread([onward[0] for takes, onward in states if takes]) - reached
            reached |= edge
        return 0 in reached - self.start or (0 in self.start and len(reached) > 1)


def _parse(pattern: str) -> list[list[Any]]:
    """A group is a list of rows, a repeat is (part, least, most), and a class is a set of characters."""
    groups: list[list[list[Any]]] = [[[]]]
    for piece in _PIECE.finditer(pattern):
        row = groups[-1][-1]
        match piece.lastgroup:
            case "open":
                groups.append([[]])
                if len(groups) > _DEEPEST:
                    raise TooLarge
            case "close":
                group = groups.pop()
                groups[-1][-1].append(group)
            case "bar":
                groups[-1].append([])
            case "repeat" if row:
                least, comma, most = _REPEATS.get(piece["repeat"], piece["repeat"][1:-1]).partition(",")
                row[-1] = (row[-1], int(least), int(most) if most else None if comma else int(least))
            case "quoted":
                row += [frozenset(character.upper()) for character in piece["quoted"]]
            case None:
                row.append(_members(piece[0]))
            case _:
                row.append([[]])
    return groups[0]


@lru_cache(maxsize=512)
def _members(one: str) -> frozenset[str]:
    compiled = compile_pattern(one)
    return frozenset(() if isinstance(compiled, str) else filter(compiled.fullmatch, CHARACTERS))


@lru_cache(maxsize=128)
def shape_of(pattern: str) -> Shape:
    """For a pattern that has no `pattern_fault`."""
    return Shape(pattern)


def pattern_fault(pattern: str) -> str | None:
    """What is wrong with a code's pattern, and how to mend it: to follow "which"."""
    if isinstance(fault := compile_pattern(pattern), str):
        return f"is a bad regex ({fault}). Mend it; look-arounds and back-references can't be used"
    try:
        if not shape_of(pattern).can_be_met():
            return f"fits no code. A code has up to {LONGEST} letters from A to Z, digits and signs"
    except TooLarge:
        return "is too large. Use fewer or shorter repeats"
    return None
