"""Finding payment card numbers: an issuer's prefix, one of its lengths, and the check digit."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, groupby

from flows.engine.digits import Group, Number, joined, numbers_in, replaced
from flows.engine.ordinary_numbers import AMOUNT_OR_TIME, DATE, PHONE, covered, in_ibans
from flows.spec.card_fields import CARD, CVV, SECURITY_CODE
from flows.spec.masks import MASK

ISSUERS = {
    "Visa": ("4", (13, 16, 19)),
    "Mastercard": ("5[1-5]|222[1-9]|22[3-9]|2[3-6]|27[01]|2720", (16,)),
    "American Express": ("3[47]", (15,)),
    "Diners Club": ("30[0-5]|3095|3[689]", (14, 16)),
    "JCB": ("352[89]|35[3-8]", (16, 17, 18, 19)),
    "Discover and UnionPay": ("6011|62|64[4-9]|65", (16, 17, 18, 19)),
    "RuPay": ("508|60|8[12]|35[36]", (16,)),
    "Maestro": ("50(?:18|20|38)|5893|6304|6759|676[1-3]", (16, 17, 18, 19)),
    "Mir": ("220[0-4]", (16, 17, 18, 19)),
}
LENGTHS = range(13, 20)
MASKED = re.compile(rf"{re.escape(MASK)}(\d{{4}})(?!\d)")

_PREFIXES = {
    length: re.compile("|".join(prefix for prefix, lengths in ISSUERS.values() if length in lengths))
    for length in LENGTHS
}
_ANY_PREFIX = re.compile("|".join(prefix for prefix, _ in ISSUERS.values()))
_EVERY_OTHER = str.maketrans("123456789", "246813579")  # doubled, with the two digits added up
_PAUSE = re.compile(r"[^\s-]|\n")
_PRINTED = ([4, 4, 4, 4], [4, 4, 4, 4, 3], [4, 6, 5], [4, 6, 4], [8, 8])
_EXPIRY = re.compile(r"(?:0[1-9]|1[0-2])(?: ?[/-] ?\d\d|(?:20)?[23]\d(?:\d{3,4})?(?!\d))")


def is_card(digits: str) -> bool:
    if len(digits) not in LENGTHS or not _PREFIXES[len(digits)].match(digits):
        return False
    doubled = digits[-2::-2].translate(_EVERY_OTHER)
    return (sum((digits[::-2] + doubled).encode()) - ord("0") * len(digits)) % 10 == 0


def is_nearly_a_card(digits: str) -> bool:
    """Listeners miscount repeated digits, and what they write is still most of the card."""
    return 14 <= len(digits) <= 20 and bool(_ANY_PREFIX.match(digits))


def last_four(digits: str) -> str:
    return MASK + digits[-4:]


def is_a_cards_end(message: str, name: str, value: object) -> bool:
    """A reader may take the four digits that a masked card shows for an amount or an order number."""
    shown = MASKED.findall(message)
    if not shown or "last" in name.lower() or isinstance(value, bool):
        return False
    text = str(int(value)) if isinstance(value, int | float) else str(value).strip("* ")
    return text.isdecimal() and text.zfill(4) in shown


def mask_cards(text: str, secrets: tuple[str, ...] = (), *, misheard: bool = False) -> str:
    """Each card as its last four digits, and no security code beside it. A secret one shows nothing."""
    if len(text) < LENGTHS[0]:
        return text
    numbers = numbers_in(text)
    if sum(len(group.digits) for number in numbers for group in number) < LENGTHS[0]:
        return text
    ibans = in_ibans(text)
    numbers = [[_less_expiry(g, text) for g in run] for number in numbers for run in _outside(ibans, number)]
    # A listener writes any ten digits as a phone number.
    ordinary = covered(text, DATE, AMOUNT_OR_TIME, *([] if misheard else [PHONE]))
    spans = [
        (card[0].start, card[-1].end, MASK if joined(card) in secrets else last_four(joined(card)))
        for number in numbers
        for card in list(_cards_in(number, text, ordinary))
        or [run for run in _outside(ordinary, number) if misheard and is_nearly_a_card(joined(run))]
    ]
    if not spans and CARD.search(text):
        # "It starts 4111, after that 1111", and so on.
        runs = (run for number in numbers for run in _outside(ordinary, number))
        fours = [group for run in runs if len(joined(run)) % 4 == 0 for group in run]
        for card in _cards_in(fours, text, ordinary):
            spans += [(group.start, group.end, MASK) for group in card[:-1]]
            spans.append((card[-1].start, card[-1].end, last_four(card[-1].digits)))
    return mask_codes(replaced(text, spans), of_a_card=True) if spans else text


def mask_codes(text: str, *, of_a_card: bool) -> str:
    """Three or four digits after their name. Doors and logins have a "security code" too."""
    spans = []
    for name in (SECURITY_CODE if of_a_card else CVV).finditer(text):
        after = text[name.end() : name.end() + 60].partition(MASK)[0]
        number = next(iter(numbers_in(after)), [])
        codes = (number[:count] for count in (4, 3, 2, 1) if len(joined(number[:count])) in (3, 4))
        if (code := next(codes, None)) and code[0].start <= 24:
            spans.append((name.end() + code[0].start, name.end() + code[-1].end, MASK))
    return replaced(text, spans)


def _outside(places: set[int], number: Number) -> list[Number]:
    return [list(run) for inside, run in groupby(number, lambda group: group.start in places) if not inside]


def _less_expiry(group: Group, text: str) -> Group:
    """A card that runs straight on into its expiry date is masked together with it."""
    for length in (16, 15) if len(group.digits) > 16 else ():
        if is_card(group.digits[:length]) and _EXPIRY.match(text, group.start + length):
            return replace(group, digits=group.digits[:length])
    return group


def _cards_in(number: Number, text: str, ordinary: set[int]) -> Iterator[Number]:
    digits = joined(number)
    if len(digits) < LENGTHS[0]:
        return
    is_named = bool(CARD.search(text, max(0, number[0].start - 60), number[-1].end + 30))
    offsets = list(accumulate((len(group.digits) for group in number), initial=0))
    index_at = {offset: index for index, offset in enumerate(offsets)}
    # A plus sign starts a phone number.
    is_phone = "+" in text[max(0, number[0].start - 2) : number[0].start] and len(digits) < 16
    after = 0
    for first, at in enumerate(() if is_phone else offsets):
        if first < after or not _ANY_PREFIX.match(digits, at):
            continue
        # The whole of what is left is likeliest, then the usual lengths.
        for length in (len(digits) - at, 16, 15, 14, 19, 18, 17, 13):
            end = index_at.get(at + length) if length in LENGTHS else None
            if not end or not is_card(digits[at : at + length]):
                continue
            card = number[first:end]
            is_all = len(card) == len(number) and len({group.gap for group in card[1:]}) == 1
            is_free = is_all or not any(group.start in ordinary for group in card)
            if _is_as_printed(card) or (is_free and (is_named or _stands_apart(number, first, end, text))):
                yield card
                after = end
                break


def _is_as_printed(card: Number) -> bool:
    return len(card) == 1 or [len(group.digits) for group in card] in _PRINTED


def _stands_apart(number: Number, first: int, after: int, text: str) -> bool:
    """One in ten stretches of any long number has a right check digit, so a part must look like a card."""
    card = number[first:after]
    sizes = [len(group.digits) for group in card]
    ends_at = set(accumulate(sizes))
    in_fours = ends_at >= {4, 8, 12} or ends_at >= {4, 10, 15} or ends_at <= {4, 8, 12, 16}
    is_read_out = max(sizes) <= 2 or not all(text[group.start].isdecimal() for group in card)
    if not (in_fours or is_read_out) and len({group.gap.strip() for group in card[1:]}) > 1:
        return False  # Mixed punctuation parts several numbers.
    if len(card) == len(number):
        return True
    if sum(sizes) not in (15, 16):
        return False
    # Read out in ones and twos, beside an expiry date, or after a stray "oh".
    begins = first <= 1 or bool(_PAUSE.search(number[first].gap))
    ends = after == len(number) or bool(_PAUSE.search(number[after].gap))
    return (begins and ends) or (max(sizes) <= 4 and sizes.count(3) <= 1 and (begins or after == len(number)))
