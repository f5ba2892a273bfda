"""The numbers that a reply mentions, ranked by how well each fits what was asked."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from flows.languages.stems import stem

from .lexicon import (
    DATE,
    FORM,
    NUMBER,
    NUMERAL,
    SMALL_WORDS,
    TIME,
    WORDS,
    YES_NO,
    any_in,
    any_of,
    key_of,
    pattern,
)
from .mentions import GUESSED, INFERRED, PLAIN, Mention, apart
from .non_answers import is_question
from .numerals import amount
from .speech import Speech
from .words import topics

_COUNTED = {kind: pattern(f"(?:{NUMBER.more} )?{units}") for kind, units in NUMBER.units.items()}
_ASKED = {kind: pattern(f"{units}|{NUMBER.asks.get(kind, units)}") for kind, units in NUMBER.units.items()}
_NUMERAL = pattern(rf"(?P<minus>{NUMBER.minus} (?:\$ )?)?(?P<digits>\.?\d[\d.,]*[¼½¾]?)")
_SPELLED = pattern(r"\d(?: (?:, )?\d){2,14}|\d(?:-\d){2,14}|\d \d")
_YEAR = pattern(r"(?:19|20) (?:[1-9]\d|0 \d)")
_CENTS = pattern(rf"(\d{{1,12}}) {NUMBER.currency} (?:{WORDS.and_} )?(\d\d?)(?: {NUMBER.cents}|$)")
_FRACTION = pattern(
    rf"(?:(\d{{1,9}}) {WORDS.and_} )?(\d\d?|{WORDS.a}|^(?={TIME.half}$)) ?"
    rf"({any_in(NUMBER.fractions)})(?! {NUMBER.not_fraction})"
)
_POINT = pattern(rf"^{any_of(NUMERAL.point)} (\d(?: \d){{0,5}})")
_RANGE = pattern(r"\d+-\d+")
_SCALE = "(?:5|10|100)"
_SCORE = pattern(rf"(\d\d?(?:\.\d|½)?)(?: {NUMBER.out_of} |/){_SCALE}|{_SCALE} {NUMBER.out_of_first} (\d\d?)")
_ME, _AND = NUMBER.me, NUMBER.plus
_WITH_ME = pattern(rf"{_ME} {_AND} (?:{WORDS.my} )?(\d\d?) \S+|(\d\d?) {NUMBER.others} {_AND} {_ME}")
_SOMEONE = (
    rf"(?:(?:{WORDS.my}|{WORDS.a}) {NUMBER.partner}|{_ME}"
    rf"|(?:(?!\d)\w+ )?(\d\d?) (?:{NUMBER.children}|{NUMBER.others}|{NUMBER.adults}))"
)
_ONE_OF_THEM = pattern(_SOMEONE)
_ROLL_CALL = pattern(rf"{_SOMEONE}(?: (?:, (?:{_AND} )?|{_AND} |(?={WORDS.my} )){_SOMEONE}){{2,6}}")
_FAMILY = pattern(rf"(\d\d?) {NUMBER.adults} (?:, )?(?:{_AND} )?(\d\d?|{WORDS.a}) {NUMBER.children}")
_NO_MORE = rf"(?! (?:, )?{_AND}\b| , {WORDS.my}\b)"
_PEOPLE = [
    (2, pattern(f"{_ME} {_AND} (?:{WORDS.my}|{WORDS.a}) {NUMBER.partner}{_NO_MORE}")),
    (2, pattern(f"(?<!, ){WORDS.my} {NUMBER.partner} {_AND} {_ME}(?! {WORDS.list_and})")),
    (1, pattern(rf"{NUMBER.only} {_ME}(?! {_AND}\b)")),
    *((value, words.whole) for value, words in NUMBER.people.items()),
]
_WORDS = [(value, words.whole) for value, words in NUMBER.means.items()]
# Each unit that a question may count in, and how many of it a longer one holds.
_STRETCHES = [
    (units[1], size, pattern(rf"(?:(\d{{1,3}})|{WORDS.a}) {longer}"))
    for units in (DATE.days, DATE.months)
    for size, longer in units.items()
    if size > 1
]
_OF = re.compile(f"^{WORDS.of} ")
_ONE_OR_NONE = pattern(rf"(?:({WORDS.a})|{WORDS.bare_no}) (\S+)")


def find_numbers(said: Speech, asked: Speech, others: Sequence[Mention]) -> list[Mention]:
    """`others` are the reply's dates and times, whose digits count nothing."""
    kinds = {kind for kind, cue in _ASKED.items() if cue.search(asked.words)}
    about = topics(asked.raw)
    taken = {place for other in others for place in range(other.start, other.end)}
    mentions = [*_phrases(said, asked, kinds), *_numerals(said, about, kinds)]
    return apart(
        mention
        for mention in mentions
        if mention.start not in taken or "/" in said.text[mention.start : mention.end]
    )


