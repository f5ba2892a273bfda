"""Codes and phone numbers."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass

from flows.engine.cards import is_card
from flows.spec import identifiers
from flows.spec.code_shape import Shape, shape_of

from ..lexicon import CUES
from ..mentions import MUDDLED, NOTHING, PLAIN, Mention, apart, is_refused
from ..speech import Speech, quoted
from ..types import Evidence, Parsed, Wanted
from .search import Stretch, search
from .sounds import SLIP, SOUND, Sounds

ANY_CODE = r"[A-Z0-9]+(?:[-/._][A-Z0-9]+)*"
ANY_PHONE = r"\+?[0-9]{7,17}"
_ANY_DIGITS = r"\+?[0-9]+"
_COUNTED = re.compile(r"\d{1,2}(?:ST|ND|RD|TH|AM|PM)|[\d.]{1,3}")


@dataclass(frozen=True)
class _Form:
    """What is wanted: the shape to search for, and for what fits it the stored value and a further cost."""

    noun: str
    shape: Shape
    loose: Shape  # of any part of one
    stored: Callable[[str], tuple[str, float] | None]
    is_strict: bool = False

    def search(self, sounds: Sounds, *, loose: bool = False) -> list[Stretch]:
        shape = self.loose if loose else self.shape
        return search(sounds, shape, only_digits=self.noun != "code", is_strict=self.is_strict and not loose)


def _form(wanted: Wanted) -> _Form:
    if wanted.type == "phone":
        return _Form(
            "phone number", shape_of(ANY_PHONE), shape_of(_ANY_DIGITS), lambda d: _phone(d, wanted.region)
        )
    shape = shape_of(wanted.pattern or ANY_CODE)

    def stored(characters: str) -> tuple[str, float] | None:
        code = shape.fit(characters)
        # With no pattern to go by, one character is seldom all of it.
        return (code, SOUND * (len(code) == 1 and not wanted.pattern)) if code else None

    return _Form("code", shape, shape_of(ANY_CODE), stored, is_strict=bool(wanted.pattern))


def _phone(digits: str, region: str) -> tuple[str, float] | None:
    if not (number := identifiers.phone(digits, region)):
        return None
    if identifiers.is_in_use(number):
        return number, 0
    if is_card(digits):
        return None
    is_usual = number.isdecimal() and (len(number) == 10 or (len(number) == 11 and number[0] in "01"))
    return number, 0 if is_usual else SOUND


def read_code(wanted: Wanted, said: Speech) -> Parsed:
    form, sounds = _form(wanted), Sounds(said, by_ear=bool(wanted.pattern))
    if not sounds.is_whole:
        return Parsed(None, NOTHING, f"The reply was too long to be a {form.noun}.")
    if (corrected := _corrected(form, sounds)) is not None:
        return corrected
    stretches = [each for each in form.search(sounds) if not is_refused(_mention(each, sounds), said)]
    readings = _readings(form, stretches)
    if not readings:
        readings = _readings(form, _said_twice(form, sounds))
    start = next((each for each in stretches if _could_go_on(form, each, wanted)), None)
    if start and (
        not readings
        or start.cost + (SOUND if wanted.type == "code" else SLIP)
        < min(each.cost for each in readings.values())
    ):
        words = quoted(_words(start, sounds))
        return Parsed(None, NOTHING, f"The caller said {words}, the start of a {form.noun}.", partial=True)
    if not readings:
        return Parsed(
            None,
            NOTHING,
            f"No {'' if wanted.pattern else 'whole '}{form.noun} was heard"
            f"{' that fits its pattern' if wanted.pattern else ''}.",
        )
    best, *others = readings.values()
    for other in others:
        if (other.first >= best.end or other.end <= best.first) and other.cost < best.cost + 1:
            both = " and ".join(quoted(_words(each, sounds)) for each in sorted((best, other), key=_first))
            return Parsed(None, MUDDLED, f"The caller said both {both}.")
    return _parsed(form, readings, f"The caller said {quoted(_words(best, sounds))}.")


def _first(stretch: Stretch) -> int:
    return stretch.first


def _readings(form: _Form, stretches: list[Stretch]) -> dict[str, Stretch]:
    """By stored value, the cheapest first."""
    valued = [
        (stretch._replace(cost=stretch.cost + stored[1], own=stretch.own + stored[1] * 0.75), stored[0])
        for stretch in [each for each in stretches if each.whole][:40]
        if (stored := form.stored(stretch.characters))
    ]
    readings: dict[str, Stretch] = {}
    for stretch, value in sorted(valued):
        readings.setdefault(value, stretch)
    return readings


def _parsed(form: _Form, readings: dict[str, Stretch], reason: str) -> Parsed:
    value, best = next(iter(readings.items()))
    longer = (f"{best.characters[:at]}A{best.characters[at:]}" for at in range(len(best.characters) + 1))
    share = 1 / sum(math.exp(best.cost - each.cost) for each in readings.values())
    slack = not value.lstrip("+").isdecimal() and any(
        form.shape.can_end(form.shape.past(form.shape.start, c)) for c in longer
    )
    evidence = Evidence(
        # Beside a code that could be no longer, or that has no pattern, a stray word is mostly only talk.
        strain=max(0, best.cost - best.own - best.outside) * (1 if form.is_strict and slack else 0.2),
        bent=best.bent if best.end - best.first > 1 else min(best.bent, 0.3),  # A code may be one word.
        rivalry=1 - share,
        letters=best.letters,
        digits=sum(map(str.isdecimal, best.characters)),
        slack=slack and bool(best.letters),
    )
    return Parsed(value, PLAIN, reason, evidence=evidence)


def _could_go_on(form: _Form, stretch: Stretch, wanted: Wanted) -> bool:
    if stretch.outside or stretch.cost > SLIP or len(stretch.characters) < 2:
        return False
    if form.noun == "code" or not stretch.whole:
        return not stretch.whole and (bool(wanted.pattern) or form.noun != "code")
    digits = stretch.characters
    return not form.stored(digits) and any(form.stored(digits + "2" * more) for more in range(1, 8))


def _said_twice(form: _Form, sounds: Sounds) -> list[Stretch]:
    halves = (
        (each, each.characters[: len(each.characters) // 2]) for each in form.search(sounds, loose=True)[:5]
    )
    return [each._replace(characters=half) for each, half in halves if each.characters == 2 * half]


def _corrected(form: _Form, sounds: Sounds) -> Parsed | None:
    """ "202 555 0143, sorry, 0142": what follows the correction replaces the end that it is most like."""
    said = sounds.said
    cues = [said.raw_span(*cue.span()) for cue in CUES.correction.whole.finditer(said.text)]
    for start, end in reversed(cues[-3:]):
        sides = [Sounds(Speech(words, said.language)) for words in (said.raw[:start], said.raw[end:])]
        old, new = (
            next((each for each in form.search(side, loose=True) if each.whole and each.cost < 6), None)
            for side in sides
        )
        if not old or not new or len(sides[0].pieces) - old.end > 3 or new.first > 5:
            continue
        if is_refused(_mention(new, sides[1]), sides[1].said):
            continue
        ways = [
            each._replace(cost=each.cost - 3) for each in form.search(sides[1])[:5] if _is_as_long(new, old)
        ]
        for kept in range(len(old.characters)):
            characters = old.characters[:kept] + new.characters
            cost = new.cost + old.cost + _unlikeness(old.characters[kept:], new.characters)
            letters = old.letters + new.letters
            ways.append(new._replace(characters=characters, cost=cost, own=cost - 0.5, letters=letters))
        if not (readings := _readings(form, sorted(ways))):
            return Parsed(
                None, MUDDLED, f"The caller corrected the {form.noun}, but no whole one came of it."
            )
        was, now = quoted(_words(old, sides[0])), quoted(_words(new, sides[1]))
        return _parsed(form, readings, f"The caller corrected {was} with {now}.")
    return None


def _is_as_long(new: Stretch, old: Stretch) -> bool:
    was, now = old.characters, new.characters
    return len(now) > len(was) or (len(now) == len(was) and now[0].isalpha() == was[0].isalpha())


def _unlikeness(old: str, new: str) -> float:
    """People go back to the start of a group, and say it again with one character changed."""
    pairs = list(zip(old, new, strict=False))
    same = sum(a == b for a, b in pairs)
    other_kind = sum(a.isdecimal() != b.isdecimal() for a, b in pairs)
    left_over = max(0, len(old) - len(new))
    return 0.5 * (len(pairs) - same) - same + 3 * (other_kind + left_over) + 2 * (len(old) != len(new))


def _words(stretch: Stretch, sounds: Sounds) -> str:
    return sounds.said.raw[sounds.pieces[stretch.first].start : sounds.pieces[stretch.end - 1].end]


def _mention(stretch: Stretch, sounds: Sounds, value: str | None = None) -> Mention:
    return Mention(value, *sounds.span(stretch.first, stretch.end))


def find_codes(wanted: Wanted, said: Speech) -> list[Mention]:
    """Those that stand out in a sentence about other things."""
    form, sounds = _form(wanted), Sounds(said)
    plain = [each for each in form.search(sounds) if each.cost - each.outside < 3.5]
    return apart(
        _mention(stretch, sounds, value)
        for value, stretch in _readings(form, plain).items()
        if wanted.pattern or (re.search(r"\d", value) and not _COUNTED.fullmatch(value))
    )
