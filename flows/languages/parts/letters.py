"""How letters and signs are said aloud. Words are parted by spaces, and a phrase's own words by "_"."""

from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class LetterWords:
    names: dict[str, str]  # what each letter and sign is called
    alphabet: str = ""  # a spelling alphabet, whose words stand for their first letters
    # What a listener writes for these characters, though the words may also be meant as they stand.
    sounds: dict[str, str] = field(default_factory=dict)
    slips: dict[str, str] = field(default_factory=dict)  # the same, but seldom
    examples: str = ""  # everyday words that people spell with
    as_in: str = ""  # "B as in boy"
    asides: str = ""  # "capital B"
    spelled: str = ""  # "Smyth, that's S M Y T H"
    with_: str = ""  # "Sara with an H"
    without: str = ""
    name_labels: str = ""  # "first name Maya, last name Ortiz"
    titles: str = ""  # no part of a name
    name_endings: str = ""  # "Junior"
    # Patterns that turn a name's spelling into its sounds, in order. Capitals are the long vowels, and the
    # sounds of "sh", "ch" and "th".
    respellings: tuple[tuple[str, str], ...] = ()
    two_surnames: bool = False  # of which the first is the one that people go by
    after_name: str = ""  # nor is anything from one of these on
    lead_in: str = ""  # a code may follow these, and an e-mail address starts after the last
    in_addresses: dict[str, str] = field(default_factory=dict)  # its usual parts, as this script writes them
