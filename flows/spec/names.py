"""How a text names a value."""

import re
from collections.abc import Iterator
from typing import Any

SENT = "recipient_data."
# \w leaves out the vowel signs of Indic scripts. The look-behind spares a regex's \p{Greek}.
_WORD = r"[\w\u0900-\u0DFF]"
VARIABLE = re.compile(rf"(?<!\\[pP])\{{((?!\d){_WORD}+(?:[.-]{_WORD}+)*)\}}")
ITEM = "item"


def names_in(template: Any) -> Iterator[str]:
    """The variables in a text, or anywhere in a JSON value."""
    if isinstance(template, str):
        yield from VARIABLE.findall(template)
    elif isinstance(template, dict | list | tuple):
        for item in template.values() if isinstance(template, dict) else template:
            yield from names_in(item)
