"""The models' results for a flow's own texts, which come round on every call."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

import numpy as np

from integrations.local import embedding, english, entailment

Key = TypeVar("Key")


class Remembered(Generic[Key]):
    """Like `lru_cache`, but for each row of a batch, and running all that are missing as one batch."""

    def __init__(self, model: Callable[[Sequence[Key]], np.ndarray], size: int = 10_000) -> None:
        self._model, self._size = model, size
        self._rows: OrderedDict[Key, np.ndarray] = OrderedDict()
        self._lock = threading.Lock()

    def __call__(self, keys: Sequence[Key]) -> np.ndarray:
        with self._lock:
            found = {key: self._rows[key] for key in keys if key in self._rows}
        if missing := [key for key in dict.fromkeys(keys) if key not in found]:
            found.update(zip(missing, (row.copy() for row in self._model(missing)), strict=True))
        with self._lock:
            for key, row in found.items():
                self._rows[key] = row
                self._rows.move_to_end(key)
            while len(self._rows) > self._size:
                self._rows.popitem(last=False)
        return np.array([found[key] for key in keys])


vectors = Remembered(embedding.embed)
english_vectors = Remembered(english.embed)
entailments = Remembered(entailment.entail)
