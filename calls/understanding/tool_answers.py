"""The built-in model's pick among an action's paths, from what its tool answered."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

from calls.understanding import threads
from calls.understanding.builtin import deciding
from calls.understanding.builtin.cues import cue
from flows.engine.effects import Understand
from flows.engine.inputs import Choice

ABOUT_THE_CALLER = re.compile(rf"\b{cue('subject')}\b", re.I)
SENTENCES = 6
LONGEST = 200  # characters of a value: a longer one is data, and no verdict


def decide(effect: Understand) -> Choice | None:
    """None when no tool has just answered, or its answer fits no path."""
    last = effect.conversation[-1] if effect.conversation else None
    if not last or last.speaker != "tool":
        return None
    offers = [
        o for o in effect.offers if not (o.is_global or o.collect or ABOUT_THE_CALLER.search(o.condition))
    ]
    told = ""
    with suppress(ValueError):  # A long answer is cut short.
        told = " ".join(islice(_sentences("result", json.loads(last.text)), SENTENCES))
    if not (offers and told):
        return None
    threads.load()
    choice = deciding.rank("", told, offers)
    fitted = next((offer.condition for offer in offers if offer.id == choice.path), None)
    return replace(choice, reason=f"The tool's answer fitted “{fitted}”.") if choice.path else None


def _sentences(name: str, value: Any) -> Iterator[str]:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]", " ", name).lower().removeprefix("is ")
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _sentences(key, item)
    elif isinstance(value, bool):
        yield f"It is {'' if value else 'not '}{words}."
    elif isinstance(value, list):
        yield f"There are {len(value) or 'no'} {words}."
    elif isinstance(value, str) and 0 < len(value) <= LONGEST:
        yield f"The {words} is {value.replace('_', ' ')}."
