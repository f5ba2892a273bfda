"""What staff type into a search box, as it may have been stored."""

import re

from flows.spec.letters import comparable, plain_letters

# What is dialled before a country code, where that is more than zeros.
EXIT_CODES = ("0011", "011", "010", "810")


def unquoted(words: str) -> str:
    """A phrase is searched for whole anyway, so quotes around it are no part of it."""
    plain = plain_letters(words).strip()
    return plain[1:-1].strip() if len(plain) > 2 and plain[0] == plain[-1] and plain[0] in "\"'" else words


def number_parts(words: str) -> list[str]:
    """Digits that the number has in E.164. 011 may be a way abroad or Delhi's code, so there can be two."""
    typed = re.sub(r"[\W_]", "", comparable(words).replace("(0)", ""))
    if not typed.isdecimal():
        return []
    abroad = [typed.removeprefix(code) for code in EXIT_CODES if typed.startswith(code)]
    return [part for part in (typed.lstrip("0"), *(one for one in abroad if len(one) > 3)) if part]


def spellings(words: str) -> set[str]:
    """For a database that compares letters as they are: keyboards differ in their apostrophe."""
    plain = plain_letters(words)
    return {words, plain, plain.replace("'", "\u2019")}
