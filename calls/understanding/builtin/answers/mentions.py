"""From every value that a reply mentions to the one that the caller means."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .speech import Speech, quoted
from .types import Reading, Value
from .words import pattern

# How often each way of reading a reply is right; docs/answers.md has what was measured.
PLAIN = 0.98
INFERRED = 0.9
GUESSED = 0.75
# How often "unclear" is the right reading, when nothing was found and when too much was.
NOTHING = 0.8
MUDDLED = 0.65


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


_GAP = r"(?: (?!but|lekin|pero|so|just|only|make|and)\S+)"
_REFUSED_BEFORE = pattern(
    r"(?:(?<!why )not|except|instead of|rather than|other than"
    r"|apart from|anything but|any day but|never|neither|nor"
    r"|without|ni|excepto|menos|salvo|sin|en vez de|en lugar de)"
    r"(?: (?:on|at|the|for|in|a|an|my|from|this|by|el|la|las|los|de|en|mi|\$)){0,3}$",
    r"(?:cant|wont|dont|didnt|doesnt|couldnt|isnt|wasnt|unable"
    rf"|hate|dislike)(?! (?:mind|you|we|wait|know)){_GAP}{{0,4}}$",
    rf"(?:not (?:free|available|home|here|around|in|into|interested|able|going|looking|a fan)){_GAP}{{0,3}}$",
    r"(?:busy|away|unavailable|out of town)(?<!right away)(?: (?:on|at|the|this|all)){0,2}$",
    rf"no (?:puedo|quiero|podre|estoy|estare|tengo|me|es|son|era|necesito){_GAP}{{0,3}}$",
)
_REFUSED_AFTER = pattern(
    r"^(?:\S+ )?(?:doesnt|wont|isnt|wouldnt|is no good|is (?:bad|wrong|out|impossible|too \S+)|will not)",
    r"^(?:im|i am|we are|were) (?:busy|away|not)|^i (?:cant|wont)",
    r"^(?:\S+ )?(?:(?:ko|toh|main|wala|mein|par|se|mujhe) ){0,2}(?:nahi|mat|ki jagah|ke jagah|galat)",
    r"^no (?:puedo|me|estoy|estare|podre|quiero|es|sirve)",
)
_CORRECTION = pattern(
    r"but now",
    r"no|sorry|actually|i meant?|make (?:it|that)|rather|wait|scratch that|correction|oops|instead|lets say",
    r"2th thoughts?|change (?:it|that)|my (?:bad|mistake)|nahi|matlab|balki|arre|ruko|maaf|माफ",
    r"perdon|perdona|digo|mejor|quise decir|quiero decir|disculpe|espera|espere|sino|mas bien",
)
_TAKEN_BACK = pattern(
    r"^(?:, )?(?:(?:um|oh|wait|sorry|actually|,) )*(?:no|nahi|scratch that)(?: (?:wait|sorry|no|,))*$"
)
_CHANGE = pattern(r"chang\w+|mov\w+|reschedul\w+|switch\w*|push\w*|cambi\w+|badal")
_OR = pattern(r"or|o|u|ya|maybe|perhaps|quizas?|shayad")
_FROM = pattern(r"(?:from|starting|desde|del|out of)(?: (?:on|at|the|my|el|la|las|mi))*$")
_UNTIL = pattern(r"(?:to|into|until|through|thru|hasta|al)(?: (?:on|at|the|my|his|her|their|el|la|las|mi))*$")
_ASKS_END = pattern(
    r"until|return\w*|drop\w*|end\w*|finish\w*|check ?out|back|hasta|regres\w+|tak|to which|into"
)
_ASKS_START = pattern(r"from|start\w*|begin\w*|pick\w*|check ?in|leav\w+|depart\w*|desde|empieza|se")
_LEAD_TO_END = pattern(r"(?:return\w*|back|drop\w*|check\w* out)(?: \S+){0,3}$")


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
        _REFUSED_BEFORE.search(said.before(mention.start)) or _REFUSED_AFTER.search(said.after(mention.end))
    )


def settle(mentions: Sequence[Mention], said: Speech, asked: Speech, noun: str) -> Reading:
    def words(mention: Mention) -> str:
        return quoted(said.quote(mention.start, mention.end))

    if not mentions:
        return Reading(None, NOTHING, f"No {noun} was heard.")
    live = [mention for mention in mentions if not is_refused(mention, said)]
    if not live:
        return Reading(
            None, INFERRED, f"The caller ruled out {words(mentions[-1])} and gave no other {noun}."
        )
    if _TAKEN_BACK.search(said.text[live[-1].end :].strip()[:80]):
        return Reading(None, NOTHING, f"The caller took back {words(live[-1])}.")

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
        end = _end_of_range(said, asked, live)
        if end is None:
            return Reading(None, MUDDLED, f"The caller said both {words(rival)} and {words(chosen)}.")
        chosen, confidence = end, min(end.confidence, INFERRED)
    if chosen.value is None:
        return Reading(None, MUDDLED, f"The caller said {words(chosen)}, {chosen.note}.")
    note = f", {chosen.note}" if chosen.note else ""
    if corrected:
        reason = f"The caller corrected {words(corrected)} to {words(chosen)}{note}."
        return Reading(chosen.value, min(confidence, INFERRED), reason)
    return Reading(chosen.value, confidence, f"The caller said {words(chosen)}{note}.")


def _corrects(said: Speech, earlier: Mention, later: Mention, noun: str) -> bool:
    between = said.text[earlier.end : later.start].strip()
    if len(between) > 60:
        return False
    if later.rank < earlier.rank and len(between.split()) > 4:
        return False
    if _UNTIL.search(between) and _CHANGE.search(said.before(earlier.start)):
        return True
    # "Tea, no coffee" and "tres, no dos" may rule the second out as well as put it in the first's place.
    if between == ", no" and (noun == "choice" or said.language == "es"):
        return False
    return bool(_CORRECTION.search(between)) or said.after(later.end).startswith("instead")


def _offered_with(said: Speech, mention: Mention, others: Sequence[Mention]) -> bool:
    """Whether it is half of "two or three tickets", where only the other half is tied to the question."""
    joint = said.text[mention.end : mention.end + 12].split()[:1]
    if joint and not (
        joint[0][0].isdecimal() or joint[0] in ("to", "a", "and", "y", "se") or _OR.match(joint[0])
    ):
        return False
    return any(0 < other.start - mention.end <= 7 for other in others[:50])


def _end_of_range(said: Speech, asked: Speech, live: Sequence[Mention]) -> Mention | None:
    """Of "from the 5th to the 9th", the end that was asked for."""
    if len(live) != 2:
        return None
    first, last = live
    lead = said.before(last.start)
    if _OR.search(said.text[first.end : last.start]):
        return None
    if not (_UNTIL.search(lead) or _LEAD_TO_END.search(lead) or said.after(last.end).startswith("tak")):
        return None
    if _ASKS_END.search(asked.words):
        return last
    # "From two to three" of a number is a guess, not a start.
    named_start = _FROM.search(said.before(first.start)) or _ASKS_START.search(asked.words)
    return first if isinstance(first.value, str) and named_start else None
