"""English replies that only imply yes or no: "I'm driving", to "Is this a good time?"."""

import numpy as np

from flows.languages.en.statements import after_hesitation, claims, is_inverted, is_negative
from integrations.local.embedding import embed
from integrations.local.entailment import entail
from integrations.local.hub import ModelUnavailable

from ..clauses import clauses, joined, last_question
from .speech import quoted
from .types import Evidence, Parsed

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
# In log-odds: how well a no must follow from the words after a yes, and by how much better than a yes.
_DENIES, _BY = -0.5, 3
# And a yes from the words after a no. Higher, since the model hears a yes in "I want the blue one" too.
_AFFIRMS = 3.5


def evidence(question: str, reply: str) -> np.ndarray:
    question, reply = last_question(question), after_hesitation(reply)
    exchange = f"Question: {question} Answer: {reply}"
    pairs = [(reply, claim) for claim in claims(question)]
    pairs += [
        (exchange, f"The {ending}.") for ending in ("answer is yes", "answer is no", "person does not know")
    ]
    asked, said = embed([question, reply])
    return np.array([*entail(pairs) / 4, 4 * asked @ said, bool(is_negative(reply)), 1])


def chances(facts: np.ndarray, weights: np.ndarray) -> np.ndarray:
    odds = np.exp(facts @ weights)
    return odds / odds.sum(axis=-1, keepdims=True)


def contradicts(question: str, words: str, spoken: bool) -> bool:
    """Whether the words plainly give the other answer. Overruling a spoken one takes more than a guess."""
    question = last_question(question)
    if len(words) > _LONGEST or not question:
        return False
    exchange = f"Question: {question} Answer: {after_hesitation(words)}"
    affirmed, denied = claims(question)
    try:
        if not spoken:
            return is_inverted(question) and bool(entail([(exchange, affirmed)])[0] > _AFFIRMS)
        no = entail([(exchange, denied)])[0]
        return bool(no > _DENIES and no - entail([(exchange, affirmed)])[0] > _BY)
    except ModelUnavailable:
        return False


def read_indirect(question: str, reply: str) -> Parsed:
    if len(reply) > _LONGEST:
        return Parsed(None, 0.6, "The reply was long, with no yes or no in it.")
    try:
        odds = chances(evidence(question, reply), WEIGHTS)
        # What leads up to an answer can drown it: "I don't dispute that, I'm just broke".
        is_unsure = odds[:2].max() < SURE_ENOUGH
        if is_unsure and (last := joined(clauses(reply)[-1:])) != joined([after_hesitation(reply)]):
            alone = chances(evidence(question, last), WEIGHTS)
            if alone[:2].argmax() == odds.argmax():
                odds = (odds + alone) / 2
        yes, no, neither = map(float, odds)
    except ModelUnavailable:
        return Parsed(
            None, 0.5, "No plain yes or no was heard, and the model for indirect answers is missing."
        )
    if max(yes, no) < SURE_ENOUGH:
        return Parsed(None, round(neither, 3), "The reply doesn't clearly imply yes or no.")
    meaning = "yes" if yes > no else "no"
    return Parsed(
        yes > no,
        round(max(yes, no), 3),
        f"The caller implied a {meaning}: {quoted(reply)}",
        evidence=Evidence(measured=True),
    )
