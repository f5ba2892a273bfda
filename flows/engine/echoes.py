"""Finding private values where they come again: in a caller's words, a reason or a tool's answer."""

import re
from collections.abc import Collection, Iterable, Iterator
from datetime import date
from functools import lru_cache
from typing import Any

from flows.engine.digits import joined, numbers_in, places_of, replaced
from flows.engine.ordinary_numbers import DATE, covered
from flows.languages import mixed
from flows.languages.dates import MONTHS
from flows.languages.numbers import DIGIT_SCALES, JOINERS, LINKS, REPEATS, digit_words, ordinals
from flows.languages.text import LETTER, fold, folded
from flows.spec.masks import MASK
from flows.spec.text import as_truth
from flows.spec.value_types import as_text, read_date

Scalar = str | int | float
Span = tuple[int, int, str]
SHORTEST = 3  # characters or digits: masking every "7" would hide nothing, and wreck the rest
LONGEST = 500
MOST = 200  # values that a call watches for
NATIONAL_DIGITS = 10
REMEMBERED = 100

_TOKEN = re.compile(rf"\d+|{LETTER}+")
_WORD = re.compile("[A-Za-z]+")
_ISO_DAY = re.compile(r"(\d{4}-\d\d-\d\d)(?:[T ]\d.*)?")
_FIGURES = re.compile(r"[\d\s().,+/:$€£₹-]+")
_DATE_WORDS = mixed(lambda language: language.dates, " ".join)
_ENDING = re.compile(mixed(lambda language: language.dates).ordinal_endings)
_WITHIN_A_DATE = folded(_DATE_WORDS.small_words) | {*JOINERS, *LINKS}


def scalars(value: Any) -> Iterator[Scalar]:
    """The texts and numbers in a JSON value that are long enough to be told from others."""
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from scalars(item)
    elif value is not None and as_truth(value) is None and MASK not in (text := as_text(value).strip()):  # noqa: SIM102
        if SHORTEST <= len(text) <= LONGEST:
            yield value


def sort_of(value: Scalar) -> str:
    if not isinstance(value, str):
        return "number"
    return "date" if _day(value) else "digits" if _FIGURES.fullmatch(value) else "text"


def has_figures(text: str) -> bool:
    """Whether the words could hold a number or a date, however it is said."""
    words = map(fold, _TOKEN.findall(text))
    return bool(numbers_in(text)) or any(word in MONTHS or word in ordinals() for word in words)


def hide(value: Any, hidden: tuple[Scalar, ...]) -> Any:
    """A copy of a JSON value, with each of these masked wherever it stands."""
    return _watch(hidden).hide(value) if hidden else value


@lru_cache(maxsize=256)
def _watch(hidden: tuple[Scalar, ...]) -> "Watch":
    return Watch(hidden)


