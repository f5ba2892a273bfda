"""The words that show which field of a form a value is for. `answers.py` says how they are written."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Generic

from .answers import NONE, P, W


@dataclass(frozen=True, kw_only=True)
class FormWords(Generic[P, W]):
    new_clause: P = NONE  # Starts one with no pause.
    title: P = NONE  # Before a person's name. Its full stop ends nothing.
    idle: W = NONE  # Words that may stand around a value and say nothing more.

    # Whether a value is put forward, or only spoken of.
    offering: P = NONE
    wishing: P = NONE  # In a question, shows that it asks what is wanted and not what is so.
    someone_elses: P = NONE  # Opens a clause about another person or thing.
    own_terms: P = NONE  # Unless it is one of these.
    telling: P = NONE  # Before a value, tells of the caller's affairs.
    telling_after: P = NONE
    concluding: P = NONE  # Makes the values before it the reasons for the one after.
    enquiring: P = NONE  # Opens a question about the business.

    changing: P = NONE  # Makes a change of a value anywhere later in the sentence.
    changing_after: P = NONE
    mending: P = NONE  # The same, but only of a value that follows at once.
    replacing: P = NONE  # Points back at an earlier answer, even if the open question is of the same type.

    # What a value is to the whole, as a field's wording and a caller's both show it.
    roles: Mapping[str, P] = field(default_factory=dict)
    asks_side: Mapping[str, P] = field(default_factory=dict)  # More for "start" and "end", in a field's own.
    before_start: P = NONE  # Straight before a value, these show its end of a stretch.
    before_end: P = NONE
    towards: P = NONE  # The same, but only for a place or after another value.
    between: P = NONE  # Before a start, with "and" before its end.
    after_start: P = NONE
    after_end: P = NONE
    before_count: P = NONE  # Makes a count of people of a bare number.
    after_count: P = NONE
    evening_out: P = NONE  # Settles an hour from 7 to 9.

    # Names and places.
    asks_place: P = NONE
    asks_person: P = NONE
    asks_own: P = NONE  # Shows that the name asked for is the caller's.
    asks_other: P = NONE  # And that it isn't.
    whose_name: P = NONE  # Shows that it may not be.
    given_name: P = NONE
    family_name: P = NONE
    my_name: P = NONE  # Before the caller's name, whatever follows.
    i_am: P = NONE  # The same, if what follows is like a name.
    it_is: P = NONE  # The same, but it may as well lead to another value.
    booked_for: P = NONE  # The same, but only when the name was asked for.
    before_surname: P = NONE  # As a title does, it leads to a family name alone.
    my_name_after: P = NONE
    i_am_after: P = NONE
    their_name: P = NONE  # Before another's, whatever follows.
    before_other: P = NONE  # The same, if what follows is like a name.
    after_other: P = NONE
    before_place: P = NONE
    being_at: P = NONE  # Before where a journey starts.
    after_place: P = NONE
    going: P = NONE  # Before `towards`, shows that a place follows and no verb.
    ends_phrase: P = NONE
    before_subject: P = NONE  # Before what a visit or a call is about.

    # Telling the choices on offer apart.
    extremes: Mapping[str, P] = field(default_factory=dict)  # "first", "last", "least" and "most".
    day_parts: Mapping[str, P] = field(default_factory=dict)  # "morning", "afternoon" and "evening".
    day_after: P = NONE  # Counted from the date said just before.
    same_day: P = NONE
    before_time: P = NONE  # Between a delay and the time that it is counted from.
    after_time: P = NONE
