"""When a caller who can't talk now wants to be called."""

import re
from datetime import UTC, date, datetime, time, timedelta

from ..answers import Wanted, read_answer
from .text import plain
from .wording.shape import any_of, compile_patterns

LONGEST_READ = 400
DAY_ALONE = time(10)
SOONEST = timedelta(minutes=30)


def _words(words: str) -> re.Pattern[str]:
    return compile_patterns([any_of(words)])


# Speech often comes unpunctuated, so a clause also ends where the request to call starts.
_CLAUSE_END = re.compile(
    r" (?:,|but|so(?! early| late)|pero|lekin)(?= )|(?<= nahi)(?= )|(?<= hoon)(?= )|(?<= mat karo)(?= )"
    r"|(?<!dont)(?<!never)(?<! not)(?<! to)(?<! no)(?<! me)(?<! you)(?= (?:call|ring|phone|try|llam\w+) "
    r"(?!mat|na))"
)
_REFUSED = _words(
    r"dont not cant never no stop isnt wont busy meeting driving working mat nahi ocupad[oa] imposible "
    r"reunion"
)
_UNTIL = _words("before until till til pehle tak antes hasta")
_DEADLINE = _words("before pehle antes")
_LIMIT = _words("after before until till til despues_de antes_de hasta (?:(?<=baje_)ka_baad) se_pehle tak")
_NEXT_WEEK = _words(r"next_week (?:agle|अगले)_hafte semana_que_viene proxima_semana")
#: Each part of the day, with when we call and when it is over.
_PARTS_OF_DAY = [
    (_words("tonight night raat noche"), time(19), time(22)),
    (_words("evening shaam after_work after_dinner"), time(18), time(21)),
    (_words("(?<!mas_)tarde"), time(16), time(20)),
    (_words("afternoon dopahar after_lunch lunch_ka_baad despues_de_comer"), time(14), time(18)),
    (_words("mornings? subah (?:la|esta)_manana first_thing"), time(10), time(12)),
]
# `plain()` and everyday vagueness, put as the answer readers expect them.
_REWORDED = [
    (re.compile(pattern), words)
    for pattern, words in [
        (r"(?<=\d) , (?=\d\d\b)", ":"),
        (r"(?<= [ap]) , (?=m )", ""),
        (r"\b(?:a couple(?: of)?|un par de)\b", "2"),
        (r"\ba few\b", "3"),
        (r"\b(?:after|give me|for)(?= (?:\w+ ){1,2}(?:hours?|minutes?|mins?)\b)", "in"),
        (r"\b(?:the|this|that|little|other|no) one\b", ","),
        (r"(?<=ghante) ka|(?<=minute) ka", ""),
        (r"\bgood (?:morning|afternoon|evening)\b|\bbuenas (?:tardes|noches)\b", ","),
    ]
]


def callback_time(reply: str, language: str, now: datetime) -> str | None:
    """The time asked for, in `now`'s zone and after it, or None when the caller named none."""
    now = now if now.tzinfo else now.replace(tzinfo=UTC)
    words = _welcome_clauses(plain(reply[-LONGEST_READ:]))
    day = _day(words, language, now)
    clocks = _clock_times(_LIMIT.sub("at", words), language, now)
    if not clocks:
        part = next(((start, end) for said, start, end in _PARTS_OF_DAY if said.search(words)), None)
        if part and day in (None, now.date()) and part[0] <= now.time() < part[1]:
            return _written(now.astimezone(UTC) + SOONEST, now)
        if not part and not day:
            return None
        clocks = [part[0] if part else DAY_ALONE]
    days = [day] if day else [now.date(), now.date() + timedelta(days=1)]
    moments = (datetime.combine(each, clock, now.tzinfo) for each in days for clock in clocks)
    soonest = min((moment for moment in moments if moment.timestamp() > now.timestamp()), default=None)
    return _written(soonest, now) if soonest else None


def _welcome_clauses(text: str) -> str:
    """Keeps "call at five" and "not before five"; drops "not at five" and "call before five"."""
    for pattern, words in _REWORDED:
        text = pattern.sub(words, text)
    clauses = [clause.strip() for clause in _CLAUSE_END.split(text)]
    return " , ".join(
        clause
        for clause in clauses
        if clause.strip(",")
        and (_UNTIL.search(clause) if _REFUSED.search(clause) else not _DEADLINE.search(clause))
    )


def _day(words: str, language: str, now: datetime) -> date | None:
    if day := read_answer(
        Wanted("callback", "date"), _without_refusal(words), language=language, now=now
    ).value:
        return date.fromisoformat(str(day))
    return now.date() + timedelta(days=7 - now.weekday()) if _NEXT_WEEK.search(words) else None


def _clock_times(words: str, language: str, now: datetime) -> list[time]:
    """The time named, or both halves of the day for one like "at eight"."""

    def read(question: str) -> list[time]:
        wanted = Wanted("callback", "time", question=question)
        found = read_answer(wanted, _without_refusal(words), language=language, now=now).value
        return [time.fromisoformat(str(found))] if found else []

    return read("") or read("What time in the morning?") + read("What time in the evening?")


def _without_refusal(words: str) -> str:
    """What is left of "don't call before five" names a good time, so the readers mustn't see its "don't"."""
    return _REFUSED.sub(",", _UNTIL.sub("at", words))


def _written(moment: datetime, now: datetime) -> str:
    # By way of UTC, so that a time skipped by a clock change becomes a real one.
    return moment.astimezone(UTC).astimezone(now.tzinfo).isoformat(timespec="seconds")