class Watch:
    def __init__(self, hidden: Iterable[Scalar]) -> None:
        self._days: set[date] = set()
        self._digits: set[str] = set()
        self._seen: dict[str, str] = {}  # A turn asks about the same few texts many times.
        texts = []
        for value in hidden:
            text = as_text(value).strip()
            if day := _day(text):
                self._days.add(day)
            elif sort_of(value) != "text":
                self._digits.update(each for each in _digit_forms(text) if len(each) >= SHORTEST)
            else:
                texts.append(text)
        forms = "|".join(map(_text_form, sorted(texts, key=len, reverse=True)))
        self._texts = re.compile(rf"(?<!\w)(?:{forms})(?!\w)", re.IGNORECASE) if texts else None

    def hide(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {k if k.isidentifier() else self._in(k): self.hide(item) for k, item in value.items()}
        if isinstance(value, list):
            return [self.hide(item) for item in value]
        if isinstance(value, str):
            return self._in(value)
        if isinstance(value, bool) or not isinstance(value, int | float):
            return value
        return MASK if self._digits.intersection(_digit_forms(as_text(value))) else value

    def _in(self, text: str) -> str:
        if len(text) < SHORTEST:
            return text
        if (found := self._seen.get(text)) is None:
            if len(self._seen) > REMEMBERED:
                self._seen.clear()
            found = self._seen[text] = self._search(text)
        return found

    def _may_hold(self, text: str) -> tuple[Collection[date], Collection[str]]:
        """Most of a tool's answer is ids, times and names, which a quick look rules out."""
        words = map(fold, _WORD.findall(text))
        if not text.isascii() or any(_is_of_a_date(word) or word in REPEATS for word in words):
            return self._days, self._digits
        figures = re.sub(r"\D", "", text)
        days = [day for day in self._days if f"{day.year % 100:02}" in figures]
        return days, [each for each in self._digits if each in figures]

    def _search(self, text: str) -> str:
        spans = [(*found.span(), MASK) for found in self._texts.finditer(text)] if self._texts else []
        days, digits = self._may_hold(text)
        if days:
            spans += (span for span, said in _dates_in(text) if any(said.is_on(day) for day in days))
        if digits:
            found = [s for n in numbers_in(text) for each in digits for s in places_of(each, n)]
            dates = covered(text, DATE) if found else ()
            spans += (span for span in found if span[0] not in dates)
        return replaced(text, spans) if spans else text


class SaidDate:
    """A stretch of words and figures that may be a date, in any order."""

    def __init__(self, text: str) -> None:
        words = [fold(word) for word in _TOKEN.findall(text)]
        groups = [group for number in numbers_in(text) for group in number]
        self._digits = joined(groups)
        self._months = {MONTHS[word] for word in words if word in MONTHS}
        self._numbers = {int(group.digits) for group in groups if len(group.digits) <= 4}
        for before, word in zip(["", *words], words, strict=False):
            if nth := ordinals().get(word):
                self._numbers |= {nth, nth + int(digit_words().get(before, 0))}

    def is_on(self, day: date) -> bool:
        has_year = str(day.year) in self._digits or day.year % 100 in self._numbers
        if day.month in self._months and day.day in self._numbers:
            return has_year or not any(number > 1000 for number in self._numbers)
        run_together = (f"{day:{form}}" for form in ("%Y%m%d", "%d%m%Y", "%m%d%Y", "%d%m%y", "%m%d%y"))
        return (has_year and {day.day, day.month} <= self._numbers) or self._digits in run_together


def _dates_in(text: str) -> Iterator[tuple[Span, SaidDate]]:
    start = end = -1
    for token in (*_TOKEN.finditer(text), None):
        word = fold(token[0]) if token else ""
        is_ending = token and token.start() == end and _ENDING.fullmatch(word)
        if token and (is_ending or _is_of_a_date(word)):
            start, end = token.start() if start < 0 else start, token.end()
        elif start >= 0 and word not in _WITHIN_A_DATE:
            if end - start >= 5:
                yield (start, end, MASK), SaidDate(text[start:end])
            start = -1


def _is_of_a_date(word: str) -> bool:
    is_word = word in MONTHS or word in digit_words() or word in ordinals() or word in DIGIT_SCALES
    return is_word or word.isdecimal()


def _day(text: str) -> date | None:
    return read_date(found[1]) if (found := _ISO_DAY.fullmatch(text)) else None


def _digit_forms(text: str) -> set[str]:
    """1234.5 is also written 1,234.50 and said as 1234, and a phone number goes without its country."""
    digits = re.sub(r"\D", "", text)
    if amount := re.fullmatch(r"\D?([\d,]+)\.(\d\d?)", text):
        whole = amount[1].replace(",", "")
        return {digits, whole, whole + amount[2].ljust(2, "0"), whole + amount[2].rstrip("0")}
    return {digits, digits[-NATIONAL_DIGITS:]} if text.startswith("+") else {digits}


def _text_form(text: str) -> str:
    """A code may be parted anywhere, and other text only between its words."""
    is_code = " " not in text and any(map(str.isdecimal, text))
    pieces = re.findall(r"[^\W_]", text) if is_code else text.split()
    return (r"[\W_]{0,3}" if is_code else r"\s+").join(map(re.escape, pieces))
