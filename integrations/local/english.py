"""English texts as vectors. Slower than `embedding`, and better at telling near topics apart."""

from collections.abc import Sequence

import numpy as np

from integrations.local.encoder import Encoder

MODEL = "sentence-transformers/all-mpnet-base-v2"

_encoder = Encoder(MODEL, max_tokens=128)


def embed(texts: Sequence[str]) -> np.ndarray:
    """A unit row for each text. There must be at least one."""
    return _encoder.run(texts)[0]
