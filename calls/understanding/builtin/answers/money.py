"""Amounts of money: "forty dollars fifty", "75 cents", "a grand"."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from fractions import Fraction

from flows.languages.numbers import SCALES
from flows.languages.text import fold

from .lexicon import DATE, NO_CONTENT, NUMBER, NUMERAL, WORDS, any_in, any_of, pattern
from .mentions import INFERRED, PLAIN, Mention, apart
from .numerals import amount
from .speech import Speech
from .values import find_values

_UNIT = f"(?:{NUMBER.units['money']}|{NUMBER.currency})"
_WHOLE = r"(?P<whole>\d[\d.,]{0,14})"
_CENTS = rf"(?:(?P<nought>0|{any_of(NUMERAL.oh)}) (?=\d(?!\S)))?(?P<cents>\d\d?)"
# A bare number after the unit is its hundredths only if nothing is counted by it: "40 dollars 15 days on".
_NO_MORE = rf"(?! (?:\d\S*|{any_in(NUMBER.units)}|{DATE.counted})(?!\S))"
_AND = f"(?:{WORDS.and_}|{NUMBER.with_cents})"
_SHAPES = [
    rf"(?:{_WHOLE}|{WORDS.a}) {_UNIT} (?:, )?(?:{_AND} )?{_CENTS} {NUMBER.cents}",
    rf"(?:{_WHOLE}|{WORDS.a}) {_UNIT} (?:{_AND} )?{_CENTS}{_NO_MORE}",
    rf"(?:\$ )?{_WHOLE} {_AND} {_CENTS} {NUMBER.cents}",
    rf"(?:\$ )?{_WHOLE} {NUMBER.with_cents} {_CENTS}(?: {_UNIT}|{_NO_MORE})",
    rf"(?P<none>)(?P<cents>\d{{1,4}}) {NUMBER.cents}",
    rf"(?<!half ){WORDS.a} {_UNIT}(?! \d)",
]
_IN_PARTS = [pattern(shape) for shape in _SHAPES]
# "Two $300 checks" may be 300 or 600.
_SEVERAL = pattern(r"[2-9] \$ \d[\d.,]*|[2-9] \d{2,}[\d.,]* " + _UNIT + r" \S+s")


def find_money(said: Speech, asked: Speech, now: datetime) -> list[Mention]:
    about = Speech(f"{asked.raw} . $", asked.language)
    several = (
        Mention(None, *m.span(), rank=2, note="which isn't one amount") for m in _SEVERAL.finditer(said.text)
    )
    numbers = find_values("number", said, about, now)
    return apart([*several, *_in_parts(said), *(_exact(mention, said) for mention in numbers)])


def _exact(mention: Mention, said: Speech) -> Mention:
    """ "A couple hundred" and "a few thousand" aren't one of them."""
    before = said.before(mention.start).split()[-2:]
    is_vague = len(before) == 2 and before[0] in WORDS.a and before[1] not in NO_CONTENT
    if is_vague and fold(said.quote(mention.start, mention.end)) in SCALES:
        return replace(mention, value=None, note="but not how many")
    return mention


def _in_parts(said: Speech) -> Iterator[Mention]:
    for shape in _IN_PARTS:
        for found in shape.finditer(said.text):
            parts = found.groupdict()
            whole = amount(parts.get("whole") or ("0" if "none" in parts else "1"), said.decimal_comma)
            if whole is None or whole.denominator > 1:
                continue
            before = said.before(found.start()).removesuffix(" $")
            if NUMBER.limit_before.closes(before) or NUMBER.limit_after.opens(said.after(found.end())):
                yield Mention(None, *found.span(), rank=2, note="but as a limit, not the amount itself")
                continue
            total = whole + Fraction(int(parts.get("cents") or 0), 100)
            value = int(total) if total.denominator == 1 else float(total)
            # "Forty dollars five" is 40.05 to some, and 40.50 to others.
            is_plain = (
                len(parts.get("cents") or "00") > 1 or parts.get("nought") or NUMBER.cents.search(found[0])
            )
            yield Mention(value, *found.span(), PLAIN if is_plain else INFERRED, rank=2)
