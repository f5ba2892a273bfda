from typing import NamedTuple

DASH = r" ?[-\u2013] ?"  # between the two ends of a range


class Span(NamedTuple):
    """A stretch of a line, and what is said in its place."""

    start: int
    end: int
    said: str
    kind: str = ""  # Two of one kind with a dash between them are a range.
