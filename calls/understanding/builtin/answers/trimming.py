"""Cut the words around a text answer away, and join what was spelled out."""

import re

from .sorts import sort_of
from .speech import Speech
from .types import Wanted
from .words import topics

_EDGE = ' \t\n\r,.;:!¡¿?।…—–-"“”'
_PAUSE = r"(?:\s*[,.!…।—]+\s*|\s+)"
_HESITATION = r"u+[mh]+|e+r+m*|h+m+|a+h+|e+h+|e+mm+|mm+"
_OPENING = re.compile(
    rf"(?:{_HESITATION}|oh|ok(?:ay)?|yes|yeah|yep|sure"
    r"|actually|of course|let me (?:see|think)|i think|i guess"
    rf"|sí|claro|pues|haan|ji|हाँ|हां|जी|अच्छा|accha){_PAUSE}"
    r"|(?:well|so|right|alright|no|hi|hello|hey|sorry|like|please"
    r"|thanks|bueno|vale|hola|este|si|nahi|नहीं)\s*[,.!…]+\s*"
    r"|(?:so|well|no) (?=it['’]?s |my |the |i )",
    re.I,
)
_LEAD_IN = re.compile(
    r"(?:it['’]?s|it is|that['’]?s|that is"
    r"|(?:it|that)(?: would|['’]d| should| will|['’]ll) be|make (?:it|that)"
    r"|(?:please |c(?:an|ould) you )?(?:change|send|deliver|ship) (?:it|that|them) to"
    r"|the answer is|i said|i['’]?d say|let['’]?s say"
    r"|es|ser[ií]a|es que)[\s:,]+",
    re.I,
)
_OWN = re.compile(
    r"(?:my|our|the|his|her|mi|el|la|su) ((?:[\w-]+ ){0,3}?[\w-]+)(?:['’]s| is| was| would be| es)[\s:,]+",
    re.I,
)
_OWN_HINDI = re.compile(
    r"(?:mera|meri|hamara|मेरा|मेरी|हमारा) ((?:\S+ ){0,2}?(?:naam|नाम"
    r"|pata|पता|address|number|नंबर|e?mail|ईमेल|shehar|शहर)) (?:hai |है )?",
    re.I,
)
_INTRODUCTIONS = {
    "name": r"(?:my )?name(?:['’]s| is)|this is|i['’]?m|i am"
    r"|(?:you can )?call me|you['’]?re speaking (?:to|with)"
    r"|me llamo|mi nombre es|soy|habla|mera naam|मेरा नाम|main|मैं",
    "place": r"(?:i|we) live in|(?:i['’]?m|i am|we['’]?re"
    r"|we are) (?:based |calling |living )?(?:in|from)|vivo en"
    r"|estoy en|soy de|main|मैं|in|from|en",
    "address": (
        r"(?:i|we) live (?:at|on|in)|(?:i['’]?m|i am|we['’]?re"
        r"|we are) (?:at|on)|i['’]?ve moved to|vivo en|at"
    ),
    "company": r"i work (?:at|for)|(?:i['’]?m|i am) (?:calling from|with|from|at)|trabajo (?:en|para)",
    "day": r"how about|what about|let['’]?s do|on|maybe",
    "reason": r"(?:it['’]?s |just )?because|porque|kyunki|क्योंकि",
}
_CLOSING = re.compile(
    rf"{_PAUSE}(?:please|thanks|thank you|i think|i guess|i believe"
    rf"|por favor|gracias|dhanyavad|धन्यवाद|{_HESITATION})$",
    re.I,
)
_CLOSING_FACT = re.compile(
    r"\s+(?:(?:mein|में|se|से) )?(?:(?:bol|बोल) )?(?:(?:rah[ai]|reht[ai]"
    r"|रहा|रही|रहता|रहती) )?(?:hai|hoon|hun|है|हूँ|हूं)(?: ji| जी)?$"
    r"|,? (?:here|speaking|works(?: for me)?|is (?:fine|good)|would be (?:fine|good|great))$",
    re.I,
)
_CORRECTION = re.compile(
    r"[,.…—]\s*(?:(?:no|oh|sorry|wait|actually)[,.]?\s+)*(?:i mean"
    r"|i meant|make that|scratch that|digo|perdón|quiero decir)[,.]?\s+"
    r"|\s(?:no,? wait|no,? sorry|sorry,? i meant?)[,.]?\s+|,\s*(?:no|sorry|nahi|नहीं),\s+",
    re.I,
)
_MAIL_SIGNS = {"at": "@", "arroba": "@", "at the rate": "@", "dot": ".", "punto": ".", "underscore": "_"}
_MAIL_SIGNS |= {"dash": "-", "hyphen": "-", "guion": "-", "plus": "+"}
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
    if sort == "name" and (spelled := re.fullmatch(r"\w{2,},? (?:spel\w+ )?(\w(?:[ -]\w){2,})", text)):
        text = spelled[1]  # The letters are surer than a recogniser's spelling.
    if sort == "email":
        return spoken_email(text)
    if sort in ("name", "place", "company"):
        text = re.split(
            r"[,.]? (?:and|y|aur) (?:i|my|mi|mera)\b|[,.] (?:i|why|what|who|how|that['’]s|spel)",
            text,
            flags=re.I,
        )[0]
    return _spelled_out(text, language, sort)


def _strip(text: str, sort: str, about: frozenset[str]) -> str:
    for _ in range(6):
        if found := _OPENING.match(text):
            text = text[found.end() :]
        text = _CLOSING.sub("", text[-40:]).join((text[:-40], "")).rstrip(_EDGE)
    introduction = (
        re.match(rf"(?:{_INTRODUCTIONS[sort]})[\s,]+", text, re.I) if sort in _INTRODUCTIONS else None
    )
    own = _OWN.match(text) or _OWN_HINDI.match(text)
    if (
        own
        and (topics(own[1]) & about or (sort and sort_of(Wanted(own[1], "text")) == sort))
        and (sort or own[0].lower().startswith("my"))
    ):
        text = text[own.end() :]
    elif lead := introduction or (_LEAD_IN.match(text) if sort != "reason" else None):
        text = text[lead.end() :]
    text = re.sub(
        rf"(?<!\S)(?:{_HESITATION})(?:[,.…]+ | )", lambda m: m[0] if m[0].isupper() else "", text, flags=re.I
    )
    return (_CLOSING_FACT.sub("", text) if sort and sort != "reason" else text).strip(_EDGE)


def spoken_email(text: str) -> str:
    if found := EMAIL.search(text):
        return found[0]
    signs = "|".join(sorted(_MAIL_SIGNS, key=len, reverse=True))
    text = re.sub(
        rf"(?<!\S)({signs})(?!\S)", lambda sign: _MAIL_SIGNS[sign[0]], text.lower().replace(",", "")
    )
    for token in reversed(Speech(text, "en").tokens):
        if token.text.isdecimal():
            text = text[: token.start] + token.text + text[token.end :]
    return text.replace(" ", "")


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
    if not all(re.fullmatch(r"[a-z]|\d+|\d(?:-\d)+|am|pm|dash", piece) for piece in pieces):
        return text
    coded = sort in ("code", "phone")
    if (
        (coded and " " in text)
        or (coded and text.isalpha())
        or (len(pieces) > 2 and all(len(p) == 1 for p in pieces))
    ):
        return (
            "+" * text.startswith("+")
            + "".join(p.replace("-", "").replace("dash", "-") for p in pieces).upper()
        )
    return text.replace("-", "") if re.fullmatch(r"\d(?:-\d){2,}", text) else text
