"""The dates that a reply mentions, counted from the day of the call."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta

from dateutil.relativedelta import relativedelta

from .calendar_words import FEASTS, MONTHS, WEEKDAYS, writes_day_first
from .mentions import GUESSED, INFERRED, PLAIN, Mention, apart
from .speech import Speech
from .words import any_of, pattern

_DAY = r"(?P<day>[0-3]?\d)(?:th)?"
# "Ago" is August only straight after a day's number.
_MONTH = rf"(?P<month>{any_of(MONTHS.keys() - {'ago'})}|(?<=\d )ago)"
_WEEKDAY = rf"(?P<weekday>{any_of(WEEKDAYS)})"
_ON_WEEKDAY = rf"(?:(?:(?:this|next|este|proximo) )?{_WEEKDAY} (?:, )?(?:the |dia )?)?"
_NOT_A_COUNT = (
    r"(?! (?:am|pm|oclock|baje|people|persons?|personas|log|tickets?|nights?|days?|dollars|rupees)\b)"
)
_YEAR = (
    r"(?: (?:, )?(?:of |de |del |in )?(?:ano )?(?P<year>(?:19|20)\d\d|(?:19|20) (?:[1-9]\d|0 \d)"
    rf"|(?:this|next|last) year|(?:este|proximo) ano){_NOT_A_COUNT})?"
)
_NEXT = r"next|following|proxim[oa]|siguiente|que viene|entrante|agle"
_LAST = r"last|past|previous|pasad[oa]|anterior|pichle"
_WHICH = rf"{_NEXT}|{_LAST}|this coming|this|coming|upcoming|current|the|est[ea]|iss|aane wala"
_WEEK = rf"(?:(?P<which>{_WHICH}) (?:week|weeks|semana|hafte)|semana (?P<which2>{_WHICH}))"
_OF_MONTH = rf"(?:(?P<which>{_WHICH}) (?:month|mes|mahine)|mes (?P<which2>{_WHICH}))"
_UNITS = {"days": "days?|dias?|din", "weeks": "weeks?|semanas?|hafte", "fortnights": "fortnight"}
_UNITS |= {"months": "months?|mes|meses|mahine", "years": "years?|anos?|saal"}
_SPAN = rf"(?P<count>\d{{1,4}}|a couple of|a|the) (?P<unit>{'|'.join(_UNITS.values())})"
_NEAR = {
    2: "(?:the )?day after tomorrow|overmorrow|pasado manana",
    -2: "(?:the )?day before yesterday|anteayer|antier|antes de ayer",
    0: "today|todays|tonight|this (?:morning|afternoon|evening)|hoy|esta (?:manana|tarde|noche)|aaj",
    1: "tomorrow|tomorrows|(?<!la )manana",
    -1: "yesterday|last night|ayer|anoche",
}
_PAST = pattern(
    r"did|was|when were|born|birth\w*|dob|ago|happened|bought|paid|ordered|placed|received|arrived|started",
    r"tha|thi|thay|kiya|hua|mila|aaya|diya|janm|fue|naci\w*|compr[eo]|pague|llego|recibio?|ocurrio|hizo",
)
# "I was hoping for Friday" and "what day did you want?" look ahead.
_POLITE = pattern(
    r"(?:did|was|were) (?:\w+ )?(?:want\w*|hop\w+|think\w+|look\w+|plan\w*|wonder\w+|need|say|have in)"
)
_AHEAD = pattern(r"will|ill|want|would|id like|next|book|\w+(?:unga|ungi|enge|ega|egi)|\S+(?:ंगा|ंगी|ंगे|ेगा|ेगी)")
_BIRTH = pattern(r"birth|birthdate|born|dob|nacimiento|nacio|janm")
_NO_EXACT_DAY = pattern(r"(?:after|(?<!or )before|despues del?|antes del?|every)(?: the)?$")


class _Unsettled(Exception):
    """The words are a date, but not one certain day. The message says why."""


@dataclass(frozen=True)
class _Calendar:
    today: date
    looks_back: bool
    needs_year: bool
    day_first: bool | None

    def nearest(self, candidate: Callable[[int], date], reach: int = 8) -> date:
        """The first real date on or past today, in the direction that the talk points."""
        for step in range(reach + 1):
            try:
                day = candidate(-step if self.looks_back else step)
            except ValueError:
                continue
            if day <= self.today if self.looks_back else day >= self.today:
                return day
        raise ValueError

    def in_year(self, year: str | None, on: Callable[[int], date]) -> date:
        if not year:
            if self.needs_year:
                raise _Unsettled("with no year")
            return self.nearest(lambda step: on(self.today.year + step))
        if not year[0].isdecimal():
            return on(self.today.year + _shift(year.split()[0]))
        number = int(year.replace(" ", ""))
        if number < 100:
            number += 2000 if number <= self.today.year % 100 + (0 if self.looks_back else 20) else 1900
        return on(number)

    def month(self, step: int) -> date:
        return self.today + relativedelta(months=step, day=1)


Found = dict[str, str]
Day = date | tuple[date, float]


def _shift(which: str) -> int:
    return 1 if re.fullmatch(_NEXT, which) else -1 if re.fullmatch(_LAST, which) else 0


def _which(found: Found) -> str:
    return found.get("which") or found.get("which2", "")


def _checked(day: date, found: Found) -> date:
    if "weekday" in found and WEEKDAYS[found["weekday"]] != day.weekday():
        raise _Unsettled(f"but {day} is a {day:%A}")
    return day


def _named_month(found: Found, calendar: _Calendar) -> Day:
    month = MONTHS.get(found["month"]) or int(found["month"])
    return _checked(calendar.in_year(found.get("year"), lambda y: date(y, month, int(found["day"]))), found)


def _all_digits(found: Found, calendar: _Calendar) -> Day:
    day, month = int(found["one"]), int(found["other"])
    either_way = day != month and max(day, month) <= 12
    if either_way and calendar.day_first is None:
        raise _Unsettled("where the day and the month could be swapped")
    if month > 12 or (either_way and not calendar.day_first):
        day, month = month, day
    return calendar.in_year(
        found.get("year"), lambda y: date(y, month, day)
    ), INFERRED if either_way else PLAIN


def _day_of_month(found: Found, calendar: _Calendar) -> Day:
    number = int(found["day"])
    if calendar.needs_year:
        raise _Unsettled("with no month or year")
    if _which(found) not in ("", "the"):
        return _checked(calendar.month(_shift(_which(found))).replace(day=number), found)
    return _checked(calendar.nearest(lambda step: calendar.month(step).replace(day=number), 2), found)


def _place_in_month(found: Found, calendar: _Calendar) -> Day:
    def within(first: date) -> date:
        weekday = WEEKDAYS.get(found.get("weekday", ""))
        if found["place"][0].isdecimal():
            return first + relativedelta(weekday=weekday, weeks=int(found["place"][0]) - 1)
        last = first + relativedelta(day=31)
        return last if weekday is None else last - timedelta((last.weekday() - weekday) % 7)

    if "month" in found:
        return calendar.in_year(found.get("year"), lambda year: within(date(year, MONTHS[found["month"]], 1)))
    return within(calendar.month(_shift(_which(found)))), INFERRED


def _in_week(found: Found, calendar: _Calendar) -> Day:
    weeks = 2 if "after" in found else _shift(_which(found))
    return calendar.today + timedelta(WEEKDAYS[found["weekday"]] - calendar.today.weekday() + 7 * weeks)


def _weekday(found: Found, calendar: _Calendar) -> Day:
    which, today = _which(found), calendar.today
    ahead = (WEEKDAYS[found["weekday"]] - today.weekday()) % 7
    if _shift(which) < 0 or (calendar.looks_back and not _shift(which)):
        return today + timedelta(ahead - 7), INFERRED
    if "after" in found:
        return today + timedelta((ahead or 7) + 7), INFERRED
    if not ahead:
        days = 0 if which in ("this", "este", "iss") else 7
        return today + timedelta(days), PLAIN if _shift(which) else GUESSED
    if _shift(which) and today.weekday() + ahead < 7:
        # People disagree about "next Friday" early in a week, but nobody calls tomorrow that.
        return today + timedelta(8 if ahead == 1 else ahead), 0.6
    return today + timedelta(ahead)


def _near(found: Found, calendar: _Calendar) -> Day:
    # Hindi has one word for tomorrow and yesterday: the tense tells them apart.
    if days := {"kal": 1, "parso": 2, "narso": 3}.get(found["near"]):
        return calendar.today + timedelta(-days if calendar.looks_back else days), INFERRED
    days = next(days for days, words in _NEAR.items() if re.fullmatch(words, found["near"]))
    return _checked(calendar.today + timedelta(days), found)


def _counted(found: Found, calendar: _Calendar) -> Day:
    count = {"a": 1, "the": 1, "a couple of": 2}.get(found["count"]) or int(found["count"])
    unit = next(unit for unit, words in _UNITS.items() if re.fullmatch(words, found["unit"]))
    days = {"days": 1, "weeks": 7, "fortnights": 14}.get(unit, 0)
    span = relativedelta(days=days, months={"months": 1, "years": 12}.get(unit, 0)) * count
    start: Day = calendar.today
    if "near" in found or "weekday" in found:
        start = (_near if "near" in found else _weekday)(found, calendar)
    start = start[0] if isinstance(start, tuple) else start
    return start - span if "back" in found else start + span, PLAIN if unit == "days" else INFERRED


_NEAR_DAY = rf"(?P<near>{'|'.join(_NEAR.values())}|kal|parso|narso)"
_OF = r"(?:(?:of|in|on|for|de|del) )?(?:the |la )?"
_BARE_DAY = (
    rf"{_NOT_A_COUNT}(?! (?:1|time|floor|class|option|week|month|street|avenue|st|ave|of all|thoughts?)\b)"
)

# The more a rule takes in, the earlier it stands.
_RULES: list[tuple[re.Pattern[str], Callable[[Found, _Calendar], Day]]] = [
    (pattern(words), read)
    for words, read in [
        (r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)", _named_month),
        (r"(?P<one>\d\d?)[-/. ](?P<other>\d\d?)[-/. ](?P<year>(?:19|20)\d\d)", _all_digits),
        (r"(?P<one>\d\d?)[-/.](?P<other>\d\d?)[-/.](?P<year>\d\d)", _all_digits),
        (rf"(?P<one>\d\d?)/(?P<other>\d\d?){_YEAR}", _all_digits),
        (rf"(?P<year>(?:19|20)\d\d) (?:, )?{_MONTH} {_DAY}", _named_month),
        (rf"(?P<year>(?:19|20)\d\d) (?:, )?{_DAY} {_MONTH}", _named_month),
        (rf"(?P<place>[1-4]th|last|ultimo) {_WEEKDAY} (?:of|in|de|del) (?:the )?(?:{_MONTH}{_YEAR}|{_OF_MONTH})", _place_in_month),
        (rf"(?P<place>last day|end|ultimo dia|fin) (?:of|de|del) (?:{_MONTH}{_YEAR}|{_OF_MONTH}|month|mes)", _place_in_month),
        (rf"{_DAY} (?:of |de )?{_MONTH} (?P<year>[3-9]\d)", _named_month),
        (rf"{_ON_WEEKDAY}{_MONTH} (?:the |ki )?(?P<day>[0-3]?\d)th{_YEAR}", _named_month),
        (rf"{_ON_WEEKDAY}{_DAY} (?:day |tareekh |, )?(?:of |de |in |del mes de )?{_MONTH}(?! (?:be|i|work)\b){_YEAR}", _named_month),
        (rf"{_ON_WEEKDAY}{_MONTH} (?:the |ki |, )?{_DAY}{_NOT_A_COUNT}{_YEAR}", _named_month),
        (rf"{_ON_WEEKDAY}{_DAY} (?:day )?{_OF}{_OF_MONTH}", _day_of_month),
        (rf"{_OF_MONTH} (?:, )?(?:on the|the|ki|el) {_DAY}", _day_of_month),
        (rf"{_SPAN} (?:from|after|on|(?P<back>before)) (?:this |next )?(?:now|{_NEAR_DAY}|{_WEEKDAY})", _counted),
        (rf"{_NEAR_DAY} se {_SPAN} (?:baad|(?P<back>pehle))", _counted),
        (rf"{_WEEKDAY} (?:, )?(?:of |in )?(?:the )?week (?P<after>after) next", _in_week),
        (rf"{_WEEKDAY} (?:, )?{_OF}{_WEEK}", _in_week),
        (rf"{_WEEK} (?:, )?(?:(?:on|ke|el|mein) )?{_WEEKDAY}", _in_week),
        (rf"{_WEEKDAY} (?P<after>after next|week|en 8)", _weekday),
        (rf"(?P<after>agle (?:se|ke) agle) {_WEEKDAY}", _weekday),
        (rf"(?:(?:this|next) )?{_WEEKDAY} (?:, )?(?:the |dia )?(?P<day>[0-3]?\d)th", _day_of_month),
        (rf"(?<=el ){_WEEKDAY} {_DAY}{_NOT_A_COUNT}(?! (?:de la|y)\b)", _day_of_month),
        (rf"(?:in|after|within|en|dentro de|(?P<back>hace)) (?:about )?(?!the){_SPAN}", _counted),
        (rf"{_SPAN} (?:ke )?(?:later|time|baad|mein|despues|(?P<back>ago|back|pehle))", _counted),
        (rf"{_NEAR_DAY}(?: (?:, )?{_WEEKDAY})?", _near),
        (rf"(?:(?P<which>{_WHICH}) )?{_WEEKDAY}(?: (?P<which2>que viene|proximo|pasado(?! manana)|next$))?", _weekday),
        (rf"{_DAY} tareekh", _day_of_month),
        (rf"(?:(?<=the )|(?<=on )|(?!1th|2th)|(?=\S+$))(?P<day>[0-3]?\d)th{_BARE_DAY}", _day_of_month),
        (rf"(?:the|el|el dia|del|al) {_DAY}(?<!the 1){_BARE_DAY}", _day_of_month),
    ]
]  # fmt: skip
_NAMES_MONTH = pattern(_MONTH, "month|mes|mahine")
_FEASTS = [(pattern(rf"(?:{name}){_YEAR}"), on) for name, on in FEASTS.items()]


def find_dates(said: Speech, asked: Speech, now: datetime) -> list[Mention]:
    needs_year = bool(_BIRTH.search(asked.words))
    past = any(_PAST.search(_POLITE.sub("", speech.words)) for speech in (said, asked))
    looks_back = needs_year or (past and not _AHEAD.search(said.words))
    calendar = _Calendar(now.date(), looks_back, needs_year, writes_day_first(said.language, now))
    return _sharing_months(apart(_mentions(said, calendar)), said)


def _sharing_months(mentions: list[Mention], said: Speech) -> list[Mention]:
    """In "August 2nd, no, the 3rd" and "the 5th to the 9th of August", one month serves both days."""
    for place, mention in enumerate(mentions):
        bare = re.fullmatch(
            r"(?:the |el |del |al )?(\d+)(?:th| tareekh)?", said.text[mention.start : mention.end]
        )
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


def _mentions(said: Speech, calendar: _Calendar) -> Iterator[Mention]:
    for name, on in _FEASTS:
        for match in name.finditer(said.text):
            yield _mention(match, said, lambda found, c, on=on: c.in_year(found.get("year"), on), calendar)
    for words, read in _RULES:
        for match in words.finditer(said.text):
            yield _mention(match, said, read, calendar)


def _mention(match: re.Match[str], said: Speech, read: Callable[..., Day], calendar: _Calendar) -> Mention:
    try:
        if _NO_EXACT_DAY.search(said.before(match.start())) or re.match(
            "ke baad|se pehle", said.after(match.end())
        ):
            raise _Unsettled("but as a limit, not the day itself")
        day = read({name: text for name, text in match.groupdict().items() if text}, calendar)
    except _Unsettled as why:
        return Mention(None, *match.span(), note=str(why))
    except (ValueError, OverflowError):
        return Mention(None, *match.span(), note="which is not a day of the calendar")
    day, confidence = day if isinstance(day, tuple) else (day, PLAIN)
    return Mention(day.isoformat(), *match.span(), confidence, note=_in_full(day))
