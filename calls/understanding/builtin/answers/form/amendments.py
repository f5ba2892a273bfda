"""A correction that gives only the part that was wrong: a word of a name or an address, or a few digits."""

import re
from dataclasses import replace

from rapidfuzz.distance import OSA

from ..confidence import fitted
from ..lexicon import CUES, FORM, NO_CONTENT, RAW, pattern
from ..mentions import INFERRED
from ..speech import Speech, quoted
from ..spelled.names import Spelling
from ..spelled.parts import respelled
from ..types import Parsed
from .slots import Slot

_DIGITS = re.compile(r"(?<![\d:.])\d(?:[ -]?\d){2,5}(?![ -]?[\d:])")
_IN_PLACE_OF = pattern(
    rf"([a-z]+) (?:, )?{CUES.excluding} (?:(?:{RAW.signs['.']}|{RAW.signs['@']}) )?([a-z]+)"
)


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
    elif slot.wanted.type == "email":
        value = _with_word(str(slot.stored), said)
    else:
        value = _with_digits(str(slot.stored), said) if slot.wanted.type in ("phone", "code") else None
    if not value or value.casefold() == str(slot.stored).casefold():
        return None
    reading = Parsed(value, INFERRED, f"The caller corrected a part of it: {quoted(said.raw)}")
    return fitted([reading], typed=slot.wanted.typed)


def _with_spelling(name: str, said: Speech) -> str | None:
    old, spelling = name.split(), Spelling(said)
    # "Are you" and "I see" pass for letters, but spell nothing like the name.
    is_alike = all(respelled(old, letters) for _, run in spelling.runs for letters in run)
    new = spelling.applied(old) if is_alike and (spelling.runs or spelling.hints) else None
    return _written(new) if new and len(new) == len(old) else None


def _with_word(address: str, said: Speech) -> str | None:
    """ "It's dot org, not dot com"."""
    pieces, swap = re.split(r"([@._-])", address), _IN_PLACE_OF.search(said.words)
    if not swap or pieces.count(swap[2]) != 1 or swap[1] in NO_CONTENT | FORM.idle:
        return None
    return "".join(swap[1] if piece == swap[2] else piece for piece in pieces)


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
