"""The dates that a reply mentions, counted from the day of the call."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, timedelta
from functools import partial

from dateutil.easter import easter
from dateutil.relativedelta import TH, relativedelta

from flows.languages.dates import MONTHS, WEEKDAYS

from .days import (
    Calendar,
    Day,
    Found,
    Unsettled,
    all_digits,
    counted,
    day_of_month,
    in_week,
    named_month,
    near_today,
    on_weekday,
    place_in_month,
    writes_day_first,
)
from .lexicon import CUES, DATE, FORM, WORDS, any_in, any_of, pattern
from .mentions import INFERRED, PLAIN, Mention, apart
from .speech import Speech

_DAY = r"(?P<day>[0-3]?\d)(?:th)?"
_NTH = r"(?P<day>[0-3]?\d)th"
_MONTH = f"(?P<month>{any_of(MONTHS.keys() - DATE.ambiguous)}|{DATE.short_month})"
_WEEKDAY = f"(?P<weekday>{any_of(WEEKDAYS.keys() - DATE.ambiguous)}|{DATE.short_weekday})"
_ON_WEEKDAY = f"(?:(?:{DATE.this}|{DATE.next}) )?{_WEEKDAY} (?:, )?(?:{DATE.before_day} )?"
_NOT_A_COUNT = rf"(?! {DATE.counted}\b)"
_BARE_DAY = rf"{_NOT_A_COUNT}(?! {DATE.not_day}\b)"
_WEEKS, _MONTHS, _YEARS = DATE.days[7], DATE.months[1], DATE.months[12]
_YEAR = (
    rf"(?: (?:, )?(?:{DATE.of} )?(?:{_YEARS} )?(?P<year>(?:19|20)\d\d|(?:19|20) (?:[1-9]\d|0 \d)"
    rf"|(?:{DATE.this}|{DATE.next}|{DATE.last}) {_YEARS}){_NOT_A_COUNT})?"
)
_WHICH = f"{DATE.next}|{DATE.last}|{DATE.coming}|{DATE.this}"
_WEEK, _OF_MONTH = (
    f"(?:(?P<which>{_WHICH}) {unit}|(?={DATE.noun_first} ){unit} (?P<which2>{_WHICH}))"
    for unit in (_WEEKS, _MONTHS)
)
_SPAN = rf"(?P<count>\d{{1,4}}|{any_in(DATE.counts)}) (?P<unit>{any_in(DATE.days)}|{any_in(DATE.months)})"
_AWAY = f"{_SPAN} (?:{DATE.later}|(?P<back>{DATE.ago}))"
_NEAR_DAY = f"(?P<near>{any_in(DATE.near)}|{any_in(DATE.either_way)})"
_THE = f"(?:{WORDS.the} )?"
_OF = f"(?:(?:{DATE.of}|{DATE.on}) )?{_THE}"
_THEN_DAY = f"(?:{DATE.before_day}|{WORDS.the}|{FORM.after_place}|,)"
_NAMED_MONTH = f"{_MONTH}{_YEAR}|{_OF_MONTH}"

# The more a shape takes in, the earlier it stands.
_SHAPES: dict[str, Callable[[Found, Calendar], Day]] = {
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)": named_month,
    r"(?P<one>\d\d?)[-/. ](?P<other>\d\d?)[-/. ](?P<year>(?:19|20)\d\d)": all_digits,
    r"(?P<one>\d\d?)[-/.](?P<other>\d\d?)[-/.](?P<year>\d\d)": all_digits,
    rf"(?P<one>\d\d?)/(?P<other>\d\d?){_YEAR}": all_digits,
    rf"(?P<year>(?:19|20)\d\d) (?:, )?{_MONTH} {_DAY}": named_month,
    rf"(?P<year>(?:19|20)\d\d) (?:, )?{_DAY} {_MONTH}": named_month,
    f"(?P<place>[1-4]th|{DATE.final}) {_WEEKDAY} {DATE.of} {_THE}(?:{_NAMED_MONTH})": place_in_month,
    f"(?P<place>{DATE.month_end}) {WORDS.of} (?:{_NAMED_MONTH}|{_MONTHS})": place_in_month,
    rf"{_DAY} (?:{WORDS.of} )?{_MONTH} (?P<year>[3-9]\d)": named_month,
    f"(?:{_ON_WEEKDAY})?{_MONTH} (?:{DATE.before_day} )?{_NTH}{_YEAR}": named_month,
    f"(?:{_ON_WEEKDAY})?{_DAY} (?:(?:{DATE.day}|{DATE.marks_day}|,) )?(?:{DATE.of} )?"
    rf"{_MONTH}(?! {DATE.not_month}\b){_YEAR}": named_month,
    f"(?:{_ON_WEEKDAY})?{_MONTH} (?:{_THEN_DAY} )?{_DAY}{_NOT_A_COUNT}{_YEAR}": named_month,
    f"(?:{_ON_WEEKDAY})?{_DAY} (?:{DATE.day} )?{_OF}{_OF_MONTH}": day_of_month,
    f"{_OF_MONTH} (?:, )?{DATE.month_then_day} {_DAY}": day_of_month,
    f"{_SPAN} (?:{DATE.from_}|(?P<back>{DATE.before})) (?:{DATE.this} |{DATE.next} )?"
    f"(?:{DATE.now}|{_NEAR_DAY}|{_WEEKDAY})": counted,
    f"{_NEAR_DAY} {DATE.since} {_AWAY}": counted,
    f"{_WEEKDAY} (?:, )?(?:{DATE.of} )?{_THE}{_WEEKS} (?P<after>{DATE.after_next})": in_week,
    f"{_WEEKDAY} (?:, )?{_OF}{_WEEK}": in_week,
    f"{_WEEK} (?:, )?(?:{DATE.week_then_day} )?{_WEEKDAY}": in_week,
    f"{_WEEKDAY} (?P<after>{DATE.week_on})": on_weekday,
    f"(?P<after>{DATE.next_but_one}) {_WEEKDAY}": on_weekday,
    f"{_ON_WEEKDAY}{_NTH}{_BARE_DAY}": day_of_month,
    rf"{DATE.behind_weekday}{_WEEKDAY} {_DAY}{_NOT_A_COUNT}(?! {DATE.hour_after}\b)": day_of_month,
    f"(?:{DATE.in_}|(?P<back>{DATE.ago_before})) (?!{WORDS.the}){_SPAN}": counted,
    _AWAY: counted,
    f"{_NEAR_DAY}(?: (?:, )?{_WEEKDAY})?": near_today,
    f"(?:(?P<which>{_WHICH}) )?{_WEEKDAY}(?: (?P<which2>{DATE.after_weekday}))?": on_weekday,
    f"{_DAY} {DATE.marks_day}": day_of_month,
    rf"(?:{DATE.behind_ordinal}|(?!1th|2th)|(?=\S+$)){_NTH}{_BARE_DAY}": day_of_month,
    f"{DATE.article} {_DAY}{_BARE_DAY}": day_of_month,
}
_NAMES_MONTH = pattern(f"{_MONTH}|{_MONTHS}")
_ONLY_MONTH = pattern(
    f"(?:(?:{DATE.around_day}|{DATE.in_}|{DATE.of}|,) )*{_MONTH}(?: (?:{DATE.around_day}|{_THEN_DAY}))*"
)
_ANY_MONTH = any_of(MONTHS)
_TWO_DAYS = pattern(rf"(?<!\d )(?<!th ){_ANY_MONTH} (\d\d?(?:th)?) (?:, )?{_ANY_MONTH} \d\d?(?:th)?")
_DAY_BEFORE = re.compile(rf"(?<!\S){_DAY} {CUES.until} $")
_DAY_AFTER = re.compile(rf" {CUES.until} {_DAY}(?!\S){_BARE_DAY}")
_NEAR = pattern(_NEAR_DAY)
_DAY_ALONE = pattern(rf"(?:{DATE.article} )?(\d+)(?:th| {DATE.marks_day})?")
_LIMIT = pattern(f"{DATE.limit_before}(?: {WORDS.the})?$")
_NEW_CLAUSE = re.compile(rf" (?:,|{WORDS.but}|{DATE.so}) \S")


def _thanksgiving(year: int) -> date:
    return date(year, 11, 1) + relativedelta(weekday=TH(4))


def _feast(on: Callable[[int], date], days: int = 0) -> Callable[[Found, Calendar], Day]:
    return lambda found, calendar: calendar.in_year(found.get("year"), lambda y: on(y) + timedelta(days))


_FEASTS = [(name, _feast(partial(date, month=m, day=d))) for (m, d), name in DATE.feasts.items()]
_FEASTS += [(name, _feast(easter, days)) for days, name in DATE.easter.items()]
_FEASTS += [(name, _feast(_thanksgiving, days)) for days, name in DATE.thanksgiving.items()]
_RULES = [(pattern(f"{name}{_YEAR}"), read) for name, read in _FEASTS]
_RULES += [(pattern(shape), read) for shape, read in _SHAPES.items()]


def find_dates(said: Speech, asked: Speech, now: datetime) -> list[Mention]:
    needs_year = bool(DATE.birth.search(asked.words))
    looks_back = needs_year or _looks_back(said, asked)
    calendar = Calendar(now.date(), looks_back, needs_year, writes_day_first(said, now))
    matches = ((match, read) for words, read in _RULES for match in words.finditer(said.text))
    # The "2 Feb" of "Feb 2 - Feb 6" is no date.
    joints = {found.start(1) for found in _TWO_DAYS.finditer(said.text)}
    matches = ((match, read) for match, read in matches if match.start() not in joints)
    mentions = apart(_mention(match, said, read, calendar) for match, read in matches)
    return _with_days_after(_sharing_months(apart([*mentions, *_other_ends(mentions, said)]), said), said)


def _other_ends(mentions: list[Mention], said: Speech) -> Iterator[Mention]:
    """The bare number of "May 3 to 8" or "3 to 8 May", which is a day once it has the month."""
    for mention in mentions[:10]:
        if _NAMES_MONTH.search(said.text[mention.start : mention.end]):
            before = _DAY_BEFORE.search(said.text, max(0, mention.start - 20), mention.start)
            for end in filter(None, (before, _DAY_AFTER.match(said.text, mention.end))):
                yield Mention(None, *end.span("day"), note="which is not a day of the calendar")


def names_only_a_month(said: Speech) -> bool:
    return bool(_ONLY_MONTH.fullmatch(said.text))


def on_or_after(start: str, mention: Mention, said: Speech, now: datetime) -> Mention:
    """The end of a stay that starts on the 28th, given as "the 3rd" or "Monday", is in the days after it."""
    if not mention.value or str(mention.value) > start:
        return mention
    text = said.text[mention.start : mention.end]
    if _NEAR.search(text):
        return mention
    first = date.fromisoformat(start)
    calendar = Calendar(first, False, False, writes_day_first(said, now))
    for words, read in _RULES:
        if match := words.fullmatch(said.text, mention.start, mention.end):
            later = _mention(match, said, read, calendar)
            return later if later.value and str(later.value) <= str(first + timedelta(31)) else mention
    return mention


def _with_days_after(mentions: list[Mention], said: Speech) -> list[Mention]:
    """ "The 14th, so the day after" names only the 15th."""
    after = FORM.day_after.whole.search(said.text, mentions[-1].end) if mentions else None
    if not (after and mentions[-1].value):
        return mentions
    day = date.fromisoformat(str(mentions[-1].value)) + timedelta(1)
    return [*mentions[:-1], Mention(day.isoformat(), *after.span(), INFERRED, note=_in_full(day))]


def _looks_back(said: Speech, asked: Speech) -> bool:
    if DATE.ahead.search(said.words):
        return False
    reply, question = (
        bool(DATE.past.search(DATE.polite.whole.sub("", speech.words))) for speech in (said, asked)
    )
    # In "I was ill, so Friday", the past tense belongs to another clause than the day.
    return question or (reply and not _NEW_CLAUSE.search(said.words))


def _sharing_months(mentions: list[Mention], said: Speech) -> list[Mention]:
    """In "August 2nd, no, the 3rd" and "the 5th to the 9th of August", one month serves both days."""
    for place, mention in enumerate(mentions):
        bare = _DAY_ALONE.fullmatch(said.text[mention.start : mention.end])
        for other in mentions[max(0, place - 1) : place + 2] if bare else ():
            close = max(other.start - mention.end, mention.start - other.end) < 25
            if bare and close and other.value and _NAMES_MONTH.search(said.text[other.start : other.end]):
                with suppress(ValueError):
                    day = date.fromisoformat(str(other.value)).replace(day=int(bare[1]))
                    mentions[place] = replace(mention, value=day.isoformat(), note=_in_full(day))
                break
    return mentions


def _in_full(day: date) -> str:
    return f"which is {day:%A} {day.day} {day:%B %Y}"


def _mention(match: re.Match[str], said: Speech, read: Callable[..., Day], calendar: Calendar) -> Mention:
    try:
        if _LIMIT.search(said.before(match.start())) or CUES.limit_after.opens(said.after(match.end())):
            raise Unsettled("but as a limit, not the day itself")
        day = read({name: text for name, text in match.groupdict().items() if text}, calendar)
    except Unsettled as why:
        return Mention(None, *match.span(), note=str(why))
    except (ValueError, OverflowError):
        return Mention(None, *match.span(), note="which is not a day of the calendar")
    day, confidence = day if isinstance(day, tuple) else (day, PLAIN)
    return Mention(day.isoformat(), *match.span(), confidence, note=_in_full(day))
