"""The numbers that a reply mentions, ranked by how well each fits what was asked."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from .mentions import GUESSED, INFERRED, PLAIN, Mention, apart
from .numerals import amount
from .speech import Speech
from .words import SMALL_WORDS, pattern, stem, topics

# What gets counted, and how a question asks for it. A count of something else is not the answer.
_KINDS = {
    "people": (
        "people|persons?|adults?|guests?|kids?|child|children"
        "|of us|friends?|others?|passengers?|tickets?|seats?"
        "|personas?|adultos?|ninos?|amigos?|boletos?|entradas?|log|टिकट",
        "party|group|travell?ers|somos|seran",
    ),
    "money": (
        "dollars?|bucks?|euros?|pounds?|quid|rupees|pesos?|dolares|\\$",
        "much|amount|price|cost|budget|pay",
    ),
    "nights": ("nights?|days?|noches?|dias?|din|raat", "long"),
    "rooms": ("rooms?|bed ?rooms?|beds?|bhk|habitacion(?:es)?|cuartos?|kamre|कमरे", "bedroom"),
    "baths": ("bath ?rooms?|baths?|banos?", "bathroom"),
    "years": ("years?|anos?|saal", "age|old|edad|umar|उम्र"),
    "spans": (
        "weeks?|months?|hours?|minutes?|semanas?|mes|meses|horas?|minutos?|hafte|mahine|ghante",
        "long",
    ),
}
_COUNTED = {kind: pattern(rf"^(?:more |other )?(?:{units})") for kind, (units, _) in _KINDS.items()}
_ASKED = {kind: pattern(units, cues) for kind, (units, cues) in _KINDS.items()}
_NUMERAL = pattern(r"(?P<minus>(?:minus|negative|menos) (?:\$ )?)?(?P<digits>\.?\d[\d.,]*[¼½¾]?)")
_SPELLED = pattern(r"\d(?: (?:, )?\d){2,14}|\d(?:-\d){2,14}|\d \d")
_YEAR = pattern(r"(?:19|20) (?:[1-9]\d|0 \d)")
_CENTS = pattern(
    r"(\d{1,12}) (?:dollars?|euros?|pounds?|rupees|pesos|dolares) (?:and "
    r"|con |y )?(\d\d?)(?: (?:cents?|pence|paise|centavos|centimos)|$)"
)
_PARTS = {
    2: "half|halves|medios?",
    3: "3th|thirds|tercios?|tihai|तिहाई",
    4: "quarters?|fourths|4th|chauthai|चौथाई",
}
_PARTS |= {5: "5th|fifths|quintos?", 8: "8th|eighths|octavos?", 10: "10th|tenths|decimos?"}
_FRACTION = pattern(
    rf"(?:(\d{{1,9}}) (?:and|y) )?(\d\d?|a|^(?=half$)) ?"
    rf"({'|'.join(_PARTS.values())})(?! (?:floor|class|time))"
)
_POINT = pattern(r"^(?:point|punto) (\d(?: \d){0,5})")
# A recogniser that hears one word alone often picks its commoner twin.
_SOUNDS_LIKE = {"won": 1, "to": 2, "too": 2, "tree": 3, "for": 4, "fore": 4, "ate": 8}
_RANGE = pattern(r"\d+-\d+")
_SCORE = pattern(r"(\d\d?(?:\.\d|½)?)(?: out of | sobre | de |/)(?:5|10|100)|(?:5|10|100) mein se (\d\d?)")
_WITH_ME = pattern(
    r"(?:me|myself|i|yo|main) (?:and|plus|y|aur) (?:my )?(\d\d?) \S+",
    r"(\d\d?) (?:friends?|others?|amigos?) (?:and|plus|y) (?:me|myself|i|yo)",
)
_FAMILY = pattern(
    r"(\d\d?) (?:adults?|adultos?) (?:, )?(?:and |plus |y "
    r"|with )?(\d\d?|a) (?:kids?|child|children|nin[oa]s?)"
)
_PARTNER = (
    r"(?:wife|husband|partner|friend|girlfriend|boyfriend|son|daughter|mom|mum|dad|mother|father"
    r"|sister|brother|espos[oa]|marido|mujer|pareja|novi[oa]|amig[oa]|patni|pati|biwi|dost|पत्नी|पति|दोस्त)"
)
_PEOPLE = [
    (
        2,
        pattern(
            r"(?:me|myself|i|yo|main) (?:and|y|aur) (?:my|a|mi"
            rf"|mer[ai]) {_PARTNER}(?! (?:and|y|aur|, (?:and|my))\b)"
        ),
    ),
    (2, pattern(rf"(?<!, )(?:my|mi) {_PARTNER} (?:and|y) (?:i|me|myself|yo)(?! and)|both of us|hum dono")),
    (
        1,
        pattern(
            r"(?:just|only|solo|sirf|bas) (?:for |para )?(?:me|myself|yo|mi|main)(?! (?:and|y|aur|plus)\b)"
        ),
    ),
    (1, pattern(r"(?:by|for) myself(?! and)|alone|on my own|yo sol[oa]|akela")),
]
_WORDS = [
    (2, pattern(r"a (?:couple|pair)(?! (?:of )?\d)|1 par")),
    (0, pattern(r"none|nil|nobody|no 1(?! \w)|ningun[oa]?|nadie|1 bhi nahi|koi nahi")),
    (1, pattern(r"a single|once(?! (?:i|we|you|it|again|more)\b)")),
    (2, pattern(r"twice")),
]
_PARTY_OF = pattern(r"(?:(?:table|reservation|booking) for|(?:party|group|family) of|mesa para|somos)$")
_ARTICLES = ("one", "un", "una", "uno", "ek", "एक")
_PRONOUN_BEFORE = pattern(r"(?:that|this|which|no|any|every|some|other|last|next|good|big|new|same|\d+th)$")
_PAUSE_AFTER = pattern(
    r"^(?:moment\w*|sec|second|segundo|minut[eo]|min|more time|poco|pregunta|baar|बार|सेकंड|question)"
)
_LIMIT_BEFORE = pattern(r"(?:(?:more|less|fewer) than|over|under|mas de|menos de)(?: \$)?$")


def find_numbers(said: Speech, asked: Speech, others: Sequence[Mention]) -> list[Mention]:
    """`others` are the reply's dates and times, whose digits count nothing."""
    kinds = {kind for kind, cue in _ASKED.items() if cue.search(asked.words)}
    about = topics(asked.raw)
    taken = {place for other in others for place in range(other.start, other.end)}
    mentions = [*_phrases(said, asked, kinds), *_numerals(said, about, kinds)]
    return apart(
        mention
        for mention in mentions
        if mention.start not in taken or "/" in said.text[mention.start : mention.end]
    )


