"""A text answer: the thing itself, in the caller's own spelling, without the words around it."""

import re

from .mentions import GUESSED, INFERRED, NOTHING
from .non_answers import FILLER, aside, declined, is_question
from .sorts import could_be, sort_of
from .speech import Speech, quoted
from .statements import last_question
from .trimming import EMAIL, trim
from .types import Reading, Wanted
from .verdicts import find_verdicts
from .words import pattern

_OPEN_QUESTION = pattern(
    r"what|whats|which|who|where|why|how|when|tell|give|have your"
    r"|get your|spell|que|cual|como|donde|kaun|kahan|kya hai"
)


def read_text(wanted: Wanted, said: Speech) -> Reading:
    sort = sort_of(wanted)
    if sort not in ("", "reason") and declined(said) and (later := re.search(r"\bbut (.+)", said.raw)):
        said = Speech(later[1], said.language)  # "I don't know the postcode, but it's 5 High Street".
    answer = trim(said.raw, wanted, said.language)
    rest = Speech(answer, said.language)
    # "The driver didn't know the way" is an answer, though it holds "didn't know".
    if len(said.plain) <= 7 or (
        re.match(r"(?:i|im|id|sorry|no|mujhe|prefiero)\b", rest.words) and len(said.plain) <= 14
    ):
        about_other = sort in ("", "reason") and re.search(
            r"(?:hear|understand|know|remember) (?:how|the|what to)\b", said.words
        )
        if not about_other and (reading := declined(said) or aside(said)):
            return reading
    if not any(token.text not in FILLER for token in rest.plain) or not any(map(str.isalnum, answer)):
        return Reading(None, INFERRED, "The caller said nothing that could be an answer.")
    if _asks(said, rest) and not re.search(
        r"question|ask|help|pregunta|ayudar", f"{wanted.name} {wanted.question}".lower()
    ):
        return Reading(None, INFERRED, "The caller asked a question instead of answering.")
    if _only_agrees(rest) and (sort or not _could_be_verdict(rest, wanted)):
        return Reading(None, INFERRED, f"The caller said only {quoted(said.raw)}.")
    if sort == "email" and not EMAIL.fullmatch(answer):
        return Reading(None, NOTHING, "No whole e-mail address was heard.")
    if not could_be(sort, rest):
        return Reading(None, NOTHING, f"No {'phone number' if sort == 'phone' else sort} was heard.")
    rambling = sort in ("name", "code", "place") and len(rest.plain) > 6
    return Reading(answer, GUESSED if rambling else INFERRED, f"The caller said {quoted(answer)}.")


def _asks(said: Speech, rest: Speech) -> bool:
    if is_question(rest.words):
        return True
    # A recogniser hears a rising voice as a question mark, so "Park Road?" is still an answer.
    return said.raw.lstrip().startswith("¿") or (
        said.words.endswith("?") and bool(re.search(r"\b(?:you|your|aap|why|what)\b", rest.words))
    )


def _only_agrees(rest: Speech) -> bool:
    if not find_verdicts(rest):
        return False
    return (
        len(rest.plain) <= 3 and sum(v.end - v.start + 1 for v in find_verdicts(rest)) >= len(rest.words) - 2
    )


def _could_be_verdict(rest: Speech, wanted: Wanted) -> bool:
    """ "No" answers "Any instructions?", and "great" answers "How was it?"."""
    question = Speech(last_question(wanted.question), rest.language).words
    if rest.words.split()[0] in ("no", "nahi"):
        return bool(question) and not _OPEN_QUESTION.search(question)
    return rest.words not in ("yes", "haan", "si", "sure", "ji") and bool(
        re.search(r"\b(?:how|think|como|kaisa|कैसा)\b", question)
    )
