"""Sound as mono float samples between -1 and 1, and its forms on the wire and on disk."""

import io
import wave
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

    def __init__(self, source: int, target: int, quality: str = "LQ") -> None:
        # The higher qualities hold back more of the sound, which a caller would wait through.
        self._stream = soxr.ResampleStream(source, target, 1, quality=quality) if source != target else None

    def feed(self, samples: np.ndarray, *, last: bool = False) -> np.ndarray:
        return self._stream.resample_chunk(samples, last=last) if self._stream else samples


class Trimmer:
    """A sentence's chunks at a call's rate, without the silence at its ends.

    That would delay the first word, and hide when the last one ends.
    """

    def __init__(self, rate: int) -> None:
        self._rate = rate
        self._resampler: Resampler | None = None
        self._held = silence(0, rate)  # from the last loud sample on, since it may prove to be the end
        self._has_begun = False

    def feed(self, sound: Sound, *, last: bool = False) -> np.ndarray:
        self._resampler = self._resampler or Resampler(sound.rate, self._rate, "HQ")
        held = self._held = np.concatenate([self._held, self._resampler.feed(sound.samples, last=last)])
        if not (loud := np.flatnonzero(np.abs(held) > 0.005)).size:
            return held if last else held[:0]
        margin = self._rate // 50
        start = 0 if self._has_begun else max(0, loud[0] - margin)
        self._held, self._has_begun = held[loud[-1] :], True
        return held[start : loud[-1] + 2 * margin * last]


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


def from_wav(data: bytes) -> Sound:
    """Reads 16-bit sound, whose header may give no true length, as a stream's doesn't. Raises ValueError."""
    file = io.BytesIO(data[:4] + b"\xff\xff\xff\x7f" + data[8:])
    try:
        with wave.open(file) as reader:
            channels, width, rate, frames = reader.getparams()[:4]
            samples = from_pcm(file.read(frames * channels * width or -1))
    except (wave.Error, EOFError, RuntimeError) as error:
        raise ValueError(str(error)) from error
    if width != 2 or not rate or not samples.size:
        raise ValueError("It holds no 16-bit sound.")
    return Sound(samples[: len(samples) // channels * channels].reshape(-1, channels).mean(axis=1), rate)
