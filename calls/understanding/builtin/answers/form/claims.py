"""The words that could be a field's value, by their shape alone."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from functools import partial

from flows.languages.stems import stem

from ..births import find_births
from ..choices import find_choices
from ..clauses import lead, tail
from ..lexicon import FORM, NO_CONTENT, NUMBER, TEXT, TIME, WORDS, YES_NO, form_words
from ..mentions import GUESSED, Mention
from ..money import find_money
from ..non_answers import is_question
from ..speech import Speech
from ..values import find_values
from ..verdicts import find_verdicts
from ..words import topics
from .names import name_claims
from .phrases import identifier_claims, place_claims, stated_claims
from .slots import BARE, COUNTS, IDENTIFIERS, PLAIN_ENOUGH, WORDING, Claim, Slot

_MOST = 20
_HOUR = re.compile(r"(?:1[012]|\d)(?:[ .][0-5]\d|[¼½¾])?")


def claims_of(slot: Slot, said: Speech, now: datetime) -> list[Claim]:
    if slot.kind in COUNTS:
        found = _counts(slot, said, now)
    elif slot.kind in IDENTIFIERS:
        found = identifier_claims(slot, said)
    elif slot.kind in ("name", "person"):
        found = name_claims(slot, said)
    elif slot.kind == "place":
        found = place_claims(slot, said)
    elif slot.kind == "text":
        found = stated_claims(slot, said)
    elif slot.kind not in _SHAPED or (slot.kind == "yes_no" and slot.is_open):
        return []  # Its own reader has it, when it is asked for.
    else:
        found = _SHAPED[slot.kind](slot, said, now)
    return list(found)[:_MOST]


def _dates(slot: Slot, said: Speech, now: datetime) -> Iterator[Claim]:
    long_ago = f"{now.year - 1}"
    find = find_births if "birth" in slot.roles else partial(find_values, "date")
    for mention in find(said, slot.asked, now):
        is_old = bool(mention.value) and str(mention.value) < long_ago
        if "birth" in slot.roles:
            yield Claim(slot, mention, WORDING if is_old else BARE)
        else:
            yield Claim(slot, mention, BARE if is_old else PLAIN_ENOUGH)


def _times(slot: Slot, said: Speech, now: datetime) -> Iterator[Claim]:
    for mention in find_values("time", said, slot.asked, now):
        if mention.rank:
            yield Claim(slot, mention, PLAIN_ENOUGH)
        elif slot.is_open or _HOUR.fullmatch(said.text[mention.start : mention.end]):
            yield Claim(slot, mention, BARE)


def counted_word(said: Speech, end: int) -> str:
    """The word after a number, if it could be what the number counts."""
    after = tail(said, end)
    word = after.partition(" ")[0]
    is_talk = word in NO_CONTENT | FORM.idle or TIME.not_counted.opens(after) or FORM.after_count.opens(after)
    is_talk = is_talk or TIME.remark.opens(after) or FORM.towards.opens(after)
    return "" if is_talk or not word.isalpha() or FORM.offering.opens(after) else word


def _counts(slot: Slot, said: Speech, now: datetime) -> Iterator[Claim]:
    words = form_words(said.languages)
    ages = [age for age in (NUMBER.adults, NUMBER.children) if age.search(slot.asked.words)]
    find = find_money if slot.kind == "money" else partial(find_values, "number")
    for mention in find(said, slot.asked, now):
        before, after = lead(said, mention.start), tail(said, mention.end)
        has_unit = before.endswith("$") or any(unit.opens(after) for unit in NUMBER.units.values())
        is_money = before.endswith("$") or NUMBER.units["money"].opens(after)
        if slot.kind == "money" and has_unit and not is_money:
            weight = -WORDING
        elif mention.rank == 2 or any(age.opens(after) for age in ages):
            weight = 2 * WORDING
        elif slot.counts_people and (
            NUMBER.children.opens(after) or (NUMBER.adults.opens(after) if ages else False)
        ):
            weight = -WORDING
        elif ages and not NUMBER.adults.search(slot.asked.words):
            weight = BARE  # "Four people" says nothing of how many are children.
        elif mention.rank == 1:
            weight = (
                WORDING if has_unit or NUMBER.party_of.closes(before) or "makes" in mention.note else BARE
            )
            weight += PLAIN_ENOUGH if weight else 0
        elif mention.rank == -2 and mention.value == 0:  # "No car".
            weight = PLAIN_ENOUGH
        elif mention.rank < 0:
            is_party = slot.counts_people and mention.note and mention.rank == -1
            text = said.text[mention.start : mention.end]
            weight = (
                PLAIN_ENOUGH if is_party and not any(text in m for m in NUMBER.means.values()) else -WORDING
            )
        elif has_unit and not NUMBER.units["people"].opens(after):
            weight = -PLAIN_ENOUGH
        elif slot.counts_people and not counted_word(said, mention.end):
            marked = words.before_count.closes(before) or words.after_count.opens(after)
            weight = PLAIN_ENOUGH if marked else BARE
        else:
            weight = BARE
        if weight > -WORDING or slot.is_open:
            yield Claim(slot, mention, weight)


def _choices(slot: Slot, said: Speech, now: datetime) -> Iterator[Claim]:
    choices = slot.wanted.choices
    days = find_values("date", said, slot.asked, now) if slot.is_dated else []

    def is_a_day(mention: Mention) -> bool:
        return any(day.start <= mention.start < day.end for day in days)

    for mention in _as_one(find_choices(choices, said, now)):
        name, heard = Speech(str(mention.value or "")), said.text[mention.start : mention.end]
        if heard.isdecimal() and slot.is_dated and TIME.clock_before.closes(lead(said, mention.start)):
            weight = PLAIN_ENOUGH
        elif mention.value is None:
            weight = PLAIN_ENOUGH if mention.rank == 2 and not heard.isdecimal() else -WORDING
        elif heard.isdecimal() or name.words in NO_CONTENT or find_verdicts(name):
            weight = BARE if heard.isdecimal() else -WORDING
        elif re.fullmatch(r"\d+th", heard) and slot.is_dated and not is_a_day(mention):
            weight = -WORDING  # "First I need the price".
        elif mention.rank < 2 and stem(heard) == stem(name.text) and len(heard) < len(name.text) - 1:
            weight = -WORDING  # To "check" a balance is not "checking".
        elif WORDS.bare_no.closes(lead(said, mention.start)) and not slot.read_back:
            weight = -WORDING
        elif mention.rank == 2 or _is_most_of(name, heard, slot):
            # A name outranks a date or a number within it.
            weight = PLAIN_ENOUGH + (0.2 if mention.note == "" and " " in heard else 0)
        else:
            weight = BARE
        if weight > -WORDING or slot.is_open:
            yield Claim(slot, mention, weight)


def _as_one(mentions: list[Mention]) -> list[Mention]:
    """The words of one choice's name that stand side by side."""
    joined: list[Mention] = []
    for mention in mentions:
        if joined and mention.value == joined[-1].value and mention.start == joined[-1].end + 1:
            joined[-1] = replace(joined[-1], end=mention.end, rank=max(mention.rank, joined[-1].rank))
        else:
            joined.append(mention)
    return joined


