"""Tells a mailbox from a person by the first words, and finds the moment to leave a message."""

import re

import numpy as np

from flows.engine.mailbox import may_be_recorded
from flows.engine.screener_words import recording_in
from flows.engine.screeners import LONGEST_HOLD
from flows.languages import mixed
from flows.languages.text import words_in
from integrations.speech.audio import LISTENING_RATE
from integrations.speech.silero import FRAME_SECONDS

FIRST_SECONDS = 20
FIRST_TURNS = 4
QUIET_AFTER_GREETING = 3
SHORTEST_BEEP = 0.12
# A screener may open with a mailbox's words: "At the tone, say your name".
OPENING_WORDS, WORDS_TO_TELL = 2, 5

_WORDS = mixed(lambda language: language.mailbox)
RECORDED = re.compile(_WORDS.recorded)
LEAVE_A_MESSAGE = re.compile(_WORDS.leave_a_message)
SOMEONE_IS_THERE = re.compile(_WORDS.takes_a_message)


def is_recorded(text: str) -> bool:
    said = " ".join(words_in(text))
    return bool(RECORDED.search(said) or (LEAVE_A_MESSAGE.search(said) and not SOMEONE_IS_THERE.search(said)))


def _is_too_soon(text: str) -> bool:
    said = " ".join(words_in(text))
    if not (sign := RECORDED.search(said)):
        return False
    return (
        len(said[: sign.start()].split()) <= OPENING_WORDS and len(said[sign.end() :].split()) < WORDS_TO_TELL
    )


class Mailbox:
    """With no sign either way it says nothing, and the call goes on as with a person."""

    def __init__(self, listens: bool) -> None:
        self.found = False
        self._listens = listens
        self._turns: list[str] = []
        self._seconds = 0.0
        self._quiet = 0.0
        self._beep = 0.0
        self._over = False

    @property
    def is_listening(self) -> bool:
        early = self._seconds < FIRST_SECONDS and len(self._turns) < FIRST_TURNS
        return self._listens and early and not self.found

    def suspects(self, text: str) -> bool:
        return self.is_listening and (may_be_recorded(text) or is_recorded(text))

    def recognises(self, text: str, *, whole: bool) -> bool:
        """True once, for the words that give it away."""
        if self.found and not self._over and recording_in(text) == "prompt":
            self.found = False  # Its first words were misleading. The engine goes back on it too.
        if not self.is_listening or not text:
            return False
        if recording_in(text):
            if whole:  # The mailbox may yet follow, when nobody takes the call.
                self._turns, self._seconds = [], -LONGEST_HOLD
            return False
        self.found = is_recorded(" ".join([*self._turns, text])) and (whole or not _is_too_soon(text))
        if whole:
            self._turns.append(text)
        return self.found

    def greeting_ends(self, frame: np.ndarray, speaking: bool) -> bool:
        """True once, after the beep or a long quiet."""
        self._seconds += FRAME_SECONDS
        if not self.found or self._over:
            return False
        if _is_tone(frame):
            self._beep += FRAME_SECONDS
            return False
        self._quiet = 0 if speaking else self._quiet + FRAME_SECONDS
        self._over = self._beep >= SHORTEST_BEEP or self._quiet >= QUIET_AFTER_GREETING
        self._beep = 0
        return self._over


def _is_tone(frame: np.ndarray) -> bool:
    """Nearly all of its energy at one pitch, which is above that of a voice."""
    power = np.abs(np.fft.rfft(frame * np.hanning(len(frame)))) ** 2
    peak = int(power.argmax())
    high = peak * LISTENING_RATE / len(frame) > 380
    return bool(high and power[peak] > 1 and power[peak - 2 : peak + 3].sum() > 0.98 * power.sum())
