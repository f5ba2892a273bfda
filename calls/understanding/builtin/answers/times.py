"""The times of day that a reply mentions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import pairwise

from flows.spec.zones import named_zone

from .lexicon import CHOICE, CUES, DATE, FORM, TIME, WORDS, any_in, key_of, pattern
from .mentions import EITHER_HALF, GUESSED, INFERRED, PLAIN, Mention, apart
from .numerals import amount
from .speech import Speech

_PART = f"(?P<part>{any_in(TIME.parts)})"
_PART_AFTER = re.compile(rf" (?:{TIME.after_hour} )?(?:, )?(?:{TIME.before_part} )?{_PART}(?!\S)")
_PART_BEFORE = re.compile(rf"(?<!\S)(?!am|pm){_PART} (?:(?:,|{TIME.after_part}) ){{0,3}}$")
_PART_ANYWHERE = pattern(rf"(?!am\b){_PART}")

_DIGITS = r"(?P<hour>[012]?\d)"
_HOUR = rf"(?P<hour>[012]?\d|{any_in(TIME.hours)})"
_MINUTE = r"(?P<minute>[0-5]\d|0 \d)"
_A = f"(?:{WORDS.a} |1 )?"
_MINUTES = rf"{_A}(?P<minute>[0-5]?\d|{any_in(TIME.minutes)})(?: {TIME.minute})?"
_ROUND = rf"(?={_A}{TIME.minutes[15]}|\d+ {TIME.minute}|(?:5|10|20|25) )"
_INNER_PART = f"(?: {TIME.inner_part} {_PART})?"
_SURE, _BARE = True, False
_TO_THE_HOUR = pattern(f"{_ROUND}{_MINUTES} (?P<less>{TIME.to}) {_HOUR}")
# Each shape, and whether it can only be a time.
_SHAPES = [
    (pattern(f"{_MINUTES} {TIME.past} {_HOUR}"), _SURE),
    (_TO_THE_HOUR, _SURE),
    (pattern(f"(?P<minute>{TIME.half}) {_HOUR}"), _BARE),
    (pattern(f"{_HOUR}{_INNER_PART} (?:{TIME.plus}|(?P<less>{TIME.minus})) {_MINUTES}"), _BARE),
    (pattern(f"{_HOUR} (?:{TIME.struck}|(?P<less>{TIME.to_strike})) {_MINUTES}"), _SURE),
    (pattern(rf"{_DIGITS}:(?P<minute>\d\d)(?::\d\d)?"), _SURE),
    (pattern(f"{_DIGITS}(?:[.-]| | h ){_MINUTE}"), _BARE),
    (pattern(f"{_DIGITS} , {_MINUTE}(?= (?:am|pm))"), _BARE),
    (pattern(r"(?P<hour>1?\d)(?P<minute>[¼½¾])"), _BARE),
    (pattern(rf"{_DIGITS}(?P<minute>[0-5]\d)"), _BARE),
    (pattern(_DIGITS), _BARE),
    (pattern(f"(?P<hour>{any_in(TIME.hours)})"), _SURE),
]
_DELAY = (
    rf"(?P<count>{TIME.half_an}|{WORDS.a}|[\d.¼½¾]{{1,4}})"
    rf" (?:(?P<hours>{TIME.hour})|{TIME.minute})(?P<half> {TIME.and_a_half})?"
    rf"(?: (?:{WORDS.and_} |, )?(?P<more>[0-5]?\d) {TIME.minute})?"
)
_FROM_NOW = pattern(f"(?P<lead>{TIME.in_} )?{_DELAY}(?(lead)| {TIME.later})")
_BESIDE = pattern(f"{_DELAY} (?:(?P<back>{FORM.before_time})|{FORM.after_time})")
_STRETCH = pattern(f"(?:{CUES.until}|{FORM.towards}|{FORM.after_start})(?: {CUES.before_end})?")
_AND_ANOTHER = re.compile(rf"{WORDS.and_} (?:{CUES.before_end} )?\d")
_EVENING_IF_UNCLEAR = "likely pm"
_QUARTERS = {"¼": 15, "½": 30, "¾": 45}
_CLOCK_AFTER = re.compile(rf" {TIME.clock_after}(?!\S)")
_OTHER_TIME = re.compile(rf" (?:, )?(?:{any_in(DATE.near)}|{TIME.clock_before} {any_in(TIME.hours)})(?!\S)")
_OWN_HOUR = re.compile(rf"(?!am|pm)\S+ (?:\d\S* {TIME.clock_after}|{TIME.clock_before} \d)")
_NOT_COUNTING = pattern(f"$|{TIME.not_counted}|{CUES.until}")


def find_times(
    said: Speech, asked: Speech, now: datetime, dates: Sequence[Mention], *, expected: bool = True
) -> list[Mention]:
    """`expected` says that a time was asked for, so that a bare "five" can be one."""
    in_dates = {place for date in dates for place in range(date.start, date.end)}
    offered = list(_offered_in(asked)) if asked.text and asked is not said else []
    part = _part_meant(said) or _part_meant(asked)
    if not part and (FORM.evening_out.search(said.words) or FORM.evening_out.search(asked.words)):
        part = _EVENING_IF_UNCLEAR
    found = (m for m in _clock_times(said, part, offered, expected) if not _in_date(m, said, in_dates))
    on_clock = _in_our_zone(_as_stretches(apart(found), said), said, asked, now)
    return apart([*_counted_from(on_clock, said), *_from_now(said, now), *on_clock])


@lru_cache(maxsize=1024)
def _offered_in(asked: Speech) -> tuple[str, ...]:
    return tuple(str(m.value) for m in apart(_clock_times(asked, "", [], False)) if m.value and m.rank)


def both_ways(said: Speech, mention: Mention) -> set[str]:
    """What a time could be by its own words: "four" is either 04:00 or 16:00."""
    readings = (apart(_clock_times(said, part, [], True)) for part in ("am", "pm"))
    times = {m.value for own in readings for m in own if (m.start, m.end) == (mention.start, mention.end)}
    return {str(time) for time in (times if len(times) > 1 else {mention.value}) if time}


def minutes_from(start: str, end: str) -> int:
    """Forward, round the clock."""
    return (datetime.strptime(end, "%H:%M") - datetime.strptime(start, "%H:%M")).seconds // 60


def _as_stretches(times: list[Mention], said: Speech) -> list[Mention]:
    """In "11 to 1 pm" and "9 am to 5", the end that has no am or pm is the one that keeps it short."""
    for place, (first, last) in enumerate(pairwise(times[:6])):
        joint = said.text[first.end : last.start].strip()
        if not (_STRETCH.fullmatch(joint) or (len(joint) < 9 and _is_between(said, first.start, first.end))):
            continue
        starts, ends = both_ways(said, first), both_ways(said, last)
        if len(starts) > 1 and len(ends) > 1:
            starts = {str(first.value)} if first.value else {start for start in starts if start < "12"}
            if not first.value and min(minutes_from(min(starts), end) for end in ends) < 5 * 60:
                continue  # "7 to 9" may be in the evening, but "9 to 5" isn't.
        stretches = [(minutes_from(start, end) or 1440, start, end) for start in starts for end in ends]
        for at, time in enumerate(min(stretches)[1:] if stretches else (), place):
            if times[at].value != time:
                times[at] = replace(times[at], value=time, confidence=INFERRED, note=f"taken as {time}")
            times[at] = replace(times[at], rank=max(first.rank, last.rank))
    return times


def _is_between(said: Speech, start: int, end: int) -> bool:
    return bool(FORM.between.closes(said.before(start)) and _AND_ANOTHER.match(said.after(end)))


def _counted_from(times: Sequence[Mention], said: Speech) -> Iterator[Mention]:
    """ "An hour before 3 pm"."""
    for match in _BESIDE.finditer(said.text):
        anchor = next((m for m in times if m.start == match.end() + 1), None)
        if anchor:
            alone = Speech(said.text[anchor.start : anchor.end], said.language)
            for time in apart(_clock_times(alone, _part_meant(said), [], True))[:1]:
                if time.value:
                    delay = _delay(match) * (-1 if match["back"] else 1)
                    then = f"{datetime.strptime(str(time.value), '%H:%M') + delay:%H:%M}"
                    yield Mention(then, match.start(), anchor.end, INFERRED, 1, f"which is {then}")


def _in_our_zone(times: list[Mention], said: Speech, asked: Speech, now: datetime) -> list[Mention]:
    """That is the zone that the question names, else the call's. A call that has none is in UTC."""
    home = str(now.tzinfo)
    if not times or not (theirs := named_zone(said.raw, home)):
        return times
    ours = named.zone if (named := named_zone(asked.raw, home)) else now.tzinfo

    def moved(mention: Mention) -> Mention:
        there = datetime.fromisoformat(f"{now.date()}T{mention.value}").replace(tzinfo=theirs.zone)
        if (here := there.astimezone(ours)).date() != there.date():
            return replace(mention, value=None, note=f"in {theirs.words}, which is on another day here")
        return replace(mention, value=f"{here:%H:%M}", note=f"in {theirs.words}, which is {here:%H:%M}")

    return [moved(m) if m.value else m for m in times] if named or home != "UTC" else times


