"""A correction that gives only the part that was wrong: one word of a name, or a few digits of a number."""

import re
from dataclasses import replace

from rapidfuzz.distance import OSA

from ..confidence import fitted
from ..mentions import INFERRED
from ..speech import Speech, quoted
from ..spelled.names import Spelling
from ..spelled.parts import respelled
from ..types import Parsed
from .slots import Slot

_DIGITS = re.compile(r"(?<![\d:.])\d(?:[ -]?\d){2,5}(?![ -]?[\d:])")


def within_name(slot: Slot, new: Parsed) -> Parsed:
    """ "It's Browne" mends Kate Brown, and "it's Priya" replaces her."""
    old, word = str(slot.stored).split(), str(new.value)
    if slot.kind not in ("name", "person") or len(old) < 2 or " " in word:
        return new
    words = respelled(old, word.upper())
    return replace(new, value=_written(words)) if words else new


def amended(slot: Slot, said: Speech) -> Parsed | None:
    """The value that was read back, with what these words spell or count of it."""
    if slot.kind in ("name", "person"):
        value = _with_spelling(str(slot.stored), said)
    else:
        value = _with_digits(str(slot.stored), said) if slot.wanted.type in ("phone", "code") else None
    if not value or value.casefold() == str(slot.stored).casefold():
        return None
    reading = Parsed(value, INFERRED, f"The caller corrected a part of it: {quoted(said.raw)}")
    return fitted([reading], typed=slot.wanted.typed)


def _with_spelling(name: str, said: Speech) -> str | None:
    old, spelling = name.split(), Spelling(said)
    new = spelling.applied(old) if spelling.runs or spelling.hints else None
    return _written(new) if new and len(new) == len(old) else None


def _with_digits(old: str, said: Speech) -> str | None:
    """They take the place of the stretch that is one slip away, if that is the end or the only such."""
    groups = {re.sub(r"\D", "", each) for each in _DIGITS.findall(said.text)}
    if len(groups := {digits for digits in groups if digits not in old}) != 1:
        return None
    new = groups.pop()
    stretches = {at: old[at : at + len(new)] for at in range(len(old) - len(new) + 1)}
    near = [at for at, was in stretches.items() if was.isdecimal() and OSA.distance(was, new) == 1]
    if len(near) != 1 and near[-1:] != [len(old) - len(new)]:
        return None
    return old[: near[-1]] + new + old[near[-1] + len(new) :]


def _written(words: list[str]) -> str:
    return " ".join(word.title() if word.isupper() else word for word in words)
