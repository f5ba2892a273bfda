"""The words of other platforms' agents that an importer reads, and those that it writes for them."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class SampleWriter:
    """Turns a step's instructions into words to say, or into "" when it can't."""

    sample: Callable[[str], str]
    statement: Callable[[str], str]  # where saying it is the whole of a node's work
    asks_for: str  # a value, whose name is put for {}


@dataclass(frozen=True, kw_only=True)
class ImportWords:
    """Patterns, in any case. Every language's are tried, since instructions needn't be in the call's."""

    farewell: str
    failure: str = ""  # in a path's condition
    negation: str = ""
    ends_call: str = ""
    hedged: str = ""  # it is only to be done sometimes
    waits: str = ""  # something else comes first
    says: str = ""  # the starts of verbs that lead to quoted speech
    # How a field's name ends, in small letters with spaces.
    email: str = ""
    phone: str = ""
    date_part: str = ""
    in_figures: str = ""  # in its description
    writer: SampleWriter | None = None