def _in_date(mention: Mention, said: Speech, in_dates: set[int]) -> bool:
    digits = (place for place in range(mention.start, mention.end) if said.text[place].isdecimal())
    return not in_dates.isdisjoint(digits)


def _part_meant(speech: Speech) -> str:
    """The one part of the day that the words speak of, if there is one."""
    named = _PART_ANYWHERE.finditer(speech.text)
    parts = {_part(found[0]) for found in named if not TIME.greeting.closes(speech.before(found.start()))}
    if re.search(r"\d am\b", speech.text):
        parts.add("am")
    parts = parts or {part for part, meals in TIME.meals.items() if meals.search(speech.text)}
    return parts.pop() if len(parts) == 1 else ""


def _part(words: str) -> str:
    return next((part for part, names in TIME.parts.items() if words in names), "am")


def delays(said: Speech) -> Iterator[tuple[timedelta, tuple[int, int]]]:
    """Each "in an hour", and where it stands."""
    for match in _FROM_NOW.finditer(said.text):
        yield _delay(match), match.span()


def _delay(match: re.Match[str]) -> timedelta:
    units = 0.5 if match["count"] in TIME.half_an else float(amount(match["count"]) or 1)
    minutes = (units + (0.5 if match["half"] else 0)) * (60 if match["hours"] else 1)
    return timedelta(minutes=minutes + int(match["more"] or 0))


