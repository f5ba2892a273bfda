"""Digits that a caller types or says, in place of pressing keys."""

import re
from typing import NamedTuple

from flows.engine.words import words_in
from flows.spec.rules import MASK

_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen",
    "cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince",
    "शून्य एक दो तीन चार पाँच छह सात आठ नौ दस",
    "shunya ek do teen char paanch chhah saat aath nau das",
)
NUMBERS = {word: str(value) for words in _UNITS for value, word in enumerate(words.split())}
NUMBERS |= {"oh": "0", "o": "0", "nought": "0", "ज़ीरो": "0", "जीरो": "0", "पांच": "5", "छः": "6", "छे": "6"}
NUMBERS |= {"chaar": "4", "panch": "5", "chhe": "6"}
TENS = dict(zip("twenty thirty forty fifty sixty seventy eighty ninety".split(), "23456789", strict=True))  # noqa: SIM905
TIMES = {"double": 2, "doble": 2, "डबल": 2, "triple": 3, "treble": 3}
# These make a number that has no one reading as digits, so they are masked but never read.
OTHERS = {"hundred", "thousand", "veinte", "treinta", "cuarenta", "cincuenta", "sesenta", "setenta"}
OTHERS |= {"ochenta", "noventa", "cien", "ciento", "mil", "सौ", "हज़ार", "हजार"}
# These are ordinary words too, so alone they are no number.
HOMONYMS = {"oh", "o", "do", "once", "teen", "char", "das", "दो"}
FILLERS = {"it", "s", "its", "is", "that", "my", "the", "number", "code", "pin", "order", "ok", "okay", "um"}
FILLERS |= {"uh", "please", "hash", "pound", "es", "el", "mi", "número", "है", "मेरा", "नंबर", "hai"}

_WORD = "|".join(sorted([*NUMBERS, *TENS, *TIMES, *OTHERS], key=len, reverse=True))
_LETTER = r"[^\W\d]|[\u0900-\u0963]"
_TOKEN = rf"(?:\d|(?<!{_LETTER})(?:{_WORD})(?!{_LETTER}))"
_RUN = re.compile(rf"{_TOKEN}(?:[\s,.\-–/()]{{0,3}}{_TOKEN})*(?:\s?#)?", re.IGNORECASE)


class Digits(NamedTuple):
    digits: str | None
    alone: bool  # nothing else was said, so there is no request to look for


def read_digits(text: str) -> Digits:
    runs = [words_in(run) for run in _RUN.findall(text) if run.casefold() not in HOMONYMS]
    alone = set(words_in(_RUN.sub(" ", text))) <= FILLERS
    # In "one moment" the word is no digit.
    runs = [run for run in runs if alone or len(run) > 1 or run[0].isdecimal()]
    digits = _as_digits(runs[0]) if len(runs) == 1 else None
    return Digits(digits, alone and digits is not None)


def mask_digits(text: str) -> str:
    return _RUN.sub(lambda run: run[0] if run[0].casefold() in HOMONYMS else MASK, text)


def _as_digits(words: list[str]) -> str | None:
    digits, times, after_tens = "", 1, False
    for word in words:
        if word in TIMES:
            times = TIMES[word]
            continue
        number = "".join(str(int(c)) for c in word) if word.isdecimal() else NUMBERS.get(word)
        if word in TENS:
            digits += f"{TENS[word]}0"
        elif number is None:
            return None
        elif after_tens and times == 1 and len(number) == 1 and number != "0":
            digits = digits[:-1] + number
        else:
            digits += number[0] * (times - 1) + number
        times, after_tens = 1, word in TENS
    return digits or None
