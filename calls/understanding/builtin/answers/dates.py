"""The dates that a reply mentions, counted from the day of the call."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime

from .calendar_words import FEASTS, MONTHS, WEEKDAYS, writes_day_first
from .days import (
    LAST,
    NEAR,
    NEXT,
    UNITS,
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
)
from .mentions import PLAIN, Mention, apart
from .speech import Speech
from .words import any_of, pattern

_DAY = r"(?P<day>[0-3]?\d)(?:th)?"
# "Ago" is August only straight after a day's number.
_MONTH = rf"(?P<month>{any_of(MONTHS.keys() - {'ago'})}|(?<=\d )ago)"
# "Sat" and "sun" are days only where the verb and the star can't be meant.
_WEEKDAY = (
    rf"(?P<weekday>{any_of(WEEKDAYS.keys() - {'sat', 'sun'})}|(?:^|(?<=this )|(?<=next )|(?<=on ))s(?:at|un))"
)
_ON_WEEKDAY = rf"(?:(?:(?:this|next|este|proximo) )?{_WEEKDAY} (?:, )?(?:the |dia )?)?"
_NOT_A_COUNT = (
    r"(?! (?:am|pm|oclock|baje|people|persons?|personas|log|tickets?|nights?|days?|dollars|rupees)\b)"
)
_YEAR = (
    r"(?: (?:, )?(?:of |de |del |in )?(?:ano )?(?P<year>(?:19|20)\d\d|(?:19|20) (?:[1-9]\d|0 \d)"
    rf"|(?:this|next|last) year|(?:este|proximo) ano){_NOT_A_COUNT})?"
)
_WHICH = rf"{NEXT}|{LAST}|this coming|this|coming|upcoming|current|the|est[ea]|iss|aane wala"
_WEEK = rf"(?:(?P<which>{_WHICH}) (?:week|weeks|semana|hafte)|semana (?P<which2>{_WHICH}))"
_OF_MONTH = rf"(?:(?P<which>{_WHICH}) (?:month|mes|mahine)|mes (?P<which2>{_WHICH}))"
_SPAN = rf"(?P<count>\d{{1,4}}|a couple of|a|the) (?P<unit>{'|'.join(UNITS.values())})"
_PAST = pattern(
    r"did|was|when were|born|birth\w*|dob|ago|happened|bought|paid|ordered|placed|received|arrived|started",
    r"tha|thi|thay|kiya|hua|mila|aaya|diya|janm|fue|naci\w*|compr[eo]|pague|llego|recibio?|ocurrio|hizo",
)
# "I was hoping for Friday" and "what day did you want?" look ahead.
_POLITE = pattern(
    r"(?:did|was|were) (?:\w+ )?(?:want\w*|hop\w+|think\w+"
    r"|look\w+|plan\w*|wonder\w+|need|say|going|supposed|have in)"
)
_AHEAD = pattern(r"will|ill|want|would|id like|next|book|\w+(?:unga|ungi|enge|ega|egi)|\S+(?:ंगा|ंगी|ंगे|ेगा|ेगी)")
_BIRTH = pattern(r"birth|birthdate|born|dob|nacimiento|nacio|janm")
_NO_EXACT_DAY = pattern(r"(?:after|(?<!or )before|despues del?|antes del?|every)(?: the)?$")


_NEAR_DAY = rf"(?P<near>{'|'.join(NEAR.values())}|kal|parso|narso)"
_OF = r"(?:(?:of|in|on|for|de|del) )?(?:the |la )?"
_BARE_DAY = (
    rf"{_NOT_A_COUNT}(?! (?:1|time|floor|class|option|week|month|street|avenue|st|ave|of all|thoughts?)\b)"
)

# The more a rule takes in, the earlier it stands.
_RULES: list[tuple[re.Pattern[str], Callable[[Found, Calendar], Day]]] = [
    (pattern(words), read)
    for words, read in [
        (r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)", named_month),
        (r"(?P<one>\d\d?)[-/. ](?P<other>\d\d?)[-/. ](?P<year>(?:19|20)\d\d)", all_digits),
        (r"(?P<one>\d\d?)[-/.](?P<other>\d\d?)[-/.](?P<year>\d\d)", all_digits),
        (rf"(?P<one>\d\d?)/(?P<other>\d\d?){_YEAR}", all_digits),
        (rf"(?P<year>(?:19|20)\d\d) (?:, )?{_MONTH} {_DAY}", named_month),
        (rf"(?P<year>(?:19|20)\d\d) (?:, )?{_DAY} {_MONTH}", named_month),
        (
            rf"(?P<place>[1-4]th|last|ultimo) {_WEEKDAY} (?:of|in"
            rf"|de|del) (?:the )?(?:{_MONTH}{_YEAR}|{_OF_MONTH})",
            place_in_month,
        ),
        (
            r"(?P<place>last day|end|ultimo dia|fin) (?:of|de"
            rf"|del) (?:{_MONTH}{_YEAR}|{_OF_MONTH}|month|mes)",
            place_in_month,
        ),
        (rf"{_DAY} (?:of |de )?{_MONTH} (?P<year>[3-9]\d)", named_month),
        (rf"{_ON_WEEKDAY}{_MONTH} (?:the |ki )?(?P<day>[0-3]?\d)th{_YEAR}", named_month),
        (
            rf"{_ON_WEEKDAY}{_DAY} (?:day |tareekh |, )?(?:of |de "
            rf"|in |del mes de )?{_MONTH}(?! (?:be|i|work)\b){_YEAR}",
            named_month,
        ),
        (rf"{_ON_WEEKDAY}{_MONTH} (?:the |ki |, )?{_DAY}{_NOT_A_COUNT}{_YEAR}", named_month),
        (rf"{_ON_WEEKDAY}{_DAY} (?:day )?{_OF}{_OF_MONTH}", day_of_month),
        (rf"{_OF_MONTH} (?:, )?(?:on the|the|ki|el) {_DAY}", day_of_month),
        (
            rf"{_SPAN} (?:from|after|on|(?P<back>before)) (?:this |next )?(?:now|{_NEAR_DAY}|{_WEEKDAY})",
            counted,
        ),
        (rf"{_NEAR_DAY} se {_SPAN} (?:baad|(?P<back>pehle))", counted),
        (rf"{_WEEKDAY} (?:, )?(?:of |in )?(?:the )?week (?P<after>after) next", in_week),
        (rf"{_WEEKDAY} (?:, )?{_OF}{_WEEK}", in_week),
        (rf"{_WEEK} (?:, )?(?:(?:on|ke|el|mein) )?{_WEEKDAY}", in_week),
        (rf"{_WEEKDAY} (?P<after>after next|week|en 8)", on_weekday),
        (rf"(?P<after>agle (?:se|ke) agle) {_WEEKDAY}", on_weekday),
        (rf"(?:(?:this|next) )?{_WEEKDAY} (?:, )?(?:the |dia )?(?P<day>[0-3]?\d)th", day_of_month),
        (rf"(?<=el ){_WEEKDAY} {_DAY}{_NOT_A_COUNT}(?! (?:de la|y)\b)", day_of_month),
        (rf"(?:in|after|within|en|dentro de|(?P<back>hace)) (?:about )?(?!the){_SPAN}", counted),
        (rf"{_SPAN} (?:ke )?(?:later|time|baad|mein|despues|(?P<back>ago|back|pehle))", counted),
        (rf"{_NEAR_DAY}(?: (?:, )?{_WEEKDAY})?", near_today),
        (
            rf"(?:(?P<which>{_WHICH}) )?{_WEEKDAY}"
            r"(?: (?P<which2>que viene|proximo|pasado(?! manana)|next$))?",
            on_weekday,
        ),
        (rf"{_DAY} tareekh", day_of_month),
        (rf"(?:(?<=the )|(?<=on )|(?!1th|2th)|(?=\S+$))(?P<day>[0-3]?\d)th{_BARE_DAY}", day_of_month),
        (rf"(?:the|el|el dia|del|al) {_DAY}(?<!the 1){_BARE_DAY}", day_of_month),
    ]
]
_NAMES_MONTH = pattern(_MONTH, "month|mes|mahine")
_FEASTS = [(pattern(rf"(?:{name}){_YEAR}"), on) for name, on in FEASTS.items()]


def find_dates(said: Speech, asked: Speech, now: datetime) -> list[Mention]:
    needs_year = bool(_BIRTH.search(asked.words))
    looks_back = needs_year or _looks_back(said, asked)
    calendar = Calendar(now.date(), looks_back, needs_year, writes_day_first(said.language, now))
    return _sharing_months(apart(_mentions(said, calendar)), said)


def _looks_back(said: Speech, asked: Speech) -> bool:
    if _AHEAD.search(said.words):
        return False
    reply, question = (bool(_PAST.search(_POLITE.sub("", speech.words))) for speech in (said, asked))
    # In "I was ill, so Friday", the past tense belongs to another clause than the day.
    return question or (reply and not re.search(r" (?:,|but|so|lekin|pero) \S", said.words))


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


def _mentions(said: Speech, calendar: Calendar) -> Iterator[Mention]:
    for name, on in _FEASTS:
        for match in name.finditer(said.text):
            yield _mention(match, said, lambda found, c, on=on: c.in_year(found.get("year"), on), calendar)
    for words, read in _RULES:
        for match in words.finditer(said.text):
            yield _mention(match, said, read, calendar)


def _mention(match: re.Match[str], said: Speech, read: Callable[..., Day], calendar: Calendar) -> Mention:
    try:
        if _NO_EXACT_DAY.search(said.before(match.start())) or re.match(
            "ke baad|se pehle", said.after(match.end())
        ):
            raise Unsettled("but as a limit, not the day itself")
        day = read({name: text for name, text in match.groupdict().items() if text}, calendar)
    except Unsettled as why:
        return Mention(None, *match.span(), note=str(why))
    except (ValueError, OverflowError):
        return Mention(None, *match.span(), note="which is not a day of the calendar")
    day, confidence = day if isinstance(day, tuple) else (day, PLAIN)
    return Mention(day.isoformat(), *match.span(), confidence, note=_in_full(day))
