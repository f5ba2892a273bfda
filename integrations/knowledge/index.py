"""Ranks passages by meaning and by words, in memory."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np

from integrations.knowledge.words import terms

# What a passage gains, on top of its cosine, for holding every word of the query.
WORDS_WEIGHT = 0.4


def term_codes(text: str) -> np.ndarray:
    """A number for each different term, so that a whole base's words are searched as one array."""
    return np.array(sorted({crc32(term.encode()) for term in terms(text)}), "<u4")


class Index:
    def __init__(self, vectors: np.ndarray, codes: Sequence[np.ndarray]) -> None:
        self.vectors = vectors
        flat = np.concatenate([np.zeros(0, "<u4"), *codes])
        order = np.argsort(flat)
        self._codes = flat[order]
        self._holders = np.repeat(np.arange(len(codes), dtype=np.int32), [len(each) for each in codes])[order]

    def nearest(self, query: str, vector: np.ndarray, count: int) -> list[tuple[int, float, float]]:
        """The best passages' positions, each with its cosine and a score from 0 to 1."""
        cosines = np.einsum("ij,j->i", self.vectors, vector)  # `@` would wake a thread on every core.
        scores = (cosines.clip(0, 1) + WORDS_WEIGHT * self._shares(query)) / (1 + WORDS_WEIGHT)
        best = np.argsort(-scores, kind="stable")[:count]
        return [(int(position), float(cosines[position]), float(scores[position])) for position in best]

    def _shares(self, query: str) -> np.ndarray:
        """How much of the query's wording each passage holds, a rare word counting for more."""
        shares, total = np.zeros(len(self.vectors), np.float32), 0.0
        for code in term_codes(query):
            holders = self._holders[self._codes.searchsorted(code) : self._codes.searchsorted(code, "right")]
            rarity = np.log1p(len(self.vectors) / max(len(holders), 1))
            shares[holders] += rarity
            total += rarity
        return shares / (total or 1)
