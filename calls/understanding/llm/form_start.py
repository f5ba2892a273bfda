"""The keys of a JSON object that is still being written."""

import json
import re
from typing import Any

# Any other words before it may be a model's thoughts, with an object in them that it then thinks better of.
_OPENING = re.compile(r"\s*(<think>.*?</think>\s*)?(```\w*\s*)?\{", re.DOTALL)
_KEY = re.compile(r'\s*,?\s*("(?:[^"\\]|\\.)*")\s*:\s*')
_AFTER_A_NUMBER = re.compile(r"[\s,}]")
_decoder = json.JSONDecoder()


def keys_in(text: str) -> dict[str, Any]:
    """Those whose values are whole."""
    found: dict[str, Any] = {}
    if not (opening := _OPENING.match(text)):
        return found
    at = opening.end()
    while key := _KEY.match(text, at):
        try:
            name, (value, at) = json.loads(key[1]), _decoder.raw_decode(text, key.end())
        except (ValueError, RecursionError):
            break
        if type(value) in (int, float) and not _AFTER_A_NUMBER.match(text, at):
            break
        found.setdefault(name, value)
    return found
