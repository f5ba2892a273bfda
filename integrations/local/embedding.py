"""Texts as vectors: the nearer two are in meaning, the larger their dot product."""

from collections.abc import Sequence

import numpy as np

from integrations.local.encoder import Encoder

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
DIMENSIONS = 384

_encoder = Encoder(MODEL, max_tokens=128)


def embed(texts: Sequence[str]) -> np.ndarray:
    """A unit row for each text, in any of some fifty languages. Only its first 128 tokens are read."""
    if not texts:
        return np.zeros((0, DIMENSIONS), np.float32)
    return _encoder.run(texts)[0]


def common_words() -> list[str]:
    """The words that the model knows whole, in every language, commonest first."""
    tokenizer = _encoder.load()[0]
    tokens = map(tokenizer.id_to_token, range(tokenizer.get_vocab_size(with_added_tokens=False)))
    return [token[1:] for token in tokens if token and token[0] == "▁" and token[1:]]
