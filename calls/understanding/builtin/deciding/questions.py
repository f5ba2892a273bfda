"""Tells a question about an offer from an answer to it.

"How long does the demo take?" shares its words with "agrees to a demo", which misleads every model.
"""

import numpy as np

from flows.engine.effects import Offer

from ..answers.non_answers import is_question
from ..answers.speech import Speech
from ..clauses import last_question
from ..cues import has_cue


def mismatches(question: str, reply: str, paths: list[Offer]) -> dict[str, np.ndarray]:
    """When the caller only asks for information: which conditions wait for something else."""
    last_asked = last_question(question)
    asks = reply.startswith("¿") or is_question(Speech(reply).words) or has_cue("inquiry", reply)
    inquires = asks and not has_cue("proposal", reply)
    is_offer = bool(last_asked) and not has_cue("invitation", last_asked)
    unasked = np.array([inquires and not has_cue("for_questions", path.condition) for path in paths])
    wants_answer = np.array([has_cue("for_answers", path.condition) for path in paths])
    return {"asks_not_answers": unasked & wants_answer, "asks_about_offer": unasked & is_offer}
