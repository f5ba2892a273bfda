"""Names, e-mail addresses, phone numbers and codes: how each is stored and compared."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Any

import phonenumbers
import regex
from email_validator import EmailNotValidError, validate_email
from phonenumbers import MatchType, NumberParseException, PhoneNumberFormat, ValidationResult

from flows.languages.text import folded
from flows.spec.code_shape import LONGEST, SIGNS
from flows.spec.letters import comparable, plain_letters

PHONE_DIGITS = range(7, 16)
_NAME = regex.compile(r"\p{L}[\p{L}\p{M}'. -]{0,99}")
# They keep a small letter inside a name, in any language.
PARTICLES = folded("al bin binti da das de del della der di do dos du e el la las los ten ter van von y")


def _written(value: Any) -> str:
    if isinstance(value, int) and not isinstance(value, bool):
        return str(value)
    return " ".join(plain_letters(value).split()) if isinstance(value, str) and len(value) < 400 else ""


def name(value: Any) -> str | None:
    text = " ".join(_written(value).replace(",", " ").split())
    if not _NAME.fullmatch(text):
        return None
    words = (text if re.search(r"\b(?:\w|[JS]r)\.$", text) else text.rstrip(". ")).split()
    return " ".join(_cased(word, inside=0 < at < len(words) - 1) for at, word in enumerate(words))


def _cased(word: str, inside: bool) -> str:
    if inside and word in PARTICLES:
        return word
    if not (word.islower() or word.isupper()) or word in ("II", "III", "IV"):
        return word
    return re.sub(r"(?<=\bMc)\w", lambda letter: letter[0].upper(), word.title())


def email(value: Any) -> str | None:
    try:
        address = _written(value).lower().removeprefix("mailto:").strip("<>. ")
        return validate_email(address, check_deliverability=False).normalized
    except EmailNotValidError:
        return None


def phone(value: Any, region: str = "") -> str | None:
    text = _written(value)
    if not re.fullmatch(r"\(?\+?[\d ()./-]+", text):
        return None
    if not region and "+" not in text:
        digits = re.sub(r"\D", "", text)
        return digits if len(digits) in PHONE_DIGITS else None
    try:
        number = phonenumbers.parse(text, region or None)
    except NumberParseException:
        return None
    # A number without its area code can't be rung from elsewhere.
    if phonenumbers.is_possible_number_with_reason(number) != ValidationResult.IS_POSSIBLE:
        return None
    return phonenumbers.format_number(number, PhoneNumberFormat.E164)


def is_in_use(number: str, region: str = "") -> bool:
    """Stricter than possible: its country has given out numbers like it."""
    whole = phone(number, region) or ""
    return whole.startswith("+") and phonenumbers.is_valid_number(phonenumbers.parse(whole))


def code(value: Any) -> str | None:
    text = _written(value).upper().replace(" ", "").strip(".,")
    # Stars are what is left of a card number or a secret.
    is_code = re.fullmatch(rf"[A-Z0-9{re.escape(SIGNS)}]{{1,{LONGEST}}}", text) and "****" not in text
    return text if is_code and any(map(str.isalnum, text)) else None


def is_region(region: str) -> bool:
    return region in phonenumbers.SUPPORTED_REGIONS


def region_of(number: Any) -> str:
    """The country of a number that has its country code, or nothing."""
    try:
        parsed = phonenumbers.parse(_written(number))
    except NumberParseException:
        return ""
    country = phonenumbers.region_code_for_country_code(parsed.country_code or 0)
    region = phonenumbers.region_code_for_number(parsed) or country
    return region if is_region(region) else ""


@dataclass(frozen=True, eq=False)
class SameNumber:
    """Equal to the same number, written with its country code or without."""

    text: str

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, SameNumber):
            return NotImplemented
        match = phonenumbers.is_number_match(self.text, other.text)
        return match in (MatchType.EXACT_MATCH, MatchType.NSN_MATCH)


def compared_phone(value: Any, _: str) -> SameNumber | None:
    return SameNumber(text) if phone(text := _written(value)) else None


def compared_code(value: Any, _: str) -> str | None:
    """AB-1234 is ab 1234, and 0042 isn't 42."""
    return "".join(filter(str.isalnum, comparable(_written(value)))) or None


def compared_name(value: Any, _: str) -> str | None:
    """No listener hears an accent, a hyphen or a full stop."""
    bare = regex.sub(
        r"(?<=\p{Latin})\p{M}|['.]", "", unicodedata.normalize("NFD", comparable(_written(value)))
    )
    return " ".join(bare.replace("-", " ").split()) or None
