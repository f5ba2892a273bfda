import io
import time
import wave

import numpy as np
import pytest

from calls.voice.recording import Recording
from integrations.speech.audio import from_pcm

RATE = 100
TENTH = np.full(10, 0.5, np.float32)


@pytest.fixture
def recording():
    recording = Recording(RATE)
    recording.begin(seconds_ago=0)
    recording.zero = time.monotonic()
    return recording


def sounding(recording, side):
    """The tenths of a second that have sound in their middle."""
    with wave.open(io.BytesIO(recording.whole().wav())) as file:
        return np.flatnonzero(from_pcm(file.readframes(10_000)).reshape(-1, 2)[5::10, side]).tolist()


def test_a_line_that_sends_nothing_leaves_silence(recording):
    for arrives in 0.1, 2.1, 2.2:
        recording.caller(TENTH, recording.zero + arrives, secret=False)
    assert sounding(recording, 0) == [0, 20, 21]


def test_frames_that_were_held_up_keep_their_place(recording):
    for arrives in [0.1, *[1.0] * 9, 1.1]:
        recording.caller(TENTH, recording.zero + arrives, secret=False)
    assert sounding(recording, 0) == list(range(11))


def test_a_secret_is_silent_from_its_first_word_until_after_its_last_key(recording):
    for tenth in range(45):
        if tenth == 15:
            recording.erase_caller(since=recording.zero + 1.05)
        recording.caller(TENTH, recording.zero + (tenth + 1) / 10 + tenth / 1e5, secret=15 <= tenth < 20)
    assert sounding(recording, 0) == [*range(8), *range(39, 45)]


def test_what_the_agent_never_got_to_say_is_left_out(recording):
    recording.agent(np.tile(TENTH, 20), plays_at=recording.zero + 1)
    recording.agent_stops(recording.zero + 1.3)
    assert sounding(recording, 1) == [10, 11, 12]
