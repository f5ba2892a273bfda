"""A text field that the caller marks out within a longer reply: "I'm Ana, and my order is AB12"."""

import re

from .non_answers import FILLER
from .sorts import sort_of
from .speech import Speech
from .trimming import EMAIL, spoken_email, trim
from .types import Wanted
from .verdicts import NEGATIONS, find_verdicts
from .words import SMALL_WORDS, topics

_END = r"(?=[;!?।]|\.(?: |$)|,? (?:and|but|so|y|pero|aur|और|hai|है|hoon|हूँ|हूं)(?: |$|[,.।])|$"
_CLAUSE = rf"(?P<value>.{{1,120}}?){_END}|, )"
_WITH_COMMAS = rf"(?P<value>.{{1,200}}?){_END}|, (?:i|my|it|please|thanks|mi)\b)"
_PROPER = r"(?-i:(?P<value>[A-ZÁÉÍÓÚÑ][\w'’-]+(?: (?:de |van |al )?[A-ZÁÉÍÓÚÑ][\w'’-]+){0,3}))"
_STREET = r"road|rd|street|st|avenue|ave|lane|drive|way|close|court|boulevard|place|marg|nagar"
_MARKS = {
    "name": [
        r"(?:my (?:full |first )?name(?:['’]s| is)|the name(?:['’]s| is)"
        rf"|me llamo|mi nombre es|mera naam|मेरा नाम) {_CLAUSE}",
        rf"(?:this is|i['’]?m|i am|call me|soy|habla|under(?: the name)?|a nombre de) {_PROPER}",
        rf"{_PROPER} (?:here|speaking)\b",
        r"(?:main|मैं) (?P<value>\S+(?: \S+)?) (?:bol|बोल) ",
    ],
    "place": [
        rf"(?:(?:i|we) live in|based in|vivo en|soy de) {_CLAUSE}",
        rf"(?:in|from|en|desde) {_PROPER}",
        r"(?P<value>\S+) (?:mein|में|se|से) (?:reht|रहत|hoon|हू|bol|बोल)",
    ],
    "address": [
        r"(?:(?:i|we) live (?:at|on)|(?:deliver|send|ship) (?:it |them )?to"
        rf"|moved to|vivo en) {_WITH_COMMAS}",
        rf"(?P<value>\d{{1,5}}[a-z]? (?:[^\W\d]+ ){{1,3}}(?:{_STREET})\b(?-i:(?:, [A-Z]\w+(?: [A-Z]\w+)?)*))",
    ],
    "company": [
        rf"(?:i work (?:at|for)|trabajo (?:en|para)) {_CLAUSE}",
        rf"(?:from|with) {_PROPER}",
    ],
    "reason": [r"(?:because|porque|kyunki|क्योंकि) (?P<value>[^.!?।]{1,300})"],
}
_COMPILED = {sort: [re.compile(rf"(?<!\w){mark}", re.I) for mark in marks] for sort, marks in _MARKS.items()}
_LABEL = re.compile(
    r"(?<!\w)(?:my|the|our|mi|el|la) (?P<label>(?:[\w-]{1,20} ){0,2}?[\w-]{1,20}) (?:is|es) ", re.I
)
_SPOKEN_EMAIL = re.compile(
    r"(?<!\w)(?:\w{1,30} (?:dot|underscore|punto) ){0,3}\w{1,30} (?:at"
    r"|arroba) \w{1,30}(?: ?(?:dot|punto|\.) ?[a-z]{2,10}){1,2}\b",
    re.I,
)
_CODE = re.compile(r"(?<![\w$@.:/-])(?:[A-Za-z]{1,5}-?)?\d[\dA-Za-z-]{2,30}(?![\w@:/])(?<!th)(?<![ap]m)")
_PHONE = re.compile(r"(?<!\S)\d[\d-]*(?: (?:, )?\d[\d-]*){0,14}")
_CALENDAR = re.compile(
    r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|january|february|march"
    r"|july|september|october|november|december|english|hindi|spanish)\b",
    re.I,
)
_READ = 2_000


def find_stated(field: Wanted, said: Speech, *, asked: bool) -> str | None:
    """`asked` lets a shape alone, such as a run of digits, count without its label."""
    raw, sort = " ".join(said.raw.split())[:_READ], sort_of(field)
    if sort == "email":
        if written := EMAIL.findall(raw):
            return str(written[-1])
        spoken = _SPOKEN_EMAIL.search(raw)
        return spoken_email(spoken[0]) if spoken and not _is_spelled(raw, spoken) else None

    for label in reversed(list(_LABEL.finditer(raw))):
        own_sort = sort_of(Wanted(label["label"], "text"))
        if (
            topics(label["label"]) & topics(field.name) and own_sort in (sort, "")
        ) or own_sort == sort != "" != "code" != sort:
            rest = re.match(
                _WITH_COMMAS if sort in ("address", "reason", "phone") else _CLAUSE, raw[label.end() :], re.I
            )
            if rest and (value := _checked(rest["value"], field, said)):
                return value
    for mark in _COMPILED.get(sort, ()):
        for found in reversed(list(mark.finditer(raw))):
            if value := _checked(found["value"], field, said):
                return value
    if sort == "phone":
        numbers = [re.sub(r"\D", "", run) for run in _PHONE.findall(said.text)]
        whole = [number for number in numbers if 7 <= len(number) <= 15]
        return ("+" * bool(re.search(r"\+\d", raw)) + whole[0]) if len(whole) == 1 else None
    if sort == "code" and (asked or topics(raw) & topics(field.name)):
        codes = set(_CODE.findall(raw))
        return str(codes.pop()) if len(codes) == 1 and len(re.findall(r"\d+", said.text)) == 1 else None
    return None


def _is_spelled(raw: str, spoken: re.Match[str]) -> bool:
    """Whether the address is spelled out, so that its start can't be told from the words before it."""
    return bool(re.search(r"(?:^| )\w $", raw[: spoken.start()]) or spoken[0].split()[0].lower() in _DIGITS)


_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def _checked(words: str, field: Wanted, said: Speech) -> str | None:
    sort = sort_of(field)
    value = trim(words, field, said.language)
    speech = Speech(value, said.language)
    if not any(token.text not in SMALL_WORDS | FILLER for token in speech.plain):
        return None
    if sort in ("code", "phone") and not any(map(str.isdecimal, value)):
        return None
    if sort != "reason" and (
        speech.plain[0].text in NEGATIONS or (len(speech.plain) <= 2 and find_verdicts(speech))
    ):
        return None
    return None if sort in ("name", "place", "company") and _CALENDAR.match(value) else value
