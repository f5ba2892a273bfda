"""Whether a value replaces an earlier answer, and which. A change needs words that mean one."""

import math

from flows.languages.text import FULL_STOPS

from ..clauses import tail
from ..lexicon import WORDS, YES_NO
from ..mentions import is_refused
from ..speech import Speech
from ..times import both_ways
from .sentence import Sentence
from .slots import BARE, EDGE, OPEN, PLAIN_ENOUGH, Claim, Slot


def is_change(sentence: Sentence, claim: Claim) -> bool:
    said, words, (start, end) = sentence.said, sentence.words, claim.span
    before = _sentence_before(sentence, start)
    if claim.slot.read_back:
        return True
    if words.changing.search(before) or words.changing_after.search(tail(said, end)):
        return not YES_NO.no_change.search(before)
    if _refuses_stored(sentence, claim.slot):
        return True
    # To a yes-or-no question, a "no" is the answer.
    mended = [
        m for m in words.mending.whole.finditer(before) if not (_wants_verdict(sentence) and m[0] in WORDS.no)
    ]
    return bool(mended) and sentence.is_idle(before[mended[-1].end() :]) and sentence.is_idle(tail(said, end))


def change_weight(sentence: Sentence, claim: Claim) -> float:
    if not is_change(sentence, claim):
        return -EDGE
    start = claim.mention.start
    around = f"{_sentence_before(sentence, start)} {sentence.said.text[start:][:40]}"
    has_own = any(c.slot.is_open and c.mention.end < claim.mention.start for c in sentence.claims)
    if _refuses_stored(sentence, claim.slot):
        return OPEN + 2 * EDGE
    if sentence.words.replacing.search(around) and not has_own:
        return OPEN + EDGE
    return PLAIN_ENOUGH if claim.weight == BARE else EDGE


def likeliest_change(sentence: Sentence, claims: list[Claim]) -> list[Claim]:
    """ "Make it five" is for the answer that is nearest to five, or else for the one just given."""
    gaps = sorted((_gap(claim, sentence.said), place) for place, claim in enumerate(claims))
    (least, nearest), (second, _) = gaps[:2]
    answered = [slot for slot in sentence.slots if slot.stored is not None]
    latest = [claim for claim in claims if claim.slot is answered[-1] and not claim.slot.read_back]
    if second - least > 1 or least == 0:
        return [claims[nearest]]
    if len({claim.slot.kind for claim in claims}) == len(claims) and second > least:
        return [claims[nearest]] if latest in ([], [claims[nearest]]) else claims
    return latest or claims


def _sentence_before(sentence: Sentence, place: int) -> str:
    said = sentence.said
    stops = (
        at
        for token, at in zip(said.tokens, said.starts, strict=True)
        if at < place and token.text in ",?" and said.raw[token.start] in FULL_STOPS
    )
    # A sentence of a few words, such as "Sorry, I meant to say.", leads into the next.
    start, previous = [0, 0, *stops][-2:][::-1]
    return said.text[previous if len(said.text[previous:start].split()) <= 4 else start : place].strip()


def _refuses_stored(sentence: Sentence, slot: Slot) -> bool:
    old = (claim for claim in sentence.claims if claim.slot is slot and claim.mention.value == slot.stored)
    return any(is_refused(claim.mention, sentence.said) for claim in old)


def _wants_verdict(sentence: Sentence) -> bool:
    return not sentence.open or sentence.open.kind == "yes_no"


def _gap(claim: Claim, said: Speech) -> float:
    """How many times over the new value is from the stored one, as a logarithm. Hours count to twelve."""
    heard, stored = claim.mention.value, claim.slot.stored
    if claim.slot.kind == "time":
        heard = min(both_ways(said, claim.mention), default=None)
        heard, stored = (
            int(time[:2]) % 12 or 12 if isinstance(time, str) and time[:2].isdecimal() else None
            for time in (heard, stored)
        )
    if isinstance(heard, int | float) and isinstance(stored, int | float):
        return abs(math.log((abs(heard) or 0.5) / (abs(stored) or 0.5)))
    return 0 if heard == stored else math.inf
