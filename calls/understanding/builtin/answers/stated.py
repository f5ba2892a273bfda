"""A text that the caller labels or marks out within a longer reply: "my plan is Gold"."""

import re

from flows.languages.text import FULL_STOPS

from .lexicon import NO_CONTENT, RAW, WORDS
from .sorts import sort_of
from .speech import Speech
from .trim import trim
from .types import Wanted
from .verdicts import find_verdicts
from .words import topics

_END = rf"(?=;|(?!\.)[{FULL_STOPS}]|\.(?: |$)|,? {RAW.ends_value}(?: |$|[,{FULL_STOPS}])|$"
_CLAUSE = rf"(?P<value>.{{1,120}}?){_END}|, )"
_WITH_COMMAS = rf"(?P<value>.{{1,200}}?){_END}|, {RAW.after_comma}\b)"
_NAME = rf"{RAW.capital}[\w'’-]+"
_PROPER = f"(?-i:(?P<value>{_NAME}(?: (?:{RAW.particle} )?{_NAME}){{0,3}}))"
_TOWN = r"(?-i:(?:, [A-Z]\w+(?: [A-Z]\w+)?)*)"
_MARKS = {
    "place": [f"{RAW.marks['place']} {_CLAUSE}", rf"(?P<value>\S+) {RAW.after_place}"],
    "address": [
        f"{RAW.marks['address']} {_WITH_COMMAS}",
        rf"(?P<value>\d{{1,5}}[a-z]? (?:[^\W\d]+ ){{1,3}}{RAW.street}\b{_TOWN})",
    ],
    "company": [f"{RAW.marks['company']} {_CLAUSE}", f"{RAW.before_company} {_PROPER}"],
    "reason": [f"{RAW.marks['reason']} (?P<value>[^{FULL_STOPS}]{{1,300}})"],
}
_COMPILED = {sort: [re.compile(rf"(?<!\w){mark}", re.I) for mark in marks] for sort, marks in _MARKS.items()}
_LABEL = re.compile(rf"(?<!\w){RAW.own} (?P<label>(?:[\w-]{{1,20}} ){{0,2}}?[\w-]{{1,20}}) {RAW.is_} ", re.I)
_CALENDAR = re.compile(rf"{RAW.not_proper}\b", re.I)
_READ = 2_000


def find_stated(field: Wanted, said: Speech) -> str | None:
    raw, sort = " ".join(said.raw.split())[:_READ], sort_of(field)
    for label in reversed(list(_LABEL.finditer(raw))):
        own_sort = sort_of(Wanted(label["label"], "text"))
        is_named = topics(label["label"]) & topics(field.name) and own_sort in (sort, "")
        if is_named or (own_sort == sort and sort != ""):
            shape = _WITH_COMMAS if sort in ("address", "reason") else _CLAUSE
            rest = re.match(shape, raw[label.end() :], re.I)
            if rest and (value := _checked(rest["value"], field, said)):
                return value
    for mark in _COMPILED.get(sort, ()):
        for found in reversed(list(mark.finditer(raw))):
            if value := _checked(found["value"], field, said):
                return value
    return None


def _checked(words: str, field: Wanted, said: Speech) -> str | None:
    sort = sort_of(field)
    value = trim(words, field, said.language)
    speech = Speech(value, said.language)
    if all(token.text in NO_CONTENT for token in speech.plain):
        return None
    if sort != "reason" and (
        speech.plain[0].text in WORDS.negations or (len(speech.plain) <= 2 and find_verdicts(speech))
    ):
        return None
    return None if sort in ("place", "company") and _CALENDAR.match(value) else value
