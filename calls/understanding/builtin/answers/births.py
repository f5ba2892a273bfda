"""A date of birth. Listeners group its digits anyhow, so every order that makes a day is tried."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime
from itertools import accumulate, groupby, permutations
from typing import NamedTuple

from flows.languages.dates import MONTHS

from .dates import find_dates
from .days import writes_day_first
from .lexicon import CUES, DATE, NUMBER, NUMERAL, RAW, WORDS, key_of, pattern
from .mentions import GUESSED, INFERRED, PLAIN, Mention, apart
from .speech import Speech

OLDEST = 125
_FIGURES = re.compile(r"(\d+(?:[-/.:]\d+)*)(th)?")
_BETWEEN = pattern(
    f",|um|{DATE.of}|{WORDS.of}|{WORDS.the}|{DATE.on}|{WORDS.and_}|{DATE.marks_day}|{DATE.day}"
    f"|{DATE.months[12]}|{DATE.before_birth_year}|{DATE.around_day}|{RAW.is_}"
)
_MOST = 9


class _Group(NamedTuple):
    digits: str
    start: int
    end: int
    mark: str = ""  # month, if it was named; th, for an ordinal; sound, for a word such as "to"
    of: bool = False  # "of" comes before it
    paused: bool = False


class _Day(NamedTuple):
    cost: float
    day: date


def is_birth(asked: Speech) -> bool:
    return bool(DATE.birth.search(asked.words))


def find_births(said: Speech, asked: Speech, now: datetime) -> list[Mention]:
    reader = _Reader(now.date(), writes_day_first(said, now))
    runs = _runs(said)[:20]
    found: list[Mention] = []
    for place, run in enumerate(runs):
        days = reader.days(run)
        earlier = runs[place - 1] if place else None
        between = said.text[earlier[-1].end : run[0].start] if earlier else ""
        if earlier and not days and len(between) < 30 and CUES.correction.search(between):
            found = [mention for mention in found if mention.start != earlier[0].start]
            days, run = reader.corrected(earlier, run), [*earlier, *run]
        if days:
            found.append(_mention(days, run))
    # With numbers that made no day, a weekday among them is a mishearing.
    dates = (
        m for m in find_dates(said, asked, now) if not runs or re.search(r"\d", said.text[m.start : m.end])
    )
    usual = (_possible(mention, now.date()) for mention in dates)
    return apart([*found, *usual])


def is_part_of_a_birth(said: Speech) -> bool:
    """Whether the words give some of it, and little else: "March 4th", or "1980"."""
    runs = _runs(said)
    if len(runs) != 1 or len(said.tokens) > len(runs[0]) + 7:
        return False
    groups = runs[0]
    numbers = [group.digits for group in groups if group.mark not in ("month", "sound")]
    has_month = any(group.mark == "month" for group in groups)
    is_year = bool(re.fullmatch(r"(?:19|20)\d\d", "".join(numbers)))
    is_day = len(numbers) <= 2 - has_month and all(len(n) <= 2 and 0 < int(n) <= 31 for n in numbers)
    return (is_year or is_day) and bool(numbers or has_month)


def _possible(mention: Mention, today: date) -> Mention:
    if mention.value and not _could_be_born(date.fromisoformat(str(mention.value)), today):
        return replace(mention, value=None, note="which can't be a date of birth")
    return replace(mention, confidence=min(mention.confidence, INFERRED))


def _could_be_born(day: date, today: date) -> bool:
    return today.year - OLDEST <= day.year and day <= today


def _mention(days: list[_Day], run: list[_Group]) -> Mention:
    best, span = days[0], (run[0].start, run[-1].end)
    if any(other.day != best.day and other.cost < best.cost + 0.5 for other in days):
        return Mention(None, *span, note="where the day and the month could be swapped")
    confidence = PLAIN if best.cost < 0.5 else INFERRED if best.cost < 1.5 else GUESSED
    return Mention(best.day.isoformat(), *span, confidence, note=f"which is {best.day.day} {best.day:%B %Y}")


def _runs(said: Speech) -> list[list[_Group]]:
    """Numbers and months that stand together."""
    groups: list[_Group | None] = []
    between: list[str] = []
    for token, start in zip(said.tokens[:200], said.starts, strict=False):
        word, end = token.text, start + len(token.text)
        lead = {"of": any(each in WORDS.of for each in between), "paused": "," in between}
        if figures := _FIGURES.fullmatch(word):
            parts = re.findall(r"\d+", figures[1])
            groups += [_Group(part, start, end, figures[2] or "", **lead) for part in parts]
        elif word in MONTHS and (word not in DATE.ambiguous or said.own.decimal_comma):
            groups.append(_Group(f"{MONTHS[word]:02}", start, end, "month", **lead))
        elif word in NUMERAL.oh:
            groups.append(_Group("0", start, end, "sound", **lead))
        elif (number := key_of(NUMBER.sounds_like, word)) and not between:
            groups.append(_Group(str(number), start, end, "sound", **lead))
        elif _BETWEEN.fullmatch(word):
            between.append(word)
            continue
        else:
            groups.append(None)
        between = []
    runs = ([group for group in run if group] for is_run, run in groupby(groups, bool) if is_run)
    return [run for run in runs if any(group.mark != "sound" for group in run)]


class _Reader(NamedTuple):
    today: date
    day_first: bool | None

    def days(self, run: list[_Group]) -> list[_Day]:
        """The cheapest first."""
        if len(run) > _MOST:
            return []
        return sorted(
            _Day(cost + more, day)
            for cost, groups in _tidied(run)
            for more, day in self._in_any_order(groups)
        )

    def corrected(self, earlier: list[_Group], later: list[_Group]) -> list[_Day]:
        """ "March 4th, no, the 5th, 1980": the later groups take the place of the last that they can."""
        return sorted(
            _Day(cost + 0.6 * (len(earlier) - end + 1) + 0.6 * (earlier[first].mark != later[0].mark), day)
            for first in range(min(len(earlier), _MOST))
            for end in range(first + 1, min(first + len(later) + 1, len(earlier)) + 1)
            for cost, day in self.days([*earlier[:first], *later, *earlier[end:]])
            if (earlier[first].mark == "month") == (later[0].mark == "month")
        )

    def _in_any_order(self, groups: list[_Group]) -> Iterator[_Day]:
        digits = "".join(group.digits for group in groups)
        if not 4 <= len(digits) <= 8:
            return
        ends = list(accumulate(len(group.digits) for group in groups))
        spans = {(end - len(group.digits), end): group for group, end in zip(groups, ends, strict=True)}
        named = any(group.mark == "month" for group in groups)
        for order in permutations("dmy"):
            for sizes in ({"d": d, "m": m, "y": len(digits) - d - m} for d in (1, 2) for m in (1, 2)):
                cuts = list(accumulate((sizes[part] for part in order), initial=0))
                places = {part: (cuts[at], cuts[at + 1]) for at, part in enumerate(order)}
                if sizes["y"] in (2, 4) and (cost := _fit(places, spans, named)) is not None:
                    d, m, y = (int(digits[slice(*places[part])]) for part in "dmy")
                    with suppress(ValueError):
                        day = self._day(y, m, d, short=sizes["y"] == 2)
                        cost += self._order_cost("".join(order), named, spans.get(places["m"]), sizes["y"])
                        if cost < 4 and _could_be_born(day, self.today):
                            yield _Day(cost, day)

    def _day(self, year: int, month: int, day: int, short: bool) -> date:
        if short:
            year += 2000 if (2000 + year, month, day) <= self.today.timetuple()[:3] else 1900
        return date(year, month, day)

    def _order_cost(self, order: str, named: bool, month: _Group | None, year_size: int) -> float:
        if order[2] != "y":
            return 9 if year_size == 2 or not (named or order == "ymd") else 0 if named else 1
        if named or (month and month.of and order == "dmy"):
            return 0
        return 0.6 if self.day_first is None else 0 if self.day_first == (order == "dmy") else 1.4


def _tidied(run: list[_Group]) -> Iterator[tuple[float, list[_Group]]]:
    """As it stands; without a word at either end that may be no number; and with "1920 9" as 1929."""
    for first in {0, int(run[0].mark == "sound")}:
        for end in {len(run), len(run) - (run[-1].mark == "sound")}:
            groups = run[first:end]
            cost = sum(group.mark == "sound" and group.digits != "0" for group in groups) + 0.6 * (
                end < len(run)
            )
            if len(groups) > 1 and not groups[-1].paused and groups[-1].mark != "month":
                *rest, year, unit = groups
                round_ = re.fullmatch(r"(19|20)\d0", year.digits) and len(unit.digits) <= 1 + (
                    year.digits == "2000"
                )
                if round_ and rest:
                    whole = year._replace(digits=str(int(year.digits) + int(unit.digits)))
                    yield cost / 2, [*rest, whole]
            yield cost, groups


def _fit(
    places: dict[str, tuple[int, int]], spans: dict[tuple[int, int], _Group], named: bool
) -> float | None:
    """What it costs to cut these groups at these places, or None if they can't be."""
    for span, group in spans.items():
        if group.mark == "month" and places["m"] != span:
            return None
        if group.mark == "th" and span[1] not in (places["d"][1], places["m"][1]):
            return None
    ends, cuts = {end for _, end in spans}, {end for _, end in places.values()}
    year, day = (places[part] for part in "yd")
    short_year = year[1] - year[0] == 2
    # The 1949 of "12 1949" is a year, and no 19th day.
    start, end = max(spans)
    if re.fullmatch(r"19\d\d|20[0-2]\d", spans[start, end].digits) and start < year[0] and len(spans) > 1:
        return None
    # Written together, a day and a month have two digits each.
    is_short = any(end - start == 1 and (start, end) not in spans for start, end in places.values())
    if cuts - ends and (named or is_short):
        return None
    # "March nineteen eighty" has no day.
    runs_on = named and short_year and day[1] == year[0] and day in spans and year in spans
    if runs_on and spans[day].digits in ("19", "20") and not (spans[day].mark or spans[year].paused):
        return None
    unusual = {end for end in ends - cuts if end != year[0] + 2}
    leading_noughts = {end for (_, end), group in spans.items() if group.digits == "0"}
    return 0.1 * len(cuts - ends) + 0.7 * len(unusual - leading_noughts) + (0.5 * short_year * (not named))
