"""A choice named by what sets it apart from the others: "the morning one", "Thursday at four".

A reply and each choice are read as traits, such as a weekday or a time. The reply means the one choice that
has all of its traits. A day that is named is held against the choices, and never against today.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime

from flows.languages.dates import MONTHS, WEEKDAYS
from flows.languages.stems import stem

from .dates import find_dates
from .lexicon import CHOICE, CUES, DATE, FORM, NO_CONTENT, TIME, WORDS, pattern
from .mentions import INFERRED, Mention, apart, is_refused
from .numerals import amount
from .speech import Speech, quoted
from .times import both_ways, find_times
from .values import find_values

MOST_CHOICES = 200
_COUNTS_FROM_TODAY = pattern("|".join(map(str, (*DATE.days.values(), *DATE.months.values(), DATE.final))))
_NTH = pattern(rf"(?P<place>\d)th {CHOICE.after_place}|{CHOICE.last} {CHOICE.after_place}")
_Facts = dict[str, set[object]]


@dataclass
class _Offer:
    label: str
    facts: _Facts = field(default_factory=dict)
    when: tuple[str, str] = ("", "")
    size: float | None = None


@dataclass
class _Trait:
    kind: str  # A second trait of one kind starts another description.
    at: Mention
    facts: _Facts = field(default_factory=dict)
    # What the calendar adds, for choices that have none of `facts` or all fit them.
    implied: _Facts = field(default_factory=dict)
    loose: bool = False  # It may be a place in the list instead.


def by_traits(choices: Sequence[str], said: Speech, now: datetime) -> Iterator[Mention]:
    if not 1 < len(choices) <= MOST_CHOICES:
        return
    offers = [_offer(Speech(choice, said.language), now) for choice in choices]
    earlier: list[_Trait] = []
    for traits in _descriptions(_traits(offers, said, now), said):
        if all(trait.kind.startswith("word") for trait in traits) and len(traits) < 2:
            continue
        fits = _fitting(offers, traits)
        if len(fits) > 1 and earlier:  # "Tuesday at two, no, at four" is still on Tuesday.
            kept = [old for old in earlier if all(old.kind != new.kind for new in traits)]
            fits = _fitting(offers, [*kept, *traits]) or fits
        plain = [trait for trait in traits if not trait.kind.startswith("order")]
        if plain and _fitting(offers, plain) == fits:
            traits = plain  # "The latest" may be another field's.
        start, end = traits[0].at.start, traits[-1].at.end
        earlier = [] if is_refused(Mention(None, start, end), said) else traits
        spoken = sum(len(re.findall(r"\d+", said.text[t.at.start : t.at.end])) for t in traits)
        if len(re.findall(r"\d+", said.text[start:end])) > spoken:
            start = traits[-1].at.start  # What stands between is another field's.
        if len(fits) == 1:
            yield Mention(fits[0].label, start, end, INFERRED, 2, f"which is {quoted(fits[0].label)}")
        elif not all(trait.loose or trait.kind.startswith(("word", "order")) for trait in traits):
            note = "which fits more than one choice" if fits else "which is not on offer"
            yield Mention(None, start, end, rank=2, note=note)


def _offer(label: Speech, now: datetime) -> _Offer:
    offer = _Offer(label.raw)
    dates = find_dates(label, Speech(""), now)
    times = find_times(label, Speech(""), now, dates, expected=False)
    if len(dates) == 1:
        named, implied = _day_facts(dates[0], label)
        offer.facts |= implied | named if "month" in named else named
    for time in times:
        readings = {time.value} if time.value else both_ways(label, time)
        offer.facts.setdefault("time", set()).update(readings)
    parts = {part for part, words in FORM.day_parts.items() if words.search(label.words)}
    if parts := parts.union(*(_parts_of(str(time.value)) for time in times[:1] if time.value)):
        offer.facts["part"] = set(parts)
    clock = max(map(str, both_ways(label, times[0])), default="") if times else ""
    hour = next((f"{11 + n}" for n, part in enumerate(FORM.day_parts) if part in parts), "")
    offer.when = (str(dates[0].value or "") if dates else "", str(times[0].value or clock) if times else hour)
    rest = [
        token.text
        for token, at in zip(label.tokens, label.starts, strict=True)
        if not any(m.start <= at < m.end for m in (*dates, *times))
    ]
    offer.facts["word"] = {stem(word) for word in rest if word not in NO_CONTENT and word.isalpha()}
    sizes = [size for word in rest if (size := amount(word, label.decimal_comma)) is not None]
    offer.size = float(sizes[0]) if len(sizes) == 1 else None
    return offer


def _parts_of(time: str) -> set[str]:
    """People disagree about where the afternoon ends."""
    hours = {"morning": ("00:00", "12:00"), "afternoon": ("12:00", "18:00"), "evening": ("17:00", "24:00")}
    return {part for part, (start, end) in hours.items() if start <= time < end}


def _day_facts(mention: Mention, said: Speech) -> tuple[_Facts, _Facts]:
    """What the words name, and what follows from the calendar."""
    text = said.text[mention.start : mention.end]
    implied: _Facts = {}
    if mention.value:
        day = date.fromisoformat(str(mention.value))
        implied = {"weekday": {day.weekday()}, "month": {day.month}, "day": {day.day}}
    weekdays: set[object] = {WEEKDAYS[word] for word in text.split() if word in WEEKDAYS}
    months: set[object] = {MONTHS[word] for word in text.split() if word in MONTHS and word not in WEEKDAYS}
    days: set[object] = {int(day) for day in re.findall(r"(?<!\S)(\d\d?)(?:th)?(?!\S)", text)[:1]}
    named = {name: own for name, own in (("weekday", weekdays), ("month", months), ("day", days)) if own}
    return (implied, {}) if not named or _COUNTS_FROM_TODAY.search(text) else (named, implied)


def _traits(offers: Sequence[_Offer], said: Speech, now: datetime) -> list[_Trait]:
    """Those of the reply that can tell these choices apart, in the order spoken."""
    nothing = Speech("")
    known = {name for offer in offers for name in offer.facts if sum(name in o.facts for o in offers) > 1}
    dates = find_values("date", said, nothing, now)
    times = find_times(said, nothing, now, dates)
    found = [
        _Trait(f"order {name}", Mention(None, *match.span()))
        for name, cue in FORM.extremes.items()
        for match in cue.whole.finditer(said.text)
    ]
    for mention in dates:
        named, implied = _day_facts(mention, said)
        text = said.text[mention.start : mention.end]
        if mention.note.startswith("but as a limit"):
            named, implied = {name: set() for name in named}, {}
        if known.isdisjoint(named):
            named = implied
        loose = set(named) == {"day"} and min(map(str, named["day"]), default="") in "12345"
        pointed = DATE.next.search(text) or DATE.this.search(text)
        found.append(_Trait("date", mention, named, implied if pointed else {}, loose))
    for mention in times:
        is_pronoun = said.quote(mention.start, mention.end).lower() in CHOICE.one
        if mention.rank or not (is_pronoun or CHOICE.option.closes(said.before(mention.start))):
            readings = both_ways(said, mention)
            waking = {time for time in readings if time >= "07:00"} or readings
            facts: _Facts = {"time": set(readings)}
            if "time" not in known:
                facts = {"part": {part for time in waking for part in _parts_of(time)}}
            if mention.rank or "time" in known:
                found.append(_Trait("time", mention, facts, loose=not mention.rank))
    for part, cue in FORM.day_parts.items():
        for match in cue.whole.finditer(said.text):
            if not TIME.greeting.closes(said.before(match.start())):
                found.append(_Trait("part", Mention(None, *match.span()), {"part": {part}}))
    found = [trait for trait in found if not trait.facts or not known.isdisjoint(trait.facts)]
    found = [trait for trait in found if trait.facts or trait.kind.startswith("order")]
    for token, at in zip(said.tokens, said.starts, strict=True):
        word = stem(token.text)
        if 0 < sum(word in offer.facts["word"] for offer in offers) < len(offers):
            found.append(_Trait(f"word {word}", Mention(None, at, at + len(token.text)), {"word": {word}}))
    if any(trait.kind in ("date", "part") for trait in found):
        for match in _NTH.finditer(said.text):
            found.insert(0, _Trait(f"order {match['place'] or 0}", Mention(None, *match.span())))
    places = apart(trait.at for trait in found)
    return [next(trait for trait in found if trait.at is place) for place in places][:20]


def _descriptions(traits: list[_Trait], said: Speech) -> list[list[_Trait]]:
    """The traits that go together. "Not Monday, Tuesday at four" holds two descriptions."""
    groups: list[list[_Trait]] = []
    for trait in traits:
        group = groups[-1] if groups else []
        between = said.text[group[-1].at.end : trait.at.start] if group else ""
        parted = any(cue.search(between) for cue in (CUES.correction, CUES.or_, WORDS.but))
        refusing = group and is_refused(trait.at, said) != is_refused(group[-1].at, said)
        if trait.loose and group and len(between.split()) > 2:
            continue
        if not group or parted or (refusing and "," in between) or any(t.kind == trait.kind for t in group):
            groups.append([trait])
        else:
            group.append(trait)
    return groups


def _fitting(offers: Sequence[_Offer], traits: Sequence[_Trait]) -> list[_Offer]:
    def having(facts: _Facts, among: Sequence[_Offer]) -> list[_Offer]:
        shared = [(offer, facts.keys() & offer.facts.keys()) for offer in among]
        return [o for o, names in shared if names and all(facts[name] & o.facts[name] for name in names)]

    fits = list(offers)
    for trait in traits:
        fits = having(trait.facts, fits) if trait.facts else fits
    for trait in traits:
        fits = having(trait.implied, fits) or fits
        if trait.kind.startswith("order"):
            fits = _in_order(fits, trait.kind.split()[1]) if len(fits) > 1 else fits
    return fits


def _in_order(offers: list[_Offer], which: str) -> list[_Offer]:
    if which.isdecimal():
        return offers[int(which) - 1 :][:1]
    keys: list[tuple[str, str] | float] = []
    if which in ("least", "most"):
        keys += [offer.size for offer in offers if offer.size is not None]
    elif all(any(offer.when) for offer in offers):
        # A day that the calendar can't place is in a list that is in order already.
        dated = {bool(offer.when[0]) for offer in offers}
        keys += [offer.when for offer in offers] if len(dated) == 1 else range(len(offers))
    if len(keys) < len(offers):
        return offers
    best = (min if which in ("first", "least") else max)(keys)
    return [offer for offer, key in zip(offers, keys, strict=True) if key == best]
