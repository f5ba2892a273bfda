"""Finds conditions that the reply denies. "I don't have a lawyer" is very near to "has a lawyer"."""

import re
from collections.abc import Sequence

import numpy as np

from flows.languages.en.conditions import exception
from flows.languages.text import LETTER
from integrations.local import embedding, entailment

from ..cues import DECIDING, cue, has_cue
from .reply import PreparedReply, said

# The least nearness at which a clause is about a condition at all.
RELATED = 0.3
# In log-odds, how much better the condition must follow without the "not", if it still doesn't quite.
BY = 3.5
# With no entailment model for the language, how near the clause must come without its "not", and by how much.
NEAR, NEARER = 0.62, 0.15

_NEGATION = re.compile(rf"(?<!{LETTER}){cue('negation')}(?!{LETTER})", re.I)
# In "nahi sab theek hai", the no is an answer, and denies nothing after it.
_OPENING = re.compile(f"^{cue('opening')} ", re.I)
_AFFIRMED = {word: plain for words in DECIDING for word, plain in words.affirmed.items()}


def affirmed(clause: str) -> str:
    """The clause with its negation taken out."""
    return " ".join(
        _NEGATION.sub(lambda found: _AFFIRMED.get(re.sub("['’]", "", found[0].lower()), ""), clause).split()
    )


def excepted(reply: PreparedReply, conditions: Sequence[str]) -> np.ndarray:
    """For each condition, whether the reply says the very thing that it rules out."""
    ruled_out = [exception(condition) if reply.is_english else None for condition in conditions]
    return np.array(
        [bool(claim and entailment.entail([(said(reply.text), claim)])[0] > 0) for claim in ruled_out]
    )


def denied(
    reply: PreparedReply, conditions: Sequence[str], vectors: np.ndarray, follows: np.ndarray
) -> np.ndarray:
    """For each condition, whether the clause nearest to it would fit, but for that clause's negation."""
    nearness = vectors @ reply.clause_vectors.T
    found = np.zeros(len(conditions), bool)
    for index, condition in enumerate(conditions):
        clause, near = reply.clauses[nearness[index].argmax()], nearness[index].max()
        clause = _OPENING.sub("", clause)
        without = affirmed(clause)
        if not has_cue("negation", clause) or has_cue("negation", condition) or " " not in without:
            continue
        if reply.is_english:
            if near >= RELATED and follows[index] <= 0:
                found[index] = entailment.entail([(said(without), condition)])[0] > min(
                    0, follows[index] + BY
                )
        # "My order hasn't come" is a reason to ask where it is.
        elif not has_cue("for_questions", condition):
            found[index] = embedding.embed([without])[0] @ vectors[index] > max(NEAR, near + NEARER)
    return found
