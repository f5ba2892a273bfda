"""The words in which callers answer a question.

A `P` is a pattern of whole words, in lower case and with no apostrophes. A pause in them is " , ", and each
word has its usual spelling. Around values, any language's numbers read as "5" and its ordinals as "5th".
A `W` is a list of words with spaces between them. A language writes both as text, and leaves out what it has
no words for. The readers get each joined with the other languages'.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

P = TypeVar("P")
W = TypeVar("W")
NONE: Any = ""


def _table() -> Any:
    return field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class CommonWords(Generic[P, W]):
    """What every reader needs. `yes` and `no` alone get a yes-or-no question answered."""

    yes: P = NONE
    no: P = NONE
    bare_no: P = NONE  # A no that may belong to the next word: "no onions".
    negations: W = NONE
    small: W = NONE  # Words that say nothing of what a text is about.
    filler: W = NONE  # Words that answer nothing.
    a: P = NONE
    the: P = NONE
    my: P = NONE
    of: P = NONE
    and_: P = NONE
    list_and: P = NONE  # An "and" that parts one fact from the next.
    but: P = NONE
    supposing: P = NONE


@dataclass(frozen=True, kw_only=True)
class AsideWords(Generic[P, W]):
    """Replies that are no answer, whatever was asked."""

    doesnt_know: P = NONE
    wont_say: P = NONE
    unsure: P = NONE  # Makes a guess of the value beside it.
    again: P = NONE
    hold_on: P = NONE
    while_waiting: W = NONE  # What may stand beside `hold_on`.
    someone_else: P = NONE
    before_question: P = NONE
    opens_question: P = NONE
    within_question: P = NONE
    only_asking: P = NONE  # Opens a question that names a value without offering it.


@dataclass(frozen=True, kw_only=True)
class YesNoWords(Generic[P, W]):
    """Agreement and refusal in other words than yes and no."""

    means_yes: P = NONE
    means_no: P = NONE
    maybe: P = NONE
    guess: P = NONE
    agrees: W = NONE
    disagrees: W = NONE
    glue: W = NONE  # Words that only help to agree or disagree.
    auxiliaries: W = NONE  # These agree when they end a clause: "I do".
    certain: W = NONE  # These agree even beside one unknown word.
    yes_alone: P = NONE  # A yes as a whole clause, and something else beside other words.
    no_alone: P = NONE
    strong: P = NONE  # Agrees even when more follows with no pause.
    before_strong: P = NONE
    undoes_strong: P = NONE
    settled: P = NONE  # Opens a reply that answers, though it may look like an aside.
    opening: W = NONE  # After these, a yes or no still opens its clause.
    binds_no: W = NONE  # But after these, `bare_no` belongs to the next word.
    wanting: P = NONE  # A clause that denies one of these is a no.
    if_: W = NONE  # Opens a condition, though it may be spelt like a yes.
    surely_if: P = NONE
    no_verdict: P = NONE  # Only looks like agreement, and is skipped.
    content: P = NONE  # Turns an offer down as often as it takes one up.
    new_question: P = NONE  # Starts one in the middle of a clause.
    second_thought: P = NONE  # Between two verdicts, lets the later one stand.
    retraction: P = NONE  # The same, even after other words.
    affirming: P = NONE  # Straight after a no, muddles it.
    insisting: P = NONE  # The same, as the whole of the rest.
    reservation: P = NONE
    change: P = NONE
    no_change: P = NONE
    amending: P = NONE  # Opens a reply that changes something.
    request: P = NONE  # Opens a reply, up to the place that it asks for.
    asks_more: P = NONE
    cancel: P = NONE
    go_on: P = NONE  # Consent that is no yes in itself.
    grudging: P = NONE  # May stand around it.
    refusing: P = NONE  # After this, "but okay" is only politeness.
    no_objection: P = NONE
    objection: P = NONE
    wants_it: P = NONE  # Ends a brief yes.
    done: P = NONE  # Beside the question's own verb, a yes.
    # How a verb of the question returns, where its first letters don't tell.
    echoes: Mapping[str, P] = _table()
    english: P = NONE  # Shows that a mixed reply is English enough for the model.
    checking: P = NONE  # From here on, words of the agent's question.
    offering: P = NONE
    comparing: P = NONE
    keeping: P = NONE
    minding: P = NONE  # To this, "all fine" is a no.
    asks_who: P = NONE  # "Am I speaking with".
    follows_name: P = NONE  # The ways of `asks_who` that come after the name.
    may_ask_who: P = NONE  # "Is this", when only a name follows.
    mans_title: P = NONE
    womans_title: P = NONE
    relation: P = NONE
    is_them: P = NONE  # From here on, words of the reply to such a question: "speaking".
    names_self: P = NONE  # A name follows.
    introduces: P = NONE  # A name may follow.
    after_own_name: P = NONE
    no_name: P = NONE  # Stands where a name would.
    stands_in: P = NONE  # "This is his wife".
    third_person: P = NONE
    absent: P = NONE  # Said of them, it is a no even after a yes.
    after_subject: P = NONE  # After a name, shows that it is spoken of.
    fetches: P = NONE
    acknowledges: P = NONE  # Goes along with the call, and is no yes.


@dataclass(frozen=True, kw_only=True)
class ReadBackWords(Generic[P]):
    """Replies to a read-back of several answers."""

    called: Mapping[str, P] = _table()  # What else callers call each of `sorts`, and each type.
    approved: P = NONE
    excepted: P = NONE
    denied: P = NONE
    hesitant: P = NONE
    moving: P = NONE  # A question that asks for a change.
    clock_time: P = NONE
    offers_words: P = NONE  # Leads to a text's right wording.


@dataclass(frozen=True, kw_only=True)
class CueWords(Generic[P]):
    """What stands around a value and rules it out, corrects it or makes it an end of a range."""

    excluding: P = NONE
    after_excluding: P = NONE
    unable: P = NONE  # Rules out a value up to four words on.
    unavailable: P = NONE  # Up to three words on.
    busy: P = NONE  # Straight before it.
    ends_refusal: P = NONE
    refused_after: P = NONE
    correction: P = NONE
    instead: P = NONE  # A correction that follows its value.
    taking_back: P = NONE
    before_taking_back: P = NONE
    change: P = NONE
    or_: P = NONE
    joint: P = NONE  # Between the ends of a range.
    from_: P = NONE
    until: P = NONE
    before_end: P = NONE  # Between either of those and the value.
    until_after: P = NONE
    returning: P = NONE
    asks_start: P = NONE
    asks_end: P = NONE
    limit_after: P = NONE  # Makes a limit of the day or time before it.


@dataclass(frozen=True, kw_only=True)
class PickWords(Generic[P]):
    """Picking from a list."""

    option: P = NONE
    former: P = NONE
    last: P = NONE
    after_place: P = NONE
    no_pick: P = NONE
    comparing: P = NONE
    requesting: P = NONE  # Opens a question that may still pick.
    one: P = NONE  # A 1 that may be a pronoun.
    pointing: P = NONE
    please: P = NONE


@dataclass(frozen=True, kw_only=True)
class CountWords(Generic[P]):
    """Counts and amounts, in a text whose number words are digits already."""

    units: Mapping[str, P] = _table()  # What gets counted. A count of something else is not the answer.
    asks: Mapping[str, P] = _table()  # How else a question asks for each.
    more: P = NONE
    minus: P = NONE
    currency: P = NONE
    cents: P = NONE
    with_cents: P = NONE  # Joins them to the whole units, with neither named.
    fractions: Mapping[int, P] = _table()
    not_fraction: P = NONE
    sounds_like: Mapping[int, P] = _table()  # What a recogniser writes for one number heard alone.
    means: Mapping[int, P] = _table()
    out_of: P = NONE
    out_of_first: P = NONE  # With the scale before it and the score after.
    me: P = NONE
    only: P = NONE
    plus: P = NONE
    partner: P = NONE
    others: P = NONE
    adults: P = NONE
    children: P = NONE
    people: Mapping[int, P] = _table()
    party_of: P = NONE
    article: P = NONE  # A 1 that may count nothing.
    before_article: P = NONE  # It counts nothing after these.
    after_article: P = NONE  # Nor before these.
    joint: P = NONE  # But it does before these.
    limit_before: P = NONE
    limit_after: P = NONE
    hour_before: P = NONE  # Makes an hour of a bare number.


@dataclass(frozen=True, kw_only=True)
class NumeralWords(Generic[P, W]):
    """The words that join number words into one number."""

    ordinal_ending: P = NONE  # Straight after digits.
    oclock: P = NONE  # Read as the word "oclock".
    point: W = NONE
    half: W = NONE
    and_a_half: P = NONE
    quarters: Mapping[int, P] = _table()  # Adds so many quarters to the number after it.
    oh: W = NONE  # A zero among other digits.
    tens_joint: W = NONE
    a_second: P = NONE  # A moment, and no ordinal.
    also_with: W = NONE  # A number only alone, or beside a scale or a currency.
    also_verb: W = NONE  # No number after `giving`, or beside `beside_verb`.
    giving: W = NONE
    beside_verb: W = NONE


@dataclass(frozen=True, kw_only=True)
class DayWords(Generic[P, W]):
    """The words that fill the shapes of a spoken date."""

    near: Mapping[int, P] = _table()  # By days from today. A phrase stands before any shorter one within it.
    either_way: Mapping[int, P] = _table()  # So many days ahead or back, as the tense says.
    # By month and day. Only those that fall alike wherever the name is used.
    feasts: Mapping[tuple[int, int], P] = _table()
    easter: Mapping[int, P] = _table()  # By days from it.
    thanksgiving: Mapping[int, P] = _table()
    days: Mapping[int, P] = _table()  # Units of so many days.
    months: Mapping[int, P] = _table()
    counts: Mapping[int, P] = _table()
    ambiguous: W = NONE  # Short names that are other words too. They count only as the next two say.
    short_month: P = NONE
    short_weekday: P = NONE
    this: P = NONE
    coming: P = NONE
    next: P = NONE
    last: P = NONE
    noun_first: P = NONE  # Units that those may follow.
    after_weekday: P = NONE  # Those that may follow a weekday.
    after_next: P = NONE
    week_on: P = NONE  # After a weekday, puts it a week on.
    next_but_one: P = NONE  # The same, before it.
    final: P = NONE
    month_end: P = NONE
    of: P = NONE
    on: P = NONE
    before_day: P = NONE  # Between a weekday or a month and the day's number.
    month_then_day: P = NONE  # The same, after "next month".
    week_then_day: P = NONE
    day: P = NONE  # As in "the 5th day of May".
    marks_day: P = NONE  # Makes a day of the number before it.
    article: P = NONE  # And of the number after it.
    behind_ordinal: P = NONE  # Look-behinds that make a day of "1st" or "2nd".
    behind_weekday: P = NONE  # And of a bare number after a weekday, unless `hour_after` follows.
    hour_after: P = NONE
    around_day: P = NONE  # May stand around a day's number that is the whole reply.
    counted: P = NONE  # A number before this is no day or year.
    not_day: P = NONE  # Nor, with no month, before this.
    not_month: P = NONE  # After "may", shows the verb.
    other: P = NONE  # Asks for another day or time, and names none.
    now: P = NONE
    from_: P = NONE  # As in "two weeks from Friday".
    before: P = NONE
    since: P = NONE  # Between a day and a span counted from it.
    in_: P = NONE  # Before a span.
    ago_before: P = NONE
    later: P = NONE  # After a span.
    ago: P = NONE
    limit_before: P = NONE
    past: P = NONE
    polite: P = NONE  # A past tense that looks ahead: "I was hoping for Friday".
    ahead: P = NONE
    so: P = NONE
    birth: P = NONE
    before_birth_year: P = NONE


@dataclass(frozen=True, kw_only=True)
class ClockWords(Generic[P]):
    """The words that fill the shapes of a spoken time."""

    parts: Mapping[str, P] = _table()  # Of the day.
    meals: Mapping[str, P] = _table()
    greeting: P = NONE  # Before a part of the day.
    hours: Mapping[int, P] = _table()
    minutes: Mapping[int, P] = _table()
    hour: P = NONE
    minute: P = NONE
    clock_before: P = NONE
    always_hour: P = NONE  # The same, whatever follows the number.
    clock_after: P = NONE
    after_hour: P = NONE  # An hour, one of these, one of the next, and a part of the day.
    before_part: P = NONE
    after_part: P = NONE  # Between a part of the day and its hour.
    inner_part: P = NONE  # Before a part that stands between the hour and its minutes.
    past: P = NONE  # With the minutes first.
    to: P = NONE
    half: P = NONE
    plus: P = NONE  # With the hour first.
    minus: P = NONE
    struck: P = NONE  # The same, in words that can only tell the time.
    to_strike: P = NONE
    or_stretch: P = NONE  # One time, or a stretch of hours.
    in_: P = NONE  # Before a delay.
    later: P = NONE  # After one.
    half_an: P = NONE
    and_a_half: P = NONE
    not_counted: P = NONE  # A number before this counts nothing, so it may be an hour.
    remark: P = NONE  # The same, but only after `clock_before`.
    pointing: P = NONE  # A number after this is no hour.
    limit_before: P = NONE


@dataclass(frozen=True, kw_only=True)
class TextWords(Generic[P, W]):
    """What a field asks for, and whether words could be its answer."""

    # What a text field holds. The first that fits counts, and free text is "".
    sorts: Mapping[str, P] = _table()
    ends_sort: P = NONE  # What follows this in a question isn't what it asks for.
    asks_for: Mapping[str, P] = _table()
    not_yes_no: P = NONE  # Opens a question that no yes answers.
    open_question: P = NONE  # The same, anywhere in it.
    asks_opinion: P = NONE
    invites_question: P = NONE
    field_verbs: W = NONE  # In a field's name, and not its subject.
    without: P = NONE  # From here on, the caller's words.
    small_talk: P = NONE  # Opens a clause whose date or time is no answer.
    other_talk: P = NONE
    not_a_name: P = NONE
    same: P = NONE
    personal: P = NONE  # Opens a longer reply that may still be a refusal.
    about_other: P = NONE  # Only looks like one.
    asks_back: P = NONE
    assent: P = NONE  # Beside a yes, what gives no opinion.


@dataclass(frozen=True, kw_only=True)
class RawWords(Generic[P]):
    """The words around a text answer. These match the reply as it came, in any case."""

    hesitation: P = NONE
    opening: P = NONE
    before_comma: P = NONE  # An opening only with a pause after it.
    run_on: P = NONE  # Or as this.
    lead_in: P = NONE
    introductions: Mapping[str, P] = _table()  # By sort, what opens a reply to a question that asked for it.
    marks: Mapping[str, P] = _table()  # What marks one out anywhere in a reply.
    before_company: P = NONE  # The same, if it has capitals.
    capital: P = NONE
    particle: P = NONE  # Within a proper name.
    after_place: P = NONE
    street: P = NONE
    not_proper: P = NONE  # Has a capital, and is no name or place.
    own: P = NONE  # Before a label: "my order number is".
    is_: P = NONE
    their: P = NONE  # More of each, for a label that opens the reply.
    was: P = NONE
    labelled: P = NONE  # Opens the reply with a label that needs no verb.
    ends_value: P = NONE
    after_comma: P = NONE  # Ends a value that may hold commas.
    ends_name: P = NONE
    closing: P = NONE
    closing_fact: P = NONE  # The same, but not after free text.
    i_mean: P = NONE  # A correction after a pause and any `oops`.
    oops: P = NONE
    no_wait: P = NONE  # One with no pause before it.
    sorry: P = NONE  # One between two commas.
    spelled: P = NONE
    signs: Mapping[str, P] = _table()


@dataclass(frozen=True, kw_only=True)
class AnswerWords:
    signs: str = ""  # Words that show this language to be spoken, whichever one the call is in.
    rewrites: Mapping[str, str] = _table()  # A word as written, or two plain ones, and what to read instead.
    endings: str = ""  # A pattern of what a stem lacks.
    negator: str = ""  # Its "no", if that is also its "not".
    never_zero: str = ""  # Another language's `oh` that is a word in this one.
    decimal_comma: bool = False
    month_first: bool = False  # Whether its speakers in the US write 3/4 for the 4th of March.
    common: CommonWords[str, str] = CommonWords()
    asides: AsideWords[str, str] = AsideWords()
    yes_no: YesNoWords[str, str] = YesNoWords()
    read_back: ReadBackWords[str] = ReadBackWords()
    cues: CueWords[str] = CueWords()
    choice: PickWords[str] = PickWords()
    number: CountWords[str] = CountWords()
    numeral: NumeralWords[str, str] = NumeralWords()
    date: DayWords[str, str] = DayWords()
    time: ClockWords[str] = ClockWords()
    text: TextWords[str, str] = TextWords()
    raw: RawWords[str] = RawWords()