def _plain(value: Fraction) -> int | float:
    return int(value) if value.denominator == 1 else float(value)


def _phrases(said: Speech, asked: Speech, kinds: set[str]) -> Iterator[Mention]:
    text = said.text
    if value := key_of(NUMBER.sounds_like, word := text.removesuffix(" ,")):
        yield Mention(value, 0, len(word), GUESSED, note=f"which sounds like {value}")
    for found in _SCORE.finditer(text):
        yield Mention(_plain(amount(found[1] or found[2]) or Fraction(0)), *found.span(), rank=2)
    for found in _FRACTION.finditer(text):
        parts = key_of(NUMBER.fractions, found[3])
        if (
            "money" in kinds
            and not found[1]
            and _rank(_OF.sub("", said.after(found.end())), frozenset(), kinds) < 1
        ):
            yield Mention(None, *found.span(), note="which is a share, not an amount")
            continue
        exact = int(found[1] or 0) + Fraction(int(found[2]) if found[2].isdecimal() else 1, parts)
        yield Mention(_plain(round(exact, 4)), *found.span(), INFERRED)
    for unit, size, stretch in _STRETCHES:
        is_counted = unit.search(asked.words) or ("nights" in kinds and "spans" not in kinds and size != 12)
        for found in stretch.finditer(text) if is_counted and not _counts_a_rate(asked) else ():
            if not NUMBER.limit_before.closes(before := said.before(found.start())) and not (
                DATE.in_.closes(before) or WORDS.and_.opens(said.after(found.end()))
            ):
                total = int(found[1] or 1) * size
                yield Mention(total, *found.span(), INFERRED, 2, f"which makes {total}")
    for found in _POINT.finditer(text):
        yield Mention(float("0." + found[1].replace(" ", "")), *found.span(), INFERRED)
    for found in _CENTS.finditer(text):
        yield Mention(_plain(int(found[1]) + Fraction(int(found[2]), 100)), *found.span(), rank=2)
    for found in _SPELLED.finditer(text):
        digits = re.sub(r"\D", "", found[0])
        # "Two three" is how many say "two or three".
        if len(digits) > 2 or int(digits[1]) - int(digits[0]) not in (0, 1):
            yield Mention(int(digits), *found.span(), INFERRED, 1, "read digit by digit")
    for found in _RANGE.finditer(text):
        yield Mention(None, *found.span(), rank=1, note="which is not one number")
    if "years" in kinds:
        for found in _YEAR.finditer(text):
            yield Mention(int(found[0].replace(" ", "")), *found.span(), INFERRED, 2)
    if "people" in kinds and not (NUMBER.adults.search(asked.words) or NUMBER.children.search(asked.words)):
        for found in _ROLL_CALL.finditer(text):
            if re.search(rf"\b{_ME}\b", found[0]):  # Without them, the list may be only some of the party.
                total = sum(int(one[1] or 1) for one in _ONE_OF_THEM.finditer(found[0]))
                yield Mention(total, *found.span(), INFERRED, 3, f"which makes {total}")
        for found in _FAMILY.finditer(text):
            total = int(found[1]) + (int(found[2]) if found[2].isdecimal() else 1)
            yield Mention(total, *found.span(), INFERRED, 2, f"which makes {total}")
        for found in _WITH_ME.finditer(text):
            total = int(found[1] or found[2]) + 1
            yield Mention(total, *found.span(), INFERRED, 1, f"which makes {total}")
    for value, words in (_PEOPLE if "people" in kinds or not kinds else []) + _WORDS:
        for found in words.finditer(text):
            if _rank(_OF.sub("", said.after(found.end())), frozenset(), kinds) >= 0:
                yield Mention(value, *found.span(), INFERRED, -1, f"which means {value}")