def later(now: datetime, delay: timedelta) -> datetime:
    """Counted in real seconds, so that a clock change in between is allowed for."""
    return datetime.fromtimestamp(now.timestamp() + delay.total_seconds(), now.tzinfo)


def _from_now(said: Speech, now: datetime) -> Iterator[Mention]:
    for delay, span in delays(said):
        then = f"{later(now, delay):%H:%M}"
        yield Mention(then, *span, INFERRED, 1, f"which is {then}")


def _clock_times(said: Speech, part_meant: str, offered: Sequence[str], expected: bool) -> Iterator[Mention]:
    text = said.text
    for shape, sure in _SHAPES:
        for match in shape.finditer(text):
            found, (start, end) = match.groupdict(), match.span()
            part, lead = found.get("part"), said.before(start)
            if shape is _TO_THE_HOUR and found["minute"] in ("5", "10") and CUES.from_.closes(lead):
                continue  # "From 10 to 2" is a stretch.
            after = _PART_AFTER.match(text, end)
            if (
                after
                and FORM.before_count.closes(lead)
                and match[0].isdecimal()
                and _OTHER_TIME.match(text, end)
            ):
                after = None  # "A table for two tonight".
            if after and _OWN_HOUR.match(text, after.start("part")):
                after = None  # "Two, tonight at eight".
            if after:
                part, end = after["part"], after.end()
            elif clock := _CLOCK_AFTER.match(text, end):
                end = clock.end()
            at_clock = TIME.clock_before.closes(lead)
            if (
                _PART_BEFORE.search(f"{lead} ")
                and not at_clock
                and said.quote(start, end).lower() in CHOICE.one
            ):
                continue  # "The morning one".
            counts = end == match.end() and not _NOT_COUNTING.match(said.after(end))
            counts = counts and not _OTHER_TIME.match(text, end)
            counts = counts and not (at_clock and TIME.remark.opens(said.after(end)))
            if (
                not part
                and (sure or not counts)
                and (before := _PART_BEFORE.search(text, max(0, start - 40), start))
            ):
                part = before["part"]
            marked = bool(sure or part or end > match.end() or (at_clock and not counts))
            marked = marked or bool(TIME.always_hour.closes(lead))
            if not marked and (counts or not expected or TIME.pointing.closes(lead)):
                continue
            is_limit = TIME.limit_before.closes(lead) and not _is_between(said, start, end)
            if is_limit or CUES.limit_after.opens(said.after(end)):
                yield Mention(None, start, end, rank=1, note="but as a limit, not the time itself")
                continue
            if match[0] in TIME.or_stretch:
                yield Mention(None, start, end, rank=1, note="which could be one time or a stretch of hours")
                continue
            value, confidence, note = _on_the_clock(found, _part(part) if part else "", part_meant, offered)
            yield Mention(value, start, end, confidence, int(marked), note)


