"""When a caller who can't talk now wants to be called."""

import re
from datetime import UTC, date, datetime, time, timedelta

from flows.languages.en.requests.callback import AT, HALVES_OF_DAY, UNKNOWN_DAY
from flows.spec.letters import comparable
from flows.spec.zones import named_zone

from ..answers import Wanted, read_answer
from ..answers.dates import find_dates
from ..answers.lexicon import DATE, FORM, RAW, TIME, pattern
from ..answers.mentions import Mention
from ..answers.speech import Speech
from ..answers.times import delays, later
from .callback_clauses import readings
from .callback_ranges import AND, OR, lower_ends
from .plain_text import plain
from .signs import term, terms

LONGEST_READ = 400
DAY_ALONE = time(10)
SOONEST = timedelta(minutes=30)

# "The two" and "the second" are days of the month, unless what they count comes next.
_BARE_DAY = re.compile(rf"(?:{term('before_day')} )?(?:\d+|[123]th|(?P<ordinal>\d+th))")
_AFTER_A_DAY = re.compile(rf"\d|(?:{term('after_day')}|{OR}|{AND})\b")
_IN_DIGITS = re.compile(
    rf"\b(?:{term('before_day')} \d\d?/\d\d?(?![/\d])|\d{{1,4}}([-/.])\d\d?\1\d{{2,4}}\b)"
)
#: Each part of the day, with when we call and when it is over.
_PARTS_OF_DAY = [
    (pattern(f"{TIME.parts['night']}"), time(19), time(22)),
    (pattern(f"{FORM.day_parts['evening']}|{term('evening')}"), time(18), time(21)),
    (terms("late_afternoon"), time(16), time(20)),
    (pattern(f"{FORM.day_parts['afternoon']}|{term('afternoon')}"), time(14), time(18)),
    (terms("lunch"), time(12), time(14)),
    (pattern(f"{FORM.day_parts['morning']}|{term('morning')}"), time(10), time(12)),
]
_NEXT_WEEK, _NEXT_MONTH = (f"{DATE.next} {u}|{u} {DATE.next}" for u in (DATE.days[7], DATE.months[1]))
_OTHER_DAY = rf"(?=(?:\S+ ){{1,2}}{DATE.days[1]}){DATE.other}"
_VAGUE_DAY = pattern(f"{_NEXT_WEEK}|{_NEXT_MONTH}|{_OTHER_DAY}|{term('vague_day')}")
_AT = re.compile(rf"\b{AT} \d\d?(?:[: ]\d\d)?(?= [a-z])(?!(?: \w+){{0,2}} {RAW.street}\b| {DATE.counted})")
_BETWEEN = re.compile(
    rf"{FORM.between} (?P<start>(?P<hour>\d\d?)(?:[: ]\d\d)?)(?P<half> [ap]m)? {AND}"
    r" (?P<end>\d\d?)(?:[: ]\d\d)?(?P<rest>.*)"
)


def callback_time(reply: str, language: str, now: datetime) -> str | None:
    """The time asked for, in `now`'s zone and after it, or None when the caller named none."""
    now = now if now.tzinfo else now.replace(tzinfo=UTC)
    reply, there = comparable(reply[-LONGEST_READ:]), now
    if named := named_zone(reply, str(now.tzinfo)):
        reply, there = re.sub(rf"(?<!\w){re.escape(named.words)}", " ", reply), now.astimezone(named.zone)
    # `plain()` would drop the slashes of a date.
    for written in [found[0] for found in _IN_DIGITS.finditer(reply)]:
        day = _day(written, language, there)
        reply = reply.replace(written, f"{day:%d %B %Y}" if day else UNKNOWN_DAY)
    moment = _moment(readings(plain(lower_ends(reply, language))), language, there)
    # By way of UTC, so that a time skipped by a clock change becomes a real one.
    return moment.astimezone(UTC).astimezone(now.tzinfo).isoformat(timespec="seconds") if moment else None


def reckoned_time(reply: str, language: str, now: datetime) -> str | None:
    """The same, but only for a time that takes a sum: one in a named zone, or so many hours from now."""
    said = readings(plain(lower_ends(comparable(reply[-LONGEST_READ:]), language)))[0]
    is_delay = any(delays(Speech(said, language))) and _after_delay(said, language, now)
    return callback_time(reply, language, now) if is_delay or named_zone(reply, str(now.tzinfo)) else None


