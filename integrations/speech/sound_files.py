"""Hears an audio file as a call would."""

import asyncio
from pathlib import Path

import numpy as np

from flows.spec.base import Model
from integrations.speech.accounts import NO_ACCOUNTS
from integrations.speech.activity import Stretch
from integrations.speech.audio import LISTENING_RATE, Sound, over_the_phone, silence
from integrations.speech.base import NOT_INSTALLED, Hint, SpeechFailed, is_installed
from integrations.speech.providers import listen_choices
from integrations.speech.silero import Silero
from integrations.speech.trial import hear


def hear_file(path: Path | str, hint: Hint) -> str:
    """The words that a call would hear, were this file played down a phone line. Raises SpeechFailed."""
    gap = silence(0.5, LISTENING_RATE)
    carried = over_the_phone(Sound(np.concatenate([gap, _read(path), gap]), LISTENING_RATE))
    stretch = Stretch()
    for frame, chance in Silero().feed(carried.at(LISTENING_RATE).samples):
        stretch.add(frame, chance)
    if not stretch.begun:
        return ""
    return asyncio.run(hear(stretch.frames, hint, listen_choices(Model())[0], (hint.language,), NO_ACCOUNTS))


def _read(path: Path | str) -> np.ndarray:
    """A file of any common kind, mixed down to one channel."""
    if not is_installed():
        raise SpeechFailed(NOT_INSTALLED)
    from faster_whisper.audio import decode_audio

    try:
        with open(path, "rb") as file:  # Given a name, the decoder would also open addresses.
            return np.asarray(decode_audio(file, sampling_rate=LISTENING_RATE))
    except (OSError, ValueError, EOFError, IndexError) as error:
        cause = (
            error.strerror if type(error).__module__ == "builtins" and isinstance(error, OSError) else None
        )
        raise SpeechFailed(f"Couldn't read {path}: {cause or 'it is not an audio file'}.") from error
