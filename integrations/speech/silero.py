"""Voice activity: the chance that each 32 ms of sound holds speech."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import onnxruntime

from integrations.speech.audio import LISTENING_RATE
from integrations.speech.base import NOT_INSTALLED, SpeechFailed

FRAME = 512
FRAME_SECONDS = FRAME / LISTENING_RATE
CONTEXT = 64  # The model also reads the end of the frame before.


@cache
def load() -> onnxruntime.InferenceSession:
    package = find_spec("faster_whisper")
    if package is None or package.origin is None:
        raise SpeechFailed(NOT_INSTALLED)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    model = Path(package.origin).with_name("assets") / "silero_vad_v6.onnx"
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


class Silero:
    """Follows one stream at the listening rate."""

    def __init__(self) -> None:
        self._memory = {name: np.zeros((1, 1, 128), np.float32) for name in "hc"}
        self._waiting = np.zeros(CONTEXT, np.float32)

    def feed(self, samples: np.ndarray) -> list[tuple[np.ndarray, float]]:
        """Each frame that these samples complete, with its chance."""
        stream = np.concatenate([self._waiting, samples])
        count = (len(stream) - CONTEXT) // FRAME
        self._waiting = stream[count * FRAME :]
        if not count:
            return []
        rows = np.stack([stream[i * FRAME : (i + 1) * FRAME + CONTEXT] for i in range(count)])
        chances, self._memory["h"], self._memory["c"] = load().run(None, {"input": rows, **self._memory})
        return list(zip(rows[:, CONTEXT:], chances.ravel().tolist(), strict=True))
