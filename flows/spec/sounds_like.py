"""Whether a name as it was heard is the name on file."""

import re

import jellyfish
from anyascii import anyascii


def sounds_like(heard: str, known: str) -> bool:
    said, names = _words(heard), _words(known)
    return bool(names) and all(any(_alike(word, name) for word in said) for name in (names[0], names[-1]))


def _words(name: str) -> list[str]:
    return re.findall("[a-z]+", anyascii(name[:200]).lower().replace("'", ""))


def _alike(word: str, name: str) -> bool:
    return jellyfish.metaphone(word) == jellyfish.metaphone(name)
