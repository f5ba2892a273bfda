"""The marks of Markdown, which models write though asked not to, and which a voice would read out.

Each is known by itself, since a reply is said before the other half of a pair may have been written.
"""

import re
from collections.abc import Iterator

from integrations.speech.saying.spans import Span

MARKS = re.compile(
    r"""
    ^[ \t]*(?:(?:\#{1,6}|>+|[-+•])[ \t]+)+(?:\[[ xX]\][ \t])?  # a heading, a quotation or a bullet
    | ^[ \t]*(?:```|~~~)\w*$
    | ^[ \t|:]*[-=]{3}[-=|: \t]*$  # a rule, or the line under a table's head
    | ^[ \t]*\| | [ \t]?\|[ \t]*$ | [ \t]\#+$
    | \]\((?:[^()\s]|\([^()\s]*\)){0,2000}(?:[ ]"[^"\n]{0,200}")?\)  # where a link leads
    | \[\^?\d{1,2}\](?!\() | !?\[ | \] | ~~ | \\(?=[^\w\s])
    | </?(?:[biu]|em|strong|code)> | <(?=https?:)
    | (?P<pause>[ \t]?\||</?(?:br|p|li|ul|ol)[ ]?/?>)
    """,
    re.MULTILINE | re.VERBOSE,
)
_PICTURES = (
    "\U0001f000-\U0001faff\u2190-\u21ff\u2300-\u23ff\u25a0-\u27bf\u2934\u2935\u2b00-\u2bff"
    "\u00a9\u00ae\u2022\u203c\u2049\u20e3\u2122\u2139\u3030\ufe0f\U000e0020-\U000e007f\ud800-\udfff"
)
# A joiner between two pictures goes with them. Within a word, it is a part of its spelling.
UNSPOKEN = re.compile(f"(?:[*_`{_PICTURES}]\u200d?)+")


def marks_in(text: str) -> Iterator[Span]:
    for found in MARKS.finditer(text):
        yield Span(*found.span(), ", " if found["pause"] else "")


def plain(text: str) -> str:
    return re.sub(r" (?=[.,;:!?।](?: |$))", "", " ".join(UNSPOKEN.sub(" ", text).split()))
