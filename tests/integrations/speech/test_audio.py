import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from integrations.speech import audio

TONE = (0.5 * np.sin(2 * np.pi * 440 * np.arange(8000) / 8000)).astype(np.float32)


def test_mulaw_has_the_values_of_g711():
    assert (audio.from_mulaw(bytes([0xFF, 0xFE, 0xEF, 0x80, 0x00])) * 32768).tolist() == [
        0,
        8,
        132,
        32124,
        -32124,
    ]


def test_every_mulaw_code_survives_a_round_trip():
    codes = bytes(code for code in range(256) if code != 0x7F)  # That one is minus zero.
    assert audio.to_mulaw(audio.from_mulaw(codes)) == codes


@given(st.floats(-2, 2, width=32))
def test_mulaw_stays_close_to_any_sample_and_clips_a_loud_one(value):
    back = audio.from_mulaw(audio.to_mulaw(np.array([value], np.float32)))[0]
    assert abs(back - np.clip(value, -1, 1)) <= abs(value) / 30 + 0.0003


def test_half_a_sample_is_dropped():
    assert audio.from_pcm(b"\x00\x40\x01").tolist() == [0.5]


def test_a_stream_is_resampled_with_no_clicks_and_little_delay():
    resampler = audio.Resampler(8000, 16000)
    out = np.concatenate([resampler.feed(chunk) for chunk in np.split(TONE, 50)])
    wanted = 0.5 * np.sin(2 * np.pi * 440 * np.arange(len(out)) / 16000)
    assert len(out) >= 16000 - 1200
    assert np.abs(out - wanted)[200:].max() < 0.02
