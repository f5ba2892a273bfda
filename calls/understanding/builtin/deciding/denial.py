"""Finds conditions that the reply denies. "I don't have a lawyer" is very near to "has a lawyer"."""

import re
from collections.abc import Sequence

import numpy as np

from flows.languages.en.conditions import exception
from flows.languages.text import LETTER, either
from integrations.local import embedding, entailment

from ..cues import DECIDING, cue, has_cue
from ..requests.parts import is_bare
from .reply import PreparedReply, said

# Without its "not", how near a clause must be to be about a condition, and for nearness to settle it.
RELATED, NEAR = 0.3, 0.47
# The embedding hardly hears some negations, but a clause that needs its "not" is clearly nearer with it.
SLACK = 0.02
# "It still doesn't work" is a problem, so only a far nearer clause denies one: "there's no problem".
TROUBLE = 0.3
# In log-odds: what follows this well isn't denied, and how much better it must follow without the "not".
FOLLOWS, BETTER = -1, 2.5
STEM = 5  # letters that a verb keeps in all of its forms, and often in another language

_AFFIRMED = {word: plain for words in DECIDING for word, plain in words.affirmed.items()}
_NEGATION = re.compile(rf"(?<!{LETTER})(?:{either(_AFFIRMED)}|{cue('negation')})(?!{LETTER})", re.I)
# In "nahi sab theek hai", the no is an answer, and denies nothing after it.
_OPENING = re.compile(f"^{cue('opening')} ", re.I)
_WISH = re.compile(rf"{cue('wish')} (\w{{{STEM},}})", re.I)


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


def _forbids(clauses: Sequence[str], condition: str) -> bool:
    """Whether the very thing that is wanted is only ever said with a "not": "no la cancele"."""
    if not (wish := _WISH.search(condition)) or _NEGATION.search(condition):
        return False
    stem, is_denied = wish[1].lower()[:STEM], []
    for words in (_OPENING.sub("", clause).lower().split() for clause in clauses):
        for at in (at for at, word in enumerate(words) if word.startswith(stem)):
            near = " ".join(words[max(0, at - 2) : at + 2])
            is_denied.append(_NEGATION.search(near) and not has_cue("unable", " ".join(words)))
    return bool(is_denied) and all(is_denied)


def denied(
    reply: PreparedReply, conditions: Sequence[str], vectors: np.ndarray, follows: np.ndarray
) -> np.ndarray:
    """For each condition, whether the clause nearest to it would fit, but for that clause's negation."""
    nearness = vectors @ reply.clause_vectors.T
    found = np.zeros(len(conditions), bool)
    for index, condition in enumerate(conditions):
        if not reply.is_english and _forbids(reply.clauses, condition):
            found[index] = True
            continue
        nearest = nearness[index].argmax()
        clause, near = _OPENING.sub("", reply.clauses[nearest]), nearness[index, nearest]
        if not _NEGATION.search(clause) or _NEGATION.search(condition) or is_bare(clause):
            continue
        if reply.is_english and follows[index] > FOLLOWS:
            continue
        without = affirmed(clause)
        near_without = embedding.embed([without])[0] @ vectors[index]
        # "My order hasn't come" is near to "asks where it is" either way, and is a reason to ask.
        least = near + TROUBLE if has_cue("for_trouble", condition) else near - SLACK
        found[index] = near_without > max(NEAR, least) and not has_cue("for_questions", condition)
        if reply.is_english and not found[index] and max(near, near_without) >= RELATED:
            found[index] = entailment.entail([(said(without), condition)])[0] > follows[index] + BETTER
    return found
