import asyncio

import numpy as np
import onnxruntime
import pytest

from calls.voice.detector import Detector
from integrations.speech.audio import silence
from integrations.speech.silero import CONTEXT, FRAME, stock_model
from tests.support.voice_caller import spoken

RATE = 16_000


async def frames_of(detector):
    frames = []
    while frame := await detector.read(urgent=False):
        frames.append(frame)
    return frames


def by_the_stock_model(sound):
    rows = np.lib.stride_tricks.sliding_window_view(np.pad(sound, (CONTEXT, 0)), CONTEXT + FRAME)[::FRAME]
    memory = dict.fromkeys("hc", np.zeros((1, 1, 128), np.float32))
    session = onnxruntime.InferenceSession(stock_model().SerializeToString())
    return session.run(None, {"input": rows.astype(np.float32), **memory})[0].tolist()


async def test_calls_examined_together_each_get_what_the_stock_model_gives_them_alone():
    words = ["Yes.", "No, not on Friday.", "Please stop calling me.", "Four, one, five."]
    sounds = [np.concatenate([silence(n / 7, RATE), spoken(w).at(RATE).samples]) for n, w in enumerate(words)]
    detectors = [Detector(RATE) for _ in sounds]
    for detector, sound, size in zip(detectors, sounds, (320, 77, 5000, 100_000), strict=True):
        for start in range(0, len(sound), size):
            detector.feed(sound[start : start + size])
        detector.finish()

    for sound, frames in zip(sounds, await asyncio.gather(*map(frames_of, detectors)), strict=True):
        alone = by_the_stock_model(sound)
        assert max(alone) > 0.9
        assert [frame.chance for frame in frames] == pytest.approx(alone, abs=1e-4)
        assert np.array_equal(np.concatenate([f.samples for f in frames]), sound[: len(alone) * FRAME])


async def test_a_line_that_sends_nothing_is_heard_as_silence():
    detector = Detector(8000)
    frame = await asyncio.wait_for(detector.read(urgent=True), 30)
    detector.finish()
    assert not frame.samples.any() and frame.chance < 0.1
