"""What each language has to say about requests, and the notation it says it in.

Patterns are regular expressions over `text.plain()` words. They match whole words only. A comma stands
for any punctuation and for both ends of the reply. ` ~ ` skips up to three words of a clause, and ` ~~ `
skips up to eight words or commas. No gap is unbounded, so matching takes linear time.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

Patterns = Sequence[str]


@dataclass(frozen=True)
class Wording:
    #: The usual spelling of a word, and its other spellings, space-separated.
    spellings: Mapping[str, str]
    #: Words that show a sentence is in this language, and that names and addresses lack.
    grammar: str
    #: A pattern for weaker signs of the language, such as its articles.
    backing: str
    #: Ways to make each request, `wrong_number` included.
    says: Mapping[str, Patterns]
    #: Look-alikes of each request. They are blanked out first, so a real one beside them still counts.
    harmless: Mapping[str, Patterns]
    #: Words that hint at each request without settling it.
    hints: Mapping[str, Patterns]
    #: Requests only when nothing but `filler` is said with them, such as "hello?".
    alone: Mapping[str, Patterns]
    #: Other things to recognise in a reply or in the agent's line; `matching.Sign` lists them.
    signs: Mapping[str, Patterns]


def any_of(words: str) -> str:
    """A group of the space-separated alternatives. An underscore is a space within one."""
    return "(?:" + "|".join(word.replace("_", " ") for word in words.split()) + ")"


def compile_patterns(patterns: Patterns) -> re.Pattern[str]:
    body = "|".join(f"(?:{pattern})" for pattern in patterns) or "(?!)"
    body = body.replace(" ~~ ", r"(?: [^ ]+){0,8}? ").replace(" ~ ", r"(?: [^ ,]+){0,3}? ")
    return re.compile(rf"(?<![^ ])(?:{body})(?![^ ])")