def _is_most_of(name: Speech, heard: str, slot: Slot) -> bool:
    """Whether what was said lacks at most the name's last word, which is often its kind: "Inn", "Road"."""
    own = [stem(t.text) for t in name.tokens if t.text not in NO_CONTENT and t.text not in FORM.title]
    said = set(map(stem, heard.split()))
    return said >= set(own[:-1] if name.raw[:1].isupper() and len(own) > 1 else own) - slot.topics or (
        said.isdisjoint(own) and len(heard) > 5  # It was misspelt.
    )


def _volunteered(slot: Slot, said: Speech, now: datetime) -> Iterator[Claim]:
    """ "I don't have insurance", when nobody asked."""
    subjects = [topics(words) - TEXT.field_verbs for words in (slot.wanted.name, slot.wanted.meaning)]
    subject = next((own for own in subjects if own and own <= topics(said.raw)), frozenset())
    for token, at in zip(said.tokens, said.starts, strict=True):
        if stem(token.text) not in subject:
            continue
        end = at + len(token.text)
        clause = f"{lead(said, at)} {token.text} {tail(said, end)}".strip()
        asks = is_question(clause) or said.text[end:].strip().removeprefix(tail(said, end)).strip()[:1] == "?"
        if subject <= set(map(stem, clause.split())) and not (asks or WORDS.supposing.search(clause)):
            if not YES_NO.maybe.search(clause):
                value = WORDS.negations.isdisjoint(clause.split()) and not TEXT.without.search(clause)
                yield Claim(slot, Mention(value, at, end, GUESSED), PLAIN_ENOUGH)
            return


_SHAPED = {"date": _dates, "time": _times, "choice": _choices, "yes_no": _volunteered}
