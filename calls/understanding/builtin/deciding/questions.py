"""Tells a question about an offer from an answer to it.

"How long does the demo take?" shares its words with "agrees to a demo", which misleads every model.
"""

import re

import numpy as np

from flows.languages.text import LETTER

from ..cues import cue, has_cue
from .types import Candidate

_INQUIRY = re.compile(rf"(?:{cue('inquiry_lead')}\W+)*{cue('inquiry_start')}(?!{LETTER})", re.I)


def mismatches(question: str, reply: str, paths: list[Candidate]) -> dict[str, np.ndarray]:
    """When the caller only asks for information: which conditions wait for something else."""
    last_asked = question.rpartition(". ")[2]
    inquires = bool(_INQUIRY.match(reply) or has_cue("inquiry", reply)) and not has_cue("proposal", reply)
    is_offer = bool(last_asked) and not has_cue("invitation", last_asked)
    unasked = np.array([inquires and not has_cue("for_questions", path.condition) for path in paths])
    wants_answer = np.array([has_cue("for_answers", path.condition) for path in paths])
    return {"asks_not_answers": unasked & wants_answer, "asks_about_offer": unasked & is_offer}
