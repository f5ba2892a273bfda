"""Names, e-mail addresses, phone numbers and codes, for a field of that type or a text of that sort."""

import re
from dataclasses import replace
from datetime import datetime

from flows.languages.numbers import foreign_cardinals
from flows.languages.text import fold
from flows.spec import identifiers

from .lexicon import ASIDES, NO_CONTENT, NUMBER, any_in
from .mentions import GUESSED, MUDDLED, NOTHING, PLAIN, Mention
from .non_answers import aside, declined, is_question, no_answer
from .sorts import sort_of
from .speech import Speech, quoted
from .spelled.codes import find_codes, read_code
from .spelled.emails import find_emails, read_email
from .spelled.names import Spelling, name_in
from .spelled.sounds import SLIP
from .text import read_text
from .types import Evidence, Parsed, Wanted
from .verdicts import find_verdicts

KINDS = ("name", "email", "phone", "code")


def kind_of(wanted: Wanted) -> str:
    kind = sort_of(wanted) if wanted.type == "text" and not wanted.choices else wanted.type
    return kind if kind in KINDS else ""


def find_identifiers(wanted: Wanted, said: Speech) -> list[Mention]:
    """Each whole address, number or code in a sentence that is about other things too."""
    kind = kind_of(wanted)
    if kind == "email":
        return find_emails(said)
    return find_codes(_as(kind, wanted), said) if kind in ("phone", "code") else []


def _as(kind: str, wanted: Wanted) -> Wanted:
    """A text keeps a phone number's digits as they were said."""
    return wanted if wanted.type == kind else replace(wanted, type=kind, region="")


def read_identifier(wanted: Wanted, said: Speech, now: datetime) -> Parsed:
    kind = kind_of(wanted)
    if not kind:
        return read_text(wanted, said)
    if kind == "name":
        return _read_name(wanted, said)
    reading = read_email(said) if kind == "email" else read_code(_as(kind, wanted), said)
    if (
        kind == "code"
        and reading.value
        and not wanted.pattern
        and _is_only_talk(str(reading.value), said, reading)
    ):
        reading = Parsed(None, NOTHING, "No code was heard.")
    if reading.value is None and (other := no_answer(said)):
        return other
    if reading.value and ASIDES.unsure.search(said.words):
        reading = replace(reading, confidence=min(reading.confidence, GUESSED))
    return _as_text(wanted, kind, said, reading) if wanted.type == "text" else reading


def _is_only_talk(code: str, said: Speech, reading: Parsed) -> bool:
    """With no pattern, any word or number could be a code: the "one" of "one moment" isn't."""
    if (len(code) > 3 and not code.isalpha()) or (
        len(code) > 2 and code in said.raw and not said.raw.isupper() and not code.isdecimal()
    ):
        return False
    if declined(said) or aside(said) or is_question(said.words):
        return True
    others = [token for token in said.plain if token.text not in NO_CONTENT]
    if not code.isalpha():
        counts = re.search(rf"\b{code} {any_in(NUMBER.units)}\b", said.text) if code.isdecimal() else None
        return bool(counts) or (len(code) == 1 and len(others) > 1)
    is_a_word = code.lower() in said.words.split()
    is_alone = len(others) == 1 and not find_verdicts(said)
    return (
        len(code) < 2
        or (is_a_word and not (is_alone and others[0].text == code.lower()))
        or (not is_a_word and reading.evidence.strain + reading.evidence.bent > 0)
    )


def _as_text(wanted: Wanted, kind: str, said: Speech, reading: Parsed) -> Parsed:
    """What is already written as a value stays as it is, and a text may hold more than a code."""
    if reading.partial or reading.confidence == MUDDLED:
        return reading
    words = read_text(wanted, said)
    if kind == "email":
        if reading.value is None:
            return reading
        is_same = str(words.value).lower() == reading.value
    else:
        is_same = identifiers.compared_code(words.value, "") == identifiers.compared_code(reading.value, "")
    is_within = (
        reading.value in str(words.value).upper().split()
        or reading.evidence.strain + reading.evidence.bent > 0
    )
    if reading.value is None or (kind == "code" and words.value and is_within and not is_same):
        return words
    return replace(reading, value=words.value) if is_same else reading


def _read_name(wanted: Wanted, said: Speech) -> Parsed:
    spelling = Spelling(said)
    as_text = Wanted("name", "text", question=wanted.question)
    spoken = Speech(spelling.spoken_words, said.language)
    heard = read_text(as_text, spoken)
    if heard.value is None and not (spelling.runs and not declined(spoken)):
        return heard
    words = name_in(str(heard.value or ""), said.language, titles=wanted.type == "text")
    if spelling.runs:
        words = [] if all(token.text in NO_CONTENT for token in Speech(" ".join(words)).plain) else words
    spelled = spelling.applied(words)
    if spelled is None:
        return Parsed(None, MUDDLED, f"The caller's spelling doesn't fit {quoted(' '.join(words))}.")
    # A word that the letters didn't change keeps its capitals, as in McDonald.
    kept = {fold(word): word for word in words if not word.islower()}
    name: str | None = " ".join(
        word if word in words else kept.get(fold(word), word.title()) for word in spelled
    )
    if wanted.type == "name":
        name = identifiers.name(name)
    if not name or (
        all(token.text.isdecimal() for token in Speech(name).tokens if token.text.isascii())
        and name.isascii()
        and name.lower() not in foreign_cardinals(said.language)
    ):
        return Parsed(None, NOTHING, "No name was heard.")
    letters = "".join(run for _, runs in spelling.runs for run in runs)
    evidence = Evidence(
        # A spelling that bears the spoken name out has been heard twice.
        letters=letters * (not {word.upper() for word in words} & set(spelled)),
        names=0 if letters else min(len(spelled), 3),
        strain=SLIP * (len(spelled) > 4)
        + SLIP
        * any(
            word.lower() in NO_CONTENT
            and word.islower()
            and len(word) > 1
            and word not in identifiers.PARTICLES
            for word in spelled
        ),
    )
    return Parsed(
        name, PLAIN, f"The caller {'spelled' if letters else 'said'} {quoted(name)}.", evidence=evidence
    )
