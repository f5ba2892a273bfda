"""What the models make of a reply: a row of numbers for each likely path, and one for no path."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from integrations.local import english, entailment

from . import examples, kinds, remembered
from .reply import READ, Reply, prepare, tidy
from .types import Candidate

# Each model is slower than the one before, and is given fewer paths.
COMPARED = 12
SHORTLIST = 4
FINALISTS = 2
QUESTION = 160
# A smaller share of a kind isn't worth the model's time.
SLIGHT = 0.1

FEATURES = (
    "nearness",  # Of the reply to the condition, in any language.
    "english_nearness",
    "vagueness",  # Of the condition: how near it is to replies that say nothing of a topic.
    "follows",  # The log-odds that the condition follows from the reply alone.
    "follows_question",  # The same, from the agent's question and the reply.
    "answer_fits",  # How well the condition suits this kind of answer.
    "same_side",  # Above 0 for a yes with a yes's condition, and below for a yes with a no's.
    "example",
    "none",
    "none_asks",  # The log-odds that the caller asks a question.
    "none_answer",  # An answer of a kind that no condition suits.
    "none_stall",  # A "sorry?", "hold on" or "hello" that no condition suits.
)

_SUBJECT = re.compile(r"^(the )?(caller|customer|user|client|patient|guest|tenant|candidate) ", re.IGNORECASE)


@dataclass(frozen=True)
class Evidence:
    """`rows` has a column for each of FEATURES, and a row for each of `paths` and then for no path."""

    reply: Reply
    paths: list[Candidate]
    matches: list[examples.Match]
    rows: np.ndarray

    def column(self, feature: str) -> np.ndarray:
        return self.rows[:, FEATURES.index(feature)]


def gather(question: str, words: str, candidates: Sequence[Candidate], language: str) -> Evidence:
    conditions = [tidy(each.condition)[:READ] for each in candidates]
    # Every condition has much the same subject, which would make them all alike.
    topics = [_SUBJECT.sub("", condition) for condition in conditions]
    vectors = remembered.vectors(topics)
    reply = prepare(words, language, vectors)
    matches = [examples.nearest(reply, each.examples) for each in candidates]
    found = {
        "nearness": vectors @ reply.vector,
        "english_nearness": np.zeros(len(candidates)),
        "vagueness": vectors @ kinds.centre(),
        "example": np.array([max(match.nearness - examples.RELATED, 0) for match in matches]),
    }

    promise = found["nearness"] + 4 * found["example"]
    kept = np.argsort(-promise, kind="stable")[:COMPARED]
    if reply.is_english:
        meaning = english.embed([reply.text])[0]
        found["english_nearness"][kept] = remembered.english_vectors([topics[i] for i in kept]) @ meaning
        promise += 2 * found["english_nearness"]
    kept = kept[np.argsort(-promise[kept], kind="stable")]
    # However many of the step's own paths are nearer, the likeliest global one must get its hearing.
    kept = list(dict.fromkeys([*kept[:SHORTLIST], *[i for i in kept if candidates[i].is_global][:1]]))

    found = {name: values[kept] for name, values in found.items()}
    shortlist = [conditions[index] for index in kept]
    by_kind, for_none = _by_kind(kinds.shares(reply.vector), kinds.shares(reply.opening), shortlist)
    found |= by_kind

    pairs = [(_said(reply.text), claim) for claim in (*shortlist, "The caller asks a question.")]
    follows = entailment.entail(pairs)
    found["follows"], for_none["none_asks"] = follows[:-1], follows[-1]
    promise = found["follows"] + 7 * promise[kept] + 10 * found["answer_fits"]
    found["follows_question"] = _after_question(question, reply.text, shortlist, found["follows"], promise)

    rows = np.zeros((len(kept) + 1, len(FEATURES)))
    for name, values in found.items():
        rows[:-1, FEATURES.index(name)] = values
    for name, value in {"none": 1.0, **for_none}.items():
        rows[-1, FEATURES.index(name)] = value
    return Evidence(reply, [candidates[i] for i in kept], [matches[i] for i in kept], rows)


def _said(text: str) -> str:
    return f'The caller says: "{text}"'


def _by_kind(
    whole: dict[str, float], opening: dict[str, float], conditions: list[str]
) -> tuple[dict[str, np.ndarray], dict[str, float]]:
    """How well each condition suits this kind of reply, and how far none of them does."""

    def fits(wordings: dict[str, str], shares: dict[str, float]) -> tuple[np.ndarray, float]:
        total, unmet = np.zeros(len(conditions)), 0.0
        for kind, wording in wordings.items():
            if shares[kind] >= SLIGHT:
                fit = _fit(wording, conditions)
                total += shares[kind] * fit
                unmet += shares[kind] * (1 - fit.max())
        return total, unmet

    either = {kind: (whole[kind] + opening[kind]) / 2 for kind in whole}
    answer, no_answer = fits(kinds.ANSWERS, either)
    _, no_stall = fits(kinds.STALLS, whole)
    side = np.zeros(len(conditions))
    if abs(lean := opening["yes"] - opening["no"]) >= SLIGHT:
        side = lean * (_fit(kinds.ANSWERS["yes"], conditions) - _fit(kinds.ANSWERS["no"], conditions))
    return {"answer_fits": answer, "same_side": side}, {"none_answer": no_answer, "none_stall": no_stall}


def _fit(wording: str, conditions: list[str]) -> np.ndarray:
    log_odds = remembered.entailments([(_said(wording), each) for each in conditions])
    return 1 / (1 + np.exp(-log_odds / 3))  # Flattened: the model is too sure of itself.


def _after_question(
    question: str, text: str, conditions: list[str], follows: np.ndarray, promise: np.ndarray
) -> np.ndarray:
    """Reads the likeliest conditions again, with the question. The rest keep their first reading."""
    finalists = np.argsort(-promise, kind="stable")[:FINALISTS]
    premise = f'The agent said: "{tidy(question)[-QUESTION:]}" The caller replied: "{text}"'
    again = follows.copy()
    again[finalists] = entailment.entail([(premise, conditions[index]) for index in finalists])
    return again
