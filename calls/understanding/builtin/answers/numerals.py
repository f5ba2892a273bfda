"""Rewrite number words as digits: "twenty first" as 21th, "dedh sau" as 150, "five thirty" as 5 30."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction

from .number_words import ONLY_IN, SCALES, SHIFTS, cardinals, ordinals, respelled_hindi
from .words import Token, vocabulary

_QUARTERS = {Fraction(1, 4): "¼", Fraction(1, 2): "½", Fraction(3, 4): "¾"}
_POINT = ("point", "punto", "coma")
_GIVING = vocabulary("kar de bhej rakh likh bata rehne badal karwa laga bana daal jane करवा लगा बना डाल जाने")
_ENGLISH_DO = vocabulary("i we you they to it that not please will can lets me")
_LONGEST = 30


def amount(numeral: str, spanish: bool = False) -> Fraction | None:
    """What digits are worth, however their thousands and decimals are marked."""
    if len(numeral) > 20:
        return None
    if found := re.fullmatch(r"([0-9]+)([¼½¾])", numeral):
        return int(found[1]) + next(part for part, sign in _QUARTERS.items() if sign == found[2])
    if re.fullmatch(r"[1-9][0-9]{0,2}(,[0-9]{2,3})*,[0-9]{3}(\.[0-9]+)?", numeral):
        return Fraction(numeral.replace(",", ""))
    if spanish and re.fullmatch(r"[1-9][0-9]{0,2}(\.[0-9]{3})+(,[0-9]+)?|[0-9]+,[0-9]{1,2}", numeral):
        return Fraction(numeral.replace(".", "").replace(",", "."))
    return Fraction(numeral) if re.fullmatch(r"[0-9]*\.?[0-9]+", numeral) else None


def in_digits(tokens: Sequence[Token], languages: frozenset[str]) -> list[Token]:
    reader = _Reader([token.text for token in tokens], languages)
    written: list[Token] = []
    at = 0
    while at < len(tokens):
        numerals, end = reader.read(at, after_number=bool(written) and written[-1].text.isdecimal())
        written += [Token(numeral, tokens[at].start, tokens[end - 1].end) for numeral in numerals]
        at = end
    return written


class _Reader:
    def __init__(self, words: list[str], languages: frozenset[str]) -> None:
        self.words, self.languages = words, languages

    def word(self, at: int) -> str:
        word = self.words[at] if 0 <= at < len(self.words) else ""
        return "" if word in ONLY_IN and not self._counts(word, at) else word

    def _counts(self, word: str, at: int) -> bool:
        before, after = self.words[at - 1] if at else "", "".join(self.words[at + 1 : at + 2])
        if ONLY_IN[word] not in self.languages:
            return False
        if word in ("saath", "sath"):  # Also "with".
            return len(self.words) <= 2 or after in SCALES or after == "rupees" or before in SCALES
        return word != "do" or not {before, after} & _ENGLISH_DO

    def cardinal(self, at: int) -> Fraction | None:
        word = self.word(at)
        if word in ("do", "दो") and self.word(at - 1) in _GIVING:  # "Kar do" is "do it".
            return None
        if word not in cardinals() and "hi" in self.languages:
            return respelled_hindi(word)
        return cardinals().get(word)

    def digit(self, at: int) -> str:
        value = self.cardinal(at)
        if value is not None and value in range(10):
            return str(value)
        return self.word(at) if re.fullmatch("[0-9]", self.word(at)) else ""

    def read(self, at: int, after_number: bool) -> tuple[list[str], int]:
        word = self.word(at)
        if word in ("double", "triple", "डबल") and (digit := self.digit(at + 1) or self._oh(at + 1)):
            return [digit] * (3 if word == "triple" else 2), at + 2
        if self._oh(at) and (after_number or (self.digit(at + 1) and self.digit(at + 2))):
            return ["0"], at + 1
        if word in ("second", "segundo") and self.word(at - 1) in ("a", "one", "1", "un"):
            return [word], at + 1
        value, end, ordinal = self._whole(at)
        if end == at or (end == at + 1 and word[0].isdecimal()) or (word == "k" and end == at + 1):
            return [self.words[at]], at + 1
        if ordinal:
            return [f"{int(value)}th"], end
        if self.word(end) in _POINT and (decimals := self._decimals(end + 1))[0]:
            value, end = value + Fraction(f"0.{decimals[0]}"), decimals[1]
            if self.word(end) in SCALES:
                value, end = value * SCALES[self.word(end)], end + 1
            return [str(value) if value.denominator == 1 else str(float(value))], end
        whole, part = divmod(value, 1)
        return [f"{whole}{_QUARTERS.get(part, '')}" if part in (0, *_QUARTERS) else str(float(value))], end

    def _oh(self, at: int) -> str:
        return "0" if self.word(at) in ("oh", "o") and "es" not in self.languages else ""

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
                value = amount(word, "es" in self.languages)
            if word in SCALES and (at > start or word not in ("k", "grand")):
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
        """What stands before a scale word without being a number itself: "a", "half a", "sava do"."""
        word, following = self.word(at), self.word(at + 1)
        if word in SHIFTS:
            value = self.cardinal(at + 1) or amount(following)
            return ((value or 1) + SHIFTS[word], at + (2 if value else 1))
        if word in ("half", "medio", "media", "aadha"):
            end = at + (2 if following == "a" else 1)
            if self.word(end) in SCALES:
                return Fraction(1, 2), end
        return (Fraction(1), at + 1) if word == "a" and following in SCALES else (Fraction(0), at)

    def _and_a_half(self, at: int) -> int:
        for phrase in (["and", "a", "half"], ["y", "medio"]):
            if self.words[at : at + len(phrase)] == phrase:
                return at + len(phrase)
        return 0

    def _joins(self, at: int, room: float) -> bool:
        word, value = self.word(at), self.cardinal(at + 1)
        if not value or value >= room:
            return False
        if word == ",":  # "One thousand, two hundred".
            return room >= 1000 and self.word(at + 2) == "hundred"
        return word == "y" or (word in ("and", "aur") and room >= 100)
