"""Finding the passage that answers a question. No Django here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from integrations.knowledge import relevance
from integrations.knowledge.index import Index, term_codes
from integrations.knowledge.splitter import split
from integrations.local import english, entailment
from integrations.local.embedding import embed

JUDGED = 3
MAX_QUERY = 500


@dataclass(frozen=True)
class Found:
    """`score`, from 0 to 1, is nearness in meaning and words. `matches`: it can be spoken as the answer."""

    text: str
    source: str
    base: str
    score: float
    matches: bool


def load() -> None:
    """Fetches and opens the models, so that no caller waits for that."""
    embed(["."])
    relevance.reader.load()
    english.embed(["."])
    entailment.entail([(".", ".")])


def best(texts: Sequence[str], query: str) -> Found | None:
    """The passage of these texts that answers the query, or None. Keep it off the event loop."""
    passages, index = _indexed(tuple(texts))
    query = query.strip()[-MAX_QUERY:]
    if not passages or not query:
        return None
    nearest = index.nearest(query, embed([query])[0], JUDGED)
    found = [Found(passages[position], "", "", score, False) for position, _, score in nearest]
    first = judged(query, found, [cosine for _, cosine, _ in nearest])[0]
    return first if first.matches else None


def judged(query: str, found: Sequence[Found], cosines: Sequence[float]) -> list[Found]:
    """Marks which of the first few passages answer the query, and puts those first, the surest leading."""
    margins = relevance.margins(query, [each.text for each in found[:JUDGED]], cosines[:JUDGED])
    answers = sorted((i for i, margin in enumerate(margins) if margin >= 0), key=lambda i: -margins[i])
    if not answers:
        reworded = relevance.second_look(query, [each.text for each in found[:JUDGED]])
        answers = [] if reworded is None else [reworded]
    rest = [each for position, each in enumerate(found) if position not in answers]
    return [replace(found[position], matches=True) for position in answers] + rest


@lru_cache(maxsize=64)
def _indexed(texts: tuple[str, ...]) -> tuple[list[str], Index]:
    passages = [passage for text in texts for passage in split(text)]
    return passages, Index(embed(passages), [term_codes(passage) for passage in passages])
