"""Whether a phone number or a code is plainly whole, so that the caller needn't wait out a pause for more."""

from datetime import UTC, datetime
from functools import lru_cache
from string import ascii_uppercase, digits

import phonenumbers

from calls.understanding.builtin.answers.readers import read_words
from calls.understanding.builtin.answers.types import Wanted
from flows.spec import identifiers
from flows.spec.code_shape import shape_of

LONGEST_TEXT = 200  # It is read on the loop that carries every call's sound.
LOOK_BACK = 6  # words
# A country code and a trunk prefix can make the start of a number look like the whole of another.
MOST_PREFIX = 4


@lru_cache(maxsize=256)
def is_whole(text: str, language: str, kind: str | None, pattern: str, region: str) -> bool:
    """Their last word completes a valid answer, and no longer one begins with it."""
    if len(text) > LONGEST_TEXT or not (kind == "phone" or (kind == "code" and pattern)):
        return False
    wanted = Wanted("answer", kind, pattern=pattern, region=region)

    def holds_one(words: list[str]) -> bool:
        value = read_words(wanted, " ".join(words), language=language, now=datetime.now(UTC)).value
        if not isinstance(value, str):
            return False
        return _is_a_whole_number(value, region) if kind == "phone" else _is_a_whole_code(value, pattern)

    # Words after a whole answer may be the start of a correction.
    words = text.split()
    return holds_one(words) and not any(holds_one(words[:-back]) for back in range(1, LOOK_BACK + 1))


def _is_a_whole_number(number: str, region: str) -> bool:
    if not identifiers.is_in_use(number, region):
        return False
    national = phonenumbers.national_significant_number(phonenumbers.parse(number))
    longer = (start + "2" * more for start in (number, national) for more in range(1, MOST_PREFIX + 1))
    return not any(identifiers.is_in_use(each, region) for each in longer)


def _is_a_whole_code(code: str, pattern: str) -> bool:
    shape = shape_of(pattern)
    place = shape.past(shape.start, code)
    return shape.can_end(place) and not any(shape.past(place, more) for more in ascii_uppercase + digits)
