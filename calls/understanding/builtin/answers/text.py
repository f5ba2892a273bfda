"""A text answer: the thing itself, in the caller's own spelling, without the words around it."""

import re

from ..clauses import last_question
from .lexicon import FILLER, TEXT, WORDS
from .mentions import GUESSED, INFERRED, NOTHING
from .non_answers import aside, declined, is_question
from .sorts import could_be, sort_of
from .speech import Speech, quoted
from .trim import EMAIL, trim
from .types import Parsed, Wanted
from .verdicts import find_verdicts

_AFTER_BUT = re.compile(rf"\b{WORDS.but} (.+)")
_INVITES_QUESTION = re.compile(str(TEXT.invites_question), re.I)


def read_text(wanted: Wanted, said: Speech) -> Parsed:
    sort = sort_of(wanted)
    if sort not in ("", "reason") and declined(said) and (later := _AFTER_BUT.search(said.raw)):
        said = Speech(later[1], said.language)  # "I don't know the postcode, but it's 5 High Street".
    answer = trim(said.raw, wanted, said.language)
    rest = Speech(answer, said.language)
    # "The driver didn't know the way" is an answer, though it holds "didn't know".
    if len(said.plain) <= 7 or (TEXT.personal.opens(rest.words) and len(said.plain) <= 14):
        about_other = sort in ("", "reason") and TEXT.about_other.search(said.words)
        if not about_other and (reading := declined(said) or aside(said)):
            return reading
    if all(token.text in FILLER for token in rest.plain) or not any(map(str.isalnum, answer)):
        return Parsed(None, INFERRED, "The caller said nothing that could be an answer.")
    if _asks(said, rest) and not _INVITES_QUESTION.search(f"{wanted.name} {wanted.question}"):
        return Parsed(None, INFERRED, "The caller asked a question instead of answering.")
    if _only_agrees(rest) and (sort or not _could_be_verdict(rest, wanted)):
        return Parsed(None, INFERRED, f"The caller said only {quoted(said.raw)}.")
    if sort == "email" and not EMAIL.fullmatch(answer):
        return Parsed(None, NOTHING, "No whole e-mail address was heard.")
    if not could_be(sort, rest):
        return Parsed(None, NOTHING, f"No {'phone number' if sort == 'phone' else sort} was heard.")
    rambling = sort in ("name", "code", "place") and len(rest.plain) > 6
    return Parsed(answer, GUESSED if rambling else INFERRED, f"The caller said {quoted(answer)}.")


def _asks(said: Speech, rest: Speech) -> bool:
    if is_question(rest.words):
        return True
    # A recogniser hears a rising voice as a question mark, so "Park Road?" is still an answer.
    return said.raw.lstrip().startswith("¿") or (
        said.words.endswith("?") and bool(TEXT.asks_back.search(rest.words))
    )


def _only_agrees(rest: Speech) -> bool:
    lengths = [verdict.end - verdict.start + 1 for verdict in find_verdicts(rest)]
    return bool(lengths) and len(rest.plain) <= 3 and sum(lengths) >= len(rest.words) - 2


def _could_be_verdict(rest: Speech, wanted: Wanted) -> bool:
    """ "No" answers "Any instructions?", and "great" answers "How was it?"."""
    question = Speech(last_question(wanted.question), rest.language).words
    if (first := rest.plain[0].text) in WORDS.no and first in WORDS.negations:
        return bool(question) and not TEXT.open_question.search(question)
    assents = rest.words in WORDS.yes or rest.words in TEXT.assent
    return not assents and bool(TEXT.asks_opinion.search(question))