def _moment(said: tuple[str, str, str], language: str, now: datetime) -> datetime | None:
    """What the request itself leaves out may be in the words around it: "when I'm back on Friday"."""
    request, remarks, topic = (_without_counts(way, language, now) for way in said)
    ways = list(dict.fromkeys([request, remarks, topic]))
    timed, clocks = next(((w, found) for w in ways if (found := _clock_times(w, language, now))), ("", []))
    if moment := _after_delay(timed, language, now):
        return moment
    heard = ((way, *_days(way, language, now)) for way in (request, remarks, timed))
    dated = next((way for way, speech, days in heard if days or _VAGUE_DAY.search(speech.words)), "")
    day = _day(dated, language, now) if dated else None
    if dated and not day:
        return None  # No time is better than today's, when they named another day.
    if not clocks and any(map(terms("same_time").search, ways)):
        clocks = [time(now.hour, now.minute)]
    if not clocks:
        part = next(((a, b) for way in said[:2] for named, a, b in _PARTS_OF_DAY if named.search(way)), None)
        if part and day in (None, now.date()) and part[0] <= now.time() < part[1]:
            return later(now, SOONEST)
        if not part and not day:
            return None
        clocks = [part[0] if part else DAY_ALONE]
    days = [day] if day else [now.date(), now.date() + timedelta(days=1)]
    moments = (datetime.combine(each, clock, now.tzinfo) for each in days for clock in clocks)
    return min((moment for moment in moments if moment.timestamp() > now.timestamp()), default=None)


def _after_delay(said: str, language: str, now: datetime) -> datetime | None:
    """The readers settle which of the times named is meant, but give only its hour and minute."""
    moments = [later(now, delay) for delay, _ in delays(Speech(said, language)) if delay]
    clocks = _clock_times(said, language, now) if moments else []
    return next((m.replace(second=0) for m in moments if time(m.hour, m.minute) in clocks), None)


def _days(said: str, language: str, now: datetime) -> tuple[Speech, list[Mention]]:
    speech = Speech(said, language)
    return speech, find_dates(speech, Speech("", language), now)


def _without_counts(said: str, language: str, now: datetime) -> str:
    """Drops the number of "for the two orders", which the readers would take for the 2nd."""
    speech, days = _days(said, language, now)
    for day in reversed(days):
        bare, after = _BARE_DAY.fullmatch(speech.text[day.start : day.end]), speech.after(day.end)
        if bare and after and not _AFTER_A_DAY.match(after) and (len(days) > 1 or not bare["ordinal"]):
            start, end = speech.raw_span(day.start, day.end)
            said = f"{said[:start]},{said[end:]}"
    return said


def _day(said: str, language: str, now: datetime) -> date | None:
    if day := read_answer(Wanted("callback", "date"), said, language=language, now=now).value:
        return date.fromisoformat(str(day))
    speech, days = _days(said, language, now)
    if len(days) == 2 and days[0].value and pattern(OR).match(speech.after(days[0].end)):
        return date.fromisoformat(str(days[0].value))
    is_next_week = not days and pattern(_NEXT_WEEK).search(speech.words)
    return now.date() + timedelta(days=7 - now.weekday()) if is_next_week else None


def _clock_times(said: str, language: str, now: datetime) -> list[time]:
    """The time named, or both halves of the day for one like "at eight"."""

    def read(text: str, question: str) -> list[time]:
        found = read_answer(Wanted("callback", "time", question=question), text, language=language, now=now)
        return [time.fromisoformat(str(found.value))] if found.value else []

    def either(text: str) -> list[time]:
        return read(text, "") or [clock for question in HALVES_OF_DAY for clock in read(text, question)]

    said = terms("limit").sub(AT, said)
    if found := either(said):
        return found
    in_digits = Speech(said, language).text
    if span := _BETWEEN.search(in_digits):
        # "Between 2 and 4 pm" starts in the afternoon, and "between 11 and 1 pm" doesn't.
        same_half = int(span["hour"]) % 12 < int(span["end"]) % 12
        return either(f"{AT} {span['start']}{span['half'] or (span['rest'] if same_half else '')}")
    # Here, "at five" is a time whatever word comes next.
    return either(_AT.sub(r"\g<0> ,", in_digits)) if _AT.search(in_digits) else []