def _plain(value: Fraction) -> int | float:
    return int(value) if value.denominator == 1 else float(value)


def _phrases(said: Speech, asked: Speech, kinds: set[str]) -> Iterator[Mention]:
    text = said.text
    if (word := text.removesuffix(" ,")) in _SOUNDS_LIKE:
        yield Mention(
            _SOUNDS_LIKE[word], 0, len(word), GUESSED, note=f"which sounds like {_SOUNDS_LIKE[word]}"
        )
    for found in _SCORE.finditer(text):
        yield Mention(_plain(amount(found[1] or found[2]) or Fraction(0)), *found.span(), rank=2)
    for found in _FRACTION.finditer(text):
        parts = next(parts for parts, names in _PARTS.items() if pattern(names).match(found[3]))
        exact = int(found[1] or 0) + Fraction(int(found[2]) if found[2].isdecimal() else 1, parts)
        yield Mention(_plain(round(exact, 4)), *found.span(), INFERRED)
    for found in _POINT.finditer(text):
        yield Mention(float("0." + found[1].replace(" ", "")), *found.span(), INFERRED)
    for found in _CENTS.finditer(text):
        yield Mention(_plain(int(found[1]) + Fraction(int(found[2]), 100)), *found.span(), rank=2)
    for found in _SPELLED.finditer(text):
        digits = re.sub(r"\D", "", found[0])
        # "Two three" is how many say "two or three".
        if len(digits) > 2 or int(digits[1]) - int(digits[0]) not in (0, 1):
            yield Mention(int(digits), *found.span(), INFERRED, 1, "read digit by digit")
    for found in _RANGE.finditer(text):
        yield Mention(None, *found.span(), rank=1, note="which is not one number")
    if "years" in kinds:
        for found in _YEAR.finditer(text):
            yield Mention(int(found[0].replace(" ", "")), *found.span(), INFERRED, 2)
    if "people" in kinds and not re.search(r"adult|child|kid|nino", asked.words):
        for found in _FAMILY.finditer(text):
            total = int(found[1]) + (1 if found[2] == "a" else int(found[2]))
            yield Mention(total, *found.span(), INFERRED, 2, f"which makes {total}")
        for found in _WITH_ME.finditer(text):
            total = int(found[1] or found[2]) + 1
            yield Mention(total, *found.span(), INFERRED, 1, f"which makes {total}")
    for value, words in (_PEOPLE if "people" in kinds or not kinds else []) + _WORDS:
        for found in words.finditer(text):
            if _rank(said.after(found.end()).removeprefix("of "), frozenset(), kinds) >= 0:
                yield Mention(value, *found.span(), INFERRED, -1, f"which means {value}")


