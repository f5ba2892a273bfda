"""The parts of a reply that say when to call, as against when not to, why, or what about."""

import re

from flows.languages.en.requests.callback import AT
from flows.languages.parts.requests import CallbackTerm, any_of
from flows.languages.text import either

from ..answers.lexicon import WORDS
from .plain_text import WORDS as REQUESTS
from .signs import term, terms


def _follows(name: CallbackTerm) -> str:
    listed = (word for words in REQUESTS.values() for word in words.callback.get(name, "").split())
    return either(rf"(?<=\b{any_of(word)})" for word in listed)


# Speech often comes unpunctuated, so a clause also ends where the request to call starts.
_CLAUSE_END = re.compile(
    rf" (?:,|{WORDS.but}|{term('starts_clause')})(?= )|{_follows('ends_clause')}(?= )"
    rf"|(?= {term('call')} (?!{term('after_no_call')}))(?!{_follows('before_no_call')})"
)
_REFUSED, _UNTIL, _DEADLINE, _ASKS = terms("refused"), terms("until"), terms("deadline"), terms("call")
_ONLY_ASKS = re.compile(rf"(?:{term('call', 'call_filler')}(?: |$))*")
# The first mends what `plain()` does to "5:30".
_REWORDED = [
    (r"(?<=\d) , (?=\d\d\b)", ":"),
    *(way for w in REQUESTS.values() for way in w.reworded.items()),
]
_TOPIC = re.compile(rf" (?:{term('about')}(?! (?:\d\w*|{term('number')}) )|{term('topic')}) .*")
_CIRCUMSTANCE = re.compile(rf"(?:^| ){term('circumstance')} .*")
_ABOUT_THEMSELVES = re.compile(rf"(?:^| ){term('themselves')} .*")


def readings(text: str) -> tuple[str, str, str]:
    """Of a `plain()` text: the request alone; that with the caller's remarks; and those with its topic."""
    for pattern, said in _REWORDED:
        text = re.sub(pattern, said, text)
    whole = [clause for clause in map(str.strip, _CLAUSE_END.split(text)) if clause.strip(",")]
    on_topic = [_without_topic(clause) for clause in whole]
    return _welcome(_request(on_topic)), _welcome(on_topic), _welcome(whole)


def _without_topic(clause: str) -> str:
    """ "Call me about the quote at five" has its time after the topic, so that one stays."""
    found = _TOPIC.search(clause)
    return clause[: found.start()] if found and not _ONLY_ASKS.fullmatch(clause[: found.start()]) else clause


def _request(clauses: list[str]) -> list[str]:
    """From the words that ask for the call, if there are any, with no "when I'm free" or "I'm driving"."""
    bare = [_CIRCUMSTANCE.sub("", clause) for clause in clauses]
    first = next((at for at, clause in enumerate(bare) if _ASKS.search(clause)), None)
    if first is None:
        return bare
    if terms("corrects").search(" ".join(bare[first:])):
        return bare[first:]
    asks, start = bare[first], _ASKS.search(bare[first])
    lead = asks[: start.end()] if start else ""
    return [
        lead + _ABOUT_THEMSELVES.sub("", asks[len(lead) :]),
        *(_ABOUT_THEMSELVES.sub("", clause) for clause in bare[first + 1 :]),
    ]


def _welcome(clauses: list[str]) -> str:
    """Keeps "call at five" and "not before five"; drops "not at five" and "call before five"."""
    kept = (c for c in clauses if c and (_UNTIL.search(c) if _REFUSED.search(c) else not _DEADLINE.search(c)))
    # What is left of "don't call before five" names a good time, so the readers mustn't see its "don't".
    return _REFUSED.sub(",", _UNTIL.sub(AT, " , ".join(kept)))
