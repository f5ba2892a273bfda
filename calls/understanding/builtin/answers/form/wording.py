"""How far the words around a value name a field: by its subject, its role, or its end of a stretch."""

from flows.languages.stems import stem

from ..clauses import lead, roles_in, tail
from ..lexicon import CUES, FORM, pattern
from ..sorts import calls_it
from .claims import counted_word
from .sentence import Sentence
from .slots import BARE, COUNTS, EDGE, PLAIN_ENOUGH, WORDING, Claim

_ARTICLES = pattern(f"(?: ?{CUES.before_end})+$")


def wording_weight(sentence: Sentence, claim: Claim) -> float:
    slot = claim.slot
    rivals = [other.slot for other in sentence.claims if other.overlaps(claim) and other.slot is not slot]
    before, after = sentence.around(claim)
    own = slot.topics.difference(*(rival.topics for rival in rivals))
    weight = 0.0
    if slot.kind in COUNTS and counted_word(sentence.said, claim.mention.end) and claim.weight < WORDING:
        counted = [c.slot for c in sentence.claims if c.mention.start == claim.mention.end + 1]
        is_order = any(other.kind == "choice" and not other.is_dated for other in counted)
        return PLAIN_ENOUGH if is_order and not slot.counts_people else -PLAIN_ENOUGH  # "Two large".
    # Only a word that tells it from its rivals, or stands close to a bare value, names the field.
    near = f"{before} {after}".split() if rivals else before.split()[-3:]
    if slot.kind == "time" and claim.weight == BARE:
        weight += WORDING * calls_it("time", before)
    elif not own.isdisjoint(map(stem, near)):
        weight += WORDING
    roles = roles_in(before) or roles_in(after)
    if roles & slot.roles.difference(*(rival.roles for rival in rivals)):
        weight += WORDING + EDGE
    side = _side(sentence, claim, before, roles)
    if side and side == sentence.sides.get(slot):
        weight += WORDING
    elif (
        side and slot.kind != "name" and (slot in sentence.sides or (side == "end" and slot.kind != "place"))
    ):
        weight -= WORDING
    return weight


def _side(sentence: Sentence, claim: Claim, before: str, roles: frozenset[str]) -> str:
    """Whether the words make it the start or the end of a stretch or a journey."""
    words, kind = sentence.words, claim.slot.kind
    if kind not in ("date", "time", "place", "choice"):
        return ""
    before, after = _ARTICLES.sub("", before).strip() or before, tail(sentence.said, claim.mention.end)
    alike = [other for other in sentence.claims if other.slot is claim.slot and other is not claim]
    follows = any(0 < claim.mention.start - other.mention.end <= 12 for other in alike)
    leads = any(0 < other.mention.start - claim.mention.end <= 12 for other in alike)
    is_moved = claim.slot.stored is not None and CUES.change.search(sentence.said.before(claim.mention.start))
    is_place = not claim.slot.is_dated
    paired = claim.slot in sentence.sides
    if is_moved:
        return ""
    if words.before_end.closes(before) or words.after_end.opens(after):
        return "end"
    if words.towards.closes(before) and (follows or (paired and (is_place or words.going.search(before)))):
        return "end"
    if follows and FORM.between.search(sentence.said.before(claim.mention.start)):
        return "end"
    if words.before_start.closes(before) or words.between.closes(before) or words.after_start.opens(after):
        return "start"
    if leads and (words.towards.opens(after) or words.before_end.opens(after)):
        return "start"
    if paired and len(named := roles & {"start", "end"}) == 1:
        return min(named)
    if paired and len(named := roles & {"arriving", "leaving"} - sentence.roles) == 1:
        # A stay starts with an arrival, and a journey with a departure.
        is_journey = is_place or "arriving" not in roles_in(sentence.said.text)
        return "start" if (named == {"leaving"}) == is_journey else "end"
    return "start" if is_place and words.being_at.closes(lead(sentence.said, claim.mention.start)) else ""
