"""Sound as mono float samples between -1 and 1, and its forms on the wire and on disk."""

import io
import wave
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soxr

PHONE_RATE = 8_000
LISTENING_RATE = 16_000


class Sound(NamedTuple):
    samples: np.ndarray
    rate: int

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate

    def at(self, rate: int) -> "Sound":
        return self if rate == self.rate else Sound(soxr.resample(self.samples, self.rate, rate), rate)


class Resampler:
    """Changes the rate of a stream, with no click where one chunk meets the next."""

    def __init__(self, source: int, target: int) -> None:
        # The higher qualities hold back more of the sound, which a caller would wait through.
        self._stream = soxr.ResampleStream(source, target, 1, quality="LQ") if source != target else None

    def feed(self, samples: np.ndarray, *, last: bool = False) -> np.ndarray:
        return self._stream.resample_chunk(samples, last=last) if self._stream else samples


def silence(seconds: float, rate: int) -> np.ndarray:
    return np.zeros(round(seconds * rate), np.float32)


def from_pcm(data: bytes) -> np.ndarray:
    """Reads 16-bit little-endian samples. Half a sample at the end is dropped."""
    return np.frombuffer(data, "<i2", len(data) // 2).astype(np.float32) / 32768


def to_pcm(samples: np.ndarray) -> bytes:
    return np.clip(np.rint(samples * 32768), -32768, 32767).astype("<i2").tobytes()


# G.711 μ-law: an inverted byte of sign, three bits of exponent and four of mantissa, around this bias.
_BIAS = 132
_codes = 255 - np.arange(256)
_sizes = ((((_codes & 15) << 3) + _BIAS) << ((_codes >> 4) & 7)) - _BIAS
_MULAW = (np.where(_codes & 128, -_sizes, _sizes) / 32768).astype(np.float32)


def from_mulaw(data: bytes) -> np.ndarray:
    return _MULAW.take(np.frombuffer(data, np.uint8))


def _mulaw_codes(values: np.ndarray) -> np.ndarray:
    size = np.minimum(np.abs(values) + _BIAS, 32767)
    exponent = np.frexp(size)[1] - 8
    code = (values < 0) * 128 + (exponent << 4) + ((size >> (exponent + 3)) & 15)
    return (255 - code).astype(np.uint8)


_MULAW_CODES = _mulaw_codes(np.arange(-32768, 32768))


def to_mulaw(samples: np.ndarray) -> bytes:
    return _MULAW_CODES.take(np.rint(samples * 32768).astype(np.intp) + 32768, mode="clip").tobytes()


def over_the_phone(sound: Sound) -> Sound:
    """The sound as it is after a phone line has carried it."""
    return Sound(from_mulaw(to_mulaw(sound.at(PHONE_RATE).samples)), PHONE_RATE)


def to_wav(pcm: bytes, rate: int, channels: int = 1) -> bytes:
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((channels, 2, rate, 0, "NONE", ""))
        writer.writeframes(pcm)
    return file.getvalue()


def read_sound(path: Path | str, rate: int) -> Sound:
    """An audio file of any common kind, mixed down to one channel."""
    from faster_whisper.audio import decode_audio

    with open(path, "rb") as file:  # Given a name, the decoder would also open addresses.
        return Sound(decode_audio(file, sampling_rate=rate), rate)
