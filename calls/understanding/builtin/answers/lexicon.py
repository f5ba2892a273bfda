"""Every language's words for answers, joined, since callers mix languages within one reply."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import fields
from functools import cache, cached_property, lru_cache
from typing import Any, TypeVar

from flows.languages import by_language, in_all
from flows.languages.parts import answers
from flows.languages.parts.forms import FormWords
from flows.languages.text import either, fold, unmarked

Key = TypeVar("Key")
Words = frozenset[str]

STOPS = (",", "?")
BY_LANGUAGE = by_language(lambda language: language.answers)
NO_WORDS = answers.AnswerWords()
_SPELLINGS = in_all(lambda language: language.spellings)
_USUAL = {word: usual for table in _SPELLINGS for word, usual in table.usual(table.in_answers).items()}


@lru_cache(maxsize=4096)
def usual(word: str) -> str:
    """A sign such as "²" is kept, or it would pass for a digit."""
    return word if word.isnumeric() else _USUAL.get(folded := fold(word), folded)


def vocabulary(words: str) -> Words:
    return frozenset(map(usual, words.split()))


def pattern(words: str) -> re.Pattern[str]:
    """Matches whole words of a `Speech`."""
    plain = re.sub("[^¼½¾]+", lambda run: unmarked(run[0]), words)  # It would spell these signs out.
    return re.compile(rf"(?<!\S)(?:{plain})(?!\S)")


def any_of(words: Iterable[str]) -> str:
    return either(sorted(map(re.escape, words), key=lambda word: (-len(word), word)))


class Phrases:
    """One field's patterns. In an f-string it is a group, to fill a place in a longer pattern."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self._group = either(patterns)

    def __str__(self) -> str:
        return self._group

    def __contains__(self, text: str) -> bool:
        return bool(self.whole.fullmatch(text))

    @cached_property
    def whole(self) -> re.Pattern[str]:
        return pattern(self._group)

    @cached_property
    def _last(self) -> re.Pattern[str]:
        return pattern(f"{self}$")

    def search(self, text: str) -> re.Match[str] | None:
        return self.whole.search(text)

    def opens(self, text: str, at: int = 0) -> re.Match[str] | None:
        return self.whole.match(text, at)

    def closes(self, text: str) -> re.Match[str] | None:
        return self._last.search(text)


def any_in(table: Mapping[Key, Phrases]) -> str:
    return either(map(str, table.values()))


def key_of(table: Mapping[int, Phrases], text: str) -> int:
    """The number that the text stands for, or 0."""
    return next((number for number, phrases in table.items() if text in phrases), 0)


def _joined(name: str) -> Any:
    return _as_one([getattr(words, name) for words in BY_LANGUAGE.values()])


def _as_one(parts: list[Any]) -> Any:
    joined: dict[str, object] = {}
    for field in fields(parts[0]):
        own = [getattr(part, field.name) for part in parts]
        if isinstance(own[0], Mapping):
            keys = dict.fromkeys(key for table in own for key in table)
            joined[field.name] = {key: Phrases(table.get(key, "") for table in own) for key in keys}
        else:
            joined[field.name] = Phrases(own) if field.type is answers.P else vocabulary(" ".join(own))
    return type(parts[0])(**joined)


WORDS: answers.CommonWords[Phrases, Words] = _joined("common")
ASIDES: answers.AsideWords[Phrases, Words] = _joined("asides")
YES_NO: answers.YesNoWords[Phrases, Words] = _joined("yes_no")
READ_BACK: answers.ReadBackWords[Phrases] = _joined("read_back")
CUES: answers.CueWords[Phrases] = _joined("cues")
CHOICE: answers.PickWords[Phrases] = _joined("choice")
NUMBER: answers.CountWords[Phrases] = _joined("number")
NUMERAL: answers.NumeralWords[Phrases, Words] = _joined("numeral")
DATE: answers.DayWords[Phrases, Words] = _joined("date")
TIME: answers.ClockWords[Phrases] = _joined("time")
TEXT: answers.TextWords[Phrases, Words] = _joined("text")
RAW: answers.RawWords[Phrases] = _joined("raw")
FORM: FormWords[Phrases, Words] = _as_one(in_all(lambda language: language.forms))
SMALL_WORDS = WORDS.small.union(STOPS)
FILLER = WORDS.filler.union(STOPS)
NO_CONTENT = SMALL_WORDS | FILLER


@cache
def form_words(languages: frozenset[str]) -> FormWords[Phrases, Words]:
    """Only those of the languages spoken, and English: their small words mean other things in each other."""
    spoken = by_language(lambda language: language.forms)
    words: FormWords[Phrases, Words] = _as_one(
        [spoken[code] for code in spoken if code in {*languages, "en"}]
    )
    return words
