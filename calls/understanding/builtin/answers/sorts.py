"""What sort of thing a text field holds, as its name, its meaning or its question says."""

import re
from functools import lru_cache

from ..clauses import last_question
from .lexicon import READ_BACK, TEXT
from .speech import Speech
from .types import Wanted

_ABOUT = re.compile(f" {TEXT.ends_sort} ")


@lru_cache(maxsize=1024)
def _sort_named(words: str) -> str | None:
    # "What happened with your phone?" doesn't ask for a phone number.
    plain = _ABOUT.split(Speech(words).words)[0]
    return next((sort for sort, cue in TEXT.sorts.items() if cue.search(plain)), None)


def sort_of(wanted: Wanted) -> str:
    named = (_sort_named(words) for words in (wanted.name, wanted.meaning, last_question(wanted.question)))
    return next((sort for sort in named if sort is not None), "")


def calls_it(sort: str, words: str) -> bool:
    """Whether a caller's words name this sort of text or type of answer."""
    cues = (READ_BACK.called.get(sort), TEXT.sorts.get("day" if sort == "date" else sort))
    return sort not in ("", "reason", "code") and any(cue and cue.search(words) for cue in cues)


def could_be(sort: str, answer: Speech) -> bool:
    """Whether these words could be this sort of answer, and not talk of something else."""
    if sort not in ("", "reason") and TEXT.same.opens(answer.words):
        return False
    if sort == "phone":
        return any(map(str.isdecimal, answer.text))
    if sort == "code":
        return any(map(str.isdecimal, answer.text)) or len(answer.plain) == 1
    if sort == "name":
        return len(answer.plain) <= 8 and not (
            TEXT.not_a_name.search(answer.words) or TEXT.other_talk.search(answer.words)
        )
    return True
