"""Rewrite number words as digits: "twenty first" as 21th, "five thirty" as 5 30."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction

from flows.languages.numbers import ONLY_IN, REPEATS, SCALES, SHORT_SCALES, cardinals, ordinals, respelled

from .lexicon import BY_LANGUAGE, NUMBER, NUMERAL, WORDS, key_of, vocabulary
from .words import Token

_QUARTERS = {Fraction(1, 4): "¼", Fraction(1, 2): "½", Fraction(3, 4): "¾"}
_LONGEST = 30
_NEVER_ZERO = {code: vocabulary(words.never_zero) for code, words in BY_LANGUAGE.items()}


def amount(numeral: str, decimal_comma: bool = False) -> Fraction | None:
    """What digits are worth, however their thousands and decimals are marked."""
    if len(numeral) > 20:
        return None
    if found := re.fullmatch(r"([0-9]+)([¼½¾])", numeral):
        return int(found[1]) + next(part for part, sign in _QUARTERS.items() if sign == found[2])
    if re.fullmatch(r"[1-9][0-9]{0,2}(,[0-9]{2,3})*,[0-9]{3}(\.[0-9]+)?", numeral):
        return Fraction(numeral.replace(",", ""))
    if decimal_comma and re.fullmatch(r"[1-9][0-9]{0,2}(\.[0-9]{3})+(,[0-9]+)?|[0-9]+,[0-9]{1,2}", numeral):
        return Fraction(numeral.replace(".", "").replace(",", "."))
    return Fraction(numeral) if re.fullmatch(r"[0-9]*\.?[0-9]+", numeral) else None


def in_digits(tokens: Sequence[Token], languages: frozenset[str], decimal_comma: bool) -> list[Token]:
    reader = _Reader([token.text for token in tokens], languages, decimal_comma)
    written: list[Token] = []
    at = 0
    while at < len(tokens):
        numerals, end = reader.read(at, after_number=bool(written) and written[-1].text.isdecimal())
        written += [Token(numeral, tokens[at].start, tokens[end - 1].end) for numeral in numerals]
        at = end
    return written


class _Reader:
    def __init__(self, words: list[str], languages: frozenset[str], decimal_comma: bool) -> None:
        self.words, self.languages, self.decimal_comma = words, languages, decimal_comma
        self.zeros = NUMERAL.oh.difference(*(_NEVER_ZERO.get(code, ()) for code in languages))

    def word(self, at: int) -> str:
        word = self.words[at] if 0 <= at < len(self.words) else ""
        return "" if word in ONLY_IN and not self._counts(word, at) else word

    def _counts(self, word: str, at: int) -> bool:
        before, after = self.words[at - 1] if at else "", "".join(self.words[at + 1 : at + 2])
        if ONLY_IN[word] not in self.languages:
            return False
        if word in NUMERAL.also_with:
            return len(self.words) <= 2 or after in SCALES or after in NUMBER.currency or before in SCALES
        return word not in NUMERAL.also_verb or not {before, after} & NUMERAL.beside_verb

    def cardinal(self, at: int) -> Fraction | None:
        word = self.word(at)
        if word in NUMERAL.also_verb and self.word(at - 1) in NUMERAL.giving:
            return None
        return cardinals()[word] if word in cardinals() else respelled(word, self.languages)

    def digit(self, at: int) -> str:
        value = self.cardinal(at)
        if value is not None and value in range(10):
            return str(value)
        return self.word(at) if re.fullmatch("[0-9]", self.word(at)) else ""

    def read(self, at: int, after_number: bool) -> tuple[list[str], int]:
        word = self.word(at)
        if (times := REPEATS.get(word)) and (digit := self.digit(at + 1) or self._oh(at + 1)):
            return [digit] * times, at + 2
        if self._oh(at) and (after_number or (self.digit(at + 1) and self.digit(at + 2))):
            return ["0"], at + 1
        if f"{self.word(at - 1)} {word}" in NUMERAL.a_second:
            return [word], at + 1
        value, end, ordinal = self._whole(at)
        if end == at or (end == at + 1 and word[0].isdecimal()):
            return [self.words[at]], at + 1
        if ordinal:
            return [f"{int(value)}th"], end
        if self.word(end) in NUMERAL.point and (decimals := self._decimals(end + 1))[0]:
            value, end = value + Fraction(f"0.{decimals[0]}"), decimals[1]
            if self.word(end) in SCALES:
                value, end = value * SCALES[self.word(end)], end + 1
            return [str(value) if value.denominator == 1 else str(float(value))], end
        whole, part = divmod(value, 1)
        return [f"{whole}{_QUARTERS.get(part, '')}" if part in (0, *_QUARTERS) else str(float(value))], end

    def _oh(self, at: int) -> str:
        return "0" if self.word(at) in self.zeros else ""

    def _decimals(self, at: int) -> tuple[str, int]:
        digits = ""
        while len(digits) < 8 and (digit := self.digit(at) or self._oh(at)):
            digits, at = digits + digit, at + 1
        if not digits and self.cardinal(at) is not None:
            value, at, _ = self._whole(at)
            return str(int(value)), at
        return digits, at

    def _whole(self, start: int) -> tuple[Fraction, int, bool]:
        """The number that starts here, where it ends, and whether it is an ordinal."""
        total, (group, at) = Fraction(0), self._opening(start)
        # Only a smaller number can follow: "twenty five" is one number and "five twenty" two.
        room: float = 0 if at > start else math.inf
        scale = 0
        while at - start < _LONGEST:
            word, value = self.word(at), self.cardinal(at)
            if value is None and (at == start or room >= 100):
                value = amount(word, self.decimal_comma)
            if word in SCALES and (at > start or word not in SHORT_SCALES):
                worth = SCALES[word]
                if worth <= 100 and group < 100:
                    group = (group or Fraction(1)) * worth
                elif worth > 100 and worth > scale:
                    total, group, scale = ((total + group) or Fraction(1)) * worth, Fraction(0), worth
                elif worth > 100 and group:
                    total, group = total + group * worth, Fraction(0)
                else:
                    break
                room = worth if worth >= 100 else 0
            elif value is not None and value < room and (value or at == start):
                group += value
                tens = value in range(20, 100, 10) and word.isalpha()
                room = 10 if tens else 100 if value >= 100 and word.isalpha() else 0
            elif 0 < ordinals().get(word, 0) < room and (at == start or room == 10):
                return total + group + ordinals()[word], at + 1, True
            elif at > start and (half := self._and_a_half(at)):
                group += Fraction(SCALES.get(self.word(at - 1), 1), 2)
                at, room = half - 1, 0
            elif not (at > start and self._joins(at, room)):
                break
            at += 1
        return total + group, at, False

    def _opening(self, at: int) -> tuple[Fraction, int]:
        """What opens a number without being one itself: "a", "half a", or a quarter more or less."""
        word, following = self.word(at), self.word(at + 1)
        if quarters := key_of(NUMERAL.quarters, word):
            value = self.cardinal(at + 1) or amount(following)
            return ((value or 1) + Fraction(quarters, 4), at + (2 if value else 1))
        if word in NUMERAL.half:
            end = at + (2 if following in WORDS.a else 1)
            if self.word(end) in SCALES:
                return Fraction(1, 2), end
        return (Fraction(1), at + 1) if following in SCALES and word in WORDS.a else (Fraction(0), at)

    def _and_a_half(self, at: int) -> int:
        found = NUMERAL.and_a_half.opens(" ".join(self.words[at : at + 4]))
        return at + len(found[0].split()) if found else 0

    def _joins(self, at: int, room: float) -> bool:
        word, value = self.word(at), self.cardinal(at + 1)
        if not value or value >= room:
            return False
        if word == ",":  # "One thousand, two hundred".
            return room >= 1000 and SCALES.get(self.word(at + 2)) == 100
        return word in NUMERAL.tens_joint or (word in WORDS.and_ and room >= 100)
