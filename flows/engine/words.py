"""The few things that the engine tells from words alone, with no model."""

import re

from flows.languages import mixed
from flows.languages.text import words_in

_WORDS = mixed(lambda language: language.turns)
_STOP = re.compile(rf"({_WORDS.around_stop} )*{_WORDS.stop}( ({_WORDS.stop}|{_WORDS.around_stop}))*")
_DECLINES = re.compile(rf"({_WORDS.before_declining} )*{_WORDS.declines}( {_WORDS.after_declining})*")
_MORE = re.compile(rf"(?<!\S){_WORDS.asks_for_more}(?!\S)")
_NONE = re.compile(rf"(?<!\S){_WORDS.turns_all_down}(?!\S)")
_NOISES = re.compile(rf"(?<!\S){_WORDS.listens}(?!\S)")
_START_OF_A_NOISE = re.compile(_WORDS.starts_to_listen)
_NOS = re.compile(rf"(?<!\S){_WORDS.plain_no}(?!\S)")
_COMMON = mixed(lambda language: language.answers.common if language.answers else None)
_YES_OR_NO = re.compile(rf"({_COMMON.yes}|{_COMMON.no}|{_COMMON.bare_no})( ({_COMMON.yes}|{_COMMON.no}))*")
_PLAIN_WORDS = 10


def interrupts(text: str, words_to_interrupt: int) -> bool:
    if not words_to_interrupt:
        return False
    count = sum(any(character.isalnum() for character in word) for word in text.split())
    return count > words_to_interrupt or _is_only(_STOP, text)


def only_listens(text: str, *, so_far: bool = False) -> bool:
    """ "Okay, I see", however many times. Words `so_far` may end half-way through one."""
    said = " ".join(words_in(text))
    rest = _NOISES.sub("", said).strip()
    return bool(said) and (not rest or (so_far and bool(_START_OF_A_NOISE.fullmatch(rest))))


def is_only_a_no(text: str) -> bool:
    return not _NOS.sub("", " ".join(words_in(text))).strip()


def declines(text: str) -> bool:
    """A plain "I don't know" or "I'd rather not say"."""
    return _is_only(_DECLINES, text)


def asks_for_more(text: str) -> bool:
    """Such as "what else is there?"."""
    return _holds(_MORE, text)


def turns_all_down(text: str) -> bool:
    return _holds(_NONE, text)


def _holds(pattern: re.Pattern[str], text: str) -> bool:
    words = words_in(text)
    return len(words) <= 2 * _PLAIN_WORDS and bool(pattern.search(" ".join(words)))


def is_yes_or_no(text: str) -> bool:
    return _is_only(_YES_OR_NO, text)


def _is_only(pattern: re.Pattern[str], text: str) -> bool:
    words = words_in(text)
    return len(words) <= _PLAIN_WORDS and bool(pattern.fullmatch(" ".join(words)))