def _on_the_clock(
    found: dict[str, str], part: str, part_meant: str, offered: Sequence[str]
) -> tuple[str | None, float, str]:
    spoken, minutes = found["hour"], found.get("minute") or "0"
    hour = int(spoken) if spoken.isdecimal() else key_of(TIME.hours, spoken)
    minute = _QUARTERS.get(minutes) or key_of(TIME.minutes, minutes) or int(minutes.replace(" ", ""))
    if hour > 24 or minute > 59:
        return None, 0, "which is not a time on the clock"
    if minutes == "¾":  # 0¾ was said as "a quarter less than one".
        hour, minute = hour + 1, -15
    elif found.get("less"):
        minute = -minute

    def written(hour: int) -> str:
        return "{:02}:{:02}".format(*divmod((hour * 60 + minute) % 1440, 60))

    def within(part: str) -> str:
        if hour == 12 and minute < 0 and part != "night":
            return written(12)
        small_hours = part == "night" and hour % 12 < 5
        return written(hour % 12 + (0 if part == "am" or small_hours else 12))

    if not spoken.isdecimal() or hour > 12 or hour == 0:
        return written(hour), PLAIN, ""
    if part:
        return within(part), PLAIN, ""
    if spoken.startswith("0") and len(spoken) == 2:
        return written(hour), INFERRED, ""
    both = {within("am"), within("pm")}
    fitting = both & set(offered) or {
        time for time in both if offered and min(offered) <= time <= max(offered)
    }
    if len(fitting) == 1:
        time = fitting.pop()
        return time, INFERRED, f"taken as {time} from the question"
    if part_meant == _EVENING_IF_UNCLEAR:
        if hour in (7, 8, 9):
            return within("pm"), GUESSED, f"taken as {within('pm')}, in the evening"
    elif part_meant:
        return within(part_meant), INFERRED, f"taken as {within(part_meant)} from the part of the day named"
    if hour in (7, 8, 9):
        return None, 0, EITHER_HALF
    time = within("am" if hour in (10, 11) else "pm")
    return time, GUESSED if hour in (6, 10) else INFERRED, f"taken as {time}, in the daytime"