def _numerals(said: Speech, about: frozenset[str], kinds: set[str]) -> Iterator[Mention]:
    for found in _NUMERAL.finditer(said.text):
        value = amount(found["digits"], "es" in said.languages)
        before, after = said.before(found.start()), said.after(found.end())
        rank = _rank("$" if before.endswith("$") else after, about, kinds)
        if rank < 0:
            continue
        if not rank and "people" in kinds and _PARTY_OF.search(before):
            rank = 1
        if value is None or value >= 10**15:
            yield Mention(None, *found.span(), rank=rank, note="which can't be read as one number")
        elif _LIMIT_BEFORE.search(before) or re.match(r"se (zyada|kam)", after):
            yield Mention(None, *found.span(), rank=rank, note="but as a limit, not the number itself")
        elif value == 1 and said.quote(*found.span()).lower() in _ARTICLES and not rank:
            if not (_PRONOUN_BEFORE.search(before) or _PAUSE_AFTER.search(after)):
                yield Mention(1, *found.span(), rank=-1 if after and after.split()[0] not in _JOINTS else 0)
        else:
            yield Mention(_plain(-value if found["minus"] else value), *found.span(), PLAIN, rank)
    for found in re.finditer(r"(?<!\S)(an?|no) (\S+)", said.text):
        if (
            stem(found[2]) in about
            and _rank(found[2], about, kinds) > 0
            and found[2] not in ("number", "lot")
        ):
            count = int(found[1] != "no")
            if any(units.match(found[2]) for units in _COUNTED.values()):
                yield Mention(count, *found.span(), GUESSED, -2, f"which means {count}")


_JOINTS = ("or", "o", "ya", "to", "no", "nahi", "and")


def _rank(after: str, about: frozenset[str], kinds: set[str]) -> int:
    """2 when the words after a number name what was asked for, 1 when something like it, -1 when not it."""
    for word in after.split()[:2]:
        if word in SMALL_WORDS or word[0].isdecimal():
            break
        if stem(word) in about:
            return 2
    counted = {kind for kind, units in _COUNTED.items() if units.match(after)}
    return 0 if not counted or not kinds else 1 if counted & kinds else -1
