"""Finds the values in a line, by their declared type or by their shape, and words each one."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from typing import NamedTuple

import phonenumbers

from flows.languages import base_language, by_language, in_first, mixed
from flows.languages.numbers import LARGE_SCALES, SHORT_SCALES
from flows.languages.parts.pronunciation import Pronunciation
from flows.languages.text import either, fold
from flows.spec.amounts import Unclear
from flows.spec.currencies import beside, code_of, parted
from flows.spec.identifiers import region_of
from flows.spec.rules import MASK
from flows.spec.text import Piece
from flows.spec.value_types import read_date, read_time
from flows.spec.written import amount_of

_SIGN = r"[$€£₹]|rs\.?|usd|eur|gbp|inr|mxn"
_CURRENCY = either([_SIGN, *mixed(lambda language: language.money, " ".join).sure.split()])
_AMOUNT = r"-?\d(?:[\d,.]{0,18}\d)?"
# "$2 million" reads better as it is written.
_SCALE = rf"(?![\w]|[.,]\d| {either(sorted(LARGE_SCALES.keys() - SHORT_SCALES))}s?(?!\w))"
MONEY = re.compile(
    rf"(?<![\w.,])(?:(?P<before>{_SIGN}) ?)?(?P<amount>{_AMOUNT}){_SCALE}"
    rf"(?: ?(?P<after>{_CURRENCY})(?!\w))?",
    re.IGNORECASE,
)
DATE = re.compile(r"(?<![\w-])\d{4}-\d\d-\d\d(?![\w-])")
# A time such as 3:30 may be either half of the day, so only its type can settle it.
TIME = re.compile(r"(?<![\w:])(?:0\d|1[3-9]|2[0-3]):[0-5]\d(?![\w:]| ?[ap]\.?m\b)", re.IGNORECASE)
PHONE = re.compile(
    r"(?<![\w.,])(?:\+\d[\d ()-]{6,18}\d|\(?\d{3}\)?[ -]\d{3}-\d{4}|\d{7,}|0\d{2,})(?!\w|[.,]\d)"
)


class Span(NamedTuple):
    start: int
    end: int
    said: str


def values_in(pieces: Sequence[Piece], language: str, today: date) -> list[Span]:
    """Where each value is in the line, in order."""
    text, base = "".join(piece.text for piece in pieces), base_language(language)
    words = by_language(lambda each: each.pronunciation).get(base, Pronunciation)(language, base)
    typed = list(_typed(pieces, words, today))
    # A currency beside a typed amount belongs to it, so money goes first.
    found: list[Span] = []
    for span in [*_sums(pieces, text, words), *_money(text, words), *typed, *_shaped(text, words, today)]:
        if span.start < span.end and all(
            span.end <= other.start or other.end <= span.start for other in found
        ):
            before, said, after = words.fitted(text[: span.start], span.said, text[span.end :])
            found.append(Span(span.start - before, span.end + after, said))
    return sorted(found)


def _typed(pieces: Sequence[Piece], words: Pronunciation, today: date) -> Iterator[Span]:
    end = 0
    for piece in pieces:
        start, end, value = end, end + len(piece.text), piece.text.strip()
        if piece.type == "digits":
            yield Span(start, end, _digits(value, words))
        elif piece.type in ("phone", "code", "email", "spelled") and MASK not in value:
            yield Span(start, end, _in_characters(piece.type, value, words))
        elif piece.type == "date" and (day := read_date(value)):
            yield Span(start, end, _day(day, words, today))
        elif piece.type == "time" and (time := read_time(value)):
            yield Span(start, end, words.time(int(time[:2]), int(time[3:])))
        elif piece.type in ("number", "money") and (amount := _amount(value, words)) is not None:
            yield Span(start, end, words.number(amount))


def _sums(pieces: Sequence[Piece], text: str, words: Pronunciation) -> Iterator[Span]:
    """Typed money is said as the amount that rules read, however it is written."""
    end = 0
    for piece in pieces:
        start, end = end, end + len(piece.text)
        if piece.type != "money" or not words.units or not re.match(_SCALE, text[end:]):
            continue
        try:
            amount = amount_of(piece.text, words.code, money=True)
        except Unclear:
            continue
        named, leading, trailing = beside(text[:start], text[end:]) or (None, 0, 0)
        if abs(amount) < 10**15:
            currency = named or parted(piece.text)[1]
            said = words.money(amount, currency) if currency else words.number(amount)
            yield Span(start - leading, end + trailing, said)


def _money(text: str, words: Pronunciation) -> Iterator[Span]:
    for found in MONEY.finditer(text):
        sign = found["after"] or found["before"]
        if sign and (amount := _amount(found["amount"], words)) is not None and words.units:
            yield Span(*found.span(), words.money(amount, code_of(sign)))


def _shaped(text: str, words: Pronunciation, today: date) -> Iterator[Span]:
    for found in DATE.finditer(text):
        if day := read_date(found[0]):
            yield Span(*found.span(), _day(day, words, today))
    for found in TIME.finditer(text):
        yield Span(*found.span(), words.time(int(found[0][:2]), int(found[0][3:])))
    for found in PHONE.finditer(text):
        yield Span(*found.span(), _digits(found[0], words))


def _day(day: date, words: Pronunciation, today: date) -> str:
    """A date that is near gets its weekday, and one that is far its year."""
    return words.day(day, with_year=abs((day - today).days) > 180)


def _amount(text: str, words: Pronunciation) -> Decimal | None:
    if re.fullmatch(r"-?\d{1,3}(\.\d{3})*,\d\d?", text) or (
        words.dots_thousands and re.fullmatch(r"-?[1-9]\d{0,2}(\.\d{3}){2,}|-?[1-9]\d{0,2}\.\d\d0", text)
    ):
        text = text.replace(".", "").replace(",", ".")
    plain = text.replace(",", "")
    return Decimal(plain) if re.fullmatch(r"-?\d{1,15}(\.\d{1,15})?", plain) else None


def _in_characters(kind: str, value: str, words: Pronunciation) -> str:
    """So that a caller can tell whether each one is right."""
    if kind == "phone":
        if region_of(value):  # It is said in its own country's groups.
            value = phonenumbers.format_number(
                phonenumbers.parse(value), phonenumbers.PhoneNumberFormat.INTERNATIONAL
            )
        return _digits(value, words)
    if kind == "spelled":
        # A script of syllables is written as it sounds.
        spelled = (_spelled(word, words) for word in value.split() if fold(word).isascii())
        return "; ".join([value, *spelled])
    if kind == "email":
        user, _, domain = value.rpartition("@")
        labels = re.sub(r"[.-]", lambda sign: f" {_called(sign[0], words)} ", domain)
        return f"{_spelled(user, words)}, {_called('@', words)} {labels}"
    return _spelled(value, words)


def _spelled(text: str, words: Pronunciation) -> str:
    parts = re.findall(r"\d+|\S", text.upper())
    return ", ".join(_digits(part, words) if part.isdecimal() else _called(part, words) for part in parts)


def _called(character: str, words: Pronunciation) -> str:
    """A voice knows the letters of its own script, and no voice is sure to say a sign."""
    own = in_first(lambda language: language.letters, words.base).names.get(character, "")
    name = own.partition(" ")[0].replace("_", " ")
    return character if not name or (character.isalpha() and fold(name).isascii()) else name


def _digits(text: str, words: Pronunciation) -> str:
    """One by one, with a breath between groups: the writer's own, else threes and a last four."""
    groups = []
    for run in re.findall(r"\+|\d+|[^\W\d_]", text):
        if run.isdecimal():
            groups += [words.digits(group) for group in re.findall(r"\d{1,4}$|\d{3}", run)]
        else:
            groups.append(words.plus if run == "+" else run.upper())
    return ", ".join(groups).replace(f"{words.plus},", words.plus)
