"""Read the reply to a read-back: a clear yes, or which answer is being corrected."""

import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from itertools import pairwise

from .calendar_words import MONTHS, WEEKDAYS
from .choices import find_choices
from .mentions import INFERRED, MUDDLED, NOTHING, is_refused
from .non_answers import is_question, no_answer
from .sorts import sort_of
from .speech import Speech, quoted
from .types import Reading, Wanted
from .values import find_values, new_values
from .verdicts import NEGATIONS, says_more
from .words import SMALL_WORDS, pattern, stem, topics
from .yes_no import BUT, asks_for_change, read_outright

# What callers call each type or sort of answer, whatever its field is named.
_CALLED = {
    "date": pattern(r"date|day|fecha|dia|tareekh|din|डेट"),
    "time": pattern(r"time|hour|hora|horario"),
    "number": pattern(r"number|amount|quantity|how many|count|cantidad|numero|sankhya|संख्या"),
    "name": pattern(r"name|surname|spell\w*|spelt|nombre|apellido|naam"),
    "address": pattern(
        r"address|street|road|avenue|lane|drive|flat|apartment|house|direccion|calle|avenida|pata|gali|nagar",
        r"एड्रेस|रोड|गली|नगर|मकान",
    ),
    "email": pattern(r"e ?mail|@|correo|ईमेल"),
    "phone": pattern(r"phone|mobile|telefono|फोन"),
    "place": pattern(r"city|town|ciudad|शहर"),
}
_APPROVED = pattern(r"right|correct|fine|ok|good|perfect|sahi|theek|bien|correct[oa]")
_CLAUSES = re.compile(r"[,?]| (?:but|and|lekin|aur|pero|y) ")


def read_confirmation(
    reads: Mapping[str, Wanted], read_back: str, reply: str, *, language: str, now: datetime
) -> Reading:
    said, asked = Speech(reply, language), Speech(read_back, language)
    verdict = read_outright(said, asked)
    if verdict and verdict.value is None and not asks_for_change(said):
        return verdict
    agreed = bool(verdict and verdict.value)
    # What follows a yes may be a new question: "Yes. Are you open on Sunday?"
    stated = _without_questions(said) if agreed else said
    changed = _given_anew(reads, stated, asked, now)
    if (verdict and verdict.value is False) or changed or asks_for_change(stated) or _denies(reads, stated):
        about = _about(reads, stated, changed)
        what = f"corrected the {reads[about].name.replace('_', ' ')}" if about and changed else "didn't agree"
        confidence = verdict.confidence if verdict and verdict.value is False else INFERRED
        return Reading(False, confidence, f"The caller {what}: {quoted(reply)}", about=about)
    if not verdict:
        return no_answer(said) or Reading(None, NOTHING, "Neither a clear yes nor a correction was heard.")
    if verdict.confidence < INFERRED or _has_reservation(stated, asked) or _rewords(stated, asked):
        return Reading(None, MUDDLED, f"The caller's yes wasn't a clear one: {quoted(reply)}")
    return replace(verdict, reason=f"The caller confirmed: {quoted(reply)}")


def _without_questions(said: Speech) -> Speech:
    clauses = re.split(
        r"(?<=[,.!?।])\s+|\s+(?=¿|(?:but|and) (?:when|what|how|where|who|will|is|do)\b)", said.raw
    )[:50]
    spoken = [Speech(clause, said.language) for clause in clauses]
    kept = [
        clause.raw
        for clause in spoken
        if not (is_question(clause.words) or "¿" in clause.raw)
        or asks_for_change(clause)
        or re.search(r"\b(?:can|could) (?:you|we) (?:do|move|come)\b", clause.words)
    ]
    return Speech(" ".join(kept), said.language)


def _has_reservation(said: Speech, asked: Speech) -> bool:
    unheard = set(re.findall(r"\d+", said.text)) - set(re.findall(r"\d+", asked.text)) - {"1", "100"}
    known_time = re.search(r"\d (?:am|pm|oclock|baje)|\d:\d|\d \d\d\b|(?:at|past|to|las) \d", said.text)
    return bool(
        BUT.search(said.words)
        or re.search(r"\b(?:wait|actually|cancel)\b", said.words)
        or (unheard and not known_time)
    )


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


def _given_anew(reads: Mapping[str, Wanted], said: Speech, asked: Speech, now: datetime) -> list[str]:
    """The steps for which the caller gave another value than the one read back."""
    steps = []
    for step, wanted in reads.items():
        if wanted.choices:
            read = {mention.value for mention in find_choices(wanted.choices, asked, asked, now)}
            heard = [m for m in find_choices(wanted.choices, said, asked, now) if m.value]
            differs = bool(read) and any((m.value in read) == is_refused(m, said) for m in heard)
        elif wanted.type == "text":
            numbers = set(re.findall(r"\d+", said.text)) - set(re.findall(r"\d+", asked.text))
            differs = bool(numbers or _rewords(said, asked)) and _is_named(wanted, said.words)
        elif wanted.type == "yes_no":
            differs = False
        else:
            new = new_values(wanted.type, said, asked, now)
            if wanted.type == "number":
                fitting = find_values(
                    "number", said, Speech(f"{wanted.name} {wanted.question}", said.language), now
                )
                new = [m for m in new if any(m.start == other.start for other in fitting)]
            differs = bool(new)
        if differs:
            steps.append(step)
    return steps


def _is_named(wanted: Wanted, words: str) -> bool:
    called = _CALLED.get(sort_of(wanted) if wanted.type == "text" else wanted.type)
    return bool(called and called.search(words)) or not topics(wanted.name).isdisjoint(
        map(stem, words.split())
    )


def _complaints(said: Speech) -> list[str]:
    """The clauses, less those that approve: "the date is fine but not the time" is about the time."""
    clauses = _CLAUSES.split(said.words)[:50]
    return [
        c for c in clauses if not _APPROVED.search(c) or not NEGATIONS.isdisjoint(c.split()) or "except" in c
    ]


def _denies(reads: Mapping[str, Wanted], said: Speech) -> bool:
    """As in "that's not my address"."""
    negated = [clause for clause in _complaints(said) if re.search(r"\b(?:not|isnt|nahi)\b", clause)]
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
    offers_words = re.search(
        r"\b(?:its|it is|should be|i said|es) (?!wrong|not|all|incorrect|correct|mal)\w", said.words
    )
    return texts[0] if len(texts) == 1 and offers_words else None
