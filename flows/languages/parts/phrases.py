"""The words that Callpath says when a flow doesn't give its own."""

from dataclasses import dataclass
from typing import TypedDict

# `and` can't be the name of an attribute.
_Joiner = TypedDict("_Joiner", {"and": str})


class Phrases(_Joiner):
    still_there: str
    opt_out: str
    not_now: str
    handover: str
    take_call: str
    no_person: str
    finding_person: str
    nobody_free: str
    cannot_change: str
    go_on: str
    no_answer: str
    take_your_time: str
    unclear: str
    trouble: str
    goodbye: str
    opt_out_check: str
    opt_out_noted: str
    screening: str
    read_back: str
    # An answer outside its field's limits, and what follows: on its own question, and after a change.
    min_number: str
    max_number: str
    min_date: str
    max_date: str
    min_time: str
    max_time: str
    cannot_take: str
    give_another: str
    kept_as_it_was: str
    none_left: str  # of the choices on offer
    either_half: str  # before a time is asked for again
    yes: str
    no: str


@dataclass(frozen=True, kw_only=True)
class CallbackPhrases:
    kept: str
    moved: str
    noted: str
    today: str
    tomorrow: str
    on: str
    unsure: str
    at_one: tuple[str, str] = ("", "")  # words that change for one o'clock, and what they become
    # A pattern. An author writes "at {callback_at}" for a time alone, and the day brings its own small words.
    leads_a_time: str = ""
