"""Whether words are plain enough to fill a field that wasn't asked for. Doubt fills nothing."""

from collections.abc import Sequence

from ..clauses import lead, only_mentions, tail
from ..lexicon import FORM, NUMBER, RAW, WORDS
from ..speech import Speech
from .changes import is_change
from .claims import counted_word
from .judge import is_name, support
from .sentence import Sentence
from .slots import BARE, COUNTS, EDGE, IDENTIFIERS, PLAIN_ENOUGH, WORDED, WORDING, Claim


def holds(sentence: Sentence, claim: Claim, rivals: list[Claim]) -> bool:
    """Whether a field may have words that no other has a better claim to."""
    said, slot, (start, end) = sentence.said, claim.slot, claim.span
    if slot.is_open:
        return True
    before, after = sentence.around(claim)
    if slot.stored is not None and not is_change(sentence, claim):
        return False
    if slot.kind not in ("name", "person", "text", "yes_no") and not _is_put_forward(sentence, claim):
        return False
    if slot.kind not in WORDED and slot.kind != "choice" and RAW.street.opens(after):
        return False  # "12 Friday Street".
    is_alone = sum(other.slot is slot for other in sentence.claims) == 1
    has_start = any(side == "start" and other.kind == slot.kind for other, side in sentence.sides.items())
    is_an_end = sentence.sides.get(slot) == "end" and has_start
    if is_an_end and slot.stored is None and claim.weight < WORDING and is_alone:
        return False
    is_idle = sentence.is_idle(f"{before} {after}")
    if sentence.open and sentence.open.kind == "text" and slot.kind not in ("name", *IDENTIFIERS):
        # The answer to an open question in free words tells of many things.
        clause = f"{lead(said, start)} {tail(said, end)}"
        if not (sentence.is_idle(clause) or (sentence.words.offering.search(clause) and is_idle)):
            return False
    if claim.weight < PLAIN_ENOUGH:
        return claim.weight >= -EDGE and _holds_bare(sentence, claim, rivals, is_idle)
    if slot.kind == "choice" and _is_common_word(sentence, claim):
        if WORDS.my.closes(before):
            return _is_supported(sentence, claim, 0)  # "My cat" is a cat, and "my first flight" no class.
        leads_on = any(other.mention.start == end + 1 for other in sentence.claims)
        if not (leads_on or sentence.is_idle(counted_word(said, end))):
            is_asked_for = not before or sentence.words.offering.search(lead(said, start))
            return bool(is_asked_for) and _is_supported(sentence, claim, -2.5)
    elif slot.sort == "company" and RAW.before_company.closes(before):
        return sentence.is_idle(before) or bool(FORM.i_am.search(lead(said, start)))
    elif slot.kind == "place" and claim.weight < WORDING:
        return sentence.is_idle(sentence.words.going.whole.sub("", before))
    if (slot.is_dated or slot.kind == "choice") and _stands_apart(sentence, claim):
        return _is_supported(sentence, claim, -3, otherwise=True)
    if slot.kind == "choice" and sentence.open and sentence.open.kind in ("name", "person"):
        return not FORM.title.opens(Speech(str(claim.mention.value)).words) or bool(
            FORM.title.search(said.words) or before
        )
    return True


def _holds_bare(sentence: Sentence, claim: Claim, rivals: Sequence[Claim], is_idle: bool) -> bool:
    """A value with no sign beside it is plain only if no other field could hold it."""
    said, slot, kind = sentence.said, claim.slot, sentence.open.kind if sentence.open else "yes_no"
    if claim.mention.value is None or any(rival.slot.is_open and rival.weight >= 0 for rival in rivals):
        return False
    answered = any(other.slot.is_open and other.weight >= PLAIN_ENOUGH for other in sentence.claims)
    if slot.kind == "name":
        is_free = kind in ("date", "time", *COUNTS) or (kind == "choice" and answered)
        return is_free and said.is_english and bool(is_name(str(claim.mention.value), surely=True))
    if slot.kind == "choice" and not said.quote(*claim.span).isdecimal():
        return (answered or kind not in WORDED) and _is_supported(sentence, claim, 0)
    if slot.kind not in COUNTS:
        return False
    if NUMBER.units["people"].opens(tail(said, claim.mention.end)):
        return _is_supported(sentence, claim, 0)
    if kind in (*IDENTIFIERS, "place", "text"):
        return False
    before = lead(said, claim.mention.start)
    if kind == "yes_no" or not is_idle or (before and not set(before.split()) <= FORM.idle):
        is_offered = is_idle and sentence.words.offering.search(before)
        return bool(is_offered) or _is_supported(sentence, claim, 0)
    # An hour or a day of the month is as likely, whether or not this form asks for one.
    return answered or float(claim.mention.value) > 31


def _stands_apart(sentence: Sentence, claim: Claim) -> bool:
    """Whether its clause tells of something else, asks for nothing and holds no other value."""
    said, (start, end) = sentence.said, claim.span
    before, after = lead(said, start), tail(said, end)
    first, last = start - len(before) - 1, end + len(after)
    others = [c for c in sentence.claims if first <= c.mention.start <= last and not c.overlaps(claim)]
    clause = f"{'' if before in sentence.words.before_end else before} {after}"
    is_asked_for = sentence.words.offering.search(clause) or sentence.words.changing.search(clause)
    return not (is_asked_for or sentence.is_idle(clause) or any(sentence.shapes[c] > BARE for c in others))


def _is_put_forward(sentence: Sentence, claim: Claim) -> bool:
    said = sentence.said
    before = lead(said, claim.mention.start)
    asks = any(map(sentence.words.enquiring.opens, (before, said.before(claim.mention.start))))
    if asks and not sentence.words.offering.search(before):
        return False
    return claim.slot.kind in IDENTIFIERS or not only_mentions(said, *claim.span, claim.slot.asked)


def _is_common_word(sentence: Sentence, claim: Claim) -> bool:
    """As the "small" of "a small question" is, and a day or a proper name is not."""
    heard = sentence.said.quote(*claim.span)
    return heard.islower() and " " not in heard and not claim.slot.is_dated


def _is_supported(sentence: Sentence, claim: Claim, odds: float, *, otherwise: bool = False) -> bool:
    value = str(claim.mention.value) if claim.slot.kind == "choice" else sentence.said.quote(*claim.span)
    verdict = support(sentence.said, claim.slot, value)
    return otherwise if verdict is None else verdict > odds
