"""What sort of thing a text field holds, as its name, its meaning or its question says."""

import re
from functools import lru_cache

from .speech import Speech
from .statements import last_question
from .types import Wanted
from .words import pattern, tokenise

_PERSON = (
    "your|their|his|her|callers?|customers?|patients?|guests?"
    "|clients?|persons?|contact|full|first|last|the|my"
)
# The first that fits counts. Free text has no sort.
_SORTS = {
    "reason": pattern(r"reason|why|motivo|razon|por que|kyun|wajah|वजह|कारण"),
    "": pattern(
        r"issue|problem|model|notes?|feedback|details|description|message|instructions|comments?|type|wrong"
    ),
    "email": pattern(r"e ?mail|correo|ईमेल"),
    "phone": pattern(
        r"(?:tele)?phone(?! model)|mobile|cell|telefono|celular|(?:contact|callback) number|फोन|मोबाइल"
    ),
    "code": pattern(r"id|number|code|reference|ref|zip|postcode|pin|pincode|otp|numero|codigo|digits|कोड"),
    "address": pattern(r"address|street|direccion|domicilio|pata"),
    "company": pattern(r"company|business|employer|organi[sz]ation|empresa|कंपनी"),
    "place": pattern(r"city|town|country|ciudad|shehar|शहर"),
    "name": pattern(
        rf"(?:^|(?:{_PERSON}|what) )name(?! of)|surname|nombre|apellido|llama|naam|who am i speaking"
    ),
    "day": pattern(r"day|date|dia|fecha|din|tareekh"),
    "time": pattern(r"time|slot|hora"),
}
_NOT_A_NAME = pattern(
    r"^(?:busy|driving|calling|looking|interested|sorry|here"
    r"|at|in|on|just|not|a|the|very|still|ridiculous)",
    r"i (?:want|need|have|just|would|dont)|id like|dont|not|quiero|chahiye",
)


@lru_cache(maxsize=1024)
def _sort_named(words: str) -> str | None:
    # "What happened with your phone?" doesn't ask for a phone number.
    plain = re.split(r" (?:with(?! your name)|about) ", " ".join(token.text for token in tokenise(words)))[0]
    return next((sort for sort, cue in _SORTS.items() if cue.search(plain)), None)


def sort_of(wanted: Wanted) -> str:
    named = (_sort_named(words) for words in (wanted.name, wanted.meaning, last_question(wanted.question)))
    return next((sort for sort in named if sort is not None), "")


def could_be(sort: str, answer: Speech) -> bool:
    """Whether these words could be this sort of answer, and not talk of something else."""
    if sort not in ("", "reason") and re.match(
        r"(?:the )?same(?: as| one|$)|(?:la|el) mism[oa]", answer.words
    ):
        return False
    if sort == "phone":
        return any(map(str.isdecimal, answer.text))
    if sort == "code":
        return any(map(str.isdecimal, answer.text)) or len(answer.plain) == 1
    if sort == "name":
        return len(answer.plain) <= 8 and not _NOT_A_NAME.search(answer.words)
    return True
