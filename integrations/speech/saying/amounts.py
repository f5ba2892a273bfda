"""Finds amounts of money, with their scale, range and rate: "-$25", "$1.5M", "$50-75", "$29/month"."""

import math
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from flows.languages import mixed
from flows.languages.numbers import LARGE_SCALES
from flows.languages.parts.pronunciation import Pronunciation
from flows.languages.text import either
from flows.spec.amounts import Unclear
from flows.spec.currencies import beside, code_of, parted
from flows.spec.text import Piece
from flows.spec.written import amount_of
from integrations.speech.saying.spans import Span

WORDS = {**LARGE_SCALES, "trillion": 10**12}
LETTERS = {"k": 10**3, "l": 10**5, "m": 10**6, "mm": 10**6, "mn": 10**6, "cr": 10**7, "b": 10**9, "bn": 10**9}
_SIGN = r"[$€£₹]|rs\.?|usd|eur|gbp|inr|mxn"
_CURRENCY = either([_SIGN, *mixed(lambda language: language.money, " ".join).sure.split()])
_AMOUNT = r"\d(?:[\d,.]{0,18}\d)?"
_WORD_ENDS = r"(?![\w\u0900-\u0963])"
_SCALE = rf"(?:(?: ?(?:{'|'.join([*WORDS, 'cr'])})|{'|'.join(LETTERS)}){_WORD_ENDS}){{1,2}}"
MONEY = re.compile(
    rf"(?<![\w.,])(?P<minus>(?<![^\s(*:])[-\u2212])?(?:(?P<before>{_SIGN}) ?(?P<inner>-)?)?"
    rf"(?:(?P<low>{_AMOUNT})[-\u2013])?(?P<amount>{_AMOUNT})(?P<scale>{_SCALE})?(?!\w|[.,]\d)"
    rf"(?:(?(scale)(?: de)?) ?(?P<after>{_CURRENCY}){_WORD_ENDS})?",
    re.IGNORECASE,
)
TAIL = re.compile(r" ?/-|(?:\*\*)? ?/ ?(?P<per>(?:[^\W\d_]|[\u0900-\u0963])+)")


def amounts_in(pieces: Sequence[Piece], text: str, words: Pronunciation) -> Iterator[Span]:
    for span in (*_typed(pieces, text, words), *_shaped(text, words)) if words.units else ():
        if tail := TAIL.match(text, span.end):
            said = f"{span.said} {words.per(tail['per'])}" if tail["per"] else span.said
            span = span._replace(end=tail.end(), said=said)
        yield span


def read_amount(text: str, words: Pronunciation, *, money: bool = False) -> Decimal | None:
    """No price has three decimals, where a number such as 1.299 may."""
    last = r"\d" if money else "0"
    if re.fullmatch(r"-?\d{1,3}(\.\d{3})*,\d\d?", text) or (
        words.dots_thousands and re.fullmatch(rf"-?[1-9]\d{{0,2}}((\.\d{{3}}){{2,}}|\.\d\d{last})", text)
    ):
        text = text.replace(".", "").replace(",", ".")
    plain = text.replace(",", "")
    return Decimal(plain) if re.fullmatch(r"-?\d{1,15}(\.\d{1,15})?", plain) else None


def _typed(pieces: Sequence[Piece], text: str, words: Pronunciation) -> Iterator[Span]:
    """Typed money is said as the amount that rules read, however it is written."""
    end = 0
    for piece in pieces:
        start, end = end, end + len(piece.text)
        if piece.type != "money" or re.match(rf"\w|[.,]\d|{_SCALE}", text[end:], re.IGNORECASE):
            continue
        try:
            amount = amount_of(piece.text, words.code, money=True)
        except Unclear:
            continue
        named, leading, trailing = beside(text[:start], text[end:]) or (None, 0, 0)
        if re.search(r"(?<!\S)-$", text[: start - leading]) and amount > 0:
            amount, leading = -amount, leading + 1
        if abs(amount) < 10**15:
            currency = named or parted(piece.text)[1]
            said = words.money(amount, currency) if currency else words.number(amount)
            yield Span(start - leading, end + trailing, said, "money")


def _shaped(text: str, words: Pronunciation) -> Iterator[Span]:
    for found in MONEY.finditer(text):
        sign, scale = found["after"] or found["before"], (found["scale"] or "").lower().split()
        if not sign or (amount := read_amount(found["amount"], words, money=not scale)) is None:
            continue
        worth = math.prod(WORDS.get(name) or LETTERS.get(name, 1) for name in scale)
        low = read_amount(found["low"], words, money=not scale) if found["low"] else None
        if amount * worth >= 10**15 or (found["low"] and low is None):
            continue
        minus = -1 if found["minus"] or found["inner"] else 1
        currency, amount = code_of(sign), amount * (minus if low is None else 1)
        said = words.scaled(amount, worth, currency) if scale else words.money(amount, currency)
        if low is not None:
            said = f"{words.number(minus * low)} {words.to} {said}"
        yield Span(*found.span(), said, "money")
