"""The clause that a value stands in, and whether it puts the value forward or only speaks of it."""

import re

from .lexicon import DATE, FILLER, FORM, RAW, any_of, form_words
from .speech import Speech
from .words import topics

_OPENING = re.compile(f"(?:{any_of(FILLER)} )*")


def lead(said: Speech, place: int) -> str:
    """The words of its clause before a place."""
    return form_words(said.languages).new_clause.whole.split(said.before(place))[-1].strip()


def tail(said: Speech, place: int) -> str:
    return form_words(said.languages).new_clause.whole.split(said.after(place))[0].strip()


def roles_in(words: str) -> frozenset[str]:
    return frozenset(role for role, cue in FORM.roles.items() if cue.search(words))


def only_mentions(said: Speech, start: int, end: int, asked: Speech) -> bool:
    """As "my rent is 900" and "I was laid off on the 20th" do, unless that is what was `asked`."""
    words = form_words(said.languages)
    before, after = lead(said, start), tail(said, end)
    if words.telling_after.opens(after):
        return topics(after).isdisjoint(topics(asked.raw))
    subject = _OPENING.match(before)
    cues = list(words.telling.whole.finditer(before))
    if not words.my_name.search(before):
        cues += filter(None, [words.someone_elses.opens(before, subject.end() if subject else 0)])
    if not DATE.past.search(asked.words):
        cues += DATE.past.whole.finditer(DATE.polite.whole.sub(lambda m: " " * len(m[0]), before))
    if not cues:
        return False
    told = before[max(cue.start() for cue in cues) :]
    # Of "my neighbour borrowed", only the neighbour says what it is about.
    is_owned = words.someone_elses.opens(told) and not RAW.is_.search(told)
    about = topics(" ".join(told.split()[:2]) if is_owned else told)
    return not (
        words.offering.search(told)
        or words.offering.search(after)
        or words.own_terms.search(told)
        or about & topics(asked.raw) - {"$"}
        or roles_in(told) & roles_in(asked.words)
    )
