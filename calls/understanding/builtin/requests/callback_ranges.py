"""Ranges and fractions of time, put as the one plain amount that the answer readers expect."""

import re
from fractions import Fraction

from flows.languages.en.requests.callback import BETWEEN, IN

from ..answers.lexicon import CUES, DATE, FORM, NUMBER, NUMERAL, TIME, WORDS, any_in, any_of
from ..answers.numerals import amount
from ..answers.speech import THROUGH, Speech
from .signs import term, terms

OR = f"(?:{CUES.or_}|{FORM.towards}|{FORM.after_start})"
AND = f"{WORDS.and_}(?: {CUES.before_end})?"
_UNITS = {
    "minutes": TIME.minute,
    "hours": TIME.hour,
    "days": DATE.days[1],
    "weeks": DATE.days[7],
    "months": DATE.months[1],
}
_MINUTES = {"minutes": 1, "hours": 60, "days": 1440, "weeks": 7 * 1440, "months": 30 * 1440}
_UNIT = any_in(_UNITS)
_COUNT = r"\d{1,3}(?:[.,]\d\d?)?[¼½¾]?"
_STRETCH = re.compile(
    rf"(?<!\S)(?P<lead>(?:{TIME.in_}|{DATE.in_}|{term('in')}) )?(?:(?:{FORM.between}|{FORM.before_start}) )?"
    rf"(?:(?P<low>{_COUNT}|(?P<halved>{any_of(NUMERAL.half)})(?: {WORDS.a})?|{WORDS.a})"
    rf"(?:(?:-| (?P<joint>{OR}|{AND}) |(?<=\d) )(?P<high>{_COUNT}))? )?(?P<unit>{_UNIT})"
    rf"(?P<half> {TIME.and_a_half}| {NUMERAL.and_a_half})?(?: {AND} (?P<hours>\d\d?) {TIME.hour})?"
    rf"(?P<upper> {OR} (?:(?:{_COUNT}|{WORDS.a}) {_UNIT}|\d))?"
    rf"(?P<trail> {TIME.later})?(?!\S)"
)
# After these, "24 to 48 hours" is a delay with no "in". After others it may be "I work 2 to 3 days".
_OPENS_DELAY = re.compile(rf"(?:^|\b{term('opens_delay')})$")
_HOURS = re.compile(
    rf"(?<!\S)(?:{FORM.before_start} )?(?P<low>1?\d|2[0-3])(?:-(?=(?:\d|1[012]) )"
    rf"| (?:{term('hour_to')}|{THROUGH}) )"
    rf"(?P<high>[12]?\d)(?= {term('oclock', 'hours_or_oclock')}\b)"
)


def lower_ends(reply: str, language: str) -> str:
    """ "In 24 to 48 hours" as "in 24 hours", and "in a day and a half" as "in 36 hours"."""
    said = Speech(reply, language)
    changes = {
        found.span(): delay for found in _STRETCH.finditer(said.text) if (delay := _delay(found, said))
    }
    for found in _HOURS.finditer(said.text):
        if not any(start < found.end() and found.start() < end for start, end in changes):
            changes[found.span()] = BETWEEN.format_map(found)
    for span in sorted(changes, reverse=True):
        start, end = said.raw_span(*span)
        reply = reply[:start] + changes[span] + reply[end:]
    return reply


def _delay(found: re.Match[str], said: Speech) -> str | None:
    unit = next(unit for unit, names in _UNITS.items() if found["unit"] in names)
    count = found["low"] or ""
    low = Fraction(1, 2) if found["halved"] else amount(count, True) or 1
    low += Fraction(1, 2) if found["half"] else 0
    high, is_long = amount(found["high"] or "", True), _MINUTES[unit] > 60
    is_delay, before = found["lead"] or found["trail"], said.before(found.start())
    is_uneven = (is_long and (low % 1 or found["hours"])) or re.search("[.,]", count)
    if not (high or found["upper"] or is_uneven) or (high and high <= low):
        return None
    if high and not is_delay:
        # "De 14 a 16 horas" and "fourteen thirty hours" are on the clock.
        on_clock = not found["joint"] and high in (15, 30, 45)
        on_clock = high < 24 if terms("hours_or_oclock").match(found["unit"]) else on_clock
        if NUMBER.hour_before.closes(f" {before}") or (unit == "hours" and on_clock):
            return None
    hours, minutes = divmod(int(low * _MINUTES[unit]) + 60 * int(found["hours"] or 0), 60)
    lead = f"{IN} " if is_delay or _OPENS_DELAY.search(before) else ""
    if is_long and not low % 1 and not found["hours"]:
        return f"{lead}{low} {unit}"
    if unit in ("weeks", "months"):
        return f"{lead}{hours // 24} days"
    return lead + " ".join(f"{n} {name}" for n, name in ((hours, "hours"), (minutes, "minutes")) if n)
