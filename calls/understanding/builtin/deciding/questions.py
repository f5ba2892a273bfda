"""Tells a question about an offer from an answer to it.

"How long does the demo take?" shares its words with "agrees to a demo", which misleads every model.
"""

import re

import numpy as np

from .types import Candidate

_INQUIRY = re.compile(
    r"^(?:(?:and|so|but|well|sorry|um|uh|hmm|wait|y|pero)\W+)*"
    r"(?:what|whats|when|where|who|why|which|how|is|are|was|does|did|(?:do|will|would) (?:i|you|we|they)"
    r"|(?:will|would) (?:the|there|this)|will it|¿|qué|cuánt[oa]s?|cuándo|dónde|cómo|cuál|quién)(?:\b|(?<=¿))"
    r"|(?<!\S)(?:क्या|कब|कहाँ|कहां|कौन|क्यों|कैसे|कितन[ाीे])(?![^\s?])",
    re.IGNORECASE,
)
# Shaped like a question, but it proposes or takes up something.
_REQUEST = re.compile(
    r"\b(?:(?:how|what) about|why not|why don['’]?t|(?:can|could|shall) (?:i|we|you)|possible|instead|other"
    r"|another|else|sign up|podemos|podría|puedo|puede|qué tal|otr[oa])\b|सकत[ाीे]",
    re.IGNORECASE,
)
# The agent invites any topic, so "How do I close my account?" may well mean "wants to close it".
_INVITATION = re.compile(
    r"\b(?:help|assist\w*|else|further|questions?|welcome|hello|hi|call(?:ing)?(?= about| today| regarding)"
    r"|for calling|reached|tell me|reason|what(?! about)\b.*\b(?:about|problem|issue|need|want|like"
    r"|brings|do for)|ayud\w+|algo más|hola)\b|मदद|सहायता|नमस्ते",
    re.IGNORECASE,
)
_FOR_QUESTIONS = re.compile(
    r"\b(?:ask|question|[ei]nquir|quer|know|hear|information|details? (?:of|about)|status|help|pregunt)", re.I
)
_FOR_ANSWERS = re.compile(
    r"\b(?:agree|accept|confirm|consent|declin|refus|reject|choos|chose|pick|select|interested|happy|satisfied"
    r"|gives?\b|gave|given|provide|names?\b|yes\b|no\b)",
    re.IGNORECASE,
)


def mismatches(question: str, reply: str, paths: list[Candidate]) -> dict[str, np.ndarray]:
    """When the caller only asks for information: which conditions wait for something else."""
    last_asked = question.rpartition(". ")[2]
    inquires = bool(_INQUIRY.search(reply)) and not _REQUEST.search(reply)
    is_offer = bool(last_asked) and not _INVITATION.search(last_asked)
    unasked = np.array([inquires and not _FOR_QUESTIONS.search(path.condition) for path in paths])
    wants_answer = np.array([bool(_FOR_ANSWERS.search(path.condition)) for path in paths])
    answers_offer = np.array([is_offer and not path.is_global for path in paths])
    return {"asks_not_answers": unasked & wants_answer, "asks_about_offer": unasked & answers_offer}
