"""English replies that only imply yes or no: "I'm driving", to "Is this a good time?"."""

import re

import numpy as np

from integrations.local.embedding import embed
from integrations.local.entailment import entail
from integrations.local.hub import ModelUnavailable

from .speech import quoted
from .statements import claims, last_question
from .types import Reading

# A row for each of `evidence`'s numbers and a column each for yes, no and neither,
# from `benchmarks/answers.py --fit`.
WEIGHTS = np.array(
    [
        [1.08, -1.15, 0.07],
        [-0.2, 0.83, -0.63],
        [1.32, -0.79, -0.54],
        [-0.33, 0.75, -0.42],
        [-1.15, -0.09, 1.25],
        [0.92, -0.14, -0.77],
        [0.57, -0.69, 0.12],
        [0.87, -0.45, -0.42],
    ]
)
# Below this, asking again costs less than a wrong answer would.
SURE_ENOUGH = 0.7
# The model reads little more than this, and a speech this long implies no one thing.
_LONGEST = 300
_NEGATIVE = re.compile(r"n['’]t\b|\b(?:not|never|no|nothing|too|rather|prefer|instead|only)\b", re.I)


def evidence(question: str, reply: str) -> np.ndarray:
    question = last_question(question)
    exchange = f"Question: {question} Answer: {reply}"
    pairs = [(reply, claim) for claim in claims(question)]
    pairs += [
        (exchange, f"The {ending}.") for ending in ("answer is yes", "answer is no", "person does not know")
    ]
    asked, said = embed([question, reply])
    return np.array([*entail(pairs) / 4, 4 * asked @ said, bool(_NEGATIVE.search(reply)), 1])


def chances(facts: np.ndarray, weights: np.ndarray) -> np.ndarray:
    odds = np.exp(facts @ weights)
    return odds / odds.sum(axis=-1, keepdims=True)


def read_indirect(question: str, reply: str) -> Reading:
    if len(reply) > _LONGEST:
        return Reading(None, 0.6, "The reply was long, with no yes or no in it.")
    try:
        yes, no, neither = map(float, chances(evidence(question, reply), WEIGHTS))
    except ModelUnavailable:
        return Reading(
            None, 0.5, "No plain yes or no was heard, and the model for indirect answers is missing."
        )
    if max(yes, no) < SURE_ENOUGH:
        return Reading(None, round(neither, 3), "The reply doesn't clearly imply yes or no.")
    meaning = "yes" if yes > no else "no"
    return Reading(yes > no, round(max(yes, no), 3), f"The caller implied a {meaning}: {quoted(reply)}")
