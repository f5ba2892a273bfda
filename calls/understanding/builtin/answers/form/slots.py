"""A field of the form as one turn sees it, and what its wording says that it holds."""

import re
from dataclasses import dataclass
from functools import cached_property

from flows.languages.dates import MONTHS, WEEKDAYS
from flows.spec.value_types import Value

from ...clauses import last_question
from ..clauses import roles_in
from ..lexicon import FORM, NUMBER, any_of
from ..mentions import Mention
from ..sorts import sort_of
from ..speech import Speech, as_asked
from ..types import Wanted
from ..words import topics

COUNTS = ("number", "money")
IDENTIFIERS = ("email", "phone", "code")
# These have no shape of their own: only the words around them show where they begin and end.
WORDED = ("name", "person", "place", "text")
_OTHER_SIDE = {"start": "end", "end": "start"}
_DATED = re.compile(rf"\d+(?:th|[:/-]\S+)|[ap]m|{any_of(WEEKDAYS)}|{any_of(MONTHS)}")
_BY_SORT = {"day": "date", "address": "place", "company": "text", "reason": "text", "": "text"}


@dataclass(frozen=True, eq=False)
class Slot:
    key: str
    wanted: Wanted
    is_open: bool = False
    stored: Value | None = None
    # The agent has just said the stored value, so any other one corrects it.
    read_back: bool = False

    @cached_property
    def asked(self) -> Speech:
        wanted = self.wanted
        currency = " $" * (wanted.type == "money")
        return as_asked(f"{last_question(wanted.question)} . {wanted.meaning} . {wanted.name}{currency}")

    @cached_property
    def sort(self) -> str:
        return sort_of(self.wanted) if self.wanted.type == "text" else self.wanted.type

    @cached_property
    def kind(self) -> str:
        """The type, but for texts and names. A `name` is the caller's own, and a `person` someone else's."""
        if self.wanted.choices:
            return "choice"
        question = Speech(last_question(self.wanted.question)).words
        if self.sort == "name" or (self.sort == "" and FORM.asks_person.opens(question)):
            own = FORM.asks_own.search(self.asked.words) or not FORM.whose_name.search(self.asked.words)
            return "name" if own and not FORM.asks_other.search(question) else "person"
        if self.sort == "" and FORM.asks_place.search(self.asked.words):
            return "place"
        return _BY_SORT.get(self.sort, self.sort)

    @cached_property
    def topics(self) -> frozenset[str]:
        return topics(self.asked.raw)

    @cached_property
    def roles(self) -> frozenset[str]:
        """Its name and meaning go first, since a question often recalls another field."""
        wanted = self.wanted
        for text in (f"{wanted.name} . {wanted.meaning}", last_question(wanted.question)):
            words = Speech(text).words
            roles = roles_in(words)
            if roles.isdisjoint(("start", "end")):
                roles |= {side for side, cue in FORM.asks_side.items() if cue.search(words)}
            if roles:
                return roles
        return frozenset()

    @cached_property
    def is_dated(self) -> bool:
        """Whether its values are days or times, be they choices."""
        labels = [Speech(choice).text.split() for choice in self.wanted.choices[:3]]
        dated = [any(_DATED.fullmatch(word) for word in label) for label in labels]
        return all(dated) if dated else self.kind in ("date", "time")

    @cached_property
    def counts_people(self) -> bool:
        words = self.asked.words
        return bool(NUMBER.units["people"].search(words) or NUMBER.asks["people"].search(words))

    @property
    def subject(self) -> str:
        """What a sentence about it starts with."""
        return self.wanted.meaning.strip(" .") or f"The {self.wanted.name.replace('_', ' ')}"


@dataclass(eq=False)
class Claim:
    """Words that could be a field's value. From `PLAIN_ENOUGH` they fill one that wasn't asked for."""

    slot: Slot
    mention: Mention
    weight: float

    @property
    def span(self) -> tuple[int, int]:
        return self.mention.start, self.mention.end

    def overlaps(self, other: "Claim") -> bool:
        if {self.slot.kind, other.slot.kind} == {"date", "time"}:
            return False  # "Eight tonight" gives both.
        return self.mention.start < other.mention.end and other.mention.start < self.mention.end


# What each sign that words are a field's value is worth. Only their order and sums matter.
BARE = 0.0
EDGE = 0.1  # Breaks a tie, and outweighs no sign.
PLAIN_ENOUGH = 1.0  # Its type or choice shows it.
OPEN = 1.5
WORDING = 2.0  # Its name, its unit or its role stands beside it.


def sides(slots: list[Slot]) -> dict[Slot, str]:
    """Which fields start a stretch or a journey, and which end one."""
    found = {slot: side for slot in slots for side in _OTHER_SIDE if slot.roles & set(_OTHER_SIDE) == {side}}
    for slot in slots:
        alike = [
            o
            for o in slots
            if (o.kind, o.wanted.choices) == (slot.kind, slot.wanted.choices) and o is not slot
        ]
        if len(alike) != 1 or "birth" in slot.roles | alike[0].roles:
            continue
        if "arriving" in slot.roles and "leaving" in alike[0].roles:
            # A stay starts with an arrival, and a journey ends with one.
            side = "start" if slot.is_dated and slot.kind != "time" and "end" not in slot.roles else "end"
            found |= {slot: side, alike[0]: _OTHER_SIDE[side]}
        elif slot not in found and alike[0] in found:
            found[slot] = _OTHER_SIDE[found[alike[0]]]
    return found
