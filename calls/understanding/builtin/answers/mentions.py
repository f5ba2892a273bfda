"""From every value that a reply mentions to the one that the caller means."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from flows.spec.value_types import Value

from .clauses import lead, only_mentions, tail
from .lexicon import CUES, FORM, NO_CONTENT, WORDS, YES_NO, pattern
from .speech import Speech, quoted
from .types import Parsed

# How often each way of reading a reply is right; docs/measurements.md has what was measured.
PLAIN = 0.98
INFERRED = 0.9
GUESSED = 0.75
# How often "unclear" is the right reading, when nothing was found and when too much was.
NOTHING = 0.8
MUDDLED = 0.65
EITHER_HALF = "which could be morning or evening"


@dataclass(frozen=True)
class Mention:
    # None when the words are of the right kind but settle nothing; `note` then says why.
    value: Value | None
    start: int
    end: int
    confidence: float = PLAIN
    # A mention that is tied to the question outranks one that isn't.
    rank: int = 0
    note: str = ""


_MOST = 20
_GAP = rf"(?: (?!{CUES.ends_refusal})\S+)"
_REFUSED_BEFORE = pattern(
    rf"(?:{CUES.excluding}(?: (?:{CUES.after_excluding}|\$)){{0,3}}|{CUES.unable}{_GAP}{{0,4}}"
    rf"|{CUES.unavailable}{_GAP}{{0,3}}|{CUES.busy}(?: {CUES.until})?)$"
)
_TAKEN_BACK = pattern(f"^(?:(?:{CUES.before_taking_back}|,) )*{CUES.taking_back}$")
_FROM = pattern(f"{CUES.from_}(?: {CUES.before_end})*$")
_UNTIL = pattern(f"{CUES.until}(?: {CUES.before_end})*$")
_LEAD_TO_END = pattern(rf"{CUES.returning}(?: \S+){{0,3}}$")


def apart(mentions: Iterable[Mention]) -> list[Mention]:
    """In the order spoken, keeping of any that overlap the one given first."""
    kept: list[Mention] = []
    taken: set[int] = set()
    for mention in mentions:
        if taken.isdisjoint(places := range(mention.start, mention.end)):
            kept.append(mention)
            taken.update(places)
    return sorted(kept, key=lambda mention: mention.start)


def is_refused(mention: Mention, said: Speech) -> bool:
    return bool(
        _REFUSED_BEFORE.search(said.before(mention.start))
        or CUES.refused_after.opens(said.after(mention.end))
    )


def settle(mentions: Sequence[Mention], said: Speech, asked: Speech, noun: str) -> Parsed:
    def words(mention: Mention) -> str:
        return quoted(said.quote(mention.start, mention.end))

    if not mentions:
        return Parsed(None, NOTHING, f"No {noun} was heard.")
    live = [mention for mention in mentions if not is_refused(mention, said)]
    if not live:
        return Parsed(None, INFERRED, f"The caller ruled out {words(mentions[-1])} and gave no other {noun}.")
    # A statement answers a question of fact, and naming a choice is seldom by the way.
    is_wish = noun != "choice" and FORM.wishing.search(asked.words)
    if is_wish or 1 < len(live) <= _MOST:
        put_forward = [
            mention for mention in live if not only_mentions(said, mention.start, mention.end, asked)
        ]
        if is_wish and not put_forward:
            return Parsed(None, MUDDLED, f"The caller only mentioned {words(live[-1])}.")
        live = put_forward or live
    if _TAKEN_BACK.search(said.text[live[-1].end :].strip()[:80]):
        return Parsed(None, NOTHING, f"The caller took back {words(live[-1])}.")

    corrected = None
    for place in range(len(live) - 1, 0, -1):
        earlier, later = live[place - 1], live[place]
        if earlier.value != later.value and _corrects(said, earlier, later, noun):
            live, corrected = live[place:], earlier
            break
    best = max(mention.rank for mention in live)
    live = [mention for mention in live if mention.rank == best or _offered_with(said, mention, live)]

    chosen, confidence = live[-1], live[-1].confidence
    if rival := next((mention for mention in live if mention.value != chosen.value), None):
        end = _end_of_range(said, asked, live, noun) or _concluded(said, live) or _said_first(said, live)
        end = end or _only_one_offered(said, live)
        if end is None:
            return Parsed(None, MUDDLED, f"The caller said both {words(rival)} and {words(chosen)}.")
        chosen, confidence = end, min(end.confidence, INFERRED)
    if chosen.value is None:
        reason = f"The caller said {words(chosen)}, {chosen.note}."
        return Parsed(None, MUDDLED, reason, either_half=chosen.note == EITHER_HALF)
    note = f", {chosen.note}" if chosen.note else ""
    if corrected:
        reason = f"The caller corrected {words(corrected)} to {words(chosen)}{note}."
        return Parsed(chosen.value, min(confidence, INFERRED), reason)
    return Parsed(chosen.value, confidence, f"The caller said {words(chosen)}{note}.")


def _corrects(said: Speech, earlier: Mention, later: Mention, noun: str) -> bool:
    between = said.text[earlier.end : later.start].strip()
    if len(between) > 60:
        return False
    if later.rank < earlier.rank and len(between.split()) > 4:
        return False
    if _UNTIL.search(between) and CUES.change.search(said.before(earlier.start)):
        return True
    # "Tea, no coffee" may rule the second out as well as put it in the first's place.
    word = between[2:] if between.startswith(", ") else ""
    if word in WORDS.bare_no and (noun == "choice" or word == said.own.negator):
        return False
    return bool(CUES.correction.search(between) or CUES.instead.opens(said.after(later.end)))


def _concluded(said: Speech, live: Sequence[Mention]) -> Mention | None:
    """The 5 of "I finish at 4, so 5"."""
    between = said.text[live[-2].end : live[-1].start]
    return live[-1] if FORM.concluding.search(between) and len(between) < 60 else None


def _only_one_offered(said: Speech, live: Sequence[Mention]) -> Mention | None:
    """The 50 of "the rent comes to 900, I can pay 50": the others stand in remarks of their own."""
    leads = {mention: lead(said, mention.start) for mention in live[:_MOST]}
    offered = [mention for mention, words in leads.items() if FORM.offering.search(words)]
    between = said.text[live[0].end : live[-1].start]
    if len(offered) != 1 or CUES.or_.search(between) or "," not in between:
        return None
    remarks = [words for mention, words in leads.items() if mention is not offered[0]]
    return offered[0] if all(set(words.split()) - NO_CONTENT - FORM.idle for words in remarks) else None


def _said_first(said: Speech, live: Sequence[Mention]) -> Mention | None:
    """The two of "two, we have three cats": it stands alone, and the others are in a remark."""
    first, remark = live[0], said.text[live[0].end : live[-1].start]
    is_alone = not tail(said, first.end) and set(said.text[: first.start].split()) <= NO_CONTENT
    in_remark = all(len(lead(said, other.start).split()) > 1 for other in live[1:_MOST])
    hedges = (CUES.or_, WORDS.but, WORDS.and_, FORM.offering, FORM.changing, YES_NO.guess)
    wavers = any(cue.search(f"{remark} {tail(said, live[-1].end)}") for cue in hedges)
    return first if is_alone and in_remark and not wavers else None


def _offered_with(said: Speech, mention: Mention, others: Sequence[Mention]) -> bool:
    """Whether it is half of "two or three tickets", where only the other half is tied to the question."""
    joint = said.text[mention.end : mention.end + 12].split()[:1]
    if joint and not (joint[0][0].isdecimal() or joint[0] in CUES.joint or joint[0] in CUES.or_):
        return False
    return any(0 < other.start - mention.end <= 7 for other in others[:50])


def _end_of_range(said: Speech, asked: Speech, live: Sequence[Mention], noun: str) -> Mention | None:
    """Of "from the 5th to the 9th", the end that was asked for."""
    if len(live) != 2:
        return None
    first, last = live
    before = said.before(last.start)
    if CUES.or_.search(said.text[first.end : last.start]):
        return None
    if not (
        _UNTIL.search(before) or _LEAD_TO_END.search(before) or CUES.until_after.opens(said.after(last.end))
    ):
        return None
    if CUES.asks_end.search(asked.words):
        return last
    # "From two to three" of a number is a guess, and of a time it may be when the caller is free.
    named_start = noun != "time" and _FROM.search(said.before(first.start))
    named_start = named_start or CUES.asks_start.search(asked.words)
    return first if isinstance(first.value, str) and named_start else None
