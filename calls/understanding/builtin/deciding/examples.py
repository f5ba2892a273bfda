"""How near a reply is to the things that callers have said to take a path."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..cues import has_cue
from ..requests.parts import is_bare
from . import remembered
from .reply import READ, PreparedReply, readable, tidy
from .reply_kinds import letters

# Nearness at which an example starts to count, and at which it is the reply in other words.
RELATED = 0.5
SAME_MEANING = 0.85
PART = 0.8


@dataclass(frozen=True)
class Match:
    example: str = ""
    nearness: float = 0.0
    is_exact: bool = False


def nearest(reply: PreparedReply, examples: Sequence[str]) -> Match:
    texts = {readable(tidy(example)[:READ]): example for example in examples if example.strip()}
    said = letters(reply.text)
    for text, example in texts.items():
        if letters(text) == said:
            return Match(example, 1.0, is_exact=True)
    # A clause that is like an example counts, but never settles it: the other clauses may say more.
    parts = [(*each, PART) for each in zip(reply.clauses, reply.clause_vectors, strict=True)]
    matches = [
        Match(example, min(float(known @ vector), most))
        for (text, example), known in zip(texts.items(), remembered.vectors(list(texts)), strict=True)
        for words, vector, most in [(reply.text, reply.vector, 1.0), *parts]
        # To an embedding, "I don't want it" is nearly "I want it".
        if has_cue("negation", text) == has_cue("negation", words)
        # "No, I can't" is like any clause with a "can't" in it.
        and (most > PART or not is_bare(text))
    ]
    return max(matches, key=lambda match: match.nearness, default=Match())
