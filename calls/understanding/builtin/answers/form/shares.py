"""Which field each value in a sentence is for. Words that two fields claim equally go to neither."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from flows.languages.text import FULL_STOPS

from ..clauses import lead, only_mentions, roles_in, tail
from ..lexicon import CUES, FORM, NO_CONTENT, RAW, READ_BACK, WORDS, YES_NO, form_words, pattern
from ..mentions import is_refused
from ..speech import Speech
from ..times import both_ways
from ..words import stem
from .claims import claims_of, counted_word
from .judge import is_name, support
from .phrases import free_text_claims
from .slots import BARE, COUNTS, IDENTIFIERS, OPEN, PLAIN_ENOUGH, WORDED, WORDING, Claim, Slot, sides

_CARRIES_ON = pattern(rf"(?:(?:,|{CUES.correction}|{CUES.or_}|{CUES.before_taking_back}|{WORDS.the}) ?)+")
_ARTICLES = pattern(f"(?: ?{CUES.before_end})+$")
_IDLE = NO_CONTENT | FORM.idle | YES_NO.glue
# Breaks a tie, and outweighs no sign.
_EDGE = 0.1


@dataclass
class Shares:
    won: dict[Slot, list[Claim]] = field(default_factory=dict)
    # Words that aren't the open question's, though no other field may have them.
    elsewhere: list[Claim] = field(default_factory=list)
    # The open question's claims that went to another field.
    lost: list[Claim] = field(default_factory=list)


def share_out(slots: list[Slot], said: Speech, now: datetime) -> Shares:
    return _Sentence(slots, said, now).shares()


class _Sentence:
    def __init__(self, slots: list[Slot], said: Speech, now: datetime) -> None:
        self.slots, self.said, self.words = slots, said, form_words(said.languages)
        self.sides = sides(slots)
        self.open = next((slot for slot in slots if slot.is_open), None)
        self.topics = frozenset().union(*(slot.topics for slot in slots))
        self.roles = frozenset().union(*(slot.roles for slot in slots))
        claims = [claim for slot in slots for claim in claims_of(slot, said, now)]
        self.claims = sorted(claims, key=lambda claim: claim.span)
        self.shapes = {claim: claim.weight for claim in self.claims}

    def shares(self) -> Shares:
        for claim in self.claims:
            claim.weight += self._wording(claim)
        marked = {claim.slot for claim in self.claims if claim.weight >= PLAIN_ENOUGH}
        winners: list[Claim] = []
        for claim in self.claims:
            # A field that has a plainer value elsewhere has no use for a bare one.
            if claim.slot.is_open and (claim.weight >= PLAIN_ENOUGH or claim.slot not in marked):
                claim.weight += OPEN
            elif claim.slot.stored is not None:
                claim.weight += self._as_change(claim)
        shares = Shares()
        decided: set[Claim] = set()
        for first in self.claims:
            if first in decided:
                continue
            rivals = [claim for claim in self.claims if claim.overlaps(first) and claim not in decided]
            self._carry_on(rivals, winners)
            best = self._best(rivals)
            beaten = [claim for claim in self.claims if claim.overlaps(best[0])]
            decided.update(beaten)
            if len(best) == 1 and self._holds(best[0], beaten):
                winners += best
            elif best[0].weight < PLAIN_ENOUGH or any(claim.slot.is_open for claim in best):
                continue
            if not best[0].slot.is_open:
                if winners[-1:] == best or any(claim.slot.is_open for claim in beaten):
                    shares.elsewhere.append(best[0])
                shares.lost += [claim for claim in beaten if claim.slot.is_open]
        for claim in [*winners, *self._free_texts(winners, shares)]:
            shares.won.setdefault(claim.slot, []).append(claim)
        return shares

    def _free_texts(self, winners: list[Claim], shares: Shares) -> list[Claim]:
        """They have no shape, so they come last and take what is left."""
        if self.open and self.open.kind == "text":
            return []
        filled = {claim.slot for claim in winners}
        wanting = [s for s in self.slots if s.kind == "text" and s.stored is None and s not in filled]
        claims = [claim for slot in wanting[:3] for claim in free_text_claims(slot, self.said, winners)]
        if self.open and self.open not in filled and self.open.kind in WORDED and not winners:
            return []
        kept = [
            c
            for c in claims
            if not any(o.overlaps(c) and o.weight > c.weight - 1 for o in claims if o is not c)
        ]
        shares.elsewhere += kept
        return kept

    def _around(self, claim: Claim) -> tuple[str, str]:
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

    def _wording(self, claim: Claim) -> float:
        slot = claim.slot
        rivals = [other.slot for other in self.claims if other.overlaps(claim) and other.slot is not slot]
        before, after = self._around(claim)
        own = slot.topics.difference(*(rival.topics for rival in rivals))
        weight = 0.0
        if slot.kind in COUNTS and counted_word(self.said, claim.mention.end) and claim.weight < WORDING:
            counted = [c.slot for c in self.claims if c.mention.start == claim.mention.end + 1]
            is_order = any(other.kind == "choice" and not other.is_dated for other in counted)
            return PLAIN_ENOUGH if is_order and not slot.counts_people else -PLAIN_ENOUGH  # "Two large".
        # Only a word that tells it from its rivals, or stands close to a bare value, names the field.
        near = f"{before} {after}".split() if rivals else before.split()[-3:]
        if slot.kind == "time" and claim.weight == BARE:
            weight += WORDING * bool(READ_BACK.called["time"].search(before))
        elif not own.isdisjoint(map(stem, near)):
            weight += WORDING
        roles = roles_in(before) or roles_in(after)
        if roles & slot.roles.difference(*(rival.roles for rival in rivals)):
            weight += WORDING + _EDGE
        side = self._side(claim, before, roles)
        if side and side == self.sides.get(slot):
            weight += WORDING
        elif (
            side and slot.kind != "name" and (slot in self.sides or (side == "end" and slot.kind != "place"))
        ):
            weight -= WORDING
        return weight

    def _side(self, claim: Claim, before: str, roles: frozenset[str]) -> str:
        """Whether the words make it the start or the end of a stretch or a journey."""
        words, kind = self.words, claim.slot.kind
        if kind not in ("date", "time", "place", "choice"):
            return ""
        before, after = _ARTICLES.sub("", before).strip() or before, tail(self.said, claim.mention.end)
        alike = [other for other in self.claims if other.slot is claim.slot and other is not claim]
        follows = any(0 < claim.mention.start - other.mention.end <= 12 for other in alike)
        leads = any(0 < other.mention.start - claim.mention.end <= 12 for other in alike)
        is_moved = CUES.change.search(self.said.before(claim.mention.start))
        is_place = not claim.slot.is_dated
        paired = claim.slot in self.sides
        if is_moved:
            return ""
        if words.before_end.closes(before) or words.after_end.opens(after):
            return "end"
        if words.towards.closes(before) and (
            follows or (paired and (is_place or words.going.search(before)))
        ):
            return "end"
        if follows and FORM.between.search(self.said.before(claim.mention.start)):
            return "end"
        if (
            words.before_start.closes(before)
            or words.between.closes(before)
            or words.after_start.opens(after)
        ):
            return "start"
        if leads and (words.towards.opens(after) or words.before_end.opens(after)):
            return "start"
        if paired and len(named := roles & {"start", "end"}) == 1:
            return min(named)
        if paired and len(named := roles & {"arriving", "leaving"} - self.roles) == 1:
            # A stay starts with an arrival, and a journey with a departure.
            is_journey = is_place or "arriving" not in roles_in(self.said.text)
            return "start" if (named == {"leaving"}) == is_journey else "end"
        return "start" if is_place and words.being_at.closes(lead(self.said, claim.mention.start)) else ""

    def _sentence_before(self, place: int) -> str:
        said = self.said
        stops = (
            at
            for token, at in zip(said.tokens, said.starts, strict=True)
            if at < place and token.text in ",?" and said.raw[token.start] in FULL_STOPS
        )
        # A sentence of a few words, such as "Sorry, I meant to say.", leads into the next.
        start, previous = [0, 0, *stops][-2:][::-1]
        return said.text[previous if len(said.text[previous:start].split()) <= 4 else start : place].strip()

    def _is_change(self, claim: Claim) -> bool:
        said, words, (start, end) = self.said, self.words, claim.span
        before = self._sentence_before(start)
        if claim.slot.read_back:
            return True
        if words.changing.search(before) or words.changing_after.search(tail(said, end)):
            return not YES_NO.no_change.search(before)
        old = [c for c in self.claims if c.slot is claim.slot and c.mention.value == claim.slot.stored]
        if any(is_refused(other.mention, said) for other in old):
            return True
        # To a yes-or-no question, a "no" is the answer.
        mended = [
            m
            for m in words.mending.whole.finditer(before)
            if not (self._wants_verdict() and m[0] in WORDS.no)
        ]
        return bool(mended) and self._is_idle(before[mended[-1].end() :]) and self._is_idle(tail(said, end))

    def _wants_verdict(self) -> bool:
        return not self.open or self.open.kind == "yes_no"

    def _as_change(self, claim: Claim) -> float:
        if not self._is_change(claim):
            return -_EDGE
        sentence = (
            f"{self._sentence_before(claim.mention.start)} {self.said.text[claim.mention.start :][:40]}"
        )
        has_own = any(c.slot.is_open and c.mention.end < claim.mention.start for c in self.claims)
        if self.words.replacing.search(sentence) and not has_own:
            return OPEN + _EDGE
        return PLAIN_ENOUGH if claim.weight == BARE else _EDGE

    def _carry_on(self, rivals: list[Claim], winners: list[Claim]) -> None:
        """The "eight" of "at seven, no, eight" is for the same field as the seven."""
        for claim in rivals if winners else ():
            last = winners[-1]
            between = self.said.text[last.mention.end : claim.mention.start].strip()
            is_next = between != "," and _CARRIES_ON.fullmatch(between)
            if claim.slot is last.slot and is_next and all(self.shapes[c] <= PLAIN_ENOUGH for c in rivals):
                claim.weight = max(last.weight, *(rival.weight for rival in rivals)) + _EDGE

    def _best(self, rivals: list[Claim]) -> list[Claim]:
        top = max(claim.weight for claim in rivals)
        best = [claim for claim in rivals if math.isclose(claim.weight, top, abs_tol=0.01)]
        longest = max(claim.mention.end - claim.mention.start for claim in best)
        best = [claim for claim in best if claim.mention.end - claim.mention.start == longest]
        if len(best) > 1 and all(claim.slot.stored is not None for claim in best):
            return self._likeliest_change(best)
        if len(best) == 2 and {self.sides.get(claim.slot) for claim in best} == {"start", "end"}:
            return self._in_order(best)
        return best

    def _in_order(self, pair: list[Claim]) -> list[Claim]:
        """Two days with nothing to mark them start and end a stay in the order said. One alone starts it."""
        own = [claim for claim in self.claims if claim.slot is pair[0].slot]
        if not pair[0].slot.is_dated or len(own) > 2:
            return pair
        side = "start" if own[0] is pair[0] else "end"
        return [claim for claim in pair if self.sides[claim.slot] == side]

    def _likeliest_change(self, claims: list[Claim]) -> list[Claim]:
        """ "Make it five" is for the answer that is nearest to five, or else for the one just given."""
        gaps = sorted((_gap(claim, self.said), place) for place, claim in enumerate(claims))
        (least, nearest), (second, _) = gaps[:2]
        answered = [slot for slot in self.slots if slot.stored is not None]
        latest = [claim for claim in claims if claim.slot is answered[-1] and not claim.slot.read_back]
        if second - least > 1 or least == 0:
            return [claims[nearest]]
        if len({claim.slot.kind for claim in claims}) == len(claims) and second > least:
            return [claims[nearest]] if latest in ([], [claims[nearest]]) else claims
        return latest or claims

    def _is_idle(self, text: str) -> bool:
        """Whether these words say nothing but what the form is about."""
        text = self.words.changing.whole.sub("", self.words.offering.whole.sub("", text))
        return all(w in _IDLE or stem(w) in self.topics or not w[0].isalpha() for w in text.split())

    def _holds(self, claim: Claim, rivals: list[Claim]) -> bool:
        """Whether a field may have words that no other has a better claim to."""
        said, slot, (start, end) = self.said, claim.slot, claim.span
        if slot.is_open:
            return True
        before, after = self._around(claim)
        if slot.stored is not None and not self._is_change(claim):
            return False
        if slot.kind not in ("name", "person", "text", "yes_no") and not self._is_put_forward(claim):
            return False
        if slot.kind not in WORDED and slot.kind != "choice" and RAW.street.opens(after):
            return False  # "12 Friday Street".
        is_idle = self._is_idle(f"{before} {after}")
        if self.open and self.open.kind == "text" and slot.kind not in ("name", *IDENTIFIERS):
            # The answer to an open question in free words tells of many things.
            clause = f"{lead(said, start)} {tail(said, end)}"
            if not (self._is_idle(clause) or (self.words.offering.search(clause) and is_idle)):
                return False
        if claim.weight < PLAIN_ENOUGH:
            return claim.weight >= -_EDGE and self._holds_bare(claim, rivals, is_idle)
        if slot.kind == "choice" and self._is_common_word(claim):
            if WORDS.my.closes(before):
                return False  # "My first flight".
            leads_on = any(other.mention.start == end + 1 for other in self.claims)
            if not (leads_on or self._is_idle(counted_word(said, end))):
                is_asked_for = not before or self.words.offering.search(lead(said, start))
                return bool(is_asked_for) and self._is_supported(claim, -2.5)
        elif slot.kind == "place" and claim.weight < WORDING:
            is_idle = self._is_idle(self.words.going.whole.sub("", before))
            return is_idle
        if (slot.is_dated or slot.kind == "choice") and self._stands_apart(claim):
            return self._is_supported(claim, -3, otherwise=True)
        if slot.kind == "choice" and self.open and self.open.kind in ("name", "person"):
            return not FORM.title.opens(Speech(str(claim.mention.value)).words) or bool(
                FORM.title.search(said.words) or before
            )
        return True

    def _stands_apart(self, claim: Claim) -> bool:
        """Whether its clause tells of something else, asks for nothing and holds no other value."""
        said, (start, end) = self.said, claim.span
        before, after = lead(said, start), tail(said, end)
        first, last = start - len(before) - 1, end + len(after)
        others = [c for c in self.claims if first <= c.mention.start <= last and not c.overlaps(claim)]
        clause = f"{before} {after}"
        is_asked_for = self.words.offering.search(clause) or self.words.changing.search(clause)
        return not (is_asked_for or self._is_idle(clause) or any(self.shapes[c] > BARE for c in others))

    def _is_put_forward(self, claim: Claim) -> bool:
        said = self.said
        before = lead(said, claim.mention.start)
        asks = any(map(self.words.enquiring.opens, (before, said.before(claim.mention.start))))
        if asks and not self.words.offering.search(before):
            return False
        return claim.slot.kind in IDENTIFIERS or not only_mentions(said, *claim.span, claim.slot.asked)

    def _is_common_word(self, claim: Claim) -> bool:
        """As the "small" of "a small question" is, and a day or a proper name is not."""
        heard = self.said.quote(*claim.span)
        return heard.islower() and " " not in heard and not claim.slot.is_dated

    def _is_supported(self, claim: Claim, odds: float, *, otherwise: bool = False) -> bool:
        value = str(claim.mention.value) if claim.slot.kind == "choice" else self.said.quote(*claim.span)
        verdict = support(self.said, claim.slot, value)
        return otherwise if verdict is None else verdict > odds

    def _holds_bare(self, claim: Claim, rivals: Sequence[Claim], is_idle: bool) -> bool:
        """A value with no sign beside it is plain only if no other field could hold it."""
        said, slot, kind = self.said, claim.slot, self.open.kind if self.open else "yes_no"
        if claim.mention.value is None or any(rival.slot.is_open for rival in rivals):
            return False
        answered = any(other.slot.is_open and other.weight >= PLAIN_ENOUGH for other in self.claims)
        if slot.kind == "name":
            is_free = kind in ("date", "time", *COUNTS) or (kind == "choice" and answered)
            return is_free and said.is_english and bool(is_name(str(claim.mention.value), surely=True))
        if slot.kind == "choice" and not said.quote(*claim.span).isdecimal():
            return (answered or kind not in WORDED) and self._is_supported(claim, 0)
        if slot.kind not in COUNTS or kind in (*IDENTIFIERS, "place", "text"):
            return False
        before = lead(said, claim.mention.start)
        if kind == "yes_no" or not is_idle or (before and not set(before.split()) <= FORM.idle):
            is_offered = is_idle and self.words.offering.search(before)
            return bool(is_offered) or self._is_supported(claim, 0)
        # An hour or a day of the month is as likely, whether or not this form asks for one.
        return answered or float(claim.mention.value) > 31


def _gap(claim: Claim, said: Speech) -> float:
    """How many times over the new value is from the stored one, as a logarithm. Hours count to twelve."""
    heard, stored = claim.mention.value, claim.slot.stored
    if claim.slot.kind == "time":
        heard = min(both_ways(said, claim.mention), default=None)
        heard, stored = (int(str(time)[:2]) % 12 or 12 if time else None for time in (heard, stored))
    if isinstance(heard, int | float) and isinstance(stored, int | float):
        return abs(math.log((abs(heard) or 0.5) / (abs(stored) or 0.5)))
    return 0 if heard == stored else math.inf