def _counts_a_rate(asked: Speech) -> bool:
    """As "How many days a week?" does, where the longer unit is part of the question."""
    return any(stretch.search(asked.text) for _, _, stretch in _STRETCHES)


def _numerals(said: Speech, about: frozenset[str], kinds: set[str]) -> Iterator[Mention]:
    for found in _NUMERAL.finditer(said.text):
        value = amount(found["digits"], said.decimal_comma)
        before, after = said.before(found.start()), said.after(found.end())
        rank = _rank("$" if before.endswith("$") else after, about, kinds)
        if rank < 0:
            continue
        if not rank and "people" in kinds and NUMBER.party_of.closes(before):
            rank = 1
        # "Over 24 months" is no limit when the question was "Over how many months?".
        limit = NUMBER.limit_before.closes(before.removesuffix(" $"))
        if value is None or value >= 10**15:
            yield Mention(None, *found.span(), rank=rank, note="which can't be read as one number")
        elif (limit and not (rank == 2 and stem(limit[0]) in about)) or NUMBER.limit_after.opens(after):
            yield Mention(None, *found.span(), rank=rank, note="but as a limit, not the number itself")
        elif value == 1 and said.quote(*found.span()).lower() in NUMBER.article and not rank:
            is_idiom = NUMBER.before_article.closes(before) or NUMBER.after_article.opens(after)
            if not (is_idiom or _is_asked_about(said, before, after)):
                yield Mention(
                    1, *found.span(), rank=-1 if after and after.split()[0] not in NUMBER.joint else 0
                )
        else:
            yield Mention(_plain(-value if found["minus"] else value), *found.span(), PLAIN, rank)
    for found in _ONE_OR_NONE.finditer(said.text):
        named = stem(found[2]) in about and _rank(found[2], about, kinds) > 0
        if named and (not found[1] or any(units.match(found[2]) for units in _COUNTED.values())):
            count = int(bool(found[1]))
            yield Mention(count, *found.span(), GUESSED, -2, f"which means {count}")


def _is_asked_about(said: Speech, before: str, after: str) -> bool:
    """In "Is one included?" and "Do I need one?", it is a thing. In "Is one okay?", it is a number."""
    words = f"{before} it {after}"
    asks = before and is_question(words) and said.words.endswith("?")
    return (
        bool(asks)
        and not (YES_NO.agrees | FORM.idle).intersection(after.split())
        and not (FORM.offering.opens(words) or NUMBER.party_of.closes(before))
    )


def _rank(after: str, about: frozenset[str], kinds: set[str]) -> int:
    """2 when the words after a number name what was asked for, 1 when something like it, -1 when not it."""
    for word in after.split()[:2]:
        if word in SMALL_WORDS or word[0].isdecimal() or word in NUMBER.limit_before:
            break
        if stem(word) in about:
            return 2
    counted = {kind for kind, units in _COUNTED.items() if units.match(after)}
    return 0 if not counted or not kinds else 1 if counted & kinds else -1
