"""Look for each language's wording in a `plain()` text."""

import re
from functools import cache

from flows.languages.parts.requests import CallbackTerm, Idea, Sign, any_of
from flows.languages.text import either, unmarked

from .plain_text import WORDS, words_of


def whole_words(pattern: str) -> re.Pattern[str]:
    body = pattern.replace(" ~~ ", r"(?: [^ ]+){0,8}? ").replace(" ~ ", r"(?: [^ ,]+){0,3}? ")
    return re.compile(rf"(?<![^ ])(?:{unmarked(body)})(?![^ ])")


@cache
def _pattern(table: str, name: str) -> re.Pattern[str]:
    found = (getattr(words, table).get(name, "") for words in WORDS.values())
    return whole_words(either(each if isinstance(each, str) else "|".join(each) for each in found))


@cache
def idea(name: Idea) -> re.Pattern[str]:
    return whole_words(either(any_of(words.ideas[name]) for words in WORDS.values() if name in words.ideas))


def term(*names: CallbackTerm) -> str:
    """A group of every language's words for these parts of a time to call back."""
    listed = " ".join(words.callback.get(name, "") for words in WORDS.values() for name in names)
    return any_of(listed.strip() or "(?!)")


@cache
def terms(*names: CallbackTerm) -> re.Pattern[str]:
    return whole_words(term(*names))


def sign(name: Sign) -> re.Pattern[str]:
    return _pattern("signs", name)


def shows(name: Sign, text: str) -> bool:
    return sign(name).search(text) is not None


def without_look_alikes(kind: str, text: str) -> str:
    return _pattern("harmless", kind).sub("#", text)


def sayings(kind: str, text: str) -> list[re.Match[str]]:
    """Each place where the text makes this request outright."""
    return list(_pattern("says", kind).finditer(without_look_alikes(kind, text)))


def without_requests(text: str) -> str:
    """The text less every word that makes or hints at a request."""
    for table in ("says", "hints"):
        for kind in ("opt_out", "person", "wrong_number", "not_now", "repeat", "wait"):
            text = _pattern(table, kind).sub(",", text)
    return text


def has_look_alike(kind: str, text: str) -> bool:
    return _pattern("harmless", kind).search(text) is not None


def hints_at(kind: str, text: str) -> bool:
    return _pattern("hints", kind).search(text) is not None


def is_only_filler(text: str) -> bool:
    return not words_of(sign("filler").sub(",", text))


def is_only_interruption(text: str) -> bool:
    return is_only_filler(sign("interruption").sub(",", text))


def says_alone(kind: str, text: str) -> bool:
    rest, found = _pattern("alone", kind).subn(",", without_look_alikes(kind, text))
    return found > 0 and is_only_filler(rest)
