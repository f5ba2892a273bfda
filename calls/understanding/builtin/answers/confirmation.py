"""Read the reply to a read-back: a clear yes, or which answer is being corrected."""

import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from itertools import pairwise

from flows.languages.dates import MONTHS, WEEKDAYS
from flows.languages.stems import stem

from ..clauses import clauses, joined
from .choices import find_choices
from .lexicon import DATE, READ_BACK, SMALL_WORDS, WORDS, YES_NO
from .mentions import INFERRED, MUDDLED, NOTHING, is_refused
from .non_answers import is_question, no_answer
from .sorts import calls_it, sort_of
from .speech import Speech, quoted
from .types import Parsed, Wanted
from .values import MENTIONED, find_values, new_values
from .verdicts import says_more
from .words import topics
from .yes_no import asks_for_change, read_outright

_CLAUSES = re.compile(f"[,?]| (?:{WORDS.but}|{WORDS.and_}) ")
_CLOCK_TIME = re.compile(rf"\d:\d|\d \d\d\b|{READ_BACK.clock_time}")
_OFFERS_WORDS = re.compile(rf"\b{READ_BACK.offers_words} \w")


def read_confirmation(
    reads: Mapping[str, Wanted], read_back: str, reply: str, *, language: str, now: datetime
) -> Parsed:
    said, asked = Speech(reply, language), Speech(read_back, language)
    verdict = read_outright(said, asked)
    if verdict and verdict.value is None and not asks_for_change(said):
        return verdict
    agreed = bool(verdict and verdict.value)
    # What follows a yes may be a new question: "Yes. Are you open on Sunday?"
    stated = _without_questions(said) if agreed else said
    changed = [step for step, wanted in reads.items() if _is_given_anew(wanted, stated, asked, now)]
    wants_change = asks_for_change(stated) or (not agreed and DATE.other.search(said.words))
    if (verdict and verdict.value is False) or changed or wants_change or _denies(reads, stated):
        about = _about(reads, stated, changed)
        what = f"corrected the {reads[about].name.replace('_', ' ')}" if about and changed else "didn't agree"
        confidence = verdict.confidence if verdict and verdict.value is False else INFERRED
        return Parsed(False, confidence, f"The caller {what}: {quoted(reply)}", about=about)
    if not verdict:
        return no_answer(said) or Parsed(None, NOTHING, "Neither a clear yes nor a correction was heard.")
    if verdict.confidence < INFERRED or _has_reservation(stated, asked) or _rewords(stated, asked):
        return Parsed(None, MUDDLED, f"The caller's yes wasn't a clear one: {quoted(reply)}")
    return replace(verdict, reason=f"The caller confirmed: {quoted(reply)}")


def _without_questions(said: Speech) -> Speech:
    spoken = [Speech(clause, said.language) for clause in clauses(said.raw)]
    kept = [
        clause.raw
        for clause in spoken
        if not (is_question(clause.words) or "¿" in clause.raw)
        or asks_for_change(clause)
        or READ_BACK.moving.search(clause.words)
    ]
    return Speech(joined(kept), said.language)


def _has_reservation(said: Speech, asked: Speech) -> bool:
    unheard = set(re.findall(r"\d+", said.text)) - set(re.findall(r"\d+", asked.text)) - {"1", "100"}
    reserved = YES_NO.reservation.search(said.words) or READ_BACK.hesitant.search(said.words)
    return bool(reserved or (unheard and not _CLOCK_TIME.search(said.text)))


def _rewords(said: Speech, asked: Speech) -> bool:
    """Whether a name from the read-back returns with another word beside it: "Park Lane" for "Park Road"."""
    read = {token.text for token in asked.tokens}
    names = (
        {t.text for t in asked.tokens[1:] if asked.raw[t.start].isupper()}
        - SMALL_WORDS
        - {*MONTHS, *WEEKDAYS, "pm"}
    )
    heard = [token.text for token in said.tokens]
    pairs = [*pairwise(heard), *pairwise(reversed(heard))]
    return any(name in names and word not in read and says_more(word) for name, word in pairs)


def _is_given_anew(wanted: Wanted, said: Speech, asked: Speech, now: datetime) -> bool:
    """Whether the caller gave another value than the one read back."""
    if wanted.choices:
        read = {mention.value for mention in find_choices(wanted.choices, asked, now)}
        heard = [m for m in find_choices(wanted.choices, said, now) if m.value]
        return bool(read) and any((m.value in read) == is_refused(m, said) for m in heard)
    if wanted.type == "text":
        numbers = set(re.findall(r"\d+", said.text)) - set(re.findall(r"\d+", asked.text))
        return bool(numbers or _rewords(said, asked)) and _is_named(wanted, said.words)
    new = new_values(wanted.type, said, asked, now) if wanted.type in MENTIONED else []
    if wanted.type == "number":
        fitting = find_values("number", said, Speech(f"{wanted.name} {wanted.question}", said.language), now)
        return any(mention.start == other.start for mention in new for other in fitting)
    return bool(new)


def _is_named(wanted: Wanted, words: str) -> bool:
    is_called = calls_it(sort_of(wanted) if wanted.type == "text" else wanted.type, words)
    return is_called or not topics(wanted.name).isdisjoint(map(stem, words.split()))


def _complaints(said: Speech) -> list[str]:
    """The clauses, less those that approve: "the date is fine but not the time" is about the time."""
    return [
        clause
        for clause in _CLAUSES.split(said.words)[:50]
        if not READ_BACK.approved.search(clause)
        or not WORDS.negations.isdisjoint(clause.split())
        or READ_BACK.excepted.search(clause)
    ]


def _denies(reads: Mapping[str, Wanted], said: Speech) -> bool:
    """As in "that's not my address"."""
    negated = [clause for clause in _complaints(said) if READ_BACK.denied.search(clause)]
    return any(_is_named(wanted, clause) for clause in negated for wanted in reads.values())


def _about(reads: Mapping[str, Wanted], said: Speech, changed: list[str]) -> str | None:
    if len(reads) == 1:
        return next(iter(reads))
    complaint = " , ".join(_complaints(said))
    words = set(map(stem, complaint.split()))
    own = {
        step: topics(f"{wanted.name} {wanted.meaning} {wanted.question}") for step, wanted in reads.items()
    }

    def weight(step: str) -> int:
        shared = set().union(*(about for other, about in own.items() if other != step))
        return (
            2 * (step in changed) + 2 * _is_named(reads[step], complaint) + bool(words & own[step] - shared)
        )

    weights = {step: weight(step) for step in reads}
    best = [step for step in reads if weights[step] == max(weights.values()) > 0]
    if best:
        # Two different answers may both be wrong; two of a kind can't be told apart.
        kinds = {
            (reads[step].type, sort_of(reads[step]) if reads[step].type == "text" else "") for step in best
        }
        return best[0] if len(kinds) == len(best) else None
    texts = [step for step, wanted in reads.items() if wanted.type == "text" and not wanted.choices]
    return texts[0] if len(texts) == 1 and _OFFERS_WORDS.search(said.words) else None
