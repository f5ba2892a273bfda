"""The one stemmer. Passages are stored with their stems, so a change here needs a migration."""

import re

from flows.languages import in_all
from flows.languages.text import either

_ENDINGS = either(words.endings for words in in_all(lambda language: language.answers))
_ENDING = re.compile(rf"(?<=...){_ENDINGS}$")


def stem(word: str) -> str:
    """Enough of a word to tell "tickets" and "ticket", or "renting" and "rent", for the same."""
    return _ENDING.sub("", word) if word.isascii() and word.isalpha() else word
