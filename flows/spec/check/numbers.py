"""Phone numbers in a flow that no carrier would dial as they are written."""

import re
from collections.abc import Iterator

import phonenumbers

from flows.spec.letters import comparable
from flows.spec.names import VARIABLE

LONGEST_NATIONAL = 12
NOT_ALONE = "it holds an extension, a pause or a second number"


def number_warnings(key: str, number: str) -> Iterator[str]:
    if fault := number_fault(number.strip()):
        advice = ', and put an extension in a transfer step\'s "extension"' if fault == NOT_ALONE else ""
        yield (
            f'"{key}" is "{number[:40]}", which can\'t be dialled as written: {fault}. '
            f"Give one direct number, such as +12025550123{advice}."
        )


def extension_warnings(extension: str) -> Iterator[str]:
    if keys_of(VARIABLE.sub("1", extension)) is None:
        yield (
            f'"extension" is "{extension[:40]}", which can\'t be keyed, so the transfer would fail. '
            "Use digits, * and #, and a comma to wait a second."
        )


def keys_of(extension: str) -> str | None:
    """The keys to press, where each w waits half a second. None when it can't be keyed."""
    keys = re.sub(r"^(?:extension|ext|x)[.:]?|[ -]", "", comparable(extension)).replace(",", "ww")
    return keys if re.fullmatch(r"[0-9*#w]{0,40}", keys) else None


def number_fault(number: str) -> str:
    fixed = re.sub(r"[ ().-]", "", comparable(VARIABLE.sub("", number)))
    if re.search(r"\d(?:[,;#*~pwx]|ext|extension)+:?=?\d*#?$|^[,;]", fixed):
        return NOT_ALONE
    if not re.fullmatch(r"\+?[0-9]*", fixed):
        return "it holds more than a plus and digits"
    if not number or VARIABLE.search(number):
        return ""
    # With no plus, it may be national, or a short number on the caller's own exchange.
    if fixed[:1] != "+" and 2 <= len(fixed) <= LONGEST_NATIONAL:
        return ""
    abroad = re.sub(r"^(\+|00|011)?", "+", fixed, count=1)
    try:
        reason = phonenumbers.is_possible_number_with_reason(phonenumbers.parse(abroad))
    except phonenumbers.NumberParseException:
        return "it isn't a number in any country"
    return "" if reason == phonenumbers.ValidationResult.IS_POSSIBLE else "it has too many or too few digits"
