"""Cut the words around a text answer away, and join what was spelled out."""

import re

from flows.languages.text import FULL_STOPS

from .lexicon import RAW, WORDS
from .sorts import sort_of
from .speech import Speech
from .types import Wanted
from .words import topics

_EDGE = ' \t\n\r,;:¡¿…—–-"“”' + FULL_STOPS
_PAUSE = r"(?:\s*[,.!…\u0964—]+\s*|\s+)"
_HESITATION = re.compile(rf"(?<!\S){RAW.hesitation}(?:[,.…]+ | )", re.I)
_OPENING = re.compile(
    rf"(?:{RAW.hesitation}|{RAW.opening}){_PAUSE}|{RAW.before_comma}\s*[,.!…]+\s*|{RAW.run_on}", re.I
)
_LEAD_IN = re.compile(rf"{RAW.lead_in}[\s:,]+", re.I)
_OWN = re.compile(
    rf"(?:{RAW.own}|{RAW.their}) ((?:[\w-]+ ){{0,3}}?[\w-]+)(?: {RAW.is_}|{RAW.was})[\s:,]+|{RAW.labelled}",
    re.I,
)
_INTRODUCTIONS = {sort: re.compile(rf"{words}[\s,]+", re.I) for sort, words in RAW.introductions.items()}
_CLOSING = re.compile(f"{_PAUSE}(?:{RAW.closing}|{RAW.hesitation})$", re.I)
_CLOSING_FACT = re.compile(f"{RAW.closing_fact}$", re.I)
_CORRECTION = re.compile(
    rf"(?:[,.…—]\s*(?:{RAW.oops}[,.]?\s+)*{RAW.i_mean}|\s{RAW.no_wait})[,.]?\s+|,\s*{RAW.sorry},\s+", re.I
)
_NAME_END = re.compile(str(RAW.ends_name), re.I)
EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,4}")
_LONGEST = 2_000


def trim(raw: str, wanted: Wanted, language: str) -> str:
    sort = sort_of(wanted)
    text = " ".join(raw.split())[:_LONGEST].strip(_EDGE)
    about = topics(f"{wanted.name} {wanted.meaning} {wanted.question}")
    *earlier, text = _CORRECTION.split(text) if sort and sort != "reason" else [text]
    text = _strip(text, sort, about)
    if (
        earlier
        and (number := re.match(r"\d+\w?( .+)", _strip(earlier[-1], sort, about)))
        and text.isdecimal()
    ):
        text += number[1]  # "12 Park Road, sorry, 14" corrects the number alone.
    if sort == "email" and (written := EMAIL.search(text)):
        return written[0]
    if sort in ("name", "place", "company"):
        text = _NAME_END.split(text)[0]
    return _spelled_out(text, language, sort)


def _strip(text: str, sort: str, about: frozenset[str]) -> str:
    for _ in range(6):
        if found := _OPENING.match(text):
            text = text[found.end() :]
        text = _CLOSING.sub("", text[-40:]).join((text[:-40], "")).rstrip(_EDGE)
    introduction = _INTRODUCTIONS[sort].match(text) if sort in _INTRODUCTIONS else None
    own = _OWN.match(text)
    label = own[1] or own[0] if own else ""
    named = topics(label) & about or (sort and sort_of(Wanted(label, "text")) == sort)
    if own and named and (sort or WORDS.my.opens(text.lower())):
        text = text[own.end() :]
    elif lead := introduction or (_LEAD_IN.match(text) if sort != "reason" else None):
        text = text[lead.end() :]
    text = _HESITATION.sub(lambda m: m[0] if m[0].isupper() else "", text)
    return (_CLOSING_FACT.sub("", text) if sort and sort != "reason" else text).strip(_EDGE)


def _spelled_out(text: str, language: str, sort: str) -> str:
    """ "A B one two" as AB12, and a house number in digits."""
    speech = Speech(text, language)
    pieces = [token.text for token in speech.tokens if token.text != ","]
    if sort == "address" and pieces and pieces[0].isdecimal() and not text[0].isdecimal():
        count = next(
            (i for i, token in enumerate(speech.tokens) if not token.text.isdecimal()), len(speech.tokens)
        )
        return "".join(pieces[:count]) + text[speech.tokens[count - 1].end :]
    if re.fullmatch(r"[^\W\d](?:[ .,-]+[^\W\d]){2,}", text):
        letters = re.sub(r"\W", "", text)
        return letters.capitalize() if sort == "name" else letters.upper()
    dash = RAW.signs["-"]
    if not all(re.fullmatch(r"[a-z]|\d+|\d(?:-\d)+|am|pm", piece) or piece in dash for piece in pieces):
        return text
    coded = sort in ("code", "phone")
    if (
        (coded and " " in text)
        or (coded and text.isalpha())
        or (len(pieces) > 2 and all(len(p) == 1 for p in pieces))
    ):
        signs = ("-" if piece in dash else piece.replace("-", "") for piece in pieces)
        return "+" * text.startswith("+") + "".join(signs).upper()
    return text.replace("-", "") if re.fullmatch(r"\d(?:-\d){2,}", text) else text
