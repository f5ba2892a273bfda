"""How long a pause must last to end the caller's turn, going by what they have said so far."""

import re

from flows.languages import mixed
from flows.languages.numbers import DIGIT_SCALES, HOMONYMS, REPEATS, digit_words
from flows.languages.text import fold, words_in
from integrations.speech import Hint

# Each is a multiple of the usual pause.
SHORT_NUMBER = 1.25
MID_SENTENCE = 2.2
MID_NUMBER = 2.6
MID_DIGITS = 3.4

_WORDS = mixed(lambda language: language.turns)
UNFINISHED = re.compile(rf"(^| ){_WORDS.unfinished}$")
FINISHED = re.compile(rf"(^| ){_WORDS.finished}$")
CODE = re.compile(_WORDS.asks_for_a_code)
ORDINARY_WORDS = {word for word in HOMONYMS if not re.fullmatch(_WORDS.last_digits, word)}


def patience(text: str, hint: Hint, *, is_whole: bool = False) -> float:
    """`is_whole` when the words hold all of the phone number or the code that was asked for."""
    words = words_in(text)
    said = " ".join(words)
    if not words:
        return 1
    if is_whole and not _leads_on(text, said):
        # "Twenty" may yet become "twenty-three", which is no longer.
        return MID_NUMBER if _may_be_round(words[-1]) else 1
    if hint.expects in ("code", "email", "name") and len(words[-1]) == 1:
        return MID_DIGITS if hint.expects == "code" else MID_NUMBER  # They are spelling.
    if digits := _trailing_digits(words):
        if hint.expects in ("digits", "phone", "code") or CODE.search(hint.question.casefold()):
            return MID_DIGITS
        # "Thirty-seven" is whole, where "thirty" and "three seven" may go on.
        whole = digits == 2 and hint.expects in ("number", "money") and re.fullmatch(r"[1-9]{2}", words[-1])
        short = digits == 1 or whole or hint.expects == "time" or (digits == 2 and hint.expects == "date")
        return SHORT_NUMBER if short else MID_NUMBER
    return MID_SENTENCE if _leads_on(text, said) else 1


def _leads_on(text: str, said: str) -> bool:
    trails_off = text.rstrip().endswith(("...", "…", ",", "-"))
    return trails_off or bool(UNFINISHED.search(said) and not _is_whole(text, said))


def _may_be_round(word: str) -> bool:
    if word.isdecimal():
        return bool(re.search("[2-9]0$|00$", word))
    value = digit_words().get(fold(word), 0)
    return fold(word) in DIGIT_SCALES or (value >= 20 and value % 10 == 0)


def _is_whole(text: str, said: str) -> bool:
    """ "Yes, it is" and "Who is?" end on a word that elsewhere leads on."""
    return text.rstrip().endswith("?") or bool(FINISHED.search(said))


def _trailing_digits(words: list[str]) -> int:
    count = 0
    values = dict.fromkeys([*DIGIT_SCALES, *REPEATS], 10) | digit_words()
    for word in reversed(words):
        if word.isdecimal():
            count += len(word)
        elif (word := fold(word)) in values and word not in ORDINARY_WORDS:
            count += 1 if values[word] < 10 else 2
        else:
            break
    return count
