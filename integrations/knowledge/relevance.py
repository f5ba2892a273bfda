"""Whether a passage answers a question well enough to be spoken as it is.

The floors were fitted on the `fit` topics of benchmarks/data/knowledge.jsonl. They lean towards silence:
"I can't answer that" does less harm than the answer to another question.
"""

from collections.abc import Sequence

import numpy as np
import regex

from integrations.knowledge.words import PATTERNS, ROMANISED, language, terms
from integrations.local import english, entailment
from integrations.local.encoder import Encoder

# An English model that reads the question and the passage together.
MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"
RELEVANCE_FLOOR = -2.0
RELEVANCE_PER_COSINE = 25
ENGLISH_COSINE_FLOOR = 0.2
OTHER_COSINE_FLOOR = 0.5
# The second look: the least nearness that is worth one, the weights of `evidence` and the chance to reach.
WORTH_A_LOOK = 0.6
WEIGHTS = np.array([5.77, 3.38, 4.47, 2.7])
SURE_ENOUGH = 0.75

ASKS_PRICE = regex.compile(rf"(?i)\b{PATTERNS.asks_price}\b")
GIVES_PRICE = regex.compile(rf"(?i)\p{{Sc}}|%|\b{PATTERNS.gives_price}")

reader = Encoder(MODEL, max_tokens=128)


def margins(query: str, passages: Sequence[str], cosines: Sequence[float]) -> list[float]:
    """For each passage, how far it clears the bar, in cosine's units. Below 0 it is no answer."""
    spoken = language(query)
    result = [-1.0] * len(passages)
    in_english = []
    for position, (passage, cosine) in enumerate(zip(passages, cosines, strict=True)):
        if not _could_answer(query, passage):
            continue
        written = language(passage)
        if not spoken == written == "en":
            result[position] = _by_meaning(query, passage, cosine, spoken, written)
        elif cosine >= ENGLISH_COSINE_FLOOR:
            in_english.append(position)
    if in_english:
        scores = reader.run([(query, passages[position]) for position in in_english])[0][:, 0]
        for position, score in zip(in_english, scores, strict=True):
            result[position] = (float(score) - RELEVANCE_FLOOR) / RELEVANCE_PER_COSINE
    return result


def second_look(query: str, passages: Sequence[str]) -> int | None:
    """The passage that answers in other words than the query's, which the reader of `margins` misses."""
    position, facts = evidence(query, passages) or (None, None)
    return position if facts is not None and 1 / (1 + np.exp(-facts @ WEIGHTS)) >= SURE_ENOUGH else None


def evidence(query: str, passages: Sequence[str]) -> tuple[int, np.ndarray] | None:
    """The nearest English passage: its lead, whether the query asks its question, and whether it answers."""
    if not passages or language(query) != "en" or not terms(query):
        return None
    questions = [regex.split(r"(?<=\?)\s", passage)[0] for passage in passages]
    texts = list(dict.fromkeys([query, *passages, *questions]))
    vectors = dict(zip(texts, english.embed(texts), strict=True))
    nearness = [(vectors[a] + vectors[b]) @ vectors[query] for a, b in zip(passages, questions, strict=True)]
    best = int(np.argmax(nearness))
    passage, near = passages[best], nearness.pop(best)
    if near < WORTH_A_LOOK or language(passage) != "en" or not _could_answer(query, passage):
        return None
    asks, answers = entailment.entail(
        [
            (f'The caller says: "{query}"', f"The caller asks: {questions[best]}"),
            (passage, f'This answers the question "{query}"'),
        ]
    )
    # With no rival, or only far ones, a passage leads by what it has over the least that counts.
    return best, np.array([near - max([WORTH_A_LOOK / 2, *nearness]), asks / 10, answers / 10, 1])


def _could_answer(query: str, passage: str) -> bool:
    if not terms(query) or (passage.endswith("?") and not regex.search(r"[.!।] ", passage)):
        return False
    if regex.fullmatch(r"\p{L}+( \p{L}+)?", passage):  # A title that has nothing under it
        return False
    return not ASKS_PRICE.search(query) or bool(GIVES_PRICE.search(passage))


def _by_meaning(query: str, passage: str, cosine: float, spoken: str, written: str) -> float:
    asked = set(terms(query))
    shared = len(asked.intersection(terms(passage))) / len(asked)
    if ROMANISED in spoken + written:
        # The embedding finds any two romanised texts alike, so only words count, and not one alone.
        return (shared - 0.6) / 4 if len(asked) > 1 else -1
    if spoken == written:
        # Texts in one language lie nearer each other, and a true answer usually repeats a word.
        return cosine - OTHER_COSINE_FLOOR - 0.3 * (1 - shared)
    return cosine - OTHER_COSINE_FLOOR
