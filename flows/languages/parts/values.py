"""The words for numbers, dates and other values, whether a caller says them or a file holds them.

A list is words with spaces between them. In a numbered list, a comma ends each number's words.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class NumberWords:
    # The numbers whose standard spellings are taken from Unicode's CLDR data.
    standard: Sequence[int] = range(100)
    standard_ordinals: Sequence[int] = range(1, 32)
    cardinals: str = ""  # other spellings, numbered from 0
    ordinals: str = ""  # numbered from 1
    not_ordinals: str = ""
    others: Mapping[float, str] = field(default_factory=dict)
    scales: Mapping[int, str] = field(default_factory=dict)
    short_scales: str = ""  # those that mean nothing without a number before them
    # Ordinary words in another language, which count only when this one is spoken.
    only_here: str = ""
    # A word without what this language's writers most often vary.
    roughly: Callable[[str], str] | None = None

    # The rest are for digits that are given one by one.
    digits: str = ""  # more names for them, numbered from 0
    repeats: Mapping[int, str] = field(default_factory=dict)
    tens: str = ""  # a unit after one of these belongs to it
    joiner: str = ""  # within one number: "a hundred and two"
    homonyms: str = ""  # ordinary words too, so alone they are no number
    links: str = ""  # what people put between the groups of a long number
    fillers: str = ""  # what they say around it


@dataclass(frozen=True, kw_only=True)
class TruthWords:
    """A yes and a no as a file or a program gives them. A caller's are among the answers."""

    yes: str
    no: str


@dataclass(frozen=True, kw_only=True)
class DateWords:
    months: str  # numbered from 1
    weekdays: str  # numbered from Monday
    small_words: str = ""  # within a written date
    ordinal_endings: str = ""  # a pattern, like the next four
    before_a_time: str = ""
    hour_words: str = ""  # after a time
    spoken_day: str = ""  # after its month
    opens_a_year: str = ""  # that is said in words
    times: Mapping[str, str] = field(default_factory=dict)  # times of day that have a name


@dataclass(frozen=True, kw_only=True)
class ZoneWords:
    """Patterns, for text that has been through `comparable`. The tables are by the zone's own name."""

    # These are everyday words too, so they count only after a time, or beside `time`.
    belts: Mapping[str, str]
    places: Mapping[str, str]  # those that the zones' own names lack
    only_beside_time: str = ""  # belts that are too common to count after a time
    homes: str = ""  # belts that a caller may say that they are in
    time_after: str = ""  # "Pacific time"
    time_link: str = ""  # between the name and that word
    time_before: str = ""  # "hora de Madrid"
    ends_a_time: str = ""
    goes_on: str = ""  # what may follow a zone, as against "central station"
    i_am: str = ""
    at: str = ""
    no_city: str = ""  # "Easter time" and "wake time" name no islands
    # In a contact file: each zone's names, parted by commas; what some are short for; and what may follow.
    written: Mapping[str, str] = field(default_factory=dict)
    shortened: Mapping[str, str] = field(default_factory=dict)
    after_written: str = ""
