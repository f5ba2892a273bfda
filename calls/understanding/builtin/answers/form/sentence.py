"""One thing said, with every field's claims on its words."""

from datetime import datetime

from flows.languages.stems import stem

from ..clauses import lead, tail
from ..lexicon import FORM, NO_CONTENT, YES_NO, form_words
from ..speech import Speech
from .claims import claims_of
from .slots import BARE, Claim, Slot, sides

_IDLE = NO_CONTENT | FORM.idle | YES_NO.glue


class Sentence:
    def __init__(self, slots: list[Slot], said: Speech, now: datetime) -> None:
        self.slots, self.said, self.words = slots, said, form_words(said.languages)
        self.sides = sides(slots)
        self.open = next((slot for slot in slots if slot.is_open), None)
        self.topics = frozenset().union(*(slot.topics for slot in slots))
        self.roles = frozenset().union(*(slot.roles for slot in slots))
        claims = [claim for slot in slots for claim in claims_of(slot, said, now)]
        self.claims = sorted(claims, key=lambda claim: claim.span)
        # What each claim weighs by its shape alone, before the words around it are read.
        self.shapes = {claim: claim.weight for claim in self.claims}

    def around(self, claim: Claim) -> tuple[str, str]:
        """The words before and after it that are no other value's."""
        said, (start, end) = self.said, claim.span
        values = [other for other in self.claims if self.shapes[other] >= BARE and not other.overlaps(claim)]
        before, after = lead(said, start), tail(said, end)
        last = max((other.mention.end for other in values if other.mention.end < start), default=-1)
        if start - last - 2 < len(before):
            before = said.text[last + 1 : start].strip()
        if any(end < other.mention.start <= end + len(after) for other in values):
            after = ""
        return " ".join(before.split()[-6:]), " ".join(after.split()[:4])

    def is_idle(self, text: str) -> bool:
        """Whether these words say nothing but what the form is about."""
        text = self.words.changing.whole.sub("", self.words.offering.whole.sub("", text))
        return all(w in _IDLE or stem(w) in self.topics or not w[0].isalpha() for w in text.split())
