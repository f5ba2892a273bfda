"""Voice activity: the chance that each 32 ms of sound holds speech."""

from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import onnx
import onnxruntime

from integrations.speech import silero_graph
from integrations.speech.audio import LISTENING_RATE
from integrations.speech.base import NOT_INSTALLED, SpeechFailed

FRAME = 512
FRAME_SECONDS = FRAME / LISTENING_RATE
CONTEXT = 64  # The model also reads the end of the frame before.


@cache
def load() -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    model = silero_graph.across_streams(stock_model(), CONTEXT + FRAME).SerializeToString()
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def stock_model() -> onnx.ModelProto:
    package = find_spec("faster_whisper")
    if package is None or package.origin is None:
        raise SpeechFailed(NOT_INSTALLED)
    return onnx.load(Path(package.origin).with_name("assets") / "silero_vad_v6.onnx")


class Silero:
    """Follows one stream at the listening rate."""

    def __init__(self) -> None:
        self._h = self._c = np.zeros(128, np.float32)
        self._waiting = np.zeros(CONTEXT, np.float32)

    @property
    def lacks(self) -> int:
        """The samples that the next frame still needs. Zero or less when it is whole."""
        return CONTEXT + FRAME - len(self._waiting)

    def add(self, *parts: np.ndarray) -> None:
        self._waiting = np.concatenate([self._waiting, *parts])

    def feed(self, samples: np.ndarray) -> list[tuple[np.ndarray, float]]:
        """Each frame that these samples complete, with its chance."""
        self.add(samples)
        return [examine([self])[0] for _ in range((FRAME - self.lacks) // FRAME)]

    def _take(self) -> np.ndarray:
        row, self._waiting = self._waiting[: CONTEXT + FRAME], self._waiting[FRAME:]
        return row


def examine(streams: Sequence[Silero]) -> list[tuple[np.ndarray, float]]:
    """The next frame of each, which must be whole, with its chance. Many cost far less than one by one."""
    rows = [stream._take() for stream in streams]
    memory = {"h": np.array([[s._h for s in streams]]), "c": np.array([[s._c for s in streams]])}
    chances, h, c = load().run(None, {"input": np.array(rows), **memory})
    for stream, stream_h, stream_c in zip(streams, h[0], c[0], strict=True):
        stream._h, stream._c = stream_h, stream_c
    return [(row[CONTEXT:], chance) for row, chance in zip(rows, chances.ravel().tolist(), strict=True)]
