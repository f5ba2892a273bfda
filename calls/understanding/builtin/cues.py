"""Every language's cues for a decision, as patterns over words as they were typed."""

import re
from functools import cache

from flows.languages import in_all
from flows.languages.parts.deciding import Cue
from flows.languages.text import LETTER, either

DECIDING = in_all(lambda language: language.deciding)


def cue(*names: Cue) -> str:
    return either(words.cues.get(name, "") for words in DECIDING for name in names)


def has_cue(name: Cue, text: str) -> bool:
    return _whole(name).search(text) is not None


@cache
def _whole(name: Cue) -> re.Pattern[str]:
    return re.compile(f"(?<!{LETTER}){cue(name)}(?!{LETTER})", re.I)
