"""Digits that a caller types or says. A keypad step and the screen for secrets both find them here."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from flows.languages.numbers import (
    DIGIT_SCALES,
    FILLERS,
    HOMONYMS,
    JOINERS,
    LINKS,
    REPEATS,
    TENS,
    digit_words,
)
from flows.languages.text import LETTER, either, fold, words_in
from flows.spec.masks import MASK

LONGEST_GAP = 24  # characters between two groups of one number

# What can't be seen may part a card's groups, so it is no word.
_TOKEN = re.compile(rf"\d+|(?:(?![\u200b-\u200d\u00ad]){LETTER})+")
_WITHIN_A_GROUP = re.compile(rf"[\s-]*|\s+{either(JOINERS)}\s+", re.IGNORECASE)
_WITHIN_AN_ENTRY = re.compile(r"[\s,.\-–/()]{0,3}")
_HAS_CENTS = re.compile(r"\d[\d,]*\.\d\d?|\d[\d.]*,\d\d?")


@dataclass(slots=True)
class Group:
    """Digits that were written or said as one: 4111, "forty-one", "double seven"."""

    digits: str
    start: int
    end: int
    gap: str  # what stands between it and the group before
    scaled: bool = False  # "five hundred six" may be 506 or 5006


Number = list[Group]


class Digits(NamedTuple):
    digits: str | None
    alone: bool  # nothing else was said, so there is no request to look for


def numbers_in(text: str) -> list[Number]:
    """Each stretch of digits and number words, whatever signs or hesitations part them."""
    numbers: list[Number] = []
    values = digit_words()
    last: Group | None = None
    room = 0  # a number under this still belongs to the last group
    times, times_at = 1, 0
    for token in _TOKEN.finditer(text):
        word = _in_ascii(token[0]) if token[0].isdecimal() else fold(token[0])
        if word in REPEATS:
            times, times_at = REPEATS[word], token.start()
            continue
        digits = word if word.isdecimal() else str(values.get(word, DIGIT_SCALES.get(word, "")))
        if not digits:
            times, last = 1, last if word in LINKS else None
            continue
        start = times_at if times > 1 else token.start()
        gap = text[last.end : start] if last else ""
        if last and times == 1 and _WITHIN_A_GROUP.fullmatch(gap) and _extend(last, word, digits, room):
            last.end = token.end()
        else:
            if not last or len(gap) > LONGEST_GAP:
                numbers.append([])
            last = Group(digits[0] * (times - 1) + digits, start, token.end(), gap)
            numbers[-1].append(last)
        is_scale = len(digits) > 2 and not word.isdecimal()
        last.scaled |= is_scale
        room, times = 10 if word in TENS else DIGIT_SCALES.get(word, 100) if is_scale else 0, 1
    return [n for n in numbers if len(n) > 1 or fold(text[n[0].start : n[0].end]) not in HOMONYMS]


def _in_ascii(numeral: str) -> str:
    return numeral if numeral.isascii() else "".join(str(int(digit)) for digit in numeral)


def _extend(group: Group, word: str, digits: str, room: int) -> bool:
    """Take in a word that goes on with the group: "forty" and "one", "four" and "thousand"."""
    if len(group.digits) > 4 or len(digits) > 4 or "0" in (group.digits[0], digits[0]):
        return False
    so_far, more = int(group.digits), int(digits)
    if word in DIGIT_SCALES:
        counted = so_far % 1000 if group.scaled and more == 100 else so_far
        more = counted * (more - 1) if counted < more else 0
    elif more >= room:
        more = 0
    group.digits = str(so_far + more)
    return more > 0


def joined(groups: Iterable[Group]) -> str:
    return "".join(group.digits for group in groups)


def replaced(text: str, spans: Iterable[tuple[int, int, str]]) -> str:
    """Spans that overlap are masked as one."""
    kept: list[str] = []
    at = 0
    for start, end, instead in sorted(spans):
        if start < at:
            kept[-1] = MASK
        else:
            kept += [text[at:start], instead]
        at = max(at, end)
    return "".join(kept) + text[at:]


def places_of(digits: str, number: Number) -> Iterator[tuple[int, int, str]]:
    """Where whole groups of the number spell these digits, to be masked."""
    whole = joined(number)
    if (at := whole.find(digits)) < 0:
        return
    starts, ends, count = {}, {}, 0
    for group in number:
        starts[count] = group.start
        count += len(group.digits)
        ends[count] = group.end
    while at >= 0:
        if at in starts and at + len(digits) in ends:
            yield starts[at], ends[at + len(digits)], MASK
        at = whole.find(digits, at + 1)


def mask_digits(text: str) -> str:
    return replaced(text, ((number[0].start, number[-1].end, MASK) for number in numbers_in(text)))


def read_digits(text: str) -> Digits:
    """The digits that the words plainly give, as a keypad step takes them."""
    entries: list[Number] = []
    for number in numbers_in(text):
        for index, group in enumerate(number):
            if not index or not _WITHIN_AN_ENTRY.fullmatch(group.gap):
                entries.append([])
            entries[-1].append(group)
    rest = replaced(text, ((entry[0].start, entry[-1].end, " ") for entry in entries))
    alone = FILLERS.issuperset(map(fold, words_in(rest)))
    written = [(entry, text[entry[0].start : entry[-1].end]) for entry in entries]
    # In "one moment" the word is no digit.
    written = [(entry, words) for entry, words in written if alone or not _is_one_word(words)]
    if len(written) != 1 or MASK in text:
        return Digits(None, alone=False)
    entry, words = written[0]
    # 12.50 isn't 1250.
    if _HAS_CENTS.fullmatch(words) or any(group.scaled for group in entry):
        return Digits(None, alone=False)
    return Digits(joined(entry), alone)


def _is_one_word(words: str) -> bool:
    return not words.isdecimal() and len(words_in(words)) == 1
