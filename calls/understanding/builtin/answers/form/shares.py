"""Which field each value in a sentence is for. Words that two fields claim equally go to neither."""

import math
from dataclasses import dataclass, field
from datetime import datetime

from flows.languages.stems import stem

from ..lexicon import CUES, WORDS, pattern
from ..speech import Speech
from .changes import change_weight, likeliest_change
from .doubts import holds
from .phrases import free_text_claims
from .sentence import Sentence
from .slots import EDGE, OPEN, PLAIN_ENOUGH, WORDED, Claim, Slot
from .wording import wording_weight

_CARRIES_ON = pattern(rf"(?:(?:,|{CUES.correction}|{CUES.or_}|{CUES.before_taking_back}|{WORDS.the}) ?)+")


@dataclass
class Shares:
    won: dict[Slot, list[Claim]] = field(default_factory=dict)
    # Words that aren't the open question's, though no other field may have them.
    elsewhere: list[Claim] = field(default_factory=list)
    # The open question's claims that went to another field.
    lost: list[Claim] = field(default_factory=list)


def share_out(slots: list[Slot], said: Speech, now: datetime) -> Shares:
    sentence = Sentence(slots, said, now)
    for claim in sentence.claims:
        claim.weight += wording_weight(sentence, claim)
    marked = {claim.slot for claim in sentence.claims if claim.weight >= PLAIN_ENOUGH}
    winners: list[Claim] = []
    for claim in sentence.claims:
        # A field that has a plainer value elsewhere has no use for a bare one.
        if claim.slot.is_open and (claim.weight >= PLAIN_ENOUGH or claim.slot not in marked):
            claim.weight += OPEN
        elif claim.slot.is_open:
            claim.weight -= 2 * EDGE
        elif claim.slot.stored is not None:
            claim.weight += change_weight(sentence, claim)
    shares = Shares()
    decided: set[Claim] = set()
    for first in sentence.claims:
        if first in decided:
            continue
        rivals = [claim for claim in sentence.claims if claim.overlaps(first) and claim not in decided]
        _carry_on(sentence, rivals, winners)
        best = _best(sentence, rivals)
        beaten = [claim for claim in sentence.claims if claim.overlaps(best[0])]
        decided.update(beaten)
        if len(best) == 1 and holds(sentence, best[0], beaten):
            winners += best
        elif best[0].weight < PLAIN_ENOUGH or any(claim.slot.is_open for claim in best):
            continue
        if not best[0].slot.is_open:
            if winners[-1:] == best or any(claim.slot.is_open for claim in beaten):
                shares.elsewhere.append(best[0])
            shares.lost += [claim for claim in beaten if claim.slot.is_open]
    for claim in [*winners, *_free_texts(sentence, winners, shares)]:
        shares.won.setdefault(claim.slot, []).append(claim)
    return shares


def _free_texts(sentence: Sentence, winners: list[Claim], shares: Shares) -> list[Claim]:
    """They have no shape, so they come last and take what is left."""
    if sentence.open and sentence.open.kind == "text":
        return []
    filled = {claim.slot for claim in winners}
    wanting = [s for s in sentence.slots if s.kind == "text" and s.stored is None and s not in filled]
    claims = [claim for slot in wanting[:3] for claim in free_text_claims(slot, sentence.said, winners)]
    if sentence.open and sentence.open not in filled and sentence.open.kind in WORDED and not winners:
        return []
    kept = [
        c for c in claims if not any(o.overlaps(c) and o.weight > c.weight - 1 for o in claims if o is not c)
    ]
    shares.elsewhere += kept
    return kept


def _carry_on(sentence: Sentence, rivals: list[Claim], winners: list[Claim]) -> None:
    """The "eight" of "at seven, no, eight" is for the same field as the seven."""
    for claim in rivals if winners else ():
        last = winners[-1]
        between = sentence.said.text[last.mention.end : claim.mention.start].strip()
        unit, _, rest = between.partition(" ")
        between = rest if stem(unit) in last.slot.topics else between  # "Three days, no, four".
        is_next = between != "," and len(between) < 60 and _CARRIES_ON.fullmatch(between)
        if claim.slot is last.slot and is_next and all(sentence.shapes[c] <= PLAIN_ENOUGH for c in rivals):
            claim.weight = max(last.weight, *(rival.weight for rival in rivals)) + EDGE


def _best(sentence: Sentence, rivals: list[Claim]) -> list[Claim]:
    top = max(claim.weight for claim in rivals)
    best = [claim for claim in rivals if math.isclose(claim.weight, top, abs_tol=0.01)]
    longest = max(claim.mention.end - claim.mention.start for claim in best)
    best = [claim for claim in best if claim.mention.end - claim.mention.start == longest]
    if {claim.slot.kind for claim in best} == {"choice", "person"}:
        best = [claim for claim in best if claim.slot.kind == "choice"]
    if len(best) > 1 and all(claim.slot.stored is not None for claim in best):
        return likeliest_change(sentence, best)
    if len(best) == 2 and {sentence.sides.get(claim.slot) for claim in best} == {"start", "end"}:
        return _in_order(sentence, best)
    return best


def _in_order(sentence: Sentence, pair: list[Claim]) -> list[Claim]:
    """Two days with nothing to mark them start and end a stay in the order said. One alone starts it."""
    own = [claim for claim in sentence.claims if claim.slot is pair[0].slot]
    if not pair[0].slot.is_dated or len(own) > 2:
        return pair
    side = "start" if own[0] is pair[0] else "end"
    return [claim for claim in pair if sentence.sides[claim.slot] == side]
