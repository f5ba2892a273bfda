"""A reply as its clauses, since one turn can answer, ask and make a request."""

import re
from collections.abc import Iterable
from itertools import pairwise

from flows.languages.text import FULL_STOPS, LETTER

from .cues import cue

MOST = 40
# A recogniser may leave out every pause, so a clause also begins at a joining word or a question's first.
_START = re.compile(
    rf"(?:(?<=[,;—…{FULL_STOPS}])\s+|\n|\s(?=¿))(?:{cue('joint')}\s+)?(?:{cue('new_question')}(?!{LETTER}))?"
    rf"|(?<=\S)\s(?:{cue('joint')}(?:\s{cue('new_question')})?|{cue('new_question')})(?!{LETTER})"
    rf"|^{cue('new_question')}(?!{LETTER})",
    re.I,
)
_LOOSE_ENDS = re.compile(rf"^[\s,;]*(?:{cue('joint')}[\s,]+)*|[\s,;]+$", re.I)


def clauses(reply: str) -> list[str]:
    """Put end to end, they are the reply again."""
    starts = sorted({0, *(found.start() for found in _START.finditer(reply))})[:MOST]
    return [reply[start:end] for start, end in pairwise([*starts, len(reply)]) if start < end]


def joined(some: Iterable[str]) -> str:
    """Some of a reply's clauses as a text of their own."""
    return _LOOSE_ENDS.sub("", "".join(some).strip())


def last_question(line: str) -> str:
    """The last question in the agent's line, or else its last sentence."""
    sentences = re.findall(rf"[^{FULL_STOPS}]+[{FULL_STOPS}]*", line[-400:]) or [""]
    return next((s for s in reversed(sentences) if "?" in s), sentences[-1]).strip()


def ends_sentence(clause: str) -> bool:
    return clause.rstrip().endswith(tuple(FULL_STOPS))
