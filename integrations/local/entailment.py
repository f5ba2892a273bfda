"""Whether one text follows from another."""

from collections.abc import Sequence

import numpy as np

from integrations.local.encoder import Encoder

MODEL = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"

_encoder = Encoder(MODEL, max_tokens=128)


def entail(pairs: Sequence[tuple[str, str]]) -> np.ndarray:
    """For each premise and hypothesis, the log-odds that the hypothesis follows: above 0 is likely.

    The model is English. A pair is cut to 128 tokens, from the end of its longer text.
    """
    if not pairs:
        return np.zeros(0, np.float32)
    logits = _encoder.run(pairs)[0]
    return logits[:, 0] - logits[:, 1]
